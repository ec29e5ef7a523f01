// Angles in radians, and the von Mises distribution about zero. Its log density at x is
//   -kappa versine(x) - (log(I0(kappa)) - kappa) - log(2 pi),  where versine(x) = 1 - cos(x).
// The versine keeps the digits of small angles, which a large kappa magnifies.
#pragma once

#include <numbers>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "lindley/detail/simd/bessel.hpp"
#include "lindley/family/likelihood.hpp"

namespace lindley::detail {

inline constexpr double full_turn = 2 * std::numbers::pi;

inline double wrapped_angle(double angle) { return std::remainder(angle, full_turn); }  // from -pi to pi
inline Lanes versine_of(Lanes angle) { return 2 * square(sin(0.5 * angle)); }

template <LaneNumber T>
struct CirclePoint {
  T versine, sine;

  // The sum of versine(y - this angle) over some responses y, from their count and their own sums.
  [[nodiscard]] LINDLEY_HOT T distance_to(Lanes count, Lanes versines, Lanes sines) const {
    return versines + (count - versines) * versine - sines * sine;
  }
};

// Both are rational in tan(angle / 2), which is the predictor itself unless the link is the identity.
template <LaneNumber T>
LINDLEY_HOT CirclePoint<T> circle_point(Link link, const T& predictor) {
  Lanes t = at_most(at_least(value_of(predictor), -1e100), 1e100);
  if (link == Link::identity) t = lane_by_lane(t, [](double angle) { return std::tan(angle / 2); });
  const Lanes scale = 2 / (1 + t * t);
  const Lanes versine = scale * t * t, sine = scale * t;
  const Lanes speed = link == Link::identity ? Lanes(1) : scale;
  return {chain(predictor, {versine, speed * sine}), chain(predictor, {sine, speed * (1 - versine)})};
}

// The log density at the centre.
template <LaneNumber T>
LINDLEY_HOT T von_mises_log_peak(const T& kappa) {
  return -2 * log_sqrt_two_pi - chain(kappa, log_bessel_i0_forms(value_of(kappa)).scaled);
}

// Of the arc that runs up from any angle, for a full turn at most.
LINDLEY_INLINE double von_mises_probability(double from, double length, double kappa);
LINDLEY_INLINE double von_mises_draw(double kappa, Rng& rng);

// mu and kappa, which is taken to be no less than `least_kappa`.
LINDLEY_INLINE std::vector<FamilyParameter> circular_parameters(std::span<const Observation> rows, Link link,
                                                                double least_kappa);
LINDLEY_INLINE AnyFamily circular_traits(const std::string& name, Link link);
LINDLEY_INLINE std::optional<std::string> angle_objection(const std::string& what, double angle);

}  // namespace lindley::detail

#ifndef LINDLEY_PRECOMPILED
#include "lindley/detail/family/circle.ipp"
#endif
