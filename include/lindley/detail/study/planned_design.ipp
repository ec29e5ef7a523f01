#pragma once

#include "lindley/detail/study/planned_design.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <utility>

#include "lindley/detail/design/model_formula.hpp"
#include "lindley/detail/lists/lists.hpp"
#include "lindley/detail/text/positions.hpp"
#include "lindley/detail/text/text.hpp"
#include "lindley/study/experiment.hpp"

namespace lindley::detail {

LINDLEY_INLINE AnyFamily family_for_each_formula(const std::vector<std::string>& formulas,
                                                 const Table& trials, const AnyFamily& family,
                                                 const DesignOptions& options) {
  if (!family.parts.empty()) return family;
  Table table = trials;
  for (const std::string& formula : formulas) {
    const Expression left = two_sided_formula(formula).arguments[0];
    if (left.kind == Expression::Kind::name) table = with_stand_in(table, left.text, {});
  }
  return family_for_each_response(
      std::vector(model_formulas(formulas, table, family, options, false).size(), family));
}

inline bool has_whole_values(const AnyFamily& family) {
  return family.is_discrete() || family.response != AnyFamily::Response::number;
}

LINDLEY_INLINE Table with_stand_in(const Table& trials, const std::string& name, const AnyFamily& family) {
  if (trials.has(name)) return trials;
  double lower = 0, width = 2;
  if (family.has_categories()) {
    const auto stated = family.spec.constants.find("categories");
    lower = 1;
    width = stated != family.spec.constants.end() ? stated->second
                                                  : static_cast<double>(family.categories.size());
    if (width == 0)
      throw Error(in_quotes(name) +
                  " predicts another response, so its family needs its number of categories");
  } else if (!has_whole_values(family)) {
    lower = std::isfinite(family.support.lower) ? family.support.lower : -1;
    if (std::isfinite(family.support.upper)) width = family.support.upper - lower;
  }
  const Experiment spread{.participants = static_cast<int>(trials.rows()),
                          .covariates = {{".values", uniform(lower, lower + width)}}};
  // Each stand-in has an order of its own.
  std::vector<double> values = trials_of(spread, ~trials.columns().size())[".values"].cells().numbers;
  if (!has_whole_values(family)) return trials.with({name, std::move(values)});
  for (double& value : values) value = std::floor(value);
  if (family.categories.empty()) return trials.with({name, std::move(values)});
  return trials.with({name, Factor{family.categories, mapped(values, [](double value) {
                                     return static_cast<int>(value) - 1;
                                   })}});
}

inline void require_planned_categories(const ModelFormula& response, const Table& trials) {
  if (!response.family.has_categories()) return;
  const std::string name = to_text(response.response);
  if (response.response.is_call("cbind"))
    throw Error("a design has a row for each trial, so write one response in place of " + name);
  if (response.family.response == AnyFamily::Response::nominal && response.family.categories.empty() &&
      !trials.has(name)) {
    throw Error("a categorical model without responses needs its number of categories, or the design's " +
                in_quotes("labels") + " of " + name);
  }
}

// A term such as scale(m) would give the true coefficient a meaning that no simulated data set has.
inline void refuse_terms_that_learn(const Design& design, const std::string& stand_in,
                                    const AnyFamily& family) {
  if (!design.data().has(stand_in)) return;
  const std::span<const double> values = design.data()[stand_in].numbers();
  const Table narrower = design.data().with(
      {stand_in, mapped(values, [&](double value) { return (value + values.front()) / 2; })});
  const Design other = Design::planned(design.formulas(), narrower, family, design.options());
  if (design.rows_for(narrower, {.read_response = false}).x.isApprox(other.rows().x)) return;
  throw Error(
      "a term takes its scale or its knots from " + in_quotes(stand_in) +
      ", which is yet to be simulated; give the design a covariate of that name, with typical values");
}

LINDLEY_INLINE Design planned_design(const std::vector<std::string>& formulas, const Table& trials,
                                     const AnyFamily& family, const DesignOptions& options) {
  const std::vector<ModelFormula> responses = model_formulas(formulas, trials, family, options, false);
  std::vector<std::string> predictors, continuous;
  for (const std::string& formula : formulas)
    append_all(predictors, names_in(two_sided_formula(formula).arguments[1]));
  Table table = trials;
  const auto stand_in = [&](const std::string& name, const AnyFamily& own) {
    if (!table.has(name) && !has_whole_values(own)) continuous.push_back(name);
    table = with_stand_in(table, name, own);
  };
  for (const ModelFormula& response : responses) {
    require_planned_categories(response, trials);
    const std::string& name = response.response.text;
    if (response.response.kind == Expression::Kind::name &&
        (response.error || (responses.size() > 1 && has_name(predictors, name))))
      stand_in(name, response.family);
  }
  for (const LatentFormula& latent : latent_formulas(responses)) stand_in(latent.name, {});
  Design design = Design::planned(formulas, table, family, options);
  for (const std::string& name : continuous) refuse_terms_that_learn(design, name, family);
  return design;
}

}  // namespace lindley::detail
