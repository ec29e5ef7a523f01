// The model of visual working memory with swap errors, of Bays, Catalao and Husain (2009).
#pragma once

#include "lindley/family/family.hpp"

namespace lindley {

// mu, kappa (log link), memory and swap (logit links). The response y is the error from the target, and a
// row's `columns` are the angles x_j of its n non-targets from the target, NaN where it has fewer. With f the
// von Mises density of concentration kappa, the density is
//   memory ((1 - swap) f(y - mu) + swap / n sum f(y - x_j)) + (1 - memory) / (2 pi),
// and swap counts as 0 where n is. The mean and median are the circular ones.
struct SwapMixture {
  Link link = Link::tan_half;  // of mu; or identity

  static constexpr int most_non_targets = 12;

  [[nodiscard]] LINDLEY_INLINE AnyFamily erase() const;
};

}  // namespace lindley

#ifndef LINDLEY_PRECOMPILED
#include "lindley/family/swap_mixture.ipp"
#endif
