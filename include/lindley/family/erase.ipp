#pragma once

#include "lindley/family/erase.hpp"

#include <cmath>

namespace lindley::detail {

LINDLEY_INLINE void guess_parameter_scales(const DataScale& response, std::span<FamilyParameter> parameters) {
  for (FamilyParameter& parameter : parameters) {
    if (parameter.centre != 0 || parameter.spread != 1) continue;
    const bool first = &parameter == parameters.data();
    if (parameter.link == Link::identity && first) {
      parameter.centre = response.centre;
      parameter.spread = response.spread;
    } else if (parameter.link == Link::identity) {
      parameter.spread = std::max(1.0, response.spread);
    } else if (parameter.link == Link::log) {
      // It may have the response's units, their inverse, or none: the range covers all three.
      const double log_size =
          std::log(first ? std::hypot(response.centre, response.spread) : response.spread);
      parameter.centre = log_size / 2;
      parameter.spread = 1 + std::abs(log_size) / 2;
    }
  }
}

inline std::string vague_prior_text(const FamilyParameter& parameter) {
  const std::string arguments =
      exact_text(parameter.centre) + ", " + exact_text(2.5 * parameter.spread) + ")";
  if (parameter.link == Link::identity) return "normal(" + arguments;
  if (parameter.link == Link::log || parameter.link == Link::log_minus_one) return "lognormal(" + arguments;
  return "uniform(" + exact_text(to_natural_scale(parameter.link, -infinity)) + ", " +
         exact_text(to_natural_scale(parameter.link, infinity)) + ")";
}

LINDLEY_INLINE void complete_custom_parameters(std::span<FamilyParameter> parameters) {
  parameters[0].role = FamilyParameter::Role::predictor;
  for (std::size_t i = 0; i < parameters.size(); ++i) {
    FamilyParameter& parameter = parameters[i];
    const auto namesake = [&](const FamilyParameter& other) { return other.name == parameter.name; };
    if (parameter.name.empty() || std::any_of(parameters.data(), &parameter, namesake)) {
      throw Error("parameter " + std::to_string(i + 1) + " of the family needs a name of its own");
    }
    // As in brms.
    if (parameter.name == "sigma" && parameter.meaning == FamilyParameter::Meaning::plain)
      parameter.meaning = FamilyParameter::Meaning::width;
    if (parameter.role == FamilyParameter::Role::scalar && parameter.default_prior.empty()) {
      parameter.default_prior = vague_prior_text(parameter);
    }
  }
}

}  // namespace lindley::detail
