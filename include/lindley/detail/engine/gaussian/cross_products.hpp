// The sufficient statistics of a normal model with one sigma, or with known standard errors.
#pragma once

#include <span>

#include "lindley/detail/engine/population/population.hpp"
#include "lindley/detail/engine/transport/information.hpp"

namespace lindley::detail {

// Rows count by their weight over their squared standard error. With W the design and r the residuals at
// `origin`, the residual sum of squares at origin + d is r'r - 2 d'W'r + d'W'W d. Measuring from a good guess
// keeps the digits of responses far from zero.
struct CrossProducts {
  Vector origin{};
  double squares = 0;    // r'r
  Vector scores{};       // W'r
  Matrix fixed{};        // W'W among the coefficients
  Information groups{};  // the rest of W'W
  double rows = 0;
  double log_jacobian = 0;  // of taking logs of the responses, and of dividing by their standard errors
  bool has_sigma = true;    // otherwise it is 1

  // Subtracts W'W d, leaving out the primary grouping's rows and columns.
  LINDLEY_INLINE void subtract_outer_product(const Vector& d, Vector& result, std::span<Lanes> work) const;
};

LINDLEY_INLINE CrossProducts cross_products(const Population& population);

}  // namespace lindley::detail

#ifndef LINDLEY_PRECOMPILED
#include "lindley/detail/engine/gaussian/cross_products.ipp"
#endif
