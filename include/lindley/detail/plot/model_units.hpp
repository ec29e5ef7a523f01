// What figures and reports show of a model: its parameters' units, such as "log rt", and its leading factors.
#pragma once

#include <string>
#include <vector>

#include "lindley/core/config.hpp"
#include "lindley/model/model.hpp"
#include "lindley/predict/model_draws.hpp"

namespace lindley::detail {

// Each is empty where the model does not tell, as for the parameters of a user's own curve.
LINDLEY_INLINE std::string predictor_unit(const AnyModel& model, int predictor);
LINDLEY_INLINE std::string variable_unit(const AnyModel& model, Index variable);

// "sigma". With several responses, "sigma of rt", or just "rt" for what its main formula predicts.
LINDLEY_INLINE std::string predictor_title(const Design& design, int predictor);

LINDLEY_INLINE std::vector<ModelDraws> draws_of_each_response(const ModelDraws& source);

// Whether each response is the time that a decision took.
LINDLEY_INLINE bool has_decision_times(const AnyModel& model);

// Of a psychometric model.
LINDLEY_INLINE std::string stimulus_name(const AnyModel& model);

// The first factors, as far as their combinations are few enough to show side by side.
LINDLEY_INLINE std::vector<std::string> leading_factors(const Design& design, std::size_t most_combinations);

}  // namespace lindley::detail

#ifndef LINDLEY_PRECOMPILED
#include "lindley/detail/plot/model_units.ipp"
#endif
