// Named columns of numbers or labels.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "lindley/core/config.hpp"

namespace lindley {

struct Factor {
  static constexpr int missing = -1;
  std::vector<std::string> levels{};
  std::vector<int> codes{};  // positions in `levels`
};

// Immutable and cheap to copy.
class Column {
 public:
  LINDLEY_INLINE Column(std::string name, std::vector<double> numbers);  // NaN is missing
  LINDLEY_INLINE Column(std::string name, const std::vector<std::string>& labels);
  LINDLEY_INLINE Column(std::string name, Factor factor);

  [[nodiscard]] LINDLEY_INLINE const std::string& name() const;
  [[nodiscard]] LINDLEY_INLINE Index size() const;
  [[nodiscard]] LINDLEY_INLINE bool is_numeric() const;
  [[nodiscard]] LINDLEY_INLINE bool is_missing(Index row) const;

  // An error for labels, which names the line and the value that is no number.
  [[nodiscard]] LINDLEY_INLINE std::span<const double> numbers() const;
  // Any column as labels. Numbers keep the spelling of their file (007 is not 7) and sort by value.
  [[nodiscard]] LINDLEY_INLINE Factor factor() const;

 private:
  struct Cells;
  std::shared_ptr<const Cells> cells_;
};

// Immutable and cheap to copy: each change gives a new table that shares the untouched columns.
class Table {
 public:
  Table() = default;
  LINDLEY_INLINE Table(std::vector<Column> columns);

  [[nodiscard]] LINDLEY_INLINE Index rows() const;
  [[nodiscard]] const std::vector<Column>& columns() const { return columns_; }
  [[nodiscard]] LINDLEY_INLINE bool has(std::string_view name) const;
  [[nodiscard]] LINDLEY_INLINE const Column& operator[](std::string_view name) const;

  // Where the user finds a row: `trials.csv, line 214`, or `row 213`. It survives `take`.
  [[nodiscard]] LINDLEY_INLINE std::string place(Index row) const;

  [[nodiscard]] LINDLEY_INLINE Table with(Column column) const;  // adds or replaces
  [[nodiscard]] LINDLEY_INLINE Table select(std::span<const std::string> names) const;
  [[nodiscard]] LINDLEY_INLINE Table take(std::span<const Index> rows) const;

 private:
  std::vector<Column> columns_;
};

}  // namespace lindley
