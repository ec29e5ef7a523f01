#pragma once

#include "lindley/sampler/gradient_check.hpp"

#include <algorithm>
#include <cmath>
#include <string>

namespace lindley {
namespace detail {

// No one step suits every scale, so it shrinks from large to small, and the estimate that agrees best with
// the one before is kept.
inline double central_difference(Target& target, Vector position, Index coordinate) {
  const double centre = position[coordinate];
  Vector unused = Vector::Zero(position.size());
  double best = not_a_number;
  double least_doubt = infinity;
  double previous = not_a_number;
  for (int power = 2; power <= 9; ++power) {
    const double step = std::pow(0.1, power) * std::max(1.0, std::abs(centre));
    position[coordinate] = centre + step;
    const double above = target.log_density(position, unused);
    position[coordinate] = centre - step;
    const double estimate = (above - target.log_density(position, unused)) / (2 * step);
    const double rounding = 1e-16 * std::abs(above) / step;
    const double doubt = std::abs(estimate - previous) + rounding;
    if (doubt < least_doubt) {
      least_doubt = doubt;
      best = estimate;
    }
    previous = estimate;
  }
  return best;
}

}  // namespace detail

LINDLEY_INLINE GradientCheck check_gradient(Target& target, const Vector& position) {
  const Index size = target.dimension();
  if (position.size() != size) {
    throw Error("the position has " + std::to_string(position.size()) + " values, but the dimension is " +
                std::to_string(size));
  }
  GradientCheck check{Vector::Zero(size), Vector(size), Vector(size)};
  target.log_density(position, check.gradient);
  for (Index i = 0; i < size; ++i) {
    const double difference = check.differences[i] = detail::central_difference(target, position, i);
    const double error = std::abs(check.gradient[i] - difference) / std::max(1.0, std::abs(difference));
    check.errors[i] = std::isnan(error) ? infinity : error;
    check.largest_error = std::max(check.largest_error, check.errors[i]);
  }
  return check;
}

LINDLEY_INLINE Sheet tabulate(const GradientCheck& check) {
  Sheet sheet{.key = "gradient_check",
              .title = "Gradient check",
              .columns = {{"coordinate", "Coordinate", Style::whole},
                          {"gradient", "Gradient"},
                          {"difference", "Finite difference"},
                          {"error", "Error"}}};
  for (Index i = 0; i < check.gradient.size(); ++i) {
    sheet.rows.push_back({i + 1, check.gradient[i], check.differences[i], check.errors[i]});
  }
  if (!check.passed()) sheet.warnings.emplace_back("The gradient does not match the log density.");
  return sheet;
}

}  // namespace lindley
