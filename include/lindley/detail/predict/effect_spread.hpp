// The distribution of a grouping's effects, in all draws at once.
#pragma once

#include <cmath>

#include "lindley/core/random.hpp"
#include "lindley/detail/linalg/triangles.hpp"
#include "lindley/detail/predict/normal_noise.hpp"
#include "lindley/predict/model_draws.hpp"

namespace lindley::detail {

// A lower triangle for each draw is a matrix with a row for each draw, and its entries at `triangle_at`.

// Cholesky factors in place. A singular direction gives a column of zeros.
inline void factor_triangles(Matrix& triangles, Index size) {
  const auto entry = [&](Index s, Index i, Index j) -> double& { return triangles(s, triangle_at(i, j)); };
  factorise_triangles<double>(triangles.rows(), size, entry, entry, [](double rest, double whole) {
    return rest > 1e-14 * whole ? 1 / std::sqrt(rest) : 0;
  });
  for (Index i = 0; i < size; ++i) {
    for (double& diagonal : triangles.col(triangle_at(i, i))) diagonal = diagonal > 0 ? 1 / diagonal : 0;
  }
}

// The Cholesky factors of the effects' covariance, or of their scale matrix if they have a t distribution.
inline Matrix effect_factors(const ModelDraws& source, Index grouping) {
  const Matrix& values = source.draws().values();
  const Variables::Group& group = source.model().variables().groups[grouping];
  const Index effects = group.size;
  Matrix factors = Matrix::Zero(values.rows(), triangle_at(effects, 0));
  Index correlation = group.correlations;
  for (const auto [first, size] : source.design().groupings()[grouping].blocks) {
    for (Index i = first; i < first + size; ++i) {
      for (Index j = first; j <= i; ++j) {
        auto entry = factors.col(triangle_at(i, j)).array();
        entry = values.col(group.sd(i)).array() * values.col(group.sd(j)).array();
        if (j < i) entry *= values.col(correlation++).array();
      }
    }
  }
  factor_triangles(factors, effects);
  return factors;
}

// For each draw, one normal vector with the covariance of its factor.
inline Matrix draw_with_factors(const Matrix& factors, Index size, Rng& rng) {
  Matrix result = Matrix::Zero(factors.rows(), size);
  Vector noise(factors.rows());
  for (Index j = 0; j < size; ++j) {
    fill_with_normals(rng, noise.data(), noise.size());
    for (Index i = j; i < size; ++i) result.col(i) += factors.col(triangle_at(i, j)).cwiseProduct(noise);
  }
  return result;
}

// Each draw's degrees of freedom; empty if the effects are normal.
inline Vector effect_degrees(const ModelDraws& source, Index grouping) {
  if (!source.design().groupings()[grouping].is_student) return {};
  const AnyModel& model = source.model();
  return source.draws().values().col(model.variables().scalars +
                                     model.priors().scalar_for(ModelParameter::Use::degrees, grouping));
}

// A t vector is a normal one times one of these.
inline Vector draw_student_scales(Vector degrees, Rng& rng) {
  for (double& value : degrees) value = std::sqrt(value / (2 * rng.gamma(value / 2)));
  return degrees;
}

// The effects of a new level for each row of the factors.
inline Matrix draw_effects(const Matrix& factors, const Vector& degrees, Index size, Rng& rng) {
  Matrix effects = draw_with_factors(factors, size, rng);
  if (degrees.size() > 0) effects.array().colwise() *= draw_student_scales(degrees, rng).array();
  return effects;
}

}  // namespace lindley::detail
