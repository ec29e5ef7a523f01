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

  // With `has_one_run`, the parameters are the same throughout a sequence.
  LINDLEY_INLINE StateProgram(const AnyModel& model, bool has_one_run);

  std::vector<Tape> values;  // of the curve's parameters. The first are the states' starts
  // Each state's update, or if `is_linear` its k and its b. Then the curve. An update's tape takes one trial
  // of many sequences, and any other's whole sequences as its runs.
  std::vector<Step> steps;
  // Whether each state s becomes  k s + b,  where k and b depend on no state but those before it in the list.
  bool is_linear = false;
  int states = 0;
};

}  // namespace lindley::detail

#ifndef LINDLEY_PRECOMPILED
#include "lindley/detail/engine/sequence/state_program.ipp"
#endif
