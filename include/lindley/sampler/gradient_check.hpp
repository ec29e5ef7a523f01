// Compares a density's gradient with finite differences.
#pragma once

#include "lindley/core/sheet.hpp"
#include "lindley/sampler/density_target.hpp"

namespace lindley {

struct GradientCheck {
  Vector gradient{};
  Vector differences{};
  Vector errors{};  // relative to the larger of 1 and the difference; infinite where either is not finite
  double largest_error = 0;

  [[nodiscard]] bool passed(double tolerance = 1e-5) const { return largest_error <= tolerance; }
};

LINDLEY_INLINE GradientCheck check_gradient(Target& target, const Vector& position);

template <LogDensity Density>
GradientCheck check_gradient(const Density& density, const Vector& position) {
  return check_gradient(*target_of(density), position);
}

LINDLEY_INLINE Sheet tabulate(const GradientCheck& check);

}  // namespace lindley

#ifndef LINDLEY_PRECOMPILED
#include "lindley/sampler/gradient_check.ipp"
#endif
