// Models whose evidence is known, and a check in reported errors.
#pragma once

#include <cmath>
#include <string>
#include <vector>

#include "lindley/core/error.hpp"
#include "lindley/evidence/estimate.hpp"
#include "lindley/family/catalogue.hpp"
#include "lindley/model/sample.hpp"
#include "support/catch.hpp"
#include "support/experiment.hpp"

inline lindley::AnyModel small_model(const std::string& family, const std::string& formula,
                                     const lindley::Table& table, const std::vector<lindley::Prior>& priors,
                                     lindley::Method method = lindley::Method::automatic) {
  return {lindley::family_from({family}), formula, table, priors, {.method = method}};
}

// 24 responses with this mean, and a known SD of 1.
inline lindley::AnyModel one_mean(double mean, const lindley::Prior& prior_of_mean,
                                  lindley::Method method = lindley::Method::automatic) {
  using namespace lindley;
  std::vector<double> y(24);
  for (int i = 0; i < 24; ++i) y[i] = mean + (i - 11.5) / 7;
  return small_model("normal", "y ~ 0 + Intercept", Table({{"y", y}}),
                     {prior_of_mean, prior(sigma(), constant(1))}, method);
}

inline std::vector<lindley::Prior> stated_priors(bool with_sigma = true) {
  using namespace lindley;
  std::vector priors{prior(intercept(), normal(0, 2)), prior(coefficients(), normal(0, 1)),
                     prior(sd(), normal(0, 1))};
  if (with_sigma) priors.push_back(prior(sigma(), exponential(1)));
  return priors;
}

inline void check_within_errors(double estimate, double mcse, double truth) {
  CHECK(mcse < 0.06);
  CHECK_THAT(estimate, WithinAbs(truth, 4 * mcse + 2e-6));
}

inline void check_evidence(const lindley::Evidence& evidence, double truth, double truth_error = 0) {
  INFO(lindley::evidence_method_name(evidence.method));
  CHECK(evidence.reliable);
  check_within_errors(evidence.log_ml, std::hypot(evidence.mcse, truth_error), truth);
}
