// The centre and shape of one mode, in a target's leading coordinates.
#pragma once

#include <span>

#include "lindley/detail/sampler/archive.hpp"
#include "lindley/detail/sampler/metric.hpp"

namespace lindley::detail {

// A position is  centre + shape * standardised.  Coordinates beyond the centre's are left alone.
struct Ellipsoid {
  Vector centre{};
  Whitening shape{};

  [[nodiscard]] LINDLEY_INLINE Vector standardised(const Vector& position) const;
  LINDLEY_INLINE void place(const Vector& standardised, Vector& position) const;
  [[nodiscard]] LINDLEY_INLINE double log_volume() const;
  [[nodiscard]] LINDLEY_INLINE double spread(Index coordinate) const;
  // Whether a position is within four spreads of the centre in every coordinate.
  [[nodiscard]] LINDLEY_INLINE bool reaches(const Vector& position) const;

  LINDLEY_INLINE void exchange(StateArchive& archive, Index size);
};

// The log of each mode's share in a position, as in an even mixture of Student's t. The shares add up to 1,
// so they split any density into parts, whatever the ellipsoids are.
LINDLEY_INLINE Vector log_shares(std::span<const Ellipsoid> modes, const Vector& position);

}  // namespace lindley::detail

#ifndef LINDLEY_PRECOMPILED
#include "lindley/detail/sampler/ellipsoid.ipp"
#endif
