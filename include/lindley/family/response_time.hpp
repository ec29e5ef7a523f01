// Skewed families for response times: the shifted log-normal and the ex-Gaussian.
#pragma once

#include "lindley/detail/family/exact_tails.hpp"
#include "lindley/detail/family/newton_root.hpp"
#include "lindley/family/data_scale.hpp"
#include "lindley/family/kernel.hpp"
#include "lindley/family/normal.hpp"

namespace lindley {

// mu, sigma, ndt: the response less the non-decision time ndt is log-normal.
struct ShiftedLogNormal : detail::CountedResponses {
  static constexpr int parameter_count = 3;

  static AnyFamily traits() { return {.spec = {.name = "shifted_lognormal"}, .support = {0, infinity}}; }

  static std::vector<FamilyParameter> parameters(std::span<const Observation> rows) {
    const detail::ShiftedTimes shifted = detail::shifted_times(rows);
    // The unknown shift leaves the logarithms far less certain than their SD at any one shift suggests.
    DataScale scale = detail::log_mean_and_sd(shifted.times);
    scale.spread = std::max(scale.spread, 1.0);
    return {detail::predicted_parameter("mu", Link::identity, scale, FamilyParameter::Meaning::mean_of_logs),
            detail::width_parameter("sigma", scale.spread / 2), shifted.ndt};
  }

  template <LaneNumber T>
  LINDLEY_HOT static std::array<T, 4> prepare(const std::array<T, 3>& parameters) {
    const auto& [mu, log_sigma, log_ndt] = parameters;
    return {mu, log_sigma + log_sqrt_two_pi, exp(-2 * log_sigma), exp(log_ndt)};
  }

  template <LaneNumber T>
  LINDLEY_HOT static T cell_density(const std::array<T, 4>& prepared, const Lanes* cell) {
    const auto& [mu, log_normaliser, precision, ndt] = prepared;
    const T log_time = log(cell[1] - ndt);
    const T density = -log_normaliser - log_time - 0.5 * precision * square(log_time - mu);
    return cell[0] * select(ndt >= cell[1], T(-infinity), density);
  }

  LINDLEY_HOT static bool differentiate_run(const Lanes* cell, int count,
                                            const std::array<Lanes, 3>& parameters, Dual<Lanes, 3>& result) {
    const auto [mu, log_normaliser, precision, ndt] = prepare(parameters);
    Lanes rows = 0, residuals = 0, squares = 0, by_ndt = 0, shortest = infinity;
    for (int c = 0; c < count; ++c, cell += cell_size) {
      const Lanes weight = cell[0];
      const Lanes time = select(weight == 0, 1, cell[1] - ndt);
      const Lanes residual = log(time) - mu;
      shortest = detail::at_most(shortest, time);
      rows += weight;
      residuals = multiply_add(weight, residual, residuals);
      squares = multiply_add(weight * residual, residual, squares);
      by_ndt = multiply_add(weight / time, multiply_add(residual, precision, 1), by_ndt);
    }
    const Lanes value = -rows * (log_normaliser + mu) - residuals - 0.5 * precision * squares;
    result.value = select(shortest > 0, value, -infinity);
    result.partials = {precision * residuals, precision * squares - rows, ndt * by_ndt};
    return true;
  }

  template <LaneNumber T>
  static LogCdf<T> log_tails(const std::array<T, 3>& parameters, Lanes response, Lanes /*trials*/) {
    const auto& [mu, log_sigma, log_ndt] = parameters;
    const T time = response - exp(log_ndt);
    return detail::of_positive_time(
        value_of(time), detail::sigmoid_log_cdf(Link::probit, (log(time) - mu) * exp(-log_sigma)));
  }

