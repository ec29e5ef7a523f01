#pragma once

#include "lindley/predict/checks.hpp"

#include <algorithm>
#include <cmath>
#include <set>
#include <utility>

#include "lindley/detail/linalg/vectors.hpp"
#include "lindley/detail/lists/lists.hpp"
#include "lindley/detail/outcome/angles.hpp"
#include "lindley/detail/outcome/response_scale.hpp"
#include "lindley/detail/text/positions.hpp"
#include "lindley/predict/grid.hpp"
#include "lindley/predict/replicates.hpp"
#include "lindley/predict/row_engine.hpp"

namespace lindley {
namespace detail {

// "[1.5, 2.25]", with the digits that tell the bins apart.
inline std::vector<std::string> bin_labels(std::span<const Interval> ranges) {
  for (int digits = 4;; digits += 4) {
    std::vector<std::string> labels;
    for (const auto [lower, upper] : ranges) {
      labels.push_back(lower == upper
                           ? exact_text(lower)
                           : "[" + rounded_text(lower, digits) + ", " + rounded_text(upper, digits) + "]");
    }
    if (std::adjacent_find(labels.begin(), labels.end()) == labels.end()) return labels;
  }
}

// Equal values share a bin, so there may be fewer bins than asked for.
inline Column binned_column(const Column& column, int bins) {
  if (bins < 1) throw Error("bins is " + std::to_string(bins) + "; give at least 1");
  const std::span<const double> numbers = column.numbers();
  const SortedDraws sorted(numbers);
  const Vector& values = sorted.values();
  if (std::isnan(values[0]))
    throw Error(in_quotes(column.name()) + " has missing values, so it cannot be binned");
  Index distinct = 1;
  for (Index i = 1; i < values.size(); ++i) distinct += values[i] != values[i - 1] ? 1 : 0;

  Factor factor{.codes = std::vector<int>(numbers.size())};
  std::vector<Interval> ranges;
  for (Index i = 0, share = -1; i < values.size(); ++i) {
    if ((i == 0 || values[i] != values[i - 1]) && (distinct <= bins || i * bins / values.size() > share)) {
      share = i * bins / values.size();
      ranges.push_back({values[i], values[i]});
    }
    ranges.back().upper = values[i];
    factor.codes[sorted.origins()[i]] = static_cast<int>(ranges.size()) - 1;
  }
  factor.levels = bin_labels(ranges);
  return {column.name(), std::move(factor)};
}

// The circle is cut opposite the data's own direction, so that replicates compare with it on a line.
inline Statistic circular_mean_near_data(const AnyModel& model) {
  const double centre = resultant_of(Numbers<const double>(model.design().rows().response)).direction;
  Statistic statistic("circular_mean");
  statistic.of = [centre](Statistic::Values y, Statistic::Values) {
    return angle_nearest(resultant_of(y).direction, centre);
  };
  return statistic;
}

inline std::vector<Statistic> default_statistics(const AnyModel& model, const Outcome& outcome,
                                                 bool has_groups) {
  if (outcome == Outcome::observation() && is_nominal(model)) return category_shares(model);
  if (outcome_function(model, outcome).scale.is_circular)
    return {circular_mean_near_data(model), "circular_sd"};
  const bool successes =
      model.family().counts_successes() && (outcome == Outcome::observation() || outcome == Outcome::mean());
  if (successes) return {"proportion"};
  return has_groups ? std::vector<Statistic>{"mean"}
                    : std::vector<Statistic>{Statistic("mean"), Statistic("sd")};
}

// Each statistic of each group of the model's rows, the groups varying fastest.
struct GroupedStatistics {
  std::vector<Index> rows;  // the fitted ones that a data set has
  Table table;
  std::vector<std::string> factors;
  Combinations combinations;
  Partition<Index> members;
  std::vector<Statistic> statistics;
  std::vector<std::vector<double>> trials;  // of each group

