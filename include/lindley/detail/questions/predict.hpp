// Predictions for the fitted rows, new rows or a grid, as a question.
#pragma once

#include "lindley/detail/ask/keys.hpp"
#include "lindley/detail/text/text.hpp"
#include "lindley/detail/wording/findings.hpp"
#include "lindley/predict/predictions.hpp"

namespace lindley::detail {

inline void answer_predict(Inquiry& inquiry) {
  const Predictions result =
      predict(inquiry.response(), {.outcome = read_outcome(inquiry).value_or(Outcome()),
                                   .target = read_targets(inquiry),
                                   .rows = read_new_rows(inquiry),
                                   .grid = read_at(inquiry),
                                   .allow_new_levels = inquiry.flag("allow_new_levels"),
                                   .per_trial = inquiry.flag("per_trial"),
                                   .level = inquiry.level(),
                                   .seed = inquiry.seed(),
                                   .threads = inquiry.threads()});
  inquiry.show(result);
  if (result.mean.size() == 0) return inquiry.say("there were no rows to predict");
  const auto at = [&](Index row) {
    return estimate_text(result.mean[row], {result.lower[row], result.upper[row]});
  };
  Index least = 0, greatest = 0;
  result.mean.minCoeff(&least);
  result.mean.maxCoeff(&greatest);
  const std::string values =
      least == greatest ? " was " + at(least) : " ranged from " + at(least) + " to " + at(greatest);
  inquiry.say("over " + counted(result.mean.size(), "row") + ", " + result.outcome + values + " (mean and " +
              interval_words(result.level, false) + ")");
}

inline QuestionKind predict_question() {
  return {.name = "predict",
          .summary = "Predict for the fitted rows, new rows or a grid",
          .keys = all_keys({{outcome_key("mean"),
                             response_name_key(),
                             at_key(),
                             {"per_trial", KeyForm::flag, "", "Proportions, not counts"}},
                            new_rows_keys(),
                            target_keys(),
                            draws_keys()}),
          .examples = {"model.fit --data new.csv --allow-new-levels --format csv",
                       "model.fit --at age=20,40,60 --target population"},
          .answer = answer_predict};
}

}  // namespace lindley::detail
