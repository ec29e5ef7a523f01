// The terms that are the same for every group: columns with a coefficient each, and offsets with none.
#pragma once

#include <memory>
#include <utility>
#include <vector>

#include "lindley/detail/design/term.hpp"
#include "lindley/detail/design/terms/monotonic_term.hpp"

namespace lindley::detail {

// The columns of all the coefficients, whichever terms declared them.
struct CoefficientTerm final : Term {
  std::vector<ColumnRecipe> recipes;

  void code(RowCoder& coder, DesignRows& rows) const override { coder.fill(recipes, rows.x); }
};

struct OffsetTerm final : Term {
  int predictor = 0;
  Expression offset;

  void code(RowCoder& coder, DesignRows& rows) const override {
    if (rows.offsets[predictor].size() == 0) rows.offsets[predictor].setZero(rows.size);
    rows.offsets[predictor] += coder.numbers(offset);
  }
};

// A column of cs() at one threshold.
inline void name_for_threshold(DesignColumn& column, int threshold) {
  column.kind = DesignColumn::Kind::by_category;
  column.alias = column.name;
  column.name += "[" + std::to_string(threshold) + "]";
}

// A formula's numbers, factors, polynomials and their interactions, whose codings depend on each other.
inline void learn_fixed_terms(const ParameterFormula& formula, int predictor, TermLearning& learning) {
  std::vector<Terms> parts = formula.linear.by_category;
  if (formula.threshold == 0) parts = {formula.linear.population};
  const Index first = std::ssize(learning.recipes);
  for (const Terms& terms : parts) {
    for (TermColumn& column : learning.maker.columns_of(terms, predictor)) {
      if (formula.has_cutpoints && column.recipe.empty()) continue;
      if (formula.threshold > 0) name_for_threshold(column, formula.threshold);
      learning.add_coefficient(std::move(column));
    }
  }
  learn_monotonic_steps(first, learning);
  for (const Expression& offset : formula.linear.offsets) {
    const auto term = std::make_shared<OffsetTerm>();
    term->predictor = predictor;
    term->offset = frozen(offset, learning.table, learning.plan.learnt);
    learning.plan.terms.push_back(term);
  }
}

}  // namespace lindley::detail
