#pragma once

#include "lindley/detail/engine/population/covariance.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "lindley/detail/linalg/cholesky.hpp"
#include "lindley/detail/linalg/correlation.hpp"

namespace lindley::detail {

// Stands in for an SD of zero: no result can tell the difference, and the precision stays finite.
inline constexpr double smallest_sd = 1e-100;

LINDLEY_INLINE Covariance::Covariance(std::vector<Grouping::Block> blocks, std::vector<double> lkj_shapes)
    : blocks_(std::move(blocks)), lkj_shapes_(std::move(lkj_shapes)) {
  const Index size = blocks_.empty() ? 0 : blocks_.back().first + blocks_.back().size;
  sds_.setZero(size);
  root_.setIdentity(size, size);
  for (Matrix* matrix : {&moments, &inverse_root_, &precision_, &work_, &root_derivatives_}) {
    matrix->setZero(size, size);
  }
}

LINDLEY_INLINE double Covariance::set(const double* sds, const double* free_correlations) {
  double log_density = 0;
  log_scale_ = 0;
  for (std::size_t b = 0; b < blocks_.size(); ++b) {
    const auto [first, size] = blocks_[b];
    const Index end = first + size;
    if (size > 1) {
      const Index count = correlation_count(size);
      log_density += correlation_factor({free_correlations, free_correlations + count}, lkj_shapes_[b],
                                        root_.block(first, first, size, size));
      free_correlations += count;
    }
    for (Index i = first; i < end; ++i) {
      sds_[i] = std::max(sds[i], smallest_sd);
      log_scale_ += std::log(sds_[i] * root_(i, i));
      const double reciprocal = 1 / root_(i, i);
      inverse_root_(i, i) = reciprocal / sds_[i];
      for (Index j = first; j < i; ++j) {
        double total = 0;
        for (Index k = j; k < i; ++k) total += root_(i, k) * inverse_root_(k, j);
        inverse_root_(i, j) = -total * reciprocal;
      }
    }
    for (Index i = first; i < end; ++i) {
      for (Index j = first; j <= i; ++j) {
        double total = 0;
        for (Index k = i; k < end; ++k) total += inverse_root_(k, i) * inverse_root_(k, j);
        precision_(i, j) = precision_(j, i) = total;
      }
    }
  }
  return log_density;
}

LINDLEY_INLINE void Covariance::pull_back(double* sd_derivatives, double* correlation_derivatives) {
  if (more_moments.size() > 0) moments += more_moments;
  Matrix& excess = root_derivatives_;  // N M N' - J I; an entry is last read just before it is replaced
  for (std::size_t b = 0; b < blocks_.size(); ++b) {
    const auto [first, size] = blocks_[b];
    const Index end = first + size;
    for (Index i = first; i < end; ++i) {
      for (Index j = first; j <= i; ++j) {
        double total = 0;
        for (Index k = first; k <= i; ++k) total += inverse_root_(i, k) * moments(k, j);
        work_(j, i) = total;
      }
      for (Index j = first; j <= i; ++j) {
        double total = i == j ? -levels : 0;
        for (Index k = first; k <= j; ++k) total += work_(k, i) * inverse_root_(j, k);
        excess(i, j) = total;
      }
    }
    for (Index i = first; i < end; ++i) {
      for (Index j = first; j <= i; ++j) {
        double total = 0;
        for (Index k = i; k < end; ++k) total += inverse_root_(k, i) * excess(k, j);
        sd_derivatives[i] += total * root_(i, j);
        root_derivatives_(i, j) = total * sds_[i];
      }
    }
    if (size == 1) continue;
    const Index count = correlation_count(size);
    correlation_gradient(root_.block(first, first, size, size),
                         root_derivatives_.block(first, first, size, size), lkj_shapes_[b],
                         {correlation_derivatives, correlation_derivatives + count});
    correlation_derivatives += count;
  }
}

LINDLEY_INLINE double Covariance::log_constant() const {
  double constant = 0;
  for (std::size_t b = 0; b < blocks_.size(); ++b)
    constant += free_lkj_constant(blocks_[b].size, lkj_shapes_[b]);
  return constant;
}

LINDLEY_INLINE void Covariance::write_correlations(double* correlations) const {
  for (const auto [first, size] : blocks_) {
    for (Index i = first + 1; i < first + size; ++i) {
      for (Index j = first; j < i; ++j) {
        double total = 0;
        for (Index k = first; k <= j; ++k) total += root_(i, k) * root_(j, k);
        *correlations++ = total;
      }
    }
  }
}

LINDLEY_INLINE bool Covariance::to_free(const double* correlations, double* free_correlations) const {
  for (const Grouping::Block& block : blocks_) {
    if (block.size == 1) continue;
    Matrix matrix = Matrix::Identity(block.size, block.size);
    for (Index i = 1; i < block.size; ++i) {
      for (Index j = 0; j < i; ++j) matrix(i, j) = *correlations++;
    }
    if (!cholesky_in_place(matrix)) return false;
    const Index count = correlation_count(block.size);
    detail::free_correlations(matrix, {free_correlations, free_correlations + count});
    free_correlations += count;
  }
  return true;
}

LINDLEY_INLINE void Covariance::draw_free(Rng& rng, double* free_correlations) const {
  for (std::size_t b = 0; b < blocks_.size(); ++b) {
    const Index count = correlation_count(blocks_[b].size);
    draw_free_correlations(blocks_[b].size, lkj_shapes_[b], rng,
                           {free_correlations, free_correlations + count});
    free_correlations += count;
  }
}

}  // namespace lindley::detail
