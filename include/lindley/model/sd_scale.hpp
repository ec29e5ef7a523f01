// A coordinate for a group SD in which its posterior is nearly normal, also when it reaches zero.
#pragma once

#include <algorithm>
#include <cmath>

#include "lindley/core/transforms.hpp"

namespace lindley::detail {

// The data see sd^2 + noise, where `noise` is the sampling variance of one level's effect. So log(sd) has a
// long flat tail toward zero and a wall above, which no one step size suits. This coordinate is log(sd) in
// that tail, and above it log(sd^2 + noise) in units of its standard error.
struct SdScale {
  double noise = 0;  // none leaves the plain logarithm
  double error = 0;  // of log(sd) without noise: 1 / sqrt(2 levels)

  [[nodiscard]] Bounded constrain(double free) const {
    const double small = std::exp(-2 * std::abs(free));
    const double softplus = std::max(2 * free, 0.0) + std::log1p(small);
    const double rise = (free > 0 ? 1 : small) / (1 + small);
    const double excess = std::expm1(error * softplus);
    const double sd = std::sqrt(noise * excess);
    const double growth = error * rise * (1 + 1 / excess);  // of log(sd)
    return {sd, sd * growth, std::log(sd * growth), 2 * error * rise + 2 * (1 - rise) - growth};
  }

  [[nodiscard]] double unconstrain(double sd) const {
    const double softplus = sd > 0 ? std::log1p(sd * sd / noise) / error : not_a_number;
    return 0.5 * (softplus + std::log(-std::expm1(-softplus)));
  }
};

}  // namespace lindley::detail
