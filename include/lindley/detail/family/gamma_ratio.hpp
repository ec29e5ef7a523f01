// A ratio of gamma functions that stays accurate as a family nears its normal or Poisson limit.
#pragma once

#include "lindley/core/dual.hpp"

namespace lindley::detail {

// log(gamma(x + step) / gamma(x) / x^step), for one x and many steps.
template <LaneNumber T>
struct LogGammaRatio {
  T x, inverse, error;

  LINDLEY_HOT explicit LogGammaRatio(const T& at) : x(at), inverse(1 / at), error(error_at(at)) {}

  LINDLEY_HOT T operator()(Lanes step) const {
    return (x + (step - 0.5)) * log1p(step * inverse) - step + (error_at(x + step) - error);
  }

  LINDLEY_HOT static T error_at(const T& at) { return chain(at, stirling_error(value_of(at))); }
};

// Up to so many whole steps, multiplying the factors is quicker than Stirling's formula.
inline constexpr double most_multiplied_steps = 40;

// The same ratio as a product, (1 + 1 / x) ... (1 + (steps - 1) / x), with its derivative in log(x). It
// cannot overflow if x is above 1e-5.
LINDLEY_HOT WithSlope<Lanes> multiplied_gamma_ratio(Lanes inverse_x, Lanes steps) {
  if (!any(steps > 1)) return {0, 0};
  Lanes product = 1, slope = 0;
  for (Lanes j = 1; any(j < steps); j += 1) {
    const Lanes excess = select(j < steps, j * inverse_x, 0);
    slope = multiply_add(slope, 1 + excess, -excess * product);
    product *= 1 + excess;
  }
  return {log(product), slope / product};
}

// log(x (x + 1) ... (x + steps - 1)) for whole steps from 1 up, with its derivative in log(x). The first
// factor is kept apart, so x may underflow.
inline WithSlope<Lanes> log_rising_factorial(Lanes log_x, Lanes steps) {
  const Lanes x = exp(log_x), inverse = 1 / (1 + x), rest = at_least(steps - 1, 0);
  WithSlope<Lanes> ratio;
  if (all(rest <= most_multiplied_steps)) {
    ratio = multiplied_gamma_ratio(inverse, rest);
  } else {
    using Number = Dual<Lanes, 1>;
    const Number stirling = LogGammaRatio<Number>(Number::variable(1 + x, 0))(rest);
    ratio = {stirling.value, stirling.partials[0] * (1 + x)};
  }
  return {log_x + rest * log1p(x) + ratio.value, 1 + (rest + ratio.slope) * x * inverse};
}

}  // namespace lindley::detail
