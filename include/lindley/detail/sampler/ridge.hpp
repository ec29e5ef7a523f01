// Tells from a run's draws which of its modes are only stretches of one ridge.
//
// The search keeps apart what a short chain could not travel between. That is exact, but the parts of a
// funnel or of a curved ridge are no separate explanations of the data, and bands suit them better.
#pragma once

#include <vector>

#include "lindley/draws/draws.hpp"
#include "lindley/sampler/run.hpp"

namespace lindley::detail {

// Too few draws lie in a lighter mode to tell anything about it.
inline constexpr double visible_share = 0.01;

// The share of the draws in each mode.
LINDLEY_INLINE Vector mode_shares(const Run& run);

// The mode with the most draws, then all that adjoin it or one another with no valley between.
LINDLEY_INLINE std::vector<Index> main_ridge(const Run& run, const Draws& draws);

LINDLEY_INLINE std::vector<Index> rows_in_modes(const Run& run, const std::vector<Index>& modes);

}  // namespace lindley::detail

#ifndef LINDLEY_PRECOMPILED
#include "lindley/detail/sampler/ridge.ipp"
#endif
