// An outcome as a function of the likelihood's inputs.
#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "lindley/model/model.hpp"
#include "lindley/model/row_parameters.hpp"
#include "lindley/predict/outcome.hpp"

namespace lindley::detail {

// The draws of one row, or the rows under one draw.
struct OutcomeCases {
  const Matrix& inputs;      // a row for each case
  const Matrix& curve_data;  // as many rows, or one for all
  std::span<const Observation> observations;
  FamilyParameters& family_parameters;  // scratch space

  [[nodiscard]] RowBlock block() const { return {observations, family_parameters(inputs, curve_data)}; }
};

struct OutcomeFunction {
  // Its dependence on `main_input`. All but `other` average over a normal distribution in closed form.
  enum class Shape { linear, exponential, probit, other };

  Outcome::Kind kind = Outcome::Kind::mean;
  std::string description{};  // "expected rt"
  OutcomeScale scale = OutcomeScale::natural;
  std::vector<bool> uses{};  // for each input
  bool uses_row = true;      // its trials, stimulus or covariates, beside the inputs
  int main_input = 0;
  Shape shape = Shape::other;
  std::function<void(const OutcomeCases&, Rng&, double* results)> evaluate{};
};

LINDLEY_INLINE OutcomeFunction outcome_function(const AnyModel& model, const Outcome& outcome);

// Whether mu is the mean of the logarithm of the response, less any shift.
LINDLEY_INLINE bool is_mean_of_logs(const AnyModel& model);

// Whether an input is the logarithm of something, so that its effects are ratios.
LINDLEY_INLINE bool is_log_input(const AnyModel& model, int input);

}  // namespace lindley::detail

#ifndef LINDLEY_PRECOMPILED
#include "lindley/predict/outcome_function.ipp"
#endif
