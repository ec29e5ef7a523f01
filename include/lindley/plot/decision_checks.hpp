// The figure of how often each decision is made, and how fast, against what the model predicts.
#pragma once

#include "lindley/core/config.hpp"
#include "lindley/plot/figure.hpp"
#include "lindley/predict/decision_checks.hpp"

namespace lindley {

// For each decision, a facet of its proportion and one of its times' quantiles.
LINDLEY_INLINE Figure plot_check(const DecisionCheck& check);

}  // namespace lindley

#ifndef LINDLEY_PRECOMPILED
#include "lindley/plot/decision_checks.ipp"
#endif