  static double cdf(const Observation& row, Predictors p) {
    return LogNormal::cdf({std::max(row.response - exp(p[2]), 0.0)}, p);
  }
  static double mean(const Observation& row, Predictors p) { return exp(p[2]) + LogNormal::mean(row, p); }
  static double median(const Observation& row, Predictors p) { return exp(p[2]) + LogNormal::median(row, p); }
  static double simulate(const Observation& row, Predictors p, Rng& rng) {
    return exp(p[2]) + LogNormal::simulate(row, p, rng);
  }
};

// mu, sigma, beta: a normal variable with SD sigma plus an exponential one with mean beta. As in brms, mu is
// the mean of their sum.
struct ExGaussian : detail::CountedResponses {
  static constexpr int parameter_count = 3;

  static AnyFamily traits() { return {.spec = {.name = "exgaussian"}}; }

  static std::vector<FamilyParameter> parameters(std::span<const Observation> rows) {
    const DataScale scale = detail::mean_and_sd(detail::responses_of(rows));
    const double share = scale.spread / std::numbers::sqrt2;  // the two parts' variances add up
    return {detail::predicted_parameter("mu", Link::identity, scale), detail::width_parameter("sigma", share),
            detail::width_parameter("beta", share)};
  }

  template <LaneNumber T>
  LINDLEY_HOT static std::array<T, 4> prepare(const std::array<T, 3>& parameters) {
    const auto& [mu, log_sigma, log_beta] = parameters;
    return {mu - exp(log_beta), exp(-log_sigma), exp(log_sigma - log_beta), log_beta};
  }

  // The density is exp(ratio^2 / 2 - ratio z) normal_cdf(z - ratio) / beta. Where the CDF is small its
  // exponent cancels against the first factor's, on paper, which keeps the normal limit accurate.
  template <LaneNumber T>
  LINDLEY_HOT static T cell_density(const std::array<T, 4>& prepared, const Lanes* cell) {
    const auto& [normal_mean, inverse_sigma, ratio, log_beta] = prepared;
    const T z = (cell[1] - normal_mean) * inverse_sigma;
    const T gap = z - ratio;
    const Lanes u = value_of(gap);
    const Lanes scaled = scaled_normal_tail(abs(u));
    const Lanes height = select(u < 0, 1, exp(-0.5 * u * u));
    const Lanes factor = select(u < 0, scaled, 1 - height * scaled);
    const Lanes slope = inv_sqrt_two_pi * height / factor + detail::at_most(u, 0);
    const T exponent = select(u < 0, -0.5 * square(z), ratio * (0.5 * ratio - z));
    return cell[0] * (exponent + chain(gap, {log(factor), slope}) - log_beta);
  }

  template <LaneNumber T>
  static LogCdf<T> log_tails(const std::array<T, 3>& parameters, Lanes response, Lanes /*trials*/) {
    const auto [normal_mean, inverse_sigma, ratio, log_beta] = prepare(parameters);
    const LogCdf<T> mirrored = detail::mills_log_cdf((normal_mean - response) * inverse_sigma, ratio);
    return {mirrored.upper, mirrored.lower};
  }

  static double density(double y, Predictors p) {
    const std::array<Lanes, 2> cell{1, y};
    return exp(cell_density(prepare<Lanes>({p[0], p[1], p[2]}), cell.data())[0]);
  }
  // That of the normal part, less beta times the density.
  static double cdf(const Observation& row, Predictors p) {
    return Normal::cdf({row.response + exp(p[2])}, p) - exp(p[2]) * density(row.response, p);
  }
  static double mean(const Observation&, Predictors p) { return p[0]; }
  static double median(const Observation&, Predictors p) {
    // Newton's method, about a mean of zero.
    const std::array centred{0.0, p[1], p[2]};
    const double sigma = exp(p[1]), beta = exp(p[2]);
    const double guess = (std::numbers::ln2 - 1) * beta * square(beta) / (square(beta) + square(sigma));
    const auto step = [&](double x) {
      return (Normal::cdf({x + beta}, centred) - 0.5) / density(x, centred) - beta;
    };
    return p[0] + detail::newton_root(guess, 1e-12 * (sigma + beta), step);
  }
  static double simulate(const Observation& row, Predictors p, Rng& rng) {
    const double normal_part = Normal::simulate(row, p, rng);
    return normal_part + exp(p[2]) * (rng.exponential() - 1);
  }
};

}  // namespace lindley
