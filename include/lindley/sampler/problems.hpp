// What the sampler's own records say about a run, with advice.
#pragma once

#include <vector>

#include "lindley/core/problem.hpp"
#include "lindley/sampler/run.hpp"

namespace lindley {

// At most one of each kind: "divergences", "retries", "treedepth", "ebfmi" and "target_ess".
LINDLEY_INLINE std::vector<Problem> sampler_problems(const Run& run, const SamplerOptions& options);

}  // namespace lindley

#ifndef LINDLEY_PRECOMPILED
#include "lindley/sampler/problems.ipp"
#endif
