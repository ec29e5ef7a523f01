// Each participant's effects, and those of a participant yet to be seen.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "lindley/predict/estimates.hpp"
#include "lindley/predict/model_draws.hpp"

namespace lindley {

struct GroupEffectOptions {
  std::string grouping{};              // by default the first
  std::vector<std::string> effects{};  // "Intercept", "alpha_conditionB"; by default all
  bool totals = false;                 // add the coefficients, and the effects of enclosing groupings
  double level = 0.95;
  bool hdi = true;
};

// Deviations are named `r_subject[3,Intercept]`, and totals `subject[3,Intercept]`. Under gr(by = ), a level
// has only the effects of its own group.
LINDLEY_INLINE Estimates group_effects(const ModelDraws& source, const GroupEffectOptions& options = {});

struct IndividualEffectOptions {
  std::string grouping{};
  std::vector<std::string> effects{};
  double level = 0.95;
  bool hdi = true;
  std::uint64_t seed = 1;
};

// The total effects of a new level. From prior draws, the prior that the model implies for one individual.
LINDLEY_INLINE Estimates individual_effects(const ModelDraws& source,
                                            const IndividualEffectOptions& options = {});

namespace detail {

LINDLEY_INLINE std::string effect_label(const Design& design, const DesignColumn& effect);

// All but the functions of smooths.
LINDLEY_INLINE std::vector<Index> plain_effects(const Grouping& grouping);

}  // namespace detail
}  // namespace lindley

#ifndef LINDLEY_PRECOMPILED
#include "lindley/predict/group_effects.ipp"
#endif
