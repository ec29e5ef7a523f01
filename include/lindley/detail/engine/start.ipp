#pragma once

#include "lindley/detail/engine/start.hpp"

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include "lindley/detail/lists/lists.hpp"
#include "lindley/detail/sampler/optimise.hpp"

namespace lindley::detail {

LINDLEY_INLINE int usual_starts_of(const AnyModel& model) {
  // A curve's best optimum may have a small basin. Where starts are cheap, many are taken.
  if (model.wiring().curve)
    return static_cast<int>(
        std::clamp<Index>(30'000 / model.design().rows().size, starts_of_a_dear_curve, 40));
  return model.is_gaussian() ? 5 : 8;
}

inline bool is_curve_coefficient(const AnyModel& model, Index coefficient) {
  const std::vector<int>& inputs = model.wiring().curve_inputs;
  return std::find(inputs.begin(), inputs.end(), model.design().coefficients()[coefficient].predictor) !=
         inputs.end();
}

// These give a value on the prior's scale, or NaN to stay at the guess.
inline double rough_coefficient(const Population& population, const Population::Sampled& unknown, int number,
                                Rng& rng) {
  const ScalarPrior& prior = *unknown.prior;
  const bool by_prior = is_curve_coefficient(population.model(), unknown.single) || number == 3 ||
                        (number > 3 && rng.uniform() < 0.5);
  if (by_prior && prior.proper()) return prior.quantile(number == 3 ? 0.5 : 0.01 + 0.98 * rng.uniform());
  const auto [value, scale] = population.guesses().coefficients_by_data[unknown.single];
  return value + (number > 3 ? 1 : 0.5) * scale * rng.normal();
}

inline double rough_scalar(const Population& population, const Population::Sampled& unknown, int number,
                           Rng& rng) {
  const Guess& guess = population.guesses().scalars[unknown.single - population.layout().coefficients];
  if (number == 3) return 3 * (guess.value + population.guesses().conflict);
  if (number < 3 || !unknown.prior->proper() || rng.uniform() < 0.5) return not_a_number;
  return unknown.prior->quantile(0.02 + 0.96 * rng.uniform());
}

inline double rough_sd(const Population& population, const Population::Sampled& unknown, int number,
                       Rng& rng) {
  const Index place = unknown.variable - population.layout().coefficients;
  const double large = population.guesses().large_sds[place],
               small = population.guesses().sds[place].value / 10;
  if (number == 2) return small;
  if (number == 3) return not_a_number;
  return number > 3 ? small * std::pow(large / small, rng.uniform()) : large;
}

LINDLEY_INLINE Vector rough_coordinates(const Population& population, int number, Rng& rng) {
  Vector coordinates = Vector::Zero(population.dimension());
  if (number == 0) return coordinates;
  for (const Population::Sampled& unknown : population.sampled()) {
    const bool is_coefficient = unknown.single < population.layout().coefficients;
    const auto rough = is_coefficient                               ? rough_coefficient
                       : unknown.single < population.layout().fixed ? rough_scalar
                                                                    : rough_sd;
    const double value = unknown.prior == nullptr ? not_a_number : rough(population, unknown, number, rng);
    double& coordinate = coordinates[unknown.coordinate] = population.coordinate_of(unknown.single, value);
    // A guess may lie outside the family's support, so later starts stray ever further from it.
    if (!std::isfinite(coordinate)) coordinate = number > 3 ? 0.25 * (1 + number % 16) * rng.normal() : 0;
    constexpr double furthest_logarithm = 15;
    if (!is_coefficient) coordinate = std::clamp(coordinate, -furthest_logarithm, furthest_logarithm);
  }
  return coordinates;
}

LINDLEY_INLINE std::vector<Vector> mirror_images(const Population& population, const Vector& known,
                                                 Rng& rng) {
  const AnyModel& model = population.model();
  Point point = population.point();
  population.evaluate(known.data(), point);
  std::vector<Vector> images;
  for (const int parameter : model.wiring().curve_inputs) {
    const Vector rough = rough_coordinates(population, usual_starts_of(model), rng);
    Vector own = known, others = known, afresh = known;
    for (const Population::Sampled& unknown : population.sampled()) {
      const Index c = unknown.single, at = unknown.coordinate;
      if (c >= population.layout().coefficients || !is_curve_coefficient(model, c)) continue;
      const double turned = population.coordinate_of(c, -point.singles[c]);
      const bool is_own = model.design().coefficients()[c].predictor == parameter;
      if (std::isfinite(turned)) (is_own ? own : others)[at] = turned;
      afresh[at] = is_own ? own[at] : rough[at];
    }
    images.insert(images.end(), {own, others, afresh});
  }
  const auto intercepts = filtered(population.sampled(), [&](const Population::Sampled& unknown) {
    return unknown.single < population.layout().coefficients && is_curve_coefficient(model, unknown.single) &&
           model.design().coefficients()[unknown.single].baseline;
  });
  for (std::size_t i = 0; i < intercepts.size(); ++i) {
    for (std::size_t j = 0; j < i; ++j) {
      Vector swapped = known;
      for (const auto& [to, from] : {std::pair(intercepts[i], intercepts[j]), {intercepts[j], intercepts[i]}})
        swapped[to.coordinate] = population.coordinate_of(to.single, point.singles[from.single]);
      if (swapped.allFinite()) images.push_back(std::move(swapped));
    }
  }
  return images;
}

// The coordinates of spreads, shifts and correlations, whose optimum together with the effects is a poor
// guide.
struct SpreadCoordinates {
  std::vector<Index> all, logarithms;

  explicit SpreadCoordinates(const Population& population) {
    const AnyModel& model = population.model();
    const auto predicts_spread = [&](Index coefficient) {
      const std::vector<int>& sources = model.wiring().sources;
      const auto source =
          std::find(sources.begin(), sources.end(), model.design().coefficients()[coefficient].predictor);
      return source != sources.end() && source != sources.begin() &&
             model.likelihood().parameters()[source - sources.begin()].role == FamilyParameter::Role::scalar;
    };
    for (const Population::Sampled& unknown : population.sampled()) {
      const bool is_coefficient = unknown.single < population.layout().coefficients;
      if (unknown.prior == nullptr || (is_coefficient && !predicts_spread(unknown.single))) continue;
      if (!is_coefficient) logarithms.push_back(unknown.coordinate);
      if (unknown.coordinate < population.first_covariance_coordinate()) all.push_back(unknown.coordinate);
    }
    for (Index i = population.first_covariance_coordinate(); i < population.dimension(); ++i)
      all.push_back(i);
  }
};

// Fisher scoring: the transport is fitted where the effects are, and a few steps are taken in its
// coordinates. They begin at its own guess if that is better, since a stiff coefficient keeps them short.
inline void find_effects(Target& target, Vector& position, const std::vector<Index>& held) {
  constexpr int most_rounds = 12, steps = 15;
  Vector gradient(position.size());
  for (int round = 0; round < most_rounds; ++round) {
    target.observe(position);
    target.refit(position);
    const double before = finite_log_density(target, position, gradient);
    Vector guess = position;
    guess.tail(position.size() - target.dense_dimension()).setZero();
    if (finite_log_density(target, guess, gradient) > before) position = std::move(guess);
    Optimum optimum = optimise(target, position, {steps, held, 0.05});
    position = std::move(optimum.position);
    if (!(optimum.log_density - before > 1 + 0.005 * static_cast<double>(position.size()))) break;
  }
}

// The spreads wait while the effects are found, and are then fitted to effects drawn around those. Every
// start has the same draw, so starts that reach one mode agree closely.
inline Optimum settle_with_effects(Target& target, Vector position, const SpreadCoordinates& spreads,
                                   bool explores) {
  constexpr int most_rounds = 8, steps = 40;
  constexpr double narrowest = 0.005;
  const Index size = target.dimension(), effects = size - target.dense_dimension();
  Rng rng(0);
  Vector noise = Vector::Zero(size);
  for (double& z : noise.tail(effects)) z = rng.normal();
  std::vector<Index> held;
  for (Index i = size - effects; i < size; ++i) held.push_back(i);

  for (int round = 1;; ++round) {
    find_effects(target, position, spreads.all);
    if (explores && round == 1) {
      target.explore(position, rng);
      find_effects(target, position, spreads.all);
    }
    const Vector drawn = approach(target, position, position + noise, 10 + 2 * static_cast<double>(size));
    Optimum optimum = optimise(target, drawn, {steps, held, 0.02, spreads.logarithms});
    double moved = 0;
    for (const Index i : spreads.all) moved = std::max(moved, std::abs(optimum.position[i] - position[i]));
    optimum.converged = moved < 0.3;
    if (optimum.converged || round == most_rounds) {
      // Less the density of the draw. Effects that could hardly be moved sit on a spike, which has no mass.
      const double width = std::max((drawn - position).norm() / noise.norm(), narrowest);
      optimum.log_density += 0.5 * noise.squaredNorm() + static_cast<double>(effects) * std::log(width);
      return optimum;
    }
    position.head(size - effects) = optimum.position.head(size - effects);
    if (Vector gradient(size); finite_log_density(target, position, gradient) == -infinity)
      position = optimum.position;
  }
}

LINDLEY_INLINE Optimum settle(Target& target, const Population& population, Vector position, bool explores) {
  if (Vector gradient(position.size()); finite_log_density(target, position, gradient) == -infinity)
    return {};
  const SpreadCoordinates spreads(population);
  if (target.learns()) return settle_with_effects(target, std::move(position), spreads, explores);
  position = optimise(target, std::move(position), {50, spreads.all, 0.05}).position;
  return optimise(target, std::move(position), {200, {}, 0.005, spreads.logarithms, 4});
}

LINDLEY_INLINE Optimum find_shoulder(Target& target, const Population& population, const Optimum& mode,
                                     Vector large) {
  const Index first = population.first_covariance_coordinate(), count = population.dimension() - first;
  if (count == 0 || population.dimension() > largest_automatic_dense_block) return {};
  const Vector sds = (large.segment(first, count) + mode.position.segment(first, count)) / 2;
  large.head(first) = mode.position.head(first);
  large.segment(first, count) = sds;
  Vector gradient(large.size());
  if (finite_log_density(target, large, gradient) == -infinity) return {};
  const SpreadCoordinates spreads(population);
  if (target.learns()) {
    find_effects(target, large, spreads.all);
  } else {
    large = optimise(target, std::move(large), {50, spreads.all, 0.05}).position;
  }
  const double log_density = finite_log_density(target, large, gradient);
  return {std::move(large), log_density};
}

}  // namespace lindley::detail
