// Where and when a Brownian motion with drift v leaves the interval from 0 to 1: probabilities, the time's
// mean and CDF, and exact draws. Each lane has a drift of its own.
#pragma once

#include <numbers>

#include "lindley/detail/family/decision_likelihood.hpp"
#include "lindley/detail/family/wald.hpp"

namespace lindley::detail {

// The distances from the start to the two ends. They add up to one, and either may be tiny.
struct WienerStart {
  double below, above;

  [[nodiscard]] WienerStart mirrored() const { return {above, below}; }
};

// (1 - exp(-2 v w)) / (1 - exp(-2 v)), for a start at w.
inline Lanes wiener_upper_probability(Lanes v, WienerStart start) {
  const Lanes speed = at_least(abs(v), 1e-100);
  return exp(2 * at_most(v, 0) * start.above) * expm1(-2 * speed * start.below) / expm1(-2 * speed);
}

// The mean displacement over the drift, or that ratio's Taylor series.
inline Lanes wiener_mean_time(Lanes v, WienerStart start) {
  const auto [below, above] = start;
  const Lanes displacement =
      above * wiener_upper_probability(v, start) - below * wiener_upper_probability(-v, start.mirrored());
  return select(abs(v) < 1e-5, below * above * (1 + v * (above - below) / 3), displacement / v);
}

// The two series of wiener_series.hpp, times exp(-v w - v^2 u / 2), are integrated term by term. That for
// short times gives Wald distributions, and the probability of the lower end before u.
inline Lanes wiener_lower_before(Lanes v, double w, double u) {
  const double root = sqrt(u);
  Lanes total = 0;
  for (const double y : {w, w - 2, w + 2, w - 4}) {
    if (y * y - w * w > 80 * u) break;
    const Lanes finished = -expm1(wald_log_survivor(abs(v) * root, abs(y) / root).value);
    total += std::copysign(1.0, y) * exp(-v * w - abs(v * y)) * finished;
  }
  return total;
}

inline Lanes wiener_lower_after(Lanes v, double w, double u) {
  Lanes total = 0;
  for (int k = 1; k <= 5; ++k) {
    const double angle = k * std::numbers::pi;
    const Lanes decay = 0.5 * (v * v + angle * angle);
    total += angle * sin(angle * w) * exp(-v * w - decay * u) / decay;
  }
  return total;
}

inline Lanes wiener_time_cdf(Lanes v, WienerStart start, double u) {
  if (u < 0.25) return wiener_lower_before(v, start.below, u) + wiener_lower_before(-v, start.above, u);
  return 1 - wiener_lower_after(v, start.below, u) - wiener_lower_after(-v, start.above, u);
}

// The time to leave the interval from -1 to 1, starting at 0. By Jacobi's triple product its density is the
// Wald's times (1 + exp(-2 speed)) times the product over n >= 1 of (1 - exp(-4 n / t))^3. So at least half
// of the Wald's draws are accepted.
inline double draw_symmetric_exit_time(double speed, Rng& rng) {
  while (true) {
    const double time = draw_wald(speed, 1, rng), ratio = exp(-4 / time), level = rng.uniform();
    double product = 1, power = ratio;
    while (power > 1e-17 && product > level) {
      product *= (1 - power) * square(1 - power);
      power *= ratio;
    }
    if (product > level) return time;
  }
}

// Leaves the widest interval about the present place, again and again. The side of such an exit is
// independent of its time, and one side is an end.
inline TimedDecision draw_wiener_exit(double v, WienerStart start, Rng& rng) {
  auto [below, above] = start;
  double time = 0;
  while (below > 0 && above > 0) {
    const double radius = std::min(below, above);
    time += square(radius) * draw_symmetric_exit_time(abs(v) * radius, rng);
    const double step = rng.uniform() < inv_logit(2 * v * radius) ? radius : -radius;
    below += step;
    above -= step;
  }
  return {std::isnan(below) ? below : time, below > 0 ? 1 : 0};
}

}  // namespace lindley::detail
