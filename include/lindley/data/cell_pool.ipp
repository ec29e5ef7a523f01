#pragma once

#include "lindley/data/cell_pool.hpp"

#include <algorithm>

#include "lindley/core/lists.hpp"
#include "lindley/core/text.hpp"
#include "lindley/data/cell_text.hpp"

namespace lindley::detail {

LINDLEY_INLINE void CellPool::begin_measuring() {
  Index numbers = 0, points = 0, commas = 0;
  for (const std::string& text : texts.list()) {
    const CellReading reading = read_cell_text(text);
    numbers += reading.is_number() ? 1 : 0;
    if (reading.evident_mark() != '\0') ++(reading.with_point ? points : commas);
  }
  is_measuring = 2 * numbers > std::ssize(texts);
  // A few stray cells must not settle it.
  constexpr Index convincing = 100;
  if (is_measuring && std::max(points, commas) > convincing * (std::min(points, commas) + 1))
    measured_mark = points > commas ? '.' : ',';
}

// Long enough to tell nothing about thousands, and spelt as its number gives it back.
inline bool is_plain_whole_number(std::string_view cell) {
  return cell.size() > 3 && cell.size() <= 15 && cell[0] != '0' &&
         all_in(cell, [](char c) { return c >= '0' && c <= '9'; });
}

LINDLEY_INLINE bool CellPool::measure(std::string_view cell) {
  const bool is_decimal = measured_mark != '\0' && cell.find(measured_mark) != std::string_view::npos;
  if (!is_decimal && !is_plain_whole_number(cell)) return false;
  const auto value = is_decimal ? number_with_mark(cell, measured_mark) : parse_number(cell);
  if (!value) return false;
  measurements.push_back(*value);
  codes.push_back(measured);
  return true;
}

}  // namespace lindley::detail
