#pragma once

#include "lindley/detail/outcome/response_outcomes.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

#include "lindley/detail/lists/lists.hpp"
#include "lindley/detail/outcome/angles.hpp"
#include "lindley/detail/outcome/parameter_outcomes.hpp"
#include "lindley/detail/predict/normal_noise.hpp"
#include "lindley/predict/scales.hpp"

namespace lindley::detail {

// A row that has whatever columns the family reads, and no weight, limit or bound.
inline Observation example_row(const AnyModel& model, double response) {
  const Observation first = model.design().rows().observation(0);
  return {.response = response,
          .trials = std::max(response, 1.0),
          .stimulus = first.stimulus,
          .standard_error = first.standard_error,
          .columns = first.columns};
}

// A user's family that doesn't say is discrete if it never simulates a fraction.
inline bool has_probability_at(const AnyModel& model, double response) {
  const AnyFamily& family = model.likelihood().traits();
  if (family.measure) return family.is_discrete() || family.has_point_mass(response);
  const Likelihood& likelihood = model.likelihood();
  constexpr std::size_t trials = 64;
  std::vector<std::vector<double>> values;
  std::vector<const double*> parameters;
  for (const FamilyParameter& parameter : likelihood.parameters())
    parameters.push_back(values.emplace_back(trials, parameter.centre).data());
  std::vector<double> responses(trials);
  Rng rng(1);
  likelihood.simulate({std::vector<Observation>(trials, example_row(model, 0)), parameters}, rng,
                      responses.data());
  return std::ranges::all_of(responses, [](double y) { return y == std::floor(y); });
}

// Under thres(gr = ), a category may exist in some groups only.
inline void require_possible_response(const AnyModel& model, double response) {
  Observation row = example_row(model, response);
  const auto objection = model.likelihood().objection(row);
  if (!objection) return;
  for (std::size_t group = 1; group < model.design().family_use().threshold_groups.size(); ++group) {
    row.threshold_group = static_cast<double>(group);
    if (!model.likelihood().objection(row)) return;
  }
  throw Error("no probability can be predicted: " + *objection);
}

// Of the true response, whatever each row's weight, censoring and decision.
inline void response_probabilities(const AnyModel& model, const RowBlock& block, double response,
                                   double* results) {
  const Likelihood& likelihood = model.likelihood();
  const FamilyUse& use = model.design().family_use();
  std::vector<Observation> rows(block.rows.begin(), block.rows.end());
  std::vector<double> values(rows.size());
  std::fill_n(results, rows.size(), 0.0);
  for (std::size_t decision = 0; decision < std::max<std::size_t>(use.decisions.size(), 1); ++decision) {
    for (Observation& row : rows) {
      row.response = response;
      row.decision = static_cast<double>(decision);
      row.weight = 1;
      row.censoring = 0;
    }
    likelihood.log_density({rows, block.parameters}, values.data());
    const bool has_trials = likelihood.traits().counts_successes();
    for (std::size_t i = 0; i < rows.size(); ++i)
      results[i] += has_trials && response > rows[i].trials ? 0 : std::exp(values[i]);
  }
  if (!use.category_specific) return;
  // Thresholds that are out of order give no distribution.
  likelihood.cdf({rows, block.parameters}, values.data());
  for (std::size_t i = 0; i < rows.size(); ++i) results[i] = std::isnan(values[i]) ? values[i] : results[i];
}

LINDLEY_INLINE OutcomeFunction probability_function(const AnyModel& model, const ResponseValue& value) {
  const double response = value.code;
  if (!has_probability_at(model, response)) {
    throw Error("only a value of a discrete response has a probability, and " +
                model.design().response_name() + " is continuous at " + exact_text(response) +
                "; for the share of responses beyond a value, check a statistic such as \"mean(y > " +
                exact_text(response) + ")\"");
  }
  require_possible_response(model, response);
  return {.kind = Outcome::Kind::probability,
          .description = "the probability that " + plain_response_name(model.design()) + " is " + value.text,
          .scale = {.units = "probability"},
          .uses = std::vector<bool>(model.wiring().inputs, true),
          .evaluate = [model, response](const OutcomeCases& cases, Rng&, double* results) {
            response_probabilities(model, cases.block(), response, results);
          }};
}

LINDLEY_INLINE OutcomeFunction decision_probability_function(const AnyModel& model,
                                                             const std::string& label) {
  const auto decision =
      static_cast<double>(position_of(label, model.design().family_use().decisions, "decision"));
  return {.kind = Outcome::Kind::probability,
          .description = "the probability that " + decision_name(model.design()) + " is " + label,
          .scale = {.units = "probability"},
          .uses = std::vector<bool>(model.wiring().inputs, true),
          .evaluate = [model, decision](const OutcomeCases& cases, Rng&, double* results) {
            std::vector<Observation> rows(cases.observations.begin(), cases.observations.end());
            for (Observation& row : rows) row.decision = decision;
            model.likelihood().decision_probability({rows, cases.block().parameters}, results);
          }};
}

// A response and its decision come from one draw, so equal streams give the two halves of the same rows.
inline auto part_of_new_rows(const AnyModel& model, double Observation::*part) {
  return [model, part](const OutcomeCases& cases, Rng& rng, double* results) {
    std::vector<Observation> rows(cases.observations.size());
    model.likelihood().simulate_rows(cases.block(), rng, rows.data());
    for (const Observation& row : rows) *results++ = row.*part;
  };
}

LINDLEY_INLINE OutcomeFunction new_decision_function(const AnyModel& model) {
  const std::string name = decision_name(model.design());
  if (name.empty()) throw Error("the " + model.family().spec.name + " family has no decisions");
  return {.kind = Outcome::Kind::observation,
          .description = "a new decision in " + name,
          .scale = {.units = name},
          .uses = std::vector<bool>(model.wiring().inputs, true),
          .evaluate = part_of_new_rows(model, &Observation::decision)};
}

// The direction of the mean unit vector. On a circle the trapezoidal rule errs by about exp(-n^2 / (2
// kappa)).
inline void mean_directions(const AnyModel& model, const RowBlock& block, double* results) {
  const Likelihood& likelihood = model.likelihood();
  if (likelihood.traits().main_names.size() == 1 && likelihood.spec().bounds.empty() &&
      !likelihood.traits().is_custom && !model.design().family_use().truncated) {
    // Guesses have no direction.
    for (std::size_t i = 0; i < block.rows.size(); ++i)
      results[i] = wrapped_angle(to_natural_scale(likelihood.parameters()[0].link, block.parameters[0][i]));
    return;
  }
  constexpr int nodes = 192;
  Vector densities(std::ssize(block.rows)), cosines = Vector::Zero(densities.size()), sines = cosines;
  for (int node = 0; node < nodes; ++node) {
    const double angle = full_turn * ((node + 0.5) / nodes - 0.5);
    response_probabilities(model, block, angle, densities.data());
    cosines += std::cos(angle) * densities;
    sines += std::sin(angle) * densities;
  }
  for (Index i = 0; i < sines.size(); ++i) results[i] = std::atan2(sines[i], cosines[i]);
}

inline void require_centre(const AnyModel& model, Outcome::Kind kind) {
  const std::string& name = model.design().response_name();
  if (is_nominal(model)) {
    throw Error("the categories of " + name +
                " have no order, so they have no mean or median; ask for the outcome "
                "\"probability\", or for that of one category, as in probability(" +
                response_categories(model).back().text + ")");
  }
  if (kind == Outcome::Kind::median && is_circular(model) && is_mixture(model))
    throw Error("a mixture of angles has no single median; ask for the mean, which is its direction");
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
      express_in_numbers(numbers, {results, cases.observations.size()});
    };
    return;
  }
  function.evaluate = [model, numbers](const OutcomeCases& cases, Rng&, double* results) {
    const RowBlock block = cases.block();
    std::vector<double> probabilities(block.rows.size());
    std::fill_n(results, probabilities.size(), 0.0);
    for (std::size_t k = 0; k < numbers.size(); ++k) {
      response_probabilities(model, block, static_cast<double>(k + 1), probabilities.data());
      for (std::size_t i = 0; i < probabilities.size(); ++i) results[i] += numbers[k] * probabilities[i];
    }
  };
}

