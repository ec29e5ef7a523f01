#pragma once

#include "lindley/model/model.hpp"

#include <algorithm>
#include <cmath>

#include "lindley/detail/design/curve_direction.hpp"
#include "lindley/detail/design/plan.hpp"
#include "lindley/detail/engine/several_responses.hpp"
#include "lindley/detail/lists/lists.hpp"
#include "lindley/detail/text/distinct_texts.hpp"
#include "lindley/detail/text/positions.hpp"
#include "lindley/expression/evaluate.hpp"
#include "lindley/family/response_terms.hpp"

namespace lindley {
namespace detail {

inline AnyModel::Wiring wire_inputs(const Design& design, const Likelihood& likelihood,
                                    const Priors& priors) {
  const std::size_t count = likelihood.parameters().size();
  AnyModel::Wiring wiring{.sources = std::vector<int>(count, AnyModel::Wiring::from_curve)};
  std::vector<std::string> curve_parameters;
  for (const Predictor& predictor : design.predictors()) {
    const auto own = std::ranges::find(priors.parameters, wiring.inputs, &ModelParameter::predictor);
    if (own != priors.parameters.end()) {
      wiring.sources[own - priors.parameters.begin()] = wiring.inputs++;
    } else if (predictor.nonlinear) {
      curve_parameters.push_back(predictor.name);
      wiring.curve_inputs.push_back(wiring.inputs++);
    } else {
      throw Error("with these rows, the " + likelihood.spec().name + " family has no parameter " +
                  predictor.name);
    }
  }
  for (const Priors::Scalar& scalar : priors.scalars) {
    if (scalar.parameter < static_cast<int>(count)) wiring.sources[scalar.parameter] = wiring.inputs++;
  }
  if (design.has_state()) {
    append_all(curve_parameters, design.plan().state->names);
    wiring.states = static_cast<int>(design.plan().state->names.size());
    wiring.inputs += wiring.states;
  }
  if (design.curve() && !likelihood.has_stimulus())
    wiring.curve.emplace(*design.curve(), curve_parameters, design.covariates());
  return wiring;
}

// Latent values and earlier residuals move a response's mean, so that must be a location of the response or
// of its logarithm.
inline void require_location(const Design& design, const Likelihood& likelihood, const std::string& term,
                             bool allows_logs) {
  const FamilyParameter& first = likelihood.parameters().front();
  const FamilyUse& use = design.family_use();
  const bool is_plain = first.link == Link::identity && likelihood.support().lower == -infinity &&
                        !likelihood.traits().is_custom && design.predictors().front().is_main;
  const bool is_logged = allows_logs && likelihood.weighted_gaussian() == Likelihood::Gaussian::log_response;
  if ((is_plain || is_logged) && !use.censored && !use.truncated) return;
  throw Error(term + " needs a linear formula and a family such as normal or student" +
              (allows_logs ? " or lognormal" : "") + ", without cens() or trunc()");
}

inline void check_terms_suit(const Design& design, const Likelihood& likelihood) {
  if (design.autoregressive_order() > 0) require_location(design, likelihood, "ar()", true);
  for (const LatentVariable& latent : design.latents()) {
    if (design.has_state() || design.autoregressive_order() > 0)
      throw Error("mi() and me() are not supported together with ar() or a state");
    if (latent.uses.back().multiplier < 0)
      require_location(design, likelihood, latent.name + " | mi()", false);
  }
}

LINDLEY_INLINE Matrix tape_data(const Tape& tape, std::span<const std::string> names, const Matrix& columns) {
  const auto find = [&](const std::string& name) -> std::optional<Values> {
    const auto column = static_cast<Index>(find_name(names, name));
    if (column == std::ssize(names)) return std::nullopt;
    const double* const first = columns.col(column).data();
    return Values{.numbers = {first, first + columns.rows()}};
  };
  const std::vector<Expression>& terms = tape.data_terms();
  Matrix data(columns.rows(), std::ssize(terms));
  for (Index t = 0; t < data.cols(); ++t) {
    const std::vector<double> values = evaluate(terms[t], {.find = find}).numbers;
    for (Index row = 0; row < data.rows(); ++row) data(row, t) = values[values.size() == 1 ? 0 : row];
  }
  return data;
}

// Whole numbers that are no codes of the family may still be its labels.
inline std::string advice_on_response_codes(const Design& design, const AnyFamily& family) {
  const Vector& responses = design.rows().response;
  if (!design.response_labels().empty()) return "";
  std::vector<double> values;  // up to three different ones
  for (const double response : responses) {
    if (response != std::floor(response)) return "";
    if (values.size() < 3 && std::count(values.begin(), values.end(), response) == 0)
      values.push_back(response);
  }
  const bool is_binary = family.counts_successes() && !design.rows().has_trials();
  if (!design.is_ordinal() && !(is_binary && values.size() == 2)) return "";
  return "; to take its values as labels, write factor(" + design.response_name() + ")";
}

inline void refuse_impossible_responses(const Design& design, const AnyFamily& family,
                                        const Likelihood& likelihood, const std::vector<Observation>& rows) {
  for (Index row = 0; row < design.rows().response.size(); ++row) {
    if (const auto objection = likelihood.objection(rows[row])) {
      throw Error(design.data().place(row) + ", response " + design.response_name() + ": " + *objection +
                  advice_on_response_codes(design, family));
    }
  }
}

inline std::vector<std::string> method_names() {
  return {"automatic", "collapsed", "partly_collapsed", "transported"};
}

}  // namespace detail

LINDLEY_INLINE std::string method_name(Method method) {
  return detail::method_names()[static_cast<int>(method)];
}

LINDLEY_INLINE Method method_from(std::string_view name) {
  return static_cast<Method>(detail::position_of(name, detail::method_names(), "method"));
}

LINDLEY_INLINE AnyModel::AnyModel(const AnyFamily& family, Formulas formulas, const Table& table,
                                  std::vector<Prior> priors, const ModelOptions& options) {
  const Design design(std::move(formulas.texts), table, family, options.of_design());
  *this = AnyModel(detail::with_direction_of(design, family), design, std::move(priors), options.method);
}

LINDLEY_INLINE AnyModel::AnyModel(AnyFamily family, Design design, std::vector<Prior> priors, Method method) {
  std::vector<AnyModel> responses;
  for (const Design& response : design.responses())
    responses.emplace_back(family.of_response(responses.size()), response, priors);
  std::shared_ptr<const Likelihood> likelihood;
  if (responses.empty()) {
    const std::vector<Observation> rows = observations(design.rows());
    likelihood = family_for(family, design.family_use()).bind(rows);
    detail::refuse_impossible_responses(design, family, *likelihood, rows);
    detail::check_terms_suit(design, *likelihood);
  } else {
    likelihood = detail::likelihood_of_responses(
        design, detail::mapped(responses, [](const AnyModel& one) { return &one.likelihood(); }));
  }
  if (!design.response_key().empty()) priors = matching_priors(design, *likelihood, priors);
  Priors resolved = resolve_priors(design, *likelihood, priors);
  Variables variables = detail::name_variables(design, resolved);
  Wiring wiring = detail::wire_inputs(design, *likelihood, resolved);
  parts_ = std::make_shared<const Parts>(Parts{std::move(family), std::move(design), std::move(priors),
                                               method, likelihood, std::move(resolved), std::move(variables),
                                               std::move(wiring), std::move(responses)});
  if (!can_collapse() && method != Method::automatic && method != Method::transported) {
    throw Error("only a normal or log-normal model with one sigma and a linear formula can be " +
                method_name(method) + "; leave the method automatic");
  }
}

LINDLEY_INLINE const AnyModel& AnyModel::response(std::string_view name) const {
  const std::string key = detail::response_key(name);
  if (responses().empty() && (name.empty() || key == detail::response_key(design().response_name())))
    return *this;
  if (responses().empty())
    throw Error("the model's only response is " + detail::in_quotes(design().response_name()));
  const std::vector<std::string> keys = detail::mapped(design().responses(), &Design::response_key);
  if (name.empty())
    throw Error("the model has several responses; name one with resp: " + detail::joined(keys, ", "));
  return responses()[detail::position_of(key, keys, "response")];
}

LINDLEY_INLINE std::vector<Index> AnyModel::places_of(const AnyModel& response) const {
  const detail::DistinctTexts names(variables().names);
  return detail::mapped(response.variables().names,
                        [&](const std::string& name) -> Index { return names.find(name); });
}

LINDLEY_INLINE bool AnyModel::has_rescor() const {
  return likelihood().parameters().back().role == FamilyParameter::Role::correlation;
}

LINDLEY_INLINE bool AnyModel::can_collapse() const {
  return likelihood().weighted_gaussian() != Likelihood::Gaussian::no && !design().curve() &&
         design().predictors().size() == 1 && !design().is_sequential() && design().latents().empty() &&
         std::ranges::none_of(design().groupings(), &Grouping::is_student);
}

LINDLEY_INLINE bool AnyModel::is_gaussian() const {
  const auto has_smooth = [](const Grouping& one) {
    return std::ranges::any_of(one.effects, &DesignColumn::is_penalised);
  };
  return can_collapse() && likelihood().gaussian() != Likelihood::Gaussian::no &&
         design().monotonic_effects().empty() && std::ranges::none_of(design().groupings(), has_smooth);
}

LINDLEY_INLINE Matrix AnyModel::curve_data(const DesignRows& rows) const {
  return wiring().curve ? detail::tape_data(*wiring().curve, design().covariates(), rows.covariates)
                        : Matrix();
}

LINDLEY_INLINE AnyModel AnyModel::with_priors(std::vector<Prior> priors) const {
  return {family(), design(), std::move(priors), method()};
}

LINDLEY_INLINE AnyModel AnyModel::with_response(const Vector& values) const {
  return {family(), design().with_response(values), stated_priors(), method()};
}

}  // namespace lindley
