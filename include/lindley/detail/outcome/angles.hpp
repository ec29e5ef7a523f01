// Averages and differences on the circle.
#pragma once

#include <cmath>
#include <span>

#include "lindley/detail/family/circle.hpp"

namespace lindley::detail {

// Of the mean of some unit vectors.
struct Resultant {
  double direction = 0;
  double length = 0;
};

inline Resultant resultant_of(std::span<const double> angles) {
  double cosines = 0, sines = 0;
  for (const double angle : angles) {
    cosines += std::cos(angle);
    sines += std::sin(angle);
  }
  return {std::atan2(sines, cosines), std::hypot(sines, cosines) / static_cast<double>(angles.size())};
}

inline double angle_nearest(double angle, double centre) { return centre + wrapped_angle(angle - centre); }

// Cuts the circle opposite their mean, so that draws on both sides of pi have one median and one interval.
inline void unwrap_angles(std::span<double> angles) {
  const double centre = resultant_of(angles).direction;
  for (double& angle : angles) angle = angle_nearest(angle, centre);
}

}  // namespace lindley::detail
