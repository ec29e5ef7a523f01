// Pairs of rows whose weighted difference is an outcome's derivative in a covariate.
#pragma once

#include <algorithm>
#include <cmath>
#include <string>
#include <vector>

#include "lindley/core/error.hpp"
#include "lindley/detail/design/linear_predictor.hpp"
#include "lindley/detail/linalg/vectors.hpp"
#include "lindley/detail/text/text.hpp"
#include "lindley/draws/statistics.hpp"
#include "lindley/predict/grid.hpp"
#include "lindley/predict/row_engine.hpp"

namespace lindley::detail {

struct SlopeRows {
  DesignRows numbers{};           // two rows for each of the given ones
  std::vector<Index> origins{};   // of each, that row
  std::vector<double> weights{};  // of each
};

// For each row, how far the covariate may move down and up.
class TangentSteps {
 public:
  TangentSteps(Index rows, double share) : down(Vector::Constant(rows, infinity)), up(down), share_(share) {}

  Vector down, up;

  // So that a number moves by only a share of its spread.
  void limit_by_spread(Numbers<const double> slopes, double spread) {
    for (Index row = 0; row < std::ssize(slopes); ++row) limit(row, spread / std::abs(slopes[row]));
  }

  // A curve may take the logarithm of data that are never negative. Its steps are then relative, and from
  // zero they only go up.
  void limit_by_curve(Numbers<const double> values, Numbers<const double> slopes,
                      Numbers<const double> fitted) {
    if (values.empty()) return;
    const double spread = sd(std::span<const double>(fitted));
    limit_by_spread(slopes, spread > 0 ? spread : 1 + std::abs(fitted[0]));
    if (std::ranges::min(fitted) < 0) return;
    for (Index row = 0; row < std::ssize(slopes); ++row) {
      if (values[row] > 0) limit(row, values[row] / std::abs(slopes[row]));
      if (values[row] != 0 || slopes[row] == 0) continue;
      (slopes[row] > 0 ? down : up)[row] = 0;
      (slopes[row] > 0 ? up : down)[row] *= 1e-3;  // one side errs in the first order
    }
  }

 private:
  void limit(Index row, double reach) {
    down[row] = std::min(down[row], share_ * reach);
    up[row] = std::min(up[row], share_ * reach);
  }

  double share_;
};

inline TangentSteps tangent_steps(const Design& design, const DesignRows& rows, const DesignRows& slopes,
                                  bool is_linear) {
  TangentSteps steps(rows.size, is_linear ? 1 : 1e-5);
  for (const PredictorColumn& column : predictor_columns(design, slopes))
    steps.limit_by_spread(
        {column.values, column.values + rows.size},
        column.described != nullptr && column.described->spread > 0 ? column.described->spread : 1);
  for (Index c = 0; c < rows.covariates.cols(); ++c)
    steps.limit_by_curve(rows.covariates.col(c), slopes.covariates.col(c), design.rows().covariates.col(c));
  steps.limit_by_curve(rows.stimulus, slopes.stimulus, design.rows().stimulus);
  return steps;
}

// The design is differentiated exactly, and the two rows lie on its tangent. So the result is exact for an
// outcome that `is_linear`. For any other, the step is so short that it is right to about nine digits.
inline SlopeRows slope_rows(const Design& design, RowOptions options, const std::string& covariate,
                            bool is_linear) {
  if (variable_named(design, covariate).role != DataVariable::Role::numeric) {
    throw Error(in_quotes(covariate) + " is not a covariate, so it has no slope; compare its levels instead");
  }
  SlopeRows result;
  const Table table = options.rows.value_or(design.data());
  for (Index row = 0; row < table.rows(); ++row) result.origins.insert(result.origins.end(), 2, row);
  options.rows = table.take(result.origins);
  DesignRows& rows = result.numbers = design_rows_for(design, options);
  const DesignRows slopes = design_rows_for(design, options, covariate);
  const TangentSteps steps = tangent_steps(design, rows, slopes, is_linear);
  Vector moves(rows.size);
  for (Index row = 0; row < rows.size; ++row) {
    const double sign = row % 2 == 0 ? -1 : 1, length = steps.down[row] + steps.up[row];
    const bool is_flat = std::isinf(length);
    moves[row] = is_flat ? 0 : sign * (sign < 0 ? steps.down : steps.up)[row];
    result.weights.push_back(is_flat ? 0 : sign / length);
  }
  const auto move = [&](Numbers<double> numbers, Numbers<const double> along) {
    for (Index i = 0; i < std::ssize(numbers); ++i) numbers[i] += moves[i % rows.size] * along[i];
  };
  move(rows.x, slopes.x);
  move(rows.covariates, slopes.covariates);
  move(rows.stimulus, slopes.stimulus);
  for (std::size_t g = 0; g < rows.groups.size(); ++g) {
    move(rows.groups[g].z, slopes.groups[g].z);
    move(rows.groups[g].uses, slopes.groups[g].uses);
  }
  for (std::size_t p = 0; p < rows.offsets.size(); ++p) move(rows.offsets[p], slopes.offsets[p]);
  return result;
}

}  // namespace lindley::detail