  GroupedStatistics(const ModelDraws& source, const CheckOptions& options, const Outcome& outcome)
      : rows(replicated_rows(source.design())),
        table(source.design().data()),
        factors(options.by),
        statistics(options.statistics) {
    require_one_response(source.model());
    for (const Column& column : options.columns) table = table.with(column);
    table = table.take(rows);
    if (options.binned.empty() && options.bins != CheckOptions{}.bins)
      throw Error("bins need a covariate in `binned`");
    if (!options.binned.empty()) factors.insert(factors.begin(), options.binned);
    require_distinct_names(factors);
    combinations = combinations_of(
        options.binned.empty() ? table : table.with(binned_column(table[options.binned], options.bins)),
        factors);
    members = partition_by<Index>(combinations.of_row, std::ssize(combinations.sizes));
    for (Index combination = 0; combination < members.size(); ++combination) {
      std::vector<double>& own = trials.emplace_back();
      for (const Index row : members[combination])
        own.push_back(source.design().rows().observation(rows[row]).trials);
    }
    if (statistics.empty()) statistics = default_statistics(source.model(), outcome, !factors.empty());
    for (const Statistic& statistic : statistics) {
      if (outcome != Outcome::observation() || !is_nominal(source.model()) ||
          statistic.units != Statistic::Units::response)
        continue;
      throw Error("the categories of " + source.design().response_name() +
                  " have no order, so they have no " + statistic.name +
                  "; name no statistic, and the check is of their shares");
    }
  }

  [[nodiscard]] Index size() const { return members.size() * std::ssize(statistics); }

