// The action with the best expected utility, as a question.
#pragma once

#include <optional>
#include <utility>

#include "lindley/decision/derive.hpp"
#include "lindley/decision/utility.hpp"
#include "lindley/detail/ask/keys.hpp"
#include "lindley/detail/wording/findings.hpp"
#include "lindley/plot/decisions.hpp"

namespace lindley::detail {

inline EquivalenceUtilities read_utility_constants(Inquiry& inquiry) {
  EquivalenceUtilities constants;
  if (!inquiry.has("constants")) return constants;
  const JsonValue& given = inquiry.at("constants");
  given.allow_keys({"null", "meaningful_slope", "negligible_reward", "negligible_slope", "error_cost",
                    "false_positive_slope", "false_negative_slope", "undecided_cost"});
  const auto read = [&](const char* key, auto& field) {
    if (const JsonValue* value = given.find(key)) field = value->as_number();
  };
  read("null", constants.null);
  read("meaningful_slope", constants.meaningful_slope);
  read("negligible_reward", constants.negligible_reward);
  read("negligible_slope", constants.negligible_slope);
  read("error_cost", constants.error_cost);
  read("false_positive_slope", constants.false_positive_slope);
  read("false_negative_slope", constants.false_negative_slope);
  read("undecided_cost", constants.undecided_cost);
  return constants;
}

inline void answer_decide(Inquiry& inquiry) {
  const Draws& draws = inquiry.source().draws();
  const std::string expression = inquiry.text("effect");
  std::vector<Action> actions;
  std::optional<Interval> region;
  std::optional<Quantity> effect;
  if (const JsonValue* stated = inquiry.find("actions")) {
    for (const JsonValue& action : stated->as_object()) actions.push_back({action.key, action.as_label()});
    if (!expression.empty()) effect = derive(draws, expression);
  } else {
    if (expression.empty()) throw Error("give an effect and its ROPE, or actions with their utilities");
    const ScaledEffect judged = judged_effect(inquiry, inquiry.response_or_all(), expression);
    effect = judged.draws;
    region = required_region(inquiry, judged.scale);
    actions = equivalence_actions(*region, read_utility_constants(inquiry));
  }
  const Decision decision = effect ? decide(*effect, actions) : decide(draws, actions);
  inquiry.show(decision);
  if (effect) inquiry.draw([&] { return plot_utilities(*effect, actions, {.rope = region}); });
  std::vector<std::string> parts;
  for (const ActionValue& action : decision.actions)
    parts.push_back(number_within_error(action.expected_utility, action.mcse) + " for " + action.name);
  inquiry.say("the expected utilities were " + in_a_series(std::move(parts)) + ", so the best action was " +
              decision.best + (decision.borderline ? ", though only within Monte Carlo error" : "") +
              "; perfect information would be worth " + styled_number(decision.evpi));
}

inline QuestionKind decide_question() {
  return {.name = "decide",
          .summary = "Choose among actions by their expected utility",
          .keys = all_keys({{{"effect", KeyForm::text, "EXPRESSION", "The effect, which utilities call x"},
                             {"actions", KeyForm::named_text, "NAME=UTILITY",
                              "Actions, in place of the three that a ROPE gives"},
                             {"constants", KeyForm::named_text, "NAME=X",
                              "Of those three: error_cost, undecided_cost, ..."}},
                            region_keys(),
                            {response_name_key("all"), prior_key(), seed_key()}}),
          .subject = "effect",
          .examples = {"model.fit conditionB --low -0.05 --high 0.05",
                       "model.fit conditionB --actions 'adopt=1000 * x - 40' wait=0"},
          .answer = answer_decide};
}

}  // namespace lindley::detail
