#pragma once

#include "lindley/detail/sampler/problems.hpp"

#include <algorithm>
#include <cmath>
#include <optional>
#include <string>
#include <utility>

#include "lindley/detail/sampler/ridge.hpp"
#include "lindley/detail/text/positions.hpp"
#include "lindley/detail/text/text.hpp"
#include "lindley/draws/diagnostics.hpp"

namespace lindley::detail {

inline std::optional<Problem> divergence_problem(const Run& run) {
  if (run.divergences() == 0) return std::nullopt;
  return Problem{Problem::Severity::failure, "divergences",
                 std::to_string(run.divergences()) + " of " + counted(std::ssize(run.statistics), "draw") +
                     " diverged, so part of the posterior may have been missed.",
                 "Even very short steps failed there. Use more informative priors, above all on SDs, "
                 "reparameterise the model, or look for values at which its density is undefined."};
}

inline std::optional<Problem> discarded_draws_problem(const Run& run) {
  if (run.discarded_divergences == 0) return std::nullopt;
  return Problem{Problem::Severity::warning, "retries",
                 "The version that made this fit discarded draws with " +
                     counted(run.discarded_divergences, "divergence") +
                     ", so a narrow part of the posterior may have been missed.",
                 "Fit the model again."};
}

inline std::optional<Problem> restart_problem(const Run& run) {
  if (run.restarts == 0) return std::nullopt;
  return Problem{
      Problem::Severity::note, "restarts",
      "A chain was stuck in warm-up and began again, " + counted(run.restarts, "time") + " in all.",
      "The kept draws are judged by the other checks."};
}

inline std::optional<Problem> tree_depth_problem(const Run& run, int max_depth) {
  const Index count = std::ranges::count_if(
      run.statistics, [max_depth](const Transition& draw) { return draw.depth >= max_depth; });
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
  // Together with divergences this marks a funnel.
  const bool diverged = run.discarded_divergences > 0;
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
                     counted(run.monitored_draws(), "draw") + " a chain.",
                 "Ask for more draws or chains, once any other problems are put right."};
}

// The variables in which two modes are furthest apart, in SDs within the first.
inline std::string mode_differences(const Run& run, const Draws& draws, Index main, Index other) {
  const Matrix& values = run.modes.values;
  const std::vector<Index> rows = rows_in_modes(run, {main});
  std::vector<std::pair<double, Index>> gaps;
  for (Index v = 0; v < values.rows(); ++v) {
    const Vector within = draws.values().col(v)(rows);
    const double gap = std::abs(values(v, other) - values(v, main)) / (within.size() > 1 ? sd(within) : 1);
    if (gap > 0) gaps.emplace_back(gap, v);
  }
  std::sort(gaps.rbegin(), gaps.rend());
  constexpr std::size_t most_named = 5;
  std::vector<std::string> named;
  for (const auto& [gap, v] : gaps) {
    if (named.size() == most_named || (gap < 2 && !named.empty())) break;
    named.push_back(draws.names()[v] + " (about " + rounded_text(values(v, main), 3) + " against " +
                    rounded_text(values(v, other), 3) + ")");
  }
  return joined(named, ", ");
}

// The modes that chains can reach from the given one, also by way of others. Either direction will do: a
// chain seldom enters a mode with little mass, but leaves it at once.
inline std::vector<Index> reachable_modes(const Matrix& chances, Index first) {
  constexpr double least_chance = 0.01;
  std::vector<Index> reached{first};
  for (std::size_t next = 0; next < reached.size(); ++next) {
    const Index from = reached[next];
    append_new(reached, positions_where(chances.rows(), [&](Index to) {
                 return chances(from, to) + chances(to, from) >= least_chance;
               }));
  }
  return reached;
}

LINDLEY_INLINE std::vector<Problem> mode_problems(const Run& run, const Draws& draws) {
  const ModeRecord& modes = run.modes;
  if (modes.values.cols() < 2) return {};
  const Vector shares = mode_shares(run);
  const std::vector<Index> ridge = main_ridge(run, draws);
  const Index main = ridge.front();
  Index second = main;
  const auto failure = [&](const std::string& finding, Index other) {
    return std::vector{Problem{
        Problem::Severity::failure, "modes",
        finding + " They differ in " + mode_differences(run, draws, main, other) + ".",
        "Use priors or bounds that leave one mode, or look for a prior that is at odds with the data."}};
  };
  if (modes.log_mass_left_out > std::log(visible_share))
    return failure("The posterior has more modes than can be sampled.", modes.values.cols() - 1);
  const std::vector<Index> reachable = reachable_modes(modes.crossing_chances, main);
  for (Index k = 0; k < shares.size(); ++k) {
    if (!has_item(reachable, k))
      return failure("The posterior has modes between which the chains cannot cross.", k);
    if (!has_item(ridge, k) && (second == main || shares[k] > shares[second])) second = k;
  }
  if (second == main || shares[second] < visible_share) return {};
  const auto percent = [](double share) { return rounded_text(std::round(100 * share)) + "%"; };
  return {{Problem::Severity::warning, "modes",
           "The posterior has several modes, and the two largest have " + percent(shares(ridge).sum()) +
               " and " + percent(shares[second]) + " of the draws. They differ in " +
               mode_differences(run, draws, main, second) + ".",
           "The draws are in proportion, but a mean may lie between the modes: look at the densities."}};
}

LINDLEY_INLINE std::vector<Problem> sampler_problems(const Run& run, const SamplerOptions& options) {
  std::vector<Problem> problems;
  for (const auto& problem :
       {divergence_problem(run), discarded_draws_problem(run), restart_problem(run),
        tree_depth_problem(run, options.max_treedepth), energy_problem(run), target_ess_problem(run)}) {
    if (problem) problems.push_back(*problem);
  }
  return problems;
}

}  // namespace lindley::detail
