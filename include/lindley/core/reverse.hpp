// Numbers that record a calculation on a tape, for its gradient in any number of inputs.
//
// A number x carries a slot s of the tape and the weight dx/ds. A function of one number, or of a number and
// constants, only rescales that weight. So a node is recorded just where two numbers that vary meet, which is
// what expression templates would gain, and yet every result has one type, so `auto` is safe.
#pragma once

#include <algorithm>
#include <cmath>
#include <concepts>

#include "lindley/core/dual.hpp"
#include "lindley/detail/linalg/adjoint_tape.hpp"

namespace lindley {

// In place of a count of partials.
inline constexpr int on_tape = -1;

// Being a Dual, it has every function that is written with `chain`. It is valid until its tape begins again,
// and numbers of one tape belong to one thread.
template <>
struct Dual<double, on_tape> {
  // It names no `Condition`, so that the `select` of dual.hpp doesn't apply.
  static constexpr int size = on_tape;

  double value = 0;

  Dual() = default;
  template <std::convertible_to<double> Number>
  LINDLEY_HOT Dual(Number constant) : value(static_cast<double>(constant)) {}

  // Input number `index` of a tape that has begun.
  static Dual variable(double value, detail::AdjointTape& tape, Index index) {
    return {value, 1, &tape, static_cast<detail::AdjointTape::Slot>(index)};
  }

  // Its derivatives in all the inputs of its tape. That uses the tape up.
  void gradient(std::span<double> slopes) const {
    if (tape_ == nullptr) return std::fill(slopes.begin(), slopes.end(), 0.0);
    tape_->sweep(slot_, weight_, slopes);
  }

  // The chain rule: a function of this number, given its value and derivative here.
  [[nodiscard]] LINDLEY_HOT Dual chain(double result, double slope) const {
    return {result, slope * weight_, tape_, slot_};
  }
  LINDLEY_HOT static Dual chain(double result, const Dual& a, double by_a, const Dual& b, double by_b) {
    if (b.tape_ == nullptr) return a.chain(result, by_a);
    if (a.tape_ == nullptr) return b.chain(result, by_b);
    return {result, 1, a.tape_, a.tape_->record(a.slot_, by_a * a.weight_, b.slot_, by_b * b.weight_)};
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
    const double ratio = a.value / b.value;
    const double inverse = 1 / b.value;
    return chain(ratio, a, inverse, b, -ratio * inverse);
  }

  LINDLEY_HOT Dual& operator+=(const Dual& x) { return *this = *this + x; }
  LINDLEY_HOT Dual& operator-=(const Dual& x) { return *this = *this - x; }
  LINDLEY_HOT Dual& operator*=(const Dual& x) { return *this = *this * x; }
  LINDLEY_HOT Dual& operator/=(const Dual& x) { return *this = *this / x; }

  LINDLEY_HOT friend bool operator<(const Dual& a, const Dual& b) { return a.value < b.value; }
  LINDLEY_HOT friend bool operator<=(const Dual& a, const Dual& b) { return a.value <= b.value; }
  LINDLEY_HOT friend bool operator>(const Dual& a, const Dual& b) { return a.value > b.value; }
  LINDLEY_HOT friend bool operator>=(const Dual& a, const Dual& b) { return a.value >= b.value; }
  LINDLEY_HOT friend bool operator==(const Dual& a, const Dual& b) { return a.value == b.value; }

 private:
  LINDLEY_HOT Dual(double result, double weight, detail::AdjointTape* tape, detail::AdjointTape::Slot slot)
      : value(result), weight_(weight), tape_(tape), slot_(slot) {}

  double weight_ = 0;
  detail::AdjointTape* tape_ = nullptr;  // a constant has none
  detail::AdjointTape::Slot slot_ = 0;
};

using Reverse = Dual<double, on_tape>;

namespace detail {

// The chain rule, where an operand with a slope of zero drops out even if its own derivatives are infinite.
inline Reverse chain_unless_flat(double result, const Reverse& a, double by_a, const Reverse& b,
                                 double by_b) {
  return Reverse::chain(result, by_a == 0 ? Reverse() : a, by_a, by_b == 0 ? Reverse() : b, by_b);
}

}  // namespace detail

// These three replace the forms of dual.hpp that read the partials, and keep their rules.

template <class A, class B, DualNumber D = detail::EitherDual<A, B>>
requires std::same_as<D, Reverse> LINDLEY_HOT D select(bool condition, const A& if_true, const B& if_false) {
  return condition ? D(if_true) : D(if_false);
}

// A base of exactly zero is taken not to move, as when it has a factor from the data.
template <class A, class B, DualNumber D = detail::EitherDual<A, B>>
requires std::same_as<D, Reverse> D pow(const A& base, const B& exponent) {
  const D a(base);
  const D b(exponent);
  const double power = std::pow(a.value, b.value);
  if (a.value == 0) return b.value == 1 ? a : D(power);
  const double by_a =
      std::isnormal(power) ? b.value * power / a.value : b.value * std::pow(a.value, b.value - 1);
  if constexpr (DualNumber<B>) {
    return detail::chain_unless_flat(power, a, by_a, b, detail::times_unless_zero(power, std::log(a.value)));
  } else {
    return a.chain(power, by_a);
  }
}

template <class A, class B, DualNumber D = detail::EitherDual<A, B>>
requires std::same_as<D, Reverse> D log_sum_exp(const A& first, const B& second) {
  const D a(first);
  const D b(second);
  const double odds = a == b ? 1 : std::exp(-std::abs(a.value - b.value));  // also between two infinities
  const double greater = 1 / (1 + odds), lesser = odds * greater;
  return detail::chain_unless_flat(std::max(a.value, b.value) + std::log1p(odds), a, a > b ? greater : lesser,
                                   b, a > b ? lesser : greater);
}

// Choice models spend most of their time in these two, so value and slope share one exponential, and no
// branch depends on the sign.

template <DualNumber D>
requires std::same_as<D, Reverse> LINDLEY_HOT D inv_logit(const D& x) {
  const double odds = std::exp(-std::abs(x.value));
  const double inverse = 1 / (1 + odds);
  return x.chain(std::max(odds, std::copysign(1.0, x.value)) * inverse, odds * inverse * inverse);
}

template <DualNumber D>
requires std::same_as<D, Reverse> LINDLEY_HOT D log1p_exp(const D& x) {
  const double odds = std::exp(-std::abs(x.value));
  const double total = 1 + odds, inverse = 1 / total;
  // log1p(odds), in half the time: the second term restores what the sum rounded away.
  const double excess = std::log(total) + (odds - (total - 1)) * inverse;
  return x.chain(std::max(x.value, 0.0) + excess, std::max(odds, std::copysign(1.0, x.value)) * inverse);
}

}  // namespace lindley
