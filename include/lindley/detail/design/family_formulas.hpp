// Gives the formulas that were written to the parameters of a family, as the model uses it.
#pragma once

#include <vector>

#include "lindley/detail/design/model_formula.hpp"

namespace lindley::detail {

// One for each predictor, in their order. `family` comes from `family_for`.
LINDLEY_INLINE std::vector<ParameterFormula> predictor_formulas(const ModelFormula& formula,
                                                                const AnyFamily& family, int response);

}  // namespace lindley::detail

#ifndef LINDLEY_PRECOMPILED
#include "lindley/detail/design/family_formulas.ipp"
#endif
