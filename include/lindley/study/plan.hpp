// Makes a study that simulates data, fits a model and asks questions of each fit.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "lindley/study/replicate.hpp"

namespace lindley {

// Each combination is a condition. An empty list keeps the experiment's own number.
struct StudySizes {
  std::vector<int> participants{};
  std::vector<int> items{};
  std::vector<int> trials{};
};

struct StudyPlan {
  Truth truth{};
  std::vector<StudyQuestion> questions{};
  StudySizes sizes{};
  Index replicates = 1000;  // of each condition
  std::uint64_t seed = 1;
  SamplerOptions sampler{};  // of each fit; its seed, threads and callbacks are the study's to set
  // Simulate from this model, whose variables the truth then names, to see what a wrong analysis costs.
  std::optional<ModelPlan> generator{};
};

inline constexpr Index most_study_conditions = 1000;

// Both check all they can, and build each condition's design once.
LINDLEY_INLINE Study make_study(const ModelPlan& model, const Experiment& experiment, const StudyPlan& plan);

// On the rows of a model. If the truth is drawn from its priors, its default ones stay as its own responses
// scaled them, in the simulation and in every fit.
LINDLEY_INLINE Study make_study(const AnyModel& model, const StudyPlan& plan);

}  // namespace lindley

#ifndef LINDLEY_PRECOMPILED
#include "lindley/study/plan.ipp"
#endif
