// Sums over warm-up draws from which each run's curvature in the likelihood's inputs is estimated.
//
// H is the mean of minus the Hessian over n draws. If it were the whole truth, a move dx of the inputs
// between two draws would move their scores by ds = -H dx. Its diagonal takes up part of what that leaves
// unexplained:
//
//     H_kk  -=  trust * sum dx_k (ds + H dx)_k / sum dx_k^2,    trust = (n - 1) / (n + 15).
#pragma once

#include <span>
#include <vector>

#include "lindley/detail/engine/cells/block_scorer.hpp"

namespace lindley::detail {

// The mean Hessian is precise after a few draws, but overstates the curvature where the likelihood is a
// plateau with a wall, as for a lapse rate; effects then stay correlated with their population's mean. So its
// diagonal is moved toward the slope of scores on inputs between draws, which matches the posterior's spread.
class RunCurvature {
 public:
  LINDLEY_INLINE RunCurvature(const Cells& cells, std::vector<double> input_scales);

  [[nodiscard]] Index size() const { return runs_ * (2 * pairs_ + 3 * inputs_) + 1; }

  // `worker` holds the block's inputs and scores at a draw, and is left with other scores.
  LINDLEY_INLINE void add(const Cells::Block& block, BlockScorer& worker, std::span<double> sums) const;
  static void end_draw(std::span<double> sums) { sums.back() += 1; }

  // As `gather_information` takes them.
  [[nodiscard]] LINDLEY_INLINE Matrix weights(std::span<const double> sums) const;

 private:
  // The sums are a column for each of these, with a row for each run, and then the number of draws.
  [[nodiscard]] static Index hessian(Index a, Index b) {
    return a < b ? triangle_at(b, a) : triangle_at(a, b);
  }
  [[nodiscard]] Index moves(Index a, Index b) const { return pairs_ + hessian(a, b); }
  [[nodiscard]] Index score_moves(Index input) const { return 2 * pairs_ + input; }
  [[nodiscard]] Index last_input(Index input) const { return 2 * pairs_ + inputs_ + input; }
  [[nodiscard]] Index last_score(Index input) const { return 2 * pairs_ + 2 * inputs_ + input; }

  LINDLEY_INLINE void add_moves(const Cells::Block& block, const BlockScorer& worker,
                                std::span<double> sums) const;
  LINDLEY_INLINE void add_hessian(const Cells::Block& block, Index input, BlockScorer& worker,
                                  std::span<double> sums) const;

  Index runs_;
  Index inputs_;
  Index pairs_;
  std::vector<double> input_scales_;
  std::vector<bool> varies_;  // has group effects; a transport needs no curvature among the others
};

}  // namespace lindley::detail

#ifndef LINDLEY_PRECOMPILED
#include <span>
#include <vector>

#include "lindley/detail/engine/cells/run_curvature.ipp"
#endif
