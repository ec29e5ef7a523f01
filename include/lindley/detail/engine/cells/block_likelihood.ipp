#pragma once

#include "lindley/detail/engine/cells/block_likelihood.hpp"

#include "lindley/detail/family/single_sigmoid.hpp"

namespace lindley::detail {

LINDLEY_INLINE BlockLikelihood::BlockLikelihood(const Cells& cells)
    : BlockScorer(cells, Cells::most_block_packs),
      likelihood_(cells.owner.likelihood()),
      cell_size_(likelihood_.cell_size()) {
  const AnyModel::Wiring& wiring = cells.wiring;
  if (!wiring.curve) {
    for (const int input : wiring.sources) {
      parameters_.push_back(&inputs[input * stride]);
      derivatives_.push_back(&scores[input * stride]);
    }
    return;
  }
  tape_ = wiring.curve->scratch(stride, Cells::longest_run);
  of_curve_.emplace(cells, Cells::longest_run);
  curve_parameters_.resize(wiring.curve_inputs.size());
  curve_derivatives_.resize(wiring.curve_inputs.size());
  curve_data_.resize(cells.curve_data.size());
  if (cells.has_single_precision) sigmoid_slopes_.resize(4 * stride);
}

LINDLEY_INLINE void BlockLikelihood::point_to_curve_inputs(Index first) {
  for (std::size_t c = 0; c < curve_parameters_.size(); ++c) {
    curve_parameters_[c] = &inputs[cells_.wiring.curve_inputs[c] * stride + first];
    curve_derivatives_[c] = &scores[cells_.wiring.curve_inputs[c] * stride + first];
  }
}

// False where floats can't serve. With the curve  base + rise F,  the floor is the base and the gap is
// 1 - base - rise.
LINDLEY_INLINE bool BlockLikelihood::score_sigmoid_in_singles(const Cells::Block& block, bool needs_scores) {
  const Tape& curve = *cells_.wiring.curve;
  const Link sigmoid = curve.sigmoid() == TapeOperation::normal_cdf  ? Link::probit
                       : curve.sigmoid() == TapeOperation::inv_logit ? Link::logit
                                                                     : Link::cloglog;
  const auto runs = static_cast<int>(block.packs);
  point_to_curve_inputs(0);
  const auto [offsets, scales, bases, rises] = curve.forward_to_sigmoid(runs, curve_parameters_, *tape_);
  Lanes* const slopes = sigmoid_slopes_.data();
  for (Index run = 0, cell = block.first_cell; run < runs; ++run) {
    const int length = cells_.lengths[block.first_pack + run];
    const Lanes base = bases != nullptr ? bases[run] : 0, rise = rises != nullptr ? rises[run] : 1;
    SigmoidSums sums;
    if (!add_up_singles(sigmoid, {&cells_.numbers[2 * cell], 2, &cells_.curve_data[0][cell], 1, length},
                        {offsets[run], scales[run], base, 1 - base - rise}, sums))
      return false;
    log_likelihoods[run] = sums.value;
    slopes[run] = sums.slopes.offset;
    slopes[stride + run] = sums.slopes.scale;
    slopes[2 * stride + run] = sums.slopes.floor - sums.slopes.gap;
    slopes[3 * stride + run] = -sums.slopes.gap;
    cell += length;
  }
  if (needs_scores) {
    curve.reverse_from_sigmoid(runs, {slopes, slopes + stride, slopes + 2 * stride, slopes + 3 * stride},
                               curve_derivatives_, *tape_);
  }
  return true;
}

LINDLEY_INLINE void BlockLikelihood::score_through_curve(const CurveLikelihood::Runs& runs,
                                                         bool needs_scores) {
  const AnyModel::Wiring& wiring = cells_.wiring;
  for (std::size_t t = 0; t < curve_data_.size(); ++t)
    curve_data_[t] = &cells_.curve_data[t][runs.first_cell];
  point_to_curve_inputs(runs.first);
  const Lanes* const curve = wiring.curve->forward(runs.lengths, curve_parameters_, curve_data_, *tape_);
  const Lanes* const slopes = of_curve_->score(runs, curve, *this);
  if (needs_scores) wiring.curve->reverse(runs.lengths, slopes, curve_derivatives_, *tape_);
}

LINDLEY_INLINE void BlockLikelihood::evaluate(const Cells::Block& block, bool needs_scores) {
  const auto lengths = std::span(cells_.lengths).subspan(block.first_pack, block.packs);
  const Precision used = cells_.has_single_precision ? precision : Precision::full;
  if (tape_ && used == Precision::single && score_sigmoid_in_singles(block, needs_scores)) return;
  if (!tape_) {
    likelihood_.differentiate({lengths, &cells_.numbers[block.first_cell * cell_size_], parameters_,
                               derivatives_, log_likelihoods.data(), used});
  }
  for (Index first = 0, first_cell = block.first_cell; tape_ && first < block.packs;) {
    Index end = first, cells = 0;
    while (end < block.packs && cells + lengths[end] <= Cells::longest_run) cells += lengths[end++];
    score_through_curve({first, lengths.subspan(first, end - first), first_cell, cells}, needs_scores);
    first = end;
    first_cell += cells;
  }
}

}  // namespace lindley::detail
