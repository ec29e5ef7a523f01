// The operations that a tape is made of, each over a whole block of registers.
#pragma once

#include <span>

#include "lindley/detail/simd/lanes.hpp"

namespace lindley::detail {

enum class TapeOperation {
  constant,
  parameter,
  data,
  spread,  // a run's value, copied to its cells

  // Functions of offset + scale * x, where the offset and the scale are constant along a run.
  identity,
  inverse,
  square,
  sqrt,
  exp,
  expm1,
  log,
  log1p,
  log1p_exp,
  log1m_exp,
  abs,
  inv_logit,
  logit,
  normal_cdf,
  normal_log_cdf,
  normal_quantile,
  erf,
  inv_cloglog,
  sin,
  cos,
  atan,
  tanh,
  log_gamma,
  log_bessel_i0,

  // Functions of two operands of one length.
  add,
  subtract,
  multiply,
  divide,
  power,
  minimum,
  log_sum_exp,
  less,
  equal,
  when,  // the second operand where the first is not zero, and zero elsewhere
};

constexpr bool is_binary(TapeOperation operation) { return operation >= TapeOperation::add; }
constexpr bool is_unary(TapeOperation operation) {
  return operation >= TapeOperation::identity && !is_binary(operation);
}

struct UnaryOperands {
  std::span<const int> run_lengths;
  const Lanes* x;
  const Lanes* scales;
  const Lanes* offsets;
};

// Where an operand's adjoints go: nowhere if null. The first step to reach them sets them, and the rest add.
struct AdjointSink {
  Lanes* adjoints = nullptr;
  bool first = true;
};

// The identity leaves its `slopes` alone, and takes null for them in reverse.
LINDLEY_INLINE void forward_unary(TapeOperation operation, const UnaryOperands& in, Lanes* values,
                                  Lanes* slopes);
LINDLEY_INLINE void reverse_unary(const UnaryOperands& in, const Lanes* slopes, const Lanes* adjoints,
                                  AdjointSink x, AdjointSink scales, AdjointSink offsets);

LINDLEY_INLINE double unary_value(TapeOperation operation, double x);

LINDLEY_INLINE void forward_binary(TapeOperation operation, Index count, const Lanes* a, const Lanes* b,
                                   Lanes* values, Lanes* by_a, Lanes* by_b);
LINDLEY_INLINE void reverse_operand(Index count, const Lanes* slopes, const Lanes* adjoints,
                                    AdjointSink sink);
LINDLEY_INLINE void pass_adjoints(Index count, const Lanes* adjoints, AdjointSink sink);

LINDLEY_INLINE void forward_spread(std::span<const int> run_lengths, const Lanes* runs, Lanes* cells);
LINDLEY_INLINE void reverse_spread(std::span<const int> run_lengths, const Lanes* adjoints, AdjointSink sink);

}  // namespace lindley::detail

#ifndef LINDLEY_PRECOMPILED
#include "lindley/detail/tape/steps.ipp"
#endif
