// Location, spread and intervals of one quantity's draws. A NaN among them gives NaN.
#pragma once

#include <cstdint>
#include <vector>

#include "lindley/draws/quantity.hpp"

namespace lindley {

struct Interval {
  double lower = not_a_number;
  double upper = not_a_number;

  [[nodiscard]] double width() const { return upper - lower; }
  [[nodiscard]] double midpoint() const { return (lower + upper) / 2; }
  [[nodiscard]] bool contains(double x) const { return x >= lower && x <= upper; }
};

LINDLEY_INLINE double mean(QuantityView x);
LINDLEY_INLINE double sd(QuantityView x);
LINDLEY_INLINE double median(QuantityView x);
LINDLEY_INLINE double mad(QuantityView x);                           // scaled to estimate a normal's SD
LINDLEY_INLINE double quantile(QuantityView x, double probability);  // R's default, type 7
LINDLEY_INLINE Interval equal_tailed_interval(QuantityView x, double level = 0.95);

// The highest-density interval: the shortest window that spans floor(level * draws) gaps.
LINDLEY_INLINE Interval hdi(QuantityView x, double level = 0.95);

namespace detail {

// An Error unless the level is strictly between 0 and 1.
LINDLEY_INLINE void require_interval_level(double level);

// One sort that serves every statistic of order.
class SortedDraws {
 public:
  LINDLEY_INLINE explicit SortedDraws(QuantityView x);

  // Ascending, ties in their original order; all NaN if any draw is.
  [[nodiscard]] const Vector& values() const { return values_; }
  [[nodiscard]] const std::vector<std::uint32_t>& origins() const { return origins_; }

  // The distances from the median, sorted by a merge of the two halves.
  [[nodiscard]] LINDLEY_INLINE SortedDraws folded() const;

  [[nodiscard]] LINDLEY_INLINE double median() const;
  [[nodiscard]] LINDLEY_INLINE double quantile(double probability) const;
  [[nodiscard]] LINDLEY_INLINE Interval equal_tailed_interval(double level) const;
  [[nodiscard]] LINDLEY_INLINE Interval hdi(double level) const;

 private:
  explicit SortedDraws(Index size) : values_(size), origins_(static_cast<std::size_t>(size)) {}

  Vector values_;
  std::vector<std::uint32_t> origins_;
};

inline constexpr double mad_to_sd = 1.4826;

}  // namespace detail
}  // namespace lindley

#ifndef LINDLEY_PRECOMPILED
#include "lindley/draws/statistics.ipp"
#endif
