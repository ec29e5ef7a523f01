// Scores runs in which a curve gives the family's first parameter anew in each cell.
#pragma once

#include <span>
#include <vector>

#include "lindley/detail/engine/cells/block_scorer.hpp"

namespace lindley::detail {

class CurveLikelihood {
 public:
  CurveLikelihood(const Cells& cells, Index most_cells)
      : cells_(cells),
        most_cells_(most_cells),
        single_lengths_(most_cells, 1),
        values_(cells.wiring.sources.size() * most_cells),
        slopes_(values_.size()),
        log_likelihoods_(most_cells),
        parameters_(cells.wiring.sources.size()),
        derivatives_(parameters_.size()) {}

  // Consecutive runs. `first` counts from their block's first pack.
  struct Runs {
    Index first;
    std::span<const int> lengths;
    Index first_cell, cells;
  };

  // Sets their log likelihoods and the scores of the family's other parameters. Returns those of the curve.
  const Lanes* score(const Runs& runs, const Lanes* curve, BlockScorer& block) {
    const Likelihood& likelihood = cells_.owner.likelihood();
    const auto place = [&](std::size_t p) { return cells_.wiring.sources[p] * block.stride + runs.first; };
    for (std::size_t p = 0; p < parameters_.size(); ++p) {
      parameters_[p] = p == 0 ? curve : &values_[p * most_cells_];
      derivatives_[p] = &slopes_[p * most_cells_];
      if (p > 0) forward_spread(runs.lengths, &block.inputs[place(p)], &values_[p * most_cells_]);
    }
    likelihood.differentiate({std::span(single_lengths_).first(runs.cells),
                              &cells_.numbers[runs.first_cell * likelihood.cell_size()], parameters_,
                              derivatives_, log_likelihoods_.data()});
    reverse_spread(runs.lengths, log_likelihoods_.data(), {&block.log_likelihoods[runs.first]});
    for (std::size_t p = 1; p < parameters_.size(); ++p)
      reverse_spread(runs.lengths, derivatives_[p], {&block.scores[place(p)]});
    return derivatives_.front();
  }

 private:
  const Cells& cells_;
  Index most_cells_;
  std::vector<int> single_lengths_;
  std::vector<Lanes> values_, slopes_, log_likelihoods_;
  std::vector<const Lanes*> parameters_;
  std::vector<Lanes*> derivatives_;
};

}  // namespace lindley::detail
