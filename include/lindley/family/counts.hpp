// The Poisson, negative binomial and geometric families.
#pragma once

#include "lindley/detail/family/gamma_ratio.hpp"
#include "lindley/detail/family/incomplete_tails.hpp"
#include "lindley/family/data_scale.hpp"
#include "lindley/family/kernel.hpp"

namespace lindley {

// mu, the mean, with a log link.
struct Poisson {
  static constexpr int parameter_count = 1;
  static constexpr int cell_size = 2;  // rows, their total
  static constexpr int weight_count = 2;

  static AnyFamily traits() {
    return {.spec = {.name = "poisson"}, .support = {0, infinity}, .measure = BaseMeasure{.discrete = true}};
  }

  static std::vector<FamilyParameter> parameters(std::span<const Observation> rows) {
    std::vector<double> counts = detail::responses_of(rows);
    for (double& count : counts) count += 0.5;
    DataScale scale = detail::log_mean_and_sd(counts);
    scale.spread = std::max(scale.spread, 1.0);
    return {detail::predicted_parameter("mu", Link::log, scale)};
  }

  static Lanes write_cell(const RowLanes& rows, Lanes* cell) {
    cell[0] = 1;
    cell[1] = rows.response();
    return select(cell[1] < 2, 0, -log_gamma(cell[1] + 1));
  }

  template <LaneNumber T>
  LINDLEY_HOT static std::array<T, 2> prepare(const std::array<T, 1>& parameters) {
    return {parameters[0], exp(parameters[0])};
  }

  template <LaneNumber T>
  LINDLEY_HOT static T cell_density(const std::array<T, 2>& prepared, const Lanes* cell) {
    const auto& [log_mu, mu] = prepared;
    return weighted(cell[1], log_mu) - cell[0] * mu;
  }

  // A count is above y if event y + 1 comes before the time mu.
  template <LaneNumber T>
  static LogCdf<T> log_tails(const std::array<T, 1>& parameters, Lanes response, Lanes /*trials*/) {
    const T log_events = log1p(response);
    const LogCdf<T> waiting = detail::gamma_log_cdf(log_events, parameters[0] - log_events);
    return {waiting.upper, waiting.lower};
  }

  static double cdf(const Observation& row, Predictors p) { return gamma_q(row.response + 1, exp(p[0])); }
  static double mean(const Observation&, Predictors p) { return exp(p[0]); }
  static double median(const Observation& row, Predictors p) {
    // It is below mu + 1/3, a bound that a large mean all but attains.
    return exp(p[0]) > 1e7 ? std::floor(exp(p[0]) + 1.0 / 3) : detail::median_count(Poisson{}, row, p);
  }
  static double simulate(const Observation&, Predictors p, Rng& rng) { return rng.poisson(exp(p[0])); }
};

// mu and shape, with variance mu + mu^2 / shape.
struct NegativeBinomial : Poisson {
  static constexpr int parameter_count = 2;
  static constexpr int weight_count = 1;  // rows; response

  template <LaneNumber T>
  struct Prepared {
    detail::LogGammaRatio<T> ratio;
    T log_zero;   // the log probability of a zero
    T per_count;  // what each count adds, besides the ratio
  };

  static AnyFamily traits() {
    return {
        .spec = {.name = "negbinomial"}, .support = {0, infinity}, .measure = BaseMeasure{.discrete = true}};
  }

  static std::vector<FamilyParameter> parameters(std::span<const Observation> rows) {
    return {Poisson::parameters(rows)[0],
            {.name = "shape", .link = Link::log, .centre = 1, .default_prior = "inv_gamma(0.4, 0.3)"}};
  }

  template <LaneNumber T>
  LINDLEY_HOT static Prepared<T> prepare(const std::array<T, 2>& parameters) {
    const auto& [log_mu, log_shape] = parameters;
    const T shape = exp(log_shape);
    const T log_dispersion = log1p_exp(log_mu - log_shape);
    return {detail::LogGammaRatio<T>(shape), -shape * log_dispersion, log_mu - log_dispersion};
  }

  template <LaneNumber T>
  LINDLEY_HOT static T cell_density(const Prepared<T>& prepared, const Lanes* cell) {
    return cell[0] * (prepared.log_zero + weighted(cell[1], prepared.per_count) + prepared.ratio(cell[1]));
  }

