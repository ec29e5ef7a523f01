// Learns a design's terms from its rows, and turns any rows into numbers by them.
#pragma once

#include "lindley/detail/design/plan.hpp"

namespace lindley::detail {

inline constexpr Index max_design_numbers = 500'000'000;  // rows times columns: 4 GB

// Adds the predictors and their terms to the plan. Returns the numbers of these rows, without their left
// side.
LINDLEY_INLINE DesignRows learn_terms(std::span<const ParameterFormula> formulas,
                                      std::span<const LatentFormula> latents, const Table& table,
                                      DesignPlan& plan);

// The response if it is wanted and the table has it, and whatever else the family reads.
LINDLEY_INLINE void code_left_side(const DesignPlan& plan, const Table& table, bool reads_response,
                                   DesignRows& rows);

// For a table other than the one that the plan was learnt from.
LINDLEY_INLINE DesignRows new_rows(const DesignPlan& plan, const Table& table, const NewRowsOptions& options);

}  // namespace lindley::detail

#ifndef LINDLEY_PRECOMPILED
#include "lindley/detail/design/rows.ipp"
#endif
