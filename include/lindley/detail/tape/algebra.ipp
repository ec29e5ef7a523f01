#pragma once

#include "lindley/detail/tape/algebra.hpp"

#include <cmath>
#include <numbers>
#include <string>
#include <utility>

#include "lindley/detail/text/positions.hpp"

namespace lindley::detail {

LINDLEY_INLINE TapeAlgebra::TapeAlgebra(int run_parameters)
    : run_parameters_(run_parameters), zero_(constant_node(0)), one_(constant_node(1)) {}

LINDLEY_INLINE int TapeAlgebra::intern(TapeNode node) {
  for (const int operand : node.operands) {
    if (operand < 0) continue;
    node.per_cell |= nodes_[operand].per_cell;
    node.varies |= nodes_[operand].varies;
  }
  std::string key(bytes_of(node.constant + 0.0));  // adding zero makes the two zeros one constant
  const auto [first, second, third] = node.operands;
  for (const int part : {static_cast<int>(node.operation), first, second, third, node.input})
    key += bytes_of(part);
  const auto [position, is_new] = known_.add(key);
  if (is_new) nodes_.push_back(node);
  return position;
}

LINDLEY_INLINE AffineValue TapeAlgebra::value_of_node(int node) const {
  return nodes_[node].per_cell ? Value{zero_, one_, node} : Value{node};
}

LINDLEY_INLINE AffineValue TapeAlgebra::argument_of(int node) const {
  const auto [x, scale, offset] = nodes_[node].operands;
  return nodes_[node].per_cell ? Value{offset, scale, x} : Value{x};
}

LINDLEY_INLINE std::optional<double> TapeAlgebra::number_in(int node) const {
  if (nodes_[node].operation != Op::constant) return std::nullopt;
  return nodes_[node].constant;
}

// Whatever the parameters are.
LINDLEY_INLINE bool TapeAlgebra::is_positive(int node) const {
  const auto [first, second, third] = nodes_[node].operands;
  switch (nodes_[node].operation) {
    case Op::constant:
      return nodes_[node].constant > 0;
    case Op::exp:
    case Op::log1p_exp:
    case Op::inv_logit:
    case Op::normal_cdf:
      return true;
    case Op::inverse:
    case Op::sqrt:
      return is_positive(first);
    case Op::add:
    case Op::multiply:
    case Op::divide:
      return is_positive(first) && (second == first || is_positive(second));
    default:
      return false;
  }
}

LINDLEY_INLINE AffineValue TapeAlgebra::data(Expression term) {
  term.bracketed = false;
  const std::string text = to_text(term);
  const auto same = [&](const Expression& known) { return to_text(known) == text; };
  const auto index = static_cast<Index>(first_in(data_terms_, same));
  if (index == std::ssize(data_terms_)) data_terms_.push_back(std::move(term));
  return value_of_node(intern({.operation = Op::data, .input = static_cast<int>(index), .per_cell = true}));
}

LINDLEY_INLINE int TapeAlgebra::cell_node(Value x) {
  if (!x.per_cell())
    return intern({.operation = Op::spread, .operands = {x.offset, -1, -1}, .per_cell = true});
  if (x.offset == zero_ && x.scale == one_) return x.base;
  return intern({.operation = Op::identity, .operands = {x.base, x.scale, x.offset}});
}

LINDLEY_INLINE int TapeAlgebra::result_node(Value x) {
  const int node = cell_node(x);
  if (nodes_[node].operation != Op::data && nodes_[node].operation != Op::parameter) return node;
  return intern({.operation = Op::identity, .operands = {node, one_, zero_}});
}

// The log or log1p of an exponential, a sigmoid or a sigmoid's complement, in a form that cannot underflow.
LINDLEY_INLINE std::optional<AffineValue> TapeAlgebra::logarithm(Op function, Value x) {
  if (x.per_cell() && (x.offset != zero_ || x.scale != one_)) return std::nullopt;
  int node = x.per_cell() ? x.base : x.offset;
  const auto [first, second, third] = nodes_[node].operands;
  const bool is_complement = function == Op::log
                                 ? nodes_[node].operation == Op::subtract && first == one_
                                 : nodes_[node].operation == Op::multiply && number_in(first) == -1.0;
  if (function == Op::log1p && !is_complement) return std::nullopt;
  if (is_complement) node = second;
  const Op inner = nodes_[node].operation;
  const double sign = is_complement ? -1 : 1;
  if (inner == Op::exp && !is_complement) return argument_of(node);
  if (inner == Op::normal_cdf) return apply(Op::normal_log_cdf, times(sign, argument_of(node)));
  if (inner == Op::inv_logit) return times(-1, apply(Op::log1p_exp, times(-sign, argument_of(node))));
  return std::nullopt;
}

LINDLEY_INLINE AffineValue TapeAlgebra::apply(Op function, Value x) {
  if (function == Op::log || function == Op::log1p) {
    if (const auto simpler = logarithm(function, x)) return *simpler;
  }
  if (x.per_cell())
    return value_of_node(intern({.operation = function, .operands = {x.base, x.scale, x.offset}}));
  if (const auto number = number_in(x.offset)) return constant(unary_value(function, *number));
  const Op inner = nodes_[x.offset].operation;
  if (function == Op::inverse && inner == Op::exp) return apply(Op::exp, times(-1, argument_of(x.offset)));
  return {intern({.operation = function, .operands = {x.offset, one_, zero_}})};
}

LINDLEY_INLINE int TapeAlgebra::binary_node(Op function, int a, int b) {
  if (number_in(a) && number_in(b)) {
    const std::array<Lanes, 2> in{nodes_[a].constant, nodes_[b].constant};
    std::array<Lanes, 3> out;
    forward_binary(function, 1, &in[0], &in[1], &out[0], &out[1], &out[2]);
    return constant_node(out[0][0]);
  }
  // One order for operands that commute, with any constant first.
  const bool commutes = function == Op::add || function == Op::multiply;
  if (commutes && std::pair(!number_in(b), b) < std::pair(!number_in(a), a)) std::swap(a, b);
  if (function == Op::add && a == zero_) return b;
  if (function == Op::subtract && b == zero_) return a;
  if (function == Op::subtract && a == zero_) return product_node(constant_node(-1), b);
  return intern({.operation = function, .operands = {a, b, -1}});
}

// Of run-level nodes. Constant factors move outwards, where they meet and fold.
LINDLEY_INLINE int TapeAlgebra::product_node(int a, int b) {
  if (a == zero_ || b == zero_) return zero_;
  double factor = 1;
  for (int* const node : {&a, &b}) {
    const TapeNode& known = nodes_[*node];
    if (known.operation == Op::constant) {
      factor *= known.constant;
      *node = one_;
    } else if (known.operation == Op::multiply && number_in(known.operands[0])) {
      factor *= nodes_[known.operands[0]].constant;
      *node = known.operands[1];
    }
  }
  const int rest = a == one_ ? b : b == one_ ? a : binary_node(Op::multiply, a, b);
  return factor == 1 ? rest : binary_node(Op::multiply, constant_node(factor), rest);
}

LINDLEY_INLINE AffineValue TapeAlgebra::combine(Op function, Value a, Value b) {
  if (function == Op::when && !b.per_cell() && b.offset == zero_) return b;
  if (!a.per_cell() && !b.per_cell()) return {binary_node(function, a.offset, b.offset)};
  const int first = cell_node(a);
  return value_of_node(binary_node(function, first, cell_node(b)));
}

// The usual spellings of sigmoids, as single steps that keep their digits near zero.
LINDLEY_INLINE std::optional<AffineValue> TapeAlgebra::complement(Value x) {
  const auto offset = number_in(x.offset);
  const auto scale = number_in(x.scale);
  if (!offset || !scale || std::abs(*offset) != std::abs(*scale)) return std::nullopt;
  const double sign = *scale == *offset ? 1 : -1;
  const Op function = nodes_[x.base].operation;
  if (function == Op::erf) {
    return times(2 * *offset, apply(Op::normal_cdf, times(sign * std::numbers::sqrt2, argument_of(x.base))));
  }
  if (function != Op::exp || sign > 0) return std::nullopt;
  const Value inner = argument_of(x.base);
  if (inner.offset == zero_ && number_in(inner.scale) == -1.0 && nodes_[inner.base].operation == Op::exp) {
    return times(*offset, apply(Op::inv_cloglog, argument_of(inner.base)));
  }
  return times(*scale, apply(Op::expm1, inner));
}

LINDLEY_INLINE AffineValue TapeAlgebra::add(Value a, Value b) {
  if (!a.per_cell()) std::swap(a, b);
  const int offset = binary_node(Op::add, a.offset, b.offset);
  if (!a.per_cell()) return {offset};
  if (!b.per_cell()) {
    const Value shifted{offset, a.scale, a.base};
    return complement(shifted).value_or(shifted);
  }
  if (a.base == b.base) return {offset, binary_node(Op::add, a.scale, b.scale), a.base};
  if (a.scale == b.scale) return {offset, a.scale, binary_node(Op::add, a.base, b.base)};
  if (product_node(constant_node(-1), a.scale) == b.scale)
    return {offset, a.scale, binary_node(Op::subtract, a.base, b.base)};
  return {offset, one_, combine(Op::add, {zero_, a.scale, a.base}, {zero_, b.scale, b.base}).base};
}

LINDLEY_INLINE AffineValue TapeAlgebra::subtract(Value a, Value b) {
  if (!a.per_cell() && !b.per_cell()) return combine(Op::subtract, a, b);
  return add(a, times(-1, b));
}

LINDLEY_INLINE AffineValue TapeAlgebra::multiply(Value a, Value b) {
  if (!a.per_cell()) std::swap(a, b);
  if (!a.per_cell()) return {product_node(a.offset, b.offset)};
  if (!b.per_cell()) return {product_node(a.offset, b.offset), product_node(a.scale, b.offset), a.base};
  // A bare scale stays outside the product.
  const int a_scale = a.offset == zero_ ? std::exchange(a.scale, one_) : one_;
  const int b_scale = b.offset == zero_ ? std::exchange(b.scale, one_) : one_;
  const auto is_data = [&](Value x) { return x.offset == zero_ && nodes_[x.base].operation == Op::data; };
  const auto term = [&](Value x) { return data_terms_[nodes_[x.base].input]; };
  const Value product =
      is_data(a) && is_data(b)
          ? data({.kind = Expression::Kind::call, .text = "*", .arguments = {term(a), term(b)}})
          : combine(Op::multiply, a, b);
  return {zero_, product_node(a_scale, b_scale), product.base};
}

LINDLEY_INLINE AffineValue TapeAlgebra::divide(Value a, Value b) {
  const bool runs_only = !a.per_cell() && !b.per_cell();
  if (runs_only && (number_in(a.offset) || !number_in(b.offset))) return combine(Op::divide, a, b);
  return multiply(a, apply(Op::inverse, b));
}

LINDLEY_INLINE AffineValue TapeAlgebra::whole_power(Value base, int exponent) {
  if (exponent < 0) return apply(Op::inverse, whole_power(base, -exponent));
  if (exponent < 2) return exponent == 0 ? constant(1) : base;
  const Value even = apply(Op::square, whole_power(base, exponent / 2));
  return exponent % 2 == 0 ? even : multiply(even, base);
}

LINDLEY_INLINE AffineValue TapeAlgebra::power(Value base, Value exponent) {
  if (!base.per_cell() && exponent.per_cell() && is_positive(base.offset)) {
    return apply(Op::exp, multiply(exponent, apply(Op::log, base)));
  }
  if (exponent.per_cell()) return combine(Op::power, base, exponent);
  if (const auto number = number_in(exponent.offset); number && *number == std::floor(*number)) {
    return std::abs(*number) <= 16 ? whole_power(base, static_cast<int>(*number))
                                   : combine(Op::power, base, exponent);
  }
  // (x / a)^b with a > 0. A negative x has no power either way, unless b happens to be whole.
  if (base.per_cell() && nodes_[base.base].operation == Op::data && base.offset == zero_ &&
      is_positive(base.scale)) {
    const Value log_x = data(
        {.kind = Expression::Kind::call, .text = "log", .arguments = {data_terms_[nodes_[base.base].input]}});
    return apply(Op::exp, multiply(exponent, add(log_x, apply(Op::log, {base.scale}))));
  }
  return combine(Op::power, base, exponent);
}

}  // namespace lindley::detail
