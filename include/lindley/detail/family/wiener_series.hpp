// The density g(u, w) of the time u at which a Brownian motion without drift, started at w, leaves the
// interval from 0 to 1 at its lower end. It has two series (Navarro and Fuss 2009):
//   short times:  (2 pi u^3)^(-1/2) * sum over all whole k of y exp(-y^2 / (2 u)),  where y = w + 2 k,
//   long times:   pi * sum over k >= 1 of k sin(k pi w) q^(k^2),                    where q = exp(-pi^2 u /
//   2).
// For the upper end, w becomes 1 - w. Each series is cut off at a relative error below 1e-13.
#pragma once

#include <array>
#include <numbers>

#include "lindley/core/dual.hpp"

namespace lindley::detail {

// The two ranges overlap, so that a register of similar times mostly needs one series.
inline constexpr double wiener_long_from = 0.1;
inline constexpr double wiener_short_until = 0.2;

// g = factor * exp(exponent), and the derivatives of its logarithm.
struct WienerTerm {
  Lanes factor, exponent, by_u, by_w;
};

// For x from -700 to 700, which spares exp its checks.
LINDLEY_HOT Lanes exp_of_moderate(Lanes x) {
  const auto [remainder, exponent] = split_for_exp(x);
  return from_bits(bits_of(1 + expm1_of_remainder(remainder)) + (bits_of(exponent + integer_rounder) << 52));
}

// sin(pi x) for |x| <= 1/2, by its Taylor series.
LINDLEY_HOT Lanes sin_pi_of_small(Lanes x) {
  constexpr auto series = [] {
    std::array<double, 11> terms{std::numbers::pi};
    for (int k = 1; k < 11; ++k) terms[k] = -terms[k - 1] * terms[0] * terms[0] / (2 * k * (2 * k + 1));
    return terms;
  }();
  return x * polynomial(x.value * x.value, series);
}

// Both series at one starting point, which is given with its complement so that either may be tiny.
class WienerSeries {
 public:
  LINDLEY_HOT WienerSeries(Lanes w, Lanes complement)
      : w_(w), complement_(complement), near_an_end_(any(at_most(w, complement) < 1e-3)) {
    const Lanes cosine = sin_pi_of_small(0.5 - w);
    std::array<Lanes, 2> sines{0, sin_pi_of_small(at_most(w, complement))}, cosines{1, cosine};
    LINDLEY_UNROLL for (int k = 1; k <= long_terms; ++k) {
      const double angle = k * std::numbers::pi;
      long_[k - 1] = {angle * sines[1], -0.5 * angle * angle * angle * sines[1], angle * angle * cosines[1]};
      sines = {sines[1], 2 * cosine * sines[1] - sines[0]};
      cosines = {cosines[1], 2 * cosine * cosines[1] - cosines[0]};
    }
  }

  // A time with the exponentials that it needs. Taking those of many times first, and then their sums, lets
  // the processor overlap the times' long chains of steps.
  struct Time {
    Lanes u, q, r, a, b;  // r = 1 / u
    Lanes::Mask upper;
    bool has_short, has_long;
  };

  LINDLEY_HOT void prepare(Lanes u, Lanes::Mask upper, Time& time) const {
    const bool has_short = any(u < wiener_long_from), has_long = !has_short || any(u > wiener_short_until);
    time.u = u;
    time.upper = upper;
    time.has_short = has_short;
    time.has_long = has_long;
    // Past these limits the later terms no longer count, and their powers would underflow.
    if (has_long) time.q = exp_of_moderate(at_least(-long_decay * u, -15));
    if (!has_short) return;
    const Lanes r = 1 / u;
    time.r = r;
    time.a = exp_of_moderate(at_least(-2 * select(upper, w_, complement_) * r, -60));
    time.b = exp_of_moderate(at_least(-4 * select(upper, complement_, w_) * r, -60));
  }

