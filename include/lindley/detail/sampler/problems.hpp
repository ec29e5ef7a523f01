// What the sampler's own records say about a run, with advice.
#pragma once

#include <vector>

#include "lindley/core/problem.hpp"
#include "lindley/draws/draws.hpp"
#include "lindley/sampler/run.hpp"

namespace lindley::detail {

// At most one of each kind: "divergences", "retries", "restarts", "treedepth", "ebfmi" and "target_ess".
LINDLEY_INLINE std::vector<Problem> sampler_problems(const Run& run, const SamplerOptions& options);

// At most one, of the kind "modes". The draws are the run's.
LINDLEY_INLINE std::vector<Problem> mode_problems(const Run& run, const Draws& draws);

}  // namespace lindley::detail

#ifndef LINDLEY_PRECOMPILED
#include "lindley/detail/sampler/problems.ipp"
#endif
