#pragma once

#include "lindley/detail/engine/transport/approximation.hpp"

#include <algorithm>
#include <cmath>
#include <set>
#include <utility>
#include <vector>

#include "lindley/detail/engine/transport/level_factors.hpp"
#include "lindley/detail/engine/transport/nesting.hpp"
#include "lindley/detail/engine/transport/slow_directions.hpp"
#include "lindley/detail/linalg/cholesky.hpp"
#include "lindley/detail/linalg/eigensystem.hpp"
#include "lindley/detail/linalg/panels.hpp"

namespace lindley::detail {

// Beyond this many outer effects, a dense mixing matrix would cost more than the gradient that it serves.
inline constexpr Index most_mixed_effects = 500;

// A map must exist for every prior covariance, so no block may curve the wrong way. Eigenvalues are taken in
// units of the effects' SDs.
inline void clip_negative_curvature(GroupInformation& information, const Vector& sds) {
  const Index size = information.group.effects;
  Matrix block(size, size);
  for (Index level = 0; level < information.group.levels; ++level) {
    Lanes* const entries = &information.blocks[level / lane_count * triangle_size(size)];
    const Index lane = level % lane_count;
    const auto read = [&] {
      for (Index i = 0; i < size; ++i) {
        for (Index j = 0; j <= i; ++j) block(i, j) = entries[triangle_at(i, j)][lane] * sds[i] * sds[j];
      }
    };
    read();
    if (cholesky_in_place(block)) continue;
    read();
    Eigensystem system = symmetric_eigensystem(block);
    system.values = system.values.cwiseMax(0.0);
    block = system.matrix();
    for (Index i = 0; i < size; ++i) {
      for (Index j = 0; j <= i; ++j) entries[triangle_at(i, j)].set(lane, block(i, j) / sds[i] / sds[j]);
    }
  }
}

// Works out the outer groupings' part of an approximation.
class OuterApproximator {
 public:
  OuterApproximator(const LatentLayout& layout, const Point& centre, Approximation& result)
      : layout_(layout),
        centre_(centre),
        result_(result),
        first_(layout.groups.front().offset),
        size_(layout.primary().offset - first_),
        places_(size_),
        nestings_(layout.outer_count()),
        right_sides_(Matrix::Zero(size_, layout.fixed + 1)) {
    if (size_ <= most_mixed_effects) coupling_.setZero(size_, size_);
    for (Index g = 0; g < layout.outer_count(); ++g) {
      const LatentLayout::Group& group = layout.groups[g];
      for (Index i = 0; i < group.size(); ++i)
        places_[start_of(g) + i] = {g, i % group.stride, i / group.stride};
      factors_.emplace_back(group);
      if (!is_dense()) nestings_[g] = nestings_of(layout, g, result.information[g]);
    }
    factors_.emplace_back(layout.primary());
  }

  void run(Vector& scores) {
    const Information given(result_.information.begin(), result_.information.end() - 1);
    for (const GroupInformation& information : given) {
      information.for_each_cross([&](Index level, Index effect, Index column, double value) {
        add(information.group.at(level, effect), column, value);
      });
    }
    eliminate_primary(scores);
    Vector gradient = scores;
    for (Index g = layout_.outer_count() - 1; g >= 0; --g) {
      GroupInformation& information = result_.information[g];
      clip_negative_curvature(information, centre_.covariances[g].sds());
      factors_[g].factorise(information.blocks, centre_.covariances[g].precision(), 1);
      add_prior_product(g, -1, centre_.latent.data() + first_, gradient.data() + first_);
      write_cross(g, 0);
      subtract_uncoupled_products(g);
    }
    right_sides_.col(layout_.fixed) = gradient.segment(first_, size_);
    if (!is_dense()) {
      decouple_by_slow_directions(given);
    } else if (factorise_coupling()) {
      for (Index c = 0; c < right_sides_.cols(); ++c) decouple(right_sides_.col(c).data());
    }
    scores.segment(first_, size_) = right_sides_.col(layout_.fixed);
    for (Index g = 0; g < layout_.outer_count(); ++g) {
      add_prior_product(g, 1, centre_.latent.data() + first_, scores.data() + first_);
      write_cross(g, layout_.fixed);
    }
  }

 private:
  struct Place {
    Index group, level, effect;
  };

  [[nodiscard]] bool is_dense() const { return coupling_.size() > 0; }
  [[nodiscard]] Index start_of(Index group) const { return layout_.groups[group].offset - first_; }

  void add_prior_product(Index g, double factor, const double* outer, double* result) const {
    add_shared_product(layout_.groups[g], factor, centre_.covariances[g].precision(), outer + start_of(g),
                       result + start_of(g));
  }

