// Estimated marginal means and slopes: averages over a grid of the predictors, as in emmeans.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "lindley/predict/contrasts.hpp"
#include "lindley/predict/grid.hpp"
#include "lindley/predict/model_draws.hpp"

namespace lindley {

// Of the combinations of the factors that are averaged over.
enum class Weighting { equal, proportional };

LINDLEY_INLINE Weighting weighting_from(std::string_view name);

struct MeansOptions {
  std::optional<Outcome> outcome{};  // by default the `default_outcome_of_means`
  Targets target{};                  // by default typical, unless the means are by participant
  std::vector<Column> at{};          // the values of covariates, or the levels of factors to keep
  Weighting weights = Weighting::equal;
  double level = 0.95;
  bool hdi = true;
  std::uint64_t seed = 1;  // for a new participant
  int threads = 0;
  bool derived = false;  // covariates are as in the design's own data, not as they were before `derive`
};

// The linear predictor, if one describes the response. Otherwise the mean; for unordered categories, and with
// cs(), the probability of each category.
LINDLEY_INLINE Outcome default_outcome_of_means(const AnyModel& model);

// One for each combination of the variables, the first varying fastest.
LINDLEY_INLINE Estimates marginal_means(const ModelDraws& fitted, const VariableNames& by,
                                        const MeansOptions& options = {});

// The derivatives of those means in a covariate.
LINDLEY_INLINE Estimates marginal_slopes(const ModelDraws& fitted, const std::string& covariate,
                                         const VariableNames& by = {}, const MeansOptions& options = {});

}  // namespace lindley

#ifndef LINDLEY_PRECOMPILED
#include "lindley/predict/marginal_means.ipp"
#endif
