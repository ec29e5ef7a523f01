#pragma once

#include "lindley/data/cell_pool.hpp"

#include "lindley/core/lists.hpp"
#include "lindley/data/cell_text.hpp"

namespace lindley::detail {

LINDLEY_INLINE void CellPool::choose_measured_mark() {
  for (const char mark : {'.', ','}) {
    const auto shows_mark = [mark](const std::string& text) {
      return read_cell_text(text).evident_mark() == mark;
    };
    if (2 * count_in(texts.list(), shows_mark) > std::ssize(texts)) measured_mark = mark;
  }
}

LINDLEY_INLINE bool CellPool::measure(std::string_view cell) {
  if (cell.find(measured_mark) == std::string_view::npos) return false;
  const auto value = number_with_mark(cell, measured_mark);
  if (!value) return false;
  measurements.push_back(*value);
  codes.push_back(measured);
  return true;
}

}  // namespace lindley::detail
