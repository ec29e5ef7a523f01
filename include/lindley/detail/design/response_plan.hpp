// Learns all of one response but its terms: its left side, its family's use, its curve and its state.
#pragma once

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include "lindley/detail/design/family_formulas.hpp"
#include "lindley/detail/design/plan.hpp"
#include "lindley/detail/lists/lists.hpp"
#include "lindley/detail/text/positions.hpp"
#include "lindley/family/response_terms.hpp"

namespace lindley::detail {

inline std::vector<std::string> categories_of(const ModelFormula& formula, const DesignPlan& plan,
                                              const Table& table) {
  constexpr double most_categories = 200;
  if (!plan.response.labels.empty() && formula.thresholds == 0) return plan.response.labels;
  double count = formula.thresholds + 1;
  if (formula.thresholds == 0 && !plan.is_planned) count = response_values(plan.response, table).maxCoeff();
  std::vector<std::string> numbers;
  for (int k = 1; count > 1 && k <= std::min(count, most_categories); ++k)
    numbers.push_back(std::to_string(k));
  return numbers;
}

inline void learn_left_side(const ModelFormula& formula, const Table& table, DesignPlan& plan) {
  const AnyFamily& family = formula.family;
  FamilyUse& use = plan.use = formula.use;
  bool has_trials = false;
  for (const auto& [addition, expression] : formula.additions) {
    const AdditionCoding& coding =
        plan.additions.emplace_back(learn_addition(addition, expression, table, plan.learnt));
    has_trials = has_trials || addition.member == &Observation::trials;
    if (addition.member == &Observation::decision) use.decisions = coding.labels;
    if (addition.member == &Observation::threshold_group) use.threshold_groups = coding.labels;
  }
  for (const Expression& column : formula.columns)
    plan.family_columns.push_back(frozen(column, table, plan.learnt));
  plan.allows_missing_columns = family.allows_missing_columns;
  // A planned study's table may show which categories there are.
  const std::string name = variable_name(formula.response);
  const bool is_known =
      !plan.is_planned || (may_have_labels(family) && table.has(name) &&
                           (family.response == AnyFamily::Response::nominal || !table[name].is_numeric()));
  plan.response = is_known
                      ? learn_response(formula.response, formula.key, table, family, has_trials, plan.learnt)
                      : planned_response(formula.response, family);
  if (family.has_categories()) use.categories = categories_of(formula, plan, table);
}

// `table` has the rows with this response. Returns the formulas of its predictors.
inline std::vector<ParameterFormula> learn_response_plan(const ModelFormula& formula, int response,
                                                         const Table& table, DesignPlan& plan) {
  learn_left_side(formula, table, plan);
  plan.has_stimulus = formula.family.has_stimulus;
  if (formula.curve) {
    plan.curve = frozen(*formula.curve, table, plan.learnt);
    plan.covariates =
        filtered(names_in(*plan.curve), [&](const auto& name) { return has_name(formula.covariates, name); });
  } else {
    const LinearFormula& main = formula.parameters.front().linear;
    plan.use.category_specific =
        !main.by_category.empty() || std::ranges::any_of(main.groups, &GroupTerm::by_category);
    if (main.autoregression) plan.autoregression = autoregression_of(*main.autoregression);
  }
  if (!plan.options.state.empty()) {
    const auto parameters =
        mapped(filtered(formula.parameters, &ParameterFormula::nonlinear), &ParameterFormula::name);
    plan.state =
        learn_state(plan.options.state, parameters, plan.response, plan.additions, table, plan.learnt);
  }
  const AnyFamily family = family_for(formula.family, plan.use);
  std::vector<ParameterFormula> predictors = predictor_formulas(formula, family, response);
  plan.ordinal = family.response == AnyFamily::Response::category &&
                 (formula.curve || std::ranges::any_of(predictors, &ParameterFormula::has_cutpoints));
  return predictors;
}

}  // namespace lindley::detail
