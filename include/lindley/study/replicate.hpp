// One simulated data set as the questions of a study see it: its truth, and its fits on demand.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "lindley/model/fit.hpp"
#include "lindley/study/simulator.hpp"
#include "lindley/study/study.hpp"

namespace lindley {

// Everything done with it should keep to one thread, since the study already uses the others.
class Replicate {
 public:
  LINDLEY_INLINE Replicate(Simulation simulation, AnyModel model, SamplerOptions sampler, Rng rng);

  [[nodiscard]] const Table& data() const { return simulation_.data; }
  [[nodiscard]] const AnyModel& model() const { return model_; }
  // A variable, or an expression of them.
  [[nodiscard]] LINDLEY_INLINE double truth(std::string_view expression) const;
  [[nodiscard]] const Draws& truth() const { return simulation_.truth; }
  [[nodiscard]] Rng& rng() { return rng_; }

  // Sampled at the first call. A fit from any of these that fails its checks marks the replicate.
  LINDLEY_INLINE const Fit& fit();
  LINDLEY_INLINE Fit fit(const AnyModel& other);
  // To the rows of the first `count` levels of a column, as at an interim analysis.
  LINDLEY_INLINE Fit fit_first(Index count, const std::string& column);

  // Marks the replicate as having failed its checks. The first reason is kept.
  LINDLEY_INLINE void distrust(std::string reason);
  [[nodiscard]] const std::optional<std::string>& failure() const { return failure_; }

 private:
  Simulation simulation_;
  AnyModel model_;
  SamplerOptions sampler_;
  Rng rng_;
  std::optional<Fit> fit_;
  std::optional<std::string> failure_;
};

// What a study asks of each replicate.
struct StudyQuestion {
  // With its settings: a file of results can see no more of a function than this.
  std::string description{};
  std::function<Measures(Replicate&)> measure{};
  // Optional: sees a replicate of each condition before any sampling, to refuse what could never work.
  std::function<void(const Replicate&)> check{};
  std::vector<std::string> names{};  // optional: of its measures, so that a clash is refused at once
};

}  // namespace lindley

#ifndef LINDLEY_PRECOMPILED
#include "lindley/study/replicate.ipp"
#endif
