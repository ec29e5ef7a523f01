#pragma once

#include "lindley/data/column.hpp"

#include <algorithm>
#include <cmath>

#include "lindley/core/error.hpp"
#include "lindley/detail/csv/cell_text.hpp"
#include "lindley/detail/text/distinct_texts.hpp"
#include "lindley/detail/text/labels.hpp"
#include "lindley/detail/text/positions.hpp"
#include "lindley/detail/text/text.hpp"

namespace lindley {
namespace detail {

// Keeps the levels at these positions, in this order. No row may have any other.
inline Factor with_level_order(Factor factor, std::span<const std::size_t> order) {
  std::vector<int> moved(factor.levels.size());
  std::vector<std::string> levels;
  levels.reserve(order.size());
  for (const std::size_t old : order) {
    moved[old] = static_cast<int>(levels.size());
    levels.push_back(std::move(factor.levels[old]));
  }
  for (int& code : factor.codes) {
    if (code != Factor::missing) code = moved[static_cast<std::size_t>(code)];
  }
  return {.levels = std::move(levels), .codes = std::move(factor.codes)};
}

LINDLEY_INLINE Factor with_sorted_levels(Factor factor) {
  const auto order = dictionary_order(factor.levels);
  return with_level_order(std::move(factor), order);
}

LINDLEY_INLINE Factor without_unused_levels(Factor factor, std::span<const std::string> spared) {
  std::vector<char> used(factor.levels.size());
  for (const int code : factor.codes) {
    if (code != Factor::missing) used[static_cast<std::size_t>(code)] = 1;
  }
  const DistinctTexts wanted(spared);
  for (std::size_t level = 0; level < used.size() && !spared.empty(); ++level) {
    if (wanted.contains(factor.levels[level])) used[level] = 1;
  }
  if (std::ranges::find(used, 0) == used.end()) return factor;
  const auto kept = positions_where(used.size(), [&](std::size_t level) { return used[level] != 0; });
  return with_level_order(std::move(factor), kept);
}

LINDLEY_INLINE Factor factor_of_labels(std::span<const std::string_view> labels) {
  DistinctTexts levels;
  std::vector<int> codes(labels.size());
  for (std::size_t row = 0; row < codes.size(); ++row)
    codes[row] = labels[row].empty() ? Factor::missing : levels.add(labels[row]).position;
  return with_sorted_levels({std::move(levels).list(), std::move(codes)});
}

inline std::string cell_number_text(double value, ColumnCells::Type type) {
  if (type == ColumnCells::Type::logical) return value != 0 ? "TRUE" : "FALSE";
  if (std::isinf(value)) return value > 0 ? "Inf" : "-Inf";
  return exact_text(value + 0.0);  // the sum turns -0 into 0
}

inline Factor factor_of_numbers(const ColumnCells& cells) {
  std::vector<int> codes = cells.labels.codes;
  codes.resize(cells.numbers.size(), Factor::missing);
  DistinctTexts levels(cells.labels.levels), values;
  std::vector<int> code_of_value;
  for (std::size_t row = 0; row < cells.numbers.size(); ++row) {
    const double number = cells.numbers[row];
    if (codes[row] != Factor::missing || std::isnan(number)) continue;
    const auto [value, is_new] = values.add(bytes_of(number));
    if (is_new) code_of_value.push_back(levels.add(cell_number_text(number, cells.type)).position);
    codes[row] = code_of_value[value];
  }
  return with_sorted_levels(without_unused_levels({std::move(levels).list(), std::move(codes)}));
}

inline void check_column_cells(const std::string& name, const ColumnCells& cells) {
  const auto refuse = [&name](const std::string& problem) {
    throw Error("column " + in_quotes(name) + ": " + problem);
  };
  const auto& [levels, codes] = cells.labels;
  const bool sizes_agree = cells.type == ColumnCells::Type::label
                               ? cells.numbers.empty()
                               : codes.empty() || codes.size() == cells.numbers.size();
  if (!sizes_agree) refuse("its numbers and its labels don't match");
  DistinctTexts seen;
  for (const std::string& level : levels) {
    if (!seen.add(level).is_new) refuse("the level " + in_quotes(level) + " is given twice");
  }
  for (const int code : codes) {
    if (code < Factor::missing || code >= std::ssize(levels)) {
      refuse("the code " + std::to_string(code) + " is outside its " + counted(std::ssize(levels), "level"));
    }
  }
  if (cells.type != ColumnCells::Type::logical) return;
  for (const double flag : cells.numbers) {
    if (flag != 0 && flag != 1 && !std::isnan(flag)) refuse(exact_text(flag) + " is no logical value");
  }
}

// Where only the totals are left, such as each person's score on a scale, they are the data.
inline void accept_lone_totals(ColumnCells& cells) {
  if (!std::ranges::all_of(cells.numbers, [](double x) { return std::isnan(x); })) return;
  for (std::size_t row = 0; row < cells.labels.codes.size(); ++row) {
    int& code = cells.labels.codes[row];
    const auto total = code == Factor::missing ? std::nullopt : parse_number(cells.labels.levels[code]);
    if (!total) continue;
    cells.numbers[row] = *total;
    code = Factor::missing;
  }
}

LINDLEY_INLINE void check_rows_exist(std::span<const Index> rows, Index size) {
  for (const Index row : rows) {
    if (row < 0 || row >= size)
      throw Error("there is no row " + std::to_string(row) + " (counted from 0) among " +
                  counted(size, "row"));
  }
}

}  // namespace detail

LINDLEY_INLINE Column::Column(std::string name, std::vector<double> numbers)
    : Column(std::move(name), ColumnCells{.numbers = std::move(numbers)}) {}

LINDLEY_INLINE Column::Column(std::string name, const std::vector<std::string>& labels)
    : Column(std::move(name), detail::cells_of_range(labels)) {}

LINDLEY_INLINE Column::Column(std::string name, Factor factor)
    : Column(std::move(name), ColumnCells{.type = ColumnCells::Type::label,
                                          .labels = std::move(factor),
                                          .declared = true,
                                          .is_factor = true}) {}

LINDLEY_INLINE Column::Column(std::string name, ColumnCells cells)
    : Column(std::move(name), std::move(cells), detail::Unchecked()) {
  detail::check_column_cells(name_, *cells_);
}

LINDLEY_INLINE Column::Column(std::string name, ColumnCells cells, detail::Unchecked /*unused*/)
    : name_(std::move(name)) {
  const auto& codes = cells.labels.codes;
  for (std::size_t row = 0; row < std::min(codes.size(), cells.numbers.size()) && first_unreadable_ < 0;
       ++row) {
    if (codes[row] != Factor::missing && std::isnan(cells.numbers[row]))
      first_unreadable_ = static_cast<Index>(row);
  }
  cells_ = std::make_shared<const ColumnCells>(std::move(cells));
}

LINDLEY_INLINE Index Column::size() const {
  return std::max(std::ssize(cells_->numbers), std::ssize(cells_->labels.codes));
}

LINDLEY_INLINE bool Column::is_missing(Index row) const {
  const auto at = static_cast<std::size_t>(row);
  return (cells_->numbers.empty() || std::isnan(cells_->numbers[at])) &&
         (cells_->labels.codes.empty() || cells_->labels.codes[at] == Factor::missing);
}

LINDLEY_INLINE std::string Column::text(Index row) const {
  detail::check_rows_exist({&row, 1}, size());
  if (is_missing(row)) return "";
  const auto at = static_cast<std::size_t>(row);
  const auto& [levels, codes] = cells_->labels;
  if (!codes.empty() && codes[at] != Factor::missing) return levels[static_cast<std::size_t>(codes[at])];
  return detail::cell_number_text(cells_->numbers[at], cells_->type);
}

LINDLEY_INLINE std::string Column::place(Index row) const {
  return (origin_ ? origin_->place(row) : RowOrigin{}.place(row)) + ", column " + detail::in_quotes(name_) +
         (cells_->joined_from.empty() ? "" : " as joined from " + cells_->joined_from);
}

LINDLEY_INLINE void Column::check_readable() const {
  if (first_unreadable_ < 0) return;
  check_present(first_unreadable_);
  const std::string cell = text(first_unreadable_);
  const std::string start = place(first_unreadable_) + ": " + detail::in_quotes(cell);
  if (cells_->has_totals && detail::parse_number(cell)) {
    throw Error(
        start +
        " is the sum or mean of other rows, or the like; delete each row of totals, or filter it out by a "
        R"(column in which it has no number (if it is an observation, set the option "totals" to false))");
  }
  if (is_numeric() && detail::read_cell_text(cell).is_number()) {
    throw Error(start +
                R"( leaves the decimal mark in doubt; correct it, set the option "decimal" to "." or ",", )"
                R"(or, if it is a list of answers, list the column in the option "labels")");
  }
  throw Error(start + (is_logical() ? " is not TRUE or FALSE" : " is not a number") +
              R"(; correct it, list it in the option "missing", or list the column in the option "labels")");
}

LINDLEY_INLINE void Column::check_present(Index row) const {
  if (text(row) != detail::absent_cell) return;
  throw Error(
      place(row) +
      R"(: this file has no such column; correct the file, or set the option "fill" to take its values as missing)");
}

LINDLEY_INLINE void Column::check_labels() const {
  if (!cells_->check_case && cells_->doubtful.empty()) return;
  const Factor& factor = cells_->labels;
  detail::DistinctTexts keys;
  std::vector<Index> first_rows;  // of those
  std::vector<char> seen(factor.levels.size());
  for (Index row = 0; row < std::ssize(factor.codes); ++row) {
    const int code = factor.codes[static_cast<std::size_t>(row)];
    if (code == Factor::missing || std::exchange(seen[static_cast<std::size_t>(code)], 1) != 0) continue;
    const std::string& label = factor.levels[static_cast<std::size_t>(code)];
    if (detail::has_name(cells_->doubtful, label)) {
      check_present(row);
      if (detail::has_name(cells_->doubtful, detail::repeated_ids)) {
        throw Error(place(row) + ": files in several folders give the id " + detail::in_quotes(label) +
                    R"(; say where the id is, as in "raw/{id}/*.csv" or "raw/{session}/{id}.csv")");
      }
      throw Error(
          place(row) + ": " + detail::in_quotes(label) +
          R"( may be a label or a missing value; list it in the option "missing", or list the column in the option "labels")");
    }
    if (!cells_->check_case) continue;
    const auto [key, is_new] = keys.add(detail::look_alike_key(label));
    if (is_new) {
      first_rows.push_back(row);
      continue;
    }
    const std::string other = text(first_rows[key]);
    throw Error(
        place(row) + ": " + detail::in_quotes(label) + " and " + detail::in_quotes(other) +
        (detail::lower_case(label) == detail::lower_case(other) ? " differ only in case"
                                                                : " look the same, or nearly so") +
        R"(; list the column in the option "ignore_case" to merge them, or in "labels" to keep them apart)");
  }
}

LINDLEY_INLINE void Column::check_usable() const {
  check_readable();
  check_labels();
}

LINDLEY_INLINE std::span<const double> Column::numbers() const {
  check_readable();
  if (cells_->type != ColumnCells::Type::label || size() == 0) return cells_->numbers;
  for (Index row = 0; row < size(); ++row) {
    if (is_missing(row) || detail::parse_number(text(row))) continue;
    throw Error(place(row) + ": " + detail::in_quotes(text(row)) + " is not a number");
  }
  throw Error("column " + detail::in_quotes(name_) +
              " holds labels, where numbers are needed; as.numeric() reads them as numbers");
}

LINDLEY_INLINE Factor Column::factor() const {
  check_readable();
  if (is_numeric()) return detail::factor_of_numbers(*cells_);
  if (is_logical()) {
    Factor flags{.levels = {"FALSE", "TRUE"}};
    for (const double flag : cells_->numbers)
      flags.codes.push_back(std::isnan(flag) ? Factor::missing : static_cast<int>(flag));
    return flags;
  }
  check_labels();
  if (cells_->unsorted) return detail::with_sorted_levels(detail::without_unused_levels(cells_->labels));
  return cells_->declared ? cells_->labels : detail::without_unused_levels(cells_->labels);
}

LINDLEY_INLINE Column Column::renamed(std::string name) const {
  Column result = *this;
  result.name_ = std::move(name);
  return result;
}

LINDLEY_INLINE Column Column::as_labels() const {
  const bool labelled = cells_->type == ColumnCells::Type::label;
  if (detail::has_name(cells_->labels.levels, detail::absent_cell)) {
    for (Index row = 0; row < size(); ++row) check_present(row);
  }
  if (detail::has_name(cells_->doubtful, detail::repeated_ids)) check_labels();
  Factor labels = labelled ? cells_->labels : detail::factor_of_numbers(*cells_);
  if (cells_->unsorted) labels = detail::with_sorted_levels(std::move(labels));
  Column result(name_,
                ColumnCells{.type = ColumnCells::Type::label,
                            .labels = std::move(labels),
                            .declared = cells_->declared,
                            .is_factor = true},
                detail::Unchecked());
  result.origin_ = origin_;
  return result;
}

LINDLEY_INLINE Column Column::take(std::span<const Index> rows) const {
  detail::check_rows_exist(rows, size());
  return take(rows, detail::Unchecked());
}

LINDLEY_INLINE Column Column::take(std::span<const Index> rows, detail::Unchecked /*unused*/) const {
  ColumnCells taken{.type = cells_->type,
                    .numbers = detail::values_at_rows(cells_->numbers, rows, not_a_number),
                    .labels = {.levels = cells_->labels.levels,
                               .codes = detail::values_at_rows(cells_->labels.codes, rows, Factor::missing)},
                    .declared = cells_->declared,
                    .check_case = cells_->check_case,
                    .has_totals = cells_->has_totals,
                    .is_factor = cells_->is_factor,
                    .unsorted = cells_->unsorted,
                    .doubtful = cells_->doubtful,
                    .joined_from = cells_->joined_from};
  if (taken.has_totals && rows.size() > 1) detail::accept_lone_totals(taken);
  return {name_, std::move(taken), detail::Unchecked()};
}

}  // namespace lindley
