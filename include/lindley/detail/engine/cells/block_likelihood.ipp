#pragma once

#include "lindley/detail/engine/cells/block_likelihood.hpp"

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
}

LINDLEY_INLINE void BlockLikelihood::score_through_curve(const CurveLikelihood::Runs& runs,
                                                         bool needs_scores) {
  const AnyModel::Wiring& wiring = cells_.wiring;
  for (std::size_t t = 0; t < curve_data_.size(); ++t)
    curve_data_[t] = &cells_.curve_data[t][runs.first_cell];
  for (std::size_t c = 0; c < curve_parameters_.size(); ++c) {
    curve_parameters_[c] = &inputs[wiring.curve_inputs[c] * stride + runs.first];
    curve_derivatives_[c] = &scores[wiring.curve_inputs[c] * stride + runs.first];
  }
  const Lanes* const curve = wiring.curve->forward(runs.lengths, curve_parameters_, curve_data_, *tape_);
  const Lanes* const slopes = of_curve_->score(runs, curve, *this);
  if (needs_scores) wiring.curve->reverse(runs.lengths, slopes, curve_derivatives_, *tape_);
}

LINDLEY_INLINE void BlockLikelihood::evaluate(const Cells::Block& block, bool needs_scores) {
  const auto lengths = std::span(cells_.lengths).subspan(block.first_pack, block.packs);
  if (!tape_) {
    likelihood_.differentiate({lengths, &cells_.numbers[block.first_cell * cell_size_], parameters_,
                               derivatives_, log_likelihoods.data()});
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
