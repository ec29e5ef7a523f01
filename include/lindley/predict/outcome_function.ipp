#pragma once

#include "lindley/predict/outcome_function.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include "lindley/core/error.hpp"
#include "lindley/core/text.hpp"
#include "lindley/expression/evaluate.hpp"
#include "lindley/predict/normal_noise.hpp"
#include "lindley/predict/psychometric_form.hpp"
#include "lindley/predict/response_scale.hpp"

namespace lindley::detail {

// A parameter of the family, or of the curve, whose link is the identity.
struct NamedParameter {
  std::string name;
  Link link;
  int input;  // or Wiring::from_curve
};

inline std::vector<NamedParameter> named_parameters(const AnyModel& model) {
  std::vector<NamedParameter> result;
  for (const FamilyParameter& parameter : model.likelihood().parameters()) {
    result.push_back({parameter.name, parameter.link, model.wiring().sources[result.size()]});
  }
  for (const int input : model.wiring().curve_inputs) {
    result.push_back({model.design().predictors()[input].name, Link::identity, input});
  }
  return result;
}

LINDLEY_INLINE bool is_mean_of_logs(const AnyModel& model) {
  return model.likelihood().gaussian() == Likelihood::Gaussian::log_response ||
         model.family().spec.name == "shifted_lognormal";
}

LINDLEY_INLINE bool is_log_input(const AnyModel& model, int input) {
  const std::vector<NamedParameter> parameters = named_parameters(model);
  if (input == parameters[0].input && parameters[0].link == Link::identity) {
    const std::string& response = model.design().response_name();
    return is_mean_of_logs(model) ||
           (response.starts_with("log(") && response.find(')') + 1 == response.size());
  }
  return std::any_of(parameters.begin(), parameters.end(),
                     [&](const NamedParameter& p) { return p.input == input && p.link == Link::log; });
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

// With two labels, what is modelled is the chance of one of them.
inline std::string modelled_response(const Design& design) {
  const std::string success = success_label(design);
  return success.empty() ? design.response_name() : "P(" + design.response_name() + " = " + success + ")";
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
  if (link == Link::identity) {
    result.scale = is_log_input(model, input)         ? OutcomeScale::log
                   : parameter.link == Link::identity ? OutcomeScale::natural
                   : parameter.link == Link::logit    ? OutcomeScale::log_odds
                                                      : OutcomeScale::other_link;
  }
  if (result.scale != OutcomeScale::natural) {
    result.description +=
        " (" + (result.scale == OutcomeScale::log ? "log" : link_name(parameter.link)) + " scale)";
  }
  if (from_curve) {
    for (const int curve_input : model.wiring().curve_inputs) result.uses[curve_input] = true;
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
                                             std::string description, const PsychometricFeature& feature,
                                             std::span<const int> used_inputs) {
  OutcomeFunction result{.kind = Outcome::Kind::parameter,
                         .description = std::move(description),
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

inline std::map<std::string, OutcomeFunction> natural_parameter_functions(const AnyModel& model) {
  std::map<std::string, OutcomeFunction> functions;
  for (const NamedParameter& parameter : named_parameters(model)) {
    functions.emplace(parameter.name, parameter_function(model, parameter, false));
  }
  if (const auto form = psychometric_form(model)) {
    const auto add = [&](const std::string& name, const PsychometricFeature& feature, std::size_t first,
                         bool modelled) {
      const auto used = std::span(form->inputs).subspan(first, modelled ? 1 : 0);
      functions.emplace(name, psychometric_function(model, *form, name, feature, used));
    };
    add("threshold", &PsychometricFunction::threshold, 0, true);
    add("sigma", &PsychometricFunction::sigma, 1, true);
    add("lapse", &PsychometricFunction::lapse_rate, 2, form->has_lapse);
    add("guess", &PsychometricFunction::guess_rate, form->inputs.size() - 1, form->has_guess);
  }
  return functions;
}

inline OutcomeFunction expression_function(const AnyModel& model, const std::string& text) {
  const std::map<std::string, OutcomeFunction> known = natural_parameter_functions(model);
  if (known.contains(text)) return known.at(text);

  OutcomeFunction result{.kind = Outcome::Kind::parameter,
                         .description = text,
                         .uses = std::vector<bool>(model.wiring().inputs),
                         .uses_row = false};
  // A first evaluation finds unknown names, and the inputs that the known ones use.
  Scope trial{.kind = "parameter"};
  for (const auto& entry : known) trial.names.push_back(entry.first);
  trial.find = [&](const std::string& name) -> std::optional<Values> {
    if (!known.contains(name)) return std::nullopt;
    const OutcomeFunction& part = known.at(name);
    for (std::size_t i = 0; i < part.uses.size(); ++i) result.uses[i] = result.uses[i] || part.uses[i];
    result.uses_row = result.uses_row || part.uses_row;
    return Values{.numbers = {1.0, 2.0}};
  };
  const Expression expression = parse_expression(text);
  if (evaluate(expression, trial).numbers.size() != 2) {
    throw Error("the outcome " + in_quotes(text) + " must give a value for each value of its parameters");
  }
  result.evaluate = [known, expression](const OutcomeCases& cases, Rng& rng, double* results) {
    const auto find = [&](const std::string& name) -> std::optional<Values> {
      if (!known.contains(name)) return std::nullopt;
      Values values{.numbers = std::vector<double>(cases.inputs.rows())};
      known.at(name).evaluate(cases, rng, values.numbers.data());
      return values;
    };
    const std::vector<double> values = evaluate(expression, {.find = find}).numbers;
    std::copy(values.begin(), values.end(), results);
  };
  return result;
}

inline OutcomeFunction link_function(const AnyModel& model, const std::string& name) {
  const std::vector<NamedParameter> parameters = named_parameters(model);
  std::vector<std::string> names;
  names.reserve(parameters.size());
  for (const NamedParameter& parameter : parameters) names.push_back(parameter.name);
  if (name.empty() && model.likelihood().has_stimulus()) {
    throw Error("a psychometric model has several linear predictors; name one of " + joined(names, ", "));
  }
  OutcomeFunction result =
      parameter_function(model, parameters[name.empty() ? 0 : position_of(name, names, "parameter")], true);
  if (name.empty()) {
    result.description.replace(0, names[0].size(),
                               "the linear predictor of " + modelled_response(model.design()));
  }
  return result;
}

inline OutcomeFunction level_function(const AnyModel& model, double proportion) {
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
    shifted[0] = above ? infinity : -infinity;
    return function.threshold(shifted);
  };
  return psychometric_function(model, form, "level(" + exact_text(proportion) + ")", level, form.inputs);
}

inline OutcomeFunction probability_function(const AnyModel& model, const ResponseValue& value) {
  const double response = value.code;
  if (model.likelihood().gaussian() != Likelihood::Gaussian::no ||
      (response != std::floor(response) && model.family().spec.bounds.empty())) {
    throw Error("only a value of a discrete response has a probability, not " + exact_text(response));
  }
  if (const auto objection =
          model.likelihood().objection({.response = response, .trials = std::max(response, 1.0)})) {
    throw Error("no probability can be predicted: " + *objection);
  }
  return {.kind = Outcome::Kind::probability,
          .description = "the probability that " + model.design().response_name() + " is " + value.text,
          .uses = std::vector<bool>(model.wiring().inputs, true),
          .evaluate = [model, response](const OutcomeCases& cases, Rng&, double* results) {
            std::vector<Observation> rows(cases.observations.begin(), cases.observations.end());
            for (Observation& row : rows) row.response = response;
            model.likelihood().log_density({rows, cases.block().parameters}, results);
            const bool has_trials = model.family().response == AnyFamily::Response::count;
            for (std::size_t i = 0; i < rows.size(); ++i) {
              results[i] = has_trials && response > rows[i].trials ? 0 : std::exp(results[i]);
            }
          }};
}

// Normal and log-normal responses a register at a time, where a Likelihood works value by value.
inline void gaussian_outcomes(Outcome::Kind kind, bool of_logs, const RowBlock& block, Rng& rng,
                              double* results) {
  const std::size_t size = block.rows.size();
  if (kind == Outcome::Kind::observation) fill_with_normals(rng, results, std::ssize(block.rows));
  for (std::size_t first = 0; first < size; first += lane_count) {
    const bool whole = first + lane_count <= size;
    const auto load = [&](const double* all) {
      return whole ? Lanes::load(all + first) : load_padded(all, first, size);
    };
    const Lanes sigma = exp(load(block.parameters[1]));
    Lanes value = load(block.parameters[0]);
    if (kind == Outcome::Kind::observation) value += sigma * load(results);
    if (kind == Outcome::Kind::mean && of_logs) value += sigma * sigma / 2;
    if (of_logs) value = exp(value);
    whole ? value.store(results + first) : store_unpadded(value, results, first, size);
  }
}

// The likelihood counts categories from 1, whatever numbers they stand for.
inline void express_in_category_numbers(const AnyModel& model, OutcomeFunction& function) {
  const std::vector<double> numbers = category_numbers(model);
  if (numbers.empty() || function.kind == Outcome::Kind::log_likelihood) return;
  if (function.kind != Outcome::Kind::mean) {
    function.evaluate = [numbers, coded = function.evaluate](const OutcomeCases& cases, Rng& rng,
                                                             double* results) {
      coded(cases, rng, results);
      for (double& value : std::span(results, cases.observations.size())) {
        if (!std::isnan(value)) value = numbers.at(static_cast<std::size_t>(value) - 1);
      }
    };
    return;
  }
  function.evaluate = [model, numbers](const OutcomeCases& cases, Rng&, double* results) {
    const RowBlock block = cases.block();
    std::vector<Observation> rows(block.rows.begin(), block.rows.end());
    std::vector<double> log_probabilities(rows.size());
    std::fill_n(results, rows.size(), 0.0);
    for (std::size_t k = 0; k < numbers.size(); ++k) {
      for (Observation& row : rows) row.response = static_cast<double>(k + 1);
      model.likelihood().log_density({rows, block.parameters}, log_probabilities.data());
      for (std::size_t i = 0; i < rows.size(); ++i) results[i] += numbers[k] * std::exp(log_probabilities[i]);
    }
  };
}

inline OutcomeFunction response_function(const AnyModel& model, Outcome::Kind kind) {
  using Kind = Outcome::Kind;
  OutcomeFunction result{.kind = kind, .uses = std::vector<bool>(model.wiring().inputs, true)};
  result.description = kind == Kind::mean          ? "the expected "
                       : kind == Kind::median      ? "the median "
                       : kind == Kind::observation ? "a new observation of "
                                                   : "the log likelihood of ";
  result.description += kind == Kind::log_likelihood ? model.design().response_name() : response_title(model);
  if (kind == Kind::mean && !success_label(model.design()).empty())
    result.description = probability_function(model, {1, success_label(model.design())}).description;
  result.evaluate = [model, kind](const OutcomeCases& cases, Rng& rng, double* results) {
    const Likelihood& likelihood = model.likelihood();
    if (likelihood.gaussian() != Likelihood::Gaussian::no && kind != Kind::log_likelihood) {
      const bool of_logs = likelihood.gaussian() == Likelihood::Gaussian::log_response;
      gaussian_outcomes(kind, of_logs, cases.block(), rng, results);
      return;
    }
    if (kind == Kind::mean) likelihood.mean(cases.block(), results);
    if (kind == Kind::median) likelihood.median(cases.block(), results);
    if (kind == Kind::observation) likelihood.simulate(cases.block(), rng, results);
    if (kind == Kind::log_likelihood) likelihood.log_density(cases.block(), results);
  };
  express_in_category_numbers(model, result);
  const NamedParameter mu = named_parameters(model)[0];
  if (kind != Kind::mean && kind != Kind::median) return result;
  if (model.likelihood().gaussian() == Likelihood::Gaussian::response) {
    OutcomeFunction same = parameter_function(model, mu, true);
    same.kind = kind;
    same.description = result.description;
    return same;
  }
  if (is_mean_of_logs(model) && mu.input != AnyModel::Wiring::from_curve) {
    result.main_input = mu.input;
    result.shape = OutcomeFunction::Shape::exponential;
  }
  return result;
}

LINDLEY_INLINE OutcomeFunction outcome_function(const AnyModel& model, const Outcome& outcome) {
  if (outcome.kind == Outcome::Kind::link || outcome.kind == Outcome::Kind::parameter) {
    OutcomeFunction result = outcome.kind == Outcome::Kind::link ? link_function(model, outcome.name)
                                                                 : expression_function(model, outcome.name);
    if (!outcome.name.empty() && !success_label(model.design()).empty())
      result.description += " for " + modelled_response(model.design());
    return result;
  }
  if (outcome.kind == Outcome::Kind::level) return level_function(model, outcome.value);
  if (outcome.kind == Outcome::Kind::probability)
    return probability_function(model, response_value(model.design(), outcome.value));
  return response_function(model, outcome.kind);
}

}  // namespace lindley::detail
