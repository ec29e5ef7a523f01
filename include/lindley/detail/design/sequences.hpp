// Rows that follow one another: the series of ar(), and the sequences of a state.
#pragma once

#include <optional>
#include <vector>

#include "lindley/data/table.hpp"
#include "lindley/detail/lists/row_groups.hpp"
#include "lindley/expression/expression.hpp"

namespace lindley::detail {

struct SequenceRule {
  std::vector<Expression> by{};
  std::optional<Expression> order{};  // none for the table's own
};

// The rows of each sequence, in their order. Two rows in one place are an Error.
LINDLEY_INLINE Partition<int> sequences_of(const SequenceRule& rule, const Table& table);

// For each row, the one before it in its sequence, or -1.
LINDLEY_INLINE std::vector<int> previous_rows(const Partition<int>& sequences);

struct Autoregression {
  SequenceRule series{};
  int order = 1;
};

LINDLEY_INLINE Autoregression autoregression_of(const Expression& call);

}  // namespace lindley::detail

#ifndef LINDLEY_PRECOMPILED
#include "lindley/detail/design/sequences.ipp"
#endif
