#pragma once

#include "lindley/detail/csv/totals.hpp"

#include <algorithm>
#include <cmath>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "lindley/detail/text/distinct_texts.hpp"
#include "lindley/detail/text/positions.hpp"
#include "lindley/detail/text/text.hpp"

namespace lindley::detail {

// Which of these words the label starts or ends with: Total, Mean RT, Sum:, Grand total, control Total.
inline int totals_word(std::string_view label) {
  constexpr std::string_view words =
      " total totals all grand overall sum sums subtotal mean means average averages avg summe gesamt "
      "ergebnis mittelwert "
      "somme moyenne suma promedio totale totaal ";
  constexpr std::size_t longest = 10;
  if (label.starts_with("Gesamt")) label = "gesamt";  // German joins its words
  if (label.size() > longest && label.find(' ') == std::string_view::npos &&
      label.find('(') == std::string_view::npos)
    return -1;
  const auto is_letter = [](char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); };
  const std::size_t leading = first_in(label, [&](char c) { return !is_letter(c); });
  const bool leads =
      leading == label.size() || std::string_view(" :.(").find(label[leading]) != std::string_view::npos;
  for (const std::string_view word :
       {label.substr(0, leads ? leading : 0), label.substr(label.rfind(' ') + 1)}) {
    if (word.size() < 3 || word.size() > longest) continue;
    if (const std::size_t at = words.find(' ' + lower_case(word) + ' '); at != std::string_view::npos)
      return static_cast<int>(at);
  }
  return -1;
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
  if (std::abs(value - sum) <= rounding + hidden)
    return std::abs(sum) > 2 * largest ? 0 : (is_repeated ? 1 : 0.3);
  const double slack = rounding + hidden / count;
  if (std::abs(value - sum / count) > slack) return std::nullopt;
  return is_repeated ? 1 : std::min(1.0, slack / std::sqrt(squares / count));
}

// Rows that share a sign, such as the caption "Total" or a gap in one column, are judged together: they are
// totals if most of them are the sum or the mean of the rows since the one before.
class TotalsFinder {
 public:
  explicit TotalsFinder(std::span<ColumnCells> columns) : columns_(columns) {
    for (const ColumnCells& cells : columns) {
      const std::vector<std::string>& labels = cells.labels.levels;
      const bool has_word =
          std::ranges::any_of(labels, [](const std::string& label) { return totals_word(label) >= 0; });
      words_.push_back(has_word ? mapped(labels, totals_word) : std::vector<int>());
    }
  }

  void search(std::size_t first, std::size_t end) {
    first_ = first;
    const auto captioned = captioned_rows(end);
    for (const std::vector<std::size_t>& rows : captioned) judge(rows, Sign::caption);
    for (std::size_t set = captioned.size(); set-- > 0;) judge_as_headings(captioned[set], end);
    DistinctTexts tried;
    for (const ColumnCells& cells : columns_) {
      std::size_t row = first;
      while (row < end && !is_gap(cells, row)) ++row;
      // Most gaps are no sign, and the first of a column tells.
      if (row == end || !tried.add(bytes_of(row)).is_new || !chance_of_row(first, row, Sign::gap)) continue;
      std::vector<std::size_t> rows;
      for (; row < end; ++row) {
        if (is_gap(cells, row)) rows.push_back(row);
      }
      judge(rows, Sign::gap);
    }
    constexpr std::size_t fewest_rows_uncaptioned = 5;
    if (end - first > fewest_rows_uncaptioned && !has_ordinary_label(end - 1)) judge({end - 1}, Sign::last);
    constexpr std::size_t most_summaries = 6;
    for (std::size_t row = std::max(first + fewest_rows_uncaptioned + most_summaries, end) - most_summaries;
         row < end; ++row)
      judge_by_own_label(row);
    for (std::size_t row = first + 1; row < std::min(end, doubted_.size()); ++row) {
      if (is_doubted(row - 1) &&
          starts_with_word(row, " sd se sem std stdev var min max median mdn n count "))
        doubt(row);
    }
  }

 private:
  enum class Sign { caption, gap, last };