  // Adds to the curvature between an outer effect and a latent entry that is not after it.
  void add(Index latent, Index earlier, double value) {
    const Index i = latent - first_, j = earlier - first_;
    if (j < 0) {
      right_sides_(i, earlier) += value;
    } else if (const Place& a = places_[i], &b = places_[j]; a.group == b.group && a.level == b.level) {
      GroupInformation& information = result_.information[a.group];
      const Index block = a.level / lane_count * triangle_size(information.group.effects);
      Lanes& entry = information.blocks[block + triangle_at(a.effect, b.effect)];
      entry.set(a.level % lane_count, entry[a.level % lane_count] + value);
    } else if (is_dense()) {
      coupling_(j, i) += value;
    } else {
      for (Nesting& nesting : nestings_[a.group]) {
        if (nesting.parent == b.group && nesting.holders[a.level] == b.level)
          nesting.curvature(i - start_of(a.group), b.effect) += value;
      }
    }
  }

  void eliminate_primary(Vector& scores) {
    const GroupInformation& primary = result_.information.back();
    const LatentLayout::Group& group = primary.group;
    const Matrix& precision = centre_.covariances.back().precision();
    LevelFactors& factors = factors_.back();
    factors.factorise(primary.blocks, precision, 1);

    Vector step = scores.tail(group.size());
    add_shared_product(group, -1, precision, centre_.latent.data() + group.offset, step.data());
    factors.whiten(step.data());
    factors.colour(step.data());
    std::vector<Lanes> whitened(group.offset * group.effects, 0.0);
    primary.subtract_cross_transposed(step.data(), scores.data(), whitened);

    if (!is_dense()) return subtract_uncoupled_products(layout_.outer_count());
    for (Index pack = 0; pack < group.packs();) pack = subtract_all_products(factors, pack, whitened.data());
  }

  // Takes as one dense panel the packs from `first` on that meet much the same columns. Returns their end.
  Index subtract_all_products(const LevelFactors& factors, Index first, Lanes* whitened) {
    const GroupInformation& primary = result_.information.back();
    const Index effects = primary.group.effects;
    constexpr Index most_rows = 512;
    std::vector<int> met, places(primary.group.offset, -1);
    Index end = first;
    for (; end < primary.group.packs() && (end - first) * effects * lane_count < most_rows; ++end) {
      if (std::ssize(met) > 2 * std::ssize(primary.columns[end]) + 16) break;
      for (const int column : primary.columns[end]) {
        if (places[column] >= 0) continue;
        places[column] = static_cast<int>(met.size());
        met.push_back(column);
      }
    }

    const Index size = std::ssize(met);
    Matrix panel = Matrix::Zero((end - first) * effects * lane_count, size);
    for (Index pack = first; pack < end; ++pack) {
      factors.whiten_cross(pack, primary.cross_of(pack), std::ssize(primary.columns[pack]), whitened);
      const Lanes* entry = whitened;
      for (const int column : primary.columns[pack]) {
        for (Index e = 0; e < effects; ++e)
          entry++->store(&panel(((pack - first) * effects + e) * lane_count, places[column]));
      }
    }
    Matrix products = Matrix::Zero(size, size);
    subtract_gram(panel, products);
    for (Index j = 0; j < size; ++j) {
      for (Index i = j; i < size; ++i) {
        const auto [earlier, later] = std::minmax(met[i], met[j]);
        if (later >= first_) add(later, earlier, products(i, j));
      }
    }
    return end;
  }

  void subtract_uncoupled_products(Index g) {
    const GroupInformation& information = result_.information[g];
    std::vector<Lanes> whitened(information.group.offset * information.group.effects, 0.0);
    for (Index pack = 0; pack < information.group.packs(); ++pack) {
      factors_[g].whiten_cross(pack, information.cross_of(pack), std::ssize(information.columns[pack]),
                               whitened.data());
      subtract_uncoupled_products(information.columns[pack], whitened.data(), information.group.effects);
    }
  }

  // Only those of an outer effect with the fixed part, with its own level and with the levels that hold it.
  void subtract_uncoupled_products(std::span<const int> columns, const Lanes* whitened, Index effects) {
    const auto subtract = [&](Index i, Index j) {
      Lanes total = 0.0;
      for (Index e = 0; e < effects; ++e) total -= whitened[i * effects + e] * whitened[j * effects + e];
      add(columns[i], columns[j], sum(total));
    };
    const auto find = [&](Index latent) {
      return std::lower_bound(columns.begin(), columns.end(), latent) - columns.begin();
    };
    const Index fixed = find(first_);
    for (Index i = fixed; i < std::ssize(columns); ++i) {
      for (Index j = 0; j < fixed; ++j) subtract(i, j);
      const Place& place = places_[columns[i] - first_];
      const auto subtract_level = [&](Index g, Index level, Index effects_of_it) {
        for (Index e = 0; level >= 0 && e < effects_of_it; ++e) {
          const Index other = layout_.groups[g].at(level, e);
          if (const Index j = other == columns[i] ? i : find(other); columns[j] == other) subtract(i, j);
        }
      };
      subtract_level(place.group, place.level, place.effect + 1);
      for (const Nesting& nesting : nestings_[place.group])
        subtract_level(nesting.parent, nesting.holders[place.level], nesting.curvature.cols());
    }
  }

