#pragma once

#include "lindley/predict/predictions.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "lindley/detail/design/plan.hpp"
#include "lindley/detail/linalg/vectors.hpp"
#include "lindley/detail/lists/lists.hpp"
#include "lindley/detail/lists/quantiles.hpp"
#include "lindley/detail/outcome/angles.hpp"
#include "lindley/detail/outcome/response_scale.hpp"
#include "lindley/detail/predict/source_columns.hpp"
#include "lindley/detail/text/positions.hpp"
#include "lindley/predict/estimates.hpp"
#include "lindley/predict/row_engine.hpp"

namespace lindley {
namespace detail {

inline RowOptions row_options_for(const ModelDraws& source, const PredictOptions& options) {
  require_interval_level(options.level);
  RowOptions result{options.outcome,   options.target, options.rows,   options.allow_new_levels,
                    options.per_trial, options.seed,   options.threads};
  if (options.grid.empty()) return result;
  if (options.rows) throw Error("give rows or a grid to predict, not both");
  result.rows = prediction_grid(source.model(), options.grid);
  result.target = grid_targets(source.design(), options.target, column_names(options.grid));
  return result;
}

inline PredictedRows predicted_rows(const RowEngine& engine, const Table& rows, double level) {
  PredictedRows result{engine.outcome().description,       rows,           level,
                       engine.inputs().resting_on_prior(), engine.notes(), engine.warnings(),
                       engine.outcome().scale.is_circular};
  std::vector<bool>& resting = result.rests_on_prior;
  if (std::find(resting.begin(), resting.end(), true) == resting.end()) resting.clear();
  if (!resting.empty()) result.warnings.emplace_back(resting_on_prior_warning);
  return result;
}

LINDLEY_INLINE Predictions blank_predictions(const PredictedRows& rows) {
  const Vector blank(rows.rows.rows());
  return {rows, blank, blank, blank, blank, blank};
}

LINDLEY_INLINE void record_predictions(Predictions& predictions, Index first, std::span<const Index> rows,
                                       const Vector& given) {
  Vector unwrapped;
  if (predictions.is_circular) unwrap_angles(Numbers<double>(unwrapped = given));
  const Vector& draws = predictions.is_circular ? unwrapped : given;
  const double centre = mean(draws), spread = sd(draws), level = predictions.level;
  const auto quantiles =
      quantiles_of(std::span(draws.data(), draws.size()), {(1 - level) / 2, 0.5, (1 + level) / 2});
  for (const Index row : rows) {
    predictions.mean[first + row] = centre;
    predictions.sd[first + row] = spread;
    predictions.lower[first + row] = quantiles[0];
    predictions.median[first + row] = quantiles[1];
    predictions.upper[first + row] = quantiles[2];
  }
}

// The rows again for each category, with its label in a new column.
inline PredictedRows rows_of_categories(PredictedRows one, const AnyModel& model,
                                        const std::vector<LabelledOutcome>& outcomes) {
  std::vector<Index> repeated;
  Factor categories;
  for (const LabelledOutcome& outcome : outcomes) {
    for (Index row = 0; row < one.rows.rows(); ++row) repeated.push_back(row);
    categories.codes.resize(repeated.size(), static_cast<int>(categories.levels.size()));
    categories.levels.push_back(outcome.category);
  }
  std::string name = "category";
  while (one.rows.has(name)) name.insert(0, "predicted.");
  one.outcome = "the probability of each category of " + categories_name(model);
  one.rows = one.rows.take(repeated).with({name, std::move(categories)});
  one.rests_on_prior = values_at_rows(one.rests_on_prior, repeated);
  return one;
}

// An engine for each outcome, and the rows that they predict in turn.
struct PredictionEngines {
  std::vector<RowEngine> engines;
  PredictedRows rows;

