// Numbers that carry their derivatives with respect to N inputs through a calculation.
#pragma once

#include <array>
#include <concepts>
#include <numbers>

#include "lindley/core/lane_special.hpp"

// Unrolled, the partials of a small Dual stay in registers.
#define LINDLEY_UNROLL _Pragma("GCC unroll 8")

namespace lindley {

template <class T>
concept PlainNumber = std::same_as<T, double> || std::same_as<T, Lanes>;

// Its functions are found through their arguments: write `exp(x)`, with no namespace.
template <PlainNumber Scalar, int N>
struct Dual {
  using Condition = decltype(Scalar{} < Scalar{});

  Scalar value{};
  std::array<Scalar, N> partials{};

  Dual() = default;
  template <std::convertible_to<Scalar> Number>
  LINDLEY_HOT Dual(Number constant) : value(constant) {}

  // Input number `index`.
  LINDLEY_HOT static Dual variable(Scalar value, int index) {
    Dual result(value);
    result.partials[index] = 1;
    return result;
  }

  // The chain rule: a function of this number, given its value and derivative here.
  [[nodiscard]] LINDLEY_HOT Dual chain(Scalar result, Scalar slope) const {
    Dual out(result);
    LINDLEY_UNROLL for (int i = 0; i < N; ++i) out.partials[i] = slope * partials[i];
    return out;
  }
  LINDLEY_HOT static Dual chain(Scalar result, const Dual& a, Scalar by_a, const Dual& b, Scalar by_b) {
    Dual out(result);
    LINDLEY_UNROLL for (int i = 0; i < N; ++i) out.partials[i] = by_a * a.partials[i] + by_b * b.partials[i];
    return out;
  }

  LINDLEY_HOT friend Dual operator-(const Dual& x) { return x.chain(-x.value, -1); }
  LINDLEY_HOT friend Dual operator+(const Dual& a, const Dual& b) {
    return chain(a.value + b.value, a, 1, b, 1);
  }
  LINDLEY_HOT friend Dual operator-(const Dual& a, const Dual& b) {
    return chain(a.value - b.value, a, 1, b, -1);
  }
  LINDLEY_HOT friend Dual operator*(const Dual& a, const Dual& b) {
    return chain(a.value * b.value, a, b.value, b, a.value);
  }
  LINDLEY_HOT friend Dual operator/(const Dual& a, const Dual& b) {
    const Scalar ratio = a.value / b.value;
    const Scalar inverse = 1 / b.value;
    return chain(ratio, a, inverse, b, -ratio * inverse);
  }

  // A constant operand has no partials to multiply.
  template <std::convertible_to<Scalar> Number>
  LINDLEY_HOT friend Dual operator+(const Dual& a, Number b) {
    return a.chain(a.value + Scalar(b), 1);
  }
  template <std::convertible_to<Scalar> Number>
  LINDLEY_HOT friend Dual operator+(Number a, const Dual& b) {
    return b + a;
  }
  template <std::convertible_to<Scalar> Number>
  LINDLEY_HOT friend Dual operator-(const Dual& a, Number b) {
    return a.chain(a.value - Scalar(b), 1);
  }
  template <std::convertible_to<Scalar> Number>
  LINDLEY_HOT friend Dual operator-(Number a, const Dual& b) {
    return b.chain(Scalar(a) - b.value, -1);
  }
  template <std::convertible_to<Scalar> Number>
  LINDLEY_HOT friend Dual operator*(const Dual& a, Number b) {
    return a.chain(a.value * Scalar(b), Scalar(b));
  }
  template <std::convertible_to<Scalar> Number>
  LINDLEY_HOT friend Dual operator*(Number a, const Dual& b) {
    return b * a;
  }
  template <std::convertible_to<Scalar> Number>
  LINDLEY_HOT friend Dual operator/(const Dual& a, Number b) {
    return a.chain(a.value / Scalar(b), 1 / Scalar(b));
  }
  template <std::convertible_to<Scalar> Number>
  LINDLEY_HOT friend Dual operator/(Number a, const Dual& b) {
    const Scalar inverse = 1 / b.value;
    return b.chain(Scalar(a) * inverse, -Scalar(a) * inverse * inverse);
  }

  LINDLEY_HOT Dual& operator+=(const Dual& x) { return *this = *this + x; }
  LINDLEY_HOT Dual& operator-=(const Dual& x) { return *this = *this - x; }
  LINDLEY_HOT Dual& operator*=(const Dual& x) { return *this = *this * x; }
  LINDLEY_HOT Dual& operator/=(const Dual& x) { return *this = *this / x; }

  LINDLEY_HOT friend Condition operator<(const Dual& a, const Dual& b) { return a.value < b.value; }
  LINDLEY_HOT friend Condition operator<=(const Dual& a, const Dual& b) { return a.value <= b.value; }
  LINDLEY_HOT friend Condition operator>(const Dual& a, const Dual& b) { return a.value > b.value; }
  LINDLEY_HOT friend Condition operator>=(const Dual& a, const Dual& b) { return a.value >= b.value; }
  LINDLEY_HOT friend Condition operator==(const Dual& a, const Dual& b) { return a.value == b.value; }
  LINDLEY_HOT friend Condition operator!=(const Dual& a, const Dual& b) { return a.value != b.value; }

