#pragma once

#include "lindley/detail/csv/column_reader.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <functional>
#include <iterator>
#include <string_view>
#include <utility>

#include "lindley/detail/csv/records.hpp"
#include "lindley/detail/text/labels.hpp"
#include "lindley/detail/text/positions.hpp"
#include "lindley/detail/text/text.hpp"

namespace lindley::detail {

struct CellTally {
  Index rows = 0;
  Index distinct = 0;
};

// (0.5), 0.5- and [0.5, 0.7] are not read, but however many there are, they don't make a column of labels.
inline bool is_unread_number(std::string_view text) {
  if (text.starts_with('[') && text.ends_with(']') && text.find('.') != std::string_view::npos)
    return text.find(", ") != std::string_view::npos && parse_number(text.substr(1, text.find(',') - 1));
  const bool bracketed = text.starts_with('(') && text.ends_with(')');
  if (!bracketed && !text.ends_with('-')) return false;
  text.remove_suffix(1);
  return read_cell_text(text.substr(bracketed ? 1 : 0)).is_number();
}

LINDLEY_INLINE void ColumnReader::interpret_texts() {
  if (pool.is_wordy) return;
  if (!pool.is_measuring) pool.find_padding();
  readings_ = std::vector<CellReading>(pool.texts.size());
  std::vector<Index> rows(pool.texts.size());
  for (const int code : pool.codes) {
    if (code != CellPool::measured) ++rows[static_cast<std::size_t>(code)];
  }
  const std::vector<CellReading> gaps = mapped(rules.missing, read_cell_text);
  CellTally numbers, logicals, words;
  Index points = 0, commas = 0;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    CellReading& reading = readings_[i] = read_cell_text(pool.texts[i]);
    for (std::size_t k = 0; k < gaps.size(); ++k) {
      // The code -999 also comes as -999.00.
      const bool same_number =
          !reading.is_ambiguous() && reading.is_number() && gaps[k].with_point &&
          gaps[k].with_point == (reading.with_point ? reading.with_point : reading.with_comma);
      if (same_number || pool.texts[i] == rules.missing[k]) reading = {.missing = true};
    }
    if (reading.missing || pool.texts[i] == absent_cell) continue;
    const bool numeric = reading.is_number() || is_unread_number(pool.texts[i]);
    CellTally& tally = numeric ? numbers : (reading.logical ? logicals : words);
    tally.rows += rows[i];
    ++tally.distinct;
    if (reading.evident_mark() != '\0') (reading.with_point ? points : commas) += rows[i];
  }
  if (rules.labels) return;
  if (pool.is_measuring || numbers.rows >= std::max(words.rows, logicals.rows) ||
      numbers.distinct > words.distinct + logicals.distinct) {
    type_ = ColumnCells::Type::number;
    if (points + commas > 0) mark_ = commas > points ? ',' : '.';
    if (pool.measured_mark != '\0') mark_ = pool.measured_mark;
  } else if (logicals.rows >= words.rows) {
    type_ = ColumnCells::Type::logical;
  }
  has_values_ = type_ != ColumnCells::Type::label && (pool.is_measuring || numbers.rows + logicals.rows > 0);
}

// For each text of the pool; NaN where it is missing or in doubt.
LINDLEY_INLINE std::vector<double> ColumnReader::values(const MarkEvidence& evidence) const {
  const bool comma_shown = mark_ == ',' || (mark_ == '\0' && !evidence.point && evidence.comma);
  // Beside decimal points in a comma-separated file, "1,2" is more likely a list.
  const bool is_list = evidence.commas_list || (evidence.commas_separate && evidence.point);
  const char mark = rules.decimal.value_or(comma_shown && !is_list ? ',' : '.');
  // Where nothing shows the mark, 1.389 among whole numbers such as 987 may well be 1389.
  const auto is_hundreds = [](const CellReading& reading) {
    return reading.with_point && reading.with_point == reading.with_comma &&
           std::abs(*reading.with_point) >= 100 && std::abs(*reading.with_point) < 1000;
  };
  const bool may_be_thousands =
      mark_ == '\0' && !evidence.point && !evidence.comma && std::ranges::any_of(readings_, is_hundreds);
  std::vector<double> result(readings_.size(), not_a_number);
  for (std::size_t i = 0; i < result.size(); ++i) {
    const CellReading& reading = readings_[i];
    if (reading.is_ambiguous() && !rules.decimal &&
        (may_be_thousands || pool.texts[i].find(mark) == std::string::npos))
      continue;
    const auto& number = mark == '.' ? reading.with_point : reading.with_comma;
    result[i] = (type_ == ColumnCells::Type::logical ? reading.logical : number).value_or(not_a_number);
  }
  return result;
}

