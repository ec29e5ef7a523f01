#pragma once

#include "lindley/detail/ask/keys.hpp"

#include <algorithm>

#include "lindley/decision/planning.hpp"
#include "lindley/detail/outcome/outcome_function.hpp"
#include "lindley/detail/text/positions.hpp"
#include "lindley/detail/wording/findings.hpp"
#include "lindley/io/agenda.hpp"
#include "lindley/plot/estimates.hpp"
#include "lindley/predict/coefficient_rope.hpp"
#include "lindley/predict/grid.hpp"

namespace lindley::detail {

LINDLEY_INLINE QuestionKey seed_key() {
  return {"seed", KeyForm::number, "N", "The seed of whatever is simulated (1)"};
}

LINDLEY_INLINE QuestionKey prior_key() {
  return {"prior", KeyForm::flag, "", "Ask the prior, not the posterior"};
}

LINDLEY_INLINE QuestionKey response_name_key(const std::string& by_default) {
  return {"resp", KeyForm::text, "NAME",
          "The response, in a model of several" + (by_default.empty() ? "" : " (" + by_default + ")")};
}

LINDLEY_INLINE QuestionKeys draws_keys() {
  return {
      {"level", KeyForm::number, "P", "The probability of the intervals (0.95)"}, prior_key(), seed_key()};
}

LINDLEY_INLINE QuestionKey outcome_key(const std::string& by_default) {
  return {
      "outcome", KeyForm::text, "WHAT",
      "mean, median, observation, link, probability, level(0.75), a parameter, or an expression in them (" +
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
    const auto is_its_factor = [&](const DataVariable& other) {
      return other.name == variable.key && !other.levels.empty();
    };
    const auto is_text = [](const JsonValue& value) { return value.kind == JsonValue::Kind::text; };
    const bool has_levels = std::ranges::any_of(inquiry.model().design().variables(), is_its_factor) ||
                            std::ranges::any_of(variable.as_one_or_list(), is_text);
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

inline Interval region_from_cohens_d(Inquiry& inquiry, const Scale& scale) {
  const double d = inquiry.at("cohens_d").as_number();
  if (inquiry.has("sd")) return rope_from_cohens_d(d, inquiry.at("sd").as_number());
  if (!inquiry.has("sd_within")) throw Error("Cohen's d needs an SD: give sd, or a factor as sd_within");
  if (is_mean_of_logs(inquiry.response().model()) && !scale.is_log())
    throw Error("this model's pooled SD is that of logarithms, which this effect is not; give sd instead");
  if (is_mean_of_logs(inquiry.response().model()) && inquiry.response().model().family().has_point_mass(0))
    throw Error("this model's pooled SD is that of logarithms, which its zeros don't have; give sd instead");
  return rope_from_cohens_d(d, pooled_sd(inquiry.response(), inquiry.text("sd_within")));
}

LINDLEY_INLINE std::optional<Interval> read_region(Inquiry& inquiry, const Scale& scale) {
  if (inquiry.has("low") || inquiry.has("high")) {
    if (!inquiry.has("low") || !inquiry.has("high"))
      throw Error("a ROPE needs both low and high; for one side only, make the other -inf or inf");
    const Interval region{bound_from_json(inquiry.at("low")), bound_from_json(inquiry.at("high"))};
    require_rope(region);
    return region;
  }
  if (inquiry.has("percent")) return rope_from_percent(inquiry.at("percent").as_number(), scale);
  if (!inquiry.has("cohens_d") && !inquiry.has("measurement_error")) return std::nullopt;
  if (scale.form == Scale::Form::ratio)
    throw Error("a ROPE for ratios lies around 1; give percent, or low and high");
  if (inquiry.has("cohens_d")) return region_from_cohens_d(inquiry, scale);
  return rope_from_measurement_error(inquiry.at("measurement_error").as_number(),
                                     inquiry.number("multiple", 1.5));
}

LINDLEY_INLINE Interval required_region(Inquiry& inquiry, const Scale& scale) {
  if (const auto region = read_region(inquiry, scale)) return *region;
  throw Error("say what is negligible: give low and high, percent, cohens_d or measurement_error");
}

inline bool needs_log_ratio(const Inquiry& inquiry, const Scale& scale) {
  return inquiry.has("percent") && scale.is_log() && scale.is_shifted();
}

LINDLEY_INLINE ScaledEffect judged_effect(Inquiry& inquiry, const ModelDraws& source,
                                          const std::string& expression) {
  const ScaledEffect effect = scaled_effect(source, expression, inquiry.flag("log_response"));
  return needs_log_ratio(inquiry, effect.scale) ? as_log_ratio(effect) : effect;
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

LINDLEY_INLINE std::optional<Interval> show_with_follow_ups(Inquiry& inquiry, const Estimates& estimates) {
  inquiry.show(estimates);
  inquiry.say(finding_of(estimates));
  show_hypotheses(inquiry, estimates, inquiry.texts("hypothesis"), estimates.hdi);
  const auto is_given = [&](const QuestionKey& key) {
    return inquiry.has(key.name) && key.name != "log_response";
  };
  if (!std::ranges::any_of(region_keys(), is_given)) return std::nullopt;
  const bool of_log_ratios = needs_log_ratio(inquiry, estimates.scale);
  RopeTable table;
  std::optional<Interval> region;
  for (Index row = 0; row < std::ssize(estimates.rows); ++row) {
    ScaledEffect effect = scaled_effect(estimates, row, inquiry.flag("log_response"));
    if (of_log_ratios) effect = as_log_ratio(std::move(effect));
    if (!region) region = required_region(inquiry, effect.scale);
    table.rows.push_back(rope(effect, *region, {.level = estimates.level}));
  }
  inquiry.show(table);
  inquiry.say(finding_of(table.rows));
  return of_log_ratios ? std::nullopt : region;
}

LINDLEY_INLINE QuestionKeys contrast_keys() {
  return {{"pairs", KeyForm::flag, "", "All pairwise contrasts"},
          {"contrast", KeyForm::text, "METHOD", "pairwise, reference or consecutive"},
          {"reference", KeyForm::text, "LEVEL", "Contrasts against this level"},
          {"custom", KeyForm::named_values, "NAME=W1,W2", "A contrast with these weights"},
          {"within", KeyForm::texts, "FACTOR", "Simple effects: contrasts within each level of these"},
          {"interaction", KeyForm::flag, "", "Contrasts of contrasts"},
          {"reverse", KeyForm::flag, "", "Turn each contrast round"},
          {"ratio", KeyForm::flag, "", "Ratios, not differences"}};
}

LINDLEY_INLINE std::optional<ContrastOptions> read_contrasts(Inquiry& inquiry) {
  ContrastOptions how{.reference = inquiry.text("reference"),
                      .by = inquiry.texts("within"),
                      .interaction = inquiry.flag("interaction"),
                      .reverse = inquiry.flag("reverse"),
                      .ratio = inquiry.flag("ratio")};
  if (inquiry.flag("pairs")) {
    how.method = ContrastMethod::pairwise;
  } else if (inquiry.has("contrast")) {
    how.method = contrast_method_from(inquiry.text("contrast"));
  }
  if (const JsonValue* custom = inquiry.find("custom")) {
    for (const JsonValue& each : custom->as_object()) how.weights.push_back({each.key, each.as_numbers()});
    if (how.weights.empty()) custom->refuse("give a name and its weights");
  }
  const bool asked = how.method || !how.reference.empty() || !how.weights.empty() || !how.by.empty() ||
                     how.interaction || how.reverse || how.ratio;
  return asked ? std::optional(how) : std::nullopt;
}

LINDLEY_INLINE std::vector<std::string> read_by_and_within(Inquiry& inquiry) {
  std::vector<std::string> by = inquiry.texts("by");
  append_new(by, inquiry.texts("within"));
  return by;
}

LINDLEY_INLINE void show_estimates(Inquiry& inquiry, const Estimates& estimates) {
  const auto region = show_with_follow_ups(inquiry, estimates);
  const bool as_rows = estimates.scale.form != Scale::Form::value || region || estimates.factors.empty();
  inquiry.draw([&] { return as_rows ? plot_contrasts(estimates, {.rope = region}) : plot_means(estimates); });
}

}  // namespace lindley::detail
