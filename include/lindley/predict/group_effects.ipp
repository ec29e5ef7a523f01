#pragma once

#include "lindley/predict/group_effects.hpp"

#include <optional>
#include <utility>

#include "lindley/core/error.hpp"
#include "lindley/predict/effect_spread.hpp"
#include "lindley/predict/grid.hpp"

namespace lindley {
namespace detail {

LINDLEY_INLINE std::string effect_label(const Design& design, const DesignColumn& effect) {
  return design.predictors()[effect.predictor].prefix + effect.name;
}

inline std::optional<Index> matching_coefficient(const Design& design, const DesignColumn& effect) {
  for (Index c = 0; c < std::ssize(design.coefficients()); ++c) {
    const DesignColumn& column = design.coefficients()[c];
    if (column.predictor == effect.predictor && column.name == effect.name) return c;
  }
  return std::nullopt;
}

LINDLEY_INLINE Vector effect_centre(const ModelDraws& source, const DesignColumn& effect) {
  const auto coefficient = matching_coefficient(source.design(), effect);
  if (coefficient) return source.draws().values().col(*coefficient);
  return Vector::Zero(source.draws().size());
}

inline std::vector<Index> chosen_effects(const Design& design, const Grouping& grouping,
                                         const std::vector<std::string>& wanted) {
  require_distinct_names(wanted);
  std::vector<std::string> labels;
  for (const DesignColumn& effect : grouping.effects) labels.push_back(effect_label(design, effect));
  std::vector<Index> chosen;
  for (const std::string& label : wanted.empty() ? labels : wanted) {
    chosen.push_back(position_of(label, labels, "effect"));
  }
  return chosen;
}

inline void note_missing_centre(Estimates& result, const Design& design, const DesignColumn& effect) {
  if (matching_coefficient(design, effect)) return;
  result.notes.push_back("No coefficient is named " + effect_label(design, effect) +
                         ", so its totals are only the deviations.");
}

}  // namespace detail

LINDLEY_INLINE Estimates group_effects(const ModelDraws& source, const GroupEffectOptions& options) {
  const Design& design = source.design();
  const Index g = detail::grouping_position(design, options.grouping);
  const Grouping& grouping = design.groupings()[g];
  const std::vector<Index> effects = detail::chosen_effects(design, grouping, options.effects);
  Estimates result{
      .key = "group_effects",
      .title = (options.totals ? "Total effects of each " : "Deviations of each ") + grouping.name,
      .outcome = "the effects of " + grouping.name,
      .are_changes = true,
      .factors = {grouping.name, "effect"},
      .level = options.level,
      .hdi = options.hdi,
      .notes = detail::origin_notes(source)};
  result.notes.push_back("Target: these levels of " + grouping.name +
                         ", on the scale of the linear predictor.");
  Matrix values(source.draws().size(), std::ssize(effects) * std::ssize(grouping.levels));
  for (const Index e : effects) {
    const std::string label = detail::effect_label(design, grouping.effects[e]);
    const Vector centre = detail::effect_centre(source, grouping.effects[e]);
    if (options.totals) detail::note_missing_centre(result, design, grouping.effects[e]);
    for (Index level = 0; level < std::ssize(grouping.levels); ++level) {
      auto column = values.col(std::ssize(result.rows));
      column = source.draws().values().col(source.model().variables().groups[g].effect(level, e));
      if (options.totals) column += centre;
      const std::string total = grouping.name + "[" + grouping.levels[level] + "," + label + "]";
      result.rows.push_back(
          {options.totals ? total : design.effect_name(g, level, e), {grouping.levels[level], label}});
    }
  }
  return detail::summarised(std::move(result), std::move(values), source.draws().chains(),
                            source.draws().warnings());
}

LINDLEY_INLINE Estimates individual_effects(const ModelDraws& source,
                                            const IndividualEffectOptions& options) {
  const Design& design = source.design();
  const Index g = detail::grouping_position(design, options.grouping);
  const Grouping& grouping = design.groupings()[g];
  const std::vector<Index> effects = detail::chosen_effects(design, grouping, options.effects);
  Estimates result{.key = "individual_effects",
                   .title = "Total effects of one " + grouping.name,
                   .outcome = "the effects of one " + grouping.name,
                   .are_changes = true,
                   .factors = {"effect"},
                   .level = options.level,
                   .hdi = options.hdi,
                   .notes = detail::origin_notes(source)};
  result.notes.push_back("Target: a new " + grouping.name + ", on the scale of the linear predictor.");
  // A stream of its own, since the same seed may have drawn the coefficients from the prior.
  Rng rng = Rng(options.seed).stream(2);
  const Matrix deviations =
      detail::draw_with_factors(detail::effect_factors(source, g), std::ssize(grouping.effects), rng);
  Matrix values(deviations.rows(), std::ssize(effects));
  for (const Index e : effects) {
    values.col(std::ssize(result.rows)) =
        detail::effect_centre(source, grouping.effects[e]) + deviations.col(e);
    result.rows.push_back({.labels = {detail::effect_label(design, grouping.effects[e])}});
    detail::note_missing_centre(result, design, grouping.effects[e]);
  }
  return detail::summarised(std::move(result), std::move(values), source.draws().chains(),
                            source.draws().warnings());
}

}  // namespace lindley
