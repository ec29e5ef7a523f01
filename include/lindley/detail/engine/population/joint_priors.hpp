// Scalars that are constrained together, from free numbers x, with their prior and its Jacobian.
//
// Shares are  z = softmax(x, 0).  Under Dirichlet(a) they add  sum a_k log z_k - log B(a),  and with g the
// derivatives of all else in z, the derivative in x_k is  z_k (g_k - z'g - sum a) + a_k.
//
// Correlations are  R = L L'  for the factor L of linalg/correlation.hpp. Derivatives G in R's lower triangle
// are (G + G') L  in L.
#pragma once

#include <span>
#include <vector>

#include "lindley/core/matrix.hpp"
#include "lindley/core/random.hpp"

namespace lindley::detail {

// Each function takes the set's own stretch of a vector, and works in place.
class JointPrior {
 public:
  enum class Kind { shares, correlations };

  // `numbers` are Dirichlet's, or LKJ's shape.
  LINDLEY_INLINE JointPrior(Kind kind, Index count, std::vector<double> numbers);

  // The last share has no free number, which stays 0.
  [[nodiscard]] Index free_count() const { return kind_ == Kind::shares ? count_ - 1 : count_; }

  // From free numbers to values. Returns the normalised log density of the former.
  LINDLEY_INLINE double constrain(double* values) const;
  LINDLEY_INLINE void pull_back(const double* values, double* derivatives) const;
  // Not finite for impossible values.
  LINDLEY_INLINE void unconstrain(double* values) const;
  LINDLEY_INLINE void draw(Rng& rng, double* values) const;
  // Of the values themselves, up to a constant.
  [[nodiscard]] LINDLEY_INLINE double stated_log_density(const double* values) const;

 private:
  [[nodiscard]] LINDLEY_INLINE Matrix factor_of(const double* correlations) const;

  Kind kind_;
  Index count_;
  std::vector<double> numbers_;
  Index size_ = 1;  // of the correlations' matrix
  double log_constant_ = 0;
};

}  // namespace lindley::detail

#ifndef LINDLEY_PRECOMPILED
#include "lindley/detail/engine/population/joint_priors.ipp"
#endif
