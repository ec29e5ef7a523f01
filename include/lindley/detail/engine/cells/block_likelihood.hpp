// Scores a block of runs whose cells are independent given their inputs.
#pragma once

#include <optional>
#include <vector>

#include "lindley/detail/engine/cells/curve_likelihood.hpp"

namespace lindley::detail {

class BlockLikelihood final : public BlockScorer {
 public:
  LINDLEY_INLINE explicit BlockLikelihood(const Cells& cells);

 private:
  LINDLEY_INLINE void evaluate(const Cells::Block& block, bool needs_scores) override;
  LINDLEY_INLINE void score_through_curve(const CurveLikelihood::Runs& runs, bool needs_scores);
  LINDLEY_INLINE void point_to_curve_inputs(Index first);
  LINDLEY_INLINE bool score_sigmoid_in_singles(const Cells::Block& block, bool needs_scores);

  const Likelihood& likelihood_;
  Index cell_size_;
  std::vector<const Lanes*> parameters_;
  std::vector<Lanes*> derivatives_;

  // With a curve, the family's parameters change from cell to cell.
  std::optional<Tape::Scratch> tape_;
  std::optional<CurveLikelihood> of_curve_;
  std::vector<const Lanes*> curve_parameters_;
  std::vector<const Lanes*> curve_data_;
  std::vector<Lanes*> curve_derivatives_;
  std::vector<Lanes> sigmoid_slopes_;  // in the order of Tape::SigmoidParts, `stride` apart
};

}  // namespace lindley::detail

#ifndef LINDLEY_PRECOMPILED
#include "lindley/detail/engine/cells/block_likelihood.ipp"
#endif
