// How far partial pooling moves each participant from what their own data say.
#pragma once

#include <string>
#include <vector>

#include "lindley/predict/group_effects.hpp"

namespace lindley {

struct ShrinkageOptions {
  std::string grouping{};  // by default the first
  double level = 0.95;
  int threads = 0;
};

struct Shrinkage {
  // All are total effects, on the scale of the linear predictor.
  struct Row {
    std::string level{};
    std::string effect{};
    // By maximum likelihood from the level's own rows, with all else at its posterior mean. NaN where there
    // is no maximum, as when all its answers are right.
    double no_pooling = not_a_number;
    double no_pooling_se = not_a_number;
    double pooled = not_a_number;     // the posterior mean
    Interval interval{};              // equal-tailed
    double shrinkage = not_a_number;  // the share of the way from `no_pooling` to the population's value
  };

  // The SDs are across the levels that have both estimates.
  struct Effect {
    std::string name{};
    double population = not_a_number;
    double no_pooling_sd = not_a_number;
    double pooled_sd = not_a_number;
    Index undetermined = 0;
  };

  std::string grouping{};
  std::vector<Effect> effects{};
  std::vector<Row> rows{};  // as those of `totals`: effect after effect
  Estimates totals{};

  [[nodiscard]] const Draws& draws() const { return totals.draws(); }
};

LINDLEY_INLINE Shrinkage shrinkage(const ModelDraws& source, const ShrinkageOptions& options = {});

LINDLEY_INLINE std::vector<Sheet> tabulate(const Shrinkage& result);

}  // namespace lindley

#ifndef LINDLEY_PRECOMPILED
#include "lindley/predict/shrinkage.ipp"
#endif
