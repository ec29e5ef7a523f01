#pragma once

#include "lindley/detail/engine/transport/level_factors.hpp"

#include <algorithm>
#include <type_traits>
#include <utility>

#include "lindley/core/dual.hpp"

namespace lindley::detail {

// Calls `work` with the size as a constant where it is small, so that the loops over it unroll.
template <std::invocable<Index> Work>
LINDLEY_HOT void with_small_size(Index size, const Work& work) {
  if (size == 1) return work(std::integral_constant<Index, 1>());
  if (size == 2) return work(std::integral_constant<Index, 2>());
  if (size == 3) return work(std::integral_constant<Index, 3>());
  if (size == 4) return work(std::integral_constant<Index, 4>());
  if (size == 5) return work(std::integral_constant<Index, 5>());
  work(size);
}

LINDLEY_INLINE LevelFactors::LevelFactors(const LatentLayout::Group& group)
    : group_(group),
      block_starts_(group.effects),
      factors_(group.packs() * triangle_size(group.effects)),
      work_(triangle_size(group.effects) + group.effects) {
  for (const auto [first, size] : group.blocks) std::fill_n(&block_starts_[first], size, first);
}

// With rows and columns taken from the last, the Cholesky factor is R', where R'R = A and R is lower
// triangular. Then F = R^-1, in place.
LINDLEY_INLINE double LevelFactors::factorise(std::span<const Lanes> blocks, const Matrix& precision,
                                              double scale) {
  const Index size = group_.effects, last = size - 1, step = triangle_size(size), packs = group_.packs();
  const auto reversed = [last](Index i, Index j) { return triangle_at(last - j, last - i); };
  // Packs run innermost, a few at a time, to hide the latency of the square roots.
  constexpr Index together = 8;
  Lanes log_pivots = 0.0, pivots = 1.0;  // one logarithm serves many pivots
  for (Index start = 0; start < packs; start += together) {
    const Index count = std::min(together, packs - start);
    const Lanes* const own = blocks.data() + start * step;
    Lanes* const roots = factors_.data() + start * step;
    factorise_triangles<Lanes>(
        count, size,
        [&](Index pack, Index i, Index j) {
          return own[pack * step + reversed(i, j)] + scale * precision(last - j, last - i);
        },
        [&](Index pack, Index i, Index j) -> Lanes& { return roots[pack * step + reversed(i, j)]; },
        [&](Lanes pivot, Lanes /*whole*/) {
          pivots *= pivot;
          if (any(~((pivots > 1e-100) & (pivots < 1e100)))) log_pivots += log(std::exchange(pivots, 1.0));
          return 1.0 / sqrt(pivot);
        });
    for (Index i = 1; i < size; ++i) {
      for (Index j = 0; j < i; ++j) {
        for (Lanes* root = roots; root < roots + count * step; root += step) {
          Lanes total = 0.0;
          for (Index k = j; k < i; ++k) total -= root[triangle_at(i, k)] * root[triangle_at(k, j)];
          root[triangle_at(i, j)] = total * root[triangle_at(i, i)];
        }
      }
    }
  }
  return -0.5 * sum(log_pivots + log(pivots));
}

LINDLEY_INLINE void LevelFactors::whiten(double* effects) const {
  with_small_size(group_.effects, [effects, stride = group_.stride, factor = factors_.data()](auto known) {
    const Index size = known;
    for (Index level = 0, at = 0; level < stride; level += lane_count, at += triangle_size(size)) {
      LINDLEY_UNROLL for (Index j = 0; j < size; ++j) {
        Lanes total = 0.0;
        LINDLEY_UNROLL for (Index i = j; i < size; ++i) total +=
            factor[at + triangle_at(i, j)] * Lanes::load(effects + i * stride + level);
        total.store(effects + j * stride + level);
      }
    }
  });
}

LINDLEY_INLINE void LevelFactors::colour(double* effects) const {
  with_small_size(group_.effects, [effects, stride = group_.stride, factor = factors_.data()](auto known) {
    const Index size = known;
    for (Index level = 0, at = 0; level < stride; level += lane_count, at += triangle_size(size)) {
      LINDLEY_UNROLL for (Index i = size - 1; i >= 0; --i) {
        Lanes total = 0.0;
        LINDLEY_UNROLL for (Index j = 0; j <= i; ++j) total +=
            factor[at + triangle_at(i, j)] * Lanes::load(effects + j * stride + level);
        total.store(effects + i * stride + level);
      }
    }
  });
}

LINDLEY_INLINE void LevelFactors::whiten_cross(Index pack, const Lanes* cross, Index count,
                                               Lanes* result) const {
  const Lanes* const factor = &factors_[pack * triangle_size(group_.effects)];
  with_small_size(group_.effects, [&](auto size) {
    for (Index c = 0; c < count; ++c) {
      for (Index j = 0; j < size; ++j) {
        Lanes total = 0.0;
        for (Index i = j; i < size; ++i) total += factor[triangle_at(i, j)] * cross[c * size + i];
        result[c * size + j] = total;
      }
    }
  });
}

LINDLEY_INLINE void LevelFactors::sum_coloured(std::span<const Lanes> moments, Matrix& result) {
  const Index size = group_.effects;
  const Index step = triangle_size(size);
  Lanes* const totals = work_.data();
  Lanes* const row = totals + step;  // of F Y
  std::fill_n(totals, step, Lanes(0.0));
  for (Index at = 0; at < std::ssize(factors_); at += step) {
    const Lanes* const factor = &factors_[at];
    const Lanes* const moment = &moments[at];
    for (Index i = 0; i < size; ++i) {
      const Lanes* const left = factor + triangle_at(i, 0);
      for (Index j = 0; j <= i; ++j) {
        Lanes total = 0.0;
        for (Index k = 0; k < j; ++k) total += left[k] * moment[triangle_at(j, k)];
        for (Index k = j; k <= i; ++k) total += left[k] * moment[triangle_at(k, j)];
        row[j] = total;
      }
      for (Index j = block_starts_[i]; j <= i; ++j) {
        Lanes total = totals[triangle_at(i, j)];
        for (Index k = 0; k <= j; ++k) total += row[k] * factor[triangle_at(j, k)];
        totals[triangle_at(i, j)] = total;
      }
    }
  }
  for (Index i = 0; i < size; ++i) {
    for (Index j = block_starts_[i]; j <= i; ++j)
      result(i, j) = result(j, i) = sum(totals[triangle_at(i, j)]);
  }
}

}  // namespace lindley::detail
