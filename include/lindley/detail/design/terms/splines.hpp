// Bases of splines in one covariate: bs(), ns() and the thin-plate basis of s().
//
// Each is kept as cubic pieces between its knots, which serve any x, and give slopes too.
#pragma once

#include <span>
#include <vector>

#include "lindley/core/matrix.hpp"
#include "lindley/expression/expression.hpp"

namespace lindley::detail {

struct CubicPieces {
  Vector knots{};  // increasing
  // A column for each function. Each piece has four rows, for the powers of its own coordinate from 0 to 1.
  Matrix coefficients{};
  bool is_natural = false;  // straight beyond the knots; otherwise the outer pieces go on

  [[nodiscard]] Index size() const { return coefficients.cols(); }
  [[nodiscard]] LINDLEY_INLINE double at(Index function, double x, bool slope = false) const;
};

// The functions of R's bs() or ns() for these values, without an intercept.
LINDLEY_INLINE CubicPieces regression_spline(const Expression& call, std::span<const double> x);

// A thin-plate regression spline of `size` functions (Wood 2003). The first size - 2 are wiggly, and scaled
// so that independent coefficients with one SD penalise the integral of the squared second derivative. The
// last two are a line and a constant. With `centred`, the others have a mean of zero over x.
LINDLEY_INLINE CubicPieces thin_plate_spline(const Expression& call, std::span<const double> x, Index size,
                                             bool centred);

}  // namespace lindley::detail

#ifndef LINDLEY_PRECOMPILED
#include "lindley/detail/design/terms/splines.ipp"
#endif
