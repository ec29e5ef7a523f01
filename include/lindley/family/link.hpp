// Between a parameter's natural scale and the scale of its linear predictor.
#pragma once

#include <cmath>
#include <concepts>
#include <initializer_list>
#include <string>
#include <string_view>

#include "lindley/core/dual.hpp"
#include "lindley/core/special.hpp"

namespace lindley {

enum class Link { identity, log, log_minus_one, logit, probit, cloglog, tan_half };

LINDLEY_INLINE double to_link_scale(Link link, double value);
LINDLEY_INLINE double to_natural_scale(Link link, double predictor);
LINDLEY_INLINE double natural_per_link(Link link, double predictor);  // the latter's derivative

// As brms spells them: "identity", "log", "logm1", "logit", "probit", "cloglog", "tan_half".
LINDLEY_INLINE std::string link_name(Link link);
LINDLEY_INLINE Link link_from(std::string_view name);

namespace detail {

// The angle whose half has this tangent.
template <std::copyable T>
T angle_of_tan_half(const T& tangent) {
  if constexpr (std::floating_point<T>) {
    return 2 * std::atan(tangent);
  } else {
    const Lanes at = value_of(tangent);
    return chain(tangent, {lane_by_lane(at, angle_of_tan_half<double>), 2 / (1 + at * at)});
  }
}

// Of a double, of Lanes or of a Dual.
template <std::copyable T>
T apply_inverse_link(Link link, const T& predictor) {
  using std::exp, std::expm1;
  if (link == Link::identity) return predictor;
  if (link == Link::logit) return inv_logit(predictor);
  if (link == Link::probit) return normal_cdf(predictor);
  if (link == Link::tan_half) return angle_of_tan_half(predictor);
  const T positive = exp(predictor);
  if (link == Link::cloglog) return -expm1(-positive);
  return link == Link::log ? positive : 1 + positive;
}

// The link's name, or an Error.
LINDLEY_INLINE std::string allowed_link(const std::string& family, Link link,
                                        std::initializer_list<Link> links);
// The same, among the links of a probability.
LINDLEY_INLINE std::string probability_link_name(const std::string& family, Link link);

}  // namespace detail
}  // namespace lindley

#ifndef LINDLEY_PRECOMPILED
#include "lindley/family/link.ipp"
#endif
