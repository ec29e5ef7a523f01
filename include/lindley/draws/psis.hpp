// Pareto-smoothed importance sampling (Vehtari, Simpson, Gelman, Yao and Gabry, 2024).
#pragma once

#include "lindley/draws/quantity.hpp"

namespace lindley {

struct SmoothedWeights {
  Vector log_weights{};  // the weights sum to one; NaN if a ratio is NaN or infinitely large
  // The shape of the ratios' upper tail: 0 where that is flat, infinite where it can't be estimated.
  double pareto_k = infinity;
  double ess = not_a_number;  // the relative efficiency over the sum of squared weights
};

// `relative_efficiency` is the ratios' ESS over their number: 1 for independent draws.
LINDLEY_INLINE SmoothedWeights psis(QuantityView log_ratios, double relative_efficiency = 1);

// The largest Pareto k at which this many draws give a reliable estimate.
LINDLEY_INLINE double pareto_k_limit(Index draws);

}  // namespace lindley

#ifndef LINDLEY_PRECOMPILED
#include "lindley/draws/psis.ipp"
#endif
