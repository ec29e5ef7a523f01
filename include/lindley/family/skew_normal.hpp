// The skew normal family. Its standard form z has the density 2 normal_density(z) normal_cdf(alpha z), the
// mean m = alpha sqrt(2 / (pi (1 + alpha^2))) and the variance 1 - m^2. So a response y has
//   z = m + sqrt(1 - m^2) (y - mu) / sigma.
#pragma once

#include <numbers>

#include "lindley/detail/family/exact_tails.hpp"
#include "lindley/family/kernel.hpp"

namespace lindley {

// mu and sigma, the mean and SD, and alpha, which is positive for a long upper tail and 0 for a normal.
struct SkewNormal : detail::CountedResponses {
  static constexpr int parameter_count = 3;

  template <LaneNumber T>
  struct Prepared {
    T mu, alpha, standard_mean, inverse_scale, log_factor;

    [[nodiscard]] LINDLEY_HOT T standardised(Lanes y) const {
      return standard_mean + inverse_scale * (y - mu);
    }
  };

  static AnyFamily traits() { return {.spec = {.name = "skew_normal"}}; }

  LINDLEY_INLINE static std::vector<FamilyParameter> parameters(std::span<const Observation> rows);

  template <LaneNumber T>
  LINDLEY_HOT static Prepared<T> prepare(const std::array<T, 3>& parameters) {
    const auto& [mu, log_sigma, alpha] = parameters;
    const T m = 2 * inv_sqrt_two_pi * alpha / sqrt(1 + square(alpha));
    const T log_inverse_scale = 0.5 * log1p(-square(m)) - log_sigma;
    return {mu, alpha, m, exp(log_inverse_scale), log_inverse_scale + (std::numbers::ln2 - log_sqrt_two_pi)};
  }

  template <LaneNumber T>
  LINDLEY_HOT static T cell_density(const Prepared<T>& prepared, const Lanes* cell) {
    const T z = prepared.standardised(cell[1]), tilt = prepared.alpha * z;
    const T log_tilt = chain(tilt, normal_log_tails(value_of(tilt)).lower);
    return detail::finite_or_impossible(cell[0] * (prepared.log_factor - 0.5 * square(z) + log_tilt));
  }

  // The CDF's derivative in alpha is -exp(-z^2 (1 + alpha^2) / 2) / (pi (1 + alpha^2)).
  template <LaneNumber T>
  static LogCdf<T> log_tails(const std::array<T, 3>& parameters, Lanes response, Lanes /*trials*/) {
    const T standard = prepare(parameters).standardised(response);
    const Lanes z = value_of(standard), alpha = value_of(parameters[2]), width = 1 + square(alpha);
    const Lanes::Mask lower = response < value_of(parameters[0]);
    const Lanes sign = select(lower, Lanes(1), Lanes(-1));
    Lanes tail = 0;
    for (int lane = 0; lane < lane_count; ++lane)
      tail.set(lane, standard_log_cdf(sign[lane] * z[lane], sign[lane] * alpha[lane]));
    const Lanes by_z = 2 * inv_sqrt_two_pi * exp(normal_log_cdf(alpha * z) - 0.5 * z * z - tail);
    const Lanes by_alpha = -std::numbers::inv_pi * exp(-0.5 * z * z * width - tail) / width;
    return detail::with_other_tail(
        lower, detail::chain_both(tail, standard, sign * by_z, parameters[2], sign * by_alpha));
  }

  static double cdf(const Observation& row, Predictors p) {
    return exp(standard_log_cdf(prepare<Lanes>({p[0], p[1], p[2]}).standardised(row.response)[0], p[2]));
  }
  static double mean(const Observation&, Predictors p) { return p[0]; }
  LINDLEY_INLINE static double median(const Observation&, Predictors p);
  static double simulate(const Observation&, Predictors p, Rng& rng) {
    const double folded = abs(rng.normal());
    return response_at((p[2] * folded + rng.normal()) / std::hypot(1, p[2]), p);
  }

 private:
  LINDLEY_INLINE static double standard_log_cdf(double z, double alpha);
  static double standard_mean_of(double alpha) { return 2 * inv_sqrt_two_pi * alpha / std::hypot(1, alpha); }
  static double response_at(double z, Predictors p) {
    const double m = standard_mean_of(p[2]);
    return p[0] + exp(p[1]) * (z - m) / sqrt(1 - m * m);
  }
};

}  // namespace lindley

#ifndef LINDLEY_PRECOMPILED
#include "lindley/family/skew_normal.ipp"
#endif
