// The chapter of a report on the parameters: population, simple and individual effects.
#pragma once

#include "lindley/core/config.hpp"
#include "lindley/model/fit.hpp"
#include "lindley/report/document.hpp"

namespace lindley::detail {

LINDLEY_INLINE Chapter estimates_chapter(const Fit& fit, double level, int threads);

}  // namespace lindley::detail

#ifndef LINDLEY_PRECOMPILED
#include "lindley/report/estimates_chapter.ipp"
#endif
