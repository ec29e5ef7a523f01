// mi() and me(): covariates whose true values are unknown in some rows.
//
// The true value is  x = origin + scale u.  A measured value is its own origin, with its standard error as
// the scale, so that u is standard normal. A missing one has the covariate's mean and a wide scale. A
// coefficient b of x thus has the column of the origins, and b u has that of the scales. In the formula for x
// itself, the origin is the response, and  scale u  is taken from its mean.
#pragma once

#include <cmath>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "lindley/data/transform.hpp"
#include "lindley/detail/design/term.hpp"
#include "lindley/detail/lists/lists.hpp"
#include "lindley/detail/text/distinct_texts.hpp"
#include "lindley/detail/text/text.hpp"

namespace lindley::detail {

struct LatentTerm final : Term {
  static constexpr double width_of_missing = 3;  // SDs of the covariate

  LatentFormula formula;
  std::size_t position = 0;  // among the groupings
  double fill = 0, spread = 1;
  std::vector<ColumnRecipe> recipes;  // for each use, what multiplies the scale
  bool is_response = false;           // in the last use

  // Only the fitted rows have levels, which their numbers name.
  [[nodiscard]] std::vector<LatentValue> values(const Grouping& grouping, const Table& table) const {
    std::vector<LatentValue> result;
    if (!table.has(formula.name)) return result;
    const DistinctTexts levels(grouping.levels);
    const std::span<const double> x = table[formula.name].numbers();
    std::optional<Column> errors;
    if (formula.error && has_columns_for(*formula.error, table)) errors = evaluate(table, *formula.error);
    for (int row = 0; row < table.rows(); ++row) {
      const bool is_missing = std::isnan(x[row]);
      const int level = table.has(row_number_column) ? levels.find(table[row_number_column].text(row))
                                                     : DistinctTexts::absent;
      if (level == DistinctTexts::absent && is_missing && !is_response)
        throw Error(table.place(row) + ": " + in_quotes(formula.name) +
                    " is missing in a row that was not fitted");
      if (level == DistinctTexts::absent || (!is_missing && !errors)) continue;
      const double scale = is_missing ? width_of_missing * spread : errors->numbers()[row];
      if (!(scale >= 0 && scale < infinity)) {
        throw Error(table.place(row) + ": the standard error of " + formula.name + " is " +
                    exact_text(scale) + ", but must be a number from zero up");
      }
      result.push_back({level, row, is_missing ? fill : x[row], scale, is_missing});
    }
    return result;
  }

  void code(RowCoder& coder, DesignRows& rows) const override {
    DesignRows::Group& group = rows.groups[position];
    group.level.assign(rows.size, 0);
    group.z.setZero(rows.size, 1);
    Vector scales = Vector::Zero(rows.size);
    for (const LatentValue& value : values(coder.plan.groupings[position], coder.table)) {
      group.level[value.row] = value.level;
      scales[value.row] = value.scale;
    }
    group.uses.resize(rows.size, std::ssize(recipes));
    coder.fill(recipes, group.uses);
    group.uses.array().colwise() *= scales.array();
    if (is_response) group.uses.rightCols(1) *= -1;
  }
};

// After all the coefficients, and after the factors.
inline void learn_latent_term(const LatentFormula& formula, TermLearning& learning) {
  DesignPlan& plan = learning.plan;
  const auto term = std::make_shared<LatentTerm>();
  LatentVariable variable{formula.name, std::ssize(plan.groupings), formula.has_own_prior};
  const auto is_it = [&](const ColumnPart& part) {
    return part.role == ColumnPart::Role::latent &&
           learning.maker.variables[part.variable].name == formula.name;
  };
  for (Index c = 0; c < std::ssize(learning.recipes); ++c) {
    ColumnRecipe others = learning.recipes[c];
    if (std::erase_if(others, is_it) == 0) continue;
    variable.uses.push_back({plan.coefficients[c].predictor, c});
    term->recipes.push_back(std::move(others));
  }
  for (int p = 0; p < std::ssize(plan.predictors); ++p) {
    if (!plan.predictors[p].is_main || plan.predictors[p].response != formula.response) continue;
    variable.uses.push_back({p});
    term->recipes.emplace_back();
    term->is_response = true;
  }
  if (variable.uses.empty()) return;

  std::vector<std::string> rows;
  for (Index row = 0; row < learning.table.rows(); ++row) {
    if (formula.error || learning.table[formula.name].is_missing(row))
      rows.push_back(learning.table[row_number_column].text(row));
  }
  rows = plan.learnt.keep("rows of the latent " + formula.name, rows);
  if (rows.empty()) return;
  const auto [mean, sd] = latent_scale(formula.name, learning.table, plan.learnt);
  term->formula = formula;
  term->position = plan.groupings.size();
  variable.mean = term->fill = mean;
  variable.sd = term->spread = sd;
  plan.groupings.push_back({.name = (formula.has_own_prior ? "zme_" : "zmi_") + formula.name,
                            .levels = std::move(rows),
                            .effects = {{.predictor = variable.uses.front().predictor,
                                         .name = formula.name,
                                         .kind = DesignColumn::Kind::derived}},
                            .blocks = {{}},
                            .kind = Grouping::Kind::latent});
  plan.latents.push_back(std::move(variable));
  plan.latent_terms.push_back(term);
  plan.terms.push_back(term);
}

}  // namespace lindley::detail
