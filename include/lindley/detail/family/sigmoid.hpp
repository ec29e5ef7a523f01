// The logit, probit and cloglog curves on Lanes, with both tails accurate, and counts of successes under
// them.
#pragma once

#include <numbers>

#include "lindley/family/cells.hpp"

namespace lindley::detail {

// Smaller probabilities are left to log space.
inline constexpr double smallest_plain_probability = 1e-280;

LINDLEY_HOT Tails link_tails(Link link, Lanes z) {
  if (link == Link::probit) return normal_tails(z);
  return link == Link::logit ? logistic_tails(z) : gumbel_tails(z);
}

// Given the odds exp(-|z|). One division serves 1 / (1 + odds) and the series of log(1 + odds), for which a
// sum above the root of 2 is halved.
LINDLEY_HOT LogTails logistic_log_tails(Lanes z, Lanes odds) {
  const Lanes::Mask is_halved = odds > std::numbers::sqrt2 - 1;
  const Lanes sum = 1 + odds, below = odds + select(is_halved, 3, 2), inverse = 1 / (below * sum);
  const Lanes s = select(is_halved, odds - 1, odds) * sum * inverse, near = below * inverse,
              far = odds * near;
  const Lanes log_sum =
      multiply_add(s, multiply_add(log_series(s * s), s * s, 2), select(is_halved, std::numbers::ln2, 0));
  return {{at_most(z, 0) - log_sum, select(z < 0, near, far)},
          {-at_least(z, 0) - log_sum, -select(z < 0, far, near)}};
}

LINDLEY_HOT LogTails logistic_log_tails(Lanes z) { return logistic_log_tails(z, exp(-abs(z))); }

inline LogTails gumbel_log_tails(Lanes z) {
  const Tails tails = gumbel_tails(z);
  const Lanes hazard = exp(z);
  const Lanes lower = select(z < 0, log(tails.lower), log1p(-tails.upper));
  const Lanes::Mask linear = z < -40;
  return {{select(linear, z, lower), select(linear, 1, tails.density / tails.lower)}, {-hazard, -hazard}};
}

template <LaneNumber T>
struct LogChances {
  T yes, no;  // the logarithms of a probability and of its complement
};

template <LaneNumber T>
LINDLEY_HOT LogChances<T> log_probabilities(Link link, const T& z) {
  const Lanes at = value_of(z);
  const LogTails tails = link == Link::logit    ? logistic_log_tails(at)
                         : link == Link::probit ? normal_log_tails(at)
                                                : gumbel_log_tails(at);
  return {chain(z, tails.lower), chain(z, tails.upper)};
}

// successes * log(p) + failures * log(q), and its derivative as p rises and q falls.
struct BinomialTerm {
  Lanes value, slope;
  Lanes product;  // of the probabilities that have a count
};

LINDLEY_HOT BinomialTerm binomial_term(Lanes successes, Lanes failures, Lanes p, Lanes q) {
  p = select(successes == 0, 1, p);
  q = select(failures == 0, 1, q);
  return {multiply_add(successes, log(p), failures * log(q)), (successes * q - failures * p) / (p * q),
          p * q};
}

// Fills a cell's first two weights, and returns the log binomial coefficient.
inline Lanes write_successes(const RowLanes& rows, Lanes* cell) {
  const Lanes trials = rows[&Observation::trials];
  cell[0] = rows.response();
  cell[1] = trials - cell[0];
  const Lanes::Mask one_way = (cell[0] == 0) | (cell[1] == 0);
  if (all(one_way)) return 0;
  return select(one_way, 0, log_gamma(trials + 1) - log_gamma(cell[0] + 1) - log_gamma(cell[1] + 1));
}

inline double binomial_cdf(const Observation& row, double p) {
  if (!(p >= 0 && p <= 1)) return not_a_number;
  return row.response >= row.trials ? 1 : beta_q(row.response + 1, row.trials - row.response, p);
}

// It is the mean rounded one way or the other.
inline double binomial_median(double trials, double p) {
  const double below = std::floor(trials * p), enough = binomial_cdf({below, trials}, p);
  return std::isnan(enough) ? enough : (enough >= 0.5 ? below : below + 1);
}

}  // namespace lindley::detail
