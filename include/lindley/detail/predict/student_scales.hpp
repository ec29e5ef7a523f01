// Averages over effects with a t distribution, as a mixture of normal ones.
//
// With v degrees of freedom and a = v / 2, they are normal effects times  s = exp(-x / 2),  where x has a
// density proportional to  exp(a (x - exp(x) + 1)).  That is smooth, and nearly standard normal in  z = x
// sqrt(a),  so the trapezoidal rule in z converges geometrically.
#pragma once

#include <vector>

#include "lindley/detail/predict/quadrature.hpp"

namespace lindley::detail {

struct ScaleNode {
  std::vector<Vector> scales{};  // for each grouping, s in each draw; empty if its effects are normal
  Vector weights{};              // in each draw
};

// `degrees` is as `scales`. There are no nodes if all effects are normal.
LINDLEY_INLINE std::vector<ScaleNode> student_scale_nodes(const std::vector<Vector>& degrees);

// Scales that are rarely passed, at which a normal rule is hardest pressed.
LINDLEY_INLINE std::vector<Vector> wide_student_scales(std::vector<Vector> degrees);

// A t distribution's tails are so heavy that a function which grows faster than a line has no mean.
LINDLEY_INLINE bool grows_faster_than_linearly(const NormalIntegral& integral);

}  // namespace lindley::detail

#ifndef LINDLEY_PRECOMPILED
#include "lindley/detail/predict/student_scales.ipp"
#endif
