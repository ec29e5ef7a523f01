#pragma once

#include "lindley/detail/engine/transport/transport.hpp"

#include <algorithm>

#include "lindley/core/special.hpp"
#include "lindley/detail/linalg/vectors.hpp"

namespace lindley::detail {

LINDLEY_INLINE Transport::Transport(const LatentLayout& layout, Index groups)
    : layout_(layout),
      approximation_(empty_approximation(layout)),
      sparse_(groups),
      shift_(Vector::Zero(layout.size)),
      means_(shift_),
      whitened_(shift_),
      noise_derivatives_(shift_),
      work_(layout.primary().offset, 0.0) {
  for (Index g = 0; g < groups; ++g) {
    factors_.emplace_back(layout.groups[g]);
    dimension_ += layout.groups[g].levels * layout.groups[g].effects;
    whitened_moments_.resize(std::max(whitened_moments_.size(), approximation_.information[g].blocks.size()));
  }
}

LINDLEY_INLINE void Transport::set_approximation(Approximation approximation) {
  approximation_ = std::move(approximation);
  for (std::size_t g = 0; g < sparse_.size(); ++g)
    sparse_[g] = SparseCross::of(approximation_.information[g]);
}

// Factorises a grouping and sets its whitened means. Returns the log Jacobian.
LINDLEY_INLINE double Transport::condition(Index group, const Point& point) {
  const GroupInformation& information = approximation_.information[group];
  const Index offset = information.group.offset, size = information.group.size();
  const double log_jacobian =
      factors_[group].factorise(information.blocks, point.covariances[group].precision(), 1);
  shift_.head(offset) = point.latent.head(offset) - approximation_.centre.head(offset);
  means_.segment(offset, size) = approximation_.scores.segment(offset, size);
  if (const auto& sparse = sparse_[group]) {
    sparse->subtract_product(shift_.data(), means_.data() + offset);
  } else {
    information.subtract_cross_product(shift_.data(), means_.data() + offset);
  }
  factors_[group].whiten(means_.data() + offset);
  return log_jacobian;
}

// From the z in place of the whitened effects.
LINDLEY_INLINE void Transport::set_effects(Index group, Point& point) {
  const LatentLayout::Group& own = layout_.groups[group];
  auto effects = point.latent.segment(own.offset, own.size());
  effects = whitened_.segment(own.offset, own.size()) += means_.segment(own.offset, own.size());
  factors_[group].colour(effects.data());
  add_shared_product(own, -1, point.covariances[group].precision(), effects.data(),
                     &point.latent_derivatives[own.offset]);
}

LINDLEY_INLINE double Transport::forward(const double* z, Point& point) {
  for (Index g = 0; g < std::ssize(factors_); ++g) {
    const LatentLayout::Group& group = layout_.groups[g];
    for (Index e = 0; e < group.effects; ++e, z += group.levels) {
      Lanes(0.0).store(&whitened_[group.at(group.stride - lane_count, e)]);
      std::copy_n(z, group.levels, &whitened_[group.at(0, e)]);
    }
  }
  approximation_.mixing.multiply_transposed(whitened_.data() + layout_.groups.front().offset);

  double log_density =
      approximation_.mixing.log_determinant - static_cast<double>(dimension_) * log_sqrt_two_pi;
  for (Index g = 0; g < std::ssize(factors_); ++g) {
    const LatentLayout::Group& group = layout_.groups[g];
    log_density += condition(g, point) - static_cast<double>(group.stride) * point.covariances[g].log_scale();
    set_effects(g, point);
    log_density += 0.5 * dot(point.latent.segment(group.offset, group.size()),
                             point.latent_derivatives.segment(group.offset, group.size()));
  }
  return log_density;
}

LINDLEY_INLINE void Transport::move_primary(const double* z, Point& point) {
  const LatentLayout::Group& group = layout_.primary();
  std::copy_n(z, group.size(), &whitened_[group.offset]);
  point.latent_derivatives.segment(group.offset, group.size()).setZero();
  set_effects(layout_.outer_count(), point);
}

LINDLEY_INLINE void Transport::set_whitened_moments(const LatentLayout::Group& group,
                                                    const double* derivatives) {
  Lanes* moment = whitened_moments_.data();
  for (Index level = 0; level < group.stride; level += lane_count) {
    for (Index i = 0; i < group.effects; ++i) {
      const Index row = group.at(level, i);
      const Lanes t = Lanes::load(&means_[row]);
      const Lanes a_plus_w = Lanes::load(derivatives + row) + Lanes::load(&whitened_[row]);
      for (Index column = group.offset + level; column <= row; column += group.stride) {
        *moment++ = a_plus_w * Lanes::load(&whitened_[column]) + t * Lanes::load(derivatives + column);
      }
      moment[-1] += 1.0;
    }
  }
}

LINDLEY_INLINE void Transport::pull_back(Point& point, double* z_derivatives) {
  for (Index g = std::ssize(factors_) - 1; g >= 0; --g) {
    const LatentLayout::Group& group = layout_.groups[g];
    auto derivatives = point.latent_derivatives.segment(group.offset, group.size());
    factors_[g].whiten(derivatives.data());
    noise_derivatives_.segment(group.offset, group.size()) = derivatives;

    set_whitened_moments(group, noise_derivatives_.data());
    factors_[g].sum_coloured(whitened_moments_, point.covariances[g].moments);
    point.covariances[g].levels = static_cast<double>(group.stride);

    factors_[g].colour(derivatives.data());
    double* const earlier = point.latent_derivatives.data();
    if (const auto& sparse = sparse_[g]) {
      sparse->subtract_transposed(derivatives.data(), earlier);
    } else {
      approximation_.information[g].subtract_cross_transposed(derivatives.data(), earlier, work_);
    }
  }
  approximation_.mixing.multiply(noise_derivatives_.data() + layout_.groups.front().offset);
  unpad(noise_derivatives_, z_derivatives);
}

LINDLEY_INLINE void Transport::unpad(const Vector& padded, double* z) const {
  for (Index g = 0; g < std::ssize(factors_); ++g) {
    const LatentLayout::Group& group = layout_.groups[g];
    for (Index e = 0; e < group.effects; ++e) z = std::copy_n(&padded[group.at(0, e)], group.levels, z);
  }
}

// F' (H + P) undoes F.
LINDLEY_INLINE void Transport::invert(const Point& point, double* z) {
  Vector noise = Vector::Zero(layout_.size);
  for (Index g = 0; g < std::ssize(factors_); ++g) {
    const LatentLayout::Group& group = layout_.groups[g];
    const double* const effects = point.latent.data() + group.offset;
    auto own = noise.segment(group.offset, group.size());
    condition(g, point);
    approximation_.information[g].add_blocks_product(1, effects, own.data());
    add_shared_product(group, 1, point.covariances[g].precision(), effects, own.data());
    factors_[g].whiten(own.data());
    own -= means_.segment(group.offset, group.size());
  }
  approximation_.mixing.solve_transposed(noise.data() + layout_.groups.front().offset);
  unpad(noise, z);
}

}  // namespace lindley::detail
