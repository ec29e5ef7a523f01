#pragma once

#include "lindley/detail/wording/phrases.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <utility>

#include "lindley/detail/formats/paper_table.hpp"
#include "lindley/detail/text/text.hpp"

namespace lindley::detail {

// The numbers as a table's row of estimates with these keys shows them.
inline std::vector<std::string> rounded_together(const std::vector<std::pair<const char*, double>>& numbers) {
  Sheet sheet{.rows = {{}}};
  for (const auto& [key, number] : numbers) {
    sheet.columns.push_back({key, "", Style::estimate});
    sheet.rows[0].emplace_back(number);
  }
  return PaperTable(sheet).row(0);
}

LINDLEY_INLINE std::string prose_number(Index count) {
  std::string digits = std::to_string(count);
  for (Index at = std::ssize(digits) - 3; at > 0; at -= 3) digits.insert(digits.begin() + at, ',');
  return digits;
}

LINDLEY_INLINE std::string prose_count(Index count, std::string_view noun) {
  return prose_number(count) + counted(count, noun).substr(std::to_string(count).size());
}

LINDLEY_INLINE std::string count_or_none(Index count) { return count == 0 ? "none" : prose_number(count); }

LINDLEY_INLINE std::string in_a_series(std::vector<std::string> parts) {
  if (parts.size() < 2) return joined(parts, "");
  const std::string last = std::move(parts.back());
  parts.pop_back();
  return joined(parts, ", ") + " and " + last;
}

LINDLEY_INLINE std::string styled_number(double value, Style style) {
  return with_minus_sign(formatted_row({.columns = {{"", "", style}}}, {value})[0]);
}

LINDLEY_INLINE EstimateWords estimate_words(double estimate, Interval interval, const std::string& sign) {
  const auto texts =
      rounded_together({{"estimate", estimate}, {"lower", interval.lower}, {"upper", interval.upper}});
  return {texts[0] + sign, "[" + texts[1] + sign + ", " + texts[2] + sign + "]"};
}

LINDLEY_INLINE bool has_end_rounded_to(double value, double estimate, Interval interval) {
  const auto texts =
      rounded_together({{"estimate", estimate}, {"lower", interval.lower}, {"upper", interval.upper}});
  return parse_number(texts[1]) == value || parse_number(texts[2]) == value;
}

LINDLEY_INLINE std::string estimate_text(double estimate, Interval interval) {
  const EstimateWords words = estimate_words(estimate, interval);
  return words.estimate + " " + words.interval;
}

LINDLEY_INLINE std::string estimate_with_error(double value, double se) {
  const auto texts = rounded_together({{"estimate", value}, {"se", se}});
  return texts[0] + " (SE " + texts[1] + ")";
}

LINDLEY_INLINE std::string number_within_error(double value, double mcse) {
  return rounded_together({{"estimate", value}, {"mcse", mcse}})[0];
}

LINDLEY_INLINE std::string interval_words(double level, bool hdi) {
  return percent_text(level) + (hdi ? " HDI" : " credible interval");
}

LINDLEY_INLINE std::string probability_words(double probability, Index draws) {
  // The rule of three, widened to a power of ten, and no finer than a table's percentages.
  const double least =
      std::clamp(power_of_ten(std::ceil(std::log10(3.0 / static_cast<double>(draws)))), 0.001, 0.5);
  if (probability < least) return "below " + percent_text(least);
  return probability > 1 - least ? "above " + percent_text(1 - least)
                                 : styled_number(probability, Style::share);
}

LINDLEY_INLINE std::string log_words(double value, double mcse) {
  return styled_number(value, Style::three_decimals) + " (MCSE " + rounded_text(mcse, 2) + ")";
}

LINDLEY_INLINE std::string bayes_factor_words(double log_bf, double mcse) {
  const std::string logarithm = styled_number(log_bf, Style::three_decimals);
  // A double can't hold much more.
  const double digits = log_bf / std::numbers::ln10, power = std::floor(digits);
  const std::string ratio =
      std::abs(log_bf) < 700 || !std::isfinite(log_bf)
          ? styled_number(std::exp(log_bf))
          : styled_number(std::pow(10.0, digits - power)) + (power > 0 ? "e+" : "e") + exact_text(power);
  return ratio + " (log " + logarithm + (std::isnan(mcse) ? "" : ", MCSE " + rounded_text(mcse, 2)) + ")";
}

LINDLEY_INLINE std::string capitalised(std::string text) {
  if (text[0] >= 'a' && text[0] <= 'z') text[0] = static_cast<char>(text[0] - 'a' + 'A');
  return text;
}

LINDLEY_INLINE std::string as_sentence(std::string clause) { return capitalised(std::move(clause)) + "."; }

LINDLEY_INLINE void add_sentence(std::string& paragraph, std::string_view sentence) {
  if (!paragraph.empty() && !sentence.empty()) paragraph += ' ';
  paragraph += sentence;
}

LINDLEY_INLINE void replace_everywhere(std::string& text, const std::string& before,
                                       const std::string& after) {
  for (std::size_t at = text.find(before); at != std::string::npos; at = text.find(before, at + after.size()))
    text.replace(at, before.size(), after);
}

}  // namespace lindley::detail
