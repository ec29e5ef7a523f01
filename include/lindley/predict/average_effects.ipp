#pragma once

#include "lindley/predict/average_effects.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <utility>

#include "lindley/detail/design/plan.hpp"
#include "lindley/detail/linalg/vectors.hpp"
#include "lindley/detail/lists/lists.hpp"
#include "lindley/detail/outcome/response_scale.hpp"
#include "lindley/detail/predict/averaging.hpp"
#include "lindley/detail/predict/nesting.hpp"
#include "lindley/detail/predict/source_columns.hpp"
#include "lindley/detail/text/positions.hpp"

namespace lindley {
namespace detail {

// The fitted rows with each latent covariate at its posterior mean, and so as known.
inline Table with_latent_means(const ModelDraws& source) {
  const Design& design = source.design();
  Table table = design.data();
  for (std::size_t v = 0; v < design.latents().size(); ++v) {
    const std::string& name = design.latents()[v].name;
    Vector values = copy_of(table[name].numbers());
    for (const LatentValue& value : design.latent_values(v))
      values[value.row] = mean(source.draws().column(source.model().variables().latents[v] + value.level));
    table = table.with({name, std::vector<double>(values.begin(), values.end())});
  }
  return table.select(
      filtered(table.names(), [](const std::string& name) { return name != row_number_column; }));
}

inline void refuse_merged_sequences(const AnyModel& model, const Outcome& outcome,
                                    std::span<const std::string> set) {
  for (const std::string& name : model.design().options().state.by) {
    if (!has_name(set, name) ||
        !outcome_function(model, separate_outcomes(model, outcome).front().outcome).uses_states(model))
      continue;
    throw Error(in_quotes(name) + " tells sequences apart, so it cannot be set in all rows; put it in `by`");
  }
}

// The sample, with all its rows set to each combination of some variables' values in turn.
class Counterfactuals {
 public:
  // `moved` is a covariate that the caller changes from each row's own value.
  Counterfactuals(const ModelDraws& source, std::vector<std::string> variables, const AverageOptions& options,
                  const std::string& moved)
      : source_(source), options_(options), varied_(std::move(variables)) {
    require_one_response(source.model());
    const Design& design = source.design();
    require_distinct_names(varied_);
    std::vector<Column> columns;
    for (const std::string& name : varied_) columns.push_back(grid_values(design, name, options.at, true));
    for (const std::string& name : column_names(options.at)) {
      if (has_name(varied_, name)) continue;
      const Column& values = columns.emplace_back(grid_values(design, name, options.at, true));
      if (values.size() > 1) varied_.push_back(name);
      if (values.size() == 1) fixed_.push_back(name + " = " + values.text(0));
    }
    set_ = column_names(columns);
    refuse_trials(design, set_);
    settings_ = crossed(columns);

    refuse_merged_sequences(source.model(), options.outcome, set_);
    fixes_latents_ =
        !options.rows && std::ranges::any_of(design.latents(), [&](const LatentVariable& latent) {
          return latent.name == moved || has_name(set_, latent.name);
        });
    sample_.table = fixes_latents_ ? with_latent_means(source) : options.rows.value_or(design.data());
    Combinations combinations = combinations_of(sample_.table, options.by);
    const Vector trials = row_counts(design, sample_.table);
    const std::vector<double> totals = combination_totals(combinations, Numbers<const double>(trials));
    for (Index row = 0; row < trials.size(); ++row) {
      const Index combination = combinations.of_row[row];
      sample_.weights.push_back(totals[combination] > 0 ? trials[row] / totals[combination]
                                                        : 1 / combinations.sizes[combination]);
    }
    std::vector<std::string> present = sample_.table.names();
    append_all(present, set_);
    nests_ = nests_among(design, present);
    std::erase_if(nests_, [&](const Nest& nest) {
      return !std::ranges::any_of(nest.columns(),
                                  [&](const std::string& name) { return has_name(set_, name); });
    });
    sample_.combination_of_row = std::move(combinations.of_row);
    sample_.labels = std::move(combinations.labels);
  }

