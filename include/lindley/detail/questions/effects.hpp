// Each participant's effects and their shrinkage, as a question.
#pragma once

#include <utility>

#include "lindley/detail/ask/keys.hpp"
#include "lindley/detail/lists/lists.hpp"
#include "lindley/detail/wording/findings.hpp"
#include "lindley/plot/estimates.hpp"
#include "lindley/plot/individuals.hpp"
#include "lindley/predict/group_effects.hpp"
#include "lindley/predict/shrinkage.hpp"

namespace lindley::detail {

inline void answer_shrinkage(Inquiry& inquiry, const std::string& grouping) {
  const ShrinkageOptions options{grouping, inquiry.level(), inquiry.threads()};
  const ModelDraws& source = inquiry.response();
  grouping_position(source.design(), grouping);
  require_interval_level(options.level);
  if (source.is_prior()) throw Error("shrinkage needs a fit; the prior alone can't answer it");
  if (inquiry.fit_to_work_on() == nullptr) return;
  const Shrinkage result = shrinkage(source, options);
  inquiry.show(result);
  inquiry.draw([&] { return plot_shrinkage(source, {.grouping = grouping}); });
  std::vector<std::string> parts = mapped(result.effects, [&](const Shrinkage::Effect& effect) {
    return "from " + styled_number(effect.no_pooling_sd) + " to " + styled_number(effect.pooled_sd) +
           " for " + effect.name;
  });
  inquiry.say("partial pooling took the SD of the estimates across " + result.grouping + " " +
              in_a_series(std::move(parts)));
}

inline void answer_effects(Inquiry& inquiry) {
  const std::string grouping = inquiry.text("grouping");
  if (inquiry.flag("shrinkage")) return answer_shrinkage(inquiry, grouping);
  const ModelDraws& source = inquiry.response_or_all();
  const std::vector<std::string> effects = inquiry.texts("effects");
  const double level = inquiry.level();
  const bool hdi = !inquiry.flag("equal_tailed");
  if (inquiry.flag("new")) {
    const Estimates one = individual_effects(source, {grouping, effects, level, hdi, inquiry.seed()});
    const auto region = show_with_follow_ups(inquiry, one);
    return inquiry.draw([&] { return plot_contrasts(one, {.rope = region}); });
  }
  const Estimates each = group_effects(source, {grouping, effects, inquiry.flag("totals"), level, hdi});
  show_with_follow_ups(inquiry, each);
  inquiry.draw([&] { return plot_individual_effects(source, {grouping, effects}, level); });
}

inline QuestionKind effects_question() {
  return {
      .name = "effects",
      .summary = "Each participant's effects, their shrinkage, and those of a new participant",
      .keys = all_keys({{{"effects", KeyForm::texts, "EFFECT", "Intercept, conditionB, ... (all)"},
                         {"grouping", KeyForm::text, "NAME", "Whose effects (the first grouping)"},
                         {"totals", KeyForm::flag, "", "Add the coefficients to the deviations"},
                         {"new", KeyForm::flag, "", "The total effects of a level yet to be seen"},
                         {"shrinkage", KeyForm::flag, "", "Against the estimates without pooling"},
                         response_name_key("all")},
                        follow_up_keys()}),
      .subject = "effects",
      .examples = {"model.fit conditionB --totals", "model.fit --shrinkage", "analysis.json --prior --new"},
      .answer = answer_effects};
}

}  // namespace lindley::detail
