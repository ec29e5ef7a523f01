#pragma once

#include "lindley/detail/family/circle.hpp"

#include <boost/math/quadrature/gauss.hpp>

#include <algorithm>
#include <cmath>

#include "lindley/detail/text/text.hpp"
#include "lindley/family/data_scale.hpp"

namespace lindley::detail {

LINDLEY_INLINE double von_mises_probability(double from, double length, double kappa) {
  if (std::isnan(from + length + kappa)) return not_a_number;
  const double log_peak = von_mises_log_peak(Lanes(kappa))[0];
  const auto density = [&](double x) { return std::exp(log_peak - 2 * kappa * square(std::sin(x / 2))); };
  const double start = wrapped_angle(from);
  double total = 0;
  // On each half turn the density is monotone. It counts until it has fallen by a factor of exp(40).
  for (int half = -1; half < 3; ++half) {
    const double low = std::max(start, half * std::numbers::pi);
    const double high = std::min(start + length, (half + 1) * std::numbers::pi);
    if (low >= high) continue;
    const auto [inner, outer] = std::minmax({std::abs(wrapped_angle(low)), std::abs(wrapped_angle(high))});
    const double reach = 2 * std::asin(std::sqrt(std::min(1.0, square(std::sin(inner / 2)) + 20 / kappa)));
    total += boost::math::quadrature::gauss<double, 30>::integrate(density, inner, std::min(outer, reach));
  }
  return std::clamp(total, 0.0, 1.0);
}

// Best and Fisher (1979). With y = c + kappa versine(x), the density is proportional to exp(-y), and that of
// the wrapped Cauchy proposal to 1 / y. This c makes rejections rarest.
LINDLEY_INLINE double von_mises_draw(double kappa, Rng& rng) {
  const double c = 0.5 + 0.5 / (std::hypot(1, 2 * kappa) + 2 * kappa);
  const double width = std::sqrt(c / (c + 2 * kappa));
  for (;;) {
    const double t = width * std::tan(std::numbers::pi * (rng.uniform() - 0.5));
    const double y = c + 2 * kappa * t * t / (1 + t * t);
    if (!(rng.uniform() > y * std::exp(1 - y))) return 2 * std::atan(t);
  }
}

LINDLEY_INLINE std::vector<FamilyParameter> circular_parameters(std::span<const Observation> rows, Link link,
                                                                double least_kappa) {
  double count = 0, cosines = 0, sines = 0;
  for (const Observation& row : rows) {
    if (!std::isfinite(row.response)) continue;
    count += 1;
    cosines += std::cos(row.response);
    sines += std::sin(row.response);
  }
  // The approximation of Banerjee et al. (2005), from the length of the mean vector.
  const double length = count > 1 ? std::hypot(cosines, sines) / count : 0.8;
  const double kappa = length * (2 - square(length)) / std::max(1 - square(length), 1e-8);
  // The tan_half link puts pi at infinity. Under the identity link, a wider prior would take in several
  // turns.
  const double reach = link == Link::identity ? std::numbers::pi : 2.8;
  const double centre = to_link_scale(link, std::clamp(std::atan2(sines, cosines), -reach, reach));
  return {predicted_parameter("mu", link, {centre, 0.5 / natural_per_link(link, centre)}),
          positive_parameter("kappa", {std::log(std::max(kappa, least_kappa)), 0.8})};
}

LINDLEY_INLINE AnyFamily circular_traits(const std::string& name, Link link) {
  return {.spec = {.name = name, .link = allowed_link(name, link, {Link::tan_half, Link::identity})},
          .support = {-std::numbers::pi, std::numbers::pi}};
}

LINDLEY_INLINE std::optional<std::string> angle_objection(const std::string& what, double angle) {
  if (std::abs(angle) <= std::numbers::pi) return std::nullopt;
  const std::string subject = what + " " + exact_text(angle);
  if (!std::isfinite(angle)) return subject + " is not finite";
  return subject + " is not an angle in radians, from -pi to pi; " +
         (std::abs(angle) > full_turn ? "it looks like degrees, so multiply them by pi / 180"
                                      : "add or subtract 2 pi, or if it is in degrees, multiply by pi / 180");
}

}  // namespace lindley::detail
