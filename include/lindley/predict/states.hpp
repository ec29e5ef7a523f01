// The course of a model's states over its trials.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "lindley/predict/predictions.hpp"

namespace lindley {

struct TrajectoryOptions {
  // States, or expressions in them and in the parameters: "q1 - q0". By default each state.
  std::vector<std::string> states{};
  Targets target{};     // whose parameters meet the recorded trials; by default these participants'
  double level = 0.95;  // of the equal-tailed interval
  std::uint64_t seed = 1;
  int threads = 0;
};

struct StateTrajectories {
  // Each vector has a value for each fitted row: the state before that trial.
  struct Trajectory {
    std::string name{};
    Vector mean{};
    Vector sd{};
    Vector median{};
    Vector lower{};
    Vector upper{};
  };

  // The fitted rows of one sequence, in the order of its trials.
  struct Sequence {
    std::string name{};                 // "subj=3 AB"
    std::vector<std::string> labels{};  // one for each of `by`
    std::vector<Index> rows{};
  };

  Table rows{};
  std::vector<std::string> by{};  // the columns that tell sequences apart
  std::string order{};            // the column that orders them; empty for the table's own order
  std::vector<Sequence> sequences{};
  std::vector<Trajectory> states{};
  double level = 0.95;
  std::vector<std::string> notes{};
  Warnings warnings{};

  [[nodiscard]] LINDLEY_INLINE const Trajectory& operator[](std::string_view name) const;
};

// Given the recorded responses and rewards of the earlier trials.
LINDLEY_INLINE StateTrajectories state_trajectories(const ModelDraws& source,
                                                    const TrajectoryOptions& options = {});

LINDLEY_INLINE Sheet tabulate(const StateTrajectories& result);

}  // namespace lindley

#ifndef LINDLEY_PRECOMPILED
#include "lindley/predict/states.ipp"
#endif
