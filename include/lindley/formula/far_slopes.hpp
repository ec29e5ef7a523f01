// Finds varying slopes whose covariate lies far from zero, as a year does.
#pragma once

#include <optional>

#include "lindley/core/problem.hpp"
#include "lindley/formula/design.hpp"

namespace lindley::detail {

// Positions among a grouping's effects.
struct FarSlope {
  std::size_t intercept, slope;
};

inline bool is_slope_of(const DesignColumn& effect, const DesignColumn& intercept) {
  return intercept.term == "1" && effect.term != "1" && effect.predictor == intercept.predictor;
}

// The first in a block that also holds its intercept.
LINDLEY_INLINE std::optional<FarSlope> far_slope(const Design& design, std::size_t grouping,
                                                 Grouping::Block block);

// For one whose priors apply at zero.
LINDLEY_INLINE Problem far_slope_warning(const Design& design, std::size_t grouping, FarSlope far);

}  // namespace lindley::detail

#ifndef LINDLEY_PRECOMPILED
#include "lindley/formula/far_slopes.ipp"
#endif
