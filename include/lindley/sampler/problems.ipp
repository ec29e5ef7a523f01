#pragma once

#include "lindley/sampler/problems.hpp"

#include <algorithm>
#include <cmath>
#include <optional>
#include <string>

#include "lindley/core/lists.hpp"
#include "lindley/core/text.hpp"
#include "lindley/draws/diagnostics.hpp"

namespace lindley {
namespace detail {

inline std::optional<Problem> divergence_problem(const Run& run) {
  if (run.divergences() == 0) return std::nullopt;
  return Problem{Problem::Severity::failure, "divergences",
                 std::to_string(run.divergences()) + " of " + counted(std::ssize(run.statistics), "draw") +
                     " diverged, so part of the posterior may have been missed.",
                 "Try an adapt_delta of 0.99 or more. If they remain, use more informative priors, above all "
                 "on SDs, or reparameterise the model."};
}

inline std::optional<Problem> retry_problem(const Run& run) {
  if (run.attempts.size() < 2) return std::nullopt;
  std::vector<std::string> attempts;
  attempts.reserve(run.attempts.size());
  for (const Attempt& attempt : run.attempts) {
    attempts.push_back(counted(attempt.divergences, "divergence") + " in " +
                       counted(attempt.draws * run.chains, "draw") + " at " +
                       rounded_text(attempt.step_size, 2));
  }
  return Problem{Problem::Severity::note, "retries",
                 "Sampling began again with a smaller step size: " + joined(attempts, ", then ") + ".",
                 "Only the last attempt's draws are kept. A higher adapt_delta would save the others' time."};
}

inline std::optional<Problem> tree_depth_problem(const Run& run, int max_depth) {
  const Index count =
      count_in(run.statistics, [max_depth](const Transition& draw) { return draw.depth >= max_depth; });
  if (count == 0) return std::nullopt;
  return Problem{
      100 * count > std::ssize(run.statistics) ? Problem::Severity::warning : Problem::Severity::note,
      "treedepth",
      std::to_string(count) + " of " + counted(std::ssize(run.statistics), "draw") +
          " reached the maximum tree depth of " + std::to_string(max_depth) + ".",
      "This costs efficiency, not validity. Lengthen the warm-up or raise max_treedepth, and look "
      "for parameters that the data cannot tell apart."};
}

inline std::optional<Problem> energy_problem(const Run& run) {
  std::vector<double> energies;
  energies.reserve(run.statistics.size());
  for (const Transition& draw : run.statistics) energies.push_back(draw.energy);
  double least = infinity;
  for (const double fraction : ebfmi({energies, run.chains})) least = std::min(least, fraction);
  if (least >= 0.3) return std::nullopt;
  // Together with divergences this marks a funnel, whose neck a smaller step can miss without diverging.
  const bool diverged = run.attempts.size() > 1;
  return Problem{diverged ? Problem::Severity::failure : Problem::Severity::warning, "ebfmi",
                 "The lowest E-BFMI of a chain is " + rounded_text(least, 2) +
                     ", below 0.3: the tails are explored slowly.",
                 "Look for an SD that can come near zero or a very heavy tail, and reparameterise it or give "
                 "it a more informative prior."};
}

inline std::optional<Problem> target_ess_problem(const Run& run) {
  if (run.least_ess >= run.target_ess) return std::nullopt;
  return Problem{Problem::Severity::warning, "target_ess",
                 "The least ESS is " + rounded_text(std::floor(run.least_ess), 9) +
                     ", short of the target of " + rounded_text(run.target_ess, 9) + ", at the limit of " +
                     counted(run.draws, "draw") + " a chain.",
                 "Ask for more draws or chains, once any other problems are put right."};
}

}  // namespace detail

LINDLEY_INLINE std::vector<Problem> sampler_problems(const Run& run, const SamplerOptions& options) {
  std::vector<Problem> problems;
  for (const auto& problem : {detail::divergence_problem(run), detail::retry_problem(run),
                              detail::tree_depth_problem(run, options.max_treedepth),
                              detail::energy_problem(run), detail::target_ess_problem(run)}) {
    if (problem) problems.push_back(*problem);
  }
  return problems;
}

}  // namespace lindley
