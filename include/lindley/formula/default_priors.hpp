// Weakly informative priors that follow the units of the response and of each column.
#pragma once

#include <span>

#include "lindley/family/likelihood.hpp"
#include "lindley/formula/design.hpp"
#include "lindley/formula/prior_slots.hpp"
#include "lindley/formula/scalar_prior.hpp"

namespace lindley::detail {

// `coefficients` holds the priors of the slots before this one: those of a nonlinear curve, which has no
// default for them, are all that is known of its parameters' units. A `centred` SD or block is taken at the
// means of the predictors.
LINDLEY_INLINE Distribution default_prior(const PriorSlot& slot, const Design& design,
                                          const Likelihood& likelihood,
                                          std::span<const ScalarPrior> coefficients, bool centred);

}  // namespace lindley::detail

#ifndef LINDLEY_PRECOMPILED
#include "lindley/formula/default_priors.ipp"
#endif
