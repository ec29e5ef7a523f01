// Bayesian R-squared (Gelman, Goodrich, Gabry and Vehtari, 2019).
#pragma once

#include <string>

#include "lindley/predict/model_draws.hpp"
#include "lindley/predict/targets.hpp"

namespace lindley {

struct RSquaredOptions {
  Targets target{};  // by default with the fitted group effects; `For::typical` leaves them out
  int threads = 0;
  std::string resp{};  // one of several responses
};

// In each draw, the variance of the expected responses over that plus the variance of the residuals. Rows
// count by their weights.
LINDLEY_INLINE Quantity bayes_r2(const ModelDraws& whole, const RSquaredOptions& options = {});

}  // namespace lindley

#ifndef LINDLEY_PRECOMPILED
#include "lindley/evidence/r_squared.ipp"
#endif
