// The studies of a meta-analysis, each as it was reported and as the model sees it: a forest plot's numbers.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "lindley/predict/estimates.hpp"
#include "lindley/predict/model_draws.hpp"

namespace lindley {

struct StudyEffectOptions {
  double level = 0.95;     // of the equal-tailed intervals
  std::uint64_t seed = 1;  // for the new study
  int threads = 0;
};

struct StudyEffects {
  struct Summary {
    double estimate = not_a_number;  // the median
    Interval interval{};
  };

  // One fitted row.
  struct Study {
    std::string name{};  // its levels of the groupings, or else its number
    double observed = not_a_number;
    double standard_error = not_a_number;
    Interval observed_interval{};  // from those two alone
    Summary effect{};              // its true effect, given all the studies
  };

  std::string response{};
  std::vector<Study> studies{};
  // Where there are moderators, both are for the average of the studies' values of them.
  Summary pooled{};     // the mean of the true effects in the population of studies
  Summary new_study{};  // the true effect of a study yet to be run: the prediction interval
  double level = 0.95;
  std::vector<std::string> notes{};
  Draws values{};  // each study's effect, then "pooled" and "new study"

  [[nodiscard]] const Draws& draws() const { return values; }
};

// For a response with se().
LINDLEY_INLINE StudyEffects study_effects(const ModelDraws& source, const StudyEffectOptions& options = {});

LINDLEY_INLINE Sheet tabulate(const StudyEffects& result);

}  // namespace lindley

#ifndef LINDLEY_PRECOMPILED
#include "lindley/predict/study_effects.ipp"
#endif
