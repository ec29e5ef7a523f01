#pragma once

#include "lindley/report/phrases.hpp"

#include <utility>

#include "lindley/core/error.hpp"
#include "lindley/core/text.hpp"

namespace lindley::detail {

LINDLEY_INLINE std::string prose_number(Index count) {
  std::string digits = std::to_string(count);
  for (Index at = std::ssize(digits) - 3; at > 0; at -= 3) digits.insert(digits.begin() + at, ',');
  return digits;
}

LINDLEY_INLINE std::string prose_count(Index count, std::string_view noun) {
  return prose_number(count) + counted(count, noun).substr(std::to_string(count).size());
}

LINDLEY_INLINE std::string prose_list(std::vector<std::string> items, std::size_t most) {
  if (items.size() > most) {
    items[most - 1] = std::to_string(items.size() - most + 1) + " more";
    items.resize(most);
  }
  if (items.size() < 2) return joined(items, "");
  const std::string last = std::move(items.back());
  items.pop_back();
  return joined(items, ", ") + " and " + last;
}

LINDLEY_INLINE std::string prose_cell(const SheetCell& cell, Style style) {
  return formatted_cells({.columns = {{"", "", style}}, .rows = {{cell}}})[0][0];
}

LINDLEY_INLINE void add_sentence(std::string& paragraph, std::string_view sentence) {
  if (!paragraph.empty() && !sentence.empty()) paragraph += ' ';
  paragraph += sentence;
}

LINDLEY_INLINE void add_if_possible(Section& section, std::string_view what,
                                    const std::function<void()>& add) {
  try {
    add();
  } catch (const Error& error) {
    section.contents.emplace_back("Not shown: " + std::string(what) + " (" + error.what() + ").");
  }
}

}  // namespace lindley::detail