  PredictionEngines(const ModelDraws& fitted, const PredictOptions& options) {
    const ModelDraws source = options.grid.empty() ? fitted : in_source_columns(fitted, {}, options.grid);
    RowOptions row_options = row_options_for(source, options);
    const Table given = row_options.rows.value_or(source.design().data());
    if (options.rows) row_options.rows = derived_as_fitted(given, source.design());
    const std::vector<LabelledOutcome> outcomes = separate_outcomes(source.model(), options.outcome);
    for (const LabelledOutcome& one : outcomes) {
      row_options.outcome = one.outcome;
      engines.emplace_back(source, row_options);
    }
    rows = predicted_rows(engines.front(), given, options.level);
    for (const RowEngine& engine : engines) merge_warnings(rows.warnings, engine.warnings());
    if (outcomes.size() > 1) rows = rows_of_categories(std::move(rows), source.model(), outcomes);
  }
};

// Whole numbers are often ids, which must not be rounded; nor may 007 become 7.
inline SheetCell data_cell(const Column& column, Index row) {
  if (column.is_missing(row)) return {};
  if (!column.is_numeric() || !column.cells().labels.levels.empty()) return column.text(row);
  const double value = column.cells().numbers[row];
  if (value == std::floor(value) && std::abs(value) < 1e15) return static_cast<Index>(value);
  return value;
}

LINDLEY_INLINE void prepend_data(Sheet& sheet, const Table& table, std::span<const Index> rows) {
  const auto shown =
      filtered(table.columns(), [](const Column& column) { return column.name() != row_number_column; });
  std::vector<SheetColumn> headings;
  for (const Column& column : shown) {
    const std::string& name = column.name();
    headings.push_back(
        {std::ranges::count(sheet.columns, name, &SheetColumn::key) > 0 ? "data." + name : name, name});
  }
  sheet.columns.insert(sheet.columns.begin(), headings.begin(), headings.end());
  for (std::size_t i = 0; i < rows.size(); ++i) {
    std::vector<SheetCell> cells;
    cells.reserve(sheet.columns.size());
    for (const Column& column : shown) cells.push_back(data_cell(column, rows[i]));
    append_all(cells, sheet.rows[i]);
    sheet.rows[i] = std::move(cells);
  }
}

}  // namespace detail

LINDLEY_INLINE Predictions predict(const ModelDraws& source, const PredictOptions& options) {
  const detail::PredictionEngines all(source, options);
  Predictions result = detail::blank_predictions(all.rows);
  Index first = 0;
  for (const RowEngine& engine : all.engines) {
    engine.for_each_row([&](std::span<const Index> rows, const Vector& draws, int) {
      detail::record_predictions(result, first, rows, draws);
    });
    first += engine.rows();
  }
  for (Index row = 0; row < result.mean.size(); ++row) {
    if (std::isfinite(result.mean[row])) continue;
    result.warnings.push_back("Some draws of " + result.outcome + " are infinite or undefined, first at " +
                              result.rows.place(row) + ".");
    break;
  }
  return result;
}

LINDLEY_INLINE PredictedDraws predict_draws(const ModelDraws& source, const PredictOptions& options) {
  const detail::PredictionEngines all(source, options);
  PredictedDraws result{all.rows};
  detail::require_room_for(source.draws().size(), all.rows.rows.rows());
  Matrix values = all.engines.front().matrix();
  for (const RowEngine& engine : std::span(all.engines).subspan(1))
    detail::append_columns(values, engine.matrix());
  std::vector<std::string> names;
  for (Index row = 1; row <= values.cols(); ++row) names.push_back("row[" + std::to_string(row) + "]");
  result.values =
      Draws(std::move(names), std::move(values), source.draws().chains()).with_warnings(result.warnings);
  if (options.outcome == Outcome::observation() && source.model().likelihood().traits().has_decisions()) {
    PredictOptions of_decisions = options;
    of_decisions.outcome = Outcome::decision();
    result.decisions = predict_draws(source, of_decisions).values;
    result.decision_labels = source.design().family_use().decisions;
  }
  return result;
}

LINDLEY_INLINE Sheet tabulate(const Predictions& predictions) {
  Sheet sheet{.key = "predictions",
              .title = "Predictions of " + predictions.outcome,
              .columns = {{"estimate", "Estimate", Style::estimate},
                          {"sd", "Est.Error", Style::estimate},
                          {"median", "Median", Style::estimate},
                          detail::lower_column(predictions.level, "CI"),
                          detail::upper_column(predictions.level, "CI")},
              .notes = predictions.notes,
              .warnings = predictions.warnings};
  if (!predictions.rests_on_prior.empty()) sheet.columns.push_back({"rests_on_prior", "Rests on prior"});
  sheet.rows.resize(static_cast<std::size_t>(predictions.rows.rows()));
  for (Index row = 0; row < predictions.rows.rows(); ++row) {
    std::vector<SheetCell>& cells = sheet.rows[row];
    cells = {predictions.mean[row], predictions.sd[row], predictions.median[row], predictions.lower[row],
             predictions.upper[row]};
    if (!predictions.rests_on_prior.empty()) cells.emplace_back(bool{predictions.rests_on_prior[row]});
  }
  detail::prepend_data(sheet, predictions.rows, detail::all_positions(predictions.rows.rows()));
  return sheet;
}

LINDLEY_INLINE Sheet tabulate(const PredictedDraws& predictions) {
  Predictions summary = detail::blank_predictions(predictions);
  for (Index row = 0; row < predictions.rows.rows(); ++row) {
    detail::record_predictions(summary, 0, {&row, 1}, predictions.values.values().col(row));
  }
  return tabulate(summary);
}

}  // namespace lindley
