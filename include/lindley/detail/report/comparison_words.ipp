#pragma once

#include "lindley/detail/report/comparison_words.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include "lindley/detail/formats/paper_table.hpp"
#include "lindley/detail/text/positions.hpp"
#include "lindley/detail/wording/findings.hpp"
#include "lindley/plot/figure.hpp"

namespace lindley::detail {

inline constexpr std::size_t most_sentences_of_a_term = 6;

// "Slower" is right only for the time that a response takes, which nothing but the column's name tells.
inline bool names_response_time(const std::string& name) {
  std::vector<std::string> words(1);
  for (const char c : lower_case(name)) {
    if (c >= 'a' && c <= 'z') {
      words.back() += c;
    } else {
      words.emplace_back();
    }
  }
  const std::vector<std::string> known{"rt", "rts", "latency", "reactiontime", "responsetime", "readingtime"};
  const std::vector<std::string> measures{"ms", "s", "sec", "msec", "raw", "resp", "key", "response", ""};
  std::erase_if(words, [&](const std::string& word) { return has_name(measures, word); });
  return has_name(known, joined(words, ""));
}

inline std::string difference_words(const Step& step) {
  if (!step.increase.empty())
    return "the change for each increase of " + step.increase + " in " + step.variable;
  return "the difference of " + setting_words(step.variable, step.to) + " minus " +
         setting_words(step.variable, step.from);
}

inline std::string levels_words(const Step& step, const std::string& link) {
  return "for " + setting_words(step.variable, step.to) + " " + link + " for " +
         setting_words(step.variable, step.from);
}

class ComparisonWriter {
 public:
  ComparisonWriter(const PredictorEffects& effects, const std::string& linear_unit,
                   const std::map<std::string, std::string>& units)
      : effects_(effects), linear_unit_(named_unit(linear_unit, units)), units_(units) {}

  [[nodiscard]] std::vector<Finding> findings() const {
    std::vector<Finding> all;
    std::set<std::string> followed_up;  // the variables that have a main effect, and so need no simple ones
    for (const Rows& rows : by_term(effects_.levels, false)) {
      append(all, effects_.levels, rows, false);
      followed_up.insert(effects_.levels.rows[rows[0]].steps[0].variable);
    }
    const std::vector<Rows> simple = by_term(effects_.levels, true);
    for (const Rows& rows : simple) {
      if (!followed_up.contains(effects_.levels.rows[rows[0]].steps[0].variable))
        append(all, effects_.levels, rows, false);
    }
    for (const Rows& rows : by_term(effects_.interactions, false)) {
      append(all, effects_.interactions, rows, false);
      const std::vector<Step>& steps = effects_.interactions.rows[rows[0]].steps;
      if (steps.size() > 2 ||
          !std::ranges::any_of(rows, [&](std::size_t row) { return is_clear(effects_.interactions, row); }))
        continue;
      for (const Rows& within : simple) {
        const Comparison& first = effects_.levels.rows[within[0]];
        if (first.steps[0].variable == steps[0].variable && first.moderator == steps[1].variable)
          append(all, effects_.levels, within, true);
      }
    }
    return all;
  }

 private:
  using Rows = std::vector<std::size_t>;

  static bool is_clear(const Comparisons& list, std::size_t row) {
    return !list.estimates.rows[row].interval.contains(list.estimates.scale.form == Scale::Form::ratio ? 1
                                                                                                       : 0);
  }

  // Neighbouring rows of one term, either all simple effects or none.
  static std::vector<Rows> by_term(const Comparisons& list, bool simple) {
    std::vector<Rows> terms;
    const auto key = [&](std::size_t row) {
      return std::pair{list.estimates.rows[row].labels[0], list.rows[row].moderator};
    };
    for (std::size_t row = 0; row < list.rows.size(); ++row) {
      if (list.rows[row].within.empty() == simple) continue;
      if (terms.empty() || key(terms.back().back()) != key(row)) terms.emplace_back();
      terms.back().push_back(row);
    }
    return terms;
  }

  void append(std::vector<Finding>& all, const Comparisons& list, const Rows& rows, bool is_detail) const {
    if (rows.size() <= most_sentences_of_a_term) {
      for (const std::size_t row : rows) all.push_back({sentence(list, row), is_clear(list, row), is_detail});
      return;
    }
    const Index clear = std::ranges::count_if(rows, [&](std::size_t row) { return is_clear(list, row); });
    const std::string& moderator = list.rows[rows[0]].moderator;
    all.push_back({"Of the " + prose_count(std::ssize(rows), "comparison") + " of " +
                       effects_.reading.subject + " by " + list.estimates.rows[rows[0]].labels[0] +
                       (moderator.empty() ? "" : " within " + moderator) + ", " + count_or_none(clear) +
                       " had a " + interval_words(list.estimates.level, false) + " on one side of no effect.",
                   clear > 0, is_detail});
  }

