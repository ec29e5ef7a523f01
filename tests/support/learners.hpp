// People who learn which of two options pays, by a delta rule.
#pragma once

#include <string>
#include <vector>

#include "lindley/core/random.hpp"
#include "lindley/core/special.hpp"
#include "lindley/family/catalogue.hpp"
#include "lindley/model/model.hpp"

// Columns: subj, trial, late, choice ("left" or "right", which pays more often) and reward. The rows come
// trial by trial, and each person has a trial fewer than the one before.
inline lindley::Table learners(int people, int trials) {
  lindley::Rng rng(4);
  std::vector<double> subj, trial, late, reward, values(2 * static_cast<std::size_t>(people), 0.5);
  std::vector<std::string> choice;
  for (int t = 0; t < trials; ++t) {
    for (int p = 0; p < people && t < trials - p; ++p) {
      double* const q = &values[2 * static_cast<std::size_t>(p)];
      const int right = rng.uniform() < lindley::inv_logit(4 * (q[1] - q[0])) ? 1 : 0;
      subj.push_back(p);
      trial.push_back(t);
      late.push_back(2 * t >= trials ? 1 : 0);
      choice.emplace_back(right == 1 ? "right" : "left");
      reward.push_back(rng.uniform() < (right == 1 ? 0.8 : 0.2) ? 1 : 0);
      q[right] += 0.3 * (reward.back() - q[right]);
    }
  }
  return {{"subj", subj}, {"trial", trial}, {"late", late}, {"choice", choice}, {"reward", reward}};
}

inline lindley::State delta_rule() {
  return {.by = {"subj"},
          .order = "trial",
          .start = {{"q0", "0.5"}, {"q1", "0.5"}},
          .update = {{"q0", "q0 + (choice == 'left') * inv_logit(rate) * (reward - q0)"},
                     {"q1", "q1 + (choice == 'right') * inv_logit(rate) * (reward - q1)"}},
          .feedback = {{"reward", "bernoulli(ifelse(choice == 'right', 0.8, 0.2))"}}};
}

inline lindley::AnyModel learning_model(const lindley::Table& table,
                                        const std::string& rate = "rate ~ 1 + (1 | subj)",
                                        const lindley::State& state = delta_rule()) {
  using namespace lindley;
  return Model<Bernoulli>(
      {"choice ~ exp(gain) * (q1 - q0)", rate, "gain ~ 1 + (1 | subj)"}, table,
      {prior(coefficients().of("rate"), normal(-1, 0.7)), prior(coefficients().of("gain"), normal(1, 0.5)),
       prior(sd().of("rate"), normal(0, 0.5)), prior(sd().of("gain"), normal(0, 0.3))},
      {.state = state});
}
