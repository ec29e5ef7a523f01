// What earlier rows add to the likelihood's inputs at one row, in all draws at once.
//
// Under ar(), mu at trial t gains  sum over the lags l of  ar_l (y_(t-l) - mu_(t-l)).  A state is its start,
// put through the update of each earlier trial with that trial's recorded columns.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "lindley/detail/design/plan.hpp"
#include "lindley/detail/outcome/outcome_cases.hpp"
#include "lindley/predict/model_draws.hpp"

namespace lindley::detail {

// Of a design that is sequential.
LINDLEY_INLINE const SequenceRule& sequence_rule(const Design& design);

// Whether the outcome at these rows is given the rows before them. An Error if it has to be, and can't. Only
// a log likelihood has to be under ar().
LINDLEY_INLINE bool follows_sequences(const ModelDraws& source, const OutcomeFunction& outcome,
                                      const Table& table, const DesignRows& rows, bool wants_residuals);

class SequenceInputs {
 public:
  // Writes the linear predictors of a row into the inputs.
  using Predict = std::function<void(Index row)>;

  // The inputs hold the states of this row, so that a later one of its sequence can go on from there.
  struct Position {
    Index row = -1;
  };

  LINDLEY_INLINE SequenceInputs(ModelDraws source, Table table, const DesignRows& rows);

  // The order in which rows cost least.
  [[nodiscard]] const std::vector<int>& order() const { return sequences_.members; }

  LINDLEY_INLINE void fill(Index row, const Predict& predict, Matrix& inputs, Position& position) const;

 private:
  LINDLEY_INLINE void add_residuals(Index row, const Predict& predict, Matrix& inputs) const;
  LINDLEY_INLINE void set_states(const std::vector<Expression>& expressions, Index row, Matrix& inputs) const;

  ModelDraws source_;
  Partition<int> sequences_;
  std::vector<int> previous_;
  std::vector<std::string> names_;  // of the likelihood's inputs, and then of the recorded columns
  Matrix recorded_;                 // the state's inputs, or the response on the scale of mu
};

}  // namespace lindley::detail

#ifndef LINDLEY_PRECOMPILED
#include "lindley/detail/predict/sequence_inputs.ipp"
#endif
