#pragma once

#include "lindley/sampler/nuts.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace lindley::detail {

inline constexpr double divergent_energy_error = 1000;

// Loads and stores that stop at the end of an array, `left` elements on.
LINDLEY_HOT Lanes load_at_most(const double* from, Index left) {
  if (left >= lane_count) return Lanes::load(from);
  Lanes result = 0.0;
  for (Index lane = 0; lane < left; ++lane) result.set(lane, from[lane]);
  return result;
}

LINDLEY_HOT void add_at_most(const double* from, Lanes change, double* to, Index left) {
  if (left >= lane_count) return (Lanes::load(from) + change).store(to);
  for (Index lane = 0; lane < left; ++lane) to[lane] = from[lane] + change[lane];
}

LINDLEY_INLINE void Nuts::set_metric(const Whitening& whitening) {
  const Matrix& factor = whitening.factor;
  dense_size_ = factor.rows();
  dimension_ = dense_size_ + whitening.scales.size();
  factor_rows_.clear();
  factor_columns_.clear();
  scales_.clear();
  for (Index top = 0; top < dense_size_; top += lane_count) {
    const Index end = std::min(top + lane_count, dense_size_);
    for (Index j = 0; j < end; ++j) factor_rows_.push_back(load_at_most(&factor(top, j), end - top));
    for (Index i = top; i < dense_size_; ++i) {
      Lanes row = 0.0;
      for (Index j = top; j < end; ++j) row.set(j - top, factor(i, j));
      factor_columns_.push_back(row);
    }
  }
  for (Index i = 0; i < whitening.scales.size(); i += lane_count) {
    scales_.push_back(load_at_most(&whitening.scales[i], whitening.scales.size() - i));
  }
  const Packed zeros(packs_for(dense_size_) + scales_.size(), 0.0);
  whole_ = {zeros, zeros, zeros};
  for (Stretch& half : halves_) half.first.clear();
  moving_.momentum = resting_.momentum = zeros;
  for (EvaluatedPoint& point : points_) point.position = point.gradient = Vector::Zero(dimension_);
}

// Returns the kinetic energy.
LINDLEY_INLINE double Nuts::draw_momentum(Rng& rng) {
  double squares = 0;
  Lanes* packs = whole_.first.data();
  for (const Index size : {dense_size_, dimension_ - dense_size_}) {
    for (Index i = 0; i < size; ++i) {
      const double deviate = rng.normal();
      packs[i / lane_count].set(i % lane_count, deviate);
      squares += deviate * deviate;
    }
    packs += packs_for(size);
  }
  return squares / 2;
}

LINDLEY_INLINE void Nuts::drift(const Vector& from, const Packed& momentum, Vector& to) const {
  const Lanes step = drift_time_;
  const Index dense = dense_size_;
  const Index size = dimension_;
  const double* source = from.data();
  double* destination = to.data();
  const Lanes* entry = factor_rows_.data();
  for (Index top = 0; top < dense; top += lane_count) {
    Lanes velocity = 0.0;
    const auto end = static_cast<std::size_t>(std::min(top + lane_count, dense));
    for (std::size_t j = 0; j < end; ++j) {
      velocity += *entry++ * momentum[j / lane_count][static_cast<Index>(j % lane_count)];
    }
    add_at_most(source + top, step * velocity, destination + top, dense - top);
  }
  const Lanes* pack = momentum.data() + packs_for(dense);
  const Lanes* scale = scales_.data();
  for (Index i = dense; i < size; i += lane_count) {
    add_at_most(source + i, step * *scale++ * *pack++, destination + i, size - i);
  }
}

// Applies the force for `time` twice, which ends one leapfrog step and begins the next. Returns the kinetic
// energy between the two.
LINDLEY_INLINE double Nuts::kick(const Vector& gradient, double time, Packed& ahead, Packed& midway) const {
  const Index dense = dense_size_;
  const Index size = dimension_;
  const double* slope = gradient.data();
  Lanes* outer = ahead.data();
  Lanes* inner = midway.data();
  Lanes squares = 0.0;
  const auto push = [&](Lanes force) {
    const Lanes momentum = *outer + force * time;
    *outer++ = momentum + force * time;
    *inner++ = momentum;
    squares += momentum * momentum;
  };
  const Lanes* entry = factor_columns_.data();
  for (Index top = 0; top < dense; top += lane_count) {
    Lanes force = 0.0;
    for (Index i = top; i < dense; ++i) force += *entry++ * slope[i];
    push(force);
  }
  const Lanes* scale = scales_.data();
  for (Index i = dense; i < size; i += lane_count) push(*scale++ * load_at_most(slope + i, size - i));
  return sum(squares) / 2;
}

