// How much the priors matter, as a question.
#pragma once

#include <algorithm>
#include <functional>
#include <optional>
#include <utility>

#include "lindley/decision/derive.hpp"
#include "lindley/detail/ask/keys.hpp"
#include "lindley/detail/ask/refits.hpp"
#include "lindley/detail/design/design_terms.hpp"
#include "lindley/detail/text/text.hpp"
#include "lindley/detail/wording/findings.hpp"
#include "lindley/evidence/nested.hpp"
#include "lindley/evidence/power_scaling.hpp"
#include "lindley/evidence/sensitivity.hpp"
#include "lindley/io/analysis_parts.hpp"
#include "lindley/plot/decisions.hpp"
#include "lindley/plot/evidence.hpp"

namespace lindley::detail {

inline void answer_power_scaling(Inquiry& inquiry) {
  PowerScalingOptions options{.variables = inquiry.texts("estimates"), .threads = inquiry.threads()};
  options.threshold = inquiry.number("threshold", options.threshold);
  const Fit* fit = inquiry.fit_to_work_on();
  if (fit == nullptr) {
    for (const std::string& text : options.variables) derive(inquiry.source().draws(), text);
    return;
  }
  const PowerScaling result = power_scaling(*fit, options);
  inquiry.show(result);
  std::vector<std::string> flagged;
  double greatest = 0;
  for (const PowerScaling::Row& row : result.rows) {
    greatest = std::max(greatest, row.prior);
    if (!row.diagnosis.empty()) flagged.push_back(row.name + " (" + row.diagnosis + ")");
  }
  inquiry.say("power-scaling gave prior sensitivities of up to " + rounded_text(greatest, 2) +
              ", against a threshold of " + rounded_text(options.threshold) + ", and flagged " +
              (flagged.empty() ? "nothing" : in_a_series(flagged)));
}

// The model as it stands comes first.
inline std::vector<PriorScenario> read_scenarios(Inquiry& inquiry) {
  std::vector<PriorScenario> scenarios(1);
  for (const std::string& distribution : inquiry.texts("try")) {
    JsonValue prior = JsonValue::object();
    prior.add("prior", JsonValue::text(distribution));
    for (const char* field : {"class", "coef", "group", "dpar", "nlpar", "resp", "lb", "ub", "on"}) {
      if (const JsonValue* value = inquiry.find(field)) prior.add(field, *value);
    }
    scenarios.push_back({.priors = {prior_from_json(prior)}});
  }
  if (const JsonValue* named = inquiry.find("scenarios")) {
    for (const JsonValue& each : named->as_object()) scenarios.push_back({each.key, priors_from_json(each)});
  }
  if (const JsonValue* grid = inquiry.find("grid")) {
    std::vector<std::vector<Prior>> alternatives;
    for (const JsonValue& list : grid->as_list()) alternatives.push_back(priors_from_json(list));
    for (PriorScenario& scenario : prior_grid(alternatives)) scenarios.push_back(std::move(scenario));
  }
  return scenarios;
}

inline std::string finding_of_refits(const Sensitivity& result) {
  std::vector<std::string> parts;
  const auto add = [&](const std::string& name, const std::function<double(const Sensitivity::Row&)>& value) {
    const auto [least, greatest] =
        std::minmax_element(result.rows.begin(), result.rows.end(),
                            [&](const auto& a, const auto& b) { return value(a) < value(b); });
    parts.push_back(name + " from " + rounded_text(value(*least)) + " to " + rounded_text(value(*greatest)));
  };
  const Sensitivity::Row& first = result.rows.front();
  for (std::size_t i = 0; i < first.tests.size(); ++i)
    add("the log Bayes factor for " + first.tests[i].hypothesis,
        [i](const auto& row) { return row.tests[i].log_bf01; });
  if (first.against_dropped)
    add("the log Bayes factor for " + joined(result.dropped, " + "),
        [](const auto& row) { return row.against_dropped->log_bf; });
  for (std::size_t i = 0; i < first.estimates.rows.size(); ++i)
    add("the mean of " + first.estimates.rows[i].name,
        [i](const auto& row) { return row.estimates.rows[i].mean; });
  return "the " + std::to_string(result.rows.size()) + " choices of prior moved " +
         in_a_series(std::move(parts));
}

inline void answer_sensitivity(Inquiry& inquiry) {
  if (!inquiry.has("try") && !inquiry.has("scenarios") && !inquiry.has("grid"))
    return answer_power_scaling(inquiry);
  const std::vector<PriorScenario> scenarios = read_scenarios(inquiry);
  const DroppedTerms dropped = read_dropped_terms(inquiry);
  SensitivityOptions options{.estimates = inquiry.texts("estimates"),
                             .tests = inquiry.texts("test"),
                             .drop = dropped.terms,
                             .drop_options = dropped.options,
                             .log_ml = inquiry.flag("log_ml"),
                             .level = inquiry.level(),
                             .evidence = {.seed = inquiry.seed(), .threads = inquiry.threads()}};
  if (options.log_ml || !options.tests.empty() || !options.drop.empty())
    options.evidence = read_evidence_options(inquiry);
  const std::string effect = options.estimates.size() == 1 ? options.estimates.front() : "";
  // Any log scale will do for a ROPE that is about to be refused.
  const std::optional<Interval> region = read_region(
      inquiry, effect.empty() ? Scale{}.logged() : judged_effect(inquiry, inquiry.source(), effect).scale);
  if (region && effect.empty()) throw Error("a ROPE under several priors is for one estimate; name it");
  const Fit* fit = inquiry.fit_to_work_on();
  if (fit == nullptr) return check_sensitivity(inquiry.model(), scenarios, options);

  // Only one fit is held at a time, so the effect's draws are taken as each goes by.
  std::vector<Quantity> effects;
  if (region) {
    options.measures.push_back({"Median of " + effect, [&](const Fit& refit) {
                                  effects.push_back(judged_effect(inquiry, refit, effect).draws);
                                  return quantile(derive(refit, effect), 0.5);
                                }});
  }
  options.sampler = refit_settings(*fit, options.evidence, 0);
  const Sensitivity result = prior_sensitivity(inquiry.model(), scenarios, options);
  for (Sheet& sheet : tabulate(result)) {
    if (sheet.key == "sensitivity_evidence" && !dropped.terms.empty()) {
      const AnyModel nested = drop_terms(inquiry.model(), dropped.terms, dropped.options);
      sheet.notes.push_back("The null is " + words_for_null(inquiry.model().design(), nested.design()) + ".");
      sheet.notes.push_back(formula_note("The nested model", nested));
    }
    inquiry.show(sheet);
  }
  inquiry.say(finding_of_refits(result));
  inquiry.draw([&] { return plot_sensitivity(result); });
  if (!region) return;
  for (std::size_t i = 0; i < effects.size(); ++i) effects[i].name = result.rows[i].name;
  const RopeSensitivity decisions = rope_under_priors(effects, *region, {.level = options.level});
  inquiry.show(decisions);
  inquiry.say(decisions.robust ? "practical equivalence was " + to_text(decisions.rows.front().decision) +
                                     " under every prior"
                               : finding_of(decisions.rows));
  inquiry.draw([&] { return plot_rope(decisions); });
}

inline QuestionKind sensitivity_question() {
  return {.name = "sensitivity",
          .summary = "How much the priors matter: by power-scaling, or by refits under others",
          .keys = all_keys(
              {{{"estimates", KeyForm::texts, "EXPRESSION", "Variables or expressions to follow"},
                {"threshold", KeyForm::number, "X", "Of power-scaling (0.05)"},
                {"try", KeyForm::texts, "DISTRIBUTION", "Refit with each of these as the prior of ..."},
                {"class", KeyForm::text, "NAME", "... this class (b),"},
                {"coef", KeyForm::text, "NAME", "... coefficient,"},
                {"group", KeyForm::text, "NAME", "... grouping,"},
                {"dpar", KeyForm::text, "NAME", "... parameter of the family,"},
                {"nlpar", KeyForm::text, "NAME", "... parameter of the curve,"},
                {"resp", KeyForm::text, "NAME", "... or response"},
                {"lb", KeyForm::number, "X", "Their lower bound"},
                {"ub", KeyForm::number, "X", "Their upper bound"},
                {"on", KeyForm::text, "SCALE", "They are on the sd or the variance (sd)"},
                {"scenarios", KeyForm::json, "JSON", R"(Refit with each of {"name": [PRIOR, ...], ...})"},
                {"grid", KeyForm::json, "JSON", "Refit with one prior from each of [[PRIOR, ...], ...]"},
                {"test", KeyForm::texts, "CLAIM", "Savage-Dickey for each refit"},
                {"log_ml", KeyForm::flag, "", "The marginal likelihood of each refit"},
                {"level", KeyForm::number, "P", "The probability of the intervals (0.95)"}},
               drop_keys(),
               region_keys(),
               precision_keys()}),
          .subject = "estimates",
          .examples = {"model.fit",
                       "model.fit conditionB --try 'normal(0, 0.1)' 'normal(0, 1)' --test conditionB"},
          .answer = answer_sensitivity};
}

}  // namespace lindley::detail
