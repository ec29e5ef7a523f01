#pragma once

#include "lindley/report/questions_decisions.hpp"

#include <algorithm>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "lindley/core/text.hpp"
#include "lindley/decision/derive.hpp"
#include "lindley/decision/planning.hpp"
#include "lindley/decision/utility.hpp"
#include "lindley/draws/summary.hpp"
#include "lindley/predict/coefficient_rope.hpp"
#include "lindley/report/draws_marks.hpp"
#include "lindley/report/plot_decisions.hpp"
#include "lindley/report/plot_variables.hpp"
#include "lindley/report/questions_keys.hpp"
#include "lindley/report/questions_wording.hpp"

namespace lindley::detail {

// Shows each derived quantity, and returns the draws with them added, so that later ones and claims can use
// them.
inline Draws with_derived_quantities(Inquiry& inquiry, const JsonValue& definitions, bool hdi) {
  Draws draws = inquiry.source().draws();
  std::vector<Quantity> derived;
  for (const JsonValue& definition : definitions.as_object()) {
    if (draws.find(definition.key)) definition.refuse("the model already has a variable of this name");
    derived.push_back(renamed(derive(draws, definition.as_text()), definition.key));
    std::vector<std::string> names = draws.names();
    names.push_back(definition.key);
    Matrix values(draws.size(), std::ssize(names));
    values << draws.values(), derived.back().values;
    draws = Draws(std::move(names), std::move(values), draws.chains()).with_warnings(draws.warnings());
  }
  if (derived.empty()) definitions.refuse("give a name and its expression");
  const DrawsSummary summary =
      summarise(Draws(derived), {.level = inquiry.level(), .hdi = hdi, .threads = inquiry.threads()});
  Sheet sheet = tabulate(summary);
  sheet.key = "derived";
  sheet.title = "Derived quantities";
  inquiry.show(sheet);
  std::vector<std::string> parts;
  for (const VariableSummary& row : summary.rows)
    parts.push_back(row.name + " was " + estimate_text(row.mean, hdi ? row.hdi : row.equal_tailed));
  inquiry.say("by its mean and " + interval_words(summary.level, hdi) + ", " + in_a_series(std::move(parts)));
  inquiry.draw([&] { return plot_densities(Draws(derived), {.level = summary.level, .hdi = hdi}); });
  return draws;
}

inline void answer_hypothesis(Inquiry& inquiry) {
  const bool hdi = inquiry.flag("hdi");
  const std::vector<std::string> claims = inquiry.texts("claims");
  const JsonValue* definitions = inquiry.find("derive");
  if (claims.empty() && definitions == nullptr)
    throw Error("give a claim such as \"x > 0\", or a quantity to derive");
  const Draws draws =
      definitions != nullptr ? with_derived_quantities(inquiry, *definitions, hdi) : inquiry.source().draws();
  show_hypotheses(inquiry, draws, claims, hdi);
}

inline void show_sample_size(Inquiry& inquiry, const Quantity& effect) {
  const Design& design = inquiry.model().design();
  const bool grouped = !design.groupings().empty();
  const Index fitted = grouped ? std::ssize(design.groupings().front().levels) : design.rows().size;
  const SampleSize size =
      sample_size(effect, {.current_size = inquiry.whole("current_size", static_cast<int>(fitted)),
                           .desired_width = inquiry.at("desired_width").as_number(),
                           .level = inquiry.level()});
  const std::string unit = inquiry.has("current_size") ? ""
                           : grouped                   ? " levels of " + design.groupings().front().name
                                                       : " rows";
  Sheet sheet = tabulate(size);
  if (!unit.empty()) sheet.notes.push_back("Sizes are numbers of" + unit + ".");
  inquiry.show(sheet);
  inquiry.say("an HDI of width " + rounded_text(size.desired_width) + " would take a sample of about " +
              std::to_string(size.needed) + unit + ", against the present " +
              std::to_string(size.current_size));
}

// A lone coefficient is judged as in the table, which knows its units.
inline RopeResult rope_of_effect(const ModelDraws& source, const Quantity& effect, Interval region,
                                 const CoefficientRopeOptions& options, RopeScale scale) {
  const std::optional<Index> position = source.draws().find(effect.name);
  if (position && *position < std::ssize(source.design().coefficients()))
    return coefficient_rope(source, region, options).rows[*position];
  return rope(
      effect, region,
      {.level = options.level, .log_scale = scale.log || options.log_response, .min_ess = options.min_ess});
}

inline void answer_rope(Inquiry& inquiry) {
  const ModelDraws& source = inquiry.source();
  const std::string expression = inquiry.text("effect");
  const RopeScale scale = scale_of_effect(inquiry, expression);
  const Interval region = required_region(inquiry, scale);
  CoefficientRopeOptions options{.log_response = inquiry.flag("log_response"), .level = inquiry.level()};
  options.min_ess = inquiry.number("min_ess", options.min_ess);
  if (expression.empty()) {
    options.parameter = inquiry.text("parameter");
    const CoefficientRope table = coefficient_rope(source, region, options);
    inquiry.show(table);
    inquiry.say(finding_of(table.rows));
    return inquiry.draw([&] { return plot_rope(table); });
  }
  const Quantity effect = derive(source.draws(), expression);
  const RopeResult result = rope_of_effect(source, effect, region, options, scale);
  inquiry.show(result);
  inquiry.say(finding_of(std::vector{result}));
  if (const auto& change = result.percent_change)
    inquiry.say("that is a change of " + estimate_text(change->median, change->hdi) + " per cent");
  inquiry.draw([&] { return plot_rope(effect, region, {.level = options.level}); });
  if (inquiry.has("desired_width")) show_sample_size(inquiry, effect);
}

inline EquivalenceUtilities read_utility_constants(Inquiry& inquiry) {
  EquivalenceUtilities constants;
  if (!inquiry.has("constants")) return constants;
  const std::map<std::string, double*> fields{{"null", &constants.null},
                                              {"meaningful_slope", &constants.meaningful_slope},
                                              {"negligible_reward", &constants.negligible_reward},
                                              {"negligible_slope", &constants.negligible_slope},
                                              {"error_cost", &constants.error_cost},
                                              {"false_positive_slope", &constants.false_positive_slope},
                                              {"false_negative_slope", &constants.false_negative_slope},
                                              {"undecided_cost", &constants.undecided_cost}};
  std::vector<std::string> names;
  names.reserve(fields.size());
  for (const auto& field : fields) names.push_back(field.first);
  const JsonValue& given = inquiry.at("constants");
  given.allow_keys(names);
  for (const JsonValue& constant : given.items) *fields.at(constant.key) = constant.as_number();
  return constants;
}

inline void answer_decide(Inquiry& inquiry) {
  const Draws& draws = inquiry.source().draws();
  const std::string expression = inquiry.text("effect");
  std::vector<Action> actions;
  std::optional<Interval> region;
  if (const JsonValue* stated = inquiry.find("actions")) {
    for (const JsonValue& action : stated->as_object()) actions.push_back({action.key, action.as_label()});
  } else {
    if (expression.empty()) throw Error("give an effect and its ROPE, or actions with their utilities");
    region = required_region(inquiry, scale_of_effect(inquiry, expression));
    actions = equivalence_actions(*region, read_utility_constants(inquiry));
  }
  const auto effect = expression.empty() ? std::nullopt : std::optional(derive(draws, expression));
  const Decision decision = effect ? decide(*effect, actions) : decide(draws, actions);
  inquiry.show(decision);
  if (effect) inquiry.draw([&] { return plot_utilities(*effect, actions, {.rope = region}); });
  std::vector<std::string> parts;
  for (const ActionValue& action : decision.actions)
    parts.push_back(rounded_text(action.expected_utility, 3) + " for " + action.name);
  inquiry.say("the expected utilities were " + in_a_series(std::move(parts)) + ", so the best action was " +
              decision.best + (decision.borderline ? ", though only within Monte Carlo error" : "") +
              "; perfect information would be worth " + rounded_text(decision.evpi, 3));
}

LINDLEY_INLINE QuestionKind hypothesis_question() {
  return {"hypothesis", "The probabilities of claims, and derived quantities",
          all_keys({{{"claims", KeyForm::texts, "CLAIM", "Such as \"a > 0\", \"a = b\" or \"a > b > 0\""},
                     {"derive", KeyForm::named_text, "NAME=EXPRESSION",
                      "A quantity to summarise, which claims may use"},
                     {"hdi", KeyForm::flag, "", "HDIs, not equal-tailed intervals"}},
                    draws_keys()}),
          answer_hypothesis};
}

LINDLEY_INLINE QuestionKind rope_question() {
  return {
      "rope", "Judge effects against a region of practical equivalence",
      all_keys({{{"effect", KeyForm::text, "EXPRESSION", "A variable or an expression (every coefficient)"}},
                region_keys(),
                {{"parameter", KeyForm::text, "NAME", "Only the coefficients of this parameter"},
                 {"min_ess", KeyForm::number, "N", "For the check of the ESS (1000)"},
                 {"desired_width", KeyForm::number, "X", "Also the sample size for an HDI of this width"},
                 {"current_size", KeyForm::number, "N", "The present size (the first grouping's levels)"}},
                draws_keys()}),
      answer_rope};
}

LINDLEY_INLINE QuestionKind decide_question() {
  return {"decide", "Choose among actions by their expected utility",
          all_keys({{{"effect", KeyForm::text, "EXPRESSION", "The effect, which utilities call x"},
                     {"actions", KeyForm::named_text, "NAME=UTILITY",
                      "Actions, in place of the three that a ROPE gives"},
                     {"constants", KeyForm::named_text, "NAME=X",
                      "Of those three: error_cost, undecided_cost, ..."}},
                    region_keys(),
                    {prior_key(), seed_key()}}),
          answer_decide};
}

}  // namespace lindley::detail
