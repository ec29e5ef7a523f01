// What stands left of the ~ in a response's formula: the response, and the terms after its bar.
#pragma once

#include <optional>
#include <utility>
#include <vector>

#include "lindley/data/table.hpp"
#include "lindley/expression/expression.hpp"
#include "lindley/family/family.hpp"

namespace lindley::detail {

using Additions = std::vector<std::pair<Addition, Expression>>;

struct LeftSide {
  Expression response{};
  Additions additions{};
  std::vector<Expression> columns{};  // that the family reads
  FamilyUse use{};                    // as far as the text tells
  int thresholds = 0;                 // in thres()
  bool is_imputed = false;            // it has mi()
  std::optional<Expression> error{};  // the standard error in that
};

LINDLEY_INLINE LeftSide left_side(const Expression& left, const AnyFamily& family);

// One left side for each response in mvbind(), or else the one given.
LINDLEY_INLINE std::vector<Expression> unbound_responses(const Expression& left);

// Counts of categories, written cbind(a, b, c), become a row for each trial, with its category in a column of
// that name. Any other table stays as it is.
LINDLEY_INLINE Table with_counts_as_rows(const Expression& left, const AnyFamily& family, const Table& table);

}  // namespace lindley::detail

#ifndef LINDLEY_PRECOMPILED
#include "lindley/detail/design/left_side.ipp"
#endif
