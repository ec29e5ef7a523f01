#pragma once

#include "lindley/predict/decision_checks.hpp"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <utility>

#include "lindley/detail/lists/lists.hpp"
#include "lindley/detail/lists/quantiles.hpp"
#include "lindley/detail/outcome/response_scale.hpp"
#include "lindley/predict/checks.hpp"
#include "lindley/predict/grid.hpp"
#include "lindley/predict/replicates.hpp"
#include "lindley/predict/row_engine.hpp"

namespace lindley {

namespace detail {

// For each group and each decision in turn, its proportion and then the quantiles of its times.
inline Vector decision_statistics(const Partition<Index>& groups, const DecisionCheck& check,
                                  const Vector& times, const Vector& decisions) {
  Vector results(groups.size() * std::ssize(check.decisions) * (1 + std::ssize(check.quantiles)));
  double* next = results.data();
  std::vector<double> own;
  for (Index group = 0; group < groups.size(); ++group) {
    for (std::size_t decision = 0; decision < check.decisions.size(); ++decision) {
      own.clear();
      for (const Index row : groups[group]) {
        if (decisions[row] == static_cast<double>(decision) && !std::isnan(times[row]))
          own.push_back(times[row]);
      }
      std::ranges::sort(own);
      *next++ = static_cast<double>(own.size()) / static_cast<double>(groups[group].size());
      for (const double probability : check.quantiles) {
        *next++ = own.empty() ? not_a_number
                              : value_at_place(place_of_quantile(own.size(), probability),
                                               [&](Index rank) { return own[rank]; });
      }
    }
  }
  return results;
}

inline DecisionCheck::Comparison compared_with_replicates(double observed, const Vector& replicates,
                                                          double level) {
  const std::vector<double> defined = filtered(replicates, [](double value) { return !std::isnan(value); });
  if (defined.empty()) return {observed};
  return {observed, median(defined), equal_tailed_interval(defined, level), mid_p_value(defined, observed)};
}

}  // namespace detail

LINDLEY_INLINE DecisionCheck check_decisions(const ModelDraws& source, const DecisionCheckOptions& options) {
  const AnyModel& model = source.model();
  const Design& design = source.design();
  detail::require_one_response(model);
  if (!model.likelihood().traits().has_decisions())
    throw Error("the " + model.family().spec.name + " family has no decisions; use a predictive check");
  detail::require_interval_level(options.level);
  detail::require_distinct_names(options.by);
  for (const double probability : options.quantiles) detail::place_of_quantile(1, probability);
  const detail::Replicator replicator(source, Outcome::observation(),
                                      {options.draws, options.target, options.seed, options.threads});
  DecisionCheck check{.response = detail::response_title(model),
                      .decision = detail::decision_name(design),
                      .decisions = design.family_use().decisions,
                      .by = options.by,
                      .quantiles = options.quantiles,
                      .level = options.level,
                      .notes = replicator.notes(),
                      .warnings = source.draws().warnings()};
  Table table = design.data();
  for (const Column& column : options.columns) table = table.with(column);
  const detail::Combinations groups = detail::combinations_of(table.take(replicator.rows()), options.by);
  const auto members = detail::partition_by<Index>(groups.of_row, std::ssize(groups.sizes));

  const Index size = members.size() * std::ssize(check.decisions) * (1 + std::ssize(check.quantiles));
  detail::require_room_for(replicator.size(), size);
  Matrix replicates(replicator.size(), size);
  replicator.for_each([&](Index replicate, const Vector& times, const Vector& decisions) {
    replicates.row(replicate) = detail::decision_statistics(members, check, times, decisions);
  });
  const Vector times = detail::observed_at(model, replicator.rows());
  Vector observed = Vector::Constant(size, not_a_number);
  if (times.size() > 0)
    observed =
        detail::decision_statistics(members, check, times, detail::decisions_at(design, replicator.rows()));

  Index column = 0;
  const auto next = [&] {
    ++column;
    return detail::compared_with_replicates(observed[column - 1], replicates.col(column - 1), options.level);
  };
  for (Index group = 0; group < members.size(); ++group) {
    for (const std::string& decision : check.decisions) {
      DecisionCheck::Row row{detail::combination_name(options.by, groups.labels[group]), groups.labels[group],
                             decision, 0, next()};
      if (times.size() > 0) row.rows = std::lround(row.proportion.observed * groups.sizes[group]);
      std::generate_n(std::back_inserter(row.times), check.quantiles.size(), next);
      check.rows.push_back(std::move(row));
    }
  }
  return check;
}

LINDLEY_INLINE Sheet tabulate(const DecisionCheck& check) {
  std::vector<std::string> factors = check.by;
  factors.push_back(check.decision);
  Sheet sheet{.key = "decision_check",
              .title = "Proportion of each decision, and quantiles of its " + check.response,
              .columns = {{"name", detail::joined(factors, ", ")},
                          {"statistic", "Statistic"},
                          {"observed", "Observed", Style::estimate},
                          {"estimate", "Replicated", Style::estimate},
                          detail::lower_column(check.level, "CI"),
                          detail::upper_column(check.level, "CI"),
                          {"p_value", "P(above)", Style::three_decimals},
                          {"rows", "Rows"}},
              .notes = check.notes,
              .warnings = check.warnings,
              .factors = {factors}};
  for (const DecisionCheck::Row& row : check.rows) {
    std::vector<std::string> labels = row.labels;
    labels.push_back(row.decision);
    const auto add = [&](const std::string& statistic, const DecisionCheck::Comparison& one) {
      sheet.rows.push_back({detail::combination_name(factors, labels), statistic, one.observed, one.predicted,
                            one.interval.lower, one.interval.upper, one.p_value, row.rows});
      sheet.factors.labels.push_back(labels);
    };
    add("proportion", row.proportion);
    for (std::size_t q = 0; q < row.times.size(); ++q)
      add("quantile(" + detail::exact_text(check.quantiles[q]) + ")", row.times[q]);
  }
  return sheet;
}

}  // namespace lindley
