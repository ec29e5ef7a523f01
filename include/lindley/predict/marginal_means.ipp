#pragma once

#include "lindley/predict/marginal_means.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <utility>

#include "lindley/detail/design/variables.hpp"
#include "lindley/detail/linalg/vectors.hpp"
#include "lindley/detail/lists/lists.hpp"
#include "lindley/detail/outcome/response_scale.hpp"
#include "lindley/detail/predict/averaging.hpp"
#include "lindley/detail/predict/effects_by_factor.hpp"
#include "lindley/detail/predict/nesting.hpp"
#include "lindley/detail/predict/row_terms.hpp"
#include "lindley/detail/predict/source_columns.hpp"
#include "lindley/detail/text/positions.hpp"

namespace lindley {
namespace detail {

// The variables that can change an outcome. Terms don't name an offset's, so with one, all of them may.
inline std::vector<std::string> variables_behind(const Design& design, const OutcomeFunction& outcome) {
  std::vector<std::string> read;
  for (const DesignColumn& column : design.columns()) {
    if (!outcome.uses[column.predictor]) continue;
    for (const TermVariable& variable : column.variables) append_all(read, variable.columns);
    if (!is_for_some_levels(column)) continue;
    // The factor in gr(by = ) is among these.
    for (const DataVariable& variable : design.variables()) {
      if (variable.role == DataVariable::Role::factor) read.push_back(variable.name);
    }
  }
  if (outcome.uses_row) append_all(read, columns_of_family(design));
  if (design.curve() && outcome.uses_row) {
    for (const std::string& name : names_in(substituted(*design.curve(), design.definitions()))) {
      if (design.data().has(name)) read.push_back(design.data()[name].name());
    }
  }
  bool has_offset = false;
  for (std::size_t p = 0; p < design.predictors().size(); ++p) {
    has_offset = has_offset || (outcome.uses[p] && design.rows().offsets[p].size() > 0);
  }
  std::vector<std::string> behind;
  for (const DataVariable& variable : design.variables()) {
    if (has_offset || has_name(read, variable.name)) behind.push_back(variable.name);
  }
  return behind;
}

// The grid behind some marginal means.
class ReferenceGrid {
 public:
  ReferenceGrid(const ModelDraws& source, std::vector<std::string> by, const MeansOptions& options)
      : design_(source.design()), draws_(source.draws().size()), by_(std::move(by)), options_(options) {
    require_distinct_names(by_);
    names_ = by_;
    for (const std::string& name : column_names(options.at)) {
      if (!has_name(by_, name)) names_.push_back(name);
    }

    row_options_ = {.outcome = options.outcome.value_or(default_outcome_of_means(source.model())),
                    .target = grid_targets(design_, options.target, names_),
                    .seed = options.seed,
                    .threads = options.threads};
    const Outcome outcome = separate_outcomes(source.model(), row_options_.outcome).front().outcome;
    choose_values(variables_behind(design_, outcome_function(source.model(), outcome)));
  }

  [[nodiscard]] const RowOptions& row_options() const { return row_options_; }

  [[nodiscard]] Estimates heading(std::string key, std::string title) const {
    Estimates result{.key = std::move(key),
                     .title = std::move(title),
                     .factors = by_,
                     .level = options_.level,
                     .hdi = options_.hdi};
    if (!averaged_.empty()) {
      const std::string how = options_.weights == Weighting::equal ? "equal" : "proportional";
      result.notes.push_back("Averaged over " + joined(averaged_, ", ") + ", with " + how + " weights.");
    }
    for (const Nest& nest : nests_) result.notes.push_back(nesting_note(nest));
    if (!fixed_.empty()) result.notes.push_back("At " + joined(fixed_, ", ") + ".");
    return result;
  }

  [[nodiscard]] WeightedRows rows() const {
    WeightedRows grid{.table = crossed(columns_)};
    Index combinations = 1;
    for (std::size_t i = 0; i < by_.size(); ++i) combinations *= columns_[i].size();
    // Labelling them takes seconds, and only combinations of ids can turn out to have no rows.
    if (std::ranges::count_if(id_columns(), [&](const std::string& id) { return has_name(names_, id); }) < 2)
      require_room_for(draws_, combinations);
    for (Index combination = 0; combination < combinations; ++combination)
      grid.labels.push_back(labels_at(grid.table, by_, combination));
    for (Index row = 0; row < grid.table.rows(); ++row) grid.combination_of_row.push_back(row % combinations);
    grid.weights = weights_of(grid.table);
    for (const Nest& nest : nests_) keep_combinations_that_exist(nest, grid);
    return normalised(with_fitted_ids(grid));
  }

