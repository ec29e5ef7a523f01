// Outcomes of the response itself: its mean, its median, new observations, and the probability of a value.
#pragma once

#include <string>

#include "lindley/detail/outcome/outcome_cases.hpp"
#include "lindley/detail/outcome/response_scale.hpp"
#include "lindley/model/model.hpp"

namespace lindley::detail {

// The mean, the median, an observation or the log likelihood.
LINDLEY_INLINE OutcomeFunction response_function(const AnyModel& model, Outcome::Kind kind);

// An Error where the response has a density, not a probability.
LINDLEY_INLINE OutcomeFunction probability_function(const AnyModel& model, const ResponseValue& value);

LINDLEY_INLINE OutcomeFunction decision_probability_function(const AnyModel& model, const std::string& label);
LINDLEY_INLINE OutcomeFunction new_decision_function(const AnyModel& model);

}  // namespace lindley::detail

#ifndef LINDLEY_PRECOMPILED
#include "lindley/detail/outcome/response_outcomes.ipp"
#endif
