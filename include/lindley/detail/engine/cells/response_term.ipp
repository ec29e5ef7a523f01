#pragma once

#include "lindley/detail/engine/cells/response_term.hpp"

#include <algorithm>
#include <functional>
#include <optional>
#include <utility>
#include <vector>

#include "lindley/detail/engine/cells/block_likelihood.hpp"
#include "lindley/detail/engine/cells/run_curvature.hpp"
#include "lindley/detail/lists/lists.hpp"
#include "lindley/detail/system/threads.hpp"

namespace lindley::detail {

class CellEvaluator final : public DataEvaluator {
 public:
  CellEvaluator(std::shared_ptr<const Cells> cells,
                const std::function<std::unique_ptr<BlockScorer>()>& scorer, const Population& population,
                int threads)
      : layout_(population.layout()),
        cells_(std::move(cells)),
        log_constant_(total(cells_->run_constants)),
        curvature_(*cells_, mapped(cells_->origins,
                                   [&](Index origin) { return population.guesses().input_scales[origin]; })),
        multipliers_(population.model().design().latents().empty() ? 0 : layout_.coefficients),
        team_(std::min(threads, static_cast<int>(cells_->chunk_starts.size()) - 1)),
        chunk_values_(cells_->chunk_starts.size() - 1),
        chunk_sums_(chunk_values_.size()) {
    workers_.reserve(team_.size());
    for (int member = 0; member < team_.size(); ++member) workers_.push_back(scorer());
  }

  double evaluate(Point& point) override { return add_up(point, std::nullopt, point.latent_derivatives); }
  void add_by_level(const Point& point, Index group, Vector& totals) override {
    if (cells_->is_separable[group]) {
      add_up(point, group, totals);
    } else {
      totals.setConstant(not_a_number);
    }
  }

  // The sums of any multipliers come first.
  [[nodiscard]] Index curvature_size() const override { return multipliers_ + curvature_.size(); }

  void add_curvature(const Point& point, Vector& scores, Numbers<double> sums) override {
    BlockScorer& worker = *workers_.front();
    worker.precision = Precision::full;  // for differences of scores
    for (Index c = 0; c < multipliers_; ++c) sums[c] += point.latent[c];
    for (const Cells::Block& block : cells_->blocks) {
      worker.predict(block, point.latent);
      worker.score(block);
      worker.pull_back(block, point.latent, scores);
      curvature_.add(block, worker, sums.subspan(multipliers_));
    }
    RunCurvature::end_draw(sums);
  }

  [[nodiscard]] Information information(Numbers<const double> sums) const override {
    const auto means = mapped(sums.first(multipliers_), [&](double sum) { return sum / sums.back(); });
    return gather_information(cells_->design, layout_, curvature_.weights(sums.subspan(multipliers_)), means);
  }

 private:
  // Sums by the levels of a group, or else the derivatives. With the latter, it also returns the log
  // likelihood.
  double add_up(const Point& point, std::optional<Index> by_level_of, Vector& sums) {
    const Vector& latent = point.latent;
    const auto add_chunk = [&](Index chunk, int member) {
      BlockScorer& worker = *workers_[member];
      worker.precision = point.precision;
      Vector& own = chunk == 0 ? sums : chunk_sums_[chunk].setZero(sums.size());
      double value = 0;
      for (Index b = cells_->chunk_starts[chunk]; b < cells_->chunk_starts[chunk + 1]; ++b) {
        const Cells::Block& block = cells_->blocks[b];
        worker.predict(block, latent);
        if (by_level_of) {
          worker.add_by_level(block, *by_level_of, own);
        } else {
          value += worker.score(block);
          worker.pull_back(block, latent, own);
        }
      }
      chunk_values_[chunk] = value;
    };
    team_.run(std::ssize(chunk_values_), std::cref(add_chunk));  // a copy would allocate
    for (std::size_t chunk = 1; chunk < chunk_sums_.size(); ++chunk) sums += chunk_sums_[chunk];
    return log_constant_ + total(chunk_values_);
  }

  const LatentLayout& layout_;
  std::shared_ptr<const Cells> cells_;
  double log_constant_;
  RunCurvature curvature_;
  Index multipliers_;
  Team team_;
  std::vector<std::unique_ptr<BlockScorer>> workers_;
  std::vector<double> chunk_values_;
  std::vector<Vector> chunk_sums_;  // the first chunk adds to the caller's own
};

LINDLEY_INLINE DataTerm term_of_blocks(std::shared_ptr<const Cells> cells,
                                       std::function<std::unique_ptr<BlockScorer>()> scorer) {
  const Index size = std::ssize(cells->numbers) * lane_count;
  const bool has_single_precision = cells->has_single_precision;
  return {[cells = std::move(cells), scorer = std::move(scorer)](const Population& population, int threads) {
            return std::make_unique<CellEvaluator>(cells, scorer, population, threads);
          },
          size, has_single_precision};
}

// Runs must be long enough to repay it. A trial's log probability errs by about 1e-6, which must not add up
// to a difference that Metropolis's test would often reject.
inline bool gains_from_single_precision(const Cells& cells) {
  const Likelihood& likelihood = cells.owner.likelihood();
  const bool has_sigmoid = likelihood.successes() == Likelihood::Successes::at_first_parameter
                               ? cells.wiring.curve && cells.wiring.curve->sigmoid()
                               : likelihood.successes() != Likelihood::Successes::no && !cells.wiring.curve;
  if (!has_sigmoid || std::ssize(cells.numbers) < 4 * likelihood.cell_size() * std::ssize(cells.lengths))
    return false;
  Lanes squared_trials = 0;
  for (std::size_t at = 0; at < cells.numbers.size(); at += likelihood.cell_size())
    squared_trials += square(cells.numbers[at] + cells.numbers[at + 1]);
  return 1e-6 * std::sqrt(sum(squared_trials)) < 0.01;
}

LINDLEY_INLINE DataTerm response_term(Cells cells) {
  cells.has_single_precision = gains_from_single_precision(cells);
  const auto shared = std::make_shared<const Cells>(std::move(cells));
  return term_of_blocks(shared, [shared] { return std::make_unique<BlockLikelihood>(*shared); });
}

}  // namespace lindley::detail
