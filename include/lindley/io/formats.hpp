// Any result as Markdown, LaTeX or CSV.
#pragma once

#include <ostream>
#include <string>
#include <string_view>
#include <vector>

#include "lindley/core/sheet.hpp"

namespace lindley {

// Both are rounded as on a terminal, with notes and warnings below each table. LaTeX needs no package.
LINDLEY_INLINE std::string to_markdown(const std::vector<Sheet>& sheets);
LINDLEY_INLINE std::string to_latex(const std::vector<Sheet>& sheets);

// One rectangle with every digit, headed by the columns' keys. Several sheets are stacked, and a first
// column "table" tells them apart. Warnings, if there are any, fill a last column.
LINDLEY_INLINE std::string to_csv(const std::vector<Sheet>& sheets);

// The same three, without holding more than a line of the text.
LINDLEY_INLINE void write_markdown(std::ostream& stream, const std::vector<Sheet>& sheets);
LINDLEY_INLINE void write_latex(std::ostream& stream, const std::vector<Sheet>& sheets);
LINDLEY_INLINE void write_csv(std::ostream& stream, const std::vector<Sheet>& sheets);

template <Tabular Result>
std::string to_markdown(const Result& result) {
  return to_markdown(sheets_of(result));
}

template <Tabular Result>
std::string to_latex(const Result& result) {
  return to_latex(sheets_of(result));
}

template <Tabular Result>
std::string to_csv(const Result& result) {
  return to_csv(sheets_of(result));
}

namespace detail {

// With every digit, or as NaN, Inf or -Inf.
LINDLEY_INLINE void append_csv_number(std::string& out, double value);

}  // namespace detail
}  // namespace lindley

#ifndef LINDLEY_PRECOMPILED
#include "lindley/io/formats.ipp"
#endif
