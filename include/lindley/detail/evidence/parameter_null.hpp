// A hypothesis that one SD, correlation or parameter of the family has a given value, or that a smooth is
// zero.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "lindley/detail/design/design_terms.hpp"
#include "lindley/detail/evidence/variable_prior.hpp"
#include "lindley/evidence/estimate.hpp"
#include "lindley/model/fit.hpp"

namespace lindley::detail {

struct ParameterNull {
  std::string text{};
  std::string words{};             // for the model that it leaves
  std::vector<Index> variables{};  // several only for smooths
  double value = 0;
  VariablePrior prior{};  // of a single one
  double log_prior_density = 0;

  // The model with the value imposed, where priors can say so: not for one correlation among several.
  std::optional<AnyModel> model{};
};

// That all the coefficients of some terms are zero, and the SDs of those that are smooths.
LINDLEY_INLINE ParameterNull null_with_smooths(const AnyModel& model, const std::vector<DesignTerm>& terms);

// Reads "sd_subject__x", "sd_subject__x = 0.1" or "s(x)". Nothing for a claim about anything else.
LINDLEY_INLINE std::optional<ParameterNull> read_parameter_null(const AnyModel& model, std::string_view claim,
                                                                double value);

// A correlation's posterior density at the value, as the average of its conditional densities over the draws.
LINDLEY_INLINE WeightAverage average_correlation_density(const Fit& fit, const ParameterNull& null,
                                                         int threads);

}  // namespace lindley::detail

#ifndef LINDLEY_PRECOMPILED
#include "lindley/detail/evidence/parameter_null.ipp"
#endif
