#pragma once

#include "lindley/detail/tape/steps.hpp"

#include <algorithm>
#include <array>

#include "lindley/core/dual.hpp"
#include "lindley/detail/simd/bessel.hpp"

namespace lindley::detail {

// A link of the chain rule. Zero beats infinity: a curve that is flat, or an input that cannot move, passes
// nothing on.
LINDLEY_HOT Lanes chain_product(Lanes a, Lanes b) { return select((a != 0) & (b != 0), a * b, 0); }

LINDLEY_HOT void deposit_adjoint(AdjointSink sink, Index at, Lanes amount) {
  if (sink.adjoints != nullptr) sink.adjoints[at] = sink.first ? amount : sink.adjoints[at] + amount;
}

template <TapeOperation Operation>
LINDLEY_HOT WithSlope<Lanes> unary_with_slope(Lanes u) {
  using Op = TapeOperation;
  const auto of_dual = [](const Dual<Lanes, 1>& y) { return WithSlope<Lanes>{y.value, y.partials[0]}; };
  const auto of_tails = [](const Tails& y) { return WithSlope<Lanes>{y.lower, y.density}; };
  const auto x = Dual<Lanes, 1>::variable(u, 0);
  if constexpr (Operation == Op::identity) return of_dual(x);
  if constexpr (Operation == Op::inverse) return of_dual(1 / x);
  if constexpr (Operation == Op::square) return of_dual(square(x));
  if constexpr (Operation == Op::sqrt) return of_dual(sqrt(x));
  if constexpr (Operation == Op::exp) return of_dual(exp(x));
  if constexpr (Operation == Op::expm1) return of_dual(expm1(x));
  if constexpr (Operation == Op::log) return of_dual(log(x));
  if constexpr (Operation == Op::log1p) return of_dual(log1p(x));
  if constexpr (Operation == Op::log1p_exp) return of_dual(log1p_exp(x));
  if constexpr (Operation == Op::log1m_exp) return of_dual(log1m_exp(x));
  if constexpr (Operation == Op::abs) return of_dual(abs(x));
  if constexpr (Operation == Op::inv_logit) return of_tails(logistic_tails(u));
  if constexpr (Operation == Op::logit) return of_dual(logit(x));
  if constexpr (Operation == Op::normal_cdf) return of_tails(normal_tails(u));
  if constexpr (Operation == Op::normal_log_cdf) return normal_log_tails(u).lower;
  if constexpr (Operation == Op::normal_quantile) {
    const Lanes z = lane_by_lane(u, normal_quantile);
    return {z, exp(0.5 * z * z + log_sqrt_two_pi)};
  }
  if constexpr (Operation == Op::erf) return of_dual(erf(x));
  if constexpr (Operation == Op::inv_cloglog) return of_tails(gumbel_tails(u));
  if constexpr (Operation == Op::sin) return of_dual(sin(x));
  if constexpr (Operation == Op::cos) return of_dual(cos(x));
  if constexpr (Operation == Op::atan)
    return {lane_by_lane(u, [](double each) { return std::atan(each); }), 1 / (1 + u * u)};
  if constexpr (Operation == Op::tanh) return of_dual(tanh(x));
  if constexpr (Operation == Op::log_gamma) return log_gamma_and_digamma(u);
  if constexpr (Operation == Op::log_bessel_i0) {
    const auto [value, slope] = log_bessel_i0_forms(abs(u)).plain;
    return {value, select(u < 0, -slope, slope)};
  }
}

template <TapeOperation Operation>
void unary_loop(UnaryOperands in, Lanes* values, Lanes* slopes) {
  Index cell = 0;
  for (std::size_t run = 0; run < in.run_lengths.size(); ++run) {
    const Lanes scale = in.scales[run];
    const Lanes offset = in.offsets[run];
    for (const Index end = cell + in.run_lengths[run]; cell < end; ++cell) {
      // So that exp(b * log(x)) is still 1 where b and x are both zero.
      const Lanes u = select(scale == 0, offset, multiply_add(scale, in.x[cell], offset));
      const auto [value, slope] = unary_with_slope<Operation>(u);
      values[cell] = value;
      if constexpr (Operation != TapeOperation::identity) slopes[cell] = slope;
    }
  }
}

template <TapeOperation Operation = TapeOperation::identity>
LINDLEY_HOT void dispatch_unary(TapeOperation operation, const UnaryOperands& in, Lanes* values,
                                Lanes* slopes) {
  if constexpr (is_unary(Operation)) {
    if (operation == Operation) return unary_loop<Operation>(in, values, slopes);
    dispatch_unary<static_cast<TapeOperation>(static_cast<int>(Operation) + 1)>(operation, in, values,
                                                                                slopes);
  }
}

LINDLEY_INLINE void forward_unary(TapeOperation operation, const UnaryOperands& in, Lanes* values,
                                  Lanes* slopes) {
  dispatch_unary(operation, in, values, slopes);
}

LINDLEY_INLINE double unary_value(TapeOperation operation, double x) {
  const std::array<Lanes, 3> in{x, 1, 0};
  Lanes value;
  Lanes slope;
  forward_unary(operation, {std::array{1}, &in[0], &in[1], &in[2]}, &value, &slope);
  return value[0];
}

LINDLEY_INLINE void reverse_unary(const UnaryOperands& in, const Lanes* slopes, const Lanes* adjoints,
                                  AdjointSink x, AdjointSink scales, AdjointSink offsets) {
  const Lanes* const inputs = in.x;
  Index cell = 0;
  for (Index run = 0; run < std::ssize(in.run_lengths); ++run) {
    const Lanes scale = in.scales[run];
    Lanes by_scale = 0;
    Lanes by_offset = 0;
    for (const Index end = cell + in.run_lengths[run]; cell < end; ++cell) {
      const Lanes adjoint = slopes == nullptr ? adjoints[cell] : chain_product(adjoints[cell], slopes[cell]);
      by_offset += adjoint;
      by_scale += chain_product(adjoint, inputs[cell]);
      if (x.adjoints != nullptr) deposit_adjoint(x, cell, chain_product(adjoint, scale));
    }
    deposit_adjoint(scales, run, by_scale);
    deposit_adjoint(offsets, run, by_offset);
  }
}

struct BinaryResult {
  Lanes value, by_a, by_b;
};

inline BinaryResult power_with_slopes(Lanes base, Lanes exponent) {
  const Lanes value = pow(base, exponent);
  const Lanes at_zero = select(exponent > 1, 0, select(exponent == 1, 1, infinity));
  return {value, chain_product(exponent, select(base == 0, at_zero, value / base)),
          chain_product(value, log(base))};
}

inline BinaryResult log_sum_with_slopes(Lanes a, Lanes b) {
  const Lanes ratio = exp(select(a == b, 0, -abs(a - b)));  // also between two infinities
  const Lanes larger = 1 / (1 + ratio), smaller = ratio * larger;
  return {at_least(a, b) + log1p(ratio), select(a < b, smaller, larger), select(a < b, larger, smaller)};
}

LINDLEY_HOT BinaryResult comparison_result(Lanes::Mask holds, Lanes a, Lanes b) {
  return {select(is_nan(a) | is_nan(b), not_a_number, select(holds, 1, 0)), 0, 0};
}

LINDLEY_HOT BinaryResult binary_with_slopes(TapeOperation operation, Lanes a, Lanes b) {
  switch (operation) {
    case TapeOperation::add:
      return {a + b, 1, 1};
    case TapeOperation::subtract:
      return {a - b, 1, -1};
    case TapeOperation::multiply:
      return {a * b, b, a};
    case TapeOperation::divide:
      return {a / b, 1 / b, -(a / b) * (1 / b)};
    case TapeOperation::power:
      return power_with_slopes(a, b);
    case TapeOperation::minimum:
      return {min(a, b), select(a <= b, 1, 0), select(a <= b, 0, 1)};
    case TapeOperation::log_sum_exp:
      return log_sum_with_slopes(a, b);
    case TapeOperation::less:
      return comparison_result(a < b, a, b);
    case TapeOperation::equal:
      return comparison_result(a == b, a, b);
    default:
      return {select(is_nan(a), a, select(a == 0, 0, b)), 0, select(a == 0, 0, 1)};
  }
}

LINDLEY_INLINE void forward_binary(TapeOperation operation, Index count, const Lanes* a, const Lanes* b,
                                   Lanes* values, Lanes* by_a, Lanes* by_b) {
  for (Index i = 0; i < count; ++i) {
    const BinaryResult result = binary_with_slopes(operation, a[i], b[i]);
    values[i] = result.value;
    by_a[i] = result.by_a;
    by_b[i] = result.by_b;
  }
}

LINDLEY_INLINE void reverse_operand(Index count, const Lanes* slopes, const Lanes* adjoints,
                                    AdjointSink sink) {
  if (sink.adjoints == nullptr) return;
  for (Index i = 0; i < count; ++i) deposit_adjoint(sink, i, chain_product(adjoints[i], slopes[i]));
}

LINDLEY_INLINE void pass_adjoints(Index count, const Lanes* adjoints, AdjointSink sink) {
  for (Index i = 0; i < count; ++i) deposit_adjoint(sink, i, adjoints[i]);
}

LINDLEY_INLINE void forward_spread(std::span<const int> run_lengths, const Lanes* runs, Lanes* cells) {
  for (const int length : run_lengths) cells = std::fill_n(cells, length, *runs++);
}

LINDLEY_INLINE void reverse_spread(std::span<const int> run_lengths, const Lanes* adjoints,
                                   AdjointSink sink) {
  for (Index run = 0; run < std::ssize(run_lengths); ++run) {
    Lanes total = 0;
    for (int cell = 0; cell < run_lengths[run]; ++cell) total += *adjoints++;
    deposit_adjoint(sink, run, total);
  }
}

}  // namespace lindley::detail
