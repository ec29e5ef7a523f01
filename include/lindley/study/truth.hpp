// Where the parameters of a simulation come from: fixed values, a prior or a pilot's posterior.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "lindley/draws/draws.hpp"
#include "lindley/model/fit.hpp"
#include "lindley/model/model.hpp"

namespace lindley {

// Group effects are always drawn afresh, from the SDs and correlations. So is a smooth, unless a pilot has
// it.
struct Truth {
  // By the names of the variables; the `b_` is optional. They override a prior or a pilot. Without either,
  // all are needed except the correlations, which are otherwise zero, and one of any shares that sum to 1.
  std::map<std::string, double> values{};
  // Draw from the model's priors, of which these replace any that they cover.
  std::optional<std::vector<Prior>> priors{};
  std::optional<Draws> pilot{};  // take one of its draws at random
  double chance = 1;  // that `values` override the prior or the pilot: 0.5 makes a null true by half
  // The pilot's model, from whose coding its draws are converted. Without it they are taken by name.
  std::optional<AnyModel> pilot_model{};
};

inline Truth fixed_truth(std::map<std::string, double> values) { return {.values = std::move(values)}; }
inline Truth prior_truth(std::vector<Prior> priors = {}) { return {.priors = std::move(priors)}; }
inline Truth pilot_truth(const Fit& pilot) { return {.pilot = pilot.draws(), .pilot_model = pilot.model()}; }
inline Truth pilot_truth(const Draws& pilot) { return {.pilot = pilot}; }

namespace detail {

// A truth that has been checked against a model.
class TruthSampler {
 public:
  LINDLEY_INLINE TruthSampler(AnyModel model, const Truth& truth);

  // All the model's variables, but for the values of latent covariates, which a simulation settles.
  [[nodiscard]] LINDLEY_INLINE Vector operator()(Rng& rng) const;

 private:
  LINDLEY_INLINE void prepare_priors(const std::vector<Prior>& replacements);
  LINDLEY_INLINE void prepare_pilot(const Draws& pilot);

  AnyModel model_;
  std::map<Index, double> values_;
  double chance_;
  std::optional<AnyModel> prior_, prior_given_values_;
  std::vector<Index> from_pilot_;  // the positions of variables
  Matrix pilot_;                   // a column for each of those
};

LINDLEY_INLINE bool lacks_responses(const Design& design);

// A psychometric family that doesn't state its direction takes the pilot's.
LINDLEY_INLINE FamilySpec with_pilot_direction(FamilySpec family, const Truth& truth);

LINDLEY_INLINE std::string truth_identity(const Truth& truth);
LINDLEY_INLINE std::string priors_identity(const std::vector<Prior>& priors);

}  // namespace detail
}  // namespace lindley

#ifndef LINDLEY_PRECOMPILED
#include "lindley/study/truth.ipp"
#endif
