// The map between the real line and an interval, either end of which may be infinite.
#pragma once

#include <cmath>

#include "lindley/core/config.hpp"

namespace lindley {

struct Bounded {
  double value;
  double derivative;  // of the value by the free coordinate
  double log_jacobian;
  double log_jacobian_derivative;
};

// The identity, `lower + exp(free)`, `upper - exp(free)` or a scaled logistic function.
inline Bounded constrain(double free, double lower, double upper) {
  const bool has_lower = lower > -infinity;
  const bool has_upper = upper < infinity;
  if (!has_lower && !has_upper) return {free, 1, 0, 0};
  if (has_lower != has_upper) {
    const double offset = has_lower ? std::exp(free) : -std::exp(free);
    return {(has_lower ? lower : upper) + offset, offset, free, 1};
  }
  // Measured from the nearer end, where the digits are.
  const double width = upper - lower;
  const double odds = std::exp(-std::abs(free));
  const double share = odds / (1 + odds);
  return {free < 0 ? lower + width * share : upper - width * share, width * share * (1 - share),
          std::log(width) - std::abs(free) - 2 * std::log1p(odds), std::copysign(1 - 2 * share, -free)};
}

// The inverse of `constrain`: infinite at a bound, and NaN beyond it.
inline double unconstrain(double value, double lower, double upper) {
  const bool has_lower = lower > -infinity;
  if (upper == infinity) return has_lower ? std::log(value - lower) : value;
  return has_lower ? std::log(value - lower) - std::log(upper - value) : std::log(upper - value);
}

}  // namespace lindley
