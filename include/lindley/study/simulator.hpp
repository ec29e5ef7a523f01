// Simulates whole data sets from a design and a truth.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "lindley/family/normal.hpp"
#include "lindley/model/model.hpp"
#include "lindley/study/experiment.hpp"
#include "lindley/study/truth.hpp"

namespace lindley {

// A model before it has any data.
struct ModelPlan {
  AnyFamily family = erase_family<Normal>();
  std::vector<std::string> formulas{};
  std::vector<Prior> priors{};
  ModelOptions options{};
};

struct Simulation {
  Table data{};        // every column of the design, and its `simulated_columns`
  Draws truth{};       // one draw of all the variables
  Vector responses{};  // those columns one after another, as `with_response` takes them
};

// Immutable; several threads may call it at once.
class Simulator {
 public:
  // New responses for the rows of a model, which may be `Design::planned`.
  LINDLEY_INLINE Simulator(const AnyModel& model, const Truth& truth);
  // The seed orders the covariates, which all simulations share.
  LINDLEY_INLINE Simulator(const ModelPlan& model, const Experiment& experiment, const Truth& truth,
                           std::uint64_t seed = 1);

  [[nodiscard]] LINDLEY_INLINE Simulation operator()(Rng& rng) const;

  [[nodiscard]] const AnyModel& model() const { return model_; }
  [[nodiscard]] const Table& trials() const { return trials_; }
  [[nodiscard]] bool is_adaptive() const { return staircase_.has_value(); }  // its rows then differ each time

 private:
  LINDLEY_INLINE Matrix run_staircases(const Vector& draw, Rng& rng, Table& trials) const;

  Table trials_;
  AnyModel model_;
  detail::TruthSampler truth_;
  std::optional<Staircase> staircase_;
  Index track_length_ = 0;
  std::vector<ResponseLimits> limits_;
};

// One data set.
LINDLEY_INLINE Simulation simulate(const ModelPlan& model, const Experiment& experiment, const Truth& truth,
                                   std::uint64_t seed = 1);
LINDLEY_INLINE Simulation simulate(const AnyModel& model, const Truth& truth, std::uint64_t seed = 1);

namespace detail {

LINDLEY_INLINE AnyModel planned_model(const ModelPlan& plan, const Table& trials, const Truth& truth = {});

}  // namespace detail
}  // namespace lindley

#ifndef LINDLEY_PRECOMPILED
#include "lindley/study/simulator.ipp"
#endif
