// The logarithms of both tails of some standard distributions, with exact derivatives.
#pragma once

#include "lindley/detail/family/sigmoid.hpp"
#include "lindley/family/cells.hpp"

namespace lindley::detail {

// For the log of a density or probability. Parameters so extreme that they overflow have no likelihood.
template <LaneNumber T>
LINDLEY_HOT T finite_or_impossible(const T& log_value) {
  return select(abs(value_of(log_value)) < infinity, log_value, T(-infinity));
}

// A function of two numbers, from its value and derivatives.
template <LaneNumber T>
LINDLEY_HOT T chain_both(Lanes value, const T& a, Lanes by_a, const T& b, Lanes by_b) {
  return chain(a, {value, by_a}) + chain(b, {0, by_b});
}

// Of the normal distribution under the probit link, and of log(an exponential variable) under cloglog.
template <LaneNumber T>
LINDLEY_HOT LogCdf<T> sigmoid_log_cdf(Link link, const T& z) {
  const LogChances<T> chances = log_probabilities(link, z);
  return {finite_or_impossible(chances.yes), finite_or_impossible(chances.no)};
}

// Nothing lies below a time of zero, where `tails` may be anything.
template <LaneNumber T>
LINDLEY_HOT LogCdf<T> of_positive_time(Lanes time, const LogCdf<T>& tails) {
  return {select(time > 0, tails.lower, T(-infinity)), select(time > 0, tails.upper, T(0))};
}

// From one tail, which must not be close to 1 unless its logarithm has all its digits.
template <LaneNumber T>
LogCdf<T> with_other_tail(Lanes::Mask is_lower, const T& tail) {
  const T given = finite_or_impossible(tail);
  const T other = select(tail == -infinity, T(0), finite_or_impossible(log1m_exp(tail)));
  return {select(is_lower, given, other), select(is_lower, other, given)};
}

// The slope of log(M), where M(x) = normal_cdf(-x) / normal_density(x) is Mills's ratio, and its own slope.
inline WithSlope<Lanes> mills_log_slope(Lanes x) {
  Lanes far = 0;  // Laplace's continued fraction, as the hazard all but cancels against a large x
  for (int k = 8; k > 0; --k) far = k / (x + far);
  const Lanes hazard = -normal_log_tails(x).upper.slope;
  const Lanes slope = select(x > 30, -far, x - hazard);
  return {slope, 1 + hazard * slope};
}

// log(M(x + gap) / M(x)), for a positive gap.
template <LaneNumber T>
T log_mills_quotient(const T& start, const T& width) {
  const Lanes x = value_of(start), gap = value_of(width), end = x + gap;
  // Below zero, log(M) also holds half the square, which is subtracted on paper.
  const auto rest = [](Lanes at) { return select(at < 0, normal_log_cdf(-at), log(scaled_normal_tail(at))); };
  Lanes value = rest(end) - rest(x) + select(end < 0, gap * (x + 0.5 * gap), -0.5 * square(at_most(x, 0)));
  const Lanes by_gap = mills_log_slope(end).value;
  Lanes by_x = by_gap - mills_log_slope(x).value;

  // Across a narrow gap the differences cancel, so the slope is integrated by Gauss's rule of two points.
  const Lanes::Mask narrow = gap < 2e-3 * at_least(x, 1);
  if (any(narrow)) {
    constexpr double node = 0.5 - 0.5 * std::numbers::inv_sqrt3;
    const WithSlope<Lanes> first = mills_log_slope(x + node * gap),
                           second = mills_log_slope(end - node * gap);
    value = select(narrow, 0.5 * gap * (first.value + second.value), value);
    by_x = select(narrow, 0.5 * gap * (first.slope + second.slope), by_x);
  }
  return chain_both(value, start, by_x, width, by_gap);
}

// The form that the inverse Gaussian and the ex-Gaussian share. With q = M(x + gap) / M(x), the lower tail is
// normal_cdf(x) + normal_cdf(-x) q and the upper normal_cdf(-x) (1 - q).
template <LaneNumber T>
LogCdf<T> mills_log_cdf(const T& x, const T& gap) {
  const LogCdf<T> normal = sigmoid_log_cdf(Link::probit, x);
  const T log_q = log_mills_quotient(x, gap);
  const T upper = normal.upper + log1m_exp(log_q);
  const Lanes::Mask lower_is_small = upper > -std::numbers::ln2;
  return with_other_tail(lower_is_small,
                         select(lower_is_small, log_sum_exp(normal.lower, normal.upper + log_q), upper));
}

}  // namespace lindley::detail
