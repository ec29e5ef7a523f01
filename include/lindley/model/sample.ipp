#pragma once

#include "lindley/model/sample.hpp"

#include <memory>
#include <utility>

#include "lindley/model/posterior_target.hpp"

namespace lindley {
namespace detail {

inline TargetFactory posterior_targets(const std::shared_ptr<const Posterior>& posterior,
                                       const SamplerOptions& options) {
  return [posterior, init = options.init](int threads) {
    return std::make_unique<PosteriorTarget>(posterior, threads, init);
  };
}

}  // namespace detail

LINDLEY_INLINE Fit sample(const AnyModel& model, const SamplerOptions& options) {
  validate(options);
  const auto posterior = std::make_shared<const detail::Posterior>(model);
  SamplerOptions unnamed = options;
  unnamed.init.clear();
  return {model, options, posterior->method(),
          run_chains(detail::posterior_targets(posterior, options), unnamed, model.variables().population)};
}

LINDLEY_INLINE Fit resume(const AnyModel& model, const SamplerOptions& options, Run unfinished) {
  const auto posterior = std::make_shared<const detail::Posterior>(model);
  return {
      model, options, posterior->method(),
      resume(std::move(unfinished), detail::posterior_targets(posterior, options), supervision_of(options))};
}

LINDLEY_INLINE Fit extend(const Fit& fit, int more_draws, const Supervision& supervision) {
  const AnyModel& model = fit.model();
  const auto posterior = std::make_shared<const detail::Posterior>(
      AnyModel(model.family(), model.design(), model.stated_priors(), fit.method()));
  Run run = fit.run();
  run.values = fit.draws().values();
  run = extend(std::move(run), detail::posterior_targets(posterior, fit.settings()), more_draws, supervision);
  SamplerOptions settings = fit.settings();
  settings.draws = static_cast<int>(run.draws);
  settings.threads = supervision.threads;
  return {model, settings, fit.method(), std::move(run)};
}

}  // namespace lindley
