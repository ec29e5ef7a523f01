#pragma once

#include "lindley/detail/design/rows.hpp"

#include <algorithm>
#include <utility>

#include "lindley/data/transform.hpp"
#include "lindley/detail/design/terms/fixed_term.hpp"
#include "lindley/detail/design/terms/group_term.hpp"
#include "lindley/detail/design/terms/latent_term.hpp"
#include "lindley/detail/design/terms/smooth_term.hpp"
#include "lindley/detail/linalg/vectors.hpp"
#include "lindley/detail/text/text.hpp"

namespace lindley::detail {

LINDLEY_INLINE void code_left_side(const DesignPlan& plan, const Table& table, bool reads_response,
                                   DesignRows& rows) {
  const ResponseCoding& response = plan.response;
  if (response.name.empty()) return;
  if (reads_response && has_columns_for(response_source(response.expression, response.name, table), table))
    rows.response = response_values(response, table);
  rows.additions = addition_values(plan.additions, table);
  rows.columns.setConstant(std::ssize(plan.family_columns), rows.size, not_a_number);
  for (Index j = 0; j < rows.columns.rows(); ++j) {
    if (plan.allows_missing_columns && !has_columns_for(plan.family_columns[j], table)) continue;
    const Column column = evaluate(table, plan.family_columns[j]);
    rows.columns.row(j) =
        copy_of(plan.allows_missing_columns ? column.numbers() : finite_numbers(column, table));
  }
}

// All but the left side.
inline DesignRows coded_rows(RowCoder& coder, DesignRows rows) {
  const DesignPlan& plan = coder.plan;
  rows.size = coder.table.rows();
  Index columns = std::ssize(plan.coefficients) + std::ssize(plan.covariates);
  for (const Grouping& grouping : plan.groupings) columns += std::ssize(grouping.effects);
  if (rows.size * columns > max_design_numbers) {
    throw Error("a design of " + counted(rows.size, "row") + " and " + counted(columns, "column") +
                " has more than " + std::to_string(max_design_numbers) +
                " numbers, the limit; use fewer rows or terms");
  }
  rows.x.resize(rows.size, std::ssize(plan.coefficients));
  rows.groups.resize(plan.groupings.size());
  rows.offsets.resize(plan.predictors.size());
  for (const auto& term : plan.terms) term->code(coder, rows);

  rows.covariates.resize(rows.size, std::ssize(plan.covariates));
  for (Index j = 0; j < rows.covariates.cols(); ++j)
    rows.covariates.col(j) = coder.numbers({.kind = Expression::Kind::name, .text = plan.covariates[j]});
  if (plan.has_stimulus && plan.curve) rows.stimulus = coder.numbers(*plan.curve);
  return rows;
}

inline void check_contrasts_are_used(const DesignPlan& plan) {
  std::vector<std::string> factors;
  for (const Variable& variable : plan.variables) {
    if (variable.is_factor()) factors.push_back(variable.name);
  }
  for (const auto& entry : plan.options.contrasts) {
    const std::string& key = entry.first;
    const auto is_it = [&](const Variable& v) { return v.is_factor() && names_variable(key, v.expression); };
    if (std::ranges::any_of(plan.variables, is_it)) continue;
    throw Error("there are contrasts for " + in_quotes(key) + ", which is no factor in the formulas" +
                suggestion(key, factors));
  }
}

LINDLEY_INLINE DesignRows learn_terms(std::span<const ParameterFormula> formulas,
                                      std::span<const LatentFormula> latents, const Table& table,
                                      DesignPlan& plan) {
  TermLearning learning{table, plan, {table, plan.options.contrasts, plan.learnt}};
  const auto coefficients = std::make_shared<CoefficientTerm>();
  plan.terms.push_back(coefficients);
  GroupingLearner groupings;
  SmoothLearner smooths;
  for (const ParameterFormula& formula : formulas) {
    const int predictor = static_cast<int>(plan.predictors.size());
    plan.predictors.push_back(formula);
    learn_fixed_terms(formula, predictor, learning);
    for (const GroupTerm& term : formula.linear.groups) groupings.learn(term, predictor, learning);
    for (const Expression& smooth : formula.linear.smooths)
      smooths.learn(smooth, predictor, groupings, learning);
  }
  smooths.add_groupings(learning);
  for (const LatentFormula& latent : latents) learn_latent_term(latent, learning);
  coefficients->recipes = std::move(learning.recipes);
  plan.variables = std::move(learning.maker.variables);
  if (plan.key.empty()) check_contrasts_are_used(plan);
  const NewRowsOptions as_fitted;
  RowCoder coder(plan, table, as_fitted, std::move(learning.maker.values));
  return coded_rows(coder, std::move(learning.rows));
}

LINDLEY_INLINE DesignRows new_rows(const DesignPlan& plan, const Table& table,
                                   const NewRowsOptions& options) {
  if (table.rows() == 0) throw Error("the new table has no rows");
  for (const auto& names : {options.ignored, options.unseen}) {
    for (const std::string& name : names) position_of(name, plan.grouping_names, "grouping");
  }
  RowCoder coder(plan, table, options, std::vector<VariableValues>(plan.variables.size()));
  DesignRows rows = coded_rows(coder, {});
  code_left_side(plan, coder.defined(), options.read_response && options.slope_in.empty(), rows);
  for (const AdditionCoding& coding : plan.additions) {
    if (rows.response.size() == 0 || coder.defined().has(coding.name)) continue;
    if (!has_columns_for(coding.expression, coder.defined()))
      throw Error("new rows with responses need " + coding.addition.name + ": " + coding.name);
  }
  return rows;
}

}  // namespace lindley::detail
