// Tells from a column's name whether it holds ids.
#pragma once

#include <string>
#include <string_view>

#include "lindley/core/config.hpp"

namespace lindley::detail {

// Whether the name ends with this word, or goes on only with a word such as "nr": Item, test_item, item_no.
LINDLEY_INLINE bool is_named_after(const std::string& column, std::string_view word);

// Such as subject, participant_id or vp.
LINDLEY_INLINE bool is_named_as_an_id(const std::string& column);

// Those, and any name that may speak of people, such as subject_initials, but also participant_age.
LINDLEY_INLINE bool is_named_like_an_id(const std::string& column);

}  // namespace lindley::detail

#ifndef LINDLEY_PRECOMPILED
#include "lindley/detail/table/id_names.ipp"
#endif
