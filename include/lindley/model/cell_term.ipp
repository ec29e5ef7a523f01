#pragma once

#include "lindley/model/cell_term.hpp"

#include <algorithm>
#include <utility>

#include "lindley/core/lane_math.hpp"

namespace lindley::detail {

LINDLEY_INLINE CellTerm::CellTerm(const Population& population, std::shared_ptr<const Cells> cells,
                                  int threads)
    : population_(population),
      cells_(std::move(cells)),
      log_constant_(cells_->run_constants.sum()),
      varies_(cells_->design.inputs()),
      team_(std::min(threads, static_cast<int>(cells_->chunk_starts.size()) - 1)),
      chunk_values_(cells_->chunk_starts.size() - 1),
      chunk_derivatives_(chunk_values_.size()) {
  for (const RunDesign::Column& column : cells_->design.columns()) {
    if (column.group >= 0) varies_[column.input] = true;
  }
  workers_.reserve(team_.size());
  for (int member = 0; member < team_.size(); ++member) workers_.emplace_back(population.model(), *cells_);
}

LINDLEY_INLINE double CellTerm::evaluate(Point& point) {
  team_.run(std::ssize(chunk_values_), [this, &point](Index chunk, int member) {
    BlockLikelihood& worker = workers_[member];
    Vector& derivatives =
        chunk == 0 ? point.latent_derivatives : chunk_derivatives_[chunk].setZero(point.latent.size());
    double total = 0;
    for (Index b = cells_->chunk_starts[chunk]; b < cells_->chunk_starts[chunk + 1]; ++b) {
      worker.predict(cells_->blocks[b], point.latent);
      total += worker.score(cells_->blocks[b]);
      worker.pull_back(cells_->blocks[b], derivatives);
    }
    chunk_values_[chunk] = total;
  });
  double total = log_constant_;
  for (std::size_t chunk = 0; chunk < chunk_values_.size(); ++chunk) {
    total += chunk_values_[chunk];
    if (chunk > 0) point.latent_derivatives += chunk_derivatives_[chunk];
  }
  return total;
}

LINDLEY_INLINE Index CellTerm::curvature_size() const {
  return cells_->run_constants.size() * triangle_size(cells_->design.inputs());
}

LINDLEY_INLINE void CellTerm::add_differences(const Cells::Block& block, int input,
                                              const std::vector<Lanes>& base_scores, Vector& curvature) {
  constexpr Index stride = BlockLikelihood::stride;
  BlockLikelihood& worker = workers_.front();
  Lanes* const values = &worker.inputs[input * stride];
  const std::vector<Lanes> base(values, values + block.packs);
  for (Index p = 0; p < block.packs; ++p) {
    values[p] += 1e-5 * population_.guesses().input_scales[input] + 1e-12 * abs(values[p]);
  }
  worker.score(block);
  for (int other = 0; other < cells_->design.inputs(); ++other) {
    // An entry between two inputs that vary is met from both sides.
    const double share = other != input && varies_[other] ? 0.5 : 1;
    const Index entry = triangle_at(std::max(input, other), std::min(input, other));
    double* totals = &curvature[entry * cells_->run_constants.size() + block.first_pack * lane_count];
    for (Index p = 0; p < block.packs; ++p, totals += lane_count) {
      const Lanes bend =
          (base_scores[other * stride + p] - worker.scores[other * stride + p]) / (values[p] - base[p]);
      (Lanes::load(totals) + select(abs(bend) < infinity, share * bend, 0.0)).store(totals);
    }
  }
  std::copy(base.begin(), base.end(), values);
}

LINDLEY_INLINE void CellTerm::add_curvature(const Point& point, Vector& scores, Vector& curvature) {
  BlockLikelihood& worker = workers_.front();
  std::vector<Lanes> base_scores;
  for (const Cells::Block& block : cells_->blocks) {
    worker.predict(block, point.latent);
    worker.score(block);
    worker.pull_back(block, scores);
    base_scores = worker.scores;
    for (int input = 0; input < cells_->design.inputs(); ++input) {
      if (varies_[input]) add_differences(block, input, base_scores, curvature);
    }
  }
}

LINDLEY_INLINE Information CellTerm::information(const Vector& curvature) const {
  const Eigen::Map<const Matrix> weights(curvature.data(), cells_->run_constants.size(),
                                         triangle_size(cells_->design.inputs()));
  return gather_information(cells_->design, population_.layout(), weights);
}

}  // namespace lindley::detail
