// The pieces from which a family's kernel writes and reads its cells.
#pragma once

#include "lindley/core/dual.hpp"
#include "lindley/family/likelihood.hpp"

namespace lindley {

// A weight of zero silences its term, even an infinite one.
template <LaneNumber T>
LINDLEY_HOT T weighted(Lanes weight, const T& term) {
  return select(weight == 0, T(0), term * weight);
}

// The log probabilities of a response up to some value, and of one above it. Each keeps its digits.
template <LaneNumber T>
struct LogCdf {
  T lower;
  T upper;
};

namespace detail {

// The cells of a family with no sufficient statistics: only equal responses merge.
struct CountedResponses {
  static constexpr int cell_size = 2;  // rows; response
  static constexpr int weight_count = 1;

  static Lanes write_cell(const RowLanes& rows, Lanes* cell) {
    cell[0] = 1;
    cell[1] = rows.response();
    return 0;
  }
};

// The register that starts at `first`. Past the end it repeats the last entry.
inline Lanes load_padded(const double* values, std::size_t first, std::size_t count) {
  if (first + lane_count <= count) return Lanes::load(values + first);
  Lanes result = values[count - 1];
  for (std::size_t i = first; i < count; ++i) result.set(static_cast<Index>(i - first), values[i]);
  return result;
}

inline void store_unpadded(Lanes x, double* values, std::size_t first, std::size_t count) {
  if (first + lane_count <= count) return x.store(values + first);
  for (std::size_t i = first; i < count; ++i) values[i] = x[static_cast<Index>(i - first)];
}

}  // namespace detail
}  // namespace lindley
