// Elementary functions of Lanes, good to a few units in the last place, under the names they have for
// doubles. They are written by hand because they win: with AVX2, exp and log take 3/4 of the time of
// Highway 1.0's and under half that of xsimd 8's. benchmarks/kernels.cpp compares them with Eigen's.
#pragma once

#include <array>
#include <bit>
#include <cmath>
#include <concepts>
#include <cstddef>
#include <numbers>

#include "lindley/core/special.hpp"
#include "lindley/detail/simd/lane_bits.hpp"

namespace lindley {

// With these, one generic body serves double, Lanes and Dual.
using std::abs, std::sqrt, std::exp, std::expm1, std::log, std::log1p, std::pow;
using std::sin, std::cos, std::tanh, std::erf, std::erfc;

inline bool any(bool condition) { return condition; }
inline bool all(bool condition) { return condition; }
inline double select(bool condition, double if_true, double if_false) {
  return condition ? if_true : if_false;
}
inline double square(double x) { return x * x; }
LINDLEY_HOT Lanes square(Lanes x) { return x * x; }

// NaN if either argument is.
inline double min(double a, double b) { return std::isnan(b) || b < a ? b : a; }
inline double max(double a, double b) { return std::isnan(b) || b > a ? b : a; }
LINDLEY_HOT Lanes::Mask is_nan(Lanes x) { return ~(x <= infinity); }
LINDLEY_HOT Lanes min(Lanes a, Lanes b) { return select(is_nan(b), b, detail::at_most(a, b)); }
LINDLEY_HOT Lanes max(Lanes a, Lanes b) { return select(is_nan(b), b, detail::at_least(a, b)); }

namespace detail {

// Lowest power first. Estrin's scheme, whose short dependency chains keep the vector units busy.
template <std::size_t Size, std::size_t First = 0, std::size_t Count = Size, std::semiregular Register,
          std::floating_point Number>
LINDLEY_HOT Register polynomial(Register x, const std::array<Number, Size>& coefficients) {
  static_assert(Count <= 16);
  if constexpr (Count == 1) {
    return coefficients[First] - Register{};
  } else {
    constexpr std::size_t half = std::bit_floor(Count - 1);
    Register power = x;
    if constexpr (half >= 2) power *= power;
    if constexpr (half >= 4) power *= power;
    if constexpr (half >= 8) power *= power;
    return polynomial<Size, First + half, Count - half>(x, coefficients) * power +
           polynomial<Size, First, half>(x, coefficients);
  }
}

// The high part has so few bits that its product with an exponent is exact.
inline constexpr double ln2_high = 0x1.62e42feep-1;
inline constexpr double ln2_low = 0x1.a39ef35793c76p-33;

// x = exponent * log(2) + remainder, with the remainder as small as can be.
struct ExpSplit {
  Lanes remainder, exponent;
};

LINDLEY_HOT ExpSplit split_for_exp(Lanes x) {
  const Lanes k = multiply_add(x, std::numbers::log2e, integer_rounder) - integer_rounder;
  return {multiply_add(k, -ln2_low, multiply_add(k, -ln2_high, x)), k};
}

LINDLEY_HOT Lanes expm1_of_remainder(Lanes r) {
  // Chebyshev fit to (exp(r) - 1 - r) / r^2 for |r| <= log(2) / 2.
  constexpr std::array fit{0.5000000000000001,     0.16666666666666669,    0.04166666666662404,
                           0.008333333333330055,   0.0013888888917258759,  0.00019841269863088255,
                           2.4801521225986432e-05, 2.7557268406190795e-06, 2.7620121717381933e-07,
                           2.51004110820149e-08};
  return multiply_add(polynomial(r.value, fit), r * r, r);
}

// Beyond these arguments the exponential rounds to zero or overflows anyway.
LINDLEY_HOT Lanes within_exp_range(Lanes x) { return at_most(at_least(x, -750), 750); }

// exp(high + low), for `high` within 1300 of zero and a small correction `low`.
LINDLEY_HOT Lanes exp_of_sum(Lanes high, Lanes low) {
  const auto [remainder, exponent] = split_for_exp(high);
  return times_power_of_two(1 + expm1_of_remainder(remainder + low), exponent);
}

// With s = (m - 1) / (m + 1), log(m) = s * (2 + s^2 * this). A Chebyshev fit, for a split mantissa m.
LINDLEY_HOT Lanes log_series(Lanes s_squared) {
  constexpr std::array fit{0.666666666666667,   0.3999999999989945,  0.28571428626001427, 0.22222211130560726,
                           0.18182889433757515, 0.15331711346672997, 0.14616576421644387};
  return polynomial(s_squared.value, fit);
}

// log((1 + fraction) * 2^exponent)
LINDLEY_HOT Lanes log_of_split(Lanes fraction, Lanes exponent) {
  const Lanes s = fraction / (2 + fraction);
  const Lanes s_squared = s * s;
  return multiply_add(s, multiply_add(log_series(s_squared), s_squared, 2), exponent * std::numbers::ln2);
}

}  // namespace detail

LINDLEY_HOT Lanes exp(Lanes x) {
  const auto [remainder, exponent] = detail::split_for_exp(detail::within_exp_range(x));
  return detail::times_power_of_two(1 + detail::expm1_of_remainder(remainder), exponent);
}

LINDLEY_HOT Lanes expm1(Lanes x) {
  const auto [remainder, exponent] = detail::split_for_exp(detail::at_most(detail::at_least(x, -40), 750));
  const Lanes scaled = detail::expm1_of_remainder(remainder) + (1 - detail::times_power_of_two(1, -exponent));
  return select(x == 0, x, detail::times_power_of_two(scaled, exponent));
}

LINDLEY_HOT Lanes log(Lanes x) {
  const auto [mantissa, exponent] = detail::split_binary(x);
  return detail::log_of_split(mantissa - 1, exponent);
}

LINDLEY_HOT Lanes log1p(Lanes x) {
  // The rounding of 1 + x matters only near 1, where x itself is the fraction.
  const auto [mantissa, exponent] = detail::split_binary(1 + x);
  const Lanes result = detail::log_of_split(select((exponent == 0) & (x > -1), x, mantissa - 1), exponent);
  return select(abs(x) < 0x1p-54, x, result);
}

LINDLEY_HOT Lanes inv_logit(Lanes x) {
  const Lanes odds = exp(-abs(x));
  return select(x < 0, odds, 1) / (1 + odds);
}

LINDLEY_HOT Lanes logit(Lanes p) { return log(p / (1 - p)); }
LINDLEY_HOT Lanes log1p_exp(Lanes x) { return detail::at_least(x, 0) + log1p(exp(-abs(x))); }

// The error grows with |exponent| past about 50, where the last bit of the base matters far more.
LINDLEY_INLINE Lanes pow(Lanes base, Lanes exponent);
LINDLEY_INLINE Lanes log1m_exp(Lanes x);
LINDLEY_INLINE Lanes log_sum_exp(Lanes a, Lanes b);
LINDLEY_INLINE Lanes tanh(Lanes x);
LINDLEY_INLINE Lanes sin(Lanes x);
LINDLEY_INLINE Lanes cos(Lanes x);

}  // namespace lindley

#ifndef LINDLEY_PRECOMPILED
#include "lindley/detail/simd/lane_math.ipp"
#endif
