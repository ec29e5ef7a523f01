// Figures of prior and posterior predictions, against the data where there are any.
#pragma once

#include "lindley/core/config.hpp"
#include "lindley/plot/figure.hpp"
#include "lindley/predict/checks.hpp"
#include "lindley/predict/replicates.hpp"

namespace lindley {

inline constexpr Index rows_of_a_density = 100'000;  // more would not change how it looks

// The densities of simulated data sets; the shares of each value, where responses take only a few.
LINDLEY_INLINE Figure plot_replicates(const ReplicatedData& data);

// Of `predictive_statistics`: a density for each statistic, or violins by group.
LINDLEY_INLINE Figure plot_statistics(const Estimates& statistics);

// Of `predictive_check` or `participant_check`.
LINDLEY_INLINE Figure plot_check(const PredictiveCheck& check);

}  // namespace lindley

#ifndef LINDLEY_PRECOMPILED
#include "lindley/plot/checks.ipp"
#endif
