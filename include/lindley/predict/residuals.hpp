// How far each response lies from what the model expects of it.
#pragma once

#include "lindley/predict/predictions.hpp"

namespace lindley {

struct ResidualOptions {
  Targets target{};     // by default these participants
  double level = 0.95;  // of the equal-tailed interval
  int threads = 0;
};

// Each fitted response less its expectation, given any earlier trials. NaN where it is censored or imputed.
LINDLEY_INLINE Predictions residuals(const ModelDraws& source, const ResidualOptions& options = {});

}  // namespace lindley

#ifndef LINDLEY_PRECOMPILED
#include "lindley/predict/residuals.ipp"
#endif
