// The features of psychometric functions, as a question.
#pragma once

#include "lindley/detail/ask/keys.hpp"
#include "lindley/detail/wording/findings.hpp"
#include "lindley/plot/psychometric.hpp"
#include "lindley/predict/psychometric_summary.hpp"

namespace lindley::detail {

inline void answer_psychometric(Inquiry& inquiry) {
  const ModelDraws& source = inquiry.response();
  PsychometricOptions options{.proportions = inquiry.numbers("proportions"),
                              .at = read_at(inquiry),
                              .target = read_targets(inquiry),
                              .participants = inquiry.flag("participants"),
                              .level = inquiry.level(),
                              .hdi = !inquiry.flag("equal_tailed"),
                              .threads = inquiry.threads()};
  if (inquiry.has("by")) options.by = inquiry.texts("by");
  if (options.participants) options.grouping = inquiry.text("grouping");
  const PsychometricSummary summary = psychometric_summary(source, options);
  inquiry.show(summary);
  for (const PsychometricSummary::Feature& feature : summary.features)
    inquiry.say(finding_of(feature.population, "the estimates of the " + feature.name));
  const CurvePlotOptions plotting{.grouping = options.grouping, .level = options.level};
  const bool has_groups = source.design().is_grouped();
  if (has_groups) inquiry.draw([&] { return plot_group_curves(source, {.level = options.level}); });
  if (has_groups) inquiry.draw([&] { return plot_population_curves(source, plotting); });
  if (options.participants || !has_groups)
    inquiry.draw([&] { return plot_participant_curves(source, plotting); });
}

inline QuestionKind psychometric_question() {
  return {.name = "psychometric",
          .summary = "Thresholds, JNDs, slopes, lapse rates and levels on their natural scales",
          .keys = all_keys(
              {{{"by", KeyForm::texts, "FACTOR", "For each combination of these (every factor)"},
                {"proportions", KeyForm::numbers, "P", "Also the stimuli at which the curve reaches these"},
                {"participants", KeyForm::flag, "", "Also for each participant"},
                {"grouping", KeyForm::text, "NAME", "Of the participants (the first)"},
                {"equal_tailed", KeyForm::flag, "", "Equal-tailed intervals, not HDIs"},
                at_key(),
                response_name_key()},
               target_keys(),
               draws_keys()}),
          .subject = "by",
          .examples = {"model.fit modality --proportions 0.75", "model.fit --participants --format csv"},
          .answer = answer_psychometric};
}

}  // namespace lindley::detail
