// What a model's responses give the engine: rows with their likelihood, and where its inputs come from.
//
// With ar(), the mean of row i is  mu_i + sum_k ar_k (y_(i-k) - mu_(i-k)):  a curve whose inputs are the
// predictor at the row itself and at the earlier ones, and whose data are the earlier responses.
#pragma once

#include <memory>
#include <vector>

#include "lindley/detail/engine/cells/runs.hpp"

namespace lindley::detail {

struct ResponseRows {
  AnyModel owner;  // of the likelihood
  AnyModel::Wiring wiring{};
  std::vector<InputSource> inputs{};
  std::vector<int> rows{};  // among the whole model's
  std::vector<Observation> observations{};
  Matrix curve_data{};
  std::shared_ptr<const DesignRows> kept{};  // if the observations point into other rows than the owner's
};

LINDLEY_INLINE std::vector<ResponseRows> response_rows(const AnyModel& model);

// Of a model with residual correlations: its rows, with the responses as their `columns`.
LINDLEY_INLINE DesignRows correlated_responses(const Design& design);

}  // namespace lindley::detail

#ifndef LINDLEY_PRECOMPILED
#include "lindley/detail/engine/cells/response_rows.ipp"
#endif
