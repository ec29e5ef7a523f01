// The Weibull and exponential families. With k the shape, the scale is mu / gamma(1 + 1 / k), and with
// z = k log(y / scale) a response's log density is log(k / y) + z - exp(z). Of a row that is
// censored on the right, only the last term is left.
#pragma once

#include <numbers>

#include "lindley/detail/family/exact_tails.hpp"
#include "lindley/family/data_scale.hpp"
#include "lindley/family/kernel.hpp"

namespace lindley {

// mu, the mean, and shape. Both have a log link.
struct Weibull {
  static constexpr int parameter_count = 2;
  static constexpr int cell_size = 3;  // rows, those that are not censored; log(y)
  static constexpr int weight_count = 2;
  static constexpr bool holds_right_censored = true;

  static AnyFamily traits() { return {.spec = {.name = "weibull"}, .support = {0, infinity}}; }

  static std::vector<FamilyParameter> parameters(std::span<const Observation> rows) {
    // The logs have an SD of pi / (k sqrt(6)), and their mean is Euler's constant / k below the scale's log.
    const DataScale logs = detail::log_mean_and_sd(detail::responses_of(rows));
    const double shape = std::numbers::pi / (std::sqrt(6) * logs.spread);
    const double log_mu = logs.centre + std::numbers::egamma / shape + log_gamma(1 + 1 / shape);
    // Censored times say little about how far beyond them the mean lies.
    return {detail::predicted_parameter("mu", Link::log, {log_mu, std::max(logs.spread, 1.0)}),
            detail::positive_parameter("shape", {std::log(shape), 0.4})};
  }

  static Lanes write_cell(const RowLanes& rows, Lanes* cell) {
    cell[0] = 1;
    cell[1] = select(rows[&Observation::censoring] == 0, Lanes(1), Lanes(0));
    cell[2] = log(rows.response());
    return -cell[1] * cell[2];
  }

  template <LaneNumber T>
  LINDLEY_HOT static std::array<T, 3> prepare(const std::array<T, 2>& parameters) {
    const auto& [log_mu, log_shape] = parameters;
    const T shape = exp(log_shape), argument = 1 + 1 / shape;
    return {log_mu - chain(argument, log_gamma_and_digamma(value_of(argument))), shape, log_shape};
  }

  template <LaneNumber T>
  LINDLEY_HOT static T cell_density(const std::array<T, 3>& prepared, const Lanes* cell) {
    const auto& [log_scale, shape, log_shape] = prepared;
    const T z = shape * (cell[2] - log_scale);
    return detail::finite_or_impossible(cell[1] * (log_shape + z) - cell[0] * exp(z));
  }

  template <LaneNumber T>
  static LogCdf<T> log_tails(const std::array<T, 2>& parameters, Lanes response, Lanes /*trials*/) {
    const auto [log_scale, shape, log_shape] = prepare(parameters);
    return detail::of_positive_time(
        response, detail::sigmoid_log_cdf(Link::cloglog, shape * (log(response) - log_scale)));
  }

  static double cdf(const Observation& row, Predictors p) {
    return -expm1(-exp(exp(p[1]) * (log(row.response) - log_scale_of(p))));
  }
  static double mean(const Observation&, Predictors p) { return exp(p[0]); }
  static double median(const Observation&, Predictors p) { return time_at(std::numbers::ln2, p); }
  // Under a small shape a draw can round to zero, which is no response.
  static double simulate(const Observation&, Predictors p, Rng& rng) {
    return std::max(time_at(rng.exponential(), p), std::numeric_limits<double>::min());
  }

 private:
  static double log_scale_of(Predictors p) { return p[0] - log_gamma(1 + exp(-p[1])); }
  static double time_at(double cumulative_hazard, Predictors p) {
    return exp(log_scale_of(p) + log(cumulative_hazard) * exp(-p[1]));
  }
};

// mu, the mean, with a log link.
struct Exponential {
  static constexpr int parameter_count = 1;
  static constexpr int cell_size = 2;  // rows, their total
  static constexpr int weight_count = 2;

  static AnyFamily traits() { return {.spec = {.name = "exponential"}, .support = {0, infinity}}; }

  static std::vector<FamilyParameter> parameters(std::span<const Observation> rows) {
    const std::vector<double> times = detail::positive_responses_of(rows);
    const double log_mu = times.empty() ? 0 : std::log(detail::mean_and_sd(times).centre);
    const double spread = std::max(detail::log_mean_and_sd(times).spread, 1.0);
    return {detail::predicted_parameter("mu", Link::log, {log_mu, spread})};
  }

  static Lanes write_cell(const RowLanes& rows, Lanes* cell) {
    cell[0] = 1;
    cell[1] = rows.response();
    return 0;
  }

  template <LaneNumber T>
  LINDLEY_HOT static std::array<T, 2> prepare(const std::array<T, 1>& parameters) {
    return {parameters[0], exp(-parameters[0])};
  }

  template <LaneNumber T>
  LINDLEY_HOT static T cell_density(const std::array<T, 2>& prepared, const Lanes* cell) {
    const auto& [log_mu, rate] = prepared;
    return detail::finite_or_impossible(-cell[0] * log_mu - cell[1] * rate);
  }

  template <LaneNumber T>
  static LogCdf<T> log_tails(const std::array<T, 1>& parameters, Lanes response, Lanes /*trials*/) {
    return detail::of_positive_time(response,
                                    detail::sigmoid_log_cdf(Link::cloglog, log(response) - parameters[0]));
  }

  static double cdf(const Observation& row, Predictors p) { return -expm1(-row.response * exp(-p[0])); }
  static double mean(const Observation&, Predictors p) { return exp(p[0]); }
  static double median(const Observation&, Predictors p) { return exp(p[0]) * std::numbers::ln2; }
  static double simulate(const Observation&, Predictors p, Rng& rng) { return exp(p[0]) * rng.exponential(); }
};

}  // namespace lindley
