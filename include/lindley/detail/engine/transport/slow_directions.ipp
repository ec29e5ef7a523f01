#pragma once

#include "lindley/detail/engine/transport/slow_directions.hpp"

#include <cmath>
#include <utility>

#include "lindley/core/random.hpp"
#include "lindley/detail/linalg/eigensystem.hpp"
#include "lindley/detail/lists/lists.hpp"
#include "lindley/detail/text/positions.hpp"

namespace lindley::detail {

LINDLEY_INLINE OuterPrecision::OuterPrecision(std::vector<Grouping> groupings)
    : groupings_(std::move(groupings)),
      outer_(std::span(groupings_).first(groupings_.size() - 1)),
      first_(groupings_.front().map.group.offset),
      size_(groupings_.back().map.group.offset - first_),
      effects_(Vector::Zero(first_ + size_)),
      work_(first_ + size_, 0.0) {}

// To T z.
LINDLEY_INLINE void OuterPrecision::set_effects(const Vector& z) {
  for (const Grouping& each : outer_) {
    const LatentLayout::Group& group = each.map.group;
    auto own = effects_.segment(group.offset, group.size());
    own.setZero();
    each.map.subtract_cross_product(effects_.data(), own.data());
    each.factors.whiten(own.data());
    own += z.segment(group.offset - first_, group.size());
    each.factors.colour(own.data());
  }
}

// T' times the outer part of a latent vector, which it spoils.
LINDLEY_INLINE Vector OuterPrecision::transposed_map(Vector& latent) {
  for (Index g = std::ssize(outer_) - 1; g >= 0; --g) {
    const LatentLayout::Group& group = outer_[g].map.group;
    outer_[g].factors.whiten(&latent[group.offset]);
    Vector solved = latent.segment(group.offset, group.size());
    outer_[g].factors.colour(solved.data());
    outer_[g].map.subtract_cross_transposed(solved.data(), latent.data(), work_);
  }
  return latent.tail(size_);
}

// B z. The crosses subtract, so this gathers -A T z.
LINDLEY_INLINE Vector OuterPrecision::product(const Vector& z) {
  set_effects(z);
  Vector result = Vector::Zero(effects_.size());
  for (const Grouping& each : outer_) {
    const LatentLayout::Group& group = each.given.group;
    const double* const own = &effects_[group.offset];
    each.given.add_blocks_product(-1, own, &result[group.offset]);
    add_shared_product(group, -1, each.precision, own, &result[group.offset]);
    each.given.subtract_cross_product(effects_.data(), &result[group.offset]);
    each.given.subtract_cross_transposed(own, result.data(), work_);
  }
  const Grouping& primary = groupings_.back();
  Vector response = Vector::Zero(primary.given.group.size());
  primary.given.subtract_cross_product(effects_.data(), response.data());
  primary.factors.whiten(response.data());
  primary.factors.colour(response.data());
  primary.given.subtract_cross_transposed(response.data(), result.data(), work_);
  return -transposed_map(result);
}

// The right side from which solving level by level gives the effects.
LINDLEY_INLINE Vector OuterPrecision::side_of_effects() {
  Vector negated = Vector::Zero(size_);
  for (const Grouping& each : outer_) {
    const LatentLayout::Group& group = each.map.group;
    double* const own = &negated[group.offset - first_];
    each.map.add_blocks_product(-1, &effects_[group.offset], own);
    add_shared_product(group, -1, each.precision, &effects_[group.offset], own);
    each.map.subtract_cross_product(effects_.data(), own);
  }
  return -negated;
}

// The z that shifts all levels of one effect, for each effect, and one at random for whatever else is slow.
LINDLEY_INLINE std::vector<Vector> OuterPrecision::likely_directions() {
  std::vector<Vector> directions{Vector::Zero(size_)};
  Rng rng(0);
  for (const Grouping& shifted : outer_) {
    const LatentLayout::Group& group = shifted.map.group;
    for (Index e = 0; e < group.effects; ++e) {
      for (double& z : directions.front().segment(group.at(0, e) - first_, group.levels)) z = rng.normal();
      effects_.setZero().segment(group.at(0, e), group.levels).setOnes();
      Vector& z = directions.emplace_back(side_of_effects());
      for (const Grouping& each : outer_) each.factors.whiten(&z[each.map.group.offset - first_]);
    }
  }
  return directions;
}

// Rayleigh-Ritz on the space that B spans from the likely directions, which is block Lanczos.
LINDLEY_INLINE Mixing OuterPrecision::slow_directions() {
  constexpr double harmless = 2.5;  // as a factor on a variance
  std::vector<Vector> candidates = likely_directions();
  const Index most = 16 + 4 * std::ssize(candidates);
  Matrix basis(size_, most), projected(most, most);
  Index count = 0;
  for (std::size_t next = 0; next < candidates.size() && count < most; ++next) {
    Vector z = std::move(candidates[next]);
    const double length = std::sqrt(dot(z, z));
    for (Index k = 0; k < count; ++k) z -= dot(basis.col(k), z) * basis.col(k);
    // What is left must be long enough to be orthogonal to the last digits, or M would not have its
    // determinant.
    if (!(std::sqrt(dot(z, z)) > 1e-4 * length)) continue;
    for (Index k = 0; k < count; ++k) z -= dot(basis.col(k), z) * basis.col(k);
    basis.col(count) = z / std::sqrt(dot(z, z));
    candidates.push_back(product(basis.col(count)));
    for (Index k = 0; k <= count; ++k) projected(count, k) = dot(basis.col(k), candidates.back());
    ++count;
  }
  if (count == 0) return {};
  const Eigensystem system = symmetric_eigensystem(projected.topLeftCorner(count, count));
  if (!(system.values[0] > 0)) return {};
  const std::vector<Index> slow = positions_where(
      count, [&](Index k) { return std::abs(std::log(system.values[k])) > std::log(harmless); });
  Mixing mixing{
      .directions = matrix_product(basis.leftCols(count), system.vectors(Eigen::seqN(0, count), slow)),
      .stretches = system.values(slow).array().rsqrt()};
  mixing.log_determinant = mixing.stretches.array().log().sum();
  return mixing;
}

// Conjugate gradients on B, with M'M to precondition them.
LINDLEY_INLINE Vector OuterPrecision::decoupled(const Vector& side, const Mixing& mixing) {
  constexpr int most_steps = 20;
  constexpr double enough = 1e-7;  // of the squared residual, beside the first
  Vector latent = Vector::Zero(effects_.size());
  latent.tail(size_) = side;
  Vector residual = transposed_map(latent), z = Vector::Zero(size_), direction = z;
  double first = 0, last = 1;
  for (int step = 0; step < most_steps; ++step) {
    Vector guess = residual;
    mixing.multiply(guess.data());
    mixing.multiply_transposed(guess.data());
    const double squares = dot(residual, guess);
    if (step == 0) first = squares;
    if (!(squares > enough * first)) break;
    direction = guess + squares / std::exchange(last, squares) * direction;
    const Vector change = product(direction);
    const double curvature = dot(direction, change);
    if (!(curvature > 0)) break;
    z += squares / curvature * direction;
    residual -= squares / curvature * change;
  }
  set_effects(z);
  return side_of_effects();
}

}  // namespace lindley::detail
