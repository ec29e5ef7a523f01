#pragma once

#include "lindley/detail/wording/findings.hpp"

#include <algorithm>
#include <cmath>
#include <string_view>
#include <utility>

#include "lindley/detail/formats/paper_table.hpp"
#include "lindley/detail/text/positions.hpp"
#include "lindley/plot/figure.hpp"

namespace lindley::detail {

inline constexpr std::size_t most_rows_in_words = 12;

LINDLEY_INLINE std::string member_noun(const Grouping& grouping) {
  const std::string name = lower_case(grouping.name);
  const std::vector<std::string> people{"subj",           "subject", "subject_id", "participant",
                                        "participant_id", "person",  "id",         "sub",
                                        "subj_id",        "pid",     "pp",         "ppt"};
  const std::vector<std::string> nouns{"item",     "word",    "observer", "student",  "patient", "school",
                                       "lecturer", "teacher", "rater",    "sentence", "trial",   "block",
                                       "lab",      "site",    "session",  "district", "nest"};
  return has_name(people, name) ? "participant"
                                : (has_name(nouns, name) ? name : "level of " + grouping.name);
}

LINDLEY_INLINE std::string members_noun(const Grouping& grouping) {
  std::string noun = member_noun(grouping);
  return noun.insert(std::min(noun.find(' '), noun.size()), "s");
}

LINDLEY_INLINE std::string stated_unit(const Scale& scale, const std::map<std::string, std::string>& units) {
  const std::string plain = to_text(scale);
  if (std::string named = named_unit(plain, units); named != plain) return named;
  // A distance along a logarithm, such as a just-noticeable difference, has the logarithm for its units.
  const std::vector<std::string> logarithms{"log", "log2", "log10"};
  const std::size_t end = plain.find_first_of(" (");
  const bool is_log =
      scale.is_log() || (end != std::string::npos && has_name(logarithms, plain.substr(0, end)));
  return is_log ? "in units of " + plain : "";
}

LINDLEY_INLINE std::string setting_words(const std::string& variable, const std::string& value) {
  return parse_number(value) ? variable + " = " + with_minus_sign(value) : variable + " " + value;
}

LINDLEY_INLINE std::string statistic_words(const std::string& statistic) {
  const std::map<std::string, std::string> known{{"sd", "SD"},
                                                 {"min", "minimum"},
                                                 {"max", "maximum"},
                                                 {"mean(y == 0)", "share of zeros"},
                                                 {"circular_mean", "mean direction"},
                                                 {"circular_sd", "circular SD"},
                                                 {"lower_end", "share at the scale's lower end"},
                                                 {"upper_end", "share at the scale's upper end"}};
  if (known.contains(statistic)) return known.at(statistic);
  const std::string share_of = "share(";
  if (statistic.starts_with(share_of) && statistic.ends_with(')'))
    return "share of " + statistic.substr(share_of.size(), statistic.size() - share_of.size() - 1);
  const std::string start = "quantile(";
  if (!statistic.starts_with(start)) return statistic;
  const auto share = parse_number(statistic.substr(start.size(), statistic.size() - start.size() - 1));
  return share ? percent_text(*share) + " quantile" : statistic;
}

LINDLEY_INLINE std::string singular_words(const std::string& name) {
  return name.ends_with('s') ? "value of " + name : name;
}

inline std::string contrast_words(std::string name) {
  if (const std::size_t end = std::min(name.find(" | "), name.size()); name.find(" : ") < end) {
    name.insert(end, ")").insert(0, "(");
    replace_everywhere(name, " : ", ") × (");
  }
  replace_everywhere(name, " - ", " minus ");
  replace_everywhere(name, " / ", " relative to ");
  replace_everywhere(name, " | ", " at ");
  return name;
}

// A row by its factors: "b minus a at age = 30", "cond b with task c".
inline std::string row_words(const Estimates& estimates, const Estimate& row) {
  if (row.labels.empty()) return estimates.rows.size() == 1 ? "" : row.name;
  std::vector<std::string> names, settings;
  for (std::size_t f = 0; f < row.labels.size(); ++f) {
    const std::string& factor = estimates.factors[f];
    std::string label = row.labels[f];
    if (factor == "contrast") label = contrast_words(label);
    if (factor == "statistic") label = "the " + statistic_words(label);
    const bool is_name = factor == "contrast" || factor == "statistic" || factor == "effect";
    (is_name ? names : settings).push_back(is_name ? label : setting_words(factor, label));
  }
  return joined(names, ", ") + (names.empty() || settings.empty() ? "" : " at ") + joined(settings, " with ");
}

LINDLEY_INLINE std::string predicate_of(const Estimates& estimates, bool plural, const std::string& unit) {
  const auto words = [&](const Estimate& row) {
    const std::string whose = row_words(estimates, row);
    return estimate_text(row.estimate, row.interval) + (unit.empty() ? "" : " " + unit) +
           (whose.empty() ? "" : " for " + whose) + (row.rests_on_prior ? " (which rests on the prior)" : "");
  };
  const std::vector<Estimate>& rows = estimates.rows;
  if (rows.size() <= most_rows_in_words)
    return (plural ? "were " : "was ") + in_a_series(mapped(rows, words));
  const auto [least, greatest] = std::minmax_element(
      rows.begin(), rows.end(), [](const Estimate& a, const Estimate& b) { return a.estimate < b.estimate; });
  const Index clear =
      std::ranges::count_if(rows, [](const Estimate& row) { return !row.interval.contains(0); });
  return "ranged from " + words(*least) + " to " + words(*greatest) +
         (estimates.scale.is_change() ? "; " + prose_number(clear) + " of the " +
                                            prose_count(std::ssize(rows), "interval") + " excluded zero"
                                      : "");
}

LINDLEY_INLINE std::string finding_of(const Estimates& estimates, std::string subject) {
  if (subject.empty())
    subject = "the " + lower_case(estimates.title.substr(0, 1)) + estimates.title.substr(1);
  return subject + ", as medians with " + interval_words(estimates.level, estimates.hdi) + "s, " +
         predicate_of(estimates, true);
}

// "a>0" as "a > 0". Names in back-quotes stay as they are.
inline std::string with_spaced_comparisons(const std::string& claim) {
  const auto compares = [](char c) { return std::string_view("<>=!").find(c) != std::string_view::npos; };
  std::string text;
  bool is_quoted = false;
  for (const char c : claim) {
    if (!is_quoted && !text.empty() && c != ' ' && text.back() != ' ' && compares(c) != compares(text.back()))
      text += ' ';
    text += c;
    if (c == '`') is_quoted = !is_quoted;
  }
  return text;
}

LINDLEY_INLINE std::string finding_of(const Hypothesis& result, Index draws) {
  const std::string claim = with_spaced_comparisons(result.text);
  const std::string difference = result.difference
                                     ? estimate_text(result.estimate, result.interval) + " (mean and " +
                                           interval_words(result.level, result.hdi) + ")"
                                     : "";
  if (std::isnan(result.probability)) return "the two sides of " + claim + " differed by " + difference;
  return "the probability that " + claim + " was " + probability_words(result.probability, draws) +
         (difference.empty() ? "" : ", with a difference of " + difference);
}

inline std::string decision_words(const RopeResult& row) {
  const bool doubtful = row.decision == Equivalence::accepted &&
                        (row.width_check == RopeCheck::failed || row.ess_check == RopeCheck::failed ||
                         row.position_check == RopeCheck::failed);
  const EstimateWords words = estimate_words(row.mean, row.hdi);
  return to_text(row.decision) + (row.borderline ? ", narrowly," : "") + " for " + contrast_words(row.name) +
         " (mean " + words.estimate + ", HDI " + words.interval + ", with " +
         styled_number(row.inside, Style::share) + " of the posterior in the ROPE" +
         (doubtful ? ", though it fails a check for acceptance)" : ")");
}

LINDLEY_INLINE std::string finding_of(const std::vector<RopeResult>& rows) {
  std::vector<std::string> parts;
  if (rows.size() <= most_rows_in_words) {
    for (const RopeResult& row : rows) parts.push_back(decision_words(row));
  } else {
    for (const Equivalence decision :
         {Equivalence::accepted, Equivalence::rejected, Equivalence::undecided}) {
      const Index count =
          std::ranges::count_if(rows, [&](const RopeResult& row) { return row.decision == decision; });
      parts.push_back(to_text(decision) + " for " + prose_count(count, "effect"));
    }
  }
  const RopeResult& first = rows.front();
  return "by the " + interval_words(first.level, true) + " and a ROPE from " +
         styled_number(first.rope.lower) + " to " + styled_number(first.rope.upper) +
         ", practical equivalence was " + in_a_series(std::move(parts));
}

LINDLEY_INLINE std::vector<std::size_t> rows_outside_interval(const PredictiveCheck& check) {
  std::vector<std::size_t> outside;
  for (std::size_t i = 0; i < check.rows.size(); ++i) {
    const double observed = check.rows[i].observed;
    if (!std::isnan(observed) && !check.replicated.rows[i].interval.contains(observed)) outside.push_back(i);
  }
  return outside;
}

LINDLEY_INLINE std::string miss_words(const PredictiveCheck& check, std::size_t row) {
  const Estimate& predicted = check.replicated.rows[row];
  std::vector<std::string> settings;
  for (std::size_t f = 0; f < predicted.labels.size(); ++f) {
    const std::string& factor = check.replicated.factors[f];
    if (factor != "statistic") settings.push_back(setting_words(factor, predicted.labels[f]));
  }
  return "the observed " + statistic_words(check.rows[row].statistic) +
         (settings.empty() ? "" : " for " + joined(settings, " with ")) + " was " +
         estimate_words(check.rows[row].observed, predicted.interval).estimate + ", against a predicted " +
         estimate_text(predicted.estimate, predicted.interval);
}

LINDLEY_INLINE std::string finding_of(const PredictiveCheck& check) {
  constexpr std::size_t most_misses = 4;
  const std::vector<std::size_t> outside = rows_outside_interval(check);
  const std::string interval = percent_text(check.replicated.level) + " predictive interval";
  std::vector<std::string> statistics, misses;
  for (const PredictiveCheck::Row& row : check.rows) {
    if (!has_name(statistics, statistic_words(row.statistic)))
      statistics.push_back(statistic_words(row.statistic));
  }
  const std::string checked = "the observed " + in_a_series(statistics);
  const bool is_one = check.rows.size() == 1;
  std::string text = checked + " lay within " + (is_one ? "its " + interval : "their " + interval + "s");
  if (check.rows.size() > statistics.size()) {
    text = checked + " lay within the " + interval + " in " +
           (outside.empty() ? (check.rows.size() == 2 ? "each of " : "all ")
                            : prose_number(std::ssize(check.rows) - std::ssize(outside)) + " of ") +
           prose_count(std::ssize(check.rows), "case");
  } else if (!outside.empty()) {
    text = is_one ? checked + " lay outside its " + interval
                  : prose_number(std::ssize(outside)) + " of " +
                        prose_count(std::ssize(check.rows), "observed statistic") + " lay outside the " +
                        interval;
  }
  if (outside.empty() || outside.size() > most_misses) return text;
  for (const std::size_t row : outside) misses.push_back(miss_words(check, row));
  return text + ": " + joined(misses, "; ");
}

LINDLEY_INLINE std::string finding_of(const DecisionCheck& check) {
  std::vector<DecisionCheck::Comparison> proportions, times;
  for (const DecisionCheck::Row& row : check.rows) {
    proportions.push_back(row.proportion);
    append_all(times, row.times);
  }
  const auto tally = [](std::vector<DecisionCheck::Comparison> all, const char* noun) {
    std::erase_if(all, [](const auto& one) { return std::isnan(one.observed); });
    const Index inside =
        std::ranges::count_if(all, [](const auto& one) { return one.interval.contains(one.observed); });
    return count_or_none(inside) + " of the " + prose_count(std::ssize(all), noun);
  };
  if (std::isnan(proportions.front().observed)) {
    const auto words = [](const DecisionCheck::Row& row) {
      return estimate_text(row.proportion.predicted, row.proportion.interval) + " for " + row.decision +
             " (" + row.group + ")";
    };
    return "the predicted proportions of " + check.decision + " were " +
           in_a_series(mapped(check.rows, words));
  }
  return "the " + percent_text(check.level) + " predictive intervals held " +
         tally(proportions, "observed proportion") + " of " + check.decision + ", and " +
         tally(times, "quantile") + " of " + check.response + " within each decision";
}

LINDLEY_INLINE std::string finding_of(const Membership& result) {
  std::vector<std::string> parts;
  for (Index k = 0; k < result.probability.cols(); ++k)
    parts.push_back(styled_number(result.probability.col(k).mean(), Style::share) + " for " +
                    result.components[k]);
  return "averaged over the " + prose_count(result.probability.rows(), "row") +
         ", the probability that a component gave the response was " + in_a_series(std::move(parts));
}

LINDLEY_INLINE std::string finding_of(const StudyEffects& effects) {
  return "the pooled " + effects.response + " was " +
         estimate_text(effects.pooled.estimate, effects.pooled.interval) + ", and the " +
         percent_text(effects.level) + " prediction interval for the true effect of a new study was " +
         estimate_words(effects.new_study.estimate, effects.new_study.interval).interval;
}

}  // namespace lindley::detail
