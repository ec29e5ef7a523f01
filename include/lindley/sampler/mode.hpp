// Finds a target's mode and its curvature, for starting points and the first metric.
#pragma once

#include <optional>
#include <vector>

#include "lindley/sampler/target.hpp"

namespace lindley {

struct ClimbOptions {
  int iterations = 100;
  std::vector<Index> fixed{};  // coordinates that keep their values
  double tolerance = 1e-4;     // done when a step gains, and the next promises, less log density than this
};

struct Summit {
  Vector position{};
  double log_density = -infinity;  // not finite if it was not at the start
  bool converged = false;
  Index gradients = 0;
};

// L-BFGS. It never descends, and backs away from where the density is not finite.
LINDLEY_INLINE Summit climb(Target& target, Vector position, const ClimbOptions& options = {});

// Minus the Hessian of the log density in the leading `size` coordinates, from 2 * size gradients.
LINDLEY_INLINE Matrix curvature(Target& target, const Vector& position, Index size);

// The lower Cholesky factor of the inverse of a curvature, which is first repaired unless it is positive
// definite.
LINDLEY_INLINE Matrix covariance_factor(Matrix precision);

// A draw from the normal approximation at `mode`, widened by `spread`. It moves the leading coordinates
// that `factor` covers.
LINDLEY_INLINE Vector scatter(Vector mode, const Matrix& factor, double spread, Rng& rng);

// An overdispersed point around the mode above `position`, unless there is no mode or the density around
// it is far from normal: the mode of a funnel, for one, lies far from its mass.
LINDLEY_INLINE std::optional<Vector> start_near_mode(Target& target, const Vector& position, Rng& rng);

namespace detail {

// The log density, or minus infinity if it or its gradient is not finite.
LINDLEY_INLINE double finite_log_density(Target& target, const Vector& position, Vector& gradient);

// Beyond this size, a dense matrix costs more to learn and apply than it usually saves.
inline constexpr Index largest_automatic_dense_block = 150;
inline constexpr Index largest_dense_block = 500;

}  // namespace detail
}  // namespace lindley

#ifndef LINDLEY_PRECOMPILED
#include "lindley/sampler/mode.ipp"
#endif
