// The inverse Gaussian (Wald) family, and its shifted form. With s the shape, a response's log density is
//   log(s / (2 pi y^3)) / 2 - s (y / mu - 1)^2 / (2 y).
// Over n rows whose mean is m, (y / mu - 1)^2 / y adds up to D + n (m / mu - 1)^2 / m, where D is that sum at
// mu = m.
#pragma once

#include "lindley/detail/family/exact_tails.hpp"
#include "lindley/detail/family/newton_root.hpp"
#include "lindley/family/data_scale.hpp"
#include "lindley/family/kernel.hpp"

namespace lindley {

// mu, the mean, and shape (log link), with variance mu^3 / shape.
struct InverseGaussian {
  Link link = Link::log;  // or identity, under which a mean that isn't positive has no likelihood

  static constexpr int parameter_count = 2;
  static constexpr int cell_size = 3;  // n, D; m
  static constexpr int weight_count = 2;

  template <LaneNumber T>
  struct Prepared {
    T inverse_mu, half_shape, half_log_shape;
  };

  [[nodiscard]] AnyFamily traits(const std::string& name = "inverse_gaussian") const {
    return {.spec = {.name = name, .link = detail::allowed_link(name, link, {Link::log, Link::identity})},
            .support = {0, infinity}};
  }

  [[nodiscard]] std::vector<FamilyParameter> parameters(std::span<const Observation> rows) const {
    return parameters_for(detail::positive_responses_of(rows), 0);
  }
  // The logs have a variance of about mu / shape.
  [[nodiscard]] std::vector<FamilyParameter> parameters_for(const std::vector<double>& times,
                                                            double least_spread) const {
    const double mu = times.empty() ? 1 : detail::mean_and_sd(times).centre;
    const double spread = detail::log_mean_and_sd(times).spread;
    const DataScale scale = link == Link::log ? DataScale{std::log(mu), std::max(spread, least_spread)}
                                              : DataScale{mu, mu * std::min(spread, 0.4)};
    return {detail::predicted_parameter("mu", link, scale),
            detail::positive_parameter("shape", {std::log(mu / square(spread)), 0.8})};
  }

  static Lanes write_cell(const RowLanes& rows, Lanes* cell) {
    cell[0] = 1;
    cell[1] = 0;
    cell[2] = rows.response();
    return -log_sqrt_two_pi - 1.5 * log(cell[2]);
  }

  static void merge(std::span<const double> row_cells, std::vector<double>& cells) {
    const double count = static_cast<double>(row_cells.size()) / cell_size;
    double total = 0, deviation = 0;
    for (std::size_t i = 2; i < row_cells.size(); i += cell_size) total += row_cells[i];
    const double mean = total / count;
    for (std::size_t i = 2; i < row_cells.size(); i += cell_size)
      deviation += square(row_cells[i] / mean - 1) / row_cells[i];
    cells.insert(cells.end(), {count, deviation, mean});
  }

  template <LaneNumber T>
  [[nodiscard]] LINDLEY_HOT Prepared<T> prepare(const std::array<T, 2>& parameters) const {
    const auto& [eta, log_shape] = parameters;
    return {link == Link::log ? exp(-eta) : select(eta > 0, 1 / eta, T(not_a_number)), 0.5 * exp(log_shape),
            0.5 * log_shape};
  }

  template <LaneNumber T>
  LINDLEY_HOT static T cell_density(const Prepared<T>& prepared, const Lanes* cell) {
    const T deviation = cell[1] + cell[0] / cell[2] * square(cell[2] * prepared.inverse_mu - 1);
    return detail::finite_or_impossible(cell[0] * prepared.half_log_shape - prepared.half_shape * deviation);
  }

  template <LaneNumber T>
  static LogCdf<T> tails_at(const Prepared<T>& prepared, const T& time) {
    const T root = sqrt(2 * prepared.half_shape / time);
    return detail::of_positive_time(value_of(time),
                                    detail::mills_log_cdf(root * (time * prepared.inverse_mu - 1), 2 * root));
  }
  template <LaneNumber T>
  [[nodiscard]] LogCdf<T> log_tails(const std::array<T, 2>& parameters, Lanes response,
                                    Lanes /*trials*/) const {
    return tails_at(prepare(parameters), T(response));
  }

