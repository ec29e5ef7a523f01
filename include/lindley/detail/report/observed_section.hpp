// The section of a report that shows one response as it was observed.
#pragma once

#include <string>
#include <vector>

#include "lindley/core/config.hpp"
#include "lindley/model/model.hpp"
#include "lindley/report/document.hpp"

namespace lindley::detail {

LINDLEY_INLINE Section response_section(const AnyModel& model);

// Its figures. The first of `by` counts, and by default the first factor.
LINDLEY_INLINE Figure distribution_figure(const AnyModel& model, std::vector<std::string> by);
LINDLEY_INLINE Figure observed_means_figure(const AnyModel& model, std::vector<std::string> by);

}  // namespace lindley::detail

#ifndef LINDLEY_PRECOMPILED
#include "lindley/detail/report/observed_section.ipp"
#endif
