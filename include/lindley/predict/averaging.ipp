#pragma once

#include "lindley/predict/averaging.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "lindley/core/error.hpp"
#include "lindley/core/text.hpp"
#include "lindley/predict/grid.hpp"

namespace lindley::detail {

LINDLEY_INLINE WeightedRows differentiated(const Design& design, const WeightedRows& rows,
                                           const std::string& covariate) {
  if (variable_named(design, covariate).role != DataVariable::Role::numeric) {
    throw Error(in_quotes(covariate) + " is not a covariate, so it has no slope; compare its levels instead");
  }
  const QuantityView fitted(design.data()[covariate].numbers());
  const double least = fitted.values().minCoeff(), most = fitted.values().maxCoeff();
  const double step = 1e-5 * (most > least ? sd(fitted) : 1 + std::abs(most));
  const std::span<const double> x = rows.table[covariate].numbers();

  WeightedRows result{.labels = rows.labels};
  std::vector<Index> twice;
  std::vector<double> moved;
  for (Index row = 0; row < std::ssize(x); ++row) {
    // One-sided at the ends of the data, which may be the ends of what the formula allows.
    const double low = x[row] == least ? least : x[row] - step;
    const double high = x[row] == most && most > least ? most : x[row] + step;
    const double weight = rows.weights[row] / (high - low);
    twice.insert(twice.end(), 2, row);
    moved.insert(moved.end(), {low, high});
    result.cell_of_row.insert(result.cell_of_row.end(), 2, rows.cell_of_row[row]);
    result.weights.insert(result.weights.end(), {-weight, weight});
  }
  result.table = rows.table.take(twice).with({covariate, std::move(moved)});
  return result;
}

LINDLEY_INLINE void refuse_trials(const Design& design, const std::vector<std::string>& names) {
  for (const std::string& name : names) {
    if (variable_named(design, name).role != DataVariable::Role::trials) continue;
    throw Error("averages are per trial, so " + in_quotes(name) + " cannot be set");
  }
}

LINDLEY_INLINE Averages::Averages(ModelDraws source, RowOptions options, Estimates heading)
    : source_(std::move(source)), options_(std::move(options)), result_(std::move(heading)) {
  require_interval_level(result_.level);
  require_distinct_names(result_.factors);
  if (options_.outcome.kind == Outcome::Kind::observation ||
      options_.outcome.kind == Outcome::Kind::log_likelihood) {
    throw Error(
        "only the mean, the median, a probability or a parameter can be averaged; for statistics of new "
        "observations, use predictive_statistics");
  }
  options_.per_trial = true;
}

LINDLEY_INLINE void Averages::add(const WeightedRows& rows) {
  options_.rows = rows.table;
  const RowEngine engine(source_, options_);
  const Index cells = std::ssize(rows.labels);
  if (result_.rows.empty()) {
    const std::vector<std::string> notes = engine.notes();
    result_.notes.insert(result_.notes.begin(), notes.begin(), notes.end());
    result_.outcome = engine.outcome().description;
    result_.scale = engine.outcome().scale;
  }
  merge_warnings(warnings_, engine.warnings());
  require_room_for(engine.draws(), values_.cols() + cells);
  values_.conservativeResize(engine.draws(), values_.cols() + cells);
  values_.rightCols(cells) = engine.weighted_sums(rows.cell_of_row, rows.weights, cells);
  for (const std::vector<std::string>& labels : rows.labels) result_.rows.push_back({.labels = labels});
  mark_resting_on_prior(engine, rows);
}

LINDLEY_INLINE void Averages::mark_resting_on_prior(const RowEngine& engine, const WeightedRows& rows) {
  const std::vector<bool> resting = engine.inputs().resting_on_prior();
  if (resting.empty()) return;
  const Index cells = std::ssize(rows.labels), first = values_.cols() - cells;
  if (engine.outcome().shape != OutcomeFunction::Shape::linear) {
    for (std::size_t row = 0; row < resting.size(); ++row) {
      if (resting[row]) result_.rows[first + rows.cell_of_row[row]].rests_on_prior = true;
    }
    return;
  }
  result_.aliased_design = source_.design();
  Matrix& weights = result_.coefficient_weights;
  weights.conservativeResize(std::ssize(source_.design().coefficients()), values_.cols());
  weights.rightCols(cells).setZero();
  for (Index row = 0; row < engine.rows(); ++row) {
    weights.col(first + rows.cell_of_row[row]) +=
        rows.weights[row] * engine.inputs().coefficient_weights(row);
  }
  for (Index cell = first; cell < values_.cols(); ++cell) {
    result_.rows[cell].rests_on_prior = !source_.design().is_estimable(weights.col(cell));
  }
}

LINDLEY_INLINE Estimates Averages::finish(const std::string& slope_in) {
  if (!slope_in.empty()) result_.outcome += " per unit of " + slope_in;
  result_.title += " of " + result_.outcome;
  result_.are_changes = !slope_in.empty();
  if (!slope_in.empty() && result_.factors.empty()) result_.rows.front().name = slope_in;
  return summarised(std::move(result_), std::move(values_), source_.draws().chains(), std::move(warnings_));
}

}  // namespace lindley::detail
