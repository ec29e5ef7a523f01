#pragma once

#include "lindley/family/response_terms.hpp"

#include "lindley/core/error.hpp"

namespace lindley {

LINDLEY_INLINE AnyFamily family_for(const AnyFamily& family, const FamilyUse& use) {
  if (use.changes_density()) throw Error("weights(), se(), cens() and trunc() are not supported");
  return family.adapt ? family.adapt(use) : family;
}

}  // namespace lindley
