#pragma once

#include "lindley/detail/sampler/ellipsoid.hpp"

#include <algorithm>
#include <cmath>

#include "lindley/core/special.hpp"
#include "lindley/detail/linalg/cholesky.hpp"

namespace lindley::detail {

LINDLEY_INLINE Vector Ellipsoid::standardised(const Vector& position) const {
  const Index dense = shape.factor.rows();
  Vector result = position.head(centre.size()) - centre;
  solve_lower_in_place(shape.factor, result.head(dense));
  for (Index i = dense; i < result.size(); ++i) result[i] /= shape.scales[i - dense];
  return result;
}

LINDLEY_INLINE void Ellipsoid::place(const Vector& standardised, Vector& position) const {
  const Index dense = shape.factor.rows();
  position.head(dense) = centre.head(dense) + shape.factor.lazyProduct(standardised.head(dense));
  for (Index i = dense; i < centre.size(); ++i)
    position[i] = centre[i] + shape.scales[i - dense] * standardised[i];
}

LINDLEY_INLINE double Ellipsoid::log_volume() const {
  const Index dense = shape.factor.rows();
  double total = 0;
  for (Index i = 0; i < centre.size(); ++i)
    total += std::log(i < dense ? shape.factor(i, i) : shape.scales[i - dense]);
  return total;
}

LINDLEY_INLINE double Ellipsoid::spread(Index coordinate) const {
  const Index dense = shape.factor.rows();
  return coordinate < dense ? shape.factor.row(coordinate).norm() : shape.scales[coordinate - dense];
}

LINDLEY_INLINE bool Ellipsoid::reaches(const Vector& position) const {
  for (Index i = 0; i < centre.size(); ++i) {
    if (std::abs(position[i] - centre[i]) > 4 * spread(i)) return false;
  }
  return true;
}

LINDLEY_INLINE void Ellipsoid::exchange(StateArchive& archive, Index size) {
  archive(centre, shape.factor, shape.scales);
  const Index dense = shape.factor.rows();
  StateArchive::require(centre.size() == size && shape.factor.cols() == dense && dense <= size &&
                        dense + shape.scales.size() >= size);
}

LINDLEY_INLINE Vector log_shares(std::span<const Ellipsoid> modes, const Vector& position) {
  Vector shares(std::ssize(modes));
  double total = -infinity;
  for (Index k = 0; k < shares.size(); ++k) {
    const auto size = static_cast<double>(modes[k].centre.size());
    const double degrees = 4 + size;
    shares[k] = -modes[k].log_volume() -
                (degrees + size) / 2 * std::log1p(modes[k].standardised(position).squaredNorm() / degrees);
    total = log_sum_exp(total, shares[k]);
  }
  return shares.array() - total;
}

}  // namespace lindley::detail
