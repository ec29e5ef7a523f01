#pragma once

#include "lindley/data/totals.hpp"

#include <algorithm>
#include <cmath>
#include <optional>
#include <string>
#include <utility>

#include "lindley/core/lists.hpp"
#include "lindley/core/text.hpp"

namespace lindley::detail {

// By its first word: Total, Mean RT, Sum:, Grand total.
inline bool is_totals_caption(std::string_view label) {
  constexpr std::string_view words =
      " total totals all grand overall sum sums mean means average averages avg summe gesamt mittelwert "
      "somme "
      "moyenne suma promedio totale totaal ";
  return words.find(' ' + lower_case(label.substr(0, label.find_first_of(" :.("))) + ' ') !=
         std::string_view::npos;
}

// What the cells of a row say about it, other than those with numbers.
enum class RowCaption { ordinary, none, gap, totals };

// A caption or a gap that the rows from `first` on have had before is nothing special.
inline RowCaption caption_of_row(std::span<const ColumnCells> columns, std::size_t first, std::size_t row) {
  RowCaption caption = RowCaption::none;
  for (const ColumnCells& cells : columns) {
    if (!cells.numbers.empty() && !std::isnan(cells.numbers[row])) {
      if (cells.type == ColumnCells::Type::logical) return RowCaption::ordinary;
      continue;
    }
    const auto code_at = [&codes = cells.labels.codes](std::size_t at) {
      return codes.empty() ? Factor::missing : codes[at];
    };
    const int code = code_at(row);
    const bool is_gap =
        code == Factor::missing ||
        cells.labels.levels[static_cast<std::size_t>(code)].find_first_not_of("-.") == std::string::npos;
    if (!is_gap && !is_totals_caption(cells.labels.levels[static_cast<std::size_t>(code)]))
      return RowCaption::ordinary;
    bool is_new = true;
    for (std::size_t at = first; at < row && is_new; ++at)
      is_new = code_at(at) != code || (!cells.numbers.empty() && !std::isnan(cells.numbers[at]));
    if (!is_gap && !is_new) return RowCaption::ordinary;
    if (is_new) caption = std::max(caption, is_gap ? RowCaption::gap : RowCaption::totals);
  }
  return caption;
}

// The value of its last decimal place: 0.01 for 3.25, and 1 for any whole number.
inline double last_decimal_place(double value) {
  double scale = 1;
  while (std::abs(value * scale - std::round(value * scale)) > 1e-12 * std::abs(value * scale)) scale *= 10;
  return 1 / scale;
}

// Nothing unless `value` is the sum or the mean of the numbers above it. Otherwise, roughly the chance that
// one more observation would be.
inline std::optional<double> chance_of_total(std::span<const double> above, double value) {
  double count = 0, sum = 0, squares = 0, largest = 0;
  bool is_repeated = false;
  for (const double number : above) {
    if (std::isnan(number)) continue;
    ++count;
    sum += number;
    squares += (number - value) * (number - value);
    largest = std::max(largest, std::abs(number));
    is_repeated = is_repeated || number == value;
  }
  if (count < 2 || !std::isfinite(squares)) return std::nullopt;
  const double place = last_decimal_place(value);
  const double rounding = place / 2 + 1e-10 * largest;
  // A spreadsheet adds up decimals that it doesn't show.
  const double hidden = place < 1 ? place * std::sqrt(count) : 0;
  // In a series of doublings, too, the next value is about the sum.
  if (std::abs(value - sum) <= rounding + hidden) return std::abs(sum) > 2 * largest ? 0 : 1;
  const double slack = rounding + hidden / count;
  if (std::abs(value - sum / count) > slack) return std::nullopt;
  return is_repeated ? 1 : std::min(1.0, slack / std::sqrt(squares / count));
}

// The less its caption says, the more the numbers have to.
inline bool is_row_of_totals(std::span<const ColumnCells> columns, std::size_t first, std::size_t data_end,
                             std::size_t row) {
  const RowCaption caption = caption_of_row(columns, first, row);
  if (caption == RowCaption::ordinary) return false;
  double chance = 1;
  bool all_agree = true;
  for (const ColumnCells& cells : columns) {
    if (cells.numbers.empty() || std::isnan(cells.numbers[row])) continue;
    const auto of_cell =
        chance_of_total(std::span(cells.numbers).subspan(first, data_end - first), cells.numbers[row]);
    all_agree = all_agree && of_cell.has_value();
    chance *= of_cell.value_or(1);
  }
  constexpr std::size_t fewest_rows_uncaptioned = 5;
  // Beside a sum there may be a ratio of sums.
  if (caption == RowCaption::totals) return all_agree || chance < 1e-5;
  if (!all_agree) return false;
  if (caption == RowCaption::gap) return chance < 1e-2;
  return data_end - first >= fewest_rows_uncaptioned && chance < 1e-5;
}

inline void doubt_total(ColumnCells& cells, std::size_t row) {
  if (cells.numbers.empty() || std::isnan(cells.numbers[row])) return;
  const std::string text = exact_text(std::exchange(cells.numbers[row], not_a_number));
  auto& [levels, codes] = cells.labels;
  codes.resize(cells.numbers.size(), Factor::missing);
  codes[row] = static_cast<int>(find_name(levels, text));
  if (codes[row] == std::ssize(levels)) levels.push_back(text);
  cells.has_totals = true;
}

LINDLEY_INLINE void doubt_final_totals(std::span<ColumnCells> columns, std::size_t first, std::size_t end) {
  if (first == end) return;
  // Sums may be followed by means.
  constexpr std::size_t most_rows = 3;
  std::size_t data_end = end - 1;
  while (data_end > first && end - data_end < most_rows &&
         caption_of_row(columns, first, data_end - 1) == RowCaption::totals)
    --data_end;
  for (std::size_t row = data_end; row < end; ++row) {
    if (!is_row_of_totals(columns, first, data_end, row)) continue;
    for (ColumnCells& cells : columns) doubt_total(cells, row);
  }
}

}  // namespace lindley::detail
