// Brings a chain from a rough guess to a dispersed point near the posterior's bulk.
#pragma once

#include <vector>

#include "lindley/sampler/target.hpp"

namespace lindley::detail {

// The target's leading coordinates, from `first_covariance` on, are those of SDs and correlations. A target
// that learns has its first fit afterwards. Coordinates that are `fixed` keep their values.
LINDLEY_INLINE Vector settle(Target& target, Vector position, Index first_covariance,
                             const std::vector<Index>& fixed, Rng& rng);

// Scatters the leading coordinates more widely than the posterior is likely to, so that R-hat can tell.
LINDLEY_INLINE Vector disperse(Target& target, const Vector& position, const std::vector<Index>& fixed,
                               Rng& rng);

}  // namespace lindley::detail

#ifndef LINDLEY_PRECOMPILED
#include "lindley/model/start.ipp"
#endif
