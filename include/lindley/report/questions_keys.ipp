#pragma once

#include "lindley/report/questions_keys.hpp"

#include <algorithm>
#include <cmath>

#include "lindley/core/text.hpp"
#include "lindley/decision/derive.hpp"
#include "lindley/decision/planning.hpp"
#include "lindley/io/agenda.hpp"
#include "lindley/predict/coefficient_rope.hpp"
#include "lindley/predict/grid.hpp"
#include "lindley/predict/outcome_function.hpp"
#include "lindley/report/questions_wording.hpp"

namespace lindley::detail {

LINDLEY_INLINE QuestionKey seed_key() {
  return {"seed", KeyForm::number, "N", "The seed of whatever is simulated (1)"};
}

LINDLEY_INLINE QuestionKey prior_key() {
  return {"prior", KeyForm::flag, "", "Ask the prior, not the posterior"};
}

LINDLEY_INLINE QuestionKeys draws_keys() {
  return {
      {"level", KeyForm::number, "P", "The probability of the intervals (0.95)"}, prior_key(), seed_key()};
}

LINDLEY_INLINE QuestionKey outcome_key(const std::string& by_default) {
  return {"outcome", KeyForm::text, "WHAT",
          "mean, median, observation, link, link(sigma), probability(3), level(0.75), or a parameter (" +
              by_default + ")"};
}

LINDLEY_INLINE std::optional<Outcome> read_outcome(Inquiry& inquiry) {
  if (!inquiry.has("outcome")) return std::nullopt;
  return outcome_from(inquiry.text("outcome"));
}

LINDLEY_INLINE QuestionKeys target_keys() {
  return {{"target", KeyForm::text, "WHOM", "typical, these, population or new"},
          {"target_of", KeyForm::named_text, "GROUPING=WHOM", "Another target for one grouping"}};
}

LINDLEY_INLINE Targets read_targets(Inquiry& inquiry) {
  Targets targets;
  if (inquiry.has("target")) targets.all = target_from(inquiry.text("target"));
  if (const JsonValue* named = inquiry.find("target_of")) {
    for (const JsonValue& each : named->as_object())
      targets.by_grouping[each.key] = target_from(each.as_text());
  }
  return targets;
}

LINDLEY_INLINE QuestionKey at_key() {
  return {"at", KeyForm::named_values, "NAME=V1,V2", "Values of a covariate, or levels of a factor"};
}

LINDLEY_INLINE std::vector<Column> read_at(Inquiry& inquiry) {
  std::vector<Column> columns;
  if (!inquiry.has("at")) return columns;
  for (const JsonValue& variable : inquiry.at("at").as_object()) {
    const bool has_levels = !variable_named(inquiry.model().design(), variable.key).levels.empty();
    std::vector<std::string> labels;
    std::vector<double> numbers;
    for (const JsonValue& value : variable.as_one_or_list()) {
      if (has_levels) {
        labels.push_back(value.as_label());
      } else {
        numbers.push_back(value.as_number());
      }
    }
    columns.push_back(has_levels ? Column(variable.key, labels) : Column(variable.key, numbers));
  }
  return columns;
}

LINDLEY_INLINE QuestionKeys new_rows_keys() {
  return {{"data", KeyForm::text, "CSV", "New rows, in place of the fitted ones"},
          {"allow_new_levels", KeyForm::flag, "", "Draw effects afresh for ids that were not fitted"}};
}

LINDLEY_INLINE std::optional<Table> read_new_rows(Inquiry& inquiry) {
  if (!inquiry.has("data")) return std::nullopt;
  return question_rows(inquiry.at("data"));
}

LINDLEY_INLINE QuestionKeys region_keys() {
  return {{"low", KeyForm::number, "X", "The ROPE's lower bound, or -inf"},
          {"high", KeyForm::number, "X", "The ROPE's upper bound, or inf"},
          {"percent", KeyForm::number, "X",
           "Or a ROPE of this percentage either way, for effects on a log scale"},
          {"cohens_d", KeyForm::number, "D", "Or a ROPE of this many SDs either way"},
          {"sd", KeyForm::number, "X", "The SD for Cohen's d"},
          {"sd_within", KeyForm::text, "FACTOR", "Or the response's SD, pooled within this factor's levels"},
          {"measurement_error", KeyForm::number, "X", "Or a ROPE of a multiple of this error either way"},
          {"multiple", KeyForm::number, "X", "That multiple (1.5)"},
          {"log_response", KeyForm::flag, "", "The response column holds logarithms"}};
}

// JSON has no infinite numbers.
inline double bound_from_json(const JsonValue& value) {
  if (value.spelling == "inf") return infinity;
  return value.spelling == "-inf" ? -infinity : value.as_number();
}

inline Interval region_from_cohens_d(Inquiry& inquiry, RopeScale scale) {
  const double d = inquiry.at("cohens_d").as_number();
  if (inquiry.has("sd")) return rope_from_cohens_d(d, inquiry.at("sd").as_number());
  if (!inquiry.has("sd_within")) throw Error("Cohen's d needs an SD: give sd, or a factor as sd_within");
  if (is_mean_of_logs(inquiry.model()) && !scale.log)
    throw Error("this model's pooled SD is that of logarithms, which this effect is not; give sd instead");
  return rope_from_cohens_d(d, pooled_sd(inquiry.source(), inquiry.text("sd_within")));
}

LINDLEY_INLINE std::optional<Interval> read_region(Inquiry& inquiry, RopeScale scale) {
  if (inquiry.has("low") || inquiry.has("high")) {
    if (!inquiry.has("low") || !inquiry.has("high"))
      throw Error("a ROPE needs both low and high; for one side only, make the other -inf or inf");
    const Interval region{bound_from_json(inquiry.at("low")), bound_from_json(inquiry.at("high"))};
    require_rope(region);
    return region;
  }
  if (inquiry.has("percent")) {
    const Interval logs = rope_from_percent(inquiry.at("percent").as_number());
    if (scale.ratios) return Interval{std::exp(logs.lower), std::exp(logs.upper)};
    if (scale.log || inquiry.flag("log_response")) return logs;
    throw Error(
        "a percentage gives a ROPE only for ratios and effects on a log scale; give low and high, or "
        "log_response if the response column holds logarithms");
  }
  if (!inquiry.has("cohens_d") && !inquiry.has("measurement_error")) return std::nullopt;
  if (scale.ratios) throw Error("a ROPE for ratios lies around 1; give percent, or low and high");
  if (inquiry.has("cohens_d")) return region_from_cohens_d(inquiry, scale);
  return rope_from_measurement_error(inquiry.at("measurement_error").as_number(),
                                     inquiry.number("multiple", 1.5));
}

LINDLEY_INLINE Interval required_region(Inquiry& inquiry, RopeScale scale) {
  if (const auto region = read_region(inquiry, scale)) return *region;
  throw Error("say what is negligible: give low and high, percent, cohens_d or measurement_error");
}

inline bool is_log_coefficient(const AnyModel& model, const std::string& name) {
  const std::vector<DesignColumn>& coefficients = model.design().coefficients();
  const Index position = position_of_variable(model.variables(), name);
  return position < std::ssize(coefficients) && is_log_input(model, coefficients[position].predictor);
}

// Sums and multiples keep the scale; a function such as exp leaves it.
inline bool is_sum_of_logs(const AnyModel& model, const Expression& tree) {
  if (tree.kind == Expression::Kind::name) return tree.text != "pi" && is_log_coefficient(model, tree.text);
  const auto keeps = [&](const Expression& part) { return is_sum_of_logs(model, part); };
  const auto is_number = [](const Expression& part) { return names_in(part).empty(); };
  const std::vector<Expression>& parts = tree.arguments;
  if (tree.is_call("+") || tree.is_call("-")) return std::all_of(parts.begin(), parts.end(), keeps);
  if (tree.is_call("*") && is_number(parts[0])) return keeps(parts[1]);
  return (tree.is_call("*") || tree.is_call("/")) && is_number(parts[1]) && keeps(parts[0]);
}

LINDLEY_INLINE RopeScale scale_of_effect(Inquiry& inquiry, const std::string& effect) {
  const AnyModel& model = inquiry.model();
  if (effect.empty()) {
    const Design& design = model.design();
    const std::string only = inquiry.text("parameter");
    const auto suits = [&](const DesignColumn& column) {
      return is_log_input(model, column.predictor) ||
             (!only.empty() && design.predictors()[column.predictor].name != only);
    };
    return {.log = std::all_of(design.coefficients().begin(), design.coefficients().end(), suits)};
  }
  if (inquiry.source().draws().find(effect)) return {.log = is_log_coefficient(model, effect)};
  return {.log = is_sum_of_logs(model, parse_expression(effect, syntax_of_draws))};
}

LINDLEY_INLINE QuestionKeys follow_up_keys() {
  return all_keys(
      {{{"equal_tailed", KeyForm::flag, "", "Equal-tailed intervals, not HDIs"},
        {"hypothesis", KeyForm::texts, "CLAIM", "Claims about the results, by their names: \"`B - A` > 0\""}},
       region_keys(),
       draws_keys()});
}

LINDLEY_INLINE void show_hypotheses(Inquiry& inquiry, const Draws& draws,
                                    const std::vector<std::string>& claims, bool hdi) {
  if (claims.empty()) return;
  const HypothesisTable table = hypotheses(draws, claims, {.level = inquiry.level(), .hdi = hdi});
  inquiry.show(table);
  for (const Hypothesis& row : table.rows) inquiry.say(finding_of(row, draws.size()));
}

LINDLEY_INLINE std::optional<Interval> show_with_follow_ups(Inquiry& inquiry, const Estimates& estimates,
                                                            RopeScale scale) {
  inquiry.show(estimates);
  inquiry.say(finding_of(estimates));
  show_hypotheses(inquiry, estimates, inquiry.texts("hypothesis"), estimates.hdi);
  const std::optional<Interval> region = read_region(inquiry, scale);
  if (!region) return region;
  std::vector<Quantity> effects;
  for (Index i = 0; i < std::ssize(estimates.rows); ++i) effects.push_back(estimates.values.quantity(i));
  const bool log_ratios =
      estimates.are_changes && !scale.ratios && (scale.log || inquiry.flag("log_response"));
  const RopeTable table = rope(effects, *region, {.level = estimates.level, .log_scale = log_ratios});
  inquiry.show(table);
  inquiry.say(finding_of(table.rows));
  return region;
}

}  // namespace lindley::detail
