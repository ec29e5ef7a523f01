// The figure of a model's states over its trials.
#pragma once

#include <string>
#include <vector>

#include "lindley/core/config.hpp"
#include "lindley/plot/figure.hpp"
#include "lindley/predict/states.hpp"

namespace lindley {

// A facet for each sequence with one of these names, or first labels; by default, for the first 12.
LINDLEY_INLINE Figure plot_states(const StateTrajectories& trajectories,
                                  const std::vector<std::string>& sequences = {});

}  // namespace lindley

#ifndef LINDLEY_PRECOMPILED
#include "lindley/plot/states.ipp"
#endif
