#pragma once

#include "lindley/family/skew_normal.hpp"

#include <boost/math/quadrature/gauss.hpp>
#include <boost/math/special_functions/owens_t.hpp>

#include "lindley/detail/family/newton_root.hpp"
#include "lindley/family/data_scale.hpp"

namespace lindley {

LINDLEY_INLINE std::vector<FamilyParameter> SkewNormal::parameters(std::span<const Observation> rows) {
  std::vector<double> values = detail::responses_of(rows);
  const DataScale scale = detail::mean_and_sd(values);
  // The likelihood is flat at an alpha of 0, whatever the data, so chains start where their skewness points.
  // That is (2 - pi / 2) r^3, with r = m / sqrt(1 - m^2).
  for (double& x : values) x = std::pow((x - scale.centre) / scale.spread, 3);
  const double skewness = std::clamp(detail::mean_and_sd(values).centre, -0.7, 0.7);
  const double r = std::cbrt(skewness / (2 - std::numbers::pi / 2));
  const double alpha = r / std::sqrt(2 * std::numbers::inv_pi * (1 + r * r) - r * r);
  return {detail::predicted_parameter("mu", Link::identity, scale),
          detail::width_parameter("sigma", scale.spread),
          {.name = "alpha", .centre = alpha, .spread = 1.6, .default_prior = "normal(0, 4)"}};
}

// The CDF is normal_cdf(z) - 2 T(z, alpha), with Owen's T. In the short tail those two cancel, and it is
//   1 / pi times the integral from alpha to infinity of exp(-z^2 (1 + x^2) / 2) / (1 + x^2) dx.
LINDLEY_INLINE double SkewNormal::standard_log_cdf(double z, double alpha) {
  if (!std::isfinite(alpha) || std::isnan(z)) return not_a_number;
  if (z > 0) return log1m_exp(standard_log_cdf(-z, -alpha));
  if (z * z == infinity) return -infinity;
  if (alpha < 0) {
    const double normal = normal_log_cdf(z);
    return normal + log(2 - exp(std::min(standard_log_cdf(z, -alpha) - normal, 0.0)));
  }
  const double exponent = 0.5 * square(z * std::hypot(1, alpha));
  if (exponent < 4.5) {
    using Policy = boost::math::policies::policy<boost::math::policies::promote_double<false>>;
    return log(std::max(normal_cdf(z) - 2 * boost::math::owens_t(z, alpha, Policy()), 0.0));
  }
  // Over x = alpha + s, until the integrand has fallen by a factor of exp(40).
  const auto integrand = [&](double s) {
    return exp(-z * z * s * (alpha + s / 2)) / (1 + square(alpha + s));
  };
  const double span = 80 / (z * z), reach = span / (alpha + sqrt(square(alpha) + span));
  const double integral = boost::math::quadrature::gauss<double, 30>::integrate(integrand, 0.0, reach);
  return log(std::numbers::inv_pi * integral) - exponent;
}

LINDLEY_INLINE double SkewNormal::median(const Observation& /*row*/, Predictors p) {
  const double alpha = p[2];
  const auto step = [alpha](double z) {
    const double density = 2 * inv_sqrt_two_pi * exp(-0.5 * z * z) * normal_cdf(alpha * z);
    return (exp(standard_log_cdf(z, alpha)) - 0.5) / density;
  };
  return response_at(detail::newton_root(standard_mean_of(alpha), 1e-12, step), p);
}

}  // namespace lindley
