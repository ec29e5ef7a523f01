#pragma once

#include "lindley/predict/scales.hpp"

#include <algorithm>
#include <utility>

#include "lindley/detail/design/variables.hpp"
#include "lindley/detail/outcome/psychometric_form.hpp"
#include "lindley/detail/outcome/response_scale.hpp"
#include "lindley/detail/text/positions.hpp"

namespace lindley {

namespace detail {

LINDLEY_INLINE Scale scale_through_derivations(Expression expression, const Table& data) {
  using Transform = Scale::Transform;
  const std::vector<RowOrigin::Derivation>& steps = data.origin().derivations;
  Scale result = scale_of(expression);
  for (std::size_t i = steps.size(); i-- > 0;) {
    const Scale before = scale_of(expression);
    if (lower_case(before.units) != lower_case(steps[i].column)) continue;
    const bool renames = steps[i].expression.kind == Expression::Kind::name;
    if (!renames && before.transform != Transform::identity) break;
    expression = substituted(std::move(expression), {{steps[i].column, steps[i].expression}});
    const Scale after = scale_of(expression);
    const bool is_logged = after.transform != Transform::identity && after.transform != Transform::power;
    if (is_logged || (renames && before == result)) result = after;
  }
  return result;
}

LINDLEY_INLINE bool is_mean_of_logs(const AnyModel& model) {
  return model.likelihood().parameters()[0].meaning == FamilyParameter::Meaning::mean_of_logs;
}

// The first parameter, or a mixture's component's.
inline bool is_main_parameter(const AnyModel& model, std::size_t parameter) {
  const Likelihood& likelihood = model.likelihood();
  return parameter == 0 || has_name(likelihood.traits().main_names, likelihood.parameters()[parameter].name);
}

LINDLEY_INLINE bool locates_response(const AnyModel& model) {
  const AnyFamily& family = model.likelihood().traits();
  return !is_nominal(model) && !family.has_decisions() && family.spec.log_density.empty() &&
         family.spec.probabilities.empty();
}

// The logarithm of the response, less any shift that follows this parameter.
inline Scale logs_beyond_shift(const AnyModel& model, std::size_t location, const Scale& response) {
  const std::vector<FamilyParameter>& parameters = model.likelihood().parameters();
  Scale logs = response.logged();
  for (std::size_t p = location + 1; p < parameters.size() && !is_main_parameter(model, p); ++p) {
    const FamilyParameter& shift = parameters[p];
    if (shift.meaning != FamilyParameter::Meaning::shift) continue;
    const bool is_linear = response.transform == Scale::Transform::identity && response.factor > 0;
    if (!is_linear) logs = Scale{.units = plain_response_name(model.design())}.logged();
    logs.shift_parameter = shift.name;
    logs.shift_factor = is_linear ? 1 / response.factor : 1;
  }
  return logs;
}

// Of a parameter that says where the response lies.
inline Scale scale_of_location(const AnyModel& model, std::size_t location) {
  Scale response = scale_of_response(model);
  if (model.design().is_ordinal()) return {.units = response.units};
  if (model.likelihood().parameters()[location].meaning != FamilyParameter::Meaning::mean_of_logs)
    return response;
  return logs_beyond_shift(model, location, response);
}

LINDLEY_INLINE Scale scale_of_parameter(const AnyModel& model, std::size_t parameter, bool on_link_scale) {
  const FamilyParameter& own = model.likelihood().parameters()[parameter];
  Scale natural{.units = own.name};
  if (is_main_parameter(model, parameter)) {
    if (locates_response(model)) natural = scale_of_location(model, parameter);
    if (is_nominal(model) && !model.family().is_custom) natural = natural.log_odds();
  }
  natural.is_circular = natural.is_circular && !on_link_scale;
  if (!on_link_scale || own.link == Link::identity) return natural;
  if (own.link == Link::log && is_main_parameter(model, parameter) && locates_response(model))
    return logs_beyond_shift(model, parameter, natural);
  if (own.link == Link::log) return natural.logged();
  if (own.link == Link::logit) return natural.log_odds();
  return {.units = link_name(own.link) + " scale", .transform = Scale::Transform::other};
}

LINDLEY_INLINE Scale scale_of_stimulus(const AnyModel& model) {
  const Design& design = model.design();
  return scale_through_derivations(
      model.likelihood().has_stimulus()
          ? design.curve().value()
          : Expression{.kind = Expression::Kind::name, .text = design.covariates().at(0)},
      design.data());
}

// `parameter` counts alpha, beta, then the rates.
inline Scale scale_of_psychometric_input(const AnyModel& model, const PsychometricForm& form,
                                         std::size_t parameter) {
  const Scale stimulus = scale_of_stimulus(model);
  if (parameter == 0) return form.function.has_log_stimulus() ? stimulus.logged() : stimulus;
  if (parameter == 1) return Scale{.units = "slope"}.logged();
  return Scale{.units = parameter == 2 && form.function.models_lapse() ? "lapse" : "guess"}.log_odds();
}

}  // namespace detail

LINDLEY_INLINE Scale scale_of_response(const AnyModel& model) {
  detail::require_one_response(model);
  const Design& design = model.design();
  Scale own{.units = detail::plain_response_name(design), .is_circular = detail::is_circular(model)};
  if (!design.response_labels().empty() || own.is_circular) return own;
  const Scale scale = detail::scale_through_derivations(design.response(), design.data());
  // 100 - accuracy counts errors, whose ratios are not those of accuracy.
  const bool is_reversed =
      scale.transform == Scale::Transform::identity && scale.factor < 0 && scale.origin > 0;
  return is_reversed ? own : scale;
}

LINDLEY_INLINE Scale scale_of_predictor(const AnyModel& model, int input) {
  if (!model.responses().empty() && input < std::ssize(model.design().predictors())) {
    const Predictor& predictor = model.design().predictors()[input];
    const AnyModel& response = model.responses()[predictor.response];
    return scale_of_predictor(response,
                              static_cast<int>(response.design().predictor_of(predictor.name).value()));
  }
  detail::require_one_response(model);
  const auto is_it = [input](int other) { return other == input; };
  if (const auto form = detail::psychometric_form(model); form && std::ranges::any_of(form->inputs, is_it))
    return detail::scale_of_psychometric_input(model, *form, detail::first_in(form->inputs, is_it));
  const std::vector<int>& sources = model.wiring().sources;
  const std::size_t parameter = detail::first_in(sources, is_it);
  if (parameter < sources.size()) return detail::scale_of_parameter(model, parameter, true);
  return {.units = model.design().predictors().at(input).name};
}

LINDLEY_INLINE Scale scale_of_column(const AnyModel& model, const DesignColumn& column) {
  Scale scale = scale_of_predictor(model, column.predictor);
  if (column.baseline) return scale;
  const auto is_compared = [](const TermVariable& one) {
    return one.coding != TermVariable::Coding::indicator;
  };
  scale.form = std::ranges::count_if(column.variables, is_compared) > 1 ? Scale::Form::interaction
                                                                        : Scale::Form::difference;
  return scale;
}

}  // namespace lindley
