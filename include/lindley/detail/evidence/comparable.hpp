// Refuses comparisons that would give a number with no meaning.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "lindley/model/model.hpp"

namespace lindley::detail {

struct NamedModel {
  std::string name;
  AnyModel model;
};

// The priors, and the density of the responses, must each add up to one.
// `purpose` starts the message: "a Bayes factor".
LINDLEY_INLINE void require_proper_priors(const AnyModel& model, std::string_view purpose);

// A Bayes factor is as wide or narrow as the prior under test, so that must be the user's choice.
LINDLEY_INLINE void require_stated_prior(const std::string& parameter, const Prior& prior);

// Two or more models, with distinct names, must give a probability to the same observations in the same
// units: the same responses and covariates in me(), with the same decisions, censoring and weights.
LINDLEY_INLINE void require_same_observations(std::span<const NamedModel> models);

// That, with proper priors, and stated ones wherever the models differ.
LINDLEY_INLINE void require_comparable_evidence(std::span<const NamedModel> models);

}  // namespace lindley::detail

#ifndef LINDLEY_PRECOMPILED
#include "lindley/detail/evidence/comparable.ipp"
#endif
