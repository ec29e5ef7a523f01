// The categorical family, for categories that have no order.
#pragma once

#include "lindley/family/family.hpp"

namespace lindley {

// The first category is the reference. Each other has a parameter, "mu" and its label, which is its log odds
// against the reference. Responses count the categories from 1.
struct Categorical {
  Link link = Link::logit;
  int categories = 0;  // 0 for those of the response; otherwise they are the numbers from 1 to this

  LINDLEY_INLINE static Categorical from(const FamilySpec& spec);
  [[nodiscard]] LINDLEY_INLINE AnyFamily erase() const;
};

}  // namespace lindley

#ifndef LINDLEY_PRECOMPILED
#include "lindley/family/categorical.ipp"
#endif
