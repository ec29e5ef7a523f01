// Finds the rows of sums or means that users of spreadsheets add below their data.
#pragma once

#include <span>

#include "lindley/data/column.hpp"

namespace lindley::detail {

// Puts the numbers of such rows in doubt, among the rows [first, end) that one file gave.
LINDLEY_INLINE void doubt_final_totals(std::span<ColumnCells> columns, std::size_t first, std::size_t end);

}  // namespace lindley::detail

#ifndef LINDLEY_PRECOMPILED
#include "lindley/data/totals.ipp"
#endif
