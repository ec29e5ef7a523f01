#pragma once

#include "lindley/model/sample.hpp"

#include <memory>
#include <utility>

#include "lindley/model/posterior_target.hpp"
#include "lindley/sampler/chain.hpp"
#include "lindley/sampler/mode.hpp"

namespace lindley {
namespace detail {

inline TargetFactory posterior_targets(const std::shared_ptr<const Posterior>& posterior,
                                       const SamplerOptions& options) {
  return [posterior, init = options.init](int threads) {
    return std::make_unique<PosteriorTarget>(posterior, threads, init);
  };
}

// The cost model of another version or processor may have chosen the other collapse.
inline std::shared_ptr<const Posterior> posterior_of_run(const AnyModel& model, const Run& run) {
  auto chosen = std::make_shared<const Posterior>(model);
  if (model.method() != Method::automatic || !model.is_gaussian() || run.states.empty()) return chosen;
  try {
    Chain::restore(std::make_unique<PosteriorTarget>(chosen, 1), run.states.front());
    return chosen;
  } catch (const Error&) {
    const Method other = chosen->method() == Method::collapsed ? Method::partly_collapsed : Method::collapsed;
    return std::make_shared<const Posterior>(with_method(model, other));
  }
}

}  // namespace detail

LINDLEY_INLINE Fit sample(const AnyModel& model, const SamplerOptions& options) {
  validate(options);
  const auto posterior = std::make_shared<const detail::Posterior>(model);
  SamplerOptions unnamed = options;
  unnamed.init.clear();
  // Many coefficients mean a factor of many levels. They are strongly correlated, as the start's curvature
  // shows.
  const detail::Population& population = posterior->population();
  if (options.metric == Metric::automatic &&
      2 * population.first_covariance_coordinate() > population.dimension() &&
      population.dimension() <= detail::largest_dense_block) {
    unnamed.metric = Metric::dense;
  }
  return {model, options, posterior->method(),
          run_chains(detail::posterior_targets(posterior, options), unnamed, model.variables().population)};
}

LINDLEY_INLINE Fit resume(const AnyModel& model, const SamplerOptions& options, Run unfinished) {
  const auto posterior = detail::posterior_of_run(model, unfinished);
  return {
      model, options, posterior->method(),
      resume(std::move(unfinished), detail::posterior_targets(posterior, options), supervision_of(options))};
}

LINDLEY_INLINE Fit extend(const Fit& fit, int more_draws, const Supervision& supervision) {
  const AnyModel& model = fit.model();
  const auto posterior = std::make_shared<const detail::Posterior>(detail::with_method(model, fit.method()));
  Run run = fit.run();
  run.values = fit.draws().values();
  run = extend(std::move(run), detail::posterior_targets(posterior, fit.settings()), more_draws, supervision);
  SamplerOptions settings = fit.settings();
  settings.draws = static_cast<int>(run.draws);
  settings.threads = supervision.threads;
  return {model, settings, fit.method(), std::move(run)};
}

}  // namespace lindley