 private:
  void choose_values(const std::vector<std::string>& relevant) {
    refuse_trials(design_, names_);
    const std::size_t stated = names_.size();
    for (const DataVariable& variable : design_.variables()) {
      if (is_predictor(variable) && !has_name(names_, variable.name)) names_.push_back(variable.name);
    }
    std::vector<std::string> matter = relevant;
    matter.insert(matter.end(), names_.begin(), names_.begin() + static_cast<Index>(stated));
    nests_ = nests_among(design_, matter);
    for (std::size_t i = 0; i < names_.size(); ++i) {
      const std::string& name = names_[i];
      if (i >= stated && !has_name(relevant, name) && !has_name(id_columns(), name)) {
        const Column& column = design_.data()[name];
        Index row = 0;
        while (column.is_missing(row)) ++row;
        columns_.push_back(column.take(std::array{row}));
        continue;
      }
      const Column& values = columns_.emplace_back(grid_values(design_, name, options_.at, i < by_.size()));
      if (i < by_.size()) continue;
      if (values.size() == 1) {
        fixed_.push_back(name + " = " +
                         (values.is_numeric() ? rounded_text(values.numbers()[0], 6) : values.text(0)));
        continue;
      }
      averaged_.push_back(name);
      if (i >= stated || !variable_named(design_, name).levels.empty()) counted_.push_back(name);
    }
  }

  // Those of the groupings whose fitted levels are the target.
  [[nodiscard]] std::vector<std::string> id_columns() const {
    const std::vector<For> targets = resolve_targets(design_, row_options_.target, For::typical);
    std::vector<std::string> ids;
    for (Index g = 0; g < std::ssize(design_.factors()); ++g) {
      for (const std::string& column : grouping_columns(design_, g)) {
        if (targets[g] == For::these && !has_name(ids, column)) ids.push_back(column);
      }
    }
    return ids;
  }

  [[nodiscard]] std::vector<double> weights_of(const Table& grid) const {
    std::vector<double> weights(static_cast<std::size_t>(grid.rows()), 1);
    if (options_.weights == Weighting::equal) return weights;
    const Combinations observed = combinations_of(design_.data(), counted_);
    std::map<std::vector<std::string>, double> counts;
    const Vector trials = row_counts(design_, design_.data());
    const std::vector<double> totals = combination_totals(observed, Numbers<const double>(trials));
    for (std::size_t c = 0; c < totals.size(); ++c) counts[observed.labels[c]] = totals[c];
    for (Index row = 0; row < grid.rows(); ++row) weights[row] = counts[labels_at(grid, counted_, row)];
    return weights;
  }

  // Each combination of the outer factors keeps its weight, however many inner levels share it.
  void keep_combinations_that_exist(const Nest& nest, WeightedRows& grid) const {
    const std::vector<bool> exists = rows_that_exist(design_, grid.table, nest);
    const Combinations outers = combinations_of(grid.table, nest.outers);
    std::vector<double> inner_levels(outers.sizes.size());
    for (const Index row : combinations_of(grid.table, nest.columns()).first_rows)
      inner_levels[outers.of_row[row]] += exists[row] ? 1 : 0;
    const bool shares = options_.weights == Weighting::equal && !has_name(by_, nest.inner);
    for (std::size_t row = 0; row < exists.size(); ++row)
      grid.weights[row] =
          exists[row] ? grid.weights[row] / (shares ? inner_levels[outers.of_row[row]] : 1) : 0;
  }

