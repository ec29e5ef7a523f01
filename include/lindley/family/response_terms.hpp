// A family as one model uses it: with the parameters that its formulas ask for, and with weights, standard
// errors, censoring and truncation.
#pragma once

#include "lindley/family/family.hpp"

namespace lindley {

// The result keeps the family's `spec`. A use that the family cannot serve is an Error.
LINDLEY_INLINE AnyFamily family_for(const AnyFamily& family, const FamilyUse& use);

namespace detail {

// For a family that `applies_response_terms` itself.
LINDLEY_INLINE AnyFamily with_weights(AnyFamily family);

}  // namespace detail
}  // namespace lindley

#ifndef LINDLEY_PRECOMPILED
#include "lindley/family/response_terms.ipp"
#endif