LINDLEY_INLINE OutcomeFunction response_function(const AnyModel& model, Outcome::Kind kind) {
  using Kind = Outcome::Kind;
  if (kind == Kind::mean || kind == Kind::median) require_centre(model, kind);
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
  if (kind == Kind::observation && model.likelihood().traits().has_decisions())
    result.evaluate = part_of_new_rows(model, &Observation::response);
  if (kind == Kind::mean && is_circular(model) && is_mixture(model)) {
    result.evaluate = [model](const OutcomeCases& cases, Rng&, double* results) {
      mean_directions(model, cases.block(), results);
    };
  }
  express_in_category_numbers(model, result);
  if (kind != Kind::log_likelihood) result.scale = scale_of_response(model);
  if (kind != Kind::mean && kind != Kind::median) return result;
  if (model.likelihood().weighted_gaussian() == Likelihood::Gaussian::response) {
    OutcomeFunction same = link_function(model, "");
    same.kind = kind;
    same.description = result.description;
    return same;
  }
  // Shifts and extra zeros leave it a multiple of exp(mu) plus a constant. Bounds and other components don't.
  const bool is_whole = !model.design().family_use().truncated && !is_mixture(model);
  if (const int mu = model.wiring().sources[0];
      is_mean_of_logs(model) && is_whole && mu != AnyModel::Wiring::from_curve) {
    result.main_input = mu;
    result.shape = OutcomeFunction::Shape::exponential;
  }
  return result;
}

}  // namespace lindley::detail
