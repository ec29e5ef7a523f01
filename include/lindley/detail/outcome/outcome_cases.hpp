// An outcome as a function of the likelihood's inputs, and the cases that it takes.
#pragma once

#include <algorithm>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "lindley/decision/scale.hpp"
#include "lindley/detail/engine/row_parameters.hpp"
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
  Scale scale{};
  std::vector<bool> uses{};  // for each input
  bool uses_row = true;      // its trials, stimulus or covariates, beside the inputs
  int main_input = 0;
  Shape shape = Shape::other;
  std::function<void(const OutcomeCases&, Rng&, double* results)> evaluate{};

  [[nodiscard]] bool uses_states(const AnyModel& model) const {
    return std::any_of(uses.end() - model.wiring().states, uses.end(), std::identity());
  }
};

}  // namespace lindley::detail
