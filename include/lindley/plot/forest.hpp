// The forest plot of a meta-analysis.
#pragma once

#include "lindley/core/config.hpp"
#include "lindley/plot/figure.hpp"
#include "lindley/predict/study_effects.hpp"

namespace lindley {

// Each study as it was reported and as the model sees it, above the pooled effect and that of a new study.
LINDLEY_INLINE Figure plot_forest(const StudyEffects& effects);

}  // namespace lindley

#ifndef LINDLEY_PRECOMPILED
#include "lindley/plot/forest.ipp"
#endif
