// Under gr(g, by = f), each level of f has effects of its own. A level of g has just one set of them: its
// values of the others are draws from the prior, which no answer may use.
#pragma once

#include <span>
#include <vector>

#include "lindley/formula/design.hpp"
#include "lindley/predict/targets.hpp"

namespace lindley::detail {

LINDLEY_INLINE bool is_for_some_levels(const DesignColumn& effect);

// For each level, and each of the grouping's effects: whether the level has it.
LINDLEY_INLINE std::vector<std::vector<bool>> effects_of_levels(const Design& design, Index grouping);

// A fitted level keeps its own effects in a row that gives it another level of the factor.
LINDLEY_INLINE void keep_own_effects(const Design& design, std::span<const For> targets, DesignRows& rows);

}  // namespace lindley::detail

#ifndef LINDLEY_PRECOMPILED
#include "lindley/detail/predict/effects_by_factor.ipp"
#endif
