// The scales of a model's response, predictors and coefficients.
#pragma once

#include "lindley/decision/scale.hpp"
#include "lindley/model/model.hpp"

namespace lindley {

// Of the response as the formula has it, whatever the family.
LINDLEY_INLINE Scale scale_of_response(const AnyModel& model);

// Of the linear predictor of one of the design's predictors, or of any other input of the likelihood.
LINDLEY_INLINE Scale scale_of_predictor(const AnyModel& model, int input);

// Of a coefficient or a group effect: that of its predictor, as a value, a difference or an interaction.
LINDLEY_INLINE Scale scale_of_column(const AnyModel& model, const DesignColumn& column);

namespace detail {

// Of an expression in the data's columns. A derived logarithm or logit, however it was then centred or
// scaled, stands for the measure that it was taken of. Any other derived column, such as 1000 / rt, is its
// own measure.
LINDLEY_INLINE Scale scale_through_derivations(Expression expression, const Table& data);

// Of one of the family's parameters, on the scale of its link or on its natural one.
LINDLEY_INLINE Scale scale_of_parameter(const AnyModel& model, std::size_t parameter, bool on_link_scale);

// Of a psychometric function's stimulus, and so of its threshold.
LINDLEY_INLINE Scale scale_of_stimulus(const AnyModel& model);

// False if the main formula predicts something else: a drift, a category's log odds, or a typed parameter.
LINDLEY_INLINE bool locates_response(const AnyModel& model);

// Whether mu is the mean of the logarithm of the response, less any shift.
LINDLEY_INLINE bool is_mean_of_logs(const AnyModel& model);

}  // namespace detail

}  // namespace lindley

#ifndef LINDLEY_PRECOMPILED
#include "lindley/predict/scales.ipp"
#endif
