#pragma once

#include "lindley/detail/engine/gaussian/collapsed.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "lindley/core/special.hpp"
#include "lindley/detail/linalg/cholesky.hpp"
#include "lindley/detail/linalg/panels.hpp"
#include "lindley/detail/linalg/vectors.hpp"

namespace lindley::detail {

LINDLEY_INLINE CollapsedEvaluator::CollapsedEvaluator(const Population& population,
                                                      std::shared_ptr<const CrossProducts> products,
                                                      const std::vector<bool>& integrated,
                                                      bool integrate_outer)
    : layout_(population.layout()),
      products_(std::move(products)),
      integrated_outer_(integrate_outer ? layout_.outer_count() : 0),
      dense_places_(layout_.primary().offset, -1),
      log_constant_(products_->log_jacobian - products_->rows * log_sqrt_two_pi),
      shift_(Vector::Zero(layout_.size)),
      factors_(layout_.primary()),
      primary_(layout_.primary().size()),
      whitened_moments_(products_->groups.back().blocks.size()),
      whitened_(layout_.primary().offset * layout_.primary().effects),
      work_(layout_.primary().offset, 0.0) {
  for (Index g = 0; g < integrated_outer_; ++g) {
    const LatentLayout::Group& group = layout_.groups[g];
    dense_starts_.push_back(std::ssize(dense_latents_));
    for (Index level = 0; level < group.levels; ++level) {
      for (Index e = 0; e < group.effects; ++e) dense_latents_.push_back(group.at(level, e));
    }
  }
  for (Index c = 0; c < layout_.coefficients; ++c) {
    if (!integrated[c]) continue;
    const ScalarPrior::Normal prior = *population.model().priors().coefficients[c].unbounded_normal();
    coefficients_.push_back({c, 1 / (prior.sd * prior.sd), prior.mean - products_->origin[c]});
    dense_latents_.push_back(c);
    log_constant_ -= std::log(prior.sd);
  }
  keeps_any_ = std::ssize(coefficients_) < layout_.coefficients || integrated_outer_ < layout_.outer_count();
  const Index size = std::ssize(dense_latents_);
  for (Index i = 0; i < size; ++i) dense_places_[dense_latents_[i]] = i;
  gather_dense_products();
  dense_.setZero(padded(size));
  cross_.setZero(layout_.primary().size(), size);
  inverse_root_.setZero(padded(size), size);
}

LINDLEY_INLINE void CollapsedEvaluator::gather_dense_products() {
  const Index size = std::ssize(dense_latents_);
  dense_products_.setZero(padded(size), size);
  for (Index j = 0; j < size; ++j) {
    scores_.setZero(layout_.size);
    shift_[dense_latents_[j]] = -1;
    products_->subtract_outer_product(shift_, scores_, work_);
    shift_[dense_latents_[j]] = 0;
    for (Index i = j; i < size; ++i) dense_products_(i, j) = scores_[dense_latents_[i]];
  }
}

// Takes what is sampled out of the responses.
LINDLEY_INLINE void CollapsedEvaluator::residualise(const Point& point) {
  const Index before = layout_.primary().offset;
  if (products_->has_sigma)
    variance_ = point.singles[layout_.coefficients] * point.singles[layout_.coefficients];
  scores_ = products_->scores;
  squares_ = products_->squares;
  if (!keeps_any_) return;
  for (Index i = 0; i < before; ++i) shift_[i] = point.latent[i] - products_->origin[i];
  for (const Index latent : dense_latents_) shift_[latent] = 0;
  products_->subtract_outer_product(shift_, scores_, work_);
  products_->groups.back().subtract_cross_product(shift_.data(), scores_.data() + before);
  squares_ -= dot(shift_.head(before), products_->scores.head(before)) +
              dot(shift_.head(before), scores_.head(before));
}

LINDLEY_INLINE void CollapsedEvaluator::whiten_cross() {
  const GroupInformation& primary = products_->groups.back();
  const Index effects = primary.group.effects;
  cross_.setZero();
  for (Index pack = 0; pack < primary.group.packs(); ++pack) {
    const std::span<const int> columns = primary.columns[pack];
    factors_.whiten_cross(pack, primary.cross_of(pack), std::ssize(columns), whitened_.data());
    for (Index c = 0; c < std::ssize(columns); ++c) {
      const Index place = dense_places_[columns[c]];
      for (Index e = 0; place >= 0 && e < effects; ++e) {
        whitened_[c * effects + e].store(&cross_(e * primary.group.stride + pack * lane_count, place));
      }
    }
  }
}

// Returns half the log determinant of the covariance that it adds the inverse of.
LINDLEY_INLINE double CollapsedEvaluator::add_dense_priors(const Point& point) {
  double log_scale = 0;
  for (Index g = 0; g < integrated_outer_; ++g) {
    const LatentLayout::Group& group = layout_.groups[g];
    const Matrix& precision = point.covariances[g].precision();
    for (Index level = 0, at = dense_starts_[g]; level < group.levels; ++level, at += group.effects) {
      for (Index j = 0; j < group.effects; ++j) {
        for (Index i = j; i < group.effects; ++i) root_(at + i, at + j) += variance_ * precision(i, j);
      }
    }
    log_scale += static_cast<double>(group.levels) * point.covariances[g].log_scale();
  }
  for (const auto& [latent, precision, mean] : coefficients_) {
    const Index at = dense_places_[latent];
    root_(at, at) += variance_ * precision;
    dense_[at] += variance_ * precision * mean;
    squares_ += variance_ * precision * mean * mean;
  }
  return log_scale;
}

// Returns the log likelihood, and leaves F, G, L, a and d.
LINDLEY_INLINE double CollapsedEvaluator::factorise(const Point& point) {
  const LatentLayout::Group& group = layout_.primary();
  const Covariance& covariance = point.covariances.back();
  const Index size = std::ssize(dense_latents_);
  residualise(point);

  double log_density =
      factors_.factorise(products_->groups.back().blocks, covariance.precision(), variance_) -
      static_cast<double>(group.stride) * covariance.log_scale();
  primary_ = scores_.tail(group.size());
  factors_.whiten(primary_.data());
  squares_ -= sum_of_squares(primary_);

  if (size > 0) {
    whiten_cross();
    root_ = dense_products_;
    subtract_gram(cross_, root_);
    for (Index i = 0; i < size; ++i) dense_[i] = scores_[dense_latents_[i]] - dot(cross_.col(i), primary_);
    log_density -= add_dense_priors(point);
    log_density -= factorise_panel(root_);
    solve_lower_in_place(root_.topRows(size), dense_.head(size));
    squares_ -= sum_of_squares(dense_);
  }
  const double free_rows = products_->rows - static_cast<double>(group.size() + size);
  const double log_sigma = products_->has_sigma ? point.latent[layout_.coefficients] : 0;
  return log_constant_ + log_density - free_rows * log_sigma - 0.5 * squares_ / variance_;
}

LINDLEY_INLINE void CollapsedEvaluator::set_primary_moments(Covariance& covariance) {
  const LatentLayout::Group& group = layout_.primary();
  const Index rows = cross_.rows();
  Lanes* moment = whitened_moments_.data();
  for (Index level = 0; level < group.stride; level += lane_count) {
    for (Index i = 0; i < group.effects; ++i) {
      for (Index j = 0; j <= i; ++j) {
        const Index left = i * group.stride + level, right = j * group.stride + level;
        Lanes uncertainty = i == j ? 1.0 : 0.0;
        for (Index at = 0; at < cross_.size(); at += rows) {
          uncertainty += Lanes::load(cross_.data() + at + left) * Lanes::load(cross_.data() + at + right);
        }
        *moment++ = variance_ * uncertainty + Lanes::load(&primary_[left]) * Lanes::load(&primary_[right]);
      }
    }
  }
  factors_.sum_coloured(whitened_moments_, covariance.moments);
  covariance.levels = static_cast<double>(group.stride);
}

LINDLEY_INLINE void CollapsedEvaluator::set_outer_moments(Index group, Covariance& covariance) const {
  const Index levels = layout_.groups[group].levels, effects = layout_.groups[group].effects;
  for (Index i = 0; i < effects; ++i) {
    for (Index j = 0; j <= i; ++j) {
      Lanes uncertainty = 0.0;
      double means = 0;
      for (Index level = 0, at = dense_starts_[group]; level < levels; ++level, at += effects) {
        uncertainty += lower_column_products(inverse_root_, at + i, at + j);
        means += dense_[at + i] * dense_[at + j];
      }
      covariance.moments(i, j) = covariance.moments(j, i) = variance_ * sum(uncertainty) + means;
    }
  }
  covariance.levels = static_cast<double>(levels);
}

// They are those of the plain likelihood, with everything else at its conditional mean.
LINDLEY_INLINE void CollapsedEvaluator::add_kept_derivatives(Point& point) {
  const Index before = layout_.primary().offset;
  if (!dense_latents_.empty()) {
    shift_.setZero();
    for (Index i = 0; i < std::ssize(dense_latents_); ++i) shift_[dense_latents_[i]] = dense_[i];
    products_->subtract_outer_product(shift_, scores_, work_);
  }
  factors_.colour(primary_.data());
  products_->groups.back().subtract_cross_transposed(primary_.data(), scores_.data(), work_);
  point.latent_derivatives.head(before) += 1 / variance_ * scores_.head(before);
}

LINDLEY_INLINE double CollapsedEvaluator::evaluate(Point& point) {
  const double log_density = factorise(point);
  if (!std::isfinite(log_density)) return not_a_number;
  invert_panel(root_, inverse_root_);
  multiply_panel_transposed(inverse_root_, dense_.data());
  primary_.noalias() -= cross_ * dense_.head(cross_.cols());
  multiply_by_transposed(inverse_root_, cross_);

  double sigma_derivative = squares_ / variance_ - products_->rows;
  const auto add_grouping = [&](const Covariance& covariance) {
    sigma_derivative += covariance.levels * static_cast<double>(covariance.moments.rows()) -
                        dot(covariance.precision(), covariance.moments);
  };
  set_primary_moments(point.covariances.back());
  add_grouping(point.covariances.back());
  for (Index g = 0; g < integrated_outer_; ++g) {
    set_outer_moments(g, point.covariances[g]);
    add_grouping(point.covariances[g]);
  }
  for (const auto& [latent, precision, mean] : coefficients_) {
    const Index at = dense_places_[latent];
    const double uncertainty = variance_ * sum(lower_column_products(inverse_root_, at, at));
    sigma_derivative += 1 - precision * (uncertainty + (dense_[at] - mean) * (dense_[at] - mean));
  }
  if (products_->has_sigma) point.latent_derivatives[layout_.coefficients] += sigma_derivative;
  if (keeps_any_) add_kept_derivatives(point);
  return log_density;
}

LINDLEY_INLINE void CollapsedEvaluator::complete(Point& point, Rng& rng) {
  const LatentLayout::Group& group = layout_.primary();
  factorise(point);
  const double sigma = std::sqrt(variance_);
  const Index size = std::ssize(dense_latents_);
  for (Index i = 0; i < size; ++i) dense_[i] += sigma * rng.normal();
  solve_lower_transposed_in_place(root_.topRows(size), dense_.head(size));
  primary_.noalias() -= cross_ * dense_.head(cross_.cols());
  for (Index e = 0; e < group.effects; ++e) {
    for (Index level = 0; level < group.levels; ++level)
      primary_[e * group.stride + level] += sigma * rng.normal();
  }
  factors_.colour(primary_.data());
  point.latent.tail(group.size()) = primary_;
  for (Index i = 0; i < size; ++i)
    point.latent[dense_latents_[i]] = products_->origin[dense_latents_[i]] + dense_[i];
}

LINDLEY_INLINE void CollapsedEvaluator::condition_contrasts(const Point& point, Matrix& weights,
                                                            Vector& means) {
  factorise(point);
  means.setZero(weights.rows());
  for (Index row = 0; row < weights.rows(); ++row) {
    Vector whitened = Vector::Zero(dense_.size());
    for (const NormalCoefficient& each : coefficients_) {
      whitened[dense_places_[each.latent]] = weights(row, each.latent);
      means[row] += weights(row, each.latent) * products_->origin[each.latent];
    }
    // The coefficients come last in the dense block, so the solution is zero before them.
    solve_lower_in_place(root_.topRows(root_.cols()), whitened.head(root_.cols()));
    means[row] += dot(whitened, dense_);
    for (const NormalCoefficient& each : coefficients_) {
      weights(row, each.latent) = std::sqrt(variance_) * whitened[dense_places_[each.latent]];
    }
  }
}

LINDLEY_INLINE void CollapsedEvaluator::add_curvature(const Point& point, Vector& scores,
                                                      Numbers<double> sums) {
  const GroupInformation& primary = products_->groups.back();
  const double* const effects = point.latent.data() + primary.group.offset;
  residualise(point);
  primary.add_blocks_product(-1, effects, scores_.data() + primary.group.offset);
  primary.subtract_cross_transposed(effects, scores_.data(), work_);
  scores += scores_ / variance_;
  sums[0] += 1 / variance_;
  sums[1] += 1;
}

LINDLEY_INLINE Information CollapsedEvaluator::information(Numbers<const double> sums) const {
  Information information = products_->groups;
  for (GroupInformation& group : information) group.scale(sums[0] / sums[1]);
  return information;
}

}  // namespace lindley::detail
