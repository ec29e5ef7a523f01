#pragma once

#include "lindley/detail/predict/averaging.hpp"

#include <algorithm>
#include <functional>
#include <utility>

#include "lindley/detail/outcome/response_scale.hpp"
#include "lindley/detail/predict/row_terms.hpp"
#include "lindley/detail/predict/slopes.hpp"
#include "lindley/detail/text/positions.hpp"
#include "lindley/predict/grid.hpp"

namespace lindley::detail {

LINDLEY_INLINE void refuse_trials(const Design& design, const std::vector<std::string>& names) {
  for (const std::string& name : names) {
    if (variable_named(design, name).role != DataVariable::Role::trials) continue;
    if (has_name(columns_of_bounds(design), name) || has_name(columns_of_family(design), name)) continue;
    throw Error((design.rows().has_trials() ? "averages are per trial, so " : "it predicts nothing, so ") +
                in_quotes(name) + " cannot be set");
  }
}

LINDLEY_INLINE Averages::Averages(ModelDraws source, RowOptions options, Estimates heading,
                                  std::string slope_in)
    : source_(std::move(source)),
      options_(std::move(options)),
      outcomes_(separate_outcomes(source_.model(), options_.outcome)),
      slope_in_(std::move(slope_in)),
      result_(std::move(heading)) {
  if (outcomes_.size() > 1)
    result_.factors.push_back(result_.category_factor = categories_name(source_.model()));
  require_interval_level(result_.level);
  require_distinct_names(result_.factors);
  if (options_.outcome.kind == Outcome::Kind::observation ||
      options_.outcome.kind == Outcome::Kind::log_likelihood) {
    throw Error(
        "only the mean, the median, a probability or a parameter can be averaged; for statistics of new "
        "observations, use predictive_statistics");
  }
  options_.per_trial = true;
  options_.ignores_autoregression = true;
}

LINDLEY_INLINE void Averages::add(const WeightedRows& rows) {
  for (const LabelledOutcome& outcome : outcomes_) add_outcome(rows, outcome);
}

LINDLEY_INLINE void Averages::add_outcome(WeightedRows rows, const LabelledOutcome& outcome) {
  options_.rows = rows.table;
  options_.outcome = outcome.outcome;
  std::optional<DesignRows> numbers;
  if (!slope_in_.empty()) {
    const OutcomeFunction function = outcome_function(source_.model(), outcome.outcome);
    const bool in_family = function.uses_row && has_name(columns_of_family(source_.design()), slope_in_);
    if (in_family || function.uses_states(source_.model())) {
      throw Error(function.description + " has no slope in " + slope_in_ +
                  (in_family ? ", which the family itself reads" : ", since it depends on earlier trials") +
                  "; compare two values of it instead");
    }
    SlopeRows pairs =
        slope_rows(source_.design(), options_, slope_in_, function.shape == OutcomeFunction::Shape::linear);
    numbers = std::move(pairs.numbers);
    rows.combination_of_row = values_at_rows(rows.combination_of_row, pairs.origins);
    rows.weights = values_at_rows(rows.weights, pairs.origins);
    std::ranges::transform(rows.weights, pairs.weights, rows.weights.begin(), std::multiplies());
  }
  const RowEngine engine(source_, options_, std::move(numbers));
  const Index combinations = std::ssize(rows.labels);
  if (result_.rows.empty()) {
    const std::vector<std::string> notes = engine.notes();
    result_.notes.insert(result_.notes.begin(), notes.begin(), notes.end());
    result_.outcome = engine.outcome().description;
    result_.scale = engine.outcome().scale;
  }
  merge_warnings(warnings_, engine.warnings());
  require_room_for(engine.draws(), values_.cols() + combinations);
  append_columns(values_, result_.scale.is_circular && slope_in_.empty()
                              ? engine.mean_directions(rows.combination_of_row, rows.weights, combinations)
                              : engine.weighted_sums(rows.combination_of_row, rows.weights, combinations));
  if (!result_.scale.shift_parameter.empty() && slope_in_.empty()) {
    options_.outcome = Outcome::parameter(result_.scale.shift_parameter);
    append_columns(
        result_.shifts,
        RowEngine(source_, options_).weighted_sums(rows.combination_of_row, rows.weights, combinations));
  }
  for (std::vector<std::string>& labels : rows.labels) {
    if (outcomes_.size() > 1) labels.push_back(outcome.category);
    result_.rows.push_back({.labels = labels});
  }
  mark_resting_on_prior(engine, rows);
}

LINDLEY_INLINE void Averages::mark_resting_on_prior(const RowEngine& engine, const WeightedRows& rows) {
  const std::vector<bool> resting = engine.inputs().resting_on_prior();
  if (resting.empty()) return;
  const Index combinations = std::ssize(rows.labels), first = values_.cols() - combinations;
  if (engine.outcome().shape != OutcomeFunction::Shape::linear) {
    for (std::size_t row = 0; row < resting.size(); ++row) {
      if (resting[row]) result_.rows[first + rows.combination_of_row[row]].rests_on_prior = true;
    }
    return;
  }
  result_.aliased_design = source_.design();
  Matrix& weights = result_.coefficient_weights;
  weights.conservativeResize(std::ssize(source_.design().coefficients()), values_.cols());
  weights.rightCols(combinations).setZero();
  for (Index row = 0; row < engine.rows(); ++row) {
    weights.col(first + rows.combination_of_row[row]) +=
        rows.weights[row] * engine.inputs().coefficient_weights(row);
  }
  for (Index combination = first; combination < values_.cols(); ++combination) {
    result_.rows[combination].rests_on_prior = !source_.design().is_estimable(weights.col(combination));
  }
}

LINDLEY_INLINE Estimates Averages::finish() {
  if (outcomes_.size() > 1)
    result_.outcome = "the probability of each category of " + result_.category_factor;
  if (!slope_in_.empty()) {
    result_.outcome += " per unit of " + slope_in_;
    result_.scale = result_.scale.differenced();
    result_.scale.per = slope_in_;
    result_.scale.is_circular = false;
    if (result_.factors.empty()) result_.rows.front().name = slope_in_;
  }
  result_.title += " of " + result_.outcome;
  return summarised(std::move(result_), std::move(values_), source_.draws().chains(), std::move(warnings_));
}

}  // namespace lindley::detail
