#pragma once

#include "lindley/evidence/proposal.hpp"

#include <algorithm>
#include <cmath>
#include <string>

#include "lindley/core/cholesky.hpp"
#include "lindley/core/error.hpp"

namespace lindley::detail {

// James and Stein's rule: of the estimates' spread about their mean, keeps the share that is not noise.
inline void shrink_noisy_estimates(Eigen::Ref<Vector> estimates, double noise_variance) {
  if (estimates.size() < 4) return;
  const double common = estimates.mean();
  const double spread = (estimates.array() - common).square().mean();
  estimates = common + std::max(0.0, 1 - noise_variance / spread) * (estimates.array() - common);
}

LINDLEY_INLINE AffineProposal::AffineProposal(const Matrix& positions, Index dense)
    : centre_(Vector::Zero(positions.rows())), scales_(centre_), root_(Matrix::Zero(dense, dense)) {
  const auto draws = static_cast<double>(positions.cols());
  for (Index s = 0; s < positions.cols(); ++s) centre_ += positions.col(s);
  centre_ /= draws;
  for (Index s = 0; s < positions.cols(); ++s) scales_ += (positions.col(s) - centre_).cwiseAbs2();
  for (Index i = 0; i < scales_.size(); ++i) {
    if (!(scales_[i] > 0 && scales_[i] < infinity)) {
      throw Error("the draws of coordinate " + std::to_string(i + 1) +
                  " are all the same or not finite, so no proposal can be fitted to them");
    }
    scales_[i] = std::sqrt(scales_[i] / (draws - 1));
  }

  Vector deviations(dense);
  for (Index s = 0; s < positions.cols(); ++s) {
    for (Index i = 0; i < dense; ++i) deviations[i] = (positions(i, s) - centre_[i]) / scales_[i];
    for (Index j = 0; j < dense; ++j)
      root_.col(j).tail(dense - j) += deviations[j] * deviations.tail(dense - j);
  }
  // With few draws for each dimension, the correlations are mostly noise.
  const double crowding = static_cast<double>(dense) / draws;
  root_ *= (crowding < 0.1 ? 1 : std::max(0.0, 1 - crowding)) / (draws - 1);
  root_.diagonal().setOnes();
  if (!cholesky_in_place(root_)) {
    throw Error(
        "some of the draws' variables are linear functions of others; keep only the density's coordinates");
  }

  const Index rest = centre_.size() - dense;
  Vector log_scales = scales_.array().log();
  shrink_noisy_estimates(centre_.tail(rest), 1 / draws);
  shrink_noisy_estimates(log_scales.tail(rest), 1 / draws);
  scales_ = log_scales.array().exp();
  log_volume_ = log_scales.sum();
  for (Index i = 0; i < dense; ++i) log_volume_ += std::log(root_(i, i));
}

LINDLEY_INLINE Vector AffineProposal::position(const Vector& standardised) const {
  const Index dense = root_.cols();
  Vector result = standardised;
  result.head(dense).setZero();
  for (Index j = 0; j < dense; ++j)
    result.segment(j, dense - j) += standardised[j] * root_.col(j).tail(dense - j);
  return centre_ + scales_.cwiseProduct(result);
}

LINDLEY_INLINE Vector AffineProposal::standardised(const Vector& position) const {
  Vector result = (position - centre_).cwiseQuotient(scales_);
  solve_lower_in_place(root_, result.head(root_.cols()));
  return result;
}

}  // namespace lindley::detail
