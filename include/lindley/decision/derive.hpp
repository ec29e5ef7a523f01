// Quantities computed from draws by an expression.
#pragma once

#include <string_view>

#include "lindley/draws/draws.hpp"
#include "lindley/expression/expression.hpp"

namespace lindley {

// Names are those of the draws, such as `x:gB` and `r_s[7,x]`; the `b_` is optional. A condition gives 0 or 1
// in each draw. A result that is undefined in any draw is an error.
LINDLEY_INLINE Quantity derive(const Draws& draws, std::string_view expression);
LINDLEY_INLINE Quantity derive(const Draws& draws, const Expression& expression);

namespace detail {

inline constexpr Syntax syntax_of_draws{.single_equals = true, .colons_in_names = true};

}  // namespace detail
}  // namespace lindley

#ifndef LINDLEY_PRECOMPILED
#include "lindley/decision/derive.ipp"
#endif
