// What the text of one cell may mean, and how to write text that a spreadsheet won't run.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "lindley/core/config.hpp"

namespace lindley::detail {

// The other mark, blanks and apostrophes may group thousands: 1,234.5 or 1 234,5.
LINDLEY_INLINE std::optional<double> number_with_mark(std::string_view text, char mark);

// How many digits a fraction has after its mark; 0 for any other text, and for 7.0.
LINDLEY_INLINE std::size_t decimals_of(std::string_view text);

struct CellReading {
  std::optional<double> with_point{};
  std::optional<double> with_comma{};
  std::optional<double> logical{};
  bool missing = false;  // in a column of numbers or logicals

  [[nodiscard]] bool is_number() const { return with_point || with_comma; }
  [[nodiscard]] bool is_ambiguous() const { return with_point && with_comma && *with_point != *with_comma; }
  // The only decimal mark with which it is a number, or 0.
  [[nodiscard]] char evident_mark() const {
    if (with_point.has_value() == with_comma.has_value()) return '\0';
    return with_point ? '.' : ',';
  }
};

// Among labels too, these are always missing. NA is, unless it stands beside codes such as PA.
inline constexpr std::string_view certain_gaps[] = {"", "NaN", "#N/A", "#NULL!"};
// Programs write these for no value, but among labels they could be real.
inline constexpr std::string_view likely_gaps[] = {"NA",   "n/a",  "N/A",       "nan", "null",
                                                   "NULL", "None", "undefined", "[]"};

// Among a column's doubtful labels, it says that they are ids which files in several folders have.
inline constexpr std::string_view repeated_ids = "(repeated ids)";

LINDLEY_INLINE CellReading read_cell_text(std::string_view text);

// Whether a spreadsheet would take it for a formula, or would once its leading apostrophes are gone.
LINDLEY_INLINE bool needs_formula_guard(std::string_view text);

// In quotes, whatever it holds.
LINDLEY_INLINE std::string quoted_csv_cell(std::string_view text);

// As a cell of a CSV file: behind an apostrophe if it needs that guard, and in quotes if it needs them.
LINDLEY_INLINE std::string csv_cell(std::string_view text);

}  // namespace lindley::detail

#ifndef LINDLEY_PRECOMPILED
#include "lindley/detail/csv/cell_text.ipp"
#endif
