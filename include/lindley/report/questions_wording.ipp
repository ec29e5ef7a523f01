#pragma once

#include "lindley/report/questions_wording.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "lindley/core/text.hpp"
#include "lindley/report/draws_marks.hpp"

namespace lindley::detail {

inline std::string styled_number(double value, Style style) {
  return formatted_cells({.columns = {{"", "", style}}, .rows = {{value}}})[0][0];
}

LINDLEY_INLINE std::string in_a_series(std::vector<std::string> parts) {
  constexpr Index most = 6;
  if (const Index count = std::ssize(parts); count > most + 1) {
    parts.resize(most);
    parts.push_back(std::to_string(count - most) + " more in the table");
  }
  if (parts.size() < 2) return joined(parts, "");
  const std::string last = parts.back();
  parts.pop_back();
  return joined(parts, ", ") + " and " + last;
}

LINDLEY_INLINE std::string interval_words(double level, bool hdi) {
  return percent_text(level) + (hdi ? " HDI" : " credible interval");
}

LINDLEY_INLINE std::string probability_words(double probability, Index draws) {
  // The rule of three, widened to a power of ten.
  const double least = std::min(0.5, std::pow(10.0, std::ceil(std::log10(3.0 / static_cast<double>(draws)))));
  if (probability < least) return "below " + rounded_text(least);
  return probability > 1 - least ? "above " + rounded_text(1 - least, 8)
                                 : rounded_text(probability, probability > 0.999 ? 8 : 3);
}

LINDLEY_INLINE std::string log_words(double value, double mcse) {
  return styled_number(value, Style::three_decimals) + " (MCSE " + rounded_text(mcse, 2) + ")";
}

LINDLEY_INLINE std::string estimate_with_error(double value, double se) {
  const auto cells = formatted_cells(
      {.columns = {{"estimate", "", Style::estimate}, {"se", "", Style::estimate}}, .rows = {{value, se}}});
  return cells[0][0] + " (SE " + cells[0][1] + ")";
}

LINDLEY_INLINE std::string bayes_factor_words(double log_bf, double mcse) {
  const std::string logarithm = styled_number(log_bf, Style::three_decimals);
  const std::string error = std::isnan(mcse) ? "" : ", MCSE " + rounded_text(mcse, 2);
  // A double can't hold much more.
  const std::string ratio =
      std::abs(log_bf) < 700 ? rounded_text(std::exp(log_bf), 3) : "exp(" + logarithm + ")";
  return ratio + " (log " + logarithm + error + ")";
}

LINDLEY_INLINE std::string finding_of(const Estimates& estimates, std::string subject) {
  if (subject.empty())
    subject = "the " + lower_case(estimates.title.substr(0, 1)) + estimates.title.substr(1);
  std::vector<std::string> parts;
  for (const Estimate& row : estimates.rows) {
    parts.push_back(estimate_text(row.estimate, row.interval) + (row.name == "overall" ? " " : " for ") +
                    row.name + (row.rests_on_prior ? " (which rests on the prior)" : ""));
  }
  return subject + ", as medians with " + interval_words(estimates.level, estimates.hdi) + "s, were " +
         in_a_series(std::move(parts));
}

LINDLEY_INLINE std::string finding_of(const Hypothesis& result, Index draws) {
  const std::string difference = result.difference
                                     ? estimate_text(result.estimate, result.interval) + " (mean and " +
                                           interval_words(result.level, result.hdi) + ")"
                                     : "";
  if (std::isnan(result.probability)) return "the two sides of " + result.text + " differed by " + difference;
  return "the probability that " + result.text + " was " + probability_words(result.probability, draws) +
         (difference.empty() ? "" : ", with a difference of " + difference);
}

LINDLEY_INLINE std::string finding_of(const std::vector<RopeResult>& rows) {
  std::vector<std::string> parts;
  for (const RopeResult& row : rows) {
    const bool doubtful = row.decision == Equivalence::accepted &&
                          (row.width_check == RopeCheck::failed || row.ess_check == RopeCheck::failed ||
                           row.position_check == RopeCheck::failed);
    parts.push_back(to_text(row.decision) + (row.borderline ? ", narrowly," : "") + " for " + row.name +
                    " (" + estimate_text(row.mean, row.hdi) + "; " + styled_number(row.inside, Style::share) +
                    " inside" + (doubtful ? "; it fails a check for acceptance)" : ")"));
  }
  const RopeResult& first = rows.front();
  return "by the " + interval_words(first.level, true) + " and a ROPE from " +
         rounded_text(first.rope.lower, 3) + " to " + rounded_text(first.rope.upper, 3) +
         ", practical equivalence was " + in_a_series(std::move(parts));
}

}  // namespace lindley::detail
