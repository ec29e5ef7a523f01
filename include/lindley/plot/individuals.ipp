#pragma once

#include "lindley/plot/individuals.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include "lindley/detail/lists/lists.hpp"
#include "lindley/detail/plot/draws_marks.hpp"
#include "lindley/detail/plot/model_units.hpp"
#include "lindley/detail/predict/effects_by_factor.hpp"
#include "lindley/detail/predict/own_values.hpp"
#include "lindley/predict/group_effects.hpp"
#include "lindley/predict/shrinkage.hpp"
#include "lindley/predict/targets.hpp"

namespace lindley {
namespace detail {

struct PlottedEffect {
  DesignColumn column;
  std::string name;
  std::string unit;
  Index sd;           // its position in a draw
  Index first_level;  // likewise
  Index grouping;
  Index position;  // among the grouping's effects

  [[nodiscard]] OwnValue total(const AnyModel& model) const { return own_effect(model, grouping, position); }
  [[nodiscard]] Vector centre(const ModelDraws& source) const {
    return total(source.model()).centre(source.draws());
  }
};

inline std::vector<PlottedEffect> plotted_effects(const AnyModel& model,
                                                  const IndividualPlotOptions& options) {
  const Design& design = model.design();
  const Index g = grouping_position(design, options.grouping);
  const Variables::Group& group = model.variables().groups[g];
  const std::vector<Index> plain = plain_effects(design.groupings()[g]);
  if (plain.empty())
    throw Error("only a smooth varies by " + design.groupings()[g].name +
                ", and its parts mean nothing alone");
  const auto names =
      mapped(plain, [&](Index e) { return effect_label(design, design.groupings()[g].effects[e]); });
  std::vector<PlottedEffect> effects;
  for (const std::string& name : options.effects.empty() ? names : options.effects) {
    const Index e = plain[position_of(name, names, "effect")];
    const DesignColumn& column = design.groupings()[g].effects[e];
    effects.push_back(
        {column, name, predictor_unit(model, column.predictor), group.sd(e), group.effect(0, e), g, e});
  }
  return effects;
}

inline const Grouping& plotted_grouping(const Design& design, const IndividualPlotOptions& options) {
  return design.groupings()[grouping_position(design, options.grouping)];
}

inline Facet ordered_effects_facet(const Estimates& totals, const std::string& grouping, double population) {
  constexpr Index most_labelled = 24;
  const Index count = std::ssize(totals.rows);
  std::multimap<double, const Estimate*> ascending;
  for (const Estimate& row : totals.rows) ascending.emplace(row.estimate, &row);
  Facet facet{.x = {.title = grouping + ", in ascending order", .ticks = count <= most_labelled}};
  const double size = crowd_size(2 * count);
  Mark clear{.kind = Mark::Kind::intervals,
             .name = "effect",
             .series = "Interval excludes 0",
             .size = size,
             .opacity = 0.3 + 0.7 * size};
  Mark unclear = clear;
  unclear.series = "Interval includes 0";
  for (const auto& [estimate, row] : ascending) {
    (row->interval.contains(0) ? unclear : clear)
        .data.push_back(
            {static_cast<double>(facet.x.levels.size()), estimate, row->interval.lower, row->interval.upper});
    facet.x.levels.push_back(row->labels[0]);
  }
  Mark centre = rule_at_y(population, "population");
  centre.series = "Population";
  centre.tone = Mark::Tone::black;
  facet.marks = {std::move(clear), std::move(unclear), std::move(centre)};
  return facet;
}

}  // namespace detail

LINDLEY_INLINE Figure plot_implied_effects(const AnyModel& model, const IndividualPlotOptions& options) {
  const std::string& grouping = detail::plotted_grouping(model.design(), options).name;
  const ModelDraws prior = prior_draws(model);
  const std::vector<detail::PlottedEffect> effects = detail::plotted_effects(model, options);
  const Estimates own = individual_effects(
      prior, {.grouping = grouping, .effects = detail::mapped(effects, &detail::PlottedEffect::name)});
  Figure figure{.title = "Priors implied for one " + grouping,
                .caption = "The prior of each coefficient, and the wider prior of one " + grouping +
                           "'s own effect, which adds a deviation drawn under the prior of its SD."};
  for (const detail::PlottedEffect& effect : effects) {
    const Quantity individual = own.draws().quantity(std::ssize(figure.facets));
    figure.facets.push_back(
        {.title = effect.name,
         .x = {.title = "Effect", .unit = effect.unit, .limits = detail::body_of_draws(individual)},
         .y = detail::density_axis(),
         .marks = {detail::density_mark(individual, "One " + grouping),
                   detail::density_mark({effect.name, effect.centre(prior)}, "Population")}});
  }
  return figure;
}

LINDLEY_INLINE Figure plot_individual_effects(const ModelDraws& source, const IndividualPlotOptions& options,
                                              double level) {
  const Grouping& grouping = detail::plotted_grouping(source.design(), options);
  Figure figure{.title = "Effects of each " + grouping.name,
                .caption = "The median of each " + grouping.name + "'s total effect with its " +
                           detail::percent_text(level) +
                           " interval. The dashed line is the median of the population's.",
                .grid = {.columns = 2},
                .warnings = source.draws().warnings()};
  for (const detail::PlottedEffect& effect : detail::plotted_effects(source.model(), options)) {
    const Estimates totals = group_effects(
        source,
        {.grouping = grouping.name, .effects = {effect.name}, .totals = true, .level = level, .hdi = false});
    Facet& facet = figure.facets.emplace_back(
        detail::ordered_effects_facet(totals, grouping.name, median(effect.centre(source))));
    facet.title = effect.name;
    facet.y = {.title = "Effect", .unit = effect.unit};
  }
  return figure;
}

LINDLEY_INLINE Figure plot_joined_effects(const ModelDraws& source, const IndividualPlotOptions& options) {
  const Grouping& grouping = detail::plotted_grouping(source.design(), options);
  const std::vector<detail::PlottedEffect> effects = detail::plotted_effects(source.model(), options);
  if (effects.size() < 2) throw Error("joining takes two or more effects of " + grouping.name);
  if (std::ranges::any_of(effects, [](const detail::PlottedEffect& effect) {
        return detail::is_for_some_levels(effect.column);
      }))
    throw Error("under gr(by = ), a level has only the effects of its own group, so they can't be joined");
  const bool is_raw = std::ranges::all_of(effects, [&](const detail::PlottedEffect& effect) {
    return effect.column.predictor == effects[0].column.predictor &&
           effect.column.baseline == effects[0].column.baseline;
  });
  const Index levels = std::ssize(grouping.levels);
  Facet facet{.y = {.title = is_raw ? "Effect" : "Deviation",
                    .unit = is_raw ? effects[0].unit : "SDs of " + grouping.name}};
  std::vector<Vector> means;
  for (const detail::PlottedEffect& effect : effects) {
    Vector& own = means.emplace_back(levels);
    if (is_raw) {
      const detail::OwnValue total = effect.total(source.model());
      for (Index j = 0; j < levels; ++j) own[j] = total.at(source.draws(), j).mean();
    } else {
      const double scale = mean(source.draws().column(effect.sd));
      for (Index j = 0; j < levels; ++j) own[j] = mean(source.draws().column(effect.first_level + j)) / scale;
    }
    if (levels >= 10)
      facet.marks.push_back(detail::violin_mark(own, static_cast<double>(facet.x.levels.size())));
    facet.x.levels.push_back(effect.name);
  }
  for (Mark& violin : facet.marks) violin.size = 0.5;
  Mark lines{.name = "line", .tone = Mark::Tone::grey, .size = 0.5, .opacity = detail::crowd_opacity(levels)};
  for (Index j = 0; j < levels; ++j) {
    for (std::size_t e = 0; e < means.size(); ++e)
      lines.data.push_back({.x = static_cast<double>(e), .y = means[e][j], .label = grouping.levels[j]});
  }
  Mark points{.kind = Mark::Kind::points,
              .name = "mean",
              .data = lines.data,
              .size = detail::crowd_size(levels),
              .opacity = 0.7};
  facet.marks.insert(facet.marks.begin(), std::move(lines));
  if (!is_raw || !effects[0].column.baseline) facet.marks.push_back(rule_at_y(0, "zero"));
  facet.marks.push_back(std::move(points));
  return {.title = "Effects of each " + grouping.name + ", joined",
          .caption = "A line joins the posterior means of each " + grouping.name +
                     (is_raw ? "'s total effects." : "'s deviations, divided by those of the effects' SDs."),
          .facets = {std::move(facet)},
          .warnings = source.draws().warnings()};
}

LINDLEY_INLINE Figure plot_shrinkage(const ModelDraws& source, const IndividualPlotOptions& options) {
  const std::vector<detail::PlottedEffect> effects = detail::plotted_effects(source.model(), options);
  const Shrinkage result = shrinkage(source, {.grouping = options.grouping});
  Figure figure{
      .title = "Shrinkage",
      .caption = "A line joins each " + result.grouping +
                 "'s estimate from its own rows alone, where there is "
                 "one, to its posterior mean. The dashed line is the population's value. Lines from far-off "
                 "estimates are cut at the frame.",
      .warnings = result.draws().warnings()};
  for (const detail::PlottedEffect& effect : effects) {
    const double population = mean(effect.centre(source));
    Mark lines{.name = "line", .tone = Mark::Tone::grey, .size = 0.5};
    Mark alone{.kind = Mark::Kind::points, .name = "no pooling"};
    Mark pooled{.kind = Mark::Kind::points, .name = "partial pooling"};
    std::vector<double> unpooled;
    Interval view{population, population};
    for (const Shrinkage::Row& row : result.rows) {
      if (row.effect != effect.name) continue;
      pooled.data.push_back({.x = 1, .y = row.pooled, .label = row.level});
      view = {std::min(view.lower, row.pooled), std::max(view.upper, row.pooled)};
      if (!std::isfinite(row.no_pooling)) continue;
      alone.data.push_back({.x = 0, .y = row.no_pooling, .label = row.level});
      lines.data.insert(lines.data.end(), {alone.data.back(), pooled.data.back()});
      unpooled.push_back(row.no_pooling);
    }
    if (!unpooled.empty()) {
      const Interval body = detail::body_of_draws(unpooled);
      view = {std::min(view.lower, body.lower), std::max(view.upper, body.upper)};
    }
    const Index levels = std::ssize(pooled.data);
    lines.opacity = detail::crowd_opacity(levels);
    alone.size = pooled.size = detail::crowd_size(2 * levels);
    Mark centre = rule_at_y(population, "population");
    centre.tone = Mark::Tone::black;
    figure.facets.push_back(
        {.title = effect.name,
         .x = {.levels = {"No pooling", "Partial pooling"}},
         .y = {.title = "Effect", .unit = effect.unit, .limits = view},
         .marks = {std::move(lines), std::move(alone), std::move(pooled), std::move(centre)},
         .height = 200});
  }
  return figure;
}

}  // namespace lindley
