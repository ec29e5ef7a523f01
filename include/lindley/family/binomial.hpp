// The binomial and Bernoulli families.
#pragma once

#include "lindley/detail/family/incomplete_tails.hpp"
#include "lindley/detail/family/sigmoid.hpp"
#include "lindley/family/data_scale.hpp"
#include "lindley/family/kernel.hpp"

namespace lindley {

// mu, the probability of a success. Under the identity link, one outside [0, 1] has no likelihood.
struct Binomial {
  Link link = Link::logit;  // or probit, cloglog, identity

  static constexpr int parameter_count = 1;
  static constexpr int cell_size = 2;  // successes, failures
  static constexpr int weight_count = 2;

  [[nodiscard]] LINDLEY_INLINE AnyFamily erase() const;
  [[nodiscard]] std::vector<FamilyParameter> parameters(std::span<const Observation> /*rows*/) const {
    return {detail::predicted_parameter("mu", link, detail::probability_scale(link),
                                        FamilyParameter::Meaning::probability)};
  }

  [[nodiscard]] Likelihood::Successes successes() const {
    return link == Link::identity ? Likelihood::Successes::at_first_parameter : Likelihood::Successes::no;
  }

  static Lanes write_cell(const RowLanes& rows, Lanes* cell) { return detail::write_successes(rows, cell); }

  template <LaneNumber T>
  [[nodiscard]] LINDLEY_HOT detail::LogChances<T> prepare(const std::array<T, 1>& parameters) const {
    const T& p = parameters[0];
    if (link != Link::identity) return detail::log_probabilities(link, p);
    const Lanes::Mask valid = (p >= 0) & (p <= 1);
    return {select(valid, log(p), T(-infinity)), select(valid, log1p(-p), T(-infinity))};
  }

  template <LaneNumber T>
  LINDLEY_HOT static T cell_density(const detail::LogChances<T>& chances, const Lanes* cell) {
    return weighted(cell[0], chances.yes) + weighted(cell[1], chances.no);
  }

  // Under the logit link. Two short loops overlap their runs better than one long one, and take half its
  // time.
  [[nodiscard]] bool differentiate_block(const CellBlock& block) const {
    if (link != Link::logit) return false;
    const std::span<const int> lengths = block.run_lengths;
    const Lanes *const z = block.parameters[0], *cell = block.cells;
    Lanes *const values = block.log_likelihoods, *const slopes = block.derivatives[0];
    for (std::size_t run = 0; run < lengths.size(); ++run) slopes[run] = exp(-abs(z[run]));
    for (std::size_t run = 0; run < lengths.size(); ++run) {
      Lanes successes = 0, failures = 0;
      for (int c = 0; c < lengths[run]; ++c, cell += cell_size) {
        successes += cell[0];
        failures += cell[1];
      }
      const auto [yes, no] = detail::logistic_log_tails(z[run], slopes[run]);
      values[run] = weighted(successes, yes.value) + weighted(failures, no.value);
      slopes[run] = weighted(successes, yes.slope) + weighted(failures, no.slope);
    }
    return true;
  }

  // Every cell of a nonlinear formula comes this way.
  LINDLEY_HOT bool differentiate_run(const Lanes* cell, int count, const std::array<Lanes, 1>& parameters,
                                     Dual<Lanes, 1>& result) const {
    if (link != Link::identity || count != 1) return false;
    const Lanes p = parameters[0];
    const auto term = detail::binomial_term(cell[0], cell[1], p, 1 - p);
    const Lanes if_invalid = select(cell[0] + cell[1] == 0, 0, -infinity);
    result.value = select(p * (1 - p) >= 0, term.value, if_invalid);
    result.partials[0] = term.slope;
    return true;
  }

  template <LaneNumber T>
  [[nodiscard]] LogCdf<T> log_tails(const std::array<T, 1>& parameters, Lanes response, Lanes trials) const {
    const detail::LogChances<T> chances = prepare(parameters);
    const Lanes failures = detail::at_least(trials - response, 1);
    const LogCdf<T> tails =
        detail::beta_log_cdf(T(log(failures)), T(log1p(response)), chances.no - chances.yes);
    return {select(response < trials, tails.lower, T(0)),
            select(response < trials, tails.upper, T(-infinity))};
  }

  [[nodiscard]] double cdf(const Observation& row, Predictors p) const {
    return detail::binomial_cdf(row, to_natural_scale(link, p[0]));
  }
  [[nodiscard]] double mean(const Observation& row, Predictors p) const {
    return row.trials * to_natural_scale(link, p[0]);
  }
  [[nodiscard]] double median(const Observation& row, Predictors p) const {
    return detail::binomial_median(row.trials, to_natural_scale(link, p[0]));
  }
  double simulate(const Observation& row, Predictors p, Rng& rng) const {
    return rng.binomial(row.trials, to_natural_scale(link, p[0]));
  }
};

// A binomial with one trial in each row, whose response may be two labels.
struct Bernoulli {
  Link link = Link::logit;

  [[nodiscard]] LINDLEY_INLINE AnyFamily erase() const;
};

}  // namespace lindley

#ifndef LINDLEY_PRECOMPILED
#include "lindley/family/binomial.ipp"
#endif
