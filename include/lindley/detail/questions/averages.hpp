// Averages over the sample, as a question.
#pragma once

#include <optional>

#include "lindley/detail/ask/keys.hpp"
#include "lindley/predict/average_effects.hpp"

namespace lindley::detail {

inline void answer_averages(Inquiry& inquiry) {
  AverageOptions options{.outcome = read_outcome(inquiry).value_or(Outcome()),
                         .target = read_targets(inquiry),
                         .by = read_by_and_within(inquiry),
                         .at = read_at(inquiry),
                         .rows = read_new_rows(inquiry),
                         .allow_new_levels = inquiry.flag("allow_new_levels"),
                         .level = inquiry.level(),
                         .hdi = !inquiry.flag("equal_tailed"),
                         .seed = inquiry.seed(),
                         .threads = inquiry.threads()};
  const ModelDraws& source = inquiry.response();
  const std::optional<ContrastOptions> how = read_contrasts(inquiry);

  if (inquiry.has("comparison")) {
    if (inquiry.has("step")) options.step = inquiry.at("step").as_number();
    ContrastOptions across = how.value_or(ContrastOptions());
    across.by.clear();  // comparisons are made within `options.by` anyway
    return show_estimates(inquiry, average_comparisons(source, inquiry.text("comparison"), options, across));
  }
  const Estimates averages = inquiry.has("slope")
                                 ? average_slopes(source, inquiry.text("slope"), options)
                                 : average_predictions(source, inquiry.texts("variables"), options);
  show_estimates(inquiry, how ? contrast(averages, *how) : averages);
}

inline QuestionKind averages_question() {
  return {
      .name = "averages",
      .summary = "Average predictions, comparisons and slopes over the sample",
      .keys = all_keys(
          {{{"variables", KeyForm::texts, "VARIABLE", "Set all rows to each combination of these in turn"},
            {"comparison", KeyForm::text, "VARIABLE", "Or the average effect of changing this"},
            {"step", KeyForm::number, "X", "By which a comparison raises a covariate (1)"},
            {"slope", KeyForm::text, "COVARIATE", "Or the average slope in this"},
            {"by", KeyForm::texts, "COLUMN", "Average within the rows that have each level of these"},
            outcome_key("mean"),
            response_name_key(),
            at_key()},
           new_rows_keys(),
           target_keys(),
           contrast_keys(),
           follow_up_keys()}),
      .subject = "variables",
      .examples = {"model.fit condition", "model.fit --comparison condition --ratio",
                   "model.fit --slope age --by sex"},
      .answer = answer_averages};
}

}  // namespace lindley::detail