  // `first_factor` is one that the caller puts before the labels of the rows.
  [[nodiscard]] Averages averages(std::string key, std::string title, const std::string& first_factor = {},
                                  const std::string& slope_in = {}) const {
    Estimates heading{.key = std::move(key),
                      .title = std::move(title),
                      .factors = varied_,
                      .level = options_.level,
                      .hdi = options_.hdi};
    if (!first_factor.empty()) heading.factors.insert(heading.factors.begin(), first_factor);
    append_all(heading.factors, options_.by);
    heading.notes.push_back(
        "Averaged over " + counted(sample_.table.rows(), options_.rows ? "given row" : "fitted row") +
        (options_.by.empty() ? "" : ", by " + joined(options_.by, " and ")) +
        (varied_.empty() ? "" : ", all set in turn to each " + joined(varied_, " and ")) + ".");
    if (source_.design().rows().has_trials()) heading.notes.emplace_back("Each row counts by its trials.");
    if (source_.design().family_use().weighted) heading.notes.emplace_back("Each row counts by its weight.");
    if (fixes_latents_)
      heading.notes.emplace_back("Covariates in mi() and me() start from their posterior means.");
    for (const Nest& nest : nests_) heading.notes.push_back(nesting_note(nest));
    if (!fixed_.empty()) heading.notes.push_back("At " + joined(fixed_, ", ") + ".");
    return {source_,
            {.outcome = options_.outcome,
             .target = options_.target,
             .allow_new_levels = options_.allow_new_levels,
             .seed = options_.seed,
             .threads = options_.threads},
            std::move(heading),
            slope_in};
  }

  void for_each(const std::function<void(WeightedRows)>& visit) const {
    bool visited = false;
    for (Index setting = 0; setting < settings_.rows(); ++setting) {
      WeightedRows rows = sample_;
      const std::vector<Index> same(rows.weights.size(), setting);
      for (const std::string& name : set_) rows.table = rows.table.with(settings_[name].take(same));
      if (!std::ranges::all_of(nests_,
                               [&](const Nest& nest) { return move_to_combinations_that_exist(nest, rows); }))
        continue;
      const std::vector<std::string> first = labels_at(settings_, varied_, setting);
      for (std::vector<std::string>& labels : rows.labels)
        labels.insert(labels.begin(), first.begin(), first.end());
      visit(std::move(rows));
      visited = true;
    }
    if (!visited) throw Error("no fitted row has any of these combinations of levels");
  }

 private:
  // A row whose combination cannot exist is shared among the combinations that agree with what was set, by
  // their trials. False if there are none.
  bool move_to_combinations_that_exist(const Nest& nest, WeightedRows& rows) const {
    const Design& design = source_.design();
    const std::vector<bool> exists = rows_that_exist(design, rows.table, nest);
    std::vector<std::string> stated = nest.columns();
    std::erase_if(stated, [&](const std::string& name) { return !has_name(set_, name); });
    const Combinations fitted = combinations_of(design.data(), nest.columns());
    const Vector trials = row_counts(design, design.data());
    std::vector<double> shares = combination_totals(fitted, Numbers<const double>(trials));
    for (std::size_t combination = 0; combination < shares.size(); ++combination) {
      if (labels_at(design.data(), stated, fitted.first_rows[combination]) !=
          labels_at(rows.table, stated, 0))
        shares[combination] = 0;
    }
    const double all = total(shares);
    if (all == 0) return false;
    std::vector<Index> origins, homes;  // of each new row: the old one, and a fitted one in its combination
    std::vector<double> weights;
    for (Index row = 0; row < rows.table.rows(); ++row) {
      const std::vector<std::string> own = labels_at(rows.table, nest.columns(), row);
      for (std::size_t combination = 0; combination < shares.size(); ++combination) {
        if (exists[row] ? fitted.labels[combination] != own : shares[combination] == 0) continue;
        origins.push_back(row);
        homes.push_back(fitted.first_rows[combination]);
        weights.push_back(rows.weights[row] * (exists[row] ? 1 : shares[combination] / all));
      }
      require_grid_size(static_cast<double>(origins.size()));
    }
    rows.table = rows.table.take(origins);
    for (const std::string& name : nest.columns())
      rows.table = rows.table.with(design.data()[name].take(homes));
    rows.combination_of_row = values_at_rows(rows.combination_of_row, origins);
    rows.weights = std::move(weights);
    return true;
  }
  ModelDraws source_;
  AverageOptions options_;
  std::vector<std::string> varied_;
  std::vector<std::string> set_;    // those, and the ones with a single value
  std::vector<std::string> fixed_;  // "age = 30"
  std::vector<Nest> nests_;         // that have a variable which is set
  Table settings_;
  WeightedRows sample_;
  bool fixes_latents_ = false;
};

// A request in the columns of the raw data.
struct AverageRequest {
  AverageOptions options;
  ModelDraws source;

