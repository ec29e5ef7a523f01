// The logarithms of the incomplete gamma and beta functions and of their complements, with derivatives in
// every argument, which Boost.Math lacks. The smaller tail is a power term times a continued fraction
//   1 / (b_0 + a_1 / (b_1 + a_2 / (b_2 + ...))).
// Those of the lower tails are DiDonato and Morris's (1992), in which nothing cancels as a shape grows.
#pragma once

#include <utility>

#include "lindley/detail/family/exact_tails.hpp"
#include "lindley/detail/family/gamma_ratio.hpp"

namespace lindley::detail {

// A fraction can end exactly, at a whole shape, before its derivatives have converged.
template <LaneNumber T>
LINDLEY_HOT Lanes size_with_partials(const T& x) {
  Lanes size = abs(value_of(x));
  if constexpr (DualNumber<T>) {
    for (const Lanes partial : x.partials) size += abs(partial);
  }
  return size;
}

// The log of the product, by Steed's method. `terms(m)` gives a_m and b_m. NaN if it doesn't converge.
template <LaneNumber T, std::invocable<double> Terms>
T log_times_fraction(const T& log_factor, const T& first, const Terms& terms) {
  T ratio = 1 / first, step = ratio, total = ratio;
  Lanes::Mask open = log_factor > -infinity;
  for (int m = 1; m < 100000 && any(open); ++m) {
    const auto [a, b] = terms(m);
    const T scaled = a * ratio;
    ratio = 1 / (b + scaled);
    step = -step * (scaled * ratio);
    total = select(open, total + step, total);
    open = open & (size_with_partials(step) > 1e-16 * abs(value_of(total)));
  }
  return select(log_factor == -infinity, T(-infinity),
                select(open, T(not_a_number), log_factor + log(total)));
}

// Of a gamma variable with shape a, at x = a exp(t). The upper tail's fraction is Legendre's.
template <LaneNumber T>
LogCdf<T> gamma_log_cdf(const T& log_a, const T& t) {
  const T a = exp(log_a), x = exp(log_a + t), relative = expm1(t), excess = a * relative;
  const T log_factor = a * (t - relative) + 0.5 * log_a - log_sqrt_two_pi - LogGammaRatio<T>::error_at(a);
  const Lanes::Mask lower = excess < 0.5;
  const auto terms = [&](double m) {
    const T share = x / (a + (2 * m - 1));
    const T b = m + m * share + (a + m) * (2 * m + 1 - excess) / (a + (2 * m + 1));
    return std::pair(select(lower, m * (a + (m - 1)) * square(share), m * (a - m)),
                     select(lower, b, excess + (2 * m + 1)));
  };
  const T first = select(lower, a * (1 - excess) / (a + 1), excess + 1);
  return with_other_tail(lower, log_times_fraction(log_factor, first, terms));
}

// Of a beta variable, at the x with these log odds. The upper tail is the lower one of 1 - x.
template <LaneNumber T>
LogCdf<T> beta_log_cdf(const T& log_a, const T& log_b, const T& log_odds) {
  const LogChances<T> at = log_probabilities(Link::logit, log_odds);
  const LogChances<T> mean = log_probabilities(Link::logit, log_a - log_b);
  const T first_shape = exp(log_a), second_shape = exp(log_b), yes = exp(at.yes), no = exp(at.no);
  const T u = at.yes - mean.yes, v = at.no - mean.no, shapes = first_shape + second_shape;
  const auto error_at = [](const T& shape) { return LogGammaRatio<T>::error_at(shape); };
  const T log_factor = first_shape * (u - expm1(u)) + second_shape * (v - expm1(v)) +
                       0.5 * (log_a + mean.no) - log_sqrt_two_pi + error_at(shapes) - error_at(first_shape) -
                       error_at(second_shape);

  const T lead = first_shape * no - second_shape * yes;
  const Lanes::Mask lower = lead > 0.5 * (yes - no);
  const T a = select(lower, first_shape, second_shape), b = select(lower, second_shape, first_shape);
  const T x = select(lower, yes, no), distance = 1 + select(lower, lead, -lead);
  const auto terms = [&](double m) {
    const T share = x / (a + (2 * m - 1)), common = m * (b - m) * share;
    return std::pair((a + (m - 1)) * share * (shapes + (m - 1)) * common,
                     m + common + (a + m) * (distance + m * (2 - x)) / (a + (2 * m + 1)));
  };
  return with_other_tail(lower, log_times_fraction(log_factor, a * distance / (a + 1), terms));
}

}  // namespace lindley::detail
