// The gamma family. With r = y / mu and a the shape, a response's log density is
//   log(a / (2 pi)) / 2 - stirling_error(a) - log(y) + a (log(r) - r + 1),
// in which nothing large cancels as a grows. Over n rows whose mean is m, the last bracket adds up to
//   D + n (t - expm1(t)),  where t = log(m / mu) and D is that sum at mu = m.
#pragma once

#include "lindley/detail/family/incomplete_tails.hpp"
#include "lindley/family/data_scale.hpp"
#include "lindley/family/kernel.hpp"

namespace lindley {

// mu, the mean, and shape, with variance mu^2 / shape. Both have a log link.
struct Gamma {
  static constexpr int parameter_count = 2;
  static constexpr int cell_size = 3;  // n, D; log(m)
  static constexpr int weight_count = 2;

  static AnyFamily traits() { return {.spec = {.name = "gamma"}, .support = {0, infinity}}; }

  static std::vector<FamilyParameter> parameters(std::span<const Observation> rows) {
    // The logs have variance trigamma(a), which is about 1 / a for a large shape and 1 / a^2 for a small one.
    DataScale scale = detail::log_mean_and_sd(detail::responses_of(rows));
    const double log_shape = -std::log(std::min(scale.spread, square(scale.spread)));
    scale.centre += log_shape - digamma(std::exp(log_shape));
    return {detail::predicted_parameter("mu", Link::log, scale),
            detail::positive_parameter("shape", {log_shape, 0.8})};
  }

  static Lanes write_cell(const RowLanes& rows, Lanes* cell) {
    cell[0] = 1;
    cell[1] = 0;
    cell[2] = log(rows.response());
    return -log_sqrt_two_pi - cell[2];
  }

  static void merge(std::span<const double> row_cells, std::vector<double>& cells) {
    std::vector<double> logs;
    for (std::size_t i = 2; i < row_cells.size(); i += cell_size) logs.push_back(row_cells[i]);
    const auto count = static_cast<double>(logs.size());
    const double log_mean = log_sum_exp(logs) - std::log(count);
    double deviation = 0;
    for (const double x : logs) deviation += x - log_mean - std::expm1(x - log_mean);
    cells.insert(cells.end(), {count, deviation, log_mean});
  }

  template <LaneNumber T>
  LINDLEY_HOT static std::array<T, 3> prepare(const std::array<T, 2>& parameters) {
    const auto& [log_mu, log_shape] = parameters;
    const T shape = exp(log_shape);
    return {log_mu, shape, 0.5 * log_shape - chain(shape, stirling_error(value_of(shape)))};
  }

  template <LaneNumber T>
  LINDLEY_HOT static T cell_density(const std::array<T, 3>& prepared, const Lanes* cell) {
    const auto& [log_mu, shape, per_row] = prepared;
    const T t = cell[2] - log_mu;
    return cell[0] * per_row + shape * (cell[1] + cell[0] * (t - expm1(t)));
  }

  template <LaneNumber T>
  static LogCdf<T> log_tails(const std::array<T, 2>& parameters, Lanes response, Lanes /*trials*/) {
    return detail::of_positive_time(response,
                                    detail::gamma_log_cdf(parameters[1], log(response) - parameters[0]));
  }

  static double cdf(const Observation& row, Predictors p) {
    return gamma_p(exp(p[1]), row.response * exp(p[1] - p[0]));
  }
  static double mean(const Observation&, Predictors p) { return exp(p[0]); }
  static double median(const Observation&, Predictors p) {
    return exp(p[0] - p[1]) * gamma_p_inverse(exp(p[1]), 0.5);
  }
  // Under a small shape a draw can round to zero, which is no response.
  static double simulate(const Observation&, Predictors p, Rng& rng) {
    return std::max(exp(p[0] - p[1]) * rng.gamma(exp(p[1])), std::numeric_limits<double>::min());
  }
};

}  // namespace lindley
