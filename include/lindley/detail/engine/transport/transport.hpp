// The change of variables from nearly independent standard normals z to group effects u.
//
// A level has the frozen H, C and h of an Approximation, and the live prior precision P. With x all that
// precedes its grouping in the latent vector,
//
//     F F' = (H + P)^-1,    t = F' (h - C (x - centre)),    w = t + z,    u = F w,    log Jacobian = log|F|.
//
// If the log posterior has the derivatives g in u, it has  a = F'g  in z, and gains  -C'F a  in x. It depends
// on P as if the level's second moments were F Y F', where the symmetric Y has, on and below its diagonal,
//
//     Y = (a + w) w' + t a' + I.
//
// The prior gives w w' and the Jacobian I. The rest is the map's own dependence on P; docs/methods.md derives
// it.
#pragma once

#include <memory>
#include <vector>

#include "lindley/detail/engine/transport/approximation.hpp"
#include "lindley/detail/engine/transport/level_factors.hpp"
#include "lindley/detail/engine/transport/sparse_cross.hpp"

namespace lindley::detail {

// Effects are their conditional mean plus a root of their conditional covariance times z, under a frozen
// approximation of the likelihood and the live prior. It is exact for any approximation: a poor one only
// costs speed. It is non-centred where a level's data are weak, and centred where they are strong.
class Transport {
 public:
  // Maps the layout's first `groups`.
  LINDLEY_INLINE Transport(const LatentLayout& layout, Index groups);

  [[nodiscard]] const LatentLayout& layout() const { return layout_; }
  [[nodiscard]] Index dimension() const { return dimension_; }
  [[nodiscard]] const Approximation& approximation() const { return approximation_; }
  LINDLEY_INLINE void set_approximation(Approximation approximation);

  // Sets the point's effects. Returns their log prior with the log Jacobian, and starts their derivatives.
  LINDLEY_INLINE double forward(const double* z, Point& point);
  // After `forward`: the same for the largest grouping alone, from a z that is laid out like its effects.
  LINDLEY_INLINE void move_primary(const double* z, Point& point);
  // Passes the effects' derivatives on to z, to the fixed part and to the covariances' moments.
  LINDLEY_INLINE void pull_back(Point& point, double* z_derivatives);
  // The z of the point's effects.
  LINDLEY_INLINE void invert(const Point& point, double* z);

 private:
  LINDLEY_INLINE double condition(Index group, const Point& point);
  LINDLEY_INLINE void set_effects(Index group, Point& point);
  LINDLEY_INLINE void set_whitened_moments(const LatentLayout::Group& group, const double* derivatives);
  LINDLEY_INLINE void unpad(const Vector& padded, double* z) const;

  const LatentLayout& layout_;
  std::vector<LevelFactors> factors_;
  Index dimension_ = 0;
  Approximation approximation_;
  std::vector<std::optional<SparseCross>> sparse_;  // for each grouping, in place of its C

  // These are laid out like the latent vector.
  Vector shift_;              // x - centre
  Vector means_;              // t
  Vector whitened_;           // w
  Vector noise_derivatives_;  // a

  std::vector<Lanes> whitened_moments_;  // Y
  std::vector<Lanes> work_;
};

}  // namespace lindley::detail

#ifndef LINDLEY_PRECOMPILED
#include "lindley/detail/engine/transport/transport.ipp"
#endif
