// Simulates all that a model explains, each response after those that predict it.
#pragma once

#include <span>

#include "lindley/core/random.hpp"
#include "lindley/model/model.hpp"

namespace lindley::detail {

// Gives the missing values in a draw from the prior the distribution that their formulas imply.
LINDLEY_INLINE void draw_missing_values(const AnyModel& model, std::span<double> draw, Rng& rng);

// A column for each of the design's `simulated_columns`. The draw gets the missing values that made them.
LINDLEY_INLINE Matrix simulate_columns(const AnyModel& model, std::span<double> draw, Rng& rng);

}  // namespace lindley::detail

#ifndef LINDLEY_PRECOMPILED
#include "lindley/detail/engine/simulation.ipp"
#endif
