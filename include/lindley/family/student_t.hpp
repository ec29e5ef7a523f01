// The Student t family.
#pragma once

#include "lindley/detail/family/gamma_ratio.hpp"
#include "lindley/detail/family/incomplete_tails.hpp"
#include "lindley/family/data_scale.hpp"
#include "lindley/family/kernel.hpp"

namespace lindley {

// mu, sigma, nu. The degrees of freedom exceed 1, so the mean exists.
struct StudentT : detail::CountedResponses {
  static constexpr int parameter_count = 3;

  static AnyFamily traits() { return {.spec = {.name = "student"}}; }

  static std::vector<FamilyParameter> parameters(std::span<const Observation> rows) {
    const DataScale scale = detail::median_and_mad(detail::responses_of(rows));
    return {detail::predicted_parameter("mu", Link::identity, scale),
            detail::width_parameter("sigma", scale.spread),
            {.name = "nu",
             .link = Link::log_minus_one,
             .centre = 2.5,
             .spread = 0.5,
             .default_prior = "gamma(2, 0.1)"}};
  }

  template <LaneNumber T>
  LINDLEY_HOT static std::array<T, 4> prepare(const std::array<T, 3>& parameters) {
    const auto& [mu, log_sigma, log_excess] = parameters;
    const T nu = 1 + exp(log_excess);
    const T log_peak = detail::LogGammaRatio<T>(0.5 * nu)(0.5) - log_sigma - log_sqrt_two_pi;
    return {mu, exp(-2 * log_sigma) / nu, 0.5 * (nu + 1), log_peak};
  }

  template <LaneNumber T>
  LINDLEY_HOT static T cell_density(const std::array<T, 4>& prepared, const Lanes* cell) {
    const auto& [mu, precision, power, log_peak] = prepared;
    return cell[0] * (log_peak - power * log1p(precision * square(cell[1] - mu)));
  }

  // Both tails together are a beta probability, at odds of nu / z^2.
  template <LaneNumber T>
  static LogCdf<T> log_tails(const std::array<T, 3>& parameters, Lanes response, Lanes /*trials*/) {
    const auto& [mu, log_sigma, log_excess] = parameters;
    const T z = (response - mu) * exp(-log_sigma), log_nu = log1p_exp(log_excess);
    const T distance = abs(z) + 1e-100;  // which keeps the derivative finite at the centre
    constexpr double ln2 = std::numbers::ln2;
    const T both = detail::beta_log_cdf(log_nu - ln2, T(-ln2), log_nu - 2 * log(distance)).lower;
    return detail::with_other_tail(z < 0, both - ln2);
  }

  static double cdf(const Observation& row, Predictors p) {
    // Both tails together, from the smaller of two complementary arguments, which is the accurate one.
    const double nu = 1 + exp(p[2]), odds = square((row.response - p[0]) / exp(p[1])) / nu;
    const double tails =
        odds < 1 ? beta_q(0.5, nu / 2, odds / (1 + odds)) : beta_p(nu / 2, 0.5, 1 / (1 + odds));
    return row.response < p[0] ? tails / 2 : 1 - tails / 2;
  }
  static double mean(const Observation&, Predictors p) { return p[0]; }
  static double median(const Observation&, Predictors p) { return p[0]; }
  static double simulate(const Observation&, Predictors p, Rng& rng) {
    return p[0] + exp(p[1]) * rng.student_t(1 + exp(p[2]));
  }
};

}  // namespace lindley