  static bool has_number(const ColumnCells& cells, std::size_t row) {
    return !cells.numbers.empty() && !std::isnan(cells.numbers[row]);
  }
  static int code_at(const ColumnCells& cells, std::size_t row) {
    return cells.labels.codes.empty() || has_number(cells, row) ? Factor::missing : cells.labels.codes[row];
  }
  static bool is_dash(std::string_view label) { return label == "-" || label == "." || label == "--"; }
  static bool is_gap(const ColumnCells& cells, std::size_t row) {
    const int code = code_at(cells, row);
    return code == Factor::missing ? !has_number(cells, row) : is_dash(cells.labels.levels[code]);
  }
  [[nodiscard]] int word_at(std::size_t column, std::size_t row) const {
    const int code = words_[column].empty() ? Factor::missing : code_at(columns_[column], row);
    return code == Factor::missing ? -1 : words_[column][code];
  }

  [[nodiscard]] bool has_caption(std::size_t row) const {
    std::size_t j = 0;
    while (j < columns_.size() && word_at(j, row) < 0) ++j;
    return j < columns_.size();
  }

  [[nodiscard]] bool has_ordinary_label(std::size_t row) const {
    for (std::size_t j = 0; j < columns_.size(); ++j) {
      const ColumnCells& cells = columns_[j];
      if (has_number(cells, row)
              ? cells.type == ColumnCells::Type::logical
              : cells.type == ColumnCells::Type::label && !is_gap(cells, row) && word_at(j, row) < 0)
        return true;
    }
    return false;
  }

  [[nodiscard]] bool starts_with_word(std::size_t row, std::string_view words) const {
    const auto cells =
        std::ranges::find_if(columns_, [row](const ColumnCells& each) { return !is_gap(each, row); });
    const int code = cells == columns_.end() ? Factor::missing : code_at(*cells, row);
    return code != Factor::missing &&
           words.find(' ' + lower_case(cells->labels.levels[code]) + ' ') != std::string_view::npos;
  }

  // For each word in each column, in the order of their first rows.
  [[nodiscard]] std::vector<std::vector<std::size_t>> captioned_rows(std::size_t end) const {
    std::vector<std::vector<std::size_t>> sets;
    for (std::size_t j = 0; j < columns_.size(); ++j) {
      const std::size_t start = sets.size();
      DistinctTexts words;
      for (std::size_t row = first_; row < end && !words_[j].empty(); ++row) {
        const int word = word_at(j, row);
        if (word < 0) continue;
        const auto [set, is_new] = words.add(bytes_of(word));
        if (is_new) sets.emplace_back();
        sets[start + set].push_back(row);
      }
    }
    std::vector<std::vector<std::size_t>> ordered;
    for (const std::size_t set :
         order_by(sets.size(), [&](std::size_t a, std::size_t b) { return sets[a][0] < sets[b][0]; }))
      ordered.push_back(std::move(sets[set]));
    return ordered;
  }

  // Against the rows from `start` to the one above it, or above `end`.
  [[nodiscard]] std::optional<double> chance_of_row(std::size_t start, std::size_t row, Sign sign,
                                                    std::optional<std::size_t> end = {}) const {
    double chance = 1;
    bool all_agree = true, has_any = false;
    for (const ColumnCells& cells : columns_) {
      if (!has_number(cells, row)) continue;
      const auto of_cell = chance_of_total(std::span(cells.numbers).subspan(start, end.value_or(row) - start),
                                           cells.numbers[row]);
      if (!of_cell && sign != Sign::caption) return std::nullopt;
      all_agree = all_agree && of_cell.has_value();
      has_any = true;
      chance *= of_cell.value_or(1);
    }
    // Beside a sum there may be a count, or a ratio of sums.
    return has_any && (all_agree || chance < 1e-5) ? std::optional(chance) : std::nullopt;
  }

