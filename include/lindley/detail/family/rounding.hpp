// The greatest density that rounded responses can bear out.
//
// A response that is recorded to the nearest d stands for a probability of about f(y) d, which cannot pass 1.
// Without that limit, a component of a mixture could shrink onto one value that many rows share, and its
// density would grow without bound.
#pragma once

#include <algorithm>
#include <cmath>
#include <span>
#include <vector>

#include "lindley/family/family.hpp"

namespace lindley::detail {

// -log(d), where d is the least gap between responses. Infinite unless ties show that they were rounded.
inline double highest_log_density(std::span<const Observation> rows) {
  constexpr int fewest_ties = 5;
  std::vector<double> values;
  for (const Observation& row : rows) {
    if (row.censoring != 0) return infinity;
    if (!std::isnan(row.response)) values.push_back(row.response);
  }
  std::ranges::sort(values);
  int ties = 0;
  double gap = infinity;
  for (std::size_t i = 1; i < values.size(); ++i) {
    const double own = values[i] - values[i - 1];
    // Differences of rounded numbers may disagree in their last digits.
    if (own > 1e-12 * (values.back() - values.front())) {
      gap = std::min(gap, own);
    } else {
      ++ties;
    }
  }
  return ties >= fewest_ties && gap < infinity ? -std::log(gap) : infinity;
}

}  // namespace lindley::detail