  void decouple_by_slow_directions(const Information& given) {
    std::vector<OuterPrecision::Grouping> groupings;
    for (std::size_t g = 0; g < factors_.size(); ++g) {
      const GroupInformation& map = result_.information[g];
      groupings.push_back(
          {g < given.size() ? given[g] : map, map, factors_[g], centre_.covariances[g].precision()});
    }
    OuterPrecision precision(std::move(groupings));
    result_.mixing = precision.slow_directions();
    for (Index c = 0; c < right_sides_.cols(); ++c)
      right_sides_.col(c) = precision.decoupled(right_sides_.col(c), result_.mixing);
  }

  void whiten(double* outer) const {
    for (Index g = 0; g < layout_.outer_count(); ++g) factors_[g].whiten(outer + start_of(g));
  }

  // Sets M, unless the standardised effects are hardly correlated.
  bool factorise_coupling() {
    coupling_.triangularView<Eigen::StrictlyLower>() = coupling_.transpose();
    for (Index j = 0; j < size_; ++j) whiten(coupling_.col(j).data());
    coupling_.transposeInPlace();
    for (Index j = 0; j < size_; ++j) whiten(coupling_.col(j).data());

    // No eigenvalue is further from 1 than the largest absolute column sum.
    constexpr double harmless = 0.3;
    if (!(coupling_.cwiseAbs().colwise().sum().maxCoeff() > harmless)) return false;
    coupling_.diagonal().array() += 1;
    const double log_root = factorise_panel(coupling_);
    if (!std::isfinite(log_root)) return false;
    result_.mixing.panel.setZero(size_, size_);
    invert_panel(coupling_, result_.mixing.panel);
    result_.mixing.log_determinant = -log_root;
    return true;
  }

  // Changes a right side so that solving level by level gives what solving jointly would have given.
  void decouple(double* side) const {
    whiten(side);
    result_.mixing.multiply(side);
    result_.mixing.multiply_transposed(side);
    Vector solution = Eigen::Map<const Vector>(side, size_);
    std::fill_n(side, size_, 0.0);
    for (Index g = 0; g < layout_.outer_count(); ++g) {
      factors_[g].colour(solution.data() + start_of(g));
      result_.information[g].add_blocks_product(1, solution.data() + start_of(g), side + start_of(g));
      add_prior_product(g, 1, solution.data(), side);
    }
  }

  // With so many of the fixed part's columns, and with the levels that hold its own.
  void write_cross(Index g, Index fixed) {
    GroupInformation& information = result_.information[g];
    const LatentLayout::Group& group = information.group;
    information.columns = {};
    information.cross.clear();
    const auto add_column = [&](Index column, Index level, const double* entries, Lanes::Mask is_met) {
      information.columns.members.push_back(static_cast<int>(column));
      for (Index e = 0; e < group.effects; ++e)
        information.cross.push_back(select(is_met, Lanes::load(entries + e * group.stride + level), 0));
    };
    for (Index level = 0; level < group.stride; level += lane_count) {
      for (Index column = 0; column < fixed; ++column)
        add_column(column, level, &right_sides_(start_of(g), column), Lanes(0) == 0);
      for (const Nesting& nesting : nestings_[g]) {
        std::set<int> met(&nesting.holders[level], &nesting.holders[level] + lane_count);
        met.erase(-1);
        Lanes holders = 0;
        for (Index lane = 0; lane < lane_count; ++lane) holders.set(lane, nesting.holders[level + lane]);
        for (Index e = 0; e < nesting.curvature.cols(); ++e) {
          for (const int holder : met)
            add_column(layout_.groups[nesting.parent].at(holder, e), level, &nesting.curvature(0, e),
                       holders == holder);
        }
      }
      information.columns.starts.push_back(std::ssize(information.columns.members));
    }
  }

  const LatentLayout& layout_;
  const Point& centre_;
  Approximation& result_;
  Index first_;  // the outer effects' stretch of the latent vector
  Index size_;
  std::vector<Place> places_;
  std::vector<std::vector<Nesting>> nestings_;  // of each outer grouping, unless the coupling is dense
  std::vector<LevelFactors> factors_;
  Matrix right_sides_;  // the curvature with the fixed part, then the posterior's gradient
  Matrix coupling_;     // O, then L
};

LINDLEY_INLINE Approximation empty_approximation(const LatentLayout& layout) {
  Approximation result{Vector::Zero(layout.size), Vector::Zero(layout.size)};
  for (const LatentLayout::Group& group : layout.groups)
    result.information.push_back(GroupInformation::zero(group));
  return result;
}

LINDLEY_INLINE Approximation approximate(const LatentLayout& layout, const Point& centre,
                                         Information information, Vector scores) {
  Approximation result{.centre = centre.latent, .information = std::move(information)};
  clip_negative_curvature(result.information.back(), centre.covariances.back().sds());
  if (layout.outer_count() > 0) OuterApproximator(layout, centre, result).run(scores);
  for (const GroupInformation& group : result.information) {
    group.add_blocks_product(1, centre.latent.data() + group.group.offset,
                             scores.data() + group.group.offset);
  }
  result.scores = std::move(scores);
  return result;
}

}  // namespace lindley::detail
