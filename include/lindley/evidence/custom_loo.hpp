// Cross-validation of a user's own model, by the observations that its density marks.
#pragma once

#include "lindley/evidence/loo.hpp"
#include "lindley/sampler/custom_model.hpp"

namespace lindley {

// A row for each draw, and a column for each observation.
LINDLEY_INLINE Matrix pointwise_log_likelihood(const CustomFit& fit, int threads = 0);

// A refit of an own model can be slow, so none is made unless `refits` covers all that are needed.
LINDLEY_INLINE Loo loo(const CustomFit& fit, const LooOptions& options = {});

}  // namespace lindley

#ifndef LINDLEY_PRECOMPILED
#include "lindley/evidence/custom_loo.ipp"
#endif