  LINDLEY_HOT WienerTerm operator()(const Time& time) const {
    if (!time.has_short) return at_long_time(time);
    const Lanes w = select(time.upper, complement_, w_);
    WienerTerm early = near_an_end_ ? at_short_time_in_pairs(time.u, w, select(time.upper, w_, complement_))
                                    : at_short_time(time, w);
    early.by_w = select(time.upper, -early.by_w, early.by_w);
    if (!time.has_long) return early;
    const WienerTerm late = at_long_time(time);
    const Lanes::Mask is_long = time.u >= wiener_long_from;
    return {select(is_long, late.factor, early.factor), select(is_long, late.exponent, early.exponent),
            select(is_long, late.by_u, early.by_u), select(is_long, late.by_w, early.by_w)};
  }

 private:
  static constexpr double long_decay = std::numbers::pi * std::numbers::pi / 2;
  static constexpr int long_terms = 8;

  // Horner's rule in q^3, q^5, ... At the upper end every other sine changes sign, as if q did.
  [[nodiscard]] LINDLEY_HOT WienerTerm at_long_time(const Time& time) const {
    const Lanes q = time.q, q2 = q * q, q4 = q2 * q2;
    std::array<Lanes, long_terms - 1> powers;
    powers[0] = select(time.upper, -q, q) * q2;
    powers[1] = powers[0] * q2;
    LINDLEY_UNROLL for (int k = 2; k < long_terms - 1; ++k) powers[k] = powers[k - 2] * q4;
    auto [value, by_u, by_w] = long_[long_terms - 1];
    LINDLEY_UNROLL for (int k = long_terms - 2; k >= 0; --k) {
      value = multiply_add(value, powers[k], long_[k].value);
      by_u = multiply_add(by_u, powers[k], long_[k].by_u);
      by_w = multiply_add(by_w, powers[k], long_[k].by_w);
    }
    const Lanes inverse = 1 / value;
    return {value, -long_decay * time.u, by_u * inverse, by_w * inverse};
  }

  // The terms y = w, w - 2, w + 2, w - 4, whose exponentials are as 1 : a : a b : a^4 b.
  LINDLEY_HOT static WienerTerm at_short_time(const Time& time, Lanes w) {
    const Lanes r = time.r, a = time.a, b = time.b;
    std::array<Lanes, 4> sums{1, w, w * w, w * w * w};  // of the powers of y, times those
    const std::array<Lanes, 3> places{w - 2, w + 2, w - 4}, heights{a, a * b, square(a * a) * b};
    LINDLEY_UNROLL for (int k = 0; k < 3; ++k) {
      const Lanes y = places[k], y2 = y * y;
      sums = {sums[0] + heights[k], multiply_add(y, heights[k], sums[1]),
              multiply_add(y2, heights[k], sums[2]), multiply_add(y2 * y, heights[k], sums[3])};
    }
    const Lanes inverse = 1 / sums[1];
    return {sums[1] * (inv_sqrt_two_pi * r * sqrt(r)), -0.5 * w * w * r,
            r * (0.5 * r * sums[3] * inverse - 1.5), (sums[0] - r * sums[2]) * inverse};
  }

  // At a distance m from an end, the terms at |y| = n - m and n + m nearly cancel, so each such pair is added
  // on paper. n is even at the lower end and odd at the upper.
  [[gnu::noinline]] static WienerTerm at_short_time_in_pairs(Lanes u, Lanes w, Lanes complement) {
    using Number = Dual<Lanes, 2>;
    const Lanes::Mask low = w < complement;
    const Number r = Number::variable(1 / u, 0), m = Number::variable(at_most(w, complement), 1);
    const Lanes odd = select(low, 0, 1), sign = 1 - 2 * odd;
    Number total = select(low, m, 0.0);
    for (const double even : {2.0, 4.0}) {
      const Lanes n = even - odd;
      total += sign * exp(-0.5 * (n - odd) * (even - 2 * m) * r) * (2 * m + (n + m) * expm1(-2 * n * m * r));
    }
    const Lanes rate = r.value, by_r = total.partials[0] / total.value - 0.5 * w * w + 1.5 * u;
    return {total.value * (inv_sqrt_two_pi * rate * sqrt(rate)), -0.5 * w * w * rate, -rate * rate * by_r,
            sign * total.partials[1] / total.value - w * rate};
  }

  struct Coefficient {
    Lanes value, by_u, by_w;
  };

  Lanes w_, complement_;
  std::array<Coefficient, long_terms> long_;
  bool near_an_end_;
};

}  // namespace lindley::detail