  [[nodiscard]] std::string level_clause(const Step& step, const std::string& amount) const {
    const Reading& reading = effects_.reading;
    const std::string change = " for an increase of " + step.increase + " in " + step.variable +
                               (reading.is_constant ? "" : " from its mean");
    if (reading.measure == Reading::Measure::odds_ratio) {
      return reading.subject + (step.increase.empty()
                                    ? " were " + amount + " times as high " + levels_words(step, "as")
                                    : " were multiplied by " + amount + change);
    }
    const bool is_percent = reading.measure == Reading::Measure::percent;
    const std::string unit = is_percent ? "" : stated_unit(effects_.levels.estimates.scale, units_);
    const std::string size = amount + (unit.empty() ? "" : " " + unit);
    if (!step.increase.empty()) return reading.subject + " changed by " + size + change;
    const bool is_time =
        reading.is_response && (is_percent || !unit.empty()) && names_response_time(reading.measured);
    return (is_time ? "responses were " + size + " slower " : reading.subject + " was " + size + " higher ") +
           levels_words(step, "than");
  }

  // On the scale of the linear predictor: a difference of differences is no percentage of anything.
  [[nodiscard]] std::string interaction_clause(const std::vector<Step>& steps,
                                               const std::string& amount) const {
    std::vector<std::string> names, parts;
    for (const Step& step : steps) {
      names.push_back(step.variable);
      parts.push_back(step.increase.empty() ? step.variable + " (" + with_minus_sign(step.to) + " vs " +
                                                  with_minus_sign(step.from) + ")"
                                            : step.variable + " (per " + step.increase + ")");
    }
    const Reading& reading = effects_.reading;
    const std::string on = reading.is_response ? "" : " on " + reading.subject;
    const std::string scale = linear_unit_.empty() ? "" : ", on the scale of " + linear_unit_;
    if (steps.size() > 2 || !steps[1].increase.empty())
      return "the interaction of " + in_a_series(parts) + on + " was " + amount + scale;
    return "in the interaction of " + in_a_series(names) + on + ", " + difference_words(steps[0]) + " was " +
           amount + " higher " + levels_words(steps[1], "than") + scale;
  }

  [[nodiscard]] std::string sentence(const Comparisons& list, std::size_t position) const {
    const Comparison& comparison = list.rows[position];
    const Estimate& row = list.estimates.rows[position];
    const bool is_interaction = comparison.steps.size() > 1;
    const bool is_percent = !is_interaction && effects_.reading.measure == Reading::Measure::percent;
    const EstimateWords words = estimate_words(row.estimate, row.interval, is_percent ? "%" : "");
    std::string text = is_interaction ? interaction_clause(comparison.steps, words.estimate)
                                      : level_clause(comparison.steps[0], words.estimate);
    if (!effects_.reading.caveat.empty() && !is_interaction) text = effects_.reading.caveat + ", " + text;
    if (!comparison.setting.empty()) text = comparison.setting + ", " + text;
    if (!comparison.within.empty()) text = "for " + comparison.within + ", " + text;
    text += ", " + percent_text(list.estimates.level) + " CI " + words.interval;
    if (row.rests_on_prior)
      return as_sentence(text + ", but this rests on the prior, as the data cannot inform it");
    if (!is_clear(list, position)) return as_sentence(text + ", so the direction is uncertain");
    const bool is_ratio = list.estimates.scale.form == Scale::Form::ratio;
    if (has_end_rounded_to(is_ratio ? 1 : 0, row.estimate, row.interval))
      text += is_ratio ? ", which just excludes 1" : ", which just excludes zero";
    return as_sentence(text);
  }

  const PredictorEffects& effects_;
  std::string linear_unit_;
  const std::map<std::string, std::string>& units_;
};

LINDLEY_INLINE std::vector<Finding> findings_of(const PredictorEffects& effects,
                                                const std::string& linear_unit,
                                                const std::map<std::string, std::string>& units) {
  return ComparisonWriter(effects, linear_unit, units).findings();
}

}  // namespace lindley::detail
