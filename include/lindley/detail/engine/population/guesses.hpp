// Rough values and scales of the population parameters, from the data's scale and the priors.
#pragma once

#include <vector>

#include "lindley/model/model.hpp"

namespace lindley::detail {

struct Guess {
  double value = 0;  // strictly within the parameter's bounds, unless it is a constant
  double scale = 1;
};

struct Guesses {
  std::vector<Guess> coefficients{};  // with intercepts centred
  std::vector<Guess> scalars{};
  std::vector<Guess> sds{};            // in the order of a draw
  std::vector<double> input_scales{};  // of the predictors, then of the scalars

  // For the search for modes.
  std::vector<Guess> coefficients_by_data{};  // without regard to their priors
  std::vector<double> large_sds{};            // which would absorb any conflict between priors and data
  double conflict = 0;                        // the largest in the first predictor, in its units
};

LINDLEY_INLINE Guesses guess_parameters(const AnyModel& model);

}  // namespace lindley::detail

#ifndef LINDLEY_PRECOMPILED
#include "lindley/detail/engine/population/guesses.ipp"
#endif
