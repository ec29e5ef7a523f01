#pragma once

#include "lindley/detail/engine/cells/run_curvature.hpp"

#include <utility>

#include "lindley/detail/simd/lane_math.hpp"

namespace lindley::detail {

// The sums of one pack of runs.
struct PackSums {
  double* first;
  Index runs;

  [[nodiscard]] Lanes at(Index column) const { return Lanes::load(first + column * runs); }
  void set(Index column, Lanes value) const { value.store(first + column * runs); }
  void add(Index column, Lanes term) const {
    set(column, at(column) + select(abs(term) < infinity, term, 0.0));
  }
};

LINDLEY_INLINE RunCurvature::RunCurvature(const Cells& cells, std::vector<double> input_scales)
    : runs_(cells.design.packs() * lane_count),
      inputs_(cells.design.inputs()),
      pairs_(triangle_size(inputs_)),
      input_scales_(std::move(input_scales)),
      varies_(inputs_) {
  for (const RunDesign::Column& column : cells.design.columns()) {
    if (column.group >= 0) varies_[column.input] = true;
  }
}

LINDLEY_INLINE void RunCurvature::add_moves(const Cells::Block& block, const BlockScorer& worker,
                                            std::span<double> sums) const {
  const Index stride = worker.stride;
  const bool has_last = sums.back() > 0;
  for (Index p = 0; p < block.packs; ++p) {
    const PackSums pack{&sums[(block.first_pack + p) * lane_count], runs_};
    const auto move = [&](Index k) { return worker.inputs[k * stride + p] - pack.at(last_input(k)); };
    for (Index k = 0; has_last && k < inputs_; ++k) {
      pack.add(score_moves(k), move(k) * (worker.scores[k * stride + p] - pack.at(last_score(k))));
      for (Index other = 0; other <= k; ++other) pack.add(moves(k, other), move(k) * move(other));
    }
    for (Index k = 0; k < inputs_; ++k) {
      pack.set(last_input(k), worker.inputs[k * stride + p]);
      pack.set(last_score(k), worker.scores[k * stride + p]);
    }
  }
}

// By forward differences from the draw, which `add_moves` has stored.
LINDLEY_INLINE void RunCurvature::add_hessian(const Cells::Block& block, Index input, BlockScorer& worker,
                                              std::span<double> sums) const {
  const Index stride = worker.stride;
  Lanes* const values = &worker.inputs[input * stride];
  for (Index p = 0; p < block.packs; ++p) values[p] += 1e-5 * input_scales_[input] + 1e-12 * abs(values[p]);
  worker.score(block);
  for (Index p = 0; p < block.packs; ++p) {
    const PackSums pack{&sums[(block.first_pack + p) * lane_count], runs_};
    const Lanes per_step = 1 / (values[p] - pack.at(last_input(input)));
    for (Index other = 0; other < inputs_; ++other) {
      // An entry between two inputs that vary is met from both sides.
      const double share = other != input && varies_[other] ? 0.5 : 1;
      pack.add(hessian(input, other),
               share * per_step * (pack.at(last_score(other)) - worker.scores[other * stride + p]));
    }
    values[p] = pack.at(last_input(input));
  }
}

LINDLEY_INLINE void RunCurvature::add(const Cells::Block& block, BlockScorer& worker,
                                      std::span<double> sums) const {
  add_moves(block, worker, sums);
  for (Index input = 0; input < inputs_; ++input) {
    if (varies_[input]) add_hessian(block, input, worker, sums);
  }
}

LINDLEY_INLINE Matrix RunCurvature::weights(std::span<const double> sums) const {
  const double draws = sums.back();
  const auto columns = [&](Index run, Index column) { return sums[column * runs_ + run]; };
  Matrix result = Eigen::Map<const Matrix>(sums.data(), runs_, pairs_) / draws;
  const double trust = (draws - 1) / (draws + 15);
  for (Index k = 0; k < inputs_; ++k) {
    for (Index run = 0; varies_[k] && run < runs_; ++run) {
      double unexplained = columns(run, score_moves(k));
      for (Index other = 0; other < inputs_; ++other) {
        unexplained += columns(run, hessian(k, other)) / draws * columns(run, moves(k, other));
      }
      if (columns(run, moves(k, k)) > 0)
        result(run, hessian(k, k)) -= trust * unexplained / columns(run, moves(k, k));
    }
  }
  return result;
}

}  // namespace lindley::detail
