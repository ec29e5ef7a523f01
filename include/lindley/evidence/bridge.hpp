// The normalising constant of any density from its draws, by bridge sampling (Meng and Wong, 1996).
#pragma once

#include <functional>
#include <memory>

#include "lindley/core/random.hpp"
#include "lindley/draws/draws.hpp"
#include "lindley/evidence/estimate.hpp"
#include "lindley/sampler/target.hpp"

namespace lindley {
namespace detail {

using DensityValue = std::function<double(const Vector& position)>;

struct BridgeInput {
  std::function<DensityValue()> density{};  // makes one for each thread
  Matrix positions{};                       // a column for each draw, chain after chain
  int chains = 1;
  Index dense = 0;  // as ProposalMap takes it
};

// The first half of each chain shapes the proposal, and the second half enters the estimate.
LINDLEY_INLINE Evidence bridge(const BridgeInput& input, const Rng& rng, const EvidenceOptions& options);

LINDLEY_INLINE Evidence bridge(const std::function<DensityValue()>& density, Index dimension,
                               const Draws& draws, const EvidenceOptions& options);

}  // namespace detail

// The draws hold the density's unconstrained coordinates, in order, and nothing else. To give a marginal
// likelihood, the density must keep all its constants and Jacobians. It is called from several threads.
LINDLEY_INLINE Evidence marginal_likelihood(const std::function<double(const Vector&)>& log_density,
                                            const Draws& draws, const EvidenceOptions& options = {});

template <LogDensity Density>
Evidence marginal_likelihood(const Density& density, const Draws& draws,
                             const EvidenceOptions& options = {}) {
  const auto make = [&density]() -> detail::DensityValue {
    const auto scratch = std::make_shared<decltype(density.scratch())>(density.scratch());
    return [&density, scratch, gradient = Vector(density.dimension())](const Vector& position) mutable {
      return density.log_density(position, gradient, *scratch);
    };
  };
  return detail::bridge(make, density.dimension(), draws, options);
}

}  // namespace lindley

#ifndef LINDLEY_PRECOMPILED
#include "lindley/evidence/bridge.ipp"
#endif
