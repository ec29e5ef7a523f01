// The log likelihood of one block of runs, and its derivatives in the likelihood's inputs.
#pragma once

#include <vector>

#include "lindley/detail/engine/cells/cells.hpp"

namespace lindley::detail {

// Scratch space for one thread.
class BlockScorer {
 public:
  // It refers to the cells. No block has more packs than `stride`.
  BlockScorer(const Cells& cells, Index stride)
      : stride(stride),
        inputs(cells.design.inputs() * stride),
        scores(inputs.size(), 0.0),
        log_likelihoods(stride),
        cells_(cells) {}
  virtual ~BlockScorer() = default;

  void predict(const Cells::Block& block, const Vector& latent) {
    cells_.design.predict(latent, block.first_pack, block.packs, inputs.data(), stride);
  }
  // From the inputs to the scores and log likelihoods. Returns the sum of the latter.
  double score(const Cells::Block& block) {
    evaluate(block, true);
    Lanes total = 0.0;
    for (Index run = 0; run < block.packs; ++run) total += log_likelihoods[run];
    return sum(total);
  }
  // From the inputs to the log likelihood of each level of one of the layout's groups. It spoils the scores.
  void add_by_level(const Cells::Block& block, Index group, Vector& totals) {
    evaluate(block, false);
    const int* level = &cells_.design.levels(group)[block.first_pack * lane_count];
    for (Index pack = 0; pack < block.packs; ++pack) {
      const Lanes runs =
          log_likelihoods[pack] + Lanes::load(&cells_.run_constants[(block.first_pack + pack) * lane_count]);
      for (int lane = 0; lane < lane_count; ++lane) totals[*level++] += runs[lane];
    }
  }
  void pull_back(const Cells::Block& block, const Vector& latent, Vector& latent_derivatives) const {
    cells_.design.pull_back(latent, scores.data(), stride, block.first_pack, block.packs, latent_derivatives);
  }

  const Index stride;
  Precision precision = Precision::full;
  // Input after input, `stride` apart, with an entry for each of the block's packs.
  std::vector<Lanes> inputs;
  std::vector<Lanes> scores;
  std::vector<Lanes> log_likelihoods;  // without the runs' constants

 protected:
  virtual void evaluate(const Cells::Block& block, bool needs_scores) = 0;

  const Cells& cells_;
};

}  // namespace lindley::detail
