// The chapters of a report that need no draws: the data, the model and the priors.
#pragma once

#include <string>
#include <vector>

#include "lindley/core/config.hpp"
#include "lindley/model/model.hpp"
#include "lindley/report/document.hpp"

namespace lindley::detail {

LINDLEY_INLINE Chapter data_chapter(const AnyModel& model);
LINDLEY_INLINE Chapter model_chapter(const AnyModel& model);
LINDLEY_INLINE Chapter priors_chapter(const AnyModel& model);

LINDLEY_INLINE bool counts_successes(const AnyModel& model);

// The first factors, as far as their combinations are few enough to show side by side.
LINDLEY_INLINE std::vector<std::string> leading_factors(const Design& design, std::size_t most_cells);

// "1,440 rows from 30 levels of subject and 24 levels of item".
LINDLEY_INLINE std::string sample_phrase(const Design& design);

}  // namespace lindley::detail

#ifndef LINDLEY_PRECOMPILED
#include "lindley/report/model_chapters.ipp"
#endif