  [[nodiscard]] double cdf(const Observation& row, Predictors p) const {
    if (std::isnan(mean(row, p))) return not_a_number;
    return exp(log_tails<Lanes>({p[0], p[1]}, row.response, 1).lower[0]);
  }
  [[nodiscard]] double mean(const Observation&, Predictors p) const {
    return link == Link::log ? exp(p[0]) : (p[0] > 0 ? p[0] : not_a_number);
  }
  [[nodiscard]] double median(const Observation& row, Predictors p) const {
    // In logs, from a guess that is right in both limits of the shape: 0.455 is the median of a chi-square.
    const double mu = mean(row, p), shape = exp(p[1]);
    return exp(detail::newton_root(-log(1 / mu + 0.455 / shape), 1e-12, [&](double log_y) {
      const double y = exp(log_y), root = sqrt(shape / y);
      return (cdf({y}, p) - 0.5) / (inv_sqrt_two_pi * root * exp(-0.5 * square(root * (y / mu - 1))));
    }));
  }
  // Michael, Schucany and Haas (1976): one of the two responses that give a drawn chi-square.
  double simulate(const Observation& row, Predictors p, Rng& rng) const {
    const double mu = mean(row, p), w = 0.5 * square(rng.normal()) * mu * exp(-p[1]);
    const double ratio = 1 + w + sqrt(w) * sqrt(w + 2);
    return rng.uniform() * (1 + ratio) < 1 ? mu * ratio : mu / ratio;
  }
};

// mu, shape, ndt: the response less the non-decision time ndt is inverse Gaussian, so its mean is ndt + mu.
struct ShiftedInverseGaussian : detail::CountedResponses {
  Link link = Link::log;  // or identity

  static constexpr int parameter_count = 3;

  template <LaneNumber T>
  struct Prepared {
    InverseGaussian::Prepared<T> unshifted;
    T ndt;
  };

  [[nodiscard]] AnyFamily traits() const { return unshifted().traits("shifted_inverse_gaussian"); }

  [[nodiscard]] std::vector<FamilyParameter> parameters(std::span<const Observation> rows) const {
    const detail::ShiftedTimes shifted = detail::shifted_times(rows);
    std::vector<FamilyParameter> result = unshifted().parameters_for(shifted.times, 0.5);
    result.push_back(shifted.ndt);
    return result;
  }

  template <LaneNumber T>
  [[nodiscard]] LINDLEY_HOT Prepared<T> prepare(const std::array<T, 3>& parameters) const {
    return {unshifted().prepare<T>({parameters[0], parameters[1]}), exp(parameters[2])};
  }

  // Below the shift, the logarithm is NaN.
  template <LaneNumber T>
  LINDLEY_HOT static T cell_density(const Prepared<T>& prepared, const Lanes* cell) {
    const auto& [inverse_mu, half_shape, half_log_shape] = prepared.unshifted;
    const T time = cell[1] - prepared.ndt;
    const T density = half_log_shape - 1.5 * log(time) - half_shape * square(time * inverse_mu - 1) / time;
    return detail::finite_or_impossible(cell[0] * (density - log_sqrt_two_pi));
  }

  template <LaneNumber T>
  [[nodiscard]] LogCdf<T> log_tails(const std::array<T, 3>& parameters, Lanes response,
                                    Lanes /*trials*/) const {
    const Prepared<T> prepared = prepare(parameters);
    return InverseGaussian::tails_at(prepared.unshifted, response - prepared.ndt);
  }

  [[nodiscard]] double cdf(const Observation& row, Predictors p) const {
    return unshifted().cdf({row.response - exp(p[2])}, p);
  }
  [[nodiscard]] double mean(const Observation& row, Predictors p) const {
    return exp(p[2]) + unshifted().mean(row, p);
  }
  [[nodiscard]] double median(const Observation& row, Predictors p) const {
    return exp(p[2]) + unshifted().median(row, p);
  }
  double simulate(const Observation& row, Predictors p, Rng& rng) const {
    return exp(p[2]) + unshifted().simulate(row, p, rng);
  }

 private:
  [[nodiscard]] InverseGaussian unshifted() const { return {link}; }
};

}  // namespace lindley
