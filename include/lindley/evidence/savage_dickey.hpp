// The Bayes factor for a point hypothesis, as the ratio of its posterior to its prior density.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "lindley/core/distribution.hpp"
#include "lindley/core/sheet.hpp"
#include "lindley/detail/evidence/parameter_null.hpp"
#include "lindley/detail/evidence/point_null.hpp"
#include "lindley/model/fit.hpp"

namespace lindley {

enum class DensityMethod {
  automatic,
  conditional,     // the conditional density, averaged over the draws
  evidence_ratio,  // a second fit with the hypothesis imposed, and the two marginal likelihoods
  kernel,          // a kernel estimate: only for bare draws
};

LINDLEY_INLINE std::string density_method_name(DensityMethod method);
LINDLEY_INLINE DensityMethod density_method_named(const std::string& name);

struct SavageDickeyOptions {
  double value = 0;  // for contrasts that the claim does not set equal to anything
  DensityMethod method = DensityMethod::automatic;
  double target_mcse = 0.04;  // conditional densities that miss it give way to the ratio of evidences
  std::uint64_t seed = 1;
  int threads = 0;
};

struct SavageDickey {
  std::string hypothesis{};
  std::string null_model{};        // in words
  double log_bf01 = not_a_number;  // positive favours the hypothesis
  double mcse = not_a_number;
  // Of the left sides less the right, at zero; for a coefficient, of itself at the test value.
  double log_prior_density = not_a_number;
  double log_posterior_density = not_a_number;
  DensityMethod method = DensityMethod::automatic;
  double pareto_k = not_a_number;  // of the conditional densities, if they were tried
  bool reliable = false;
  Warnings warnings{};
};

// `claim` is a term, a coefficient, a linear contrast ("d4 - d3", "d4 = 2 * d3", "x = 0.1"), or several
// joined by `&`; or else one smooth, SD, correlation or other parameter. Under the hypothesis, group effects
// stay, and the other parameters have their prior given it.
LINDLEY_INLINE SavageDickey savage_dickey(const Fit& fit, std::string_view claim,
                                          const SavageDickeyOptions& options = {});

struct KernelTestOptions {
  double value = 0;
  double lower = -infinity;  // the quantity's bounds, at which a prior distribution is cut
  double upper = infinity;
};

// For draws from any sampler, with the prior as a distribution or as draws.
LINDLEY_INLINE SavageDickey savage_dickey(const Quantity& posterior, const Distribution& prior,
                                          const KernelTestOptions& options = {});
LINDLEY_INLINE SavageDickey savage_dickey(const Quantity& posterior, const Quantity& prior,
                                          const KernelTestOptions& options = {});

LINDLEY_INLINE Sheet tabulate(const SavageDickey& result);

namespace detail {

LINDLEY_INLINE SavageDickey savage_dickey(const Fit& fit, const PointNull& null,
                                          const SavageDickeyOptions& options);
LINDLEY_INLINE SavageDickey savage_dickey(const Fit& fit, const ParameterNull& null,
                                          const SavageDickeyOptions& options);

// The variables that a claim tests, after all the refusals that need no draws.
LINDLEY_INLINE std::vector<Index> tested_variables(const AnyModel& model, std::string_view claim,
                                                   double value = 0);

}  // namespace detail

}  // namespace lindley

#ifndef LINDLEY_PRECOMPILED
#include "lindley/evidence/savage_dickey.ipp"
#endif
