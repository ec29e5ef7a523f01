#pragma once

#include "lindley/plot/decision_checks.hpp"

#include <cmath>
#include <string>
#include <utility>

#include "lindley/detail/lists/lists.hpp"
#include "lindley/detail/plot/estimate_facets.hpp"
#include "lindley/detail/text/text.hpp"
#include "lindley/detail/wording/phrases.hpp"

namespace lindley {

namespace detail {

inline void add_to_decision_facet(Facet& facet, double x, const DecisionCheck::Comparison& comparison) {
  if (!std::isnan(comparison.predicted))
    facet.marks[0].data.push_back(
        {x, comparison.predicted, comparison.interval.lower, comparison.interval.upper});
  if (!std::isnan(comparison.observed)) facet.marks[1].data.push_back({x, comparison.observed});
}

}  // namespace detail

LINDLEY_INLINE Figure plot_check(const DecisionCheck& check) {
  const auto percents =
      detail::mapped(check.quantiles, [](double share) { return detail::percent_text(share); });
  Figure figure{
      .title = "Decisions and their " + check.response,
      .caption = detail::caption_with_notes(
          "The proportion of each decision, and the " + detail::in_a_series(percents) + " quantiles of its " +
              check.response + ". Those of simulated data are medians with " +
              detail::percent_text(check.level) + " intervals.",
          check.notes),
      .grid = {.columns = 2},
      .warnings = check.warnings};
  for (const std::string& decision : check.decisions) {
    Facet proportions{.title = check.decision + ": " + decision,
                      .x = {.title = detail::joined(check.by, ", ")},
                      .y = {.title = "Proportion"},
                      .marks = {{.kind = Mark::Kind::intervals, .name = "simulated", .series = "Simulated"},
                                {.kind = Mark::Kind::points, .name = "observed", .series = "Observed"}}};
    Facet times = proportions;
    times.y = {.title = "Quantile", .unit = check.response};
    for (const DecisionCheck::Row& row : check.rows) {
      if (row.decision != decision) continue;
      const Index place = std::ssize(proportions.x.levels);
      proportions.x.levels.push_back(row.group);
      detail::add_to_decision_facet(proportions, static_cast<double>(place), row.proportion);
      for (Index q = 0; q < std::ssize(row.times); ++q)
        detail::add_to_decision_facet(times, dodged(place, q, std::ssize(row.times)), row.times[q]);
    }
    times.x = proportions.x;
    figure.facets.push_back(std::move(proportions));
    if (!times.marks[0].data.empty()) figure.facets.push_back(std::move(times));
  }
  return figure;
}

}  // namespace lindley
