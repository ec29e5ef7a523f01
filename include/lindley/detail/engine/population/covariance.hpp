// The covariance of one grouping's effects, and the gradient of their normal prior.
//
// With R the Cholesky factor of the correlations, the covariance is T T', where T = diag(sds) R. Its inverse
// is the precision P = N'N, where N = T^-1. The effects of J levels enter every posterior as
//
//     f = -J log|T| - tr(P M) / 2,    M = sum over levels of u u',
//
// or as something with the same derivatives in P. Whoever handles the grouping sets J and M. Then
//
//     df/dT = N' (N M N' - J I),    df/dsd_i = sum_j R_ij df/dT_ij,    df/dR_ij = sd_i df/dT_ij.
#pragma once

#include <span>
#include <vector>

#include "lindley/core/matrix.hpp"
#include "lindley/core/random.hpp"
#include "lindley/formula/design.hpp"

namespace lindley::detail {

// Working from P is as regular near an SD of zero as scaling by the covariance's factor, because a Cholesky
// factorisation is unharmed by the scale of a row, and it spares each level two matrix products.
class Covariance {
 public:
  LINDLEY_INLINE Covariance(std::vector<Grouping::Block> blocks, std::vector<double> lkj_shapes);

  // Returns the log density of the free correlations, less `log_constant`.
  LINDLEY_INLINE double set(const double* sds, const double* free_correlations);
  // Adds to the SDs' derivatives, and sets those of the free correlations.
  LINDLEY_INLINE void pull_back(double* sd_derivatives, double* correlation_derivatives);

  [[nodiscard]] LINDLEY_INLINE double log_constant() const;
  LINDLEY_INLINE void write_correlations(double* correlations) const;
  // False unless the correlations are those of a positive definite matrix.
  [[nodiscard]] LINDLEY_INLINE bool to_free(const double* correlations, double* free_correlations) const;
  LINDLEY_INLINE void draw_free(Rng& rng, double* free_correlations) const;

  [[nodiscard]] const Vector& sds() const { return sds_; }
  [[nodiscard]] const Matrix& correlation_root() const { return root_; }  // lower triangular
  [[nodiscard]] const Matrix& precision() const { return precision_; }
  [[nodiscard]] double log_scale() const { return log_scale_; }  // log|T|

  double levels = 0;    // J
  Matrix moments;       // M, with both its triangles
  Matrix more_moments;  // added to M by a term that corrects the normal prior; empty if there is none

 private:
  std::vector<Grouping::Block> blocks_;
  std::vector<double> lkj_shapes_;
  Vector sds_;
  Matrix root_;          // R
  Matrix inverse_root_;  // N
  Matrix precision_;     // P
  Matrix work_;
  Matrix root_derivatives_;
  double log_scale_ = 0;
};

}  // namespace lindley::detail

#ifndef LINDLEY_PRECOMPILED
#include "lindley/detail/engine/population/covariance.ipp"
#endif