// Adds one point at the moving end. False if it diverges.
LINDLEY_INLINE bool Nuts::leapfrog(Target& target, Packed& momentum, Rng& rng) {
  int vacant = 0;
  while (vacant == resting_.point || vacant == chosen_.point || vacant == candidate_.point) ++vacant;
  EvaluatedPoint& point = points_[vacant];
  drift(points_[moving_.point].position, moving_.momentum, point.position);
  moving_.point = vacant;
  point.log_density = target.log_density(point.position, point.gradient);
  ++record_.leapfrogs;

  const double energy = kick(point.gradient, kick_time_, moving_.momentum, momentum) - point.log_density;
  const double error = std::isfinite(energy) ? energy - initial_energy_ : infinity;
  record_.energy_error = std::max(record_.energy_error, error);
  record_.divergent = error > divergent_energy_error;
  if (record_.divergent) return false;

  // The bound keeps sums finite. Only a chain that is still falling towards the posterior meets it.
  const double weight = std::exp(std::min(-error, 600.0));
  record_.acceptance += std::min(weight, 1.0);
  candidate_.weight += weight;
  if (rng.uniform() * candidate_.weight <= weight) candidate_ = {vacant, energy, candidate_.weight};
  return true;
}

// Adds 2^depth points. False if they diverge or turn back among themselves.
LINDLEY_INLINE bool Nuts::grow(Target& target, int depth, Stretch& stretch, Rng& rng) {
  if (depth == 0) return leapfrog(target, stretch.first, rng);
  Stretch& later = halves_[depth - 1];
  return grow(target, depth - 1, stretch, rng) && grow(target, depth - 1, later, rng) &&
         join(stretch, later, depth - 1);
}

// Makes `earlier` the union of two stretches of this depth. False on a U-turn: of the union, or of either
// stretch with the nearest point of the other, as in Stan.
LINDLEY_INLINE bool Nuts::join(Stretch& earlier, Stretch& later, int depth) {
  const std::size_t packs = earlier.first.size();
  const Lanes* first = earlier.first.data();
  const Lanes* after_seam = later.first.data();
  Lanes* total = earlier.sum.data();
  Lanes whole_start = 0.0;
  Lanes whole_end = 0.0;
  if (depth == 0) {
    for (std::size_t k = 0; k < packs; ++k) {
      const Lanes both = total[k] = first[k] + after_seam[k];
      whole_start += both * first[k];
      whole_end += both * after_seam[k];
    }
    earlier.last.swap(later.first);
    return sum(whole_start) > 0 && sum(whole_end) > 0;
  }
  const Lanes* before_seam = earlier.last.data();
  const Lanes* last = later.last.data();
  const Lanes* added = later.sum.data();
  Lanes early_start = 0.0;
  Lanes early_end = 0.0;
  Lanes late_start = 0.0;
  Lanes late_end = 0.0;
  for (std::size_t k = 0; k < packs; ++k) {
    const Lanes early = total[k] + after_seam[k];
    const Lanes late = before_seam[k] + added[k];
    const Lanes both = total[k] += added[k];
    whole_start += both * first[k];
    whole_end += both * last[k];
    early_start += early * first[k];
    early_end += early * after_seam[k];
    late_start += late * before_seam[k];
    late_end += late * last[k];
  }
  earlier.last.swap(later.last);
  return sum(whole_start) > 0 && sum(whole_end) > 0 && sum(early_start) > 0 && sum(early_end) > 0 &&
         sum(late_start) > 0 && sum(late_end) > 0;
}

LINDLEY_INLINE Transition Nuts::move(Target& target, EvaluatedPoint& point, double step_size, int max_depth,
                                     Rng& rng) {
  std::swap(point, points_[0]);
  record_ = {.step_size = step_size};
  // With these for the usual h and h / 2, a step turns a standard normal through the angle h with no error.
  // Any pair keeps volume and is reversible. Only what is not normal then limits the step, not the dimension.
  drift_time_ = std::sin(step_size);
  kick_time_ = std::tan(step_size / 2);
  initial_energy_ = draw_momentum(rng) - points_[0].log_density;
  chosen_ = {0, initial_energy_, 1};
  moving_.point = resting_.point = 0;
  moving_.momentum = whole_.first;
  kick(points_[0].gradient, kick_time_ / 2, moving_.momentum, whole_.sum);
  for (std::size_t k = 0; k < whole_.first.size(); ++k) {
    resting_.momentum[k] = whole_.first[k] * 2.0 - moving_.momentum[k];
  }

  for (int depth = 0; depth < max_depth; ++depth) {
    if (halves_[depth].first.empty()) halves_[depth] = whole_;
    if (rng.uniform() < 0.5) {
      std::swap(moving_, resting_);
      if (depth > 0) whole_.first.swap(whole_.last);
      drift_time_ = -drift_time_;
      kick_time_ = -kick_time_;
    }
    candidate_ = {chosen_.point, 0, 0};
    if (!grow(target, depth, halves_[depth], rng)) break;
    ++record_.depth;
    // The new half is favoured, which takes draws further from where they began.
    const double total = chosen_.weight + candidate_.weight;
    if (rng.uniform() * chosen_.weight < candidate_.weight) chosen_ = candidate_;
    chosen_.weight = total;
    if (!join(whole_, halves_[depth], depth)) break;
  }
  std::swap(point, points_[chosen_.point]);
  record_.log_density = point.log_density;
  record_.energy = chosen_.energy;
  record_.acceptance /= record_.leapfrogs;
  return record_;
}

}  // namespace lindley::detail
