#pragma once

#include "lindley/study/experiment.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include "lindley/core/error.hpp"
#include "lindley/detail/lists/lists.hpp"
#include "lindley/detail/text/text.hpp"

namespace lindley {
namespace detail {

inline Index crossed_cells(const std::vector<Column>& factors) {
  Index cells = 1;
  for (const Column& factor : factors) {
    std::set<std::string> levels;
    for (Index i = 0; i < factor.size(); ++i) {
      if (factor.is_missing(i) || !levels.insert(factor.text(i)).second)
        throw Error("the factor " + in_quotes(factor.name()) + " has an empty or a repeated level");
    }
    if (levels.empty()) throw Error("the factor " + in_quotes(factor.name()) + " has no level");
    cells *= factor.size();
    if (cells > most_experiment_rows) throw Error("the factors have too many cells");
  }
  return cells;
}

inline void require_enough_units(Index count, Index cells, const std::string& units,
                                 const std::string& factors) {
  if (count >= cells) return;
  throw Error(units + " is " + std::to_string(count) + "; give at least " + std::to_string(cells) +
              (cells > 1 ? ", to fill the cells of the " + factors + " factors" : ""));
}

inline void require_feasible(const Experiment& plan) {
  require_enough_units(plan.participants, crossed_cells(plan.between), "participants", "between");
  require_enough_units(plan.trials, 1, "trials", "");
  const auto of_items = [](const Covariate& covariate) { return covariate.per == Covariate::Unit::item; };
  if (plan.items != 0 || !plan.between_items.empty() || !plan.counterbalanced.empty() ||
      std::ranges::any_of(plan.covariates, of_items)) {
    require_enough_units(plan.items, crossed_cells(plan.between_items) * crossed_cells(plan.counterbalanced),
                         "items", "between_items and counterbalanced");
  }
  const double rows = static_cast<double>(crossed_cells(plan.within)) * plan.participants *
                      std::max(plan.items, 1) * plan.trials;
  if (rows > most_experiment_rows) {
    throw Error("the experiment has " + rounded_text(rows) + " trials, and the limit is " +
                std::to_string(most_experiment_rows));
  }
  for (const Column& labels : plan.labels) crossed_cells({labels});
  for (const ResponseLimits& limits : plan.limits) {
    if (!(limits.lower < limits.upper))
      throw Error("the lower limit of " + in_quotes(limits.response) + " must be below its upper limit");
  }
  if (!plan.staircase) return;
  if (plan.items != 0) throw Error("a staircase chooses the stimuli, so the experiment can have no items");
  if (!plan.staircase->next) throw Error("the staircase has no function `next`");
  if (const double width = plan.staircase->range.width(); !(width > 0 && width < infinity))
    throw Error("the staircase needs the range of its stimuli, from the lowest to the highest");
}

inline Column with_levels_as_given(const Column& factor) {
  if (factor.is_numeric()) return factor;
  Factor declared;
  for (int i = 0; i < factor.size(); ++i) {
    declared.levels.push_back(factor.text(i));
    declared.codes.push_back(i);
  }
  return {factor.name(), std::move(declared)};
}

inline void add_crossed_factors(const std::vector<Column>& factors, std::vector<Index> cells,
                                std::vector<Column>& columns) {
  std::vector<Index> levels(cells.size());
  for (const Column& factor : factors) {
    for (std::size_t row = 0; row < cells.size(); ++row) {
      levels[row] = cells[row] % factor.size();
      cells[row] /= factor.size();
    }
    columns.push_back(with_levels_as_given(factor).take(levels));
  }
}

inline Column covariate_column(const Covariate& covariate, const std::vector<Index>& units, Rng rng) {
  if (!covariate.distribution.is_scalar() || covariate.distribution.kind() == Distribution::Kind::flat)
    throw Error("the covariate " + in_quotes(covariate.name) + " needs a proper distribution of one number");
  std::vector<double> values(units.back() + 1);
  for (Index i = 0; i < std::ssize(values); ++i) {
    values[i] =
        covariate.distribution.quantile((static_cast<double>(i) + 0.5) / static_cast<double>(values.size()));
    std::swap(values[i], values[rng.below(i + 1)]);
  }
  return Column(covariate.name, std::move(values)).take(units);
}

inline Column counting_column(const std::string& name, const std::vector<Index>& from_zero) {
  std::vector<double> numbers =
      mapped(from_zero, [&](Index index) { return static_cast<double>(index + 1); });
  return {name, std::move(numbers)};
}

}  // namespace detail

LINDLEY_INLINE Table trials_of(const Experiment& experiment, std::uint64_t seed) {
  detail::require_feasible(experiment);
  const Index items = std::max(experiment.items, 1), cells = detail::crossed_cells(experiment.within);
  const Index groups = detail::crossed_cells(experiment.between);
  const Index item_groups = detail::crossed_cells(experiment.between_items);
  const Index rows = experiment.participants * items * cells * experiment.trials;
  std::vector<Index> row(rows), participant(rows), item(rows), cell(rows), trial(rows), square(rows);
  for (Index r = 0; r < rows; ++r) {
    row[r] = r;
    trial[r] = r % experiment.trials;
    cell[r] = r / experiment.trials % cells;
    item[r] = r / experiment.trials / cells % items;
    participant[r] = r / experiment.trials / cells / items;
    // By their places within their own groups, so that the square is crossed with the other factors.
    square[r] = participant[r] / groups + item[r] / item_groups;
  }

  std::vector<Column> columns;
  columns.push_back(detail::counting_column(experiment.participant_column, participant));
  if (experiment.items > 0) columns.push_back(detail::counting_column(experiment.item_column, item));
  columns.push_back(detail::counting_column(experiment.trial_column, trial));
  detail::add_crossed_factors(experiment.between, participant, columns);
  detail::add_crossed_factors(experiment.between_items, item, columns);
  detail::add_crossed_factors(experiment.within, std::move(cell), columns);
  detail::add_crossed_factors(experiment.counterbalanced, std::move(square), columns);
  Rng streams(seed);
  for (const Covariate& covariate : experiment.covariates) {
    using Unit = Covariate::Unit;
    const auto& units =
        covariate.per == Unit::participant ? participant : (covariate.per == Unit::item ? item : row);
    columns.push_back(detail::covariate_column(covariate, units, Rng(streams())));
  }
  if (const auto& staircase = experiment.staircase) {
    const Covariate stand_in{staircase->column, uniform(staircase->range.lower, staircase->range.upper)};
    columns.push_back(detail::covariate_column(stand_in, row, Rng(streams())));
  }
  for (const Column& labels : experiment.labels) detail::add_crossed_factors({labels}, row, columns);
  return columns;
}

}  // namespace lindley
