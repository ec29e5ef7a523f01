#pragma once

#include "lindley/core/vectors.hpp"

#include <algorithm>

namespace lindley::detail {

template <std::floating_point Number>
auto as_eigen(Numbers<Number> values) {
  using Mapped = std::conditional_t<std::is_const_v<Number>, const Vector, Vector>;
  return Eigen::Map<Mapped>(values.data(), std::ssize(values));
}

// Eigen's plain `sum` starts at the first aligned number, so its rounding would depend on the address.
LINDLEY_INLINE double total(Numbers<const double> values) { return sum_of_deviations(values, 0); }

LINDLEY_INLINE double dot(Numbers<const double> left, Numbers<const double> right) {
  return as_eigen(left).dot(as_eigen(right));
}

LINDLEY_INLINE double sum_of_deviations(Numbers<const double> values, double centre) {
  return (as_eigen(values).array() - centre).sum();
}

LINDLEY_INLINE double sum_of_squared_deviations(Numbers<const double> values, double centre) {
  return (as_eigen(values).array() - centre).square().sum();
}

LINDLEY_INLINE double smallest_of(Numbers<const double> values) { return as_eigen(values).minCoeff(); }

LINDLEY_INLINE double largest_of(Numbers<const double> values) { return as_eigen(values).maxCoeff(); }

LINDLEY_INLINE void shift(Numbers<double> values, double amount) { as_eigen(values).array() += amount; }

LINDLEY_INLINE void scale(Numbers<double> values, double factor) { as_eigen(values) *= factor; }

LINDLEY_INLINE void add_scaled(Numbers<double> target, double factor, Numbers<const double> values) {
  as_eigen(target) += factor * as_eigen(values);
}

LINDLEY_INLINE void multiply_each(Numbers<double> target, Numbers<const double> factors) {
  as_eigen(target).array() *= as_eigen(factors).array();
}

LINDLEY_INLINE void assign(Numbers<double> target, Numbers<const double> values) {
  eigen_assert(target.size() == values.size());
  std::copy_n(values.data(), values.size(), target.data());
}

LINDLEY_INLINE Vector copy_of(Numbers<const double> values) {
  Vector result(std::ssize(values));
  assign(result, values);
  return result;
}

LINDLEY_INLINE Vector scaled(Numbers<const double> values, double factor) {
  Vector result = copy_of(values);
  scale(result, factor);
  return result;
}

LINDLEY_INLINE Vector difference(Numbers<const double> left, Numbers<const double> right) {
  Vector result = copy_of(left);
  add_scaled(result, -1, right);
  return result;
}

}  // namespace lindley::detail
