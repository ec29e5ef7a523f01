#pragma once

#include "lindley/predict/estimates.hpp"

#include <algorithm>
#include <unordered_map>
#include <utility>

#include "lindley/decision/hypothesis.hpp"
#include "lindley/detail/outcome/angles.hpp"
#include "lindley/detail/text/text.hpp"
#include "lindley/draws/summary.hpp"

namespace lindley {
namespace detail {

LINDLEY_INLINE std::string combination_name(std::span<const std::string> factors,
                                            std::span<const std::string> labels) {
  std::vector<std::string> parts;
  for (std::size_t f = 0; f < labels.size(); ++f) {
    const std::string& label = labels[f];
    const bool runs_on = labels.size() > 1 && label.find(' ') != std::string::npos && !label.ends_with(']');
    parts.push_back(parse_number(label) ? factors[f] + "=" + label : runs_on ? "(" + label + ")" : label);
  }
  return parts.empty() ? "overall" : joined(parts, " ");
}

LINDLEY_INLINE Estimates summarised(Estimates estimates, Matrix values, int chains, Warnings warnings) {
  require_interval_level(estimates.level);
  std::vector<std::string> names, not_finite;
  std::unordered_map<std::string, int> uses;
  for (Estimate& row : estimates.rows) {
    const std::span<double> column(values.col(std::ssize(names)).data(),
                                   static_cast<std::size_t>(values.rows()));
    if (estimates.scale.is_circular) unwrap_angles(column);
    const QuantityView draws(std::span<const double>{column});
    if (row.name.empty()) row.name = combination_name(estimates.factors, row.labels);
    if (const int use = ++uses[row.name]; use > 1) row.name += " #" + std::to_string(use);
    const SortedDraws sorted(draws);
    row.estimate = sorted.median();
    row.sd = sd(draws);
    row.interval =
        estimates.hdi ? sorted.hdi(estimates.level) : sorted.equal_tailed_interval(estimates.level);
    row.probability_of_direction = probability_of_direction(draws);
    if (!draws.values().allFinite()) not_finite.push_back(row.name);
    names.push_back(row.name);
  }
  if (!not_finite.empty()) {
    const Index others = std::ssize(not_finite) - 1;
    warnings.push_back("Some draws of " + estimates.outcome + " are infinite or undefined for " +
                       in_quotes(not_finite[0]) + (others > 0 ? " and " + counted(others, "other row") : "") +
                       ".");
  }
  // A contrast may be estimable though its terms were not, so this warning is never inherited.
  std::erase(warnings, resting_on_prior_warning);
  const auto rests = [](const Estimate& row) { return row.rests_on_prior; };
  if (std::ranges::any_of(estimates.rows, rests)) {
    warnings.emplace_back(resting_on_prior_warning);
  }
  estimates.values = Draws(std::move(names), std::move(values), chains).with_warnings(std::move(warnings));
  return estimates;
}

}  // namespace detail

LINDLEY_INLINE Sheet tabulate(const Estimates& estimates) {
  const std::string_view kind = estimates.hdi ? "HDI" : "CI";
  Sheet sheet{.key = estimates.key,
              .title = estimates.title,
              .columns = {{"name", detail::joined(estimates.factors, ", ")},
                          {"estimate", "Median", Style::estimate},
                          detail::lower_column(estimates.level, kind),
                          detail::upper_column(estimates.level, kind)},
              .notes = estimates.notes,
              .warnings = estimates.values.warnings()};
  const bool marks =
      std::ranges::any_of(estimates.rows, [](const Estimate& row) { return row.rests_on_prior; });
  if (estimates.scale.is_change())
    sheet.columns.push_back({"probability_of_direction", "P(direction)", Style::share});
  if (marks) sheet.columns.push_back({"rests_on_prior", "Rests on prior"});
  for (const Estimate& row : estimates.rows) {
    auto& cells = sheet.rows.emplace_back();
    cells = {row.name, row.estimate, row.interval.lower, row.interval.upper};
    if (estimates.scale.is_change()) cells.emplace_back(row.probability_of_direction);
    if (marks) cells.emplace_back(row.rests_on_prior);
    sheet.factors.labels.push_back(row.labels);
  }
  sheet.factors.headings = estimates.factors;
  return sheet;
}

}  // namespace lindley
