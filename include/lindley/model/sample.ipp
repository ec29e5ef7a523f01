#pragma once

#include "lindley/model/sample.hpp"

#include <memory>
#include <utility>

#include "lindley/detail/engine/posterior_target.hpp"
#include "lindley/detail/engine/regions.hpp"
#include "lindley/detail/sampler/optimise.hpp"
#include "lindley/detail/sampler/ridge.hpp"
#include "lindley/detail/sampler/running_on.hpp"
#include "lindley/sampler/chain.hpp"

namespace lindley {
namespace detail {

inline TargetFactory posterior_targets(const std::shared_ptr<const Posterior>& posterior,
                                       const SamplerOptions& options) {
  return [posterior, init = options.init](int threads) {
    return std::make_unique<PosteriorTarget>(posterior, threads, init);
  };
}

// The cost model of another version may have chosen the other collapse.
inline std::shared_ptr<const Posterior> posterior_of_run(const AnyModel& model, const Run& run) {
  auto chosen = std::make_shared<const Posterior>(model);
  if (model.method() != Method::automatic || !model.is_gaussian() || run.states.empty() ||
      !Chain::can_restore(run.states.front()))
    return chosen;
  try {
    Chain::restore(std::make_unique<PosteriorTarget>(chosen, 1), run.states.front());
    return chosen;
  } catch (const Error&) {
    const Method other = chosen->method() == Method::collapsed ? Method::partly_collapsed : Method::collapsed;
    return std::make_shared<const Posterior>(with_method(model, other));
  }
}

// The options as the sampler takes them.
inline SamplerOptions chain_options(const Population& population, SamplerOptions options) {
  options.init.clear();
  // Many coefficients mean a factor of many levels. They are strongly correlated, as the start's curvature
  // shows.
  if (options.metric == Metric::automatic &&
      2 * population.first_covariance_coordinate() > population.dimension() &&
      population.dimension() <= largest_dense_block) {
    options.metric = Metric::dense;
  }
  return options;
}

inline Run with_values(const Fit& fit) {
  Run run = fit.run();
  run.values = fit.draws().values();
  return run;
}

inline Run tuned_in_bands(const Fit& fit, const std::shared_ptr<const Posterior>& posterior,
                          const SamplerOptions& options) {
  const std::vector<Index> ridge = main_ridge(fit.run(), fit.draws());
  PosteriorTarget target(posterior, 1);
  const Modes regions = regions_of(target, fit.draws(), rows_in_modes(fit.run(), ridge));
  return with_chains_in(regions, with_values(fit), posterior_targets(posterior, options),
                        chain_options(posterior->population(), options), ridge);
}

inline Fit precise_fit(const AnyModel& model, const SamplerOptions& options,
                       const std::shared_ptr<const Posterior>& posterior, Run first) {
  const TargetFactory targets = posterior_targets(posterior, options);
  Fit fit(model, options, posterior->method(), std::move(first));
  // A few visits say little about the share of a second mode.
  Allowance allowance{.affordable = posterior->affordable_gradients(),
                      .careful_thin = fit.run().modes.has_several() ? 4 : 1};
  while (is_worth_running_on(fit.run(), fit.population(), fit.problems(), allowance)) {
    const bool is_cut = needs_bands(fit.run(), fit.population(), allowance);
    // The first draws stay, but may have missed a tail, so they should become a small part of all.
    if (is_cut) allowance.careful_thin = 8;
    Run run = is_cut ? tuned_in_bands(fit, posterior, options) : with_values(fit);
    fit = {model, options, posterior->method(),
           run_twice_as_long(std::move(run), targets, supervision_of(options))};
  }
  return fit;
}

}  // namespace detail

LINDLEY_INLINE Fit sample(const AnyModel& model, const SamplerOptions& options) {
  validate(options);
  const auto posterior = std::make_shared<const detail::Posterior>(model);
  return detail::precise_fit(
      model, options, posterior,
      run_chains(detail::posterior_targets(posterior, options),
                 detail::chain_options(posterior->population(), options), model.variables().population));
}

LINDLEY_INLINE Fit resume(const AnyModel& model, const SamplerOptions& options, Run unfinished) {
  const auto posterior = detail::posterior_of_run(model, unfinished);
  const TargetFactory targets = detail::posterior_targets(posterior, options);
  Run run = detail::with_usable_chains(std::move(unfinished), targets,
                                       detail::chain_options(posterior->population(), options));
  return detail::precise_fit(model, options, posterior,
                             resume(std::move(run), targets, supervision_of(options)));
}

LINDLEY_INLINE Fit extend(const Fit& fit, int more_draws, const Supervision& supervision) {
  const AnyModel& model = fit.model();
  const auto posterior = std::make_shared<const detail::Posterior>(detail::with_method(model, fit.method()));
  SamplerOptions settings = fit.settings();
  settings.threads = supervision.threads;
  settings.stop = supervision.stop;
  const TargetFactory targets = detail::posterior_targets(posterior, settings);
  Run run = detail::with_usable_chains(detail::with_values(fit), targets,
                                       detail::chain_options(posterior->population(), settings));
  run = extend(std::move(run), targets, more_draws, supervision);
  settings.draws = static_cast<int>(run.monitored_draws());
  return {model, settings, fit.method(), std::move(run)};
}

}  // namespace lindley
