// A nonlinear formula compiled to operations on blocks of cells, with reverse-mode derivatives.
#pragma once

#include <array>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "lindley/detail/simd/lanes.hpp"
#include "lindley/detail/tape/algebra.hpp"
#include "lindley/expression/expression.hpp"

namespace lindley::detail {

// A block is consecutive runs of cells: parameters are constant along a run, and data vary by cell. A tape is
// immutable, so threads can share it, each with its own Scratch.
class Tape {
 public:
  struct Scratch {
    std::vector<Lanes> storage;
    std::vector<Index> starts;         // of each step's buffers
    std::vector<const Lanes*> values;  // of each step, as of the last `forward`
    Index max_runs = 0;
    Index max_cells = 0;
  };

  // The last `cell_parameters` have a value and a derivative in each cell, not in each run.
  LINDLEY_INLINE Tape(const Expression& expression, std::span<const std::string> parameters,
                      std::span<const std::string> covariates, int cell_parameters = 0);

  // The largest subexpressions that have no parameter. The caller evaluates them once, as the cells' data.
  // They may be infinite: `(x / exp(a))^b` asks for log(x), and is right at x = 0.
  [[nodiscard]] const std::vector<Expression>& data_terms() const { return data_terms_; }

  [[nodiscard]] LINDLEY_INLINE Scratch scratch(Index max_runs, Index max_cells) const;

  // One value for each cell, from one of each parameter for each run and one of each data term for each cell.
  LINDLEY_INLINE const Lanes* forward(std::span<const int> run_lengths,
                                      std::span<const Lanes* const> parameters,
                                      std::span<const Lanes* const> data, Scratch& scratch) const;

  // Overwrites each parameter's derivative in each run, given the adjoint of each cell's value. The inputs of
  // the last `forward` must be unchanged.
  LINDLEY_INLINE void reverse(std::span<const int> run_lengths, const Lanes* adjoints,
                              std::span<Lanes* const> derivatives, Scratch& scratch) const;

  // A curve  base + rise * F(offset + scale * x)  of its one data term needs no pass over the cells here, if
  // the caller has its own. This is F, where that is a sigmoid.
  [[nodiscard]] std::optional<TapeOperation> sigmoid() const {
    return sigmoid_step_ < 0 ? std::nullopt : std::optional(steps_[sigmoid_step_].operation);
  }
  // One value for each run: the offset, the scale, the base and the rise. The last two may be null, for 0
  // and 1.
  using SigmoidParts = std::array<const Lanes*, 4>;
  LINDLEY_INLINE SigmoidParts forward_to_sigmoid(int runs, std::span<const Lanes* const> parameters,
                                                 Scratch& scratch) const;
  LINDLEY_INLINE void reverse_from_sigmoid(int runs, const SigmoidParts& adjoints,
                                           std::span<Lanes* const> derivatives, Scratch& scratch) const;

  // The passes that `forward` makes over the cells.
  [[nodiscard]] LINDLEY_INLINE int cell_passes() const;

 private:
  struct Step : TapeNode {
    std::array<bool, 3> first_to_reach{};  // each operand, in reverse
  };

  // A computed step's buffers, in their order in the scratch space.
  enum Buffer { value, adjoint, first_slope, second_slope };

  LINDLEY_INLINE Lanes* buffer(int step, Buffer which, Scratch& scratch) const;
  [[nodiscard]] LINDLEY_INLINE int find_sigmoid_step() const;
  LINDLEY_INLINE void forward_step(int s, std::span<const int> lengths, int count,
                                   std::span<const Lanes* const> inputs, Scratch& scratch) const;
  LINDLEY_INLINE void reverse_step(int s, std::span<const int> lengths, int count, const Lanes* incoming,
                                   std::span<Lanes* const> derivatives, Scratch& scratch) const;
  LINDLEY_INLINE AdjointSink sink_of(const Step& step, int operand, std::span<Lanes* const> derivatives,
                                     Scratch& scratch) const;

  std::vector<Step> steps_;  // the last is the result
  std::vector<Expression> data_terms_;
  std::vector<int> unused_parameters_;
  int run_parameters_;
  int sigmoid_step_ = -1;
};

}  // namespace lindley::detail

#ifndef LINDLEY_PRECOMPILED
#include "lindley/detail/tape/tape.ipp"
#endif
