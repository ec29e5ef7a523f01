// Numbers that carry their derivatives with respect to N inputs through a calculation.
#pragma once

#include <array>
#include <concepts>
#include <numbers>
#include <type_traits>

#include "lindley/detail/simd/lane_special.hpp"

// Unrolled, the partials of a small Dual stay in registers.
#define LINDLEY_UNROLL _Pragma("GCC unroll 8")

namespace lindley {

template <class T>
concept PlainNumber = std::same_as<T, double> || std::same_as<T, Lanes>;

// Write `exp(x)` or `lindley::exp(x)`, not `std::exp(x)`.
template <PlainNumber Scalar, int N>
struct Dual {
  using Condition = decltype(Scalar{} < Scalar{});

  static constexpr int size = N;

  Scalar value{};
  std::array<Scalar, N> partials{};

  Dual() = default;
  // Without AVX-512, g++ 12 would copy 16 bytes at a time, and every wider load of the copy would stall. That
  // halves the speed of most families.
  LINDLEY_HOT Dual(const Dual& other) : value(other.value) {
    LINDLEY_UNROLL for (int i = 0; i < N; ++i) partials[i] = other.partials[i];
  }
  LINDLEY_HOT Dual& operator=(const Dual& other) {
    value = other.value;
    LINDLEY_UNROLL for (int i = 0; i < N; ++i) partials[i] = other.partials[i];
    return *this;
  }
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
};

template <class T>
concept DualNumber = std::same_as<T, Dual<decltype(T::value), T::size>>;

// What the density of a family is written for.
template <class T>
concept LaneNumber = std::same_as<T, Lanes> ||(DualNumber<T>&& std::same_as<decltype(T::value), Lanes>);

// For generic code that has a function's value and slope at hand, whether or not derivatives are wanted.
LINDLEY_HOT Lanes value_of(Lanes x) { return x; }
inline double value_of(double x) { return x; }
template <DualNumber D>
LINDLEY_HOT auto value_of(const D& x) {
  return x.value;
}

LINDLEY_HOT Lanes chain(Lanes /*argument*/, const WithSlope<Lanes>& result) { return result.value; }
template <DualNumber D>
LINDLEY_HOT D chain(const D& argument, const WithSlope<Lanes>& result) {
  if constexpr (LaneNumber<D>) {
    return argument.chain(result.value, result.slope);
  } else {
    return argument.chain(result.value[0], result.slope[0]);
  }
}

namespace detail {

// The type of a Dual operand, when the other may be a constant.
template <class A, class B>
requires DualNumber<A> || DualNumber<B>
using EitherDual = std::conditional_t<DualNumber<A>, A, B>;

template <PlainNumber Scalar>
LINDLEY_HOT Scalar times_unless_zero(Scalar weight, Scalar x) {
  return select(weight == 0, Scalar(0), weight * x);
}

template <PlainNumber Scalar>
LINDLEY_HOT Scalar logistic_density(Scalar x) {
  const Scalar odds = exp(-abs(x));
  const Scalar inverse = 1 / (1 + odds);
  return odds * inverse * inverse;
}

}  // namespace detail

// Nothing of the side that is not kept gets through, not even a NaN.
template <class A, class B, DualNumber D = detail::EitherDual<A, B>>
LINDLEY_HOT D select(typename D::Condition condition, const A& if_true, const B& if_false) {
  const D kept(if_true);
  D out(if_false);
  out.value = select(condition, kept.value, out.value);
  LINDLEY_UNROLL for (int i = 0; i < D::size; ++i) {
    out.partials[i] = select(condition, kept.partials[i], out.partials[i]);
  }
  return out;
}

template <class A, class B, DualNumber D = detail::EitherDual<A, B>>
LINDLEY_HOT D min(const A& a, const B& b) {
  return select(a < b, a, b).chain(min(D(a).value, D(b).value), 1);
}

template <class A, class B, DualNumber D = detail::EitherDual<A, B>>
LINDLEY_HOT D max(const A& a, const B& b) {
  return select(a > b, a, b).chain(max(D(a).value, D(b).value), 1);
}

// At a base of zero, an operand that does not move adds nothing to the derivative.
template <class A, class B, DualNumber D = detail::EitherDual<A, B>>
D pow(const A& base, const B& exponent) {
  using detail::times_unless_zero;
  const D a(base);
  const D b(exponent);
  D out(pow(a.value, b.value));
  const auto by_a = times_unless_zero(b.value, pow(a.value, b.value - 1));
  const auto by_b = times_unless_zero(out.value, log(a.value));
  for (int i = 0; i < D::size; ++i) {
    out.partials[i] = times_unless_zero(a.partials[i], by_a) + times_unless_zero(b.partials[i], by_b);
  }
  return out;
}

// A term of minus infinity drops out, whatever its partials.
template <class A, class B, DualNumber D = detail::EitherDual<A, B>>
D log_sum_exp(const A& first, const B& second) {
  using detail::times_unless_zero;
  const D a(first);
  const D b(second);
  D out(log_sum_exp(a.value, b.value));
  const auto lead = select(a == b, 0, a.value - b.value);
  const auto by_a = inv_logit(lead);
  const auto by_b = inv_logit(-lead);
  for (int i = 0; i < D::size; ++i) {
    out.partials[i] = times_unless_zero(by_a, a.partials[i]) + times_unless_zero(by_b, b.partials[i]);
  }
  return out;
}

template <DualNumber D>
LINDLEY_HOT D abs(const D& x) {
  return select(x < 0, -x, x);
}

template <DualNumber D>
LINDLEY_HOT D square(const D& x) {
  return x.chain(square(x.value), 2 * x.value);
}

template <DualNumber D>
LINDLEY_HOT D sqrt(const D& x) {
  const auto root = sqrt(x.value);
  return x.chain(root, 0.5 / root);
}

template <DualNumber D>
LINDLEY_HOT D exp(const D& x) {
  const auto result = exp(x.value);
  return x.chain(result, result);
}

template <DualNumber D>
LINDLEY_HOT D expm1(const D& x) {
  return x.chain(expm1(x.value), exp(x.value));
}

template <DualNumber D>
LINDLEY_HOT D log(const D& x) {
  return x.chain(log(x.value), 1 / x.value);
}

template <DualNumber D>
LINDLEY_HOT D log1p(const D& x) {
  return x.chain(log1p(x.value), 1 / (1 + x.value));
}

template <DualNumber D>
D sin(const D& x) {
  return x.chain(sin(x.value), cos(x.value));
}

template <DualNumber D>
D cos(const D& x) {
  return x.chain(cos(x.value), -sin(x.value));
}

template <DualNumber D>
D tanh(const D& x) {
  return x.chain(tanh(x.value), 4 * detail::logistic_density(2 * x.value));
}

template <DualNumber D>
LINDLEY_HOT D inv_logit(const D& x) {
  return x.chain(inv_logit(x.value), detail::logistic_density(x.value));
}

template <DualNumber D>
LINDLEY_HOT D logit(const D& x) {
  return x.chain(logit(x.value), 1 / (x.value * (1 - x.value)));
}

template <DualNumber D>
LINDLEY_HOT D log1p_exp(const D& x) {
  return x.chain(log1p_exp(x.value), inv_logit(x.value));
}

template <DualNumber D>
D log1m_exp(const D& x) {
  return x.chain(log1m_exp(x.value), -1 / expm1(-x.value));
}

template <DualNumber D>
D erf(const D& x) {
  return x.chain(erf(x.value), 2 * std::numbers::inv_sqrtpi * exp(-square(x.value)));
}

template <DualNumber D>
D erfc(const D& x) {
  return x.chain(erfc(x.value), -2 * std::numbers::inv_sqrtpi * exp(-square(x.value)));
}

template <DualNumber D>
D normal_cdf(const D& x) {
  const Tails tails = normal_tails(x.value);
  return chain(x, {tails.lower, tails.density});
}

template <DualNumber D>
D normal_log_cdf(const D& x) {
  return chain(x, normal_log_tails(x.value).lower);
}

template <DualNumber D>
D log_gamma(const D& x) {
  return chain(x, log_gamma_and_digamma(x.value));
}

}  // namespace lindley
