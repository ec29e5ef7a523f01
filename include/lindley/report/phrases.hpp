// Counts and lists as a report's sentences give them.
#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "lindley/core/config.hpp"
#include "lindley/report/document.hpp"

namespace lindley::detail {

// "17,031", and "17,031 rows".
LINDLEY_INLINE std::string prose_number(Index count);
LINDLEY_INLINE std::string prose_count(Index count, std::string_view noun);

// "a, b and c". A long list ends in "and 7 more".
LINDLEY_INLINE std::string prose_list(std::vector<std::string> items, std::size_t most = 12);

LINDLEY_INLINE std::string prose_cell(const SheetCell& cell, Style style);

// With a space between sentences.
LINDLEY_INLINE void add_sentence(std::string& paragraph, std::string_view sentence);

// What a report shows unasked may not suit every model. If `add` refuses, the section says why instead.
LINDLEY_INLINE void add_if_possible(Section& section, std::string_view what,
                                    const std::function<void()>& add);

}  // namespace lindley::detail

#ifndef LINDLEY_PRECOMPILED
#include "lindley/report/phrases.ipp"
#endif
