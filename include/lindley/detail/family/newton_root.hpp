// Newton's method, for medians that have no closed form but a good first guess.
#pragma once

#include <cmath>
#include <concepts>

namespace lindley::detail {

// `step_at` gives the function divided by its derivative.
template <std::invocable<double> Step>
double newton_root(double x, double tolerance, const Step& step_at) {
  for (int iteration = 0; iteration < 50; ++iteration) {
    const double step = step_at(x);
    x -= step;
    if (!(std::abs(step) > tolerance)) break;
  }
  return x;
}

}  // namespace lindley::detail
