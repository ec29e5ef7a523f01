#pragma once

#include "lindley/detail/design/family_formulas.hpp"

#include "lindley/core/error.hpp"
#include "lindley/detail/lists/lists.hpp"
#include "lindley/detail/text/positions.hpp"
#include "lindley/detail/text/text.hpp"
#include "lindley/family/likelihood.hpp"

namespace lindley::detail {

// "gaps" stands for gap1, gap2 and so on.
inline bool stands_for_parameter(const std::string& written, const std::string& name) {
  const std::string stem = name.substr(0, name.find_last_not_of("0123456789") + 1);
  return written == name || (stem != name && written == stem + "s");
}

inline void require_known_parameters(const ModelFormula& formula, const AnyFamily& family) {
  const bool first_is_taken = !family.has_stimulus && (family.main_names.empty() || formula.curve);
  std::vector<std::string> choices(family.formula_names.begin() + (first_is_taken ? 1 : 0),
                                   family.formula_names.end());
  for (const std::string& written : formula.use.modelled) {
    if (std::ranges::any_of(choices, [&](const auto& name) { return stands_for_parameter(written, name); }))
      continue;
    if (written == family.formula_names.front())
      throw Error(in_quotes(written) +
                  " is what the main formula predicts, so it takes no formula of its own");
    append_all(choices, names_in(two_sided_formula(formula.texts.front()).arguments[1]));
    throw Error("there is a formula for " + in_quotes(written) + ", which is no parameter of this model" +
                suggestion(written, choices));
  }
}

// The terms in cs(). A level's effects at all thresholds are correlated.
inline LinearFormula category_specific_part(const LinearFormula& main, int response) {
  LinearFormula part{.by_category = main.by_category};
  for (GroupTerm term : filtered(main.groups, &GroupTerm::by_category)) {
    if (term.correlated && term.tie.empty())
      term.tie = "cs " + std::to_string(response) + " " + std::to_string(part.groups.size());
    part.groups.push_back(std::move(term));
  }
  return part;
}

inline void place_in_response(ParameterFormula& parameter, const std::string& key, int response) {
  const bool has_cs = !parameter.linear.by_category.empty() ||
                      std::ranges::any_of(parameter.linear.groups, &GroupTerm::by_category);
  if (has_cs && parameter.threshold == 0)
    throw Error("cs() belongs in the main formula of an ordinal family");
  if (parameter.linear.autoregression && !parameter.is_main)
    throw Error("ar() is supported only in a linear main formula with one mean");
  const bool has_intercept = parameter.linear.population.intercept == Terms::Intercept::implicit;
  if (parameter.has_cutpoints && !has_intercept)
    throw Error("in an ordinal model the cutpoints are the intercept, so the formula cannot remove it");
  parameter.centred = has_intercept && !parameter.nonlinear && !parameter.has_cutpoints;
  parameter.response = response;
  const std::string own = parameter.is_main || parameter.threshold > 0 ? "" : parameter.name + "_";
  const std::string of_response = key.empty() ? "" : key + "_";
  parameter.prefix = parameter.nonlinear ? of_response + own : own + of_response;
}

LINDLEY_INLINE std::vector<ParameterFormula> predictor_formulas(const ModelFormula& formula,
                                                                const AnyFamily& family, int response) {
  using Role = FamilyParameter::Role;
  require_known_parameters(formula, family);
  const std::vector<FamilyParameter> described = family.bind({})->parameters();
  const bool is_ordinal = family.response == AnyFamily::Response::category &&
                          std::ranges::count(described, Role::cutpoint, &FamilyParameter::role) > 0;
  std::vector<ParameterFormula> result = filtered(formula.parameters, &ParameterFormula::nonlinear);
  const LinearFormula whole = formula.curve ? LinearFormula() : formula.parameters.front().linear;
  LinearFormula main = whole;
  if (!family.category_specific_names.empty()) {
    main.by_category.clear();
    std::erase_if(main.groups, [](const GroupTerm& term) { return term.by_category; });
  }

  for (const std::string& name : family.formula_names) {
    const bool is_first = &name == &family.formula_names.front();
    if (has_name(family.category_specific_names, name) || (is_first && formula.curve && !family.has_stimulus))
      continue;
    const auto given = std::ranges::find_if(formula.parameters, [&](const ParameterFormula& written) {
      return !written.nonlinear && stands_for_parameter(written.name, name);
    });
    const bool is_given = given != formula.parameters.end();
    const bool is_main = is_first && !formula.curve && family.main_names.empty();
    const bool shares_main = has_name(family.main_names, name);
    const auto own = std::ranges::find(described, name, &FamilyParameter::name);
    const bool needs_one = family.has_stimulus || (own != described.end() && own->role == Role::predictor);
    if (!is_given && !is_main && !shares_main && !needs_one) continue;
    result.push_back({{.name = name,
                       .nonlinear = family.has_stimulus,
                       .is_main = is_main,
                       .shares_main = shares_main,
                       .has_cutpoints = is_main && is_ordinal},
                      is_given                 ? given->linear
                      : is_main || shares_main ? main
                                               : LinearFormula()});
  }
  int threshold = 0;
  for (const std::string& name : family.category_specific_names) {
    result.push_back({{.name = name, .has_cutpoints = true, .threshold = ++threshold},
                      category_specific_part(whole, response)});
  }
  for (ParameterFormula& parameter : result) place_in_response(parameter, formula.key, response);
  return result;
}

}  // namespace lindley::detail
