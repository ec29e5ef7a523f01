// The design of a study whose responses don't exist yet, though some of them may predict others.
#pragma once

#include <string>
#include <vector>

#include "lindley/formula/design.hpp"

namespace lindley::detail {

// A list of this family for each response. Without their columns, only a list tells the formulas of further
// responses from those of parameters.
LINDLEY_INLINE AnyFamily family_for_each_formula(const std::vector<std::string>& formulas,
                                                 const Table& trials, const AnyFamily& family,
                                                 const DesignOptions& options);

// With a column of values that the family could give, unless there is one of that name.
LINDLEY_INLINE Table with_stand_in(const Table& trials, const std::string& name, const AnyFamily& family);

// Mediators and the covariates in me() get stand-ins, which every simulation replaces.
LINDLEY_INLINE Design planned_design(const std::vector<std::string>& formulas, const Table& trials,
                                     const AnyFamily& family, const DesignOptions& options);

}  // namespace lindley::detail

#ifndef LINDLEY_PRECOMPILED
#include "lindley/detail/study/planned_design.ipp"
#endif
