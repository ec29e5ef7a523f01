#pragma once

#include "lindley/draws/convergence.hpp"

#include <algorithm>
#include <cmath>
#include <optional>
#include <set>

#include "lindley/core/text.hpp"
#include "lindley/core/threads.hpp"
#include "lindley/draws/split_chains.hpp"

namespace lindley {
namespace detail {

// With four healthy chains and an ESS of 400, chance takes R-hat past 1.05 about once in a million variables,
// but past 1.01 for one in four. Hence the gap between a warning and a failure.
inline constexpr double rhat_by_chance = 1.025, rhat_failure = 1.05;
inline constexpr double ess_failure = 50;

using SummaryRows = std::vector<const VariableSummary*>;

inline std::string first_and_others(const SummaryRows& rows) {
  const Index others = std::ssize(rows) - 1;
  return rows[0]->name + (others == 0 ? "" : " and " + counted(others, "other variable"));
}

inline std::optional<Problem> undefined_problem(SummaryRows rows) {
  std::erase_if(rows, [](const auto* row) { return !std::isnan(row->rhat) && !std::isnan(row->ess_bulk); });
  if (rows.empty()) return std::nullopt;
  const bool finite = std::isfinite(rows[0]->mean);
  return Problem{
      Problem::Severity::failure, "undefined",
      "Convergence can't be assessed for " + first_and_others(rows) + ": " +
          (finite ? "the chains never moved, or have under 6 draws." : "some draws are not finite."),
      finite ? "Run longer chains. If they stay stuck, check the starting values and the priors' scales."
             : "Look for overflow: rescale the data or tighten the priors."};
}

inline std::optional<Problem> rhat_problem(SummaryRows rows, Index checked) {
  std::erase_if(rows, [](const auto* row) { return !(row->rhat > rhat_warning); });
  if (rows.empty()) return std::nullopt;
  std::iter_swap(rows.begin(), std::max_element(rows.begin(), rows.end(),
                                                [](auto* a, auto* b) { return a->rhat < b->rhat; }));
  const double worst = rows[0]->rhat;
  const std::string finding = "R-hat is above " + rounded_text(rhat_warning) + " for " +
                              first_and_others(rows) + " (worst " + rounded_text(worst) + ").";
  if (worst > rhat_failure) {
    return Problem{Problem::Severity::failure, "rhat", finding,
                   "The chains disagree, so don't use these draws. Run more warm-up and more draws; if that "
                   "doesn't help, look for several modes or for parameters that the data can't tell apart."};
  }
  if (worst <= rhat_by_chance && 100 * std::ssize(rows) <= checked) {
    return Problem{
        Problem::Severity::note, "rhat", finding,
        "Among " + counted(checked, "variable") + ", chance explains this. More draws would settle it."};
  }
  return Problem{Problem::Severity::warning, "rhat", finding, "Run more draws, and check that R-hat falls."};
}

inline std::optional<Problem> ess_problem(SummaryRows rows, double VariableSummary::*ess,
                                          const std::string& part, const std::string& affected) {
  std::erase_if(rows, [ess](const auto* row) { return !(row->*ess < ess_warning); });
  if (rows.empty()) return std::nullopt;
  std::iter_swap(rows.begin(), std::min_element(rows.begin(), rows.end(),
                                                [ess](auto* a, auto* b) { return a->*ess < b->*ess; }));
  const double worst = rows[0]->*ess;
  return Problem{worst < ess_failure ? Problem::Severity::failure : Problem::Severity::warning, "ess_" + part,
                 "The " + part + " ESS is below " + rounded_text(ess_warning) + " for " +
                     first_and_others(rows) + " (worst " + rounded_text(std::floor(worst)) + ").",
                 affected + " are imprecise. Run at least " + rounded_text(std::ceil(ess_warning / worst)) +
                     " times as many draws."};
}

}  // namespace detail

LINDLEY_INLINE std::vector<Problem> convergence_problems(const DrawsSummary& summary,
                                                         const ConvergenceOptions& options) {
  const std::set<std::string> constants(options.constants.begin(), options.constants.end());
  detail::SummaryRows rows;
  for (const VariableSummary& row : summary.rows) {
    if (!constants.contains(row.name)) rows.push_back(&row);
  }
  std::vector<Problem> problems;
  for (const auto& problem :
       {detail::undefined_problem(rows), detail::rhat_problem(rows, std::ssize(rows) + options.screened),
        detail::ess_problem(rows, &VariableSummary::ess_bulk, "bulk", "Means and medians"),
        detail::ess_problem(rows, &VariableSummary::ess_tail, "tail", "The ends of intervals")}) {
    if (problem) problems.push_back(*problem);
  }
  return problems;
}

LINDLEY_INLINE std::vector<std::string> suspect_variables(const Draws& draws,
                                                          const std::vector<std::string>& variables,
                                                          int threads) {
  std::vector<char> healthy(variables.size());
  detail::parallel_for(std::ssize(variables), threads, [&](Index i, int) {
    const detail::SplitChains halves(draws.column(draws.position(variables[i])));
    // With a margin, since the figures from ranks differ a little from these.
    healthy[i] = static_cast<char>(halves.rhat() < detail::rhat_warning - 0.002 &&
                                   halves.ess() > 1.25 * detail::ess_warning);
  });
  std::vector<std::string> suspects;
  for (std::size_t i = 0; i < variables.size(); ++i) {
    if (healthy[i] == 0) suspects.push_back(variables[i]);
  }
  return suspects;
}

}  // namespace lindley
