#pragma once

#include "lindley/family/student_t.hpp"

#include "lindley/family/data_scale.hpp"

namespace lindley {

LINDLEY_INLINE AnyFamily StudentT::erase() {
  return detail::erase_kernel(StudentT{}, {.spec = {.name = "student"}});
}

LINDLEY_INLINE std::vector<FamilyParameter> StudentT::parameters(std::span<const Observation> rows) {
  const DataScale scale = detail::median_and_mad(detail::responses_of(rows));
  return {detail::predicted_parameter("mu", Link::identity, scale),
          detail::width_parameter("sigma", scale.spread),
          {.name = "nu",
           .link = Link::log_minus_one,
           .centre = 2.5,
           .spread = 0.5,
           .default_prior = "gamma(2, 0.1)"}};
}

}  // namespace lindley
