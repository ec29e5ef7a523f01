// Fits a model.
#pragma once

#include "lindley/detail/simd/same_flags.hpp"
#include "lindley/model/fit.hpp"

namespace lindley {

// A cheap fit whose ESS falls short, or whose chains are slow, runs on, and is thinned to the draws that were
// asked for. `target_ess` applies to the variables before the group effects.
LINDLEY_INLINE Fit sample(const AnyModel& model, const SamplerOptions& options = {});

// Finishes the run that a checkpoint of `sample(model, options)` received, with the draws it would have had.
LINDLEY_INLINE Fit resume(const AnyModel& model, const SamplerOptions& options, Run unfinished);

// The same fit with more draws in each chain.
LINDLEY_INLINE Fit extend(const Fit& fit, int more_draws, const Supervision& supervision = {});

}  // namespace lindley

#ifndef LINDLEY_PRECOMPILED
#include "lindley/model/sample.ipp"
#endif