  // Small counts need no gamma function.
  LINDLEY_HOT static bool differentiate_run(const Lanes* cell, int count,
                                            const std::array<Lanes, 2>& parameters, Dual<Lanes, 2>& result) {
    const auto& [log_mu, log_shape] = parameters;
    Lanes largest = 0;
    for (int c = 0; c < count; ++c) largest = detail::at_least(largest, cell[c * cell_size + 1]);
    if (!all((largest <= detail::most_multiplied_steps) & (log_shape > -11) & (log_shape < 300)))
      return false;

    const Lanes shape = exp(log_shape), inverse = 1 / shape;
    Lanes rows = 0, total = 0, ratios = 0, by_ratios = 0;
    for (int c = 0; c < count; ++c, cell += cell_size) {
      const WithSlope<Lanes> ratio = detail::multiplied_gamma_ratio(inverse, cell[1]);
      rows += cell[0];
      total += cell[0] * cell[1];
      ratios += cell[0] * ratio.value;
      by_ratios += cell[0] * ratio.slope;
    }
    const Lanes log_odds = log_mu - log_shape, log_dispersion = log1p_exp(log_odds), shapes = rows * shape;
    const Tails share = logistic_tails(log_odds);
    result.value = total * (log_mu - log_dispersion) - shapes * log_dispersion + ratios;
    result.partials = {total * share.upper - shapes * share.lower,
                       (shapes + total) * share.lower - shapes * log_dispersion + by_ratios};
    return true;
  }

  template <LaneNumber T>
  static LogCdf<T> log_tails(const std::array<T, 2>& parameters, Lanes response, Lanes /*trials*/) {
    const auto& [log_mu, log_shape] = parameters;
    return detail::beta_log_cdf(log_shape, T(log1p(response)), log_shape - log_mu);
  }

  static double cdf(const Observation& row, Predictors p) {
    // The smaller of the two probabilities is the accurate one.
    return p[0] < p[1] ? beta_q(row.response + 1, exp(p[1]), inv_logit(p[0] - p[1]))
                       : beta_p(exp(p[1]), row.response + 1, inv_logit(p[1] - p[0]));
  }
  static double median(const Observation& row, Predictors p) {
    return detail::median_count(NegativeBinomial{}, row, p);
  }
  static double simulate(const Observation&, Predictors p, Rng& rng) {
    return rng.poisson(exp(p[0] - p[1]) * rng.gamma(exp(p[1])));
  }
};

// mu, the mean: a negative binomial of shape 1. Each count is followed by another with odds of mu.
struct Geometric : Poisson {
  static AnyFamily traits() {
    return {
        .spec = {.name = "geometric"}, .support = {0, infinity}, .measure = BaseMeasure{.discrete = true}};
  }

  static Lanes write_cell(const RowLanes& rows, Lanes* cell) {
    return detail::CountedResponses::write_cell(rows, cell);
  }

  template <LaneNumber T>
  LINDLEY_HOT static detail::LogChances<T> prepare(const std::array<T, 1>& parameters) {
    return detail::log_probabilities(Link::logit, parameters[0]);
  }

  template <LaneNumber T>
  LINDLEY_HOT static T cell_density(const detail::LogChances<T>& another, const Lanes* cell) {
    return cell[1] * another.yes + cell[0] * another.no;
  }

  template <LaneNumber T>
  static LogCdf<T> log_tails(const std::array<T, 1>& parameters, Lanes response, Lanes /*trials*/) {
    return detail::with_other_tail(Lanes::Mask{}, (response + 1) * prepare(parameters).yes);
  }

  static double cdf(const Observation& row, Predictors p) {
    return -expm1(-(row.response + 1) * log1p_exp(-p[0]));
  }
  static double median(const Observation&, Predictors p) {
    return std::max(std::ceil(std::numbers::ln2 / log1p_exp(-p[0])) - 1, 0.0);
  }
  static double simulate(const Observation&, Predictors p, Rng& rng) {
    return std::floor(rng.exponential() / log1p_exp(-p[0]));
  }
};

}  // namespace lindley
