// A quick study of two conditions, in which some replicates throw.
#pragma once

#include <atomic>
#include <cstdint>

#include "lindley/study/plan.hpp"
#include "lindley/study/questions.hpp"

inline lindley::Study small_study(std::uint64_t seed = 1) {
  using namespace lindley;
  const StudyQuestion fragile{"fragile", [](Replicate& replicate) {
                                if (replicate.rng().uniform() < 0.2) throw Error("bad\tluck,\n\"again\"");
                                return Measures{{"undefined", not_a_number}, {"endless", -infinity}};
                              }};
  return make_study(
      {.formulas = {"y ~ cond + (1 | subject)"}}, {.trials = 3, .within = {{"cond", {"a", "b"}}}},
      {.truth = fixed_truth({{"Intercept", 0}, {"condb", 0.5}, {"sd_subject__Intercept", 1}, {"sigma", 1}}),
       .questions = {ask_precision("condb"), fragile},
       .sizes = {.participants = {6, 9}},
       .replicates = 10,
       .seed = seed,
       .sampler = {.chains = 2, .draws = 200}});
}

inline lindley::Study counting(lindley::Study study, std::atomic<int>& calls) {
  study.replicate = [&calls, inner = study.replicate](lindley::Index condition, lindley::Rng rng,
                                                      const lindley::StopToken& stop) {
    ++calls;
    return inner(condition, rng, stop);
  };
  return study;
}
