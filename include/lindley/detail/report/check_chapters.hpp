// The section of a report on the sampler: its settings, and the checks of its draws.
#pragma once

#include <string>
#include <vector>

#include "lindley/core/config.hpp"
#include "lindley/model/fit.hpp"
#include "lindley/report/document.hpp"

namespace lindley::detail {

// What the section needs of any fit.
struct SamplingFacts {
  const Run& run;
  const SamplerOptions& settings;
  const std::vector<Problem>& problems;
  const DrawsSummary& parameters;  // without any group effects
  std::vector<std::string> constants{};
  bool has_group_effects = false;
  bool integrates_effects = false;
};

// Without figures.
LINDLEY_INLINE Section sampler_section(const SamplingFacts& facts);
LINDLEY_INLINE Section convergence_section(const Fit& fit);

}  // namespace lindley::detail

#ifndef LINDLEY_PRECOMPILED
#include "lindley/detail/report/check_chapters.ipp"
#endif
