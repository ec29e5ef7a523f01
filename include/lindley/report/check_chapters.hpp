// The chapters of a report that judge a fit: the verdict at its head, and the checks in full.
#pragma once

#include <string>

#include "lindley/core/config.hpp"
#include "lindley/model/fit.hpp"
#include "lindley/report/document.hpp"

namespace lindley::detail {

LINDLEY_INLINE Chapter verdict_chapter(const Fit& fit);

LINDLEY_INLINE Section convergence_section(const Fit& fit);
LINDLEY_INLINE Section population_check_section(const Fit& fit, double level, int threads);
LINDLEY_INLINE Section participant_check_section(const Fit& fit, double level,
                                                 int threads);  // needs a grouping
LINDLEY_INLINE Section prior_influence_section(const Fit& fit, int threads);

}  // namespace lindley::detail

#ifndef LINDLEY_PRECOMPILED
#include "lindley/report/check_chapters.ipp"
#endif
