// For many outer effects: the few directions in which standardising them level by level is far off.
//
// Let A be the outer effects' posterior precision once the primary ones are integrated out, and T the map
// from standard normals to outer effects, level by level. B = T'A T is then near the identity, except in such
// directions as each grouping's mean. B is never formed: a product with it is one pass over the information.
#pragma once

#include <span>
#include <vector>

#include "lindley/detail/engine/population/covariance.hpp"
#include "lindley/detail/engine/transport/level_factors.hpp"
#include "lindley/detail/engine/transport/mixing.hpp"

namespace lindley::detail {

// Its vectors hold the outer effects' stretch of a latent vector. It refers to all that it is given.
class OuterPrecision {
 public:
  // One for each of the layout's groups.
  struct Grouping {
    const GroupInformation& given;  // the likelihood's
    const GroupInformation& map;    // T's, whose cross is with outer effects alone
    const LevelFactors& factors;
    const Matrix& precision;
  };

  LINDLEY_INLINE explicit OuterPrecision(std::vector<Grouping> groupings);

  // With B's extreme eigenvectors for its directions, so that M'M is near the inverse of B.
  [[nodiscard]] LINDLEY_INLINE Mixing slow_directions();
  // The right side that gives, level by level, what this one gives when solved with A.
  [[nodiscard]] LINDLEY_INLINE Vector decoupled(const Vector& side, const Mixing& mixing);

 private:
  LINDLEY_INLINE void set_effects(const Vector& z);
  LINDLEY_INLINE Vector transposed_map(Vector& latent);
  LINDLEY_INLINE Vector product(const Vector& z);
  LINDLEY_INLINE Vector side_of_effects();
  LINDLEY_INLINE std::vector<Vector> likely_directions();

  std::vector<Grouping> groupings_;
  std::span<const Grouping> outer_;
  Index first_, size_;
  Vector effects_;  // a latent vector up to the primary effects, whose fixed part is zero
  std::vector<Lanes> work_;
};

}  // namespace lindley::detail

#ifndef LINDLEY_PRECOMPILED
#include "lindley/detail/engine/transport/slow_directions.ipp"
#endif
