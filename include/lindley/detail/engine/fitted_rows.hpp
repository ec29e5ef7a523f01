// A model at its own rows under one draw, from the user's rows and not from the sampler's cells. Earlier
// trials have their say, through states or through ar(). A draw is a whole one, in the order of the model's
// variables.
#pragma once

#include <span>
#include <vector>

#include "lindley/core/random.hpp"
#include "lindley/detail/design/plan.hpp"
#include "lindley/detail/engine/row_parameters.hpp"

namespace lindley::detail {

// Of one response, with scratch space for one thread.
class FittedRows {
 public:
  LINDLEY_INLINE explicit FittedRows(const AnyModel& model);
  // Other rows, with their table. They need their responses only if rows depend on earlier ones.
  LINDLEY_INLINE FittedRows(AnyModel model, const Table& table, DesignRows rows);

  // Given the responses before each row. It lasts until the next call.
  LINDLEY_INLINE RowBlock at(std::span<const double> draw);
  // As of the last call, with a row for each row. The last columns are the states before each trial.
  [[nodiscard]] const Matrix& inputs() const { return inputs_; }

  LINDLEY_INLINE Vector log_likelihoods(std::span<const double> draw);

  // Later trials follow from the simulated ones.
  LINDLEY_INLINE std::vector<Observation> simulate(std::span<const double> draw, Rng& rng);
  // As of that simulation: a column for each of the state's inputs.
  [[nodiscard]] const Matrix& simulated_inputs() const { return simulated_inputs_; }

 private:
  // With a generator, it replaces the responses in `rows` as it goes.
  LINDLEY_INLINE void run_sequences(std::span<const double> draw, std::vector<Observation>& rows, Rng* rng);
  LINDLEY_INLINE void simulate_trial(std::span<const int> trial, std::vector<Observation>& rows, Rng& rng);
  LINDLEY_INLINE Vector state_values(const Expression& expression, std::span<const int> trial,
                                     const Matrix& columns, Rng* rng) const;

  AnyModel model_;
  std::shared_ptr<const DesignRows> rows_;
  std::vector<Observation> observations_;
  FamilyParameters parameters_;
  Matrix curve_data_, inputs_;
  Partition<int> trials_;  // the first row of each sequence, then the second of each, and so on
  std::vector<int> previous_;
  std::vector<std::string> state_names_;  // of the likelihood's inputs, and then of the state's
  Matrix state_inputs_, simulated_inputs_;
};

// The log likelihood of each of a model's rows, with all the responses that it has. For one thread.
class RowScorer {
 public:
  LINDLEY_INLINE explicit RowScorer(AnyModel model);

  LINDLEY_INLINE Vector operator()(std::span<const double> draw);

 private:
  AnyModel model_;
  std::vector<FittedRows> responses_;
  std::vector<std::vector<Index>> places_;  // of their variables
};

}  // namespace lindley::detail

#ifndef LINDLEY_PRECOMPILED
#include "lindley/detail/engine/fitted_rows.ipp"
#endif