  AverageRequest(const ModelDraws& fitted, std::vector<std::string> variables, AverageOptions given)
      : options(std::move(given)),
        source(in_source_columns(fitted, std::move(variables), options.at, &options.rows)) {}
};

inline Estimates counterfactual_averages(const AverageRequest& request,
                                         const std::vector<std::string>& variables,
                                         const std::string& slope_in = {}) {
  if (request.options.step)
    throw Error("a step applies only to the comparison of a covariate that is not in `at`");
  const Counterfactuals sample(request.source, variables, request.options, slope_in);
  Averages averages = slope_in.empty() ? sample.averages("average_predictions", "Average predictions")
                                       : sample.averages("average_slopes", "Average slopes", "", slope_in);
  sample.for_each([&](const WeightedRows& rows) { averages.add(rows); });
  return averages.finish();
}

// The averages with a covariate as it is, and raised by a step.
inline Estimates stepped_predictions(const ModelDraws& source, const std::string& covariate,
                                     const AverageOptions& options) {
  const double step = options.step.value_or(1);
  if (step == 0 || !std::isfinite(step)) throw Error("the step must be a finite number other than 0");
  const std::string raised = covariate + (step > 0 ? " + " : " - ") + exact_text(std::abs(step));
  const Counterfactuals sample(source, {}, options, covariate);
  Averages averages = sample.averages("average_predictions", "Average predictions", covariate);
  sample.for_each([&](WeightedRows rows) {
    for (std::vector<std::string>& labels : rows.labels) labels.insert(labels.begin(), covariate);
    averages.add(rows);
    std::vector<double> values = mapped(rows.table[covariate].numbers(), [&](double x) { return x + step; });
    rows.table = rows.table.with({covariate, std::move(values)});
    for (std::vector<std::string>& labels : rows.labels) labels.front() = raised;
    averages.add(rows);
  });
  return averages.finish();
}

}  // namespace detail

LINDLEY_INLINE Estimates average_predictions(const ModelDraws& source, const VariableNames& variables,
                                             const AverageOptions& options) {
  return detail::counterfactual_averages({source, variables.names, options}, variables.names);
}

LINDLEY_INLINE Estimates average_comparisons(const ModelDraws& source, const std::string& variable,
                                             const AverageOptions& options, ContrastOptions how) {
  if (!how.by.empty() || how.interaction) {
    throw Error("give `by` among the options of the average; for an interaction, contrast the comparisons");
  }
  const detail::AverageRequest request(source, {variable}, options);
  const Design& design = request.source.design();
  const bool steps = detail::variable_named(design, variable).role == DataVariable::Role::numeric &&
                     !detail::has_name(detail::column_names(options.at), variable) &&
                     (options.step || detail::grid_values(design, variable, {}, false).size() == 1);
  const Estimates averages = steps ? detail::stepped_predictions(request.source, variable, request.options)
                                   : detail::counterfactual_averages(request, {variable});
  how.by.assign(averages.factors.begin() + 1, averages.factors.end());
  const bool pairwise = how.weights.empty() && how.reference.empty() &&
                        how.method.value_or(ContrastMethod::pairwise) == ContrastMethod::pairwise;
  if (pairwise) how.reverse = !how.reverse;
  Estimates result = contrast(averages, how);
  result.key = "average_comparisons";
  result.title = "Average " + detail::lower_case(result.title.substr(0, 1)) + result.title.substr(1);
  return result;
}

LINDLEY_INLINE Estimates average_slopes(const ModelDraws& source, const std::string& covariate,
                                        const AverageOptions& options) {
  return detail::counterfactual_averages({source, {covariate}, options}, {}, covariate);
}

}  // namespace lindley
