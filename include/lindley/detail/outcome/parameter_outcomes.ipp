#pragma once

#include "lindley/detail/outcome/parameter_outcomes.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "lindley/detail/design/plan.hpp"
#include "lindley/detail/lists/lists.hpp"
#include "lindley/detail/outcome/psychometric_form.hpp"
#include "lindley/detail/outcome/response_scale.hpp"
#include "lindley/detail/text/positions.hpp"
#include "lindley/predict/scales.hpp"

namespace lindley::detail {

// A parameter of the family; or one of the curve or a state, whose link is the identity.
struct NamedParameter {
  std::string name;
  Link link;
  int input;  // or Wiring::from_curve
  Scale link_scale;
  Scale natural_scale;
};

inline std::vector<NamedParameter> named_parameters(const AnyModel& model) {
  std::vector<NamedParameter> result;
  for (const FamilyParameter& parameter : model.likelihood().parameters()) {
    const std::size_t place = result.size();
    const int input = model.wiring().sources[place];
    const Scale linked = input == AnyModel::Wiring::from_curve ? scale_of_parameter(model, place, true)
                                                               : scale_of_predictor(model, input);
    result.push_back(
        {parameter.name, parameter.link, input, linked, scale_of_parameter(model, place, false)});
  }
  for (const int input : model.wiring().curve_inputs) {
    const Scale scale = scale_of_predictor(model, input);
    result.push_back({model.design().predictors()[input].name, Link::identity, input, scale, scale});
  }
  for (int state = 0, states = model.wiring().states; state < states; ++state) {
    const std::string& name = model.design().plan().state->names[state];
    result.push_back(
        {name, Link::identity, model.wiring().inputs - states + state, {.units = name}, {.units = name}});
  }
  return result;
}

inline void apply_link_to_all(Link link, const double* predictors, Index count, double* results) {
  if (link == Link::identity) {
    std::copy_n(predictors, count, results);
    return;
  }
  const auto size = static_cast<std::size_t>(count);
  for (std::size_t first = 0; first < size; first += lane_count) {
    store_unpadded(apply_inverse_link(link, load_padded(predictors, first, size)), results, first, size);
  }
}

inline OutcomeFunction parameter_function(const AnyModel& model, const NamedParameter& parameter,
                                          bool on_link_scale) {
  using Shape = OutcomeFunction::Shape;
  const int input = parameter.input;
  const bool from_curve = input == AnyModel::Wiring::from_curve;
  const Link link = on_link_scale ? Link::identity : parameter.link;
  OutcomeFunction result{.kind = on_link_scale ? Outcome::Kind::link : Outcome::Kind::parameter,
                         .description = parameter.name,
                         .uses = std::vector<bool>(model.wiring().inputs),
                         .uses_row = from_curve};
  result.evaluate = [=](const OutcomeCases& cases, Rng&, double* results) {
    const double* const values = from_curve ? cases.block().parameters[0] : cases.inputs.col(input).data();
    apply_link_to_all(link, values, cases.inputs.rows(), results);
  };
  result.scale = on_link_scale ? parameter.link_scale : parameter.natural_scale;
  if (result.scale.is_log()) result.description += " (log scale)";
  if (!result.scale.is_log() && link != parameter.link)
    result.description += " (" + link_name(parameter.link) + " scale)";
  // The curve's parameters drive the states too.
  const int states = model.wiring().states;
  if (from_curve || input >= model.wiring().inputs - states) {
    for (const int curve_input : model.wiring().curve_inputs) result.uses[curve_input] = true;
    std::fill(result.uses.end() - states, result.uses.end(), true);
    return result;
  }
  result.uses[input] = true;
  result.main_input = input;
  if (link == Link::identity) result.shape = Shape::linear;
  if (link == Link::log || link == Link::log_minus_one) result.shape = Shape::exponential;
  if (link == Link::probit) result.shape = Shape::probit;
  return result;
}

using PsychometricFeature = std::function<double(const PsychometricFunction&, std::span<const double>)>;

inline OutcomeFunction psychometric_function(const AnyModel& model, const PsychometricForm& form,
                                             std::string description, const Scale& scale,
                                             const PsychometricFeature& feature,
                                             std::span<const int> used_inputs) {
  OutcomeFunction result{.kind = Outcome::Kind::parameter,
                         .description = std::move(description),
                         .scale = scale,
                         .uses = std::vector<bool>(model.wiring().inputs),
                         .uses_row = false};
  for (const int input : used_inputs) result.uses[input] = true;
  result.evaluate = [form, feature](const OutcomeCases& cases, Rng&, double* results) {
    std::vector<double> parameters(form.inputs.size());
    for (Index c = 0; c < cases.inputs.rows(); ++c) {
      for (std::size_t p = 0; p < parameters.size(); ++p) parameters[p] = cases.inputs(c, form.inputs[p]);
      results[c] = feature(form.function, parameters);
    }
  };
  return result;
}

inline void add_psychometric_features(const AnyModel& model, const PsychometricForm& form,
                                      std::map<std::string, OutcomeFunction>& functions) {
  using Function = PsychometricFunction;
  const auto add = [&](const std::string& name, const PsychometricFeature& feature, const Scale& scale,
                       std::span<const int> inputs) {
    // A parameter of the family keeps its name.
    functions.emplace(name, psychometric_function(model, form, name, scale, feature, inputs));
  };
  const std::span<const int> all = form.inputs;
  const bool of_logs = form.function.has_log_stimulus();
  const Scale stimulus = scale_of_stimulus(model), distance{.units = to_text(stimulus)};
  add("threshold", &Function::threshold, stimulus, all.first(1));
  add("sigma", &Function::sigma, of_logs ? Scale{.units = to_text(stimulus.logged())} : distance,
      all.subspan(1, 1));
  // A Weibull widens with its threshold.
  add("jnd", &Function::jnd, distance, of_logs ? all.first(2) : all.subspan(1, 1));
  add("width", &Function::width, distance, of_logs ? all.first(2) : all.subspan(1, 1));
  add("slope", &Function::slope, {.units = "proportion per unit of " + distance.units},
      all.subspan(of_logs ? 0 : 1));
  add("lapse", &Function::lapse_rate, {.units = "proportion"},
      all.subspan(2, form.function.models_lapse() ? 1 : 0));
  add("guess", &Function::guess_rate, {.units = "proportion"},
      all.last(form.function.models_guess() ? 1 : 0));
}

// Weights with formulas are log odds against a reference, which is no parameter. As outcomes, all are
// probabilities:  theta_k = exp(eta_k) / sum_j exp(eta_j),  where the reference's eta is zero.
inline void add_mixture_weights(const AnyModel& model, std::map<std::string, OutcomeFunction>& functions) {
  const std::vector<FamilyParameter>& parameters = model.likelihood().parameters();
  if (parameters.back().role == FamilyParameter::Role::share) return;
  const std::size_t components = model.likelihood().components().size();
  const std::vector<int>& sources = model.wiring().sources;
  const std::vector<int> inputs(sources.end() - static_cast<Index>(components - 1), sources.end());
  const std::vector<std::string> predicted =
      mapped(std::span(parameters).last(inputs.size()), &FamilyParameter::name);
  for (std::size_t k = 0; k < components; ++k) {
    const std::string name = "theta" + std::to_string(k + 1);
    OutcomeFunction weight{.kind = Outcome::Kind::parameter,
                           .description = name,
                           .scale = {.units = name},
                           .uses = std::vector<bool>(model.wiring().inputs),
                           .uses_row = false};
    for (const int input : inputs) weight.uses[input] = true;
    weight.evaluate = [inputs, own = find_name(predicted, name)](const OutcomeCases& cases, Rng&,
                                                                 double* results) {
      std::vector<double> log_odds(inputs.size() + 1);
      for (Index c = 0; c < cases.inputs.rows(); ++c) {
        for (std::size_t j = 0; j < inputs.size(); ++j) log_odds[j] = cases.inputs(c, inputs[j]);
        results[c] = std::exp(log_odds[own] - log_sum_exp(log_odds));
      }
    };
    functions[name] = std::move(weight);
  }
}

LINDLEY_INLINE std::map<std::string, OutcomeFunction> parameter_functions(const AnyModel& model) {
  std::map<std::string, OutcomeFunction> functions;
  const std::optional<PsychometricForm> form = psychometric_form(model);
  for (const NamedParameter& parameter : named_parameters(model)) {
    // A psychometric function's formulas are written in its linear predictors: z = exp(beta) (x - alpha).
    OutcomeFunction function =
        parameter_function(model, parameter, form && has_item(form->inputs, parameter.input));
    function.kind = Outcome::Kind::parameter;
    functions.emplace(parameter.name, std::move(function));
  }
  if (form) add_psychometric_features(model, *form, functions);
  if (is_mixture(model)) add_mixture_weights(model, functions);
  return functions;
}

LINDLEY_INLINE OutcomeFunction link_function(const AnyModel& model, const std::string& name) {
  const std::vector<NamedParameter> parameters = named_parameters(model);
  const std::vector<std::string> names = mapped(parameters, &NamedParameter::name);
  if (name.empty() && model.likelihood().has_stimulus()) {
    throw Error("a psychometric model has several linear predictors; name one of " + joined(names, ", "));
  }
  if (const auto& mains = model.likelihood().traits().main_names; name.empty() && mains.size() > 1)
    throw Error("the model has several linear predictors; name one of " + joined(mains, ", ") +
                ", as in link(" + mains.back() + ")");
  OutcomeFunction result =
      parameter_function(model, parameters[name.empty() ? 0 : position_of(name, names, "parameter")], true);
  if (name.empty() && decision_name(model.design()).empty()) {
    result.description.replace(0, names[0].size(),
                               "the linear predictor of " + modelled_response(model.design()));
  }
  return result;
}

LINDLEY_INLINE OutcomeFunction level_function(const AnyModel& model, double proportion) {
  if (!(proportion > 0 && proportion < 1)) {
    throw Error("a level's proportion must lie between 0 and 1, such as 0.75, not " +
                rounded_text(proportion));
  }
  const PsychometricForm form = required_psychometric_form(model);
  const auto level = [proportion](const PsychometricFunction& function, std::span<const double> parameters) {
    const double stimulus = function.level(parameters, proportion);
    if (!std::isnan(stimulus)) return stimulus;
    // Out of the curve's reach: an end of the stimulus scale, which leaves medians and intervals defined.
    std::vector<double> shifted(parameters.begin(), parameters.end());
    const bool above = proportion > function.proportion(parameters, function.threshold(parameters));
    shifted[0] = above != function.falls() ? infinity : -infinity;
    return function.threshold(shifted);
  };
  return psychometric_function(model, form, "level(" + exact_text(proportion) + ")", scale_of_stimulus(model),
                               level, form.inputs);
}

}  // namespace lindley::detail
