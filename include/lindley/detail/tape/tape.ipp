#pragma once

#include "lindley/detail/tape/tape.hpp"

#include <algorithm>
#include <numeric>
#include <stdexcept>

#include "lindley/detail/tape/functions.hpp"

namespace lindley::detail {

inline std::vector<bool> nodes_needed_by(int result, const std::vector<TapeNode>& nodes) {
  std::vector<bool> needed(result + 1);
  needed[result] = true;
  for (int node = result; node >= 0; --node) {
    for (const int operand : nodes[node].operands) {
      if (needed[node] && operand >= 0) needed[operand] = true;
    }
  }
  return needed;
}

inline int buffer_count(TapeOperation operation) {
  if (operation == TapeOperation::parameter || operation == TapeOperation::data) return 0;
  if (operation == TapeOperation::constant) return 1;
  if (operation == TapeOperation::spread) return 2;
  return is_unary(operation) ? 3 : 4;
}

LINDLEY_INLINE Tape::Tape(const Expression& expression, std::span<const std::string> parameters,
                          std::span<const std::string> covariates, int cell_parameters)
    : unused_parameters_(parameters.size()),
      run_parameters_(static_cast<int>(parameters.size()) - cell_parameters) {
  TapeAlgebra algebra(run_parameters_);
  const int result = algebra.result_node(translate_for_tape(expression, parameters, covariates, algebra));
  const std::vector<bool> needed = nodes_needed_by(result, algebra.nodes());

  std::iota(unused_parameters_.begin(), unused_parameters_.end(), 0);
  std::vector<int> step_of(needed.size());
  for (int node = 0; node <= result; ++node) {
    if (!needed[node]) continue;
    Step step{algebra.nodes()[node]};
    for (int& operand : step.operands) {
      if (operand >= 0) operand = step_of[operand];
    }
    if (step.operation == TapeOperation::parameter)
      std::erase_if(unused_parameters_, [&](int unused) { return unused == step.input; });
    if (step.operation == TapeOperation::data) {
      data_terms_.push_back(algebra.data_terms()[step.input]);
      step.input = static_cast<int>(data_terms_.size()) - 1;
    }
    step_of[node] = static_cast<int>(steps_.size());
    steps_.push_back(step);
  }

  std::vector<bool> reached(steps_.size());
  // NOLINTNEXTLINE(modernize-loop-convert): Clang 14 cannot compile libstdc++'s reverse view
  for (auto step = steps_.rbegin(); step != steps_.rend(); ++step) {
    for (int i = 0; i < 3 && step->operands[i] >= 0; ++i) {
      step->first_to_reach[i] = !reached[step->operands[i]];
      reached[step->operands[i]] = true;
    }
  }
  sigmoid_step_ = find_sigmoid_step();
}

LINDLEY_INLINE int Tape::find_sigmoid_step() const {
  using Op = TapeOperation;
  const int last = static_cast<int>(steps_.size()) - 1;
  const int inner = steps_[last].operation == Op::identity ? steps_[last].operands[0] : last;
  const Op function = steps_[inner].operation;
  const bool is_sigmoid =
      function == Op::normal_cdf || function == Op::inv_logit || function == Op::inv_cloglog;
  return is_sigmoid && steps_[steps_[inner].operands[0]].operation == Op::data ? inner : -1;
}

LINDLEY_INLINE int Tape::cell_passes() const {
  const auto is_pass = [](const Step& step) {
    return step.per_cell && step.operation != TapeOperation::data;
  };
  return static_cast<int>(std::ranges::count_if(steps_, is_pass));
}

LINDLEY_INLINE Lanes* Tape::buffer(int step, Buffer which, Scratch& scratch) const {
  return scratch.storage.data() + scratch.starts[step] +
         which * (steps_[step].per_cell ? scratch.max_cells : scratch.max_runs);
}

LINDLEY_INLINE Tape::Scratch Tape::scratch(Index max_runs, Index max_cells) const {
  Scratch result{{}, {}, std::vector<const Lanes*>(steps_.size()), max_runs, max_cells};
  for (const Step& step : steps_) {
    result.starts.push_back(std::ssize(result.storage));
    const Index size = buffer_count(step.operation) * (step.per_cell ? max_cells : max_runs);
    for (Index i = 0; i < size; ++i) result.storage.push_back(Lanes(step.constant));
  }
  return result;
}

// `count` is the sum of the lengths.
LINDLEY_INLINE void Tape::forward_step(int s, std::span<const int> lengths, int count,
                                       std::span<const Lanes* const> inputs, Scratch& scratch) const {
  using Op = TapeOperation;
  const Step& step = steps_[s];
  auto& values = scratch.values;
  const auto [first, second, third] = step.operands;
  Lanes* const out = buffer(s, value, scratch);
  values[s] = out;
  if (is_binary(step.operation)) {
    forward_binary(step.operation, count, values[first], values[second], out, buffer(s, first_slope, scratch),
                   buffer(s, second_slope, scratch));
  } else if (is_unary(step.operation)) {
    forward_unary(step.operation, {lengths, values[first], values[second], values[third]}, out,
                  buffer(s, first_slope, scratch));
  } else if (step.operation == Op::spread) {
    forward_spread(lengths, values[first], out);
  } else if (step.operation != Op::constant) {
    values[s] = inputs[step.input];
  }
}

LINDLEY_INLINE const Lanes* Tape::forward(std::span<const int> run_lengths,
                                          std::span<const Lanes* const> parameters,
                                          std::span<const Lanes* const> data, Scratch& scratch) const {
  const auto runs = static_cast<int>(run_lengths.size());
  const int cells = std::accumulate(run_lengths.begin(), run_lengths.end(), 0);
  if (runs > scratch.max_runs || cells > scratch.max_cells)
    throw std::length_error("a block exceeds its tape's scratch space");
  // Run-level values are one long run, with a scale of one and an offset of zero.
  const std::span<const int> all_runs(&runs, runs > 0 ? 1 : 0);
  for (int s = 0; s < std::ssize(steps_); ++s) {
    const Step& step = steps_[s];
    forward_step(s, step.per_cell ? run_lengths : all_runs, step.per_cell ? cells : runs,
                 step.operation == TapeOperation::data ? data : parameters, scratch);
  }
  return scratch.values.back();
}

LINDLEY_INLINE Tape::SigmoidParts Tape::forward_to_sigmoid(int runs, std::span<const Lanes* const> parameters,
                                                           Scratch& scratch) const {
  for (int s = 0; s < std::ssize(steps_); ++s) {
    if (!steps_[s].per_cell) forward_step(s, {&runs, 1}, runs, parameters, scratch);
  }
  const auto &inner = steps_[sigmoid_step_].operands, &outer = steps_.back().operands;
  const auto& values = scratch.values;
  if (&inner == &outer) return {values[inner[2]], values[inner[1]]};
  return {values[inner[2]], values[inner[1]], values[outer[2]], values[outer[1]]};
}

LINDLEY_INLINE AdjointSink Tape::sink_of(const Step& step, int operand, std::span<Lanes* const> derivatives,
                                         Scratch& scratch) const {
  const Step& source = steps_[step.operands[operand]];
  if (!source.varies) return {};
  const bool is_parameter = source.operation == TapeOperation::parameter;
  return {is_parameter ? derivatives[source.input] : buffer(step.operands[operand], adjoint, scratch),
          step.first_to_reach[operand]};
}

LINDLEY_INLINE void Tape::reverse_step(int s, std::span<const int> lengths, int count, const Lanes* incoming,
                                       std::span<Lanes* const> derivatives, Scratch& scratch) const {
  using Op = TapeOperation;
  const Step& step = steps_[s];
  const auto sink = [&](int operand) { return sink_of(step, operand, derivatives, scratch); };
  if (is_binary(step.operation)) {
    reverse_operand(count, buffer(s, first_slope, scratch), incoming, sink(0));
    reverse_operand(count, buffer(s, second_slope, scratch), incoming, sink(1));
  } else if (step.operation == Op::spread) {
    reverse_spread(lengths, incoming, sink(0));
  } else if (!step.per_cell) {
    reverse_operand(count, buffer(s, first_slope, scratch), incoming, sink(0));
  } else {
    const auto [x, scale, offset] = step.operands;
    const auto& values = scratch.values;
    const Lanes* const slopes = step.operation == Op::identity ? nullptr : buffer(s, first_slope, scratch);
    reverse_unary({lengths, values[x], values[scale], values[offset]}, slopes, incoming, sink(0), sink(1),
                  sink(2));
  }
}

LINDLEY_INLINE void Tape::reverse(std::span<const int> run_lengths, const Lanes* adjoints,
                                  std::span<Lanes* const> derivatives, Scratch& scratch) const {
  const auto runs = static_cast<int>(run_lengths.size());
  const int cells = std::accumulate(run_lengths.begin(), run_lengths.end(), 0);
  for (const int unused : unused_parameters_)
    std::fill_n(derivatives[unused], unused < run_parameters_ ? runs : cells, Lanes(0));

  const int last = static_cast<int>(steps_.size()) - 1;
  for (int s = last; s >= 0; --s) {
    const Step& step = steps_[s];
    if (!step.varies || step.operation == TapeOperation::parameter) continue;
    reverse_step(s, run_lengths, step.per_cell ? cells : runs,
                 s == last ? adjoints : buffer(s, adjoint, scratch), derivatives, scratch);
  }
}

LINDLEY_INLINE void Tape::reverse_from_sigmoid(int runs, const SigmoidParts& adjoints,
                                               std::span<Lanes* const> derivatives, Scratch& scratch) const {
  for (const int unused : unused_parameters_) std::fill_n(derivatives[unused], runs, Lanes(0));
  for (int s = static_cast<int>(steps_.size()) - 1; s >= 0; --s) {
    const Step& step = steps_[s];
    if (!step.varies || step.operation == TapeOperation::parameter) continue;
    if (!step.per_cell) {
      reverse_step(s, {}, runs, buffer(s, adjoint, scratch), derivatives, scratch);
      continue;
    }
    const Lanes* const* const own = &adjoints[s == sigmoid_step_ ? 0 : 2];
    pass_adjoints(runs, own[1], sink_of(step, 1, derivatives, scratch));
    pass_adjoints(runs, own[0], sink_of(step, 2, derivatives, scratch));
  }
}

}  // namespace lindley::detail
