// The location and scale of a proposal, fitted to draws.
#pragma once

#include "lindley/core/matrix.hpp"

namespace lindley::detail {

// An affine map from standardised coordinates to a posterior's. A dense covariance fitted to n draws in d
// dimensions loses about d^2 / 4n nats, so it is dense only in the leading coordinates.
class AffineProposal {
 public:
  // `positions` has a column for each draw. Past the `dense` ones, coordinates are near a standard normal.
  LINDLEY_INLINE AffineProposal(const Matrix& positions, Index dense);

  [[nodiscard]] const Vector& centre() const { return centre_; }
  [[nodiscard]] double log_volume() const { return log_volume_; }
  [[nodiscard]] LINDLEY_INLINE Vector position(const Vector& standardised) const;
  [[nodiscard]] LINDLEY_INLINE Vector standardised(const Vector& position) const;

 private:
  Vector centre_;
  Vector scales_;
  Matrix root_;  // of the leading correlations
  double log_volume_ = 0;
};

}  // namespace lindley::detail

#ifndef LINDLEY_PRECOMPILED
#include "lindley/evidence/proposal.ipp"
#endif
