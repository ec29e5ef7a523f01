#pragma once

#include "lindley/detail/engine/population/joint_priors.hpp"

#include <algorithm>
#include <cmath>

#include "lindley/core/special.hpp"
#include "lindley/detail/linalg/cholesky.hpp"
#include "lindley/detail/linalg/correlation.hpp"
#include "lindley/detail/linalg/vectors.hpp"

namespace lindley::detail {

LINDLEY_INLINE JointPrior::JointPrior(Kind kind, Index count, std::vector<double> numbers)
    : kind_(kind), count_(count), numbers_(std::move(numbers)) {
  if (kind_ == Kind::correlations) {
    while (correlation_count(size_) < count_) ++size_;
    log_constant_ = free_lkj_constant(size_, numbers_.front());
    return;
  }
  log_constant_ = log_gamma(total(numbers_));
  for (const double number : numbers_) log_constant_ -= log_gamma(number);
}

LINDLEY_INLINE double JointPrior::constrain(double* values) const {
  double log_density = log_constant_;
  if (kind_ == Kind::shares) {
    const double log_total = log_sum_exp(std::span<const double>(values, count_));
    for (Index k = 0; k < count_; ++k) {
      log_density += numbers_[k] * (values[k] - log_total);
      values[k] = std::exp(values[k] - log_total);
    }
    return log_density;
  }
  Matrix factor = Matrix::Identity(size_, size_);
  log_density += correlation_factor({values, values + count_}, numbers_.front(), factor);
  for (Index j = 1; j < size_; ++j) {
    for (Index k = 0; k < j; ++k) *values++ = factor.row(j).dot(factor.row(k));
  }
  return log_density;
}

// NaN unless they are those of a positive definite matrix.
LINDLEY_INLINE Matrix JointPrior::factor_of(const double* correlations) const {
  Matrix factor = Matrix::Identity(size_, size_);
  for (Index j = 1; j < size_; ++j) {
    for (Index k = 0; k < j; ++k) factor(j, k) = *correlations++;
  }
  if (!cholesky_in_place(factor)) factor.setConstant(not_a_number);
  return factor;
}

LINDLEY_INLINE void JointPrior::pull_back(const double* values, double* derivatives) const {
  if (kind_ == Kind::shares) {
    const double common =
        dot({values, values + count_}, {derivatives, derivatives + count_}) + total(numbers_);
    for (Index k = 0; k < count_; ++k) derivatives[k] = values[k] * (derivatives[k] - common) + numbers_[k];
    return;
  }
  const Matrix factor = factor_of(values);
  Matrix adjoint = Matrix::Zero(size_, size_);
  for (Index j = 1, pair = 0; j < size_; ++j) {
    for (Index k = 0; k < j; ++k, ++pair) {
      adjoint.row(j) += derivatives[pair] * factor.row(k);
      adjoint.row(k) += derivatives[pair] * factor.row(j);
    }
  }
  correlation_gradient(factor, adjoint, numbers_.front(), {derivatives, derivatives + count_});
}

LINDLEY_INLINE void JointPrior::unconstrain(double* values) const {
  if (kind_ == Kind::correlations) return free_correlations(factor_of(values), {values, values + count_});
  for (Index k = 0; k < count_; ++k) values[k] = std::log(values[k] / values[count_ - 1]);
}

LINDLEY_INLINE void JointPrior::draw(Rng& rng, double* values) const {
  if (kind_ == Kind::correlations)
    draw_free_correlations(size_, numbers_.front(), rng, {values, values + count_});
  for (Index k = 0; kind_ == Kind::shares && k < count_; ++k) values[k] = std::log(rng.gamma(numbers_[k]));
  constrain(values);
}

LINDLEY_INLINE double JointPrior::stated_log_density(const double* values) const {
  if (kind_ == Kind::correlations)
    return 2 * (numbers_.front() - 1) * std::log(factor_of(values).diagonal().prod());
  double log_density = 0;
  for (Index k = 0; k < count_; ++k) log_density += (numbers_[k] - 1) * std::log(values[k]);
  return log_density;
}

}  // namespace lindley::detail
