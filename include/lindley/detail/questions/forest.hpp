// The studies of a meta-analysis and their pooled effect, as a question.
#pragma once

#include "lindley/detail/ask/keys.hpp"
#include "lindley/detail/wording/findings.hpp"
#include "lindley/plot/forest.hpp"
#include "lindley/predict/study_effects.hpp"

namespace lindley::detail {

inline void answer_forest(Inquiry& inquiry) {
  const StudyEffects effects = study_effects(
      inquiry.response(), {.level = inquiry.level(), .seed = inquiry.seed(), .threads = inquiry.threads()});
  inquiry.show(effects);
  inquiry.say(finding_of(effects));
  inquiry.draw([&] { return plot_forest(effects); });
}

inline QuestionKind forest_question() {
  return {.name = "forest",
          .summary =
              "The true effect of each study in a meta-analysis, the pooled effect, and that of a new study",
          .keys = all_keys({{response_name_key()}, draws_keys()}),
          .examples = {"model.fit --level 0.9"},
          .answer = answer_forest};
}

}  // namespace lindley::detail
