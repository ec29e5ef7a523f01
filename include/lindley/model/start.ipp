#pragma once

#include "lindley/model/start.hpp"

#include <cmath>
#include <utility>

#include "lindley/core/vectors.hpp"
#include "lindley/sampler/mode.hpp"

namespace lindley::detail {

inline std::vector<Index> with_range(std::vector<Index> coordinates, Index first, Index end) {
  for (Index i = first; i < end; ++i) coordinates.push_back(i);
  return coordinates;
}

// Goes as far toward `goal` as costs no more than `allowance` in log density.
inline Vector approach(Target& target, const Vector& position, Vector goal, double allowance) {
  Vector gradient(position.size());
  const double floor = finite_log_density(target, position, gradient) - allowance;
  constexpr int halvings = 6;
  for (int i = 0; i < halvings; ++i) {
    if (finite_log_density(target, goal, gradient) > floor) return goal;
    add_scaled(goal, 0.5, difference(position, goal));
  }
  return position;
}

// The joint mode overfits the covariances, so they wait while scoring finds the effects, and are then fitted
// to effects drawn around that mode.
inline Vector settle_effects(Target& target, Vector position, Index first_covariance,
                             const std::vector<Index>& fixed, Rng& rng) {
  const Index dense = target.dense_dimension(), size = target.dimension();
  constexpr int most_rounds = 12, steps = 15;
  Vector gradient(size);
  for (int round = 0; round < most_rounds; ++round) {
    target.observe(position);
    target.refit(position);
    const double before = finite_log_density(target, position, gradient);
    Summit summit = climb(target, position, {steps, with_range(fixed, first_covariance, dense), 0.05});
    position = std::move(summit.position);
    if (!(summit.log_density - before > 1 + 0.005 * static_cast<double>(size))) break;
  }
  Vector goal = position;
  for (double& z : goal.tail(size - dense)) z += rng.normal();
  position = approach(target, position, goal, 10 + static_cast<double>(size));
  return climb(target, position, {2 * steps, with_range(fixed, dense, size), 0.05}).position;
}

LINDLEY_INLINE Vector settle(Target& target, Vector position, Index first_covariance,
                             const std::vector<Index>& fixed, Rng& rng) {
  return target.learns() ? settle_effects(target, std::move(position), first_covariance, fixed, rng)
                         : climb(target, position, {.fixed = fixed, .tolerance = 0.01}).position;
}

LINDLEY_INLINE Vector disperse(Target& target, const Vector& position, const std::vector<Index>& fixed,
                               Rng& rng) {
  const Index dense = target.dense_dimension();
  constexpr double overdispersion = 1.5;
  Vector goal = scatter(position, covariance_factor(curvature(target, position, dense)), overdispersion, rng);
  for (const Index i : fixed) goal[i] = position[i];
  return approach(target, position, goal, 10 + 3 * static_cast<double>(dense));
}

}  // namespace lindley::detail
