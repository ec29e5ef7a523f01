#pragma once

#include "lindley/detail/engine/population/guesses.hpp"

#include <algorithm>
#include <cmath>

#include "lindley/detail/linalg/vectors.hpp"

namespace lindley::detail {

inline Guess prior_guess(const ScalarPrior& prior) {
  if (!prior.proper()) return {0, infinity};
  constexpr double normal_interquartile_range = 1.349;
  return {prior.quantile(0.5), (prior.quantile(0.75) - prior.quantile(0.25)) / normal_interquartile_range};
}

// Weighs a guess from the data against the prior, as if both were normal.
inline Guess refined_guess(Guess guess, const ScalarPrior& prior, double limit = infinity) {
  if (const auto constant = prior.constant()) return {*constant, guess.scale};
  const Guess stated = prior_guess(prior);
  // A vague prior on a variance can have all its quartiles at zero, so only one that reaches the guess
  // counts.
  if (std::isfinite(stated.scale) && stated.scale > 0 &&
      std::abs(stated.value - guess.value) < 1e3 * stated.scale) {
    const double ratio = guess.scale / stated.scale;
    const double weight = 1 / (1 + ratio * ratio);
    guess = {weight * guess.value + (1 - weight) * stated.value, guess.scale * std::sqrt(weight)};
  }
  const double lower = prior.lower();
  const double upper = std::min(prior.upper(), limit);
  const double margin = std::min(guess.scale, upper - lower) / 4;
  if (!(guess.value > lower)) guess.value = lower + margin;
  if (!(guess.value < upper)) guess.value = upper - margin;
  return guess;
}

// Only its prior says where a parameter of a typed curve lies.
inline Guess curve_parameter_guess(const AnyModel& model, int predictor) {
  const std::vector<DesignColumn>& columns = model.design().coefficients();
  for (std::size_t c = 0; c < columns.size(); ++c) {
    if (columns[c].predictor != predictor) continue;
    const ScalarPrior& prior = model.priors().coefficients[c];
    if (prior.constant()) return {*prior.constant(), 1};
    const Guess stated = prior_guess(prior);
    return {stated.value, std::min(stated.scale, 1 + std::abs(stated.value))};
  }
  return {};
}

LINDLEY_INLINE Guesses guess_parameters(const AnyModel& model) {
  const Design& design = model.design();
  const Priors& priors = model.priors();
  std::vector<Guess> inputs(design.predictors().size());
  for (const int input : model.wiring().curve_inputs) inputs[input] = curve_parameter_guess(model, input);
  for (const ModelParameter& parameter : priors.parameters) {
    if (parameter.predictor >= 0) inputs[parameter.predictor] = {parameter.centre, parameter.spread};
  }

  Guesses guesses;
  std::vector<double> conflicts(inputs.size());
  for (std::size_t c = 0; c < design.coefficients().size(); ++c) {
    const DesignColumn& column = design.coefficients()[c];
    const Guess& input = inputs[column.predictor];
    const Vector& offset = design.rows().offsets[column.predictor];
    const double level =
        input.value - (offset.size() > 0 ? total(offset) / static_cast<double>(offset.size()) : 0);
    const Guess guess = column.baseline ? Guess{level, input.scale} : Guess{0, input.scale / column.spread};
    const ScalarPrior& prior = model.priors().coefficients[c];
    guesses.coefficients.push_back(refined_guess(guess, prior));
    guesses.coefficients_by_data.push_back(guess);
    const double stated = prior.constant() ? *prior.constant()
                          : prior.proper() ? prior.quantile(0.5)
                                           : guess.value;
    conflicts[column.predictor] =
        std::max(conflicts[column.predictor], std::abs(stated - guess.value) * input.scale / guess.scale);
  }
  for (const auto& [index, prior, is_cutpoint, has_joint_prior] : priors.scalars) {
    const FamilyParameter& parameter = priors.parameters[index];
    inputs.push_back({parameter.centre, parameter.spread});
    const Guess guess{to_natural_scale(parameter.link, parameter.centre),
                      natural_per_link(parameter.link, parameter.centre) * parameter.spread};
    guesses.scalars.push_back(refined_guess(guess, is_cutpoint ? ScalarPrior() : prior, parameter.limit));
  }
  for (std::size_t g = 0; g < design.groupings().size(); ++g) {
    for (Index e = 0; e < std::ssize(design.groupings()[g].effects); ++e) {
      const DesignColumn& effect = model.priors().groups[g].effects[e];
      if (effect.shares_sd) continue;
      const ScalarPrior& prior = model.priors().groups[g].sds[e];
      const double scale = inputs[effect.predictor].scale / std::hypot(effect.mean, effect.spread);
      const bool from_prior = design.predictors()[effect.predictor].nonlinear && !prior.is_default();
      const double typical =
          from_prior && prior.proper() ? std::max(prior_guess(prior).value, scale / 3) : scale / 3;
      guesses.sds.push_back(refined_guess({typical, typical}, prior));
      guesses.large_sds.push_back(2 * (inputs[effect.predictor].scale + conflicts[effect.predictor]) /
                                  effect.spread);
    }
  }
  guesses.conflict = conflicts.front();
  for (const Guess& input : inputs) guesses.input_scales.push_back(input.scale);
  return guesses;
}

}  // namespace lindley::detail