// The texts that their values don't give back, and "" for the others.
LINDLEY_INLINE std::vector<std::string> ColumnReader::spellings(const std::vector<double>& values) const {
  constexpr std::size_t exact_digits = 15;
  std::vector<std::string> kept(values.size());
  DistinctTexts fractions;
  std::vector<std::size_t> first_spelling;  // of each of those
  for (std::size_t i = 0; i < values.size(); ++i) {
    const std::string& text = pool.texts[i];
    if (readings_[i].missing) continue;
    const bool odd_id = ((text.size() > 1 && text[0] == '0') || text.size() > exact_digits) &&
                        text.find_first_not_of("0123456789") == std::string::npos;
    if (std::isnan(values[i]) || odd_id || pool.has_own_zero(text)) kept[i] = text;
    // Two spellings of a fraction are two labels. Measured cells have none, and must stay one with these.
    if (values[i] > std::floor(values[i]) && !pool.is_measuring) {
      const auto [fraction, is_new] = fractions.add(bytes_of(values[i]));
      if (is_new) {
        first_spelling.push_back(i);
        continue;
      }
      kept[i] = text;
      kept[first_spelling[fraction]] = pool.texts[first_spelling[fraction]];
    }
  }
  return kept;
}

// Gives each row the label that stands in for its text.
LINDLEY_INLINE Factor ColumnReader::factor_of_texts(std::span<const std::string> texts) const {
  Factor distinct = factor_of_labels(std::vector<std::string_view>(texts.begin(), texts.end()));
  Factor factor{.levels = std::move(distinct.levels), .codes = pool.codes};
  for (int& code : factor.codes)
    code = code == CellPool::measured ? Factor::missing : distinct.codes[static_cast<std::size_t>(code)];
  return factor;
}

LINDLEY_INLINE bool ColumnReader::has_in_same_rows(const ColumnReader& other, std::string_view word) const {
  const int here = pool.texts.find(word), there = other.pool.texts.find(word);
  if (there == DistinctTexts::absent) return false;
  for (std::size_t row = 0; row < pool.codes.size(); ++row) {
    if ((pool.codes[row] == here) != (other.pool.codes[row] == there)) return false;
  }
  return true;
}

// R's NA and the n/a of BIDS are gaps. So is any such word if a column of numbers has it in just the same
// rows, as a missed response has no time.
LINDLEY_INLINE void ColumnReader::judge_gap_words(std::span<const ColumnReader> columns) {
  if (type_ != ColumnCells::Type::label) return;
  const auto is_like_na = [](const std::string& text) {
    return text.size() == 2 && text != "NA" &&
           std::ranges::all_of(text, [](char c) { return c >= 'A' && c <= 'Z'; });
  };
  for (const std::string_view word : likely_gaps) {
    if (!pool.texts.contains(word) || has_name(rules.missing, word)) continue;
    const bool is_plain_na = word == "NA" && !std::ranges::any_of(pool.texts.list(), is_like_na);
    if (rules.labels && !is_plain_na) continue;
    const bool is_gap =
        is_plain_na || word == "n/a" || std::ranges::any_of(columns, [&](const ColumnReader& other) {
          return other.has_values_ && has_in_same_rows(other, word);
        });
    (is_gap ? gaps_ : doubtful_).emplace_back(word);
  }
}

