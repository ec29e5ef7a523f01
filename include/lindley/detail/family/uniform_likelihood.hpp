// The uniform component of a mixture, which takes its measure from the family beside it.
#pragma once

#include <cmath>
#include <numeric>

#include "lindley/detail/family/wrapped_likelihood.hpp"
#include "lindley/detail/text/text.hpp"
#include "lindley/family/cells.hpp"

namespace lindley::detail {

// A row's whole log density is the constant of its cell.
class UniformLikelihood final : public Likelihood {
 public:
  // Without bounds of its own, it has the responses of `beside`.
  UniformLikelihood(const AnyFamily& family, SharedLikelihood beside, int decisions)
      : Likelihood(family, {}, 1, 1), beside_(std::move(beside)), decisions_(decisions) {
    if (spec().bounds.empty()) family_.support = beside_->support();
    if (support().upper == infinity && family.has_categories()) {
      family_.support = {1, static_cast<double>(family.categories.size())};
    }
  }

  [[nodiscard]] std::optional<std::string> objection(const Observation& row) const override {
    if (spec().bounds.empty()) return beside_->objection(row);
    if (!is_count(row.decision) || row.decision >= decisions_) return "the decision is none of the family's";
    if (has_response(row)) return std::nullopt;
    return "the response " + exact_text(row.response) + " is outside the uniform component's bounds";
  }

  void differentiate(const CellBlock& block) const override {
    std::fill_n(block.log_likelihoods, block.run_lengths.size(), Lanes(0));
  }
  void differentiate_cells(const SingleRun& run) const override {
    std::fill_n(run.results, run.count, Lanes(0));
  }

  void log_density(const RowBlock& block, double* results) const override {
    for (const Observation& row : block.rows) *results++ = objection(row) ? -infinity : log_height(row);
  }
  void cdf(const RowBlock& block, double* results) const override {
    for (const Observation& row : block.rows) {
      const double y = family_.is_discrete() ? std::floor(row.response) + 1 : row.response;
      *results++ = std::clamp((y - support().lower) / extent(row), 0.0, 1.0);
    }
  }
  void mean(const RowBlock& block, double* results) const override {
    for (const Observation& row : block.rows) *results++ = std::midpoint(support().lower, highest(row));
  }
  void median(const RowBlock& block, double* results) const override {
    for (const Observation& row : block.rows) *results++ = quantile(row, 0.5);
  }
  void simulate(const RowBlock& block, Rng& rng, double* results) const override {
    for (const Observation& row : block.rows) *results++ = quantile(row, rng.uniform());
  }
  void simulate_rows(const RowBlock& block, Rng& rng, Observation* results) const override {
    Likelihood::simulate_rows(block, rng, results);
    for (std::size_t i = 0; i < block.rows.size() && family_.has_decisions(); ++i) {
      results[i].decision = static_cast<double>(rng.below(decisions_));
    }
  }
  void decision_probability(const RowBlock& block, double* results) const override {
    std::fill_n(results, block.rows.size(), 1.0 / decisions_);
  }

 private:
  Lanes write_cell(const RowLanes& rows, Lanes* cell) const override {
    cell[0] = 1;
    Lanes result = 0;
    for (int lane = 0; lane < lane_count && lane < std::ssize(rows.rows); ++lane)
      result.set(lane, log_height(rows.rows[lane]));
    return result;
  }

  [[nodiscard]] double highest(const Observation& row) const {
    return family_.counts_successes() ? std::min(row.trials, support().upper) : support().upper;
  }
  [[nodiscard]] bool has_response(const Observation& row) const {
    const double y = row.response;
    return y >= support().lower && y <= highest(row) && (!family_.is_discrete() || y == std::floor(y));
  }
  // The length of its range, or the number of its responses.
  [[nodiscard]] double extent(const Observation& row) const {
    return highest(row) - support().lower + (family_.is_discrete() ? 1 : 0);
  }
  [[nodiscard]] double log_height(const Observation& row) const {
    return std::log((family_.measure ? family_.measure->unit : 1) / (extent(row) * decisions_));
  }
  [[nodiscard]] double quantile(const Observation& row, double probability) const {
    const double distance = probability * extent(row);
    return support().lower + (family_.is_discrete() ? std::ceil(distance) - 1 : distance);
  }

  SharedLikelihood beside_;
  int decisions_;  // 1 if the family has none
};

inline AnyFamily uniform_beside(const AnyFamily& beside, const std::vector<double>& bounds,
                                const FamilyUse& use) {
  AnyFamily family{.spec = {.name = "uniform", .bounds = bounds},
                   .response = beside.response,
                   .support = beside.support,
                   .additions = beside.additions,
                   .measure = beside.measure,
                   .categories = beside.categories.empty() ? use.categories : beside.categories};
  if (family.measure) family.measure->point_masses.clear();
  const bool has_ends = std::isfinite(beside.support.upper - beside.support.lower);
  if (beside.takes_columns && !beside.is_custom)
    throw Error("uniform can't be mixed with the " + beside.spec.name + " family");
  if (bounds.empty() && !has_ends && !beside.has_categories() && !beside.counts_successes()) {
    throw Error("uniform needs bounds beside the " + beside.spec.name +
                " family: the smallest and the largest "
                "response that it can give, such as 0 and 3");
  }
  if (!bounds.empty()) {
    const bool is_range = bounds.size() == 2 && bounds[0] < bounds[1] && std::isfinite(bounds[1] - bounds[0]);
    if (!is_range) throw Error("the bounds of uniform are two finite numbers, lower first");
    if (family.is_discrete() && (bounds[0] != std::floor(bounds[0]) || bounds[1] != std::floor(bounds[1]))) {
      throw Error("the bounds of uniform must be whole numbers beside the " + beside.spec.name + " family");
    }
    family.support = {bounds[0], bounds[1]};
  }
  const int decisions = beside.has_decisions() ? std::max(2, static_cast<int>(use.decisions.size())) : 1;
  family.bind = [traits = family, beside, decisions](std::span<const Observation> rows) {
    return std::make_shared<const UniformLikelihood>(traits, beside.bind(rows), decisions);
  };
  return family;
}

}  // namespace lindley::detail
