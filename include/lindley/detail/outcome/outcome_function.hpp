// Finds the function of any outcome, and combines outcomes in expressions.
#pragma once

#include <string>
#include <vector>

#include "lindley/detail/outcome/outcome_cases.hpp"
#include "lindley/model/model.hpp"
#include "lindley/predict/scales.hpp"

namespace lindley::detail {

LINDLEY_INLINE OutcomeFunction outcome_function(const AnyModel& model, const Outcome& outcome);

struct LabelledOutcome {
  std::string category{};  // empty unless it is one of `Outcome::probabilities`
  Outcome outcome{};
};

// The probability of each category or decision, if that is the outcome; otherwise the outcome alone.
LINDLEY_INLINE std::vector<LabelledOutcome> separate_outcomes(const AnyModel& model, const Outcome& outcome);

}  // namespace lindley::detail

#ifndef LINDLEY_PRECOMPILED
#include "lindley/detail/outcome/outcome_function.ipp"
#endif
