// The rows of the sweep's table, and which designs belong to each.
#pragma once

#include <string>
#include <vector>

#include "further_blueprints.hpp"

namespace trust {

struct Kind {
  std::string name;
  Blueprint (*draw)(Rng& rng, const std::string& name);
};

inline std::vector<Kind> kinds() {
  return {{"normal", continuous},
          {"lognormal", continuous},
          {"student", continuous},
          {"shifted_lognormal", continuous},
          {"exgaussian", continuous},
          {"bernoulli", accuracy},
          {"binomial", accuracy},
          {"poisson", counts},
          {"negbinomial", counts},
          {"ordered_beta", slider},
          {"cumulative", rating},
          {"psychometric", psychometric},
          {"tuning_curve", tuning_curve},
          {"two_rates", two_rates},
          {"sinusoid", sinusoid},
          {"gamma", skewed},
          {"weibull", waiting_time},
          {"exponential", waiting_time},
          {"inverse_gaussian", waiting_time},
          {"shifted_inverse_gaussian", waiting_time},
          {"skew_normal", skew_normal},
          {"beta", share},
          {"beta_binomial", overdispersed},
          {"geometric", counts},
          {"von_mises", angle},
          {"acat", sequential_rating},
          {"sratio", sequential_rating},
          {"cratio", sequential_rating},
          {"categorical", choice},
          {"zero_inflated_poisson", inflated},
          {"zero_inflated_negbinomial", inflated},
          {"zero_inflated_binomial", inflated},
          {"zero_one_inflated_beta", inflated},
          {"hurdle_negbinomial", inflated},
          {"hurdle_gamma", inflated},
          {"hurdle_lognormal", inflated},
          {"se()", weighted},
          {"weights()", weighted},
          {"cens()", limited},
          {"trunc()", limited},
          {"disc", rating_with},
          {"thres()", rating_with},
          {"gaps", rating_with},
          {"cs()", rating_with},
          {"mo(grade)", with_term},
          {"s(z, k = 6)", with_term},
          {"ns(z, 3)", with_term},
          {"ar(trial, subject)", with_term},
          {"me()", with_latent_covariate},
          {"mi()", with_latent_covariate},
          {"gr(subject, by = half)", with_grouping},
          {"gr(subject, dist = 'student')", with_grouping},
          {"mvbind()", two_responses},
          {"wiener", accumulation},
          {"lognormal_race", accumulation},
          {"racing_diffusion", accumulation},
          {"lba", accumulation},
          {"mixture(von_mises, uniform)", angle},
          {"swap_mixture", angle},
          {"mixture(lognormal, uniform)", with_contaminants},
          {"meta_d", metacognition},
          {"state", learning}};
}

// The first 15 kinds take turns, 70 times. Each later one has a block of numbers, so that no design ever
// changes.
inline constexpr Index taking_turns = 15, designs_in_turns = 70 * taking_turns, designs_in_block = 10;

inline Index design_count() {
  return designs_in_turns + designs_in_block * (std::ssize(kinds()) - taking_turns);
}

// Numbers past the sweep's give further designs of the later kinds.
inline std::size_t kind_of_design(Index number) {
  if (number < designs_in_turns) return static_cast<std::size_t>(number % taking_turns);
  const Index block = (number - designs_in_turns) / designs_in_block;
  return static_cast<std::size_t>(taking_turns + block % (std::ssize(kinds()) - taking_turns));
}

}  // namespace trust
