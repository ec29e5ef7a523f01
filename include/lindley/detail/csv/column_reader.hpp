// Decides whether a column of a file holds numbers, logicals or labels, and which cells are in doubt.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "lindley/data/column.hpp"
#include "lindley/detail/csv/cell_pool.hpp"
#include "lindley/detail/csv/cell_text.hpp"

namespace lindley::detail {

struct ColumnRules {
  bool labels = false;
  bool ignore_case = false;
  std::optional<char> decimal{};
  std::span<const std::string> missing{};
};

// What all the columns of a file show about its decimal mark.
struct MarkEvidence {
  bool point = false;
  bool comma = false;
  bool commas_separate = false;
  bool commas_list = false;  // Qualtrics writes the choices 1 and 2 as "1,2"
};

class ColumnReader {
 public:
  ColumnRules rules;
  CellPool pool;

  // Once the pool is full, and before the others, in this order.
  LINDLEY_INLINE void interpret_texts();
  [[nodiscard]] char evident_mark() const { return mark_; }  // 0 if its cells show none
  // For labels: settles which words are gaps, with the help of the file's columns of numbers.
  LINDLEY_INLINE void judge_gap_words(std::span<const ColumnReader> columns);
  [[nodiscard]] LINDLEY_INLINE ColumnCells cells(const MarkEvidence& evidence) &&;

 private:
  [[nodiscard]] LINDLEY_INLINE std::vector<double> values(const MarkEvidence& evidence) const;
  [[nodiscard]] LINDLEY_INLINE std::vector<std::string> spellings(const std::vector<double>& values) const;
  [[nodiscard]] LINDLEY_INLINE Factor factor_of_texts(std::span<const std::string> texts) const;
  [[nodiscard]] LINDLEY_INLINE bool has_in_same_rows(const ColumnReader& other, std::string_view word) const;
  [[nodiscard]] LINDLEY_INLINE std::vector<std::string> take_plain_labels();
  [[nodiscard]] LINDLEY_INLINE ColumnCells label_cells();

  std::vector<CellReading> readings_;  // of the pool's texts
  ColumnCells::Type type_ = ColumnCells::Type::label;
  char mark_ = '\0';
  bool has_values_ = false;  // numbers or logicals
  std::vector<std::string> gaps_, doubtful_;
};

}  // namespace lindley::detail

#ifndef LINDLEY_PRECOMPILED
#include "lindley/detail/csv/column_reader.ipp"
#endif
