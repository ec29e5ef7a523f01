// Works out an expression for whole columns at once: the rows of a table, draws, or constants.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "lindley/expression/expression.hpp"

namespace lindley {

// One value for each row, or a single one that stands for all rows.
struct Values {
  enum class Type { number, logical, label };

  std::vector<double> numbers{};  // NaN is missing; logicals are 0 and 1; labels are positions in `levels`
  Type type = Type::number;
  std::vector<std::string> levels{};
  // Optional: lets the source spell its numbers as labels, and say where its labels are no numbers.
  std::function<Values(Type)> converted{};
};

// What the names in an expression stand for.
struct Scope {
  std::function<std::optional<Values>(const std::string& name)> find{};
  // For the error about a name that `find` doesn't know: `no column "condb"; did you mean "condB"?`.
  std::string kind = "name";
  std::vector<std::string> names{};
  bool check_labels = false;  // comparing with a label that never occurs is an error
};

// `pi` is the constant unless the scope has that name. Missing values spread as in R, but aggregates skip
// them.
LINDLEY_INLINE Values evaluate(const Expression& expression, const Scope& scope = {});

// The one number that an expression without names gives, such as `sqrt(0.005)`.
LINDLEY_INLINE double evaluate_constant(const Expression& expression);

// Replaces `mean(x)`, `sd(x)` and the like by their values, so that new rows are treated as these were.
LINDLEY_INLINE Expression freeze_aggregates(Expression expression, const Scope& scope);

}  // namespace lindley

#ifndef LINDLEY_PRECOMPILED
#include "lindley/expression/evaluate.ipp"
#endif
