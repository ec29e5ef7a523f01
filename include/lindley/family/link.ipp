#pragma once

#include "lindley/family/link.hpp"

#include <array>
#include <vector>

#include "lindley/core/error.hpp"
#include "lindley/detail/text/text.hpp"

namespace lindley {
namespace detail {

inline std::array<std::string, 7> link_names() {
  return {"identity", "log", "logm1", "logit", "probit", "cloglog", "tan_half"};
}

}  // namespace detail

LINDLEY_INLINE double to_link_scale(Link link, double value) {
  switch (link) {
    case Link::identity:
      return value;
    case Link::log:
      return std::log(value);
    case Link::log_minus_one:
      return std::log(value - 1);
    case Link::logit:
      return logit(value);
    case Link::probit:
      return normal_quantile(value);
    case Link::cloglog:
      return std::log(-std::log1p(-value));
    case Link::tan_half:
      return std::tan(value / 2);
  }
  return not_a_number;
}

LINDLEY_INLINE double to_natural_scale(Link link, double predictor) {
  return detail::apply_inverse_link(link, predictor);
}

LINDLEY_INLINE double natural_per_link(Link link, double predictor) {
  switch (link) {
    case Link::identity:
      return 1;
    case Link::log:
    case Link::log_minus_one:
      return std::exp(predictor);
    case Link::logit:
      return inv_logit(predictor) * inv_logit(-predictor);
    case Link::probit:
      return inv_sqrt_two_pi * std::exp(-0.5 * predictor * predictor);
    case Link::cloglog:
      return std::exp(predictor - std::exp(predictor));
    case Link::tan_half:
      return 2 / (1 + predictor * predictor);
  }
  return not_a_number;
}

LINDLEY_INLINE std::string link_name(Link link) { return detail::link_names()[static_cast<int>(link)]; }

LINDLEY_INLINE Link link_from(std::string_view name) {
  return static_cast<Link>(detail::position_of(name, detail::link_names(), "link"));
}

LINDLEY_INLINE std::string detail::allowed_link(const std::string& family, Link link,
                                                std::initializer_list<Link> links) {
  std::vector<std::string> names;
  for (const Link allowed : links) {
    if (allowed == link) return link_name(link);
    names.push_back(link_name(allowed));
  }
  throw Error("the " + family + " family has no " + link_name(link) + " link; use " + joined(names, " or "));
}

LINDLEY_INLINE std::string detail::probability_link_name(const std::string& family, Link link) {
  return allowed_link(family, link, {Link::logit, Link::probit, Link::cloglog, Link::identity});
}

}  // namespace lindley
