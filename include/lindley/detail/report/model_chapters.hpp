// The chapters of a report that need no draws: the data, the model and the priors.
#pragma once

#include <string>

#include "lindley/core/config.hpp"
#include "lindley/model/model.hpp"
#include "lindley/report/document.hpp"

namespace lindley::detail {

LINDLEY_INLINE Chapter data_chapter(const AnyModel& model);
LINDLEY_INLINE Chapter model_chapter(const AnyModel& model);
LINDLEY_INLINE Chapter priors_chapter(const AnyModel& model);

// Not so in `0 + f + (1 | id)`, whose levels have no intercept for a deviation to add to; nor for a smooth.
LINDLEY_INLINE bool has_total_effects(const AnyModel& model, const std::string& grouping);

// Of the response with this name, which a model of one response needs not give.
LINDLEY_INLINE Figure prior_predictions_figure(const AnyModel& model, const std::string& response);

}  // namespace lindley::detail

#ifndef LINDLEY_PRECOMPILED
#include "lindley/detail/report/model_chapters.ipp"
#endif