  [[nodiscard]] Vector of(const Vector& values) const {
    Vector results(size());
    std::vector<double> y;
    for (Index combination = 0; combination < members.size(); ++combination) {
      y.clear();
      for (const Index row : members[combination]) y.push_back(values[row]);
      for (Index s = 0; s < std::ssize(statistics); ++s) {
        results[s * members.size() + combination] = statistics[s].of(y, trials[combination]);
      }
    }
    return results;
  }
};

inline Estimates replicated_statistics(const ModelDraws& source, const GroupedStatistics& groups,
                                       const CheckOptions& options, const Outcome& outcome) {
  require_interval_level(options.level);
  const Replicator replicator(source, outcome,
                              {options.draws, options.target, options.seed, options.threads});
  const bool of_responses = outcome == Outcome::observation();
  const std::string measure =
      of_responses ? response_title(source.model()) : replicator.outcome().description;
  const std::string of = (of_responses ? "simulated " : "") + measure;
  const bool names_statistic = groups.statistics.size() > 1 || groups.factors.empty();
  const std::string subject = (names_statistic ? "statistics" : groups.statistics[0].name) + " of " + of;
  Estimates result{.key = "predictive_statistics",
                   .title = (source.is_prior() ? "Prior predictive " : "Posterior predictive ") + subject,
                   .outcome = "the " + subject,
                   .factors = groups.factors,
                   .level = options.level,
                   .hdi = false,
                   .notes = replicator.notes()};
  if (names_statistic) result.factors.push_back(result.statistic_factor = "statistic");
  for (const Statistic& statistic : groups.statistics) {
    for (std::vector<std::string> labels : groups.combinations.labels) {
      if (names_statistic) labels.push_back(statistic.name);
      const bool has_units = of_responses && statistic.units == Statistic::Units::response;
      result.rows.push_back({.labels = std::move(labels),
                             .subject = statistic.name + " of " + measure,
                             .units = has_units ? measure : ""});
    }
  }
  require_room_for(replicator.size(), groups.size());
  Matrix values(replicator.size(), groups.size());
  replicator.for_each(
      [&](Index replicate, const Vector& y, const Vector&) { values.row(replicate) = groups.of(y); });
  return summarised(std::move(result), std::move(values), replicator.chains(), source.draws().warnings());
}

LINDLEY_INLINE double mid_p_value(QuantityView replicates, double observed) {
  if (std::isnan(observed) || replicates.values().hasNaN()) return not_a_number;
  // Equal counts give means that differ in their last bits, with the order of the sum.
  const double rounding = 1e-12 * std::abs(observed);
  const Index above = (replicates.values() > observed + rounding).count();
  const Index not_below = (replicates.values() >= observed - rounding).count();
  return static_cast<double>(above + not_below) / static_cast<double>(2 * replicates.size());
}

inline std::vector<std::string> levels_of_rows(const Design& design, Index grouping,
                                               std::span<const Index> rows) {
  std::set<int> levels;
  for (const Index row : rows) levels.insert(design.rows().groups[grouping].level[row]);
  return mapped(levels, [&](int level) { return design.groupings()[grouping].levels[level]; });
}

}  // namespace detail

LINDLEY_INLINE Estimates predictive_statistics(const ModelDraws& source, const CheckOptions& options,
                                               const Outcome& outcome) {
  if (!options.grouping.empty()) throw Error("a grouping applies only to a check; put its column in `by`");
  return detail::replicated_statistics(source, detail::GroupedStatistics(source, options, outcome), options,
                                       outcome);
}

LINDLEY_INLINE PredictiveCheck predictive_check(const ModelDraws& source, const CheckOptions& options) {
  const Design& design = source.design();
  if (design.rows().response.size() == 0) {
    throw Error("a planned design has no responses to check against; use predictive_statistics");
  }
  const bool has_participants = design.is_grouped() || !options.grouping.empty();
  const Index g = has_participants ? detail::grouping_position(design, options.grouping) : 0;
  const detail::GroupedStatistics groups(source, options, Outcome::observation());
  PredictiveCheck check{
      .replicated = detail::replicated_statistics(source, groups, options, Outcome::observation()),
      .binned = options.binned,
      .grouping = has_participants ? design.grouping_names()[g] : ""};
  const Vector observed = groups.of(detail::observed_at(source.model(), groups.rows));
  for (Index i = 0; i < groups.size(); ++i) {
    const std::span<const Index> rows = groups.members[i % groups.members.size()];
    PredictiveCheck::Row& row = check.rows.emplace_back();
    const Statistic& statistic = groups.statistics[i / groups.members.size()];
    row = {statistic.name, observed[i], detail::mid_p_value(check.draws().column(i), observed[i]),
           std::ssize(rows)};
    row.units = statistic.units;
    if (has_participants)
      row.participants = detail::levels_of_rows(design, g, detail::values_at_rows(groups.rows, rows));
    if (!options.binned.empty()) {
      row.position = mean(detail::values_at_rows(groups.table[options.binned].cells().numbers, rows));
    }
  }
  return check;
}

LINDLEY_INLINE PredictiveCheck participant_check(const ModelDraws& source, CheckOptions options) {
  const Index g = detail::grouping_position(source.design(), options.grouping);
  detail::append_new(options.by, detail::grouping_columns(source.design(), g));
  return predictive_check(source, options);
}

LINDLEY_INLINE Sheet tabulate(const PredictiveCheck& check) {
  Sheet sheet = tabulate(check.replicated);
  sheet.key = "predictive_check";
  sheet.columns[1].heading = "Replicated";
  sheet.columns.insert(sheet.columns.begin() + 1, {"observed", "Observed", Style::estimate});
  sheet.columns.insert(sheet.columns.end(),
                       {{"p_value", "P(above)", Style::three_decimals}, {"rows", "Rows"}});
  if (!check.grouping.empty()) sheet.columns.push_back({"participants", "Levels of " + check.grouping});
  if (!check.binned.empty()) sheet.columns.push_back({"position", "Mean " + check.binned});
  for (std::size_t i = 0; i < check.rows.size(); ++i) {
    const PredictiveCheck::Row& row = check.rows[i];
    std::vector<SheetCell>& cells = sheet.rows[i];
    cells.insert(cells.begin() + 1, row.observed);
    cells.insert(cells.end(), {row.p_value, row.rows});
    if (!check.grouping.empty()) cells.emplace_back(Index{std::ssize(row.participants)});
    if (!check.binned.empty()) cells.emplace_back(row.position);
  }
  return sheet;
}

}  // namespace lindley
