// The columns of `poly(x, degree)`.
#pragma once

#include <vector>

#include "lindley/data/table.hpp"
#include "lindley/expression/expression.hpp"

namespace lindley {

inline constexpr int max_polynomial_degree = 10;

namespace detail {

// One frozen expression for each degree from 1 up. As in R, their values in this table are orthonormal, and
// orthogonal to a constant, unless `raw = TRUE` asks for plain powers.
LINDLEY_INLINE std::vector<Expression> polynomial_basis(const Expression& call, const Table& table);

}  // namespace detail
}  // namespace lindley

#ifndef LINDLEY_PRECOMPILED
#include "lindley/formula/polynomials.ipp"
#endif
