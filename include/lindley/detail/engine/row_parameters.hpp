// The family's parameters at the user's own rows.
//
// The likelihood's inputs are the linear predictors eta_p, then g(s) for each scalar s of the family, with g
// its link. Each of the family's parameters, on its link scale, is one input, or else curve(inputs, data).
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "lindley/model/model.hpp"

namespace lindley::detail {

// Turns the likelihood's inputs into the family's parameters, through the model's curve if it has one.
class FamilyParameters {
 public:
  LINDLEY_INLINE explicit FamilyParameters(AnyModel model);

  // `inputs` has a row for each case. `curve_data` has as many, or one for all. The result, as a RowBlock
  // takes it, lasts while `inputs` does and until the next call.
  LINDLEY_INLINE std::span<const double* const> operator()(const Eigen::Ref<const Matrix>& inputs,
                                                           const Matrix& curve_data);

 private:
  static constexpr Index block_packs = 64;

  AnyModel model_;
  std::optional<Tape::Scratch> tape_;
  std::vector<int> lengths_;
  std::vector<Lanes> arguments_;
  std::vector<const Lanes*> argument_starts_;  // the curve's parameters, then its data
  Vector curve_values_;
  std::vector<const double*> parameters_;
};

// The likelihood's inputs under one draw: a row for each row of the design, none of which has a new level.
// States are zero, and no row depends on earlier ones: see fitted_rows.hpp.
LINDLEY_INLINE Matrix inputs_at(const AnyModel& model, const DesignRows& rows, std::span<const double> draw);

// Names the first of the model's rows that has no finite log likelihood under a draw, with its parameters.
LINDLEY_INLINE std::optional<std::string> impossible_row(const AnyModel& model, std::span<const double> draw);

}  // namespace lindley::detail

#ifndef LINDLEY_PRECOMPILED
#include "lindley/detail/engine/row_parameters.ipp"
#endif
