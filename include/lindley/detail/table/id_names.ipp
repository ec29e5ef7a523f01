#pragma once

#include "lindley/detail/table/id_names.hpp"

#include <algorithm>
#include <span>
#include <vector>

#include "lindley/detail/text/positions.hpp"
#include "lindley/detail/text/text.hpp"

namespace lindley::detail {

inline constexpr std::string_view words_for_people[] = {
    "subj",   "subject", "partic",   "participant", "person", "patient", "observer",
    "worker", "proband", "prolific", "respondent",  "mail",   "user"};

LINDLEY_INLINE bool is_named_after(const std::string& column, std::string_view word) {
  const std::string name = lower_case(column);
  const std::size_t start = name.find(word);
  if (start == std::string::npos) return false;
  const std::size_t rest = name.find_first_not_of(" _.#0123456789", start + word.size());
  return rest == std::string::npos ||
         has_name(std::vector<std::string>{"id", "no", "nr", "num", "number", "code"}, name.substr(rest));
}

LINDLEY_INLINE bool is_named_as_an_id(const std::string& column) {
  const std::string name = lower_case(column);
  const std::vector<std::string> whole{"id",  "s",  "ss",  "sub", "sid",  "pid",  "pp",  "ppt",
                                       "ppn", "vp", "vpn", "who", "name", "code", "file"};
  return has_name(whole, name) || name.ends_with("_id") || name.ends_with(".id") || name.ends_with(" id") ||
         column.ends_with("ID") || column.ends_with("Id") ||
         std::ranges::any_of(std::span(words_for_people),
                             [&](std::string_view word) { return is_named_after(name, word); });
}

LINDLEY_INLINE bool is_named_like_an_id(const std::string& column) {
  const std::string name = lower_case(column);
  return is_named_as_an_id(column) ||
         std::ranges::any_of(std::span(words_for_people),
                             [&](std::string_view word) { return name.find(word) != std::string::npos; });
}

}  // namespace lindley::detail
