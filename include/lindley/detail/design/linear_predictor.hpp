// The linear predictors of some rows, for sampling, prediction, simulation and cross-validation alike.
//
// Whatever its terms, a design comes to a list of columns c, and predictor p in row i is
//   eta_p[i] = sum over the columns of p of  values_c[i] * theta_c[levels_c[i]].
// theta_c is a coefficient, or an effect at each level of a grouping, or the product of
// the two, or 1 for an offset.
#pragma once

#include <concepts>
#include <span>
#include <utility>
#include <vector>

#include "lindley/detail/lists/row_groups.hpp"
#include "lindley/detail/simd/lanes.hpp"
#include "lindley/formula/design.hpp"

namespace lindley::detail {

// It points into a design and its rows.
struct PredictorColumn {
  int predictor = 0;
  const double* values = nullptr;
  const DesignColumn* described = nullptr;  // none for an offset
  Index position = 0;                       // among the coefficients, or the grouping's effects
  Index grouping = -1;
  const int* levels = nullptr;  // none without a grouping
  Index multiplier = -1;        // a coefficient that multiplies the effect, which is a latent value
};

// Offsets, coefficients, then each grouping's effects.
LINDLEY_INLINE std::vector<PredictorColumn> predictor_columns(const Design& design, const DesignRows& rows);

// Rows that these columns cannot tell apart.
LINDLEY_INLINE RowGroups rows_alike(std::span<const PredictorColumn> columns, Index rows);

// One row at a time, or a row in each lane.
template <class Number>
concept RowNumber = std::same_as<Number, double> || std::same_as<Number, Lanes>;

template <std::invocable<int> Theta, std::size_t... Lane>
LINDLEY_HOT Lanes gather_lanes(const Theta& theta, const int* levels,
                               std::index_sequence<Lane...> /*lanes*/) {
  return Lanes::Register{theta(levels[Lane])...};
}

// Adds a column's share of eta to `count` sums, from the row or the pack of rows `first`. `theta(level)`
// gives a number, or a vector of many draws; the sums are of the same kind. No `values` stand for ones.
template <RowNumber Number, std::invocable<int> Theta, std::copy_constructible Sum>
LINDLEY_HOT void add_column(const double* values, const int* levels, const Theta& theta, Index first,
                            Index count, Sum* sums) {
  constexpr bool packed = std::same_as<Number, Lanes>;
  const auto add = [&](Index i, const auto& parameter) {
    if (values == nullptr) {
      sums[i] += parameter;
    } else if constexpr (packed) {
      sums[i] += Lanes::load(values + (first + i) * lane_count) * parameter;
    } else {
      sums[i] += values[first + i] * parameter;
    }
  };
  if (levels == nullptr) {
    const auto coefficient = theta(0);
    for (Index i = 0; i < count; ++i) add(i, coefficient);
  } else if constexpr (packed) {
    for (Index i = 0; i < count; ++i)
      add(i, gather_lanes(theta, levels + (first + i) * lane_count, std::make_index_sequence<lane_count>()));
  } else {
    for (Index i = 0; i < count; ++i) add(i, theta(levels[first + i]));
  }
}

}  // namespace lindley::detail

#ifndef LINDLEY_PRECOMPILED
#include "lindley/detail/design/linear_predictor.ipp"
#endif
