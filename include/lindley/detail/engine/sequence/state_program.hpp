// A model's curve and its states' updates, compiled for stepping through sequences.
//
// Whatever depends on the curve's parameters alone, such as inv_logit(rate), is worked out apart, once for
// each run.
#pragma once

#include <string>
#include <vector>

#include "lindley/detail/design/plan.hpp"
#include "lindley/detail/tape/tape.hpp"
#include "lindley/model/model.hpp"

namespace lindley::detail {

struct StateProgram {
  // An expression in those values and in the states.
  struct Step {
    Tape tape;
    std::vector<int> arguments;  // among the values, and then the states
    Matrix data;                 // at each row of the model
  };

  LINDLEY_INLINE explicit StateProgram(const AnyModel& model);

  std::vector<Tape> values;  // of the curve's parameters. The first are the states' starts
  std::vector<Step> steps;   // each state's update, and then the curve
  int states = 0;
};

}  // namespace lindley::detail

#ifndef LINDLEY_PRECOMPILED
#include "lindley/detail/engine/sequence/state_program.ipp"
#endif
