// The beta-binomial distribution. With x^(k) = x (x + 1) ... (x + k - 1) and the beta's shapes a and b,
// s successes and f failures have the probability choose(s + f, s) a^(s) b^(f) / (a + b)^(s + f).
#pragma once

#include <utility>

#include "lindley/detail/family/exact_tails.hpp"
#include "lindley/detail/family/gamma_ratio.hpp"
#include "lindley/family/data_scale.hpp"

namespace lindley::detail {

struct BetaShapes {
  double a, b;
};

inline FamilyParameter beta_counts_precision() { return positive_parameter("phi", {2.5, 0.8}); }

// In logs, without the binomial coefficient.
template <LaneNumber T>
LINDLEY_HOT T beta_counts_density(const LogChances<T>& mu, const T& log_phi, Lanes successes,
                                  Lanes failures) {
  const auto rising = [](const T& log_x, Lanes steps) {
    return select(steps == 0, T(0), chain(log_x, log_rising_factorial(value_of(log_x), steps)));
  };
  return finite_or_impossible(rising(log_phi + mu.yes, successes) + rising(log_phi + mu.no, failures) -
                              rising(log_phi, successes + failures));
}

// Adds up the probabilities of 0, 1, ... successes, to `last` or until they reach `enough`. Gives the count
// at which it stopped, and the total.
inline std::pair<double, double> add_beta_counts(double trials, BetaShapes shapes, double last,
                                                 double enough) {
  const auto [a, b] = shapes;
  if (!(a >= 0 && b >= 0 && a + b > 0)) return {not_a_number, not_a_number};
  const auto rising = [trials](double x) { return log_rising_factorial(std::log(x), trials).value[0]; };
  double log_probability = rising(b) - rising(a + b), total = 0;
  for (double k = 0; k < trials; ++k) {
    total += std::exp(log_probability);
    if (k >= last || total >= enough) return {k, std::min(total, 1.0)};
    log_probability += std::log((trials - k) / (k + 1) * (a + k) / (b + (trials - k - 1)));
  }
  return {trials, 1};
}

inline double beta_counts_cdf(const Observation& row, BetaShapes shapes) {
  return add_beta_counts(row.trials, shapes, row.response, infinity).second;
}

// Rounding must not decide a symmetric case, whose CDF is exactly one half.
inline double beta_counts_median(double trials, BetaShapes shapes) {
  return add_beta_counts(trials, shapes, trials, 0.5 - 1e-12).first;
}

}  // namespace lindley::detail
