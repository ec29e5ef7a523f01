// What each term of a model does, as comparisons of marginal means, which no coding of a factor changes.
#pragma once

#include <string>
#include <vector>

#include "lindley/core/config.hpp"
#include "lindley/detail/report/reading.hpp"
#include "lindley/predict/estimates.hpp"
#include "lindley/predict/model_draws.hpp"

namespace lindley::detail {

// From one value of a variable to another.
struct Step {
  std::string variable{};
  std::string from{};
  std::string to{};
  std::string increase{};  // of a covariate that enters as a straight line, from its mean; otherwise empty
};

struct Comparison {
  std::vector<Step> steps{};  // several in an interaction
  std::string within{};       // of a simple effect: "task b"
  std::string setting{};      // of the variables with which it interacts: "averaged over task"
  std::string moderator{};    // of a simple effect: "task"
};

// A comparison of two levels runs from the lower to the higher, and so does an interaction's last step.
struct Comparisons {
  std::vector<Comparison> rows{};
  Estimates estimates{};  // one for each row
};

struct PredictorEffects {
  Reading reading{};
  Comparisons levels{};                // main and simple effects
  Comparisons interactions{};          // differences of differences of the linear predictor
  std::vector<std::string> crowded{};  // factors with too many levels to compare
};

LINDLEY_INLINE PredictorEffects effects_of_predictor(const ModelDraws& source, int predictor, double level,
                                                     int threads);

}  // namespace lindley::detail

#ifndef LINDLEY_PRECOMPILED
#include "lindley/detail/report/comparisons.ipp"
#endif
