// Gives each parameter of a model its prior: the most specific one stated, or else a default.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "lindley/core/matrix.hpp"
#include "lindley/core/problem.hpp"
#include "lindley/detail/prior/model_parameters.hpp"
#include "lindley/detail/prior/slope_centring.hpp"
#include "lindley/family/likelihood.hpp"
#include "lindley/formula/design.hpp"
#include "lindley/prior/prior.hpp"
#include "lindley/prior/scalar_prior.hpp"

namespace lindley {

struct Priors {
  using Centring = detail::Centring;
  struct Group : detail::CentredEffects {
    std::vector<ScalarPrior> sds{};     // for each effect
    std::vector<double> lkj{};          // for each block; unused for a block of one
    std::vector<Prior> correlations{};  // where each of those came from, with its `is_default`
  };
  struct Scalar {
    int parameter = 0;    // in `parameters`
    ScalarPrior prior{};  // on the natural scale, and not truncated at the parameter's `limit`
    bool is_cutpoint = false;
    bool has_joint_prior = false;  // that of its series, so that `prior` is unused
  };
  // Neighbouring scalars with one prior: cutpoints, shares or correlations.
  struct Series {
    Index first = 0;  // among the scalars
    Index count = 0;
    Prior stated{};
    // Of a Dirichlet prior on shares, or on the probabilities of categories at a predictor of zero; or LKJ's
    // shape. If empty, K cutpoints share a ScalarPrior, and if they increase their order adds log K!.
    std::vector<double> numbers{};
  };

  // Those of Likelihood::parameters(), and then the terms'.
  std::vector<detail::ModelParameter> parameters{};
  std::vector<ScalarPrior> coefficients{};  // as Design::coefficients()
  std::vector<Centring> centrings{};
  std::vector<Group> groups{};
  std::vector<Scalar> scalars{};  // the parameters that have no formula, in their order
  std::vector<Series> series{};
  // Intercepts of a mixture's components that nothing else tells apart. They increase.
  std::vector<std::vector<Index>> ordered_intercepts{};

  std::vector<Prior> chosen{};      // as the rows of the prior table
  std::vector<Prior> overridden{};  // stated, but a more specific prior won for each of their parameters
  std::vector<Problem> problems{};

  [[nodiscard]] const detail::ModelParameter& parameter_of(Index scalar) const {
    return parameters[scalars[scalar].parameter];
  }
  // The first scalar with this use.
  [[nodiscard]] LINDLEY_INLINE Index scalar_for(detail::ModelParameter::Use use, Index owner) const;
  // The series that a scalar belongs to, if any.
  [[nodiscard]] LINDLEY_INLINE const Series* series_of(Index scalar) const;
};

// A prior that selects nothing, or the same parameters as another, is an error.
LINDLEY_INLINE Priors resolve_priors(const Design& design, const Likelihood& likelihood,
                                     std::span<const Prior> stated);

// One prior for each parameter, defaults included. They resolve to the same Priors, whatever the defaults.
LINDLEY_INLINE std::vector<Prior> explicit_priors(const Priors& priors);

// Those of `stated` that select some parameter: for a model from which terms were dropped.
LINDLEY_INLINE std::vector<Prior> matching_priors(const Design& design, const Likelihood& likelihood,
                                                  std::span<const Prior> stated);

}  // namespace lindley

#ifndef LINDLEY_PRECOMPILED
#include "lindley/prior/priors.ipp"
#endif
