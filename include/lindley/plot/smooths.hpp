// The figure of a model's smooths and splines.
#pragma once

#include <string>
#include <vector>

#include "lindley/core/config.hpp"
#include "lindley/plot/figure.hpp"
#include "lindley/predict/estimates.hpp"
#include "lindley/predict/model_draws.hpp"

namespace lindley {

// A facet for each covariate in s(), bs() or ns(), with a curve for each level of any factor in its term.
// That of the main formula is the expected response, and any other is its parameter's linear predictor.
LINDLEY_INLINE Figure plot_smooths(const ModelDraws& source, double level = 0.95);

namespace detail {

// Of one response. The first factor of each is its covariate.
LINDLEY_INLINE std::vector<Estimates> smooth_curves(const ModelDraws& source, double level);

}  // namespace detail

}  // namespace lindley

#ifndef LINDLEY_PRECOMPILED
#include "lindley/plot/smooths.ipp"
#endif