  // Repeats each row of any weight for the fitted combinations of ids that agree with it.
  [[nodiscard]] WeightedRows with_fitted_ids(const WeightedRows& grid) const {
    const std::vector<std::string> ids = id_columns();
    std::vector<std::string> shared = ids;
    std::erase_if(shared, [&](const std::string& id) { return !has_name(names_, id); });
    for (const Column& given : options_.at) {
      for (Index i = 0; i < given.size() && has_name(shared, given.name()); ++i) {
        position_of(given.text(i), variable_named(design_, given.name()).levels, given.name() + " level");
      }
    }
    std::map<std::vector<std::string>, std::vector<Index>> combinations;
    for (const Index row : combinations_of(design_.data(), ids).first_rows) {
      combinations[labels_at(design_.data(), shared, row)].push_back(row);
    }
    WeightedRows result{.labels = grid.labels};
    std::vector<Index> grid_rows, data_rows;
    for (Index row = 0; row < grid.table.rows(); ++row) {
      if (grid.weights[row] == 0) continue;
      const std::vector<Index>& matching = combinations[labels_at(grid.table, shared, row)];
      append_all(data_rows, matching);
      require_grid_size(static_cast<double>(data_rows.size()));
      grid_rows.resize(data_rows.size(), row);
      result.combination_of_row.resize(data_rows.size(), grid.combination_of_row[row]);
      result.weights.resize(data_rows.size(), grid.weights[row] / static_cast<double>(std::max<std::size_t>(
                                                                      matching.size(), 1)));
    }
    if (data_rows.empty()) throw Error("no fitted row has any of these combinations of levels");
    result.table = grid.table.take(grid_rows);
    for (const std::string& id : ids) result.table = result.table.with(design_.data()[id].take(data_rows));
    return result;
  }

  // Drops the combinations that have no rows, such as an id in a lab that is not its own.
  static WeightedRows normalised(WeightedRows grid) {
    std::vector<double> totals(grid.labels.size());
    for (std::size_t row = 0; row < grid.weights.size(); ++row)
      totals[grid.combination_of_row[row]] += grid.weights[row];
    std::vector<std::vector<std::string>> kept;
    std::vector<Index> positions;
    for (std::size_t combination = 0; combination < totals.size(); ++combination) {
      positions.push_back(std::ssize(kept));
      if (totals[combination] > 0) kept.push_back(std::move(grid.labels[combination]));
    }
    for (std::size_t row = 0; row < grid.weights.size(); ++row) {
      grid.weights[row] /= totals[grid.combination_of_row[row]];
      grid.combination_of_row[row] = positions[grid.combination_of_row[row]];
    }
    grid.labels = std::move(kept);
    return grid;
  }

  Design design_;
  Index draws_;
  std::vector<std::string> by_;
  MeansOptions options_;
  RowOptions row_options_;
  std::vector<std::string> names_;  // of the columns, `by_` first
  std::vector<Column> columns_;
  std::vector<Nest> nests_;
  std::vector<std::string> averaged_;
  std::vector<std::string> counted_;  // those of them that have frequencies in the data
  std::vector<std::string> fixed_;    // "age = 30"
};

}  // namespace detail

LINDLEY_INLINE Weighting weighting_from(std::string_view name) {
  const std::array<std::string, 2> names{"equal", "proportional"};
  return static_cast<Weighting>(detail::position_of(name, names, "weighting"));
}

LINDLEY_INLINE Outcome default_outcome_of_means(const AnyModel& model) {
  detail::require_one_response(model);
  if (detail::is_nominal(model) || model.design().family_use().category_specific)
    return Outcome::probabilities();
  const AnyFamily& family = model.likelihood().traits();
  return family.has_stimulus || family.main_names.size() > 1 ? Outcome::mean() : Outcome::link();
}

LINDLEY_INLINE Estimates marginal_means(const ModelDraws& fitted, const VariableNames& by,
                                        const MeansOptions& options) {
  const ModelDraws source =
      options.derived ? fitted : detail::in_source_columns(fitted, by.names, options.at);
  const detail::ReferenceGrid grid(source, by.names, options);
  detail::Averages averages(source, grid.row_options(), grid.heading("marginal_means", "Marginal means"));
  averages.add(grid.rows());
  return averages.finish();
}

LINDLEY_INLINE Estimates marginal_slopes(const ModelDraws& fitted, const std::string& covariate,
                                         const VariableNames& by, const MeansOptions& options) {
  std::vector<std::string> named = by.names;
  named.push_back(covariate);
  const ModelDraws source = options.derived ? fitted : detail::in_source_columns(fitted, named, options.at);
  const detail::ReferenceGrid grid(source, by.names, options);
  detail::Averages averages(source, grid.row_options(), grid.heading("marginal_slopes", "Marginal slopes"),
                            covariate);
  averages.add(grid.rows());
  return averages.finish();
}

}  // namespace lindley
