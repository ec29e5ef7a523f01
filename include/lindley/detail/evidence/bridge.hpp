// The normalising constant of any density from its draws, by bridge sampling (Meng and Wong, 1996).
#pragma once

#include <functional>

#include "lindley/core/random.hpp"
#include "lindley/evidence/estimate.hpp"

namespace lindley::detail {

using DensityValue = std::function<double(const Vector& position)>;

struct BridgeInput {
  std::function<DensityValue()> density{};  // makes one for each thread
  Matrix positions{};                       // a column for each draw, chain after chain
  int chains = 1;
  Index dense = 0;  // as ProposalMap takes it
};

inline constexpr Index shortest_bridged_chain = 20;

// The first half of each chain shapes the proposal, and the second half enters the estimate.
LINDLEY_INLINE Evidence bridge(const BridgeInput& input, const Rng& rng, const EvidenceOptions& options);

}  // namespace lindley::detail

#ifndef LINDLEY_PRECOMPILED
#include "lindley/detail/evidence/bridge.ipp"
#endif
