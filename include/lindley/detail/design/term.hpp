// A term of a linear formula: the columns that it adds to a predictor, and the parameters that multiply them.
//
// A kind of term is one file, with a class and a function that `learn_terms` calls. The function
//   - works out the term's basis from the fitted rows, through `plan.learnt`, which a fit file stores;
//   - declares its parameters, as `plan.coefficients` or as the effects of one of `plan.groupings`. Their
//     names, the places of their priors, their defaults and their positions in a draw all follow from that.
// The class then codes any rows. Sampling and prediction meet only those numbers: see linear_predictor.hpp.
#pragma once

#include <span>
#include <vector>

#include "lindley/core/error.hpp"
#include "lindley/detail/design/plan.hpp"

namespace lindley::detail {

// Gives terms the numbers of some rows, or their derivatives in the covariate `options.slope_in`.
class RowCoder {
 public:
  // `values` has an entry for each of the plan's variables. Those that are empty are worked out when needed.
  LINDLEY_INLINE RowCoder(const DesignPlan& plan, const Table& table, const NewRowsOptions& options,
                          std::vector<VariableValues> values);

  // The columns from `first` on.
  LINDLEY_INLINE void fill(std::span<const ColumnRecipe> recipes, Matrix& columns, Index first = 0);
  [[nodiscard]] LINDLEY_INLINE Vector numbers(const Expression& expression) const;
  [[nodiscard]] const Table& defined() const { return defined_; }

  const DesignPlan& plan;
  const Table& table;
  const NewRowsOptions& options;

 private:
  [[nodiscard]] LINDLEY_INLINE Column slope_of(const Expression& expression, const std::string& name) const;

  Table sources_;  // with numbers where the table has them as labels
  Table defined_;  // and with the plan's defined columns
  std::vector<VariableValues> values_, slopes_;
};

class Term {
 public:
  virtual ~Term() = default;
  // Writes its own part of `rows`, whose `x` has its size.
  virtual void code(RowCoder& coder, DesignRows& rows) const = 0;
};

// What a term learns from, and where it declares itself.
struct TermLearning {
  const Table& table;
  DesignPlan& plan;
  ColumnMaker maker;
  DesignRows rows{};                    // the fitted ones: what learning finds of them needn't be found again
  std::vector<ColumnRecipe> recipes{};  // of each coefficient so far

  // The position of the new coefficient.
  Index add_coefficient(TermColumn column) {
    if (std::ssize(recipes) == max_coefficients)
      throw Error("the model has more than " + std::to_string(max_coefficients) + " coefficients, the limit");
    recipes.push_back(std::move(column.recipe));
    plan.coefficients.push_back(column);
    return std::ssize(recipes) - 1;
  }
};

}  // namespace lindley::detail

#ifndef LINDLEY_PRECOMPILED
#include "lindley/detail/design/term.ipp"
#endif
