#pragma once

#include "lindley/model/fit.hpp"

#include <string>
#include <utility>

#include "lindley/detail/lists/lists.hpp"
#include "lindley/detail/sampler/problems.hpp"
#include "lindley/detail/text/text.hpp"
#include "lindley/draws/convergence.hpp"
#include "lindley/model/model_problems.hpp"

namespace lindley {
namespace detail {

inline std::string thinned_effects_text(const Run& run) {
  return "Only one draw in " + std::to_string(run.thin_effects) +
         " kept its group effects, so answers other than the summary rest on " +
         counted(run.chains * run.draws, "draw") + ".";
}

// Group effects that were drawn exactly, given the rest, mix at least as well as the rest.
inline std::vector<Problem> draw_problems(const Variables& variables, Method method, const Run& run,
                                          const Draws& draws, DrawsSummary summary, int threads) {
  ConvergenceOptions options{.constants = variables.constants};
  const bool is_thinned = run.thin_effects > 1;
  std::vector<Problem> problems = convergence_problems(summary, options);
  const std::vector<std::string> effects(variables.names.begin() + variables.population,
                                         variables.names.end());
  const bool needs_check = method != Method::collapsed && !effects.empty();
  const bool is_unchecked = needs_check && is_thinned && draws.size() < fewest_draws_to_screen;
  if (needs_check && !is_unchecked) {
    const std::vector<std::string> suspects = suspect_variables(draws, effects, threads);
    options.screened = std::ssize(effects) - std::ssize(suspects);
    if (!suspects.empty())
      append_all(summary.rows, summarise(draws, {.variables = suspects, .threads = threads}).rows);
    // The effects' want of precision is the thinning's doing, and is told below.
    std::vector<Problem> with_effects = convergence_problems(summary, options);
    if (!is_thinned || has_item(mapped(with_effects, &Problem::severity), Severity::failure))
      problems = std::move(with_effects);
  }
  if (is_thinned) {
    problems.push_back(
        {is_unchecked ? Severity::warning : Severity::note, "thinned_effects",
         thinned_effects_text(run) + (is_unchecked ? " Those are too few to check the effects." : ""),
         "Set thin_effects to 1 to keep them all."});
  }
  return problems;
}

}  // namespace detail

LINDLEY_INLINE Fit::Fit(AnyModel model, const SamplerOptions& settings, Method method, Run run) {
  const auto parts = std::make_shared<Parts>(Parts{std::move(model), settings, method, std::move(run)});
  parts_ = parts;
  parts->settings.threads = 0;
  parts->settings.progress = {};
  parts->settings.stop = {};
  parts->settings.checkpoint = {};

  const Variables& variables = parts->model.variables();
  const Draws draws(variables.names, std::exchange(parts->run.values, Matrix()), parts->run.chains);
  const std::vector<std::string> population(variables.names.begin(),
                                            variables.names.begin() + variables.population);
  const bool is_thinned = parts->run.thin_effects > 1;
  const Draws every = is_thinned ? Draws(population, parts->run.monitored_values, parts->run.chains) : draws;
  parts->population = summarise(every, {.variables = population, .threads = settings.threads});

  std::vector<Problem> found = model_problems(parts->model);
  for (const auto& more :
       {detail::mode_problems(parts->run, draws), detail::sampler_problems(parts->run, settings),
        detail::draw_problems(variables, method, parts->run, draws, parts->population, settings.threads)}) {
    for (const Problem& problem : more) found.push_back(problem);
  }
  parts->problems = detail::gravest_first(found);
  parts->population.warnings = detail::failure_warnings(found);
  Warnings warnings = parts->population.warnings;
  // These bend every later answer, as a failure does.
  for (const Problem& problem : parts->model.priors().problems)
    warnings.push_back(problem.finding + " " + problem.advice);
  parts->population_draws = every.with_warnings(warnings);
  if (is_thinned) warnings.push_back(detail::thinned_effects_text(parts->run));
  parts->draws = draws.with_warnings(std::move(warnings));
}

LINDLEY_INLINE bool Fit::failed() const {
  return !problems().empty() && problems().front().severity == Problem::Severity::failure;
}

}  // namespace lindley