  // Nothing of the side that is not kept gets through, not even a NaN.
  LINDLEY_HOT friend Dual select(Condition condition, const Dual& if_true, const Dual& if_false) {
    Dual out(lindley::select(condition, if_true.value, if_false.value));
    LINDLEY_UNROLL for (int i = 0; i < N; ++i) {
      out.partials[i] = lindley::select(condition, if_true.partials[i], if_false.partials[i]);
    }
    return out;
  }
  LINDLEY_HOT friend Dual abs(const Dual& x) { return select(x < 0, -x, x); }
  LINDLEY_HOT friend Dual min(const Dual& a, const Dual& b) {
    return select(a < b, a, b).chain(lindley::min(a.value, b.value), 1);
  }
  LINDLEY_HOT friend Dual max(const Dual& a, const Dual& b) { return -min(-a, -b); }

  LINDLEY_HOT friend Dual square(const Dual& x) { return x.chain(x.value * x.value, 2 * x.value); }
  LINDLEY_HOT friend Dual sqrt(const Dual& x) {
    const Scalar root = sqrt(x.value);
    return x.chain(root, 0.5 / root);
  }
  LINDLEY_HOT friend Dual exp(const Dual& x) {
    const Scalar result = exp(x.value);
    return x.chain(result, result);
  }
  LINDLEY_HOT friend Dual expm1(const Dual& x) { return x.chain(expm1(x.value), exp(x.value)); }
  LINDLEY_HOT friend Dual log(const Dual& x) { return x.chain(log(x.value), 1 / x.value); }
  LINDLEY_HOT friend Dual log1p(const Dual& x) { return x.chain(log1p(x.value), 1 / (1 + x.value)); }

  // At a base of zero, an operand that does not move adds nothing to the derivative.
  friend Dual pow(const Dual& base, const Dual& exponent) {
    Dual out(pow(base.value, exponent.value));
    const Scalar by_base = times(exponent.value, pow(base.value, exponent.value - 1));
    const Scalar by_exponent = times(out.value, log(base.value));
    for (int i = 0; i < N; ++i) {
      out.partials[i] = times(base.partials[i], by_base) + times(exponent.partials[i], by_exponent);
    }
    return out;
  }

  friend Dual sin(const Dual& x) { return x.chain(sin(x.value), cos(x.value)); }
  friend Dual cos(const Dual& x) { return x.chain(cos(x.value), -sin(x.value)); }
  friend Dual tanh(const Dual& x) { return x.chain(tanh(x.value), 4 * logistic_density(2 * x.value)); }

  LINDLEY_HOT friend Dual inv_logit(const Dual& x) {
    return x.chain(inv_logit(x.value), logistic_density(x.value));
  }
  LINDLEY_HOT friend Dual logit(const Dual& p) {
    return p.chain(logit(p.value), 1 / (p.value * (1 - p.value)));
  }
  LINDLEY_HOT friend Dual log1p_exp(const Dual& x) { return x.chain(log1p_exp(x.value), inv_logit(x.value)); }
  friend Dual log1m_exp(const Dual& x) { return x.chain(log1m_exp(x.value), -1 / expm1(-x.value)); }
  // A term of minus infinity drops out, whatever its partials.
  friend Dual log_sum_exp(const Dual& a, const Dual& b) {
    Dual out(log_sum_exp(a.value, b.value));
    const Scalar lead = lindley::select(a.value == b.value, Scalar(0), a.value - b.value);
    const Scalar by_a = inv_logit(lead);
    const Scalar by_b = inv_logit(-lead);
    for (int i = 0; i < N; ++i) out.partials[i] = times(by_a, a.partials[i]) + times(by_b, b.partials[i]);
    return out;
  }

  friend Dual erf(const Dual& x) { return x.chain(erf(x.value), erf_slope(x.value)); }
  friend Dual erfc(const Dual& x) { return x.chain(erfc(x.value), -erf_slope(x.value)); }
  friend Dual normal_cdf(const Dual& z) {
    const Tails tails = normal_tails(z.value);
    return z.chain(WithSlope<Lanes>{tails.lower, tails.density});
  }
  friend Dual normal_log_cdf(const Dual& z) { return z.chain(normal_log_tails(z.value).lower); }
  friend Dual log_gamma(const Dual& x) { return x.chain(log_gamma_and_digamma(x.value)); }

  [[nodiscard]] LINDLEY_HOT Dual chain(const WithSlope<Lanes>& result) const {
    if constexpr (std::same_as<Scalar, Lanes>) {
      return chain(result.value, result.slope);
    } else {
      return chain(result.value[0], result.slope[0]);
    }
  }

 private:
  LINDLEY_HOT static Scalar times(Scalar weight, Scalar x) {
    return lindley::select(weight == 0, Scalar(0), weight * x);
  }
  LINDLEY_HOT static Scalar logistic_density(Scalar x) {
    const Scalar odds = exp(-abs(x));
    const Scalar inverse = 1 / (1 + odds);
    return odds * inverse * inverse;
  }
  static Scalar erf_slope(Scalar x) { return 2 * std::numbers::inv_sqrtpi * exp(-x * x); }
};

// For generic code that has a function's value and slope at hand, whether or not derivatives are wanted.
LINDLEY_HOT Lanes value_of(Lanes x) { return x; }
inline double value_of(double x) { return x; }
template <PlainNumber Scalar, int N>
LINDLEY_HOT Scalar value_of(const Dual<Scalar, N>& x) {
  return x.value;
}

LINDLEY_HOT Lanes chain(Lanes /*argument*/, const WithSlope<Lanes>& result) { return result.value; }
template <int N>
LINDLEY_HOT Dual<Lanes, N> chain(const Dual<Lanes, N>& argument, const WithSlope<Lanes>& result) {
  return argument.chain(result);
}

// What the density of a family is written for.
template <class T>
concept LaneNumber = std::same_as<T, Lanes> || std::same_as<decltype(T::value), Lanes>;

}  // namespace lindley
