// The sections of a report that ask whether the model suits its data, and its priors the data.
#pragma once

#include <optional>
#include <vector>

#include "lindley/core/config.hpp"
#include "lindley/model/fit.hpp"
#include "lindley/predict/checks.hpp"
#include "lindley/predict/decision_checks.hpp"
#include "lindley/report/document.hpp"
#include "lindley/report/report_options.hpp"

namespace lindley::detail {

struct ModelCheck {
  Section section{};
  std::vector<Problem> problems{};  // for the verdict
};

// The first two are of one response.
LINDLEY_INLINE ModelCheck check_of_whole_sample(const ModelDraws& source, const ReportOptions& options);
LINDLEY_INLINE ModelCheck check_of_participants(const ModelDraws& source,
                                                const ReportOptions& options);  // needs a grouping
LINDLEY_INLINE ModelCheck check_of_priors(const Fit& fit, const ReportOptions& options);

// The checks that those sections show. A model with no factor and no stimulus has none by condition.
LINDLEY_INLINE PredictiveCheck overall_check(const ModelDraws& source, double level, int threads);
LINDLEY_INLINE std::optional<PredictiveCheck> condition_check(const ModelDraws& source, double level,
                                                              int threads);
LINDLEY_INLINE PredictiveCheck each_participant_check(const ModelDraws& source, double level, int threads);

LINDLEY_INLINE DecisionCheck decisions_check(const ModelDraws& source, double level, int threads);
LINDLEY_INLINE Figure replicates_figure(const ModelDraws& source, int threads);

}  // namespace lindley::detail

#ifndef LINDLEY_PRECOMPILED
#include "lindley/detail/report/model_checks.ipp"
#endif
