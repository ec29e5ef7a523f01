// Zero-inflated, hurdle and zero-one-inflated forms of any family, a user's too. Their own parameters follow
// the family's, and have a logit link.
#pragma once

#include <string>

#include "lindley/family/erase.hpp"

namespace lindley {

enum class Inflation { zero, hurdle, zero_and_one };

LINDLEY_INLINE AnyFamily inflate(const AnyFamily& family, Inflation form);

template <Family F, Inflation Form>
struct Inflated {
  F family{};

  [[nodiscard]] AnyFamily erase() const { return inflate(erase_family(family), Form); }
};

// With probability zi the response is zero. Otherwise it comes from the family, which may give a zero too.
template <Family F>
using ZeroInflated = Inflated<F, Inflation::zero>;

// With probability hu the response is zero. Otherwise it is one of the family's other responses.
template <Family F>
using Hurdle = Inflated<F, Inflation::hurdle>;

// With probability zoi the response is 0 or 1, and then it is 1 with probability coi.
template <Family F>
using ZeroOneInflated = Inflated<F, Inflation::zero_and_one>;

namespace detail {

LINDLEY_INLINE std::string inflation_prefix(Inflation form);  // of its families' names

}  // namespace detail
}  // namespace lindley

#ifndef LINDLEY_PRECOMPILED
#include "lindley/family/inflated.ipp"
#endif