  void judge(const std::vector<std::size_t>& rows, Sign sign) {
    double chance = 1;
    std::size_t agreeing = 0, start = first_;
    bool is_bare = true;
    for (const std::size_t row : rows) {
      // Sums and means may come in pairs.
      while (start > first_ && start < row && has_caption(start)) ++start;
      if (row > start && is_doubted(row - 1)) start = std::max(start, block_start(row - 1));
      const auto of_row = chance_of_row(start, row, sign);
      agreeing += of_row ? 1 : 0;
      chance *= of_row.value_or(1);
      is_bare = is_bare && !has_ordinary_label(row);
      start = row + 1;
    }
    // A last row may sum up the whole file.
    if (rows.size() == 1 && agreeing == 0 && first_ < rows[0]) {
      const auto of_all = chance_of_row(first_, rows[0], sign);
      agreeing = of_all ? 1 : 0;
      chance = of_all.value_or(1);
    }
    // The less the rows' other cells say, the more their numbers have to.
    const double enough =
        sign == Sign::caption ? (is_bare ? 2 : 1e-2) : (sign == Sign::gap && is_bare ? 1e-2 : 1e-5);
    if (2 * agreeing <= rows.size() || chance >= enough) return;
    for (const std::size_t row : rows) doubt(row);
  }

  // Each against the rows below it, up to the next.
  void judge_as_headings(const std::vector<std::size_t>& rows, std::size_t end) {
    double chance = 1;
    std::size_t agreeing = 0;
    for (std::size_t i = 0; i < rows.size(); ++i) {
      const auto of_row =
          chance_of_row(rows[i] + 1, rows[i], Sign::caption, i + 1 < rows.size() ? rows[i + 1] : end);
      agreeing += of_row ? 1 : 0;
      chance *= of_row.value_or(1);
    }
    if (2 * agreeing <= rows.size() || chance >= 1e-2) return;
    for (const std::size_t row : rows) doubt(row);
  }

  // Labels that no row above has may be a caption in any language, or M. One number alone proves too little.
  void judge_by_own_label(std::size_t row) {
    Index numbers = 0;
    for (const ColumnCells& cells : columns_) {
      numbers += has_number(cells, row) ? 1 : 0;
      if (has_number(cells, row) || is_gap(cells, row)) continue;
      const auto above = std::span(cells.labels.codes).subspan(first_, row - first_);
      if (std::ranges::find(above, cells.labels.codes[row]) != above.end()) return;
    }
    const bool says_mean = starts_with_word(row, " m mw ");
    if (!says_mean && (numbers < 2 || !has_ordinary_label(row))) return;
    if (chance_of_row(first_, row, Sign::last).value_or(1) < (says_mean ? 1e-2 : 1e-5)) doubt(row);
  }

  [[nodiscard]] bool is_doubted(std::size_t row) const { return row < doubted_.size() && doubted_[row] != 0; }

  // Of the observations just above the totals that end at this row.
  [[nodiscard]] std::size_t block_start(std::size_t row) const {
    while (row > first_ && is_doubted(row)) --row;
    while (row > first_ && !is_doubted(row - 1)) --row;
    return row;
  }

  void doubt(std::size_t row) {
    for (std::size_t j = 0; j < columns_.size(); ++j) doubt(j, row);
  }

  void doubt(std::size_t column, std::size_t row) {
    ColumnCells& cells = columns_[column];
    if (!has_number(cells, row)) return;
    auto& [levels, codes] = cells.labels;
    spellings_.resize(columns_.size());
    if (!cells.has_totals) spellings_[column] = DistinctTexts(levels);
    const std::string text = exact_text(std::exchange(cells.numbers[row], not_a_number));
    const auto [code, is_new] = spellings_[column].add(text);
    if (is_new) levels.push_back(text);
    if (is_new && !words_[column].empty()) words_[column].push_back(-1);
    codes.resize(cells.numbers.size(), Factor::missing);
    codes[row] = code;
    cells.has_totals = true;
    doubted_.resize(cells.numbers.size());
    doubted_[row] = 1;
  }

  std::span<ColumnCells> columns_;
  std::vector<std::vector<int>> words_;   // of each column's labels; empty if none has one
  std::vector<DistinctTexts> spellings_;  // the labels of each column that has totals
  std::vector<char> doubted_;
  std::size_t first_ = 0;
};

LINDLEY_INLINE void doubt_totals(std::span<ColumnCells> columns, std::span<const std::size_t> file_ends) {
  TotalsFinder finder(columns);
  std::size_t first = 0;
  for (const std::size_t end : file_ends) finder.search(std::exchange(first, end), end);
}

}  // namespace lindley::detail
