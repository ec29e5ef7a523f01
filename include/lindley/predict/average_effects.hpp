// Average predictions, comparisons and slopes over the sample, as in marginaleffects.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "lindley/predict/contrasts.hpp"
#include "lindley/predict/grid.hpp"
#include "lindley/predict/model_draws.hpp"

namespace lindley {

struct AverageOptions {
  Outcome outcome{};
  Targets target{};               // by default these participants
  std::vector<std::string> by{};  // average within the rows that have each level of these
  std::vector<Column> at{};       // set every row to each of these values in turn
  std::optional<double> step{};  // by which a comparison raises a covariate that is not in `at`; 1 by default
  std::optional<Table> rows{};   // by default the fitted ones
  bool allow_new_levels = false;
  double level = 0.95;
  bool hdi = true;
  std::uint64_t seed = 1;  // for new participants
  int threads = 0;
};

// The average over the rows, with all of them set to each combination of the variables in turn.
LINDLEY_INLINE Estimates average_predictions(const ModelDraws& source, const VariableNames& variables = {},
                                             const AverageOptions& options = {});

// Contrasts of those averages across one variable. By default each level less each earlier one: B - A.
LINDLEY_INLINE Estimates average_comparisons(const ModelDraws& source, const std::string& variable,
                                             const AverageOptions& options = {}, ContrastOptions how = {});

// The average of the rows' derivatives in a covariate.
LINDLEY_INLINE Estimates average_slopes(const ModelDraws& source, const std::string& covariate,
                                        const AverageOptions& options = {});

}  // namespace lindley

#ifndef LINDLEY_PRECOMPILED
#include "lindley/predict/average_effects.ipp"
#endif