// For each text, the position of the first that equals it. A table of millions would not fit in the cache,
// but a few bits for each do, and they show that most texts have no equal.
inline std::vector<int> first_equal_texts(const std::vector<std::string>& texts) {
  const std::size_t bits = std::bit_ceil(std::min<std::size_t>(16 * texts.size(), 1U << 30U));
  std::vector<int> result = mapped(texts, [bits](const std::string& text) {
    return static_cast<int>(std::hash<std::string>{}(text) & (bits - 1));
  });
  constexpr int run = 16;  // shared bits are so rare that one flag serves for a run of them
  std::vector<bool> is_taken(bits), is_shared(bits / run);
  for (const int bit : result) {
    if (is_taken[bit]) is_shared[bit / run] = true;
    is_taken[bit] = true;
  }
  DistinctTexts sharing;
  std::vector<int> firsts;  // of those
  for (int i = 0; i < std::ssize(texts); ++i) {
    if (!is_shared[std::exchange(result[i], i) / run]) continue;
    const auto [text, is_new] = sharing.add(texts[i]);
    if (is_new) firsts.push_back(i);
    result[i] = firsts[text];
  }
  return result;
}

// Those of the pool, then its words, each in its plain spelling; a gap is empty.
LINDLEY_INLINE std::vector<std::string> ColumnReader::take_plain_labels() {
  std::vector<std::string> gaps = mapped(rules.missing, plain_label);
  append_all(gaps, gaps_);
  gaps.insert(gaps.end(), std::begin(certain_gaps), std::end(certain_gaps));
  std::vector<std::string> labels = std::move(pool.words);
  labels.insert(labels.begin(), pool.texts.list().begin(), pool.texts.list().end());
  for (std::size_t i = 0; i < labels.size(); ++i) {
    std::string& label = labels[i];
    const bool is_missing_code = i < readings_.size() && readings_[i].missing && looks_numeric(label);
    if (label.starts_with('\'') && needs_formula_guard(label)) label.erase(0, 1);
    if (!is_ascii(label)) label = plain_label(label);
    if (is_missing_code || has_name(gaps, label)) label.clear();
  }
  return labels;
}

LINDLEY_INLINE ColumnCells ColumnReader::label_cells() {
  std::vector<std::string> labels = take_plain_labels();
  std::vector<int> code_of = first_equal_texts(labels);
  std::size_t distinct = 0;
  for (int i = 0; i < std::ssize(labels); ++i) {
    if (labels[i].empty()) code_of[i] = Factor::missing;
    distinct += code_of[i] == i ? 1 : 0;
  }
  // Sorting and comparing labels that hardly repeat can wait: most are remarks or time stamps, and never
  // used.
  const bool is_put_off = distinct > 4096 && 4 * distinct > pool.codes.size();
  ColumnCells cells{.type = ColumnCells::Type::label,
                    .check_case = is_put_off && !rules.labels && !rules.ignore_case,
                    .unsorted = is_put_off,
                    .doubtful = doubtful_};
  DistinctTexts keys;
  std::vector<int> first_spelling;  // of each of those
  for (std::size_t i = 0; i < labels.size() && (!is_put_off || rules.ignore_case); ++i) {
    int& code = code_of[i];
    if (code == Factor::missing) continue;
    const auto [key, is_new] = keys.add(look_alike_key(labels[i]));
    if (is_new) first_spelling.push_back(code);
    if (rules.ignore_case) code = first_spelling[key];
    if (code != first_spelling[key] && !rules.labels) cells.check_case = true;
  }
  if (pool.texts.contains(absent_cell)) cells.doubtful.emplace_back(absent_cell);
  std::size_t next_word = pool.texts.size();
  for (int& code : pool.codes) code = code_of[code == CellPool::listed ? next_word++ : code];
  cells.labels = without_unused_levels({std::move(labels), std::move(pool.codes)});
  if (!is_put_off) cells.labels = with_sorted_levels(std::move(cells.labels));
  return cells;
}

LINDLEY_INLINE ColumnCells ColumnReader::cells(const MarkEvidence& evidence) && {
  if (type_ == ColumnCells::Type::label) return label_cells();
  const std::vector<double> of_text = values(evidence);
  ColumnCells result{.type = type_, .numbers = std::move(pool.measurements)};
  result.numbers.resize(pool.codes.size());
  for (std::size_t row = 0; row < pool.codes.size(); ++row) {
    if (pool.codes[row] != CellPool::measured) result.numbers[row] = of_text[pool.codes[row]];
  }
  const std::vector<std::string> spelled = spellings(of_text);
  if (std::ranges::any_of(spelled, [](const std::string& text) { return !text.empty(); })) {
    result.labels = factor_of_texts(spelled);
  }
  return result;
}

}  // namespace lindley::detail
