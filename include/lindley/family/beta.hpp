// The beta and beta-binomial families. Both have a beta distribution with shapes mu phi and (1 - mu) phi.
#pragma once

#include "lindley/detail/family/beta_counts.hpp"
#include "lindley/detail/family/incomplete_tails.hpp"
#include "lindley/detail/text/text.hpp"
#include "lindley/family/binomial.hpp"
#include "lindley/family/data_scale.hpp"
#include "lindley/family/kernel.hpp"

namespace lindley {

// mu, the mean, and phi (log link), with variance mu (1 - mu) / (1 + phi).
struct Beta {
  Link link = Link::logit;  // or probit, cloglog, identity

  static constexpr int parameter_count = 2;
  static constexpr int cell_size = 3;  // rows, sums of log(y) and of log(1 - y)
  static constexpr int weight_count = 3;

  [[nodiscard]] AnyFamily traits() const {
    return {.spec = {.name = "beta", .link = detail::probability_link_name("beta", link)}, .support = {0, 1}};
  }

  [[nodiscard]] std::vector<FamilyParameter> parameters(std::span<const Observation> rows) const {
    std::vector<double> values = detail::positive_responses_of(rows);
    std::erase_if(values, [](double y) { return y >= 1; });
    const auto [mu, sd] = values.empty() ? DataScale{0.5, 0.2} : detail::mean_and_sd(values);
    const double phi = std::max(mu * (1 - mu) / square(sd) - 1, 1.0);
    const DataScale scale{to_link_scale(link, mu), detail::probability_scale(link).spread};
    return {detail::predicted_parameter("mu", link, scale),
            detail::positive_parameter("phi", {std::log(phi), 0.8})};
  }

  static std::optional<std::string> objection(const Observation& row) {
    if (row.response != 0 && row.response != 1) return std::nullopt;
    return "the response " + detail::exact_text(row.response) +
           " is not strictly between 0 and 1; for responses at the ends, use the ordered_beta or "
           "zero_one_inflated_beta family";
  }

  static Lanes write_cell(const RowLanes& rows, Lanes* cell) {
    cell[0] = 1;
    cell[1] = log(rows.response());
    cell[2] = log1p(-rows.response());
    return -cell[1] - cell[2];
  }

  // The log likelihood is linear in the cell: these are its coefficients.
  template <LaneNumber T>
  [[nodiscard]] LINDLEY_HOT std::array<T, 3> prepare(const std::array<T, 2>& parameters) const {
    const auto& [eta, log_phi] = parameters;
    const Lanes at = value_of(eta);
    const Tails mu = link == Link::identity ? Tails{at, 1 - at, 1} : detail::link_tails(link, at);
    const T phi = exp(log_phi);
    const T a = phi * chain(eta, {mu.lower, mu.density}), b = phi * chain(eta, {mu.upper, -mu.density});
    const T log_factor = log_gamma(phi) - log_gamma(a) - log_gamma(b);
    return {select((a > 0) & (b > 0), log_factor, T(-infinity)), a, b};
  }

  template <LaneNumber T>
  LINDLEY_HOT static T cell_density(const std::array<T, 3>& coefficients, const Lanes* cell) {
    const auto& [log_factor, a, b] = coefficients;
    return detail::finite_or_impossible(cell[0] * log_factor + cell[1] * a + cell[2] * b);
  }

  template <LaneNumber T>
  [[nodiscard]] LogCdf<T> log_tails(const std::array<T, 2>& parameters, Lanes response,
                                    Lanes /*trials*/) const {
    const detail::LogChances<T> mu = Binomial{link}.prepare<T>({parameters[0]});
    return detail::beta_log_cdf(parameters[1] + mu.yes, parameters[1] + mu.no, T(logit(response)));
  }

  [[nodiscard]] double cdf(const Observation& row, Predictors p) const {
    const auto [a, b] = shapes(p);
    return beta_p(a, b, row.response);
  }
  [[nodiscard]] double mean(const Observation&, Predictors p) const { return to_natural_scale(link, p[0]); }
  [[nodiscard]] double median(const Observation&, Predictors p) const {
    const auto [a, b] = shapes(p);
    return beta_p_inverse(a, b, 0.5);
  }
  // Under a small shape a draw can round to an end, which is no response.
  double simulate(const Observation&, Predictors p, Rng& rng) const {
    const auto [a, b] = shapes(p);
    return std::clamp(rng.beta(a, b), std::numeric_limits<double>::min(), std::nextafter(1.0, 0.0));
  }

  [[nodiscard]] detail::BetaShapes shapes(Predictors p) const {
    const detail::LogChances<Lanes> mu = Binomial{link}.prepare<Lanes>({p[0]});
    return {exp(p[1] + mu.yes[0]), exp(p[1] + mu.no[0])};
  }
};

// mu and phi: each row's probability of a success is a draw from that beta distribution.
struct BetaBinomial {
  Link link = Link::logit;  // or probit, cloglog, identity

  static constexpr int parameter_count = 2;
  static constexpr int cell_size = 3;  // rows; successes, failures
  static constexpr int weight_count = 1;

  template <LaneNumber T>
  struct Prepared {
    detail::LogChances<T> mu;
    T log_phi;
  };

  [[nodiscard]] AnyFamily traits() const {
    return {.spec = {.name = "beta_binomial", .link = detail::probability_link_name("beta_binomial", link)},
            .response = AnyFamily::Response::count,
            .support = {0, infinity},
            .additions = {Addition::trials()},
            .measure = BaseMeasure{.discrete = true}};
  }

  [[nodiscard]] std::vector<FamilyParameter> parameters(std::span<const Observation> rows) const {
    return {Binomial{link}.parameters(rows)[0], detail::beta_counts_precision()};
  }

  static Lanes write_cell(const RowLanes& rows, Lanes* cell) {
    cell[0] = 1;
    return detail::write_successes(rows, cell + 1);
  }

  template <LaneNumber T>
  [[nodiscard]] LINDLEY_HOT Prepared<T> prepare(const std::array<T, 2>& parameters) const {
    return {Binomial{link}.prepare<T>({parameters[0]}), parameters[1]};
  }

  template <LaneNumber T>
  LINDLEY_HOT static T cell_density(const Prepared<T>& prepared, const Lanes* cell) {
    return cell[0] * detail::beta_counts_density(prepared.mu, prepared.log_phi, cell[1], cell[2]);
  }

  [[nodiscard]] double cdf(const Observation& row, Predictors p) const {
    return detail::beta_counts_cdf(row, Beta{link}.shapes(p));
  }
  [[nodiscard]] double mean(const Observation& row, Predictors p) const {
    return Binomial{link}.mean(row, p);
  }
  [[nodiscard]] double median(const Observation& row, Predictors p) const {
    return detail::beta_counts_median(row.trials, Beta{link}.shapes(p));
  }
  double simulate(const Observation& row, Predictors p, Rng& rng) const {
    const auto [a, b] = Beta{link}.shapes(p);
    return rng.binomial(row.trials, rng.beta(a, b));
  }
};

}  // namespace lindley
