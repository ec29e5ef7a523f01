// Adds up a family's density over all responses, to learn whether it is normalised.
#pragma once

#include <span>

#include "lindley/family/kernel.hpp"

namespace lindley::detail {

struct TotalProbability {
  double value = 0;  // infinite where a tail has no end
  double error = 0;  // a rough bound; infinite where the responses are too widely spread to add up
};

// Of one row, whose response, weight and censoring are ignored, from `lowest` up. `landmarks` show where the
// mass is: responses that are sorted, distinct and possible. There must be at least one.
LINDLEY_INLINE TotalProbability total_probability(const Likelihood& likelihood, const BaseMeasure& measure,
                                                  const Observation& row, Predictors predictors,
                                                  std::span<const double> landmarks, double lowest);

}  // namespace lindley::detail

#ifndef LINDLEY_PRECOMPILED
#include "lindley/detail/family/total_probability.ipp"
#endif
