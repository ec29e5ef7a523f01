// The normal and log-normal families.
#pragma once

#include "lindley/detail/family/exact_tails.hpp"
#include "lindley/family/data_scale.hpp"
#include "lindley/family/kernel.hpp"

namespace lindley {

// mu, sigma.
struct Normal {
  static constexpr auto gaussian = Likelihood::Gaussian::response;
  static constexpr int parameter_count = 2;
  static constexpr int cell_size = 3;  // rows, sum of squares about their mean; that mean
  static constexpr int weight_count = 2;

  static AnyFamily traits() { return {.spec = {.name = "normal"}}; }

  static std::vector<FamilyParameter> parameters(std::span<const Observation> rows) {
    const DataScale scale = detail::mean_and_sd(detail::responses_of(rows));
    return {detail::predicted_parameter("mu", Link::identity, scale),
            detail::width_parameter("sigma", scale.spread)};
  }

  static Lanes write_cell(const RowLanes& rows, Lanes* cell) {
    cell[0] = 1;
    cell[1] = 0;
    cell[2] = rows.response();
    return -log_sqrt_two_pi;
  }

  static void merge(std::span<const double> row_cells, std::vector<double>& cells) {
    // Two passes, about the first response: raw sums of squares would cancel far from zero.
    const double count = static_cast<double>(row_cells.size()) / cell_size;
    const double origin = row_cells[2];
    double total = 0;
    for (std::size_t i = 2; i < row_cells.size(); i += cell_size) total += row_cells[i] - origin;
    const double offset = total / count;
    double squares = 0;
    for (std::size_t i = 2; i < row_cells.size(); i += cell_size)
      squares += square(row_cells[i] - origin - offset);
    cells.insert(cells.end(), {count, squares, origin + offset});
  }

  template <LaneNumber T>
  LINDLEY_HOT static std::array<T, 3> prepare(const std::array<T, 2>& parameters) {
    const auto& [mu, log_sigma] = parameters;
    return {mu, log_sigma, 0.5 * exp(-2 * log_sigma)};
  }

  template <LaneNumber T>
  LINDLEY_HOT static T cell_density(const std::array<T, 3>& prepared, const Lanes* cell) {
    const auto& [mu, log_sigma, half_precision] = prepared;
    return -cell[0] * log_sigma - half_precision * (cell[1] + cell[0] * square(cell[2] - mu));
  }

  template <LaneNumber T>
  static LogCdf<T> log_tails(const std::array<T, 2>& parameters, Lanes response, Lanes /*trials*/) {
    return detail::sigmoid_log_cdf(Link::probit, (response - parameters[0]) * exp(-parameters[1]));
  }

  static double cdf(const Observation& row, Predictors p) {
    return normal_cdf((row.response - p[0]) / exp(p[1]));
  }
  static double mean(const Observation&, Predictors p) { return p[0]; }
  static double median(const Observation&, Predictors p) { return p[0]; }
  static double simulate(const Observation&, Predictors p, Rng& rng) {
    return p[0] + exp(p[1]) * rng.normal();
  }
};

// mu and sigma are those of the response's logarithm.
struct LogNormal : Normal {
  static constexpr auto gaussian = Likelihood::Gaussian::log_response;

  static AnyFamily traits() { return {.spec = {.name = "lognormal"}, .support = {0, infinity}}; }

  static std::vector<FamilyParameter> parameters(std::span<const Observation> rows) {
    const DataScale scale = detail::log_mean_and_sd(detail::responses_of(rows));
    return {detail::predicted_parameter("mu", Link::identity, scale, FamilyParameter::Meaning::mean_of_logs),
            detail::width_parameter("sigma", scale.spread)};
  }

  static Lanes write_cell(const RowLanes& rows, Lanes* cell) {
    const Lanes constant = Normal::write_cell(rows, cell);
    cell[2] = log(cell[2]);
    return constant - cell[2];
  }

  template <LaneNumber T>
  static LogCdf<T> log_tails(const std::array<T, 2>& parameters, Lanes response, Lanes trials) {
    return detail::of_positive_time(response, Normal::log_tails(parameters, log(response), trials));
  }

  static double cdf(const Observation& row, Predictors p) { return Normal::cdf({log(row.response)}, p); }
  static double mean(const Observation&, Predictors p) { return exp(p[0] + exp(2 * p[1]) / 2); }
  static double median(const Observation&, Predictors p) { return exp(p[0]); }
  static double simulate(const Observation& row, Predictors p, Rng& rng) {
    return exp(Normal::simulate(row, p, rng));
  }
};

}  // namespace lindley
