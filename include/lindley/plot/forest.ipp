#pragma once

#include "lindley/plot/forest.hpp"

#include <string>
#include <utility>

#include "lindley/detail/plot/estimate_facets.hpp"
#include "lindley/detail/text/text.hpp"
#include "lindley/detail/wording/phrases.hpp"

namespace lindley {

LINDLEY_INLINE Figure plot_forest(const StudyEffects& effects) {
  Facet facet{.x = {.title = "Effect", .unit = effects.response}};
  const Mark look{.kind = Mark::Kind::intervals, .horizontal = true};
  Mark reported = look, estimated = look, overall = look;
  reported.name = "reported";
  reported.series = "As reported";
  reported.tone = Mark::Tone::grey;
  reported.size = 0.7;
  estimated.name = "true effect";
  estimated.series = "Given all studies";
  overall.name = "overall";
  overall.tone = Mark::Tone::black;
  overall.size = 1.5;
  const auto add_row = [&](const std::string& name, const StudyEffects::Summary& effect, Mark& mark,
                           double aside) {
    const double place = static_cast<double>(facet.y.levels.size()) + aside;
    mark.data.push_back({effect.estimate, place, effect.interval.lower, effect.interval.upper});
    facet.y.levels.push_back(name);
    facet.y.annotations.push_back(detail::estimate_text(effect.estimate, effect.interval));
  };
  constexpr double aside = 0.18;
  for (const StudyEffects::Study& study : effects.studies) {
    reported.data.push_back({study.observed, static_cast<double>(facet.y.levels.size()) - aside,
                             study.observed_interval.lower, study.observed_interval.upper});
    add_row(study.name, study.effect, estimated, aside);
  }
  add_row("Pooled", effects.pooled, overall, 0);
  add_row("A new study", effects.new_study, overall, 0);
  facet.marks = {rule_at_x(effects.pooled.estimate, "pooled"), std::move(reported), std::move(estimated),
                 std::move(overall)};
  return {.title = "Forest plot of " + effects.response,
          .caption = detail::caption_with_notes(
              "Each study's own estimate in grey, and the median of its true effect, with " +
                  detail::percent_text(effects.level) +
                  " intervals. The figures on the right are the model's, and the dashed line is the pooled "
                  "effect.",
              effects.notes),
          .facets = {std::move(facet)},
          .warnings = effects.draws().warnings()};
}

}  // namespace lindley
