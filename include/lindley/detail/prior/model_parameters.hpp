// A model's parameters besides its coefficients, SDs and correlations: the family's, then those of its terms.
#pragma once

#include <string>
#include <vector>

#include "lindley/family/likelihood.hpp"
#include "lindley/formula/design.hpp"
#include "lindley/prior/prior.hpp"

namespace lindley::detail {

struct ModelParameter : FamilyParameter {
  enum class Use {
    family,
    autoregression,  // of the response `owner`
    steps,           // of the monotonic effect `owner`
    degrees,         // of freedom of the grouping `owner`
    latent_mean,     // of the latent variable `owner`, followed by its SD
    latent_sd,
  };

  Use use = Use::family;
  Index owner = 0;
  int predictor = -1;      // if it has a formula
  std::string variable{};  // its name in a fit
  std::vector<PriorTarget> targets{};
  PriorOptions bounds{};  // unless its prior states others
  std::vector<std::size_t>
      exchangeable_with{};  // those that it could swap with in a mixture, itself among them

  [[nodiscard]] bool is_in_series() const { return role != Role::predictor && role != Role::scalar; }
  [[nodiscard]] bool is_in_series_with(const ModelParameter& other) const {
    return is_in_series() && role == other.role && series == other.series && response == other.response &&
           use == other.use && owner == other.owner;
  }
};

LINDLEY_INLINE std::vector<ModelParameter> model_parameters(const Design& design,
                                                            const Likelihood& likelihood);

// The design of the response that a predictor or a parameter belongs to.
inline const Design& response_design(const Design& design, int response) {
  return design.responses().empty() ? design : design.responses()[response];
}

}  // namespace lindley::detail

#ifndef LINDLEY_PRECOMPILED
#include "lindley/detail/prior/model_parameters.ipp"
#endif
