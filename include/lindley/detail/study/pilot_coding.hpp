// A pilot's draws in the coding of another model.
#pragma once

#include <vector>

#include "lindley/draws/draws.hpp"
#include "lindley/model/model.hpp"

namespace lindley::detail {

// The positions of the variables that a study can take from a pilot, in their order.
LINDLEY_INLINE std::vector<Index> population_and_smooths(const AnyModel& model);

// Whatever the order of levels, the contrasts, the scaling of covariates and the base of a logarithm, the
// study's cells get the pilot's means and covariances. Terms that the study lacks are averaged over. The
// result has only those of the above that the pilot determines.
LINDLEY_INLINE Draws recoded_pilot(const AnyModel& pilot, const Draws& draws, const AnyModel& study);

}  // namespace lindley::detail

#ifndef LINDLEY_PRECOMPILED
#include "lindley/detail/study/pilot_coding.ipp"
#endif
