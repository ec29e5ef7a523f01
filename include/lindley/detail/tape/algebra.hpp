// Builds a tape's graph, sharing equal nodes and moving as much work as it can from cells to runs.
#pragma once

#include <array>
#include <cstdint>
#include <limits>
#include <optional>
#include <vector>

#include "lindley/detail/tape/steps.hpp"
#include "lindley/detail/text/distinct_texts.hpp"
#include "lindley/expression/expression.hpp"

namespace lindley::detail {

struct TapeNode {
  TapeOperation operation = TapeOperation::constant;
  std::array<int, 3> operands{-1, -1, -1};  // earlier nodes: x, scale, offset, or a and b
  double constant = 0;
  int input = -1;  // which parameter or data term
  bool per_cell = false;
  bool varies = false;  // with the parameters
};

// offset + scale * base, where only the base is per cell. Arithmetic with run-level values changes the first
// two and costs the cells nothing. A run-level value is an offset with no base.
struct AffineValue {
  int offset;
  int scale = -1;
  int base = -1;

  [[nodiscard]] bool per_cell() const { return base >= 0; }
};

class TapeAlgebra {
 public:
  using Op = TapeOperation;
  using Value = AffineValue;

  // The parameters after the first so many have a value in each cell.
  LINDLEY_INLINE explicit TapeAlgebra(int run_parameters = std::numeric_limits<int>::max());

  Value constant(double number) { return {constant_node(number)}; }
  Value parameter(int index) {
    return value_of_node(intern(
        {.operation = Op::parameter, .input = index, .per_cell = index >= run_parameters_, .varies = true}));
  }
  LINDLEY_INLINE Value data(Expression term);

  LINDLEY_INLINE Value apply(Op function, Value x);
  LINDLEY_INLINE Value combine(Op function, Value a, Value b);  // with no simplification but of constants
  LINDLEY_INLINE Value add(Value a, Value b);
  LINDLEY_INLINE Value subtract(Value a, Value b);
  LINDLEY_INLINE Value multiply(Value a, Value b);
  LINDLEY_INLINE Value divide(Value a, Value b);
  LINDLEY_INLINE Value power(Value base, Value exponent);
  Value times(double factor, Value x) { return multiply(constant(factor), x); }

  // A computed node with one value for each cell.
  LINDLEY_INLINE int result_node(Value x);

  [[nodiscard]] const std::vector<TapeNode>& nodes() const { return nodes_; }
  [[nodiscard]] const std::vector<Expression>& data_terms() const { return data_terms_; }

 private:
  LINDLEY_INLINE int intern(TapeNode node);
  int constant_node(double number) { return intern({.constant = number}); }
  LINDLEY_INLINE int binary_node(Op function, int a, int b);
  LINDLEY_INLINE int product_node(int a, int b);
  LINDLEY_INLINE int cell_node(Value x);
  LINDLEY_INLINE Value whole_power(Value base, int exponent);
  LINDLEY_INLINE std::optional<Value> complement(Value x);
  LINDLEY_INLINE std::optional<Value> logarithm(Op function, Value x);

  [[nodiscard]] LINDLEY_INLINE Value value_of_node(int node) const;
  [[nodiscard]] LINDLEY_INLINE Value argument_of(int node) const;
  [[nodiscard]] LINDLEY_INLINE std::optional<double> number_in(int node) const;
  [[nodiscard]] LINDLEY_INLINE bool is_positive(int node) const;

  std::vector<TapeNode> nodes_;
  DistinctTexts known_;  // the bytes that tell each node from the others
  std::vector<Expression> data_terms_;
  int run_parameters_;
  int zero_;
  int one_;
};

}  // namespace lindley::detail

#ifndef LINDLEY_PRECOMPILED
#include "lindley/detail/tape/algebra.ipp"
#endif
