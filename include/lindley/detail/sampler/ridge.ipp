#pragma once

#include "lindley/detail/sampler/ridge.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "lindley/detail/text/positions.hpp"
#include "lindley/draws/statistics.hpp"

namespace lindley::detail {

LINDLEY_INLINE Vector mode_shares(const Run& run) {
  Vector shares = Vector::Zero(std::max<Index>(run.modes.crossing_chances.rows(), 1));
  for (const Transition& draw : run.statistics)
    shares[std::clamp<Index>(draw.mode, 0, shares.size() - 1)] += 1;
  return shares / shares.sum();
}

LINDLEY_INLINE std::vector<Index> rows_in_modes(const Run& run, const std::vector<Index>& modes) {
  return positions_where<Index>(std::ssize(run.statistics),
                                [&](Index row) { return has_item(modes, run.statistics[row].mode); });
}

// Whether, between the medians of two groups of draws, they thin out to under half of their density in
// either.
inline bool has_valley(const std::array<Vector, 2>& groups) {
  constexpr int stretches = 5;
  double density = infinity, widest = 0, low = infinity, high = -infinity;
  for (const Vector& group : groups) {
    const SortedDraws sorted(group);
    const double middle_half = sorted.quantile(0.75) - sorted.quantile(0.25);
    density = std::min(density, static_cast<double>(group.size()) / 2 / middle_half);
    widest = std::max(widest, middle_half);
    low = std::min(low, sorted.median());
    high = std::max(high, sorted.median());
  }
  const double width = (high - low) / stretches;
  for (int k = 0; k < stretches && high - low > widest; ++k) {
    Index found = 0;
    for (const Vector& group : groups)
      found += (group.array() >= low + k * width && group.array() < low + (k + 1) * width).count();
    if (static_cast<double>(found) < density * width / 2) return true;
  }
  return false;
}

LINDLEY_INLINE std::vector<Index> main_ridge(const Run& run, const Draws& draws) {
  const Vector shares = mode_shares(run);
  std::vector<Index> ridge(1);
  shares.maxCoeff(ridge.data());
  const auto adjoins = [&](Index mode) {
    if (shares[mode] < visible_share || has_item(ridge, mode)) return false;
    const std::vector<Index> rows = rows_in_modes(run, ridge), others = rows_in_modes(run, {mode});
    return !rows.empty() && !others.empty() &&
           std::ranges::none_of(all_positions(run.modes.values.rows()), [&](Index v) {
             const auto column = draws.values().col(v);
             return has_valley({column(rows), column(others)});
           });
  };
  for (std::size_t known = 0; known < ridge.size();) {
    known = ridge.size();
    append_all(ridge, positions_where(shares.size(), adjoins));
  }
  return ridge;
}

}  // namespace lindley::detail
