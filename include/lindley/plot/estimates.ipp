#pragma once

#include "lindley/plot/estimates.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "lindley/detail/plot/draws_marks.hpp"
#include "lindley/detail/plot/estimate_facets.hpp"
#include "lindley/detail/predict/source_columns.hpp"
#include "lindley/detail/text/positions.hpp"

namespace lindley {
namespace detail {

LINDLEY_INLINE Column values_across(const Column& column, Index count) {
  const std::vector<double> known = filtered(column.numbers(), [](double x) { return !std::isnan(x); });
  const SortedDraws sorted(known);
  if (!(sorted.quantile(1) > sorted.quantile(0))) throw Error(in_quotes(column.name()) + " does not vary");
  std::vector<double> values(count);
  for (Index i = 0; i < count; ++i) {
    values[i] = std::lerp(sorted.quantile(0), sorted.quantile(1),
                          static_cast<double>(i) / static_cast<double>(count - 1));
  }
  return {column.name(), std::move(values)};
}

inline std::vector<double> covariate_positions(const Estimates& means) {
  return mapped(means.rows,
                [&](const Estimate& row) { return parse_number(row.labels[0]).value_or(not_a_number); });
}

inline Figure means_figure(const Estimates& means, EstimateFacets& arranged, const std::string& unit) {
  for (Facet& facet : arranged.facets()) facet.y = outcome_axis(means, unit);
  return {.title = means.title,
          .caption = caption_with_notes("Medians with their " + interval_words(means.level, means.hdi) + "s.",
                                        means.notes),
          .facets = std::move(arranged.facets()),
          .grid = {.share_y = true},
          .warnings = means.draws().warnings()};
}

}  // namespace detail

LINDLEY_INLINE Figure plot_means(const Estimates& means, const std::string& unit) {
  detail::EstimateFacets arranged(means, {.series = true});
  for (Index i = 0; i < std::ssize(means.rows); ++i) {
    const Estimate& row = means.rows[i];
    const double size = detail::crowd_size(std::ssize(arranged.facet(i).x.levels));
    arranged.add(i,
                 {.kind = Mark::Kind::intervals,
                  .name = row.rests_on_prior ? "median, resting on the prior" : "median",
                  .series = arranged.series(i),
                  .size = size,
                  .opacity = row.rests_on_prior ? 0.35 : 1},
                 {arranged.x(i), row.estimate, row.interval.lower, row.interval.upper});
  }
  return detail::means_figure(means, arranged, unit);
}

LINDLEY_INLINE Figure plot_contrasts(const Estimates& contrasts, const EffectPlotOptions& options) {
  if (contrasts.rows.empty()) throw Error("there are no estimates to draw");
  Facet facet{.x = detail::outcome_axis(contrasts, options.unit)};
  Mark estimates{.kind = Mark::Kind::intervals, .name = "median", .horizontal = true};
  for (const Estimate& row : contrasts.rows) {
    estimates.data.push_back(
        {row.estimate, static_cast<double>(estimates.data.size()), row.interval.lower, row.interval.upper});
    facet.y.levels.push_back(row.name);
    facet.y.annotations.push_back(detail::estimate_text(row.estimate, row.interval));
  }
  if (options.rope) facet.marks.push_back(detail::rope_mark(*options.rope));
  if (contrasts.scale.is_change()) facet.marks.push_back(rule_at_x(0, "no effect"));
  if (contrasts.scale.form == Scale::Form::ratio) facet.marks.push_back(rule_at_x(1, "no effect"));
  facet.marks.push_back(std::move(estimates));
  return {.title = contrasts.title,
          .caption = detail::caption_with_notes(
              "Medians with their " + detail::interval_words(contrasts.level, contrasts.hdi) + "s.",
              contrasts.notes),
          .facets = {std::move(facet)},
          .warnings = contrasts.draws().warnings()};
}

LINDLEY_INLINE Estimates detail::means_along(const ModelDraws& fitted, const std::string& covariate,
                                             const CovariatePlotOptions& options) {
  std::vector<std::string> named = options.by;
  named.push_back(covariate);
  const ModelDraws source = in_source_columns(fitted, named, options.at);
  if (variable_named(source.design(), covariate).role != DataVariable::Role::numeric) {
    throw Error(in_quotes(covariate) + " is not a covariate; draw its marginal_means with plot_means");
  }
  MeansOptions grid{.outcome = options.outcome,
                    .target = options.target,
                    .at = options.at,
                    .weights = options.weights,
                    .level = options.level,
                    .hdi = false};
  if (!has_name(column_names(grid.at), covariate)) {
    grid.at.push_back(values_across(source.design().data()[covariate], 41));
  }
  std::vector<std::string> by = options.by;
  by.insert(by.begin(), covariate);
  return marginal_means(source, by, grid);
}

LINDLEY_INLINE Figure detail::covariate_figure(const Estimates& means, const std::string& unit) {
  EstimateFacets arranged(means, {.series = true, .positions = covariate_positions(means)});
  for (Index i = 0; i < std::ssize(means.rows); ++i) {
    const Estimate& row = means.rows[i];
    arranged.add(i, {.kind = Mark::Kind::band, .name = "interval", .series = arranged.series(i)},
                 {.x = arranged.x(i), .lower = row.interval.lower, .upper = row.interval.upper});
    arranged.add(i, {.name = "median", .series = arranged.series(i)}, {arranged.x(i), row.estimate});
  }
  for (Facet& facet : arranged.facets()) {
    for (Mark& mark : facet.marks) {
      std::sort(mark.data.begin(), mark.data.end(), [](const Datum& a, const Datum& b) { return a.x < b.x; });
    }
  }
  Figure figure = means_figure(means, arranged, unit);
  figure.title += " against " + means.factors.front();
  return figure;
}

LINDLEY_INLINE Figure plot_covariate(const ModelDraws& fitted, const std::string& covariate,
                                     const CovariatePlotOptions& options) {
  return detail::covariate_figure(detail::means_along(fitted, covariate, options), options.unit);
}

}  // namespace lindley
