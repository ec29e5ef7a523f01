// The version, and the switch between the header-only and the precompiled library.
#pragma once

#include <cstddef>
#include <limits>
#include <string_view>

#if defined(__FAST_MATH__) || (defined(__FINITE_MATH_ONLY__) && __FINITE_MATH_ONLY__)
#error "lindley needs NaN and infinity to detect numerical trouble: compile without -ffast-math"
#endif

// Marks the bodies in .ipp files, which a header includes unless they are compiled separately.
#ifdef LINDLEY_PRECOMPILED
#define LINDLEY_INLINE
#else
#define LINDLEY_INLINE inline
#endif

namespace lindley {

inline constexpr std::string_view version = "0.1.0";

using Index = std::ptrdiff_t;

inline constexpr double infinity = std::numeric_limits<double>::infinity();
inline constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();

}  // namespace lindley
