// A family typed as text, which needs no compiler and is stored with its fit.
#pragma once

#include "lindley/family/family.hpp"

namespace lindley {

// The family "custom". It has `parameters` with their links, and either
// - a `log_density` in those, `y`, `trials` and columns of the table, with any `bounds` and "discrete"; or
// - `probabilities`, an expression in the parameters and columns for each category.
// One bound is the lower. A comparison of a column with a label becomes one of its `row_columns`, as text.
LINDLEY_INLINE AnyFamily typed_family(const FamilySpec& spec);

}  // namespace lindley

#ifndef LINDLEY_PRECOMPILED
#include "lindley/family/typed.ipp"
#endif
