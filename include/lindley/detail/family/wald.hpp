// The Wald distribution: the time t at which a Brownian motion with drift v >= 0 first covers a distance b.
// With p = (v t - b) / sqrt(t), r = (v t + b) / sqrt(t) and M the Mills ratio, its density is
// b phi(p) / t^(3/2), and its survivor function is
//   phi(p) (M(p) - M(r)) = 1 - phi(p) (M(-p) + M(r)).
#pragma once

#include <numbers>

#include "lindley/core/dual.hpp"
#include "lindley/core/random.hpp"
#include "lindley/detail/family/normal_interval.hpp"

namespace lindley::detail {

// From v sqrt(t) and b / sqrt(t). The partials are by the logarithms of v, t and b.
inline Dual<Lanes, 3> wald_log_survivor(Lanes drift, Lanes distance) {
  const Lanes p = drift - distance;
  const MillsRatio direct = mills_ratio(abs(p)), reflected = mills_ratio(drift + distance);
  Lanes difference = direct.ratio - reflected.ratio;
  // Where that cancels, it is the integral of -M' by Gauss's rule of two points.
  const Lanes::Mask narrow = distance < 5e-4 * at_least(drift, 1);
  if (any(narrow)) {
    const Lanes offset = distance * std::numbers::inv_sqrt3;
    const Lanes integral = distance * (mills_ratio(drift - offset).loss + mills_ratio(drift + offset).loss);
    difference = select(narrow, integral, difference);
  }

  const Lanes::Mask late = (p > 0) | narrow;
  const Lanes log_height = -0.5 * p * p - log_sqrt_two_pi, height = exp(log_height);
  const Lanes finished = height * (direct.ratio + reflected.ratio);
  Dual<Lanes, 3> result = select(late, log_height + log(difference), log1p(-finished));
  const Lanes hazard =
      distance * select(late, 1, height) / select(late, difference, 1 - finished);  // times t
  result.partials = {-2 * hazard * drift * reflected.ratio, -hazard,
                     2 * hazard * (reflected.loss + distance * reflected.ratio)};
  return result;
}

// Michael, Schucany and Haas (1976): p^2 is chi-squared, and one of the two times that give it is chosen.
// This form of the earlier time holds down to a drift of zero.
inline double draw_wald(double drift, double distance, Rng& rng) {
  const double y = square(rng.normal()), product = drift * distance;
  const double early = 2 * square(distance) / (2 * product + y + sqrt(y * (y + 4 * product)));
  return rng.uniform() * (distance + drift * early) > distance ? square(distance / drift) / early : early;
}

}  // namespace lindley::detail
