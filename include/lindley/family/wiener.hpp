// The diffusion model of a choice between two responses, as `time | dec(response)`.
#pragma once

#include "lindley/family/family.hpp"

namespace lindley {

// mu, the drift towards the upper boundary, which is decision 1; bs (log), the boundaries' separation; ndt
// (log), the non-decision time; and bias (logit), the start as a share of the way up. With drift variability,
// or a formula for it, sv (log) is the drift's SD across trials.
struct Wiener {
  bool drift_variability = false;

  LINDLEY_INLINE static Wiener from(const FamilySpec& spec);
  [[nodiscard]] LINDLEY_INLINE AnyFamily erase() const;
};

}  // namespace lindley

#ifndef LINDLEY_PRECOMPILED
#include "lindley/family/wiener.ipp"
#endif
