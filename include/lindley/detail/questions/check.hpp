// Prior and posterior predictive checks, as a question.
#pragma once

#include <algorithm>

#include "lindley/detail/ask/keys.hpp"
#include "lindley/detail/lists/lists.hpp"
#include "lindley/detail/plot/model_units.hpp"
#include "lindley/detail/wording/findings.hpp"
#include "lindley/plot/checks.hpp"
#include "lindley/plot/decision_checks.hpp"
#include "lindley/predict/checks.hpp"
#include "lindley/predict/replicates.hpp"

namespace lindley::detail {

inline CheckOptions read_check_options(Inquiry& inquiry, const AnyModel& model) {
  CheckOptions options{.by = inquiry.texts("by"),
                       .binned = inquiry.text("binned"),
                       .grouping = inquiry.text("grouping"),
                       .target = read_targets(inquiry),
                       .draws = inquiry.whole("draws", 0),
                       .level = inquiry.level(),
                       .seed = inquiry.seed(),
                       .threads = inquiry.threads()};
  if (inquiry.is_rehearsal()) options.draws = std::min<Index>(options.draws, 1);
  if (!options.binned.empty()) options.bins = inquiry.whole("bins", options.bins);
  for (const std::string& text : inquiry.texts("statistics")) options.statistics.emplace_back(text);
  if (inquiry.flag("scale_ends")) {
    for (const Statistic& end : scale_ends(model)) options.statistics.push_back(end);
  }
  if (inquiry.has("outside")) {
    const std::vector<double> range = inquiry.numbers("outside");
    if (range.size() != 2) inquiry.at("outside").refuse("give the two ends of a range");
    options.statistics.push_back(share_outside({range[0], range[1]}));
  }
  return options;
}

inline void show_decision_check(Inquiry& inquiry, const ModelDraws& source, const CheckOptions& general) {
  const Design& design = source.design();
  DecisionCheckOptions options{.by = general.by,
                               .target = general.target,
                               .level = general.level,
                               .seed = general.seed,
                               .threads = general.threads};
  if (general.draws > 0) options.draws = general.draws;
  options.draws = std::min(options.draws, source.draws().size());
  if (inquiry.has("quantiles")) options.quantiles = inquiry.numbers("quantiles");
  if (inquiry.flag("participants"))
    append_new(options.by, grouping_columns(design, grouping_position(design, general.grouping)));
  const DecisionCheck check = check_decisions(source, options);
  inquiry.show(check);
  inquiry.say(finding_of(check));
  inquiry.draw([&] { return plot_check(check); });
}

inline void check_response(Inquiry& inquiry, const ModelDraws& source) {
  const CheckOptions options = read_check_options(inquiry, source.model());
  const Outcome outcome = read_outcome(inquiry).value_or(Outcome::observation());
  const bool of_responses = outcome == Outcome::observation();
  if (of_responses && !source.is_prior()) {
    const PredictiveCheck check =
        inquiry.flag("participants") ? participant_check(source, options) : predictive_check(source, options);
    inquiry.show(check);
    inquiry.say(finding_of(check));
    inquiry.draw([&] { return plot_check(check); });
  } else {
    const Estimates statistics = predictive_statistics(source, options, outcome);
    inquiry.show(statistics);
    inquiry.say(finding_of(statistics, statistics.outcome));
    inquiry.draw([&] { return plot_statistics(statistics); });
  }
  if (of_responses && has_decision_times(source.model()) && options.binned.empty() &&
      (options.statistics.empty() || inquiry.has("quantiles")))
    show_decision_check(inquiry, source, options);
  if (!of_responses || !options.by.empty() || !options.binned.empty() || inquiry.has("participants")) return;
  inquiry.draw([&] {
    return plot_replicates(replicated_data(
        source, {.target = options.target, .seed = options.seed, .threads = options.threads}));
  });
}

inline void answer_check(Inquiry& inquiry) {
  inquiry.for_each_response([&](const ModelDraws& source) { check_response(inquiry, source); });
}

inline QuestionKind check_question() {
  return {.name = "check",
          .summary = "Posterior predictive checks of a fit, or the prior predictions of an analysis file",
          .keys = all_keys(
              {{{"statistics", KeyForm::texts, "STATISTIC",
                 "mean, sd, median, min, max, quantile(0.9), proportion, or \"mean(y < 200)\""},
                {"scale_ends", KeyForm::flag, "", "The shares at the two ends of the scale"},
                {"outside", KeyForm::numbers, "LOW HIGH", "The share outside this range"},
                {"quantiles", KeyForm::numbers, "P", "Of each decision's times (0.1, 0.3, 0.5, 0.7, 0.9)"},
                {"by", KeyForm::texts, "COLUMN", "For each combination of these"},
                {"binned", KeyForm::text, "COVARIATE", "For bins of this"},
                {"bins", KeyForm::number, "N", "Their number (10)"},
                {"participants", KeyForm::flag, "", "For each participant"},
                {"grouping", KeyForm::text, "NAME", "Of the participants (the first)"},
                {"draws", KeyForm::number, "N", "Data sets to simulate (one for each draw)"},
                outcome_key("observation"),
                response_name_key("each")},
               target_keys(),
               draws_keys()}),
          .subject = "statistics",
          .examples = {"model.fit mean 'quantile(0.9)' --by condition", "model.fit --binned intensity",
                       "analysis.json --outcome threshold --outside -50 50"},
          .answer = answer_check};
}

}  // namespace lindley::detail
