// The estimates that only some models have: studies, smooths, categories, components and states.
#pragma once

#include <vector>

#include "lindley/core/config.hpp"
#include "lindley/detail/report/comparison_words.hpp"
#include "lindley/predict/model_draws.hpp"
#include "lindley/report/document.hpp"
#include "lindley/report/report_options.hpp"

namespace lindley::detail {

// Both are of one response. These come before its effects, and add to the findings that could lead the
// report.
LINDLEY_INLINE std::vector<Section> leading_sections(const ModelDraws& source, const ReportOptions& options,
                                                     std::vector<Finding>& findings);

// What the model says of its trials: their components and their states.
LINDLEY_INLINE std::vector<Section> process_sections(const ModelDraws& source, const ReportOptions& options);

}  // namespace lindley::detail

#ifndef LINDLEY_PRECOMPILED
#include "lindley/detail/report/special_sections.ipp"
#endif
