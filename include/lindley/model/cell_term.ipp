#pragma once

#include "lindley/model/cell_term.hpp"

#include <algorithm>
#include <utility>

#include "lindley/core/vectors.hpp"

namespace lindley::detail {

LINDLEY_INLINE CellTerm::CellTerm(const Population& population, std::shared_ptr<const Cells> cells,
                                  int threads)
    : layout_(population.layout()),
      cells_(std::move(cells)),
      log_constant_(total(cells_->run_constants)),
      curvature_(*cells_, population.guesses().input_scales),
      team_(std::min(threads, static_cast<int>(cells_->chunk_starts.size()) - 1)),
      chunk_values_(cells_->chunk_starts.size() - 1),
      chunk_derivatives_(chunk_values_.size()) {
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
    if (chunk > 0) add_scaled(point.latent_derivatives, 1, chunk_derivatives_[chunk]);
  }
  return total;
}

LINDLEY_INLINE void CellTerm::add_curvature(const Point& point, Vector& scores, Vector& curvature) {
  BlockLikelihood& worker = workers_.front();
  for (const Cells::Block& block : cells_->blocks) {
    worker.predict(block, point.latent);
    worker.score(block);
    worker.pull_back(block, scores);
    curvature_.add(block, worker, curvature);
  }
  RunCurvature::end_draw(curvature);
}

LINDLEY_INLINE Information CellTerm::information(const Vector& curvature) const {
  return gather_information(cells_->design, layout_, curvature_.weights(curvature));
}

}  // namespace lindley::detail
