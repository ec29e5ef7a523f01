// How much a posterior would move if its prior or its likelihood were raised to a power, with no refit
// (Kallioinen, Paananen, Bürkner and Vehtari, 2024).
#pragma once

#include <string>
#include <vector>

#include "lindley/core/sheet.hpp"
#include "lindley/model/fit.hpp"

namespace lindley {

struct PowerScalingOptions {
  std::vector<std::string> variables{};  // or expressions; by default all but group effects and constants
  double threshold = 0.05;
  int threads = 0;
};

struct PowerScaling {
  struct Row {
    std::string name{};
    // The cumulative Jensen-Shannon distance that the posterior moves for each doubling of the power.
    double prior = 0;
    double likelihood = 0;
    // The derivative of the posterior mean in the power, in posterior SDs.
    double prior_shift = 0;
    double likelihood_shift = 0;
    std::string diagnosis{};  // empty, "prior-data conflict" or "strong prior, weak likelihood"
  };

  std::vector<Row> rows{};
  Warnings warnings{};
};

// Only the population parameters' priors are scaled, not the distribution of the group effects. Latent
// values are integrated out of the likelihood.
LINDLEY_INLINE PowerScaling power_scaling(const Fit& fit, const PowerScalingOptions& options = {});

// For draws from any sampler, with the log prior and the total log likelihood of each.
LINDLEY_INLINE PowerScaling power_scaling(const Draws& draws, const Vector& log_prior,
                                          const Vector& log_likelihood,
                                          const PowerScalingOptions& options = {});

LINDLEY_INLINE Sheet tabulate(const PowerScaling& result);

}  // namespace lindley

#ifndef LINDLEY_PRECOMPILED
#include "lindley/evidence/power_scaling.ipp"
#endif
