#pragma once

#include "lindley/evidence/marginal_likelihood.hpp"

#include <memory>
#include <optional>
#include <vector>

#include "lindley/detail/evidence/by_mode.hpp"
#include "lindley/detail/evidence/comparable.hpp"
#include "lindley/detail/evidence/nested_importance.hpp"
#include "lindley/model/sample.hpp"

namespace lindley {
namespace detail {

inline BridgeInput bridge_input(const FittedPosterior& fitted, int threads) {
  BridgeInput input{.positions = Matrix(fitted.dimension(), fitted.draws().size()),
                    .chains = fitted.draws().chains(),
                    .dense = fitted.population().dimension()};
  input.density = [&fitted] {
    return [probe = std::make_shared<PosteriorProbe>(fitted)](const Vector& at) {
      return probe->log_density(at);
    };
  };
  for_each_with_scratch(fitted.draws().size(), threads, [&] {
    return [&, probe = std::make_shared<PosteriorProbe>(fitted)](Index row) {
      input.positions.col(row) = probe->position_of(row);
    };
  });
  return input;
}

// Each mode gets a transport of its own.
inline Evidence integrate_by_mode(const FittedPosterior& fitted, const Run& run, const Rng& rng,
                                  const EvidenceOptions& options) {
  const Draws& draws = fitted.draws();
  DrawReader reader(fitted.population(), draws);
  Matrix leading(fitted.population().dimension(), draws.size());
  for (Index row = 0; row < draws.size(); ++row) {
    reader.read_population(row);
    leading.col(row) = reader.coordinates;
  }
  std::optional<FittedPosterior> part;
  const auto input_of = [&](const std::vector<Index>& rows) {
    part.emplace(
        fitted.with_draws({draws.names(), draws.values()(rows, Eigen::seqN(0, draws.values().cols())), 1}));
    return bridge_input(*part, options.threads);
  };
  return ModeRegions(leading, run.statistics).integrate(input_of, rng, options);
}

// Whether the likelihood is a product over the levels of the only grouping. A smooth has just one level, and
// a sequence may run through several.
inline bool factorises_by_level(const FittedPosterior& fitted) {
  const std::vector<Grouping>& groupings = fitted.model().design().groupings();
  if (fitted.posterior().method() != Method::transported || groupings.size() != 1 ||
      groupings.front().kind == Grouping::Kind::smooth)
    return false;
  PosteriorProbe probe(fitted);
  probe.position_of(0);
  const LatentLayout::Group& group = fitted.population().layout().primary();
  Vector totals = Vector::Zero(group.stride);
  probe.data().add_by_level(probe.point(), 0, totals);
  return !totals.head(group.levels).hasNaN();
}

LINDLEY_INLINE std::uint64_t seed_for_part(std::uint64_t seed, Index part) {
  return Rng(seed).stream(static_cast<std::uint64_t>(part))();
}

LINDLEY_INLINE Evidence integrate_posterior(const FittedPosterior& fitted, const Run& run,
                                            const SamplerOptions& settings, const EvidenceOptions& options) {
  const bool factorises = factorises_by_level(fitted);
  if (options.method == EvidenceMethod::importance && !factorises) {
    throw Error(
        "the method \"importance\" is for transported models with one grouping, whose levels are "
        "independent; leave it automatic");
  }
  if (fitted.dimension() == 0) {
    return {PosteriorProbe(fitted).log_density(Vector()), 0, true, EvidenceMethod::exact, 1};
  }
  // Fits with different seeds must not share their proposals' errors.
  const Rng rng = Rng(seed_for_part(options.seed, -1)).stream(settings.seed);
  if (has_several_modes(run.statistics)) return integrate_by_mode(fitted, run, rng, options);
  const auto by_bridge = [&] { return bridge(bridge_input(fitted, options.threads), rng, options); };
  const bool is_automatic = options.method == EvidenceMethod::automatic;
  if (!factorises || !(is_automatic || options.method == EvidenceMethod::importance)) return by_bridge();
  Evidence result = nested_importance(fitted, run.warmup_gradients + run.sampling_gradients, rng, options);
  const auto is_credible = [](const Evidence& one) {
    return one.reliable && one.mcse <= largest_credible_mcse;
  };
  if (!is_automatic || is_credible(result) ||
      fitted.draws().size() < shortest_bridged_chain * fitted.draws().chains())
    return result;
  // Heavy tails or many effects can defeat the lattice where a bridge still holds.
  Evidence bridged = by_bridge();
  if (is_credible(bridged)) return bridged;
  return result;
}

}  // namespace detail

LINDLEY_INLINE Evidence marginal_likelihood(const Fit& fit, const EvidenceOptions& options) {
  detail::require_valid(options);
  detail::require_proper_priors(fit.model(), "a marginal likelihood");
  const auto integrate = [&](const Fit& source) {
    return detail::integrate_posterior({source, source.method()}, source.run(), source.settings(), options);
  };
  Evidence result = integrate(fit);

  // Once the proposals are plentiful, a bridge's error is that of the draws.
  constexpr int most_extensions = 2;
  Fit longer = fit;
  for (int round = 0; round < most_extensions; ++round) {
    if (options.target_mcse == 0 || result.mcse <= options.target_mcse) break;
    if (result.method == EvidenceMethod::importance) break;
    longer =
        extend(longer, 3 * static_cast<int>(longer.run().monitored_draws()), {.threads = options.threads});
    result = integrate(longer);
  }
  result.reliable = result.reliable && !longer.failed();
  detail::merge_warnings(result.warnings, longer.draws().warnings());
  return detail::judged(result, options.target_mcse);
}

}  // namespace lindley
