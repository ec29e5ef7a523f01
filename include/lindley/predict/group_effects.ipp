#pragma once

#include "lindley/predict/group_effects.hpp"

#include <algorithm>
#include <optional>
#include <utility>

#include "lindley/detail/lists/lists.hpp"
#include "lindley/detail/predict/effect_spread.hpp"
#include "lindley/detail/predict/effects_by_factor.hpp"
#include "lindley/detail/predict/own_values.hpp"
#include "lindley/detail/text/positions.hpp"
#include "lindley/predict/grid.hpp"
#include "lindley/predict/scales.hpp"

namespace lindley {
namespace detail {

LINDLEY_INLINE std::string effect_label(const Design& design, const DesignColumn& effect) {
  return design.predictors()[effect.predictor].prefix + effect.name;
}

LINDLEY_INLINE std::vector<Index> plain_effects(const Grouping& grouping) {
  return positions_where(std::ssize(grouping.effects),
                         [&](Index e) { return !grouping.effects[e].is_penalised(); });
}

inline std::vector<Index> chosen_effects(const Design& design, const Grouping& grouping,
                                         const std::vector<std::string>& wanted) {
  require_distinct_names(wanted);
  const std::vector<Index> plain = plain_effects(grouping);
  if (plain.empty()) {
    throw Error("the effects of " + grouping.name + " are smooth curves; predict on a grid that has " +
                grouping.name + " instead");
  }
  const auto labels = mapped(plain, [&](Index e) { return effect_label(design, grouping.effects[e]); });
  return mapped(wanted.empty() ? labels : wanted,
                [&](const std::string& label) { return plain[position_of(label, labels, "effect")]; });
}

// Effects of several predictors share no units, and intercepts beside slopes no meaning as percentages.
inline Scale scale_of_effects(const AnyModel& model, const Grouping& grouping,
                              const std::vector<Index>& effects) {
  Scale first = scale_of_column(model, grouping.effects[effects.front()]);
  const auto is_alike = [&](Index e) { return scale_of_column(model, grouping.effects[e]) == first; };
  return first.is_change() && std::ranges::all_of(effects, is_alike) ? first
                                                                     : Scale{.form = Scale::Form::difference};
}

inline void note_missing_centre(Estimates& result, const OwnValue& own, const std::string& label) {
  if (own.coefficients.empty())
    result.notes.push_back("No coefficient goes with " + label + ", so its totals are only the deviations.");
}

inline void note_enclosing_effects(Estimates& result, const Design& design, Index grouping,
                                   const std::string& whose) {
  std::vector<std::string> names;
  for (const Index g : enclosing_groupings(design, grouping)) names.push_back(design.grouping_names()[g]);
  if (!names.empty())
    result.notes.push_back("Totals include the effects of " + whose + " " + joined(names, " and ") + ".");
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
      .scale = detail::scale_of_effects(source.model(), grouping, effects),
      .factors = {grouping.name, "effect"},
      .level = options.level,
      .hdi = options.hdi,
      .notes = detail::origin_notes(source)};
  result.notes.push_back("Target: these levels of " + grouping.name +
                         ", on the scale of the linear predictor.");
  if (options.totals) detail::note_enclosing_effects(result, design, g, "the enclosing");
  Matrix values(source.draws().size(), std::ssize(effects) * std::ssize(grouping.levels));
  const std::vector<std::vector<bool>> has_effect = detail::effects_of_levels(design, g);
  for (const Index e : effects) {
    const std::string label = detail::effect_label(design, grouping.effects[e]);
    std::optional<detail::OwnValue> own;
    if (options.totals)
      detail::note_missing_centre(result, own.emplace(detail::own_effect(source.model(), g, e)), label);
    for (Index level = 0; level < std::ssize(grouping.levels); ++level) {
      if (!has_effect[level][e]) continue;
      const Index deviation = source.model().variables().groups[g].effect(level, e);
      values.col(std::ssize(result.rows)) =
          own ? own->at(source.draws(), level) : Vector(source.draws().values().col(deviation));
      const std::string total = grouping.name + "[" + grouping.levels[level] + "," + label + "]";
      result.rows.push_back(
          {options.totals ? total : design.effect_name(g, level, e), {grouping.levels[level], label}});
    }
  }
  values.conservativeResize(Eigen::NoChange, std::ssize(result.rows));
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
                   .scale = detail::scale_of_effects(source.model(), grouping, effects),
                   .factors = {"effect"},
                   .level = options.level,
                   .hdi = options.hdi,
                   .notes = detail::origin_notes(source)};
  result.notes.push_back("Target: a new " + grouping.name + ", on the scale of the linear predictor.");
  detail::note_enclosing_effects(result, design, g, "a new");
  // A stream of its own, since the same seed may have drawn the coefficients from the prior.
  Rng rng = Rng(options.seed).stream(2);
  std::vector<Index> owners = detail::enclosing_groupings(design, g);
  owners.insert(owners.begin(), g);
  std::vector<Matrix> deviations(design.groupings().size());
  for (const Index owner : owners) {
    deviations[owner] =
        detail::draw_effects(detail::effect_factors(source, owner), detail::effect_degrees(source, owner),
                             std::ssize(design.groupings()[owner].effects), rng);
  }
  Matrix values(source.draws().size(), std::ssize(effects));
  for (const Index e : effects) {
    const detail::OwnValue own = detail::own_effect(source.model(), g, e);
    auto total = values.col(std::ssize(result.rows));
    total = own.centre(source.draws());
    for (const auto& part : own.effects) total += part.weight * deviations[part.grouping].col(part.position);
    const std::string label = detail::effect_label(design, grouping.effects[e]);
    result.rows.push_back({.labels = {label}});
    detail::note_missing_centre(result, own, label);
  }
  return detail::summarised(std::move(result), std::move(values), source.draws().chains(),
                            source.draws().warnings());
}

}  // namespace lindley
