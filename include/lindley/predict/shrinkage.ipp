#pragma once

#include "lindley/predict/shrinkage.hpp"

#include <cmath>

#include "lindley/detail/outcome/response_scale.hpp"
#include "lindley/detail/predict/effects_by_factor.hpp"
#include "lindley/detail/predict/no_pooling.hpp"
#include "lindley/detail/predict/own_values.hpp"
#include "lindley/predict/targets.hpp"

namespace lindley {

LINDLEY_INLINE Shrinkage shrinkage(const ModelDraws& source, const ShrinkageOptions& options) {
  detail::require_one_response(source.model());
  if (source.is_prior() || source.design().rows().response.size() == 0) {
    throw Error("shrinkage compares a posterior with its data, so it needs a fit, not draws from the prior");
  }
  const Index g = detail::grouping_position(source.design(), options.grouping);
  const Grouping& grouping = source.design().groupings()[g];
  Shrinkage result{.grouping = grouping.name,
                   .totals = group_effects(source, {grouping.name, {}, true, options.level, false})};
  Vector means(source.draws().values().cols());
  for (Index v = 0; v < means.size(); ++v) means[v] = mean(source.draws().column(v));
  const detail::UnpooledEffects unpooled =
      detail::unpooled_effects(source.model(), g, means, options.threads);

  const std::vector<std::vector<bool>> has_effect = detail::effects_of_levels(source.design(), g);
  for (const Index e : detail::plain_effects(grouping)) {
    Shrinkage::Effect& effect = result.effects.emplace_back();
    effect.name = detail::effect_label(source.design(), grouping.effects[e]);
    effect.population = detail::own_effect(source.model(), g, e).centre(source.draws()).mean();
    std::vector<double> all_own, all_pooled;
    for (Index level = 0; level < std::ssize(grouping.levels); ++level) {
      if (!has_effect[level][e]) continue;
      const double own = unpooled.deviations(level, e);
      const double pooled = means[source.model().variables().groups[g].effect(level, e)];
      const double total = mean(result.draws().column(std::ssize(result.rows)));
      const double alone = total - pooled + own;
      result.rows.push_back({grouping.levels[level], effect.name, alone, unpooled.errors(level, e), total,
                             result.totals.rows[result.rows.size()].interval, 1 - pooled / own});
      effect.undetermined += std::isnan(own) ? 1 : 0;
      if (std::isnan(own)) continue;
      all_own.push_back(alone);
      all_pooled.push_back(total);
    }

    if (all_own.empty()) continue;
    effect.no_pooling_sd = sd(all_own);
    effect.pooled_sd = sd(all_pooled);
  }
  return result;
}

LINDLEY_INLINE std::vector<Sheet> tabulate(const Shrinkage& result) {
  Sheet overall{.key = "shrinkage",
                .title = "Shrinkage of the effects of " + result.grouping,
                .columns = {{"effect", "Effect"},
                            {"population", "Population"},
                            {"no_pooling_sd", "SD, no pooling"},
                            {"pooled_sd", "SD, pooled"},
                            {"undetermined", "Undetermined"}},
                .warnings = result.draws().warnings()};
  for (const Shrinkage::Effect& effect : result.effects) {
    overall.rows.push_back(
        {effect.name, effect.population, effect.no_pooling_sd, effect.pooled_sd, effect.undetermined});
  }
  Sheet levels{.key = "shrinkage_by_level",
               .title = result.totals.title,
               .columns = {{"level", result.grouping},
                           {"effect", "Effect"},
                           {"no_pooling", "No pooling", Style::estimate},
                           {"no_pooling_se", "SE", Style::estimate},
                           {"estimate", "Pooled", Style::estimate},
                           detail::lower_column(result.totals.level, "CI"),
                           detail::upper_column(result.totals.level, "CI"),
                           {"shrinkage", "Shrinkage", Style::three_decimals}},
               .notes = result.totals.notes,
               .warnings = overall.warnings};
  levels.notes.emplace_back(
      "No pooling is maximum likelihood from a level's own rows, with all else at its posterior mean.");
  for (const Shrinkage::Row& row : result.rows) {
    levels.rows.push_back({row.level, row.effect, row.no_pooling, row.no_pooling_se, row.pooled,
                           row.interval.lower, row.interval.upper, row.shrinkage});
  }
  return {overall, levels};
}

}  // namespace lindley
