#pragma once

#include "lindley/detail/engine/cells/block_likelihood.hpp"

#include <algorithm>

namespace lindley::detail {

inline void sum_over_runs(std::span<const int> lengths, const Lanes* cells, Lanes* runs) {
  for (const int length : lengths) {
    Lanes total = 0.0;
    for (int i = 0; i < length; ++i) total += *cells++;
    *runs++ = total;
  }
}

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
  constexpr Index most = Cells::longest_run;
  tape_ = wiring.curve->scratch(stride, most);
  curve_parameters_.resize(wiring.curve_inputs.size());
  curve_derivatives_.resize(wiring.curve_inputs.size());
  curve_data_.resize(cells.curve_data.size());
  single_lengths_.assign(most, 1);
  cell_parameters_.resize(wiring.sources.size() * most);
  cell_derivatives_.resize(cell_parameters_.size());
  cell_log_likelihoods_.resize(most);
  for (std::size_t p = 0; p < wiring.sources.size(); ++p) {
    parameters_.push_back(&cell_parameters_[p * most]);
    derivatives_.push_back(&cell_derivatives_[p * most]);
  }
}

// The curve gives the family's first parameter. `first` counts from the block's first pack.
LINDLEY_INLINE void BlockLikelihood::score_through_curve(Index first, std::span<const int> lengths,
                                                         Index first_cell, Index cells, bool needs_scores) {
  const AnyModel::Wiring& wiring = cells_.wiring;
  for (std::size_t t = 0; t < curve_data_.size(); ++t) curve_data_[t] = &cells_.curve_data[t][first_cell];
  for (std::size_t c = 0; c < curve_parameters_.size(); ++c) {
    curve_parameters_[c] = &inputs[wiring.curve_inputs[c] * stride + first];
    curve_derivatives_[c] = &scores[wiring.curve_inputs[c] * stride + first];
  }
  parameters_.front() = wiring.curve->forward(lengths, curve_parameters_, curve_data_, *tape_);
  for (std::size_t p = 1; p < parameters_.size(); ++p) {
    Lanes* cell = &cell_parameters_[p * Cells::longest_run];
    const Lanes* input = &inputs[wiring.sources[p] * stride + first];
    for (const int length : lengths) cell = std::fill_n(cell, length, *input++);
  }
  likelihood_.differentiate({std::span(single_lengths_).first(cells),
                             &cells_.numbers[first_cell * cell_size_], parameters_, derivatives_,
                             cell_log_likelihoods_.data()});
  sum_over_runs(lengths, cell_log_likelihoods_.data(), &log_likelihoods[first]);
  if (!needs_scores) return;
  wiring.curve->reverse(lengths, derivatives_.front(), curve_derivatives_, *tape_);
  for (std::size_t p = 1; p < parameters_.size(); ++p) {
    sum_over_runs(lengths, derivatives_[p], &scores[wiring.sources[p] * stride + first]);
  }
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
    score_through_curve(first, lengths.subspan(first, end - first), first_cell, cells, needs_scores);
    first = end;
    first_cell += cells;
  }
}

}  // namespace lindley::detail
