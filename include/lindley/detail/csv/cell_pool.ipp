#pragma once

#include "lindley/detail/csv/cell_pool.hpp"

#include <algorithm>
#include <limits>
#include <system_error>

#include "lindley/detail/text/read_number.hpp"

namespace lindley::detail {

LINDLEY_INLINE void CellPool::find_padding() {
  if (holds_ids) return;
  for (const std::string& text : texts.list()) {
    const std::size_t decimals = decimals_of(text);
    if (decimals == 0) continue;
    if (text.starts_with('-') || text[text.size() - decimals] == '0') {
      padded_decimals_ = std::numeric_limits<std::size_t>::max();
      return;
    }
    if (padded_decimals_ == 0 || decimals < padded_decimals_) padded_decimals_ = decimals;
  }
}

LINDLEY_INLINE void CellPool::begin_measuring() {
  Index numbers = 0, points = 0, commas = 0;
  for (const std::string& text : texts.list()) {
    const CellReading reading = read_cell_text(text);
    numbers += reading.is_number() ? 1 : 0;
    if (reading.evident_mark() != '\0') ++(reading.with_point ? points : commas);
  }
  is_judged_ = true;
  is_measuring = may_measure && 2 * numbers > std::ssize(texts);
  is_wordy = 10 * numbers < std::ssize(texts);
  if (is_measuring) find_padding();
  if (is_measuring) measurements.reserve(codes.capacity());
  is_listing_ = may_list && is_wordy && 10 * texts.size() > 9 * codes.size();
  if (is_listing_) words.reserve(codes.capacity());
  // A few stray cells must not settle it.
  constexpr Index convincing = 100;
  if (is_measuring && std::max(points, commas) > convincing * (std::min(points, commas) + 1))
    measured_mark = points > commas ? '.' : ',';
}

// Whatever decides if a word is a gap, such as None, or NA beside PA, must be in the pool.
LINDLEY_INLINE bool CellPool::list(std::string_view cell) {
  if (cell.size() <= 2 || std::ranges::find(likely_gaps, cell) != std::end(likely_gaps)) return false;
  words.emplace_back(cell);
  codes.push_back(listed);
  return true;
}

// Long enough to tell nothing about thousands, and spelt as its number gives it back.
inline bool is_plain_whole_number(std::string_view cell) {
  return cell.size() > 3 && cell.size() <= 15 && cell[0] != '0' &&
         std::ranges::all_of(cell, [](char c) { return c >= '0' && c <= '9'; });
}

LINDLEY_INLINE bool CellPool::measure(std::string_view cell) {
  const bool is_decimal = measured_mark != '\0' && std::ranges::find(cell, measured_mark) != cell.end();
  if (is_decimal ? has_own_zero(cell) : !is_plain_whole_number(cell)) return false;
  double value = 0;
  // Nearly every cell is spelt as C spells it.
  const char* const end = cell.data() + cell.size();
  const auto read = read_number(cell.data(), end, value);
  if (read.ec != std::errc() || read.ptr != end) {
    const auto spelt_otherwise = number_with_mark(cell, measured_mark);
    if (!spelt_otherwise) return false;
    value = *spelt_otherwise;
  }
  measurements.resize(codes.size());
  measurements.push_back(value);
  codes.push_back(measured);
  return true;
}

}  // namespace lindley::detail
