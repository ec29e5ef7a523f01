// Weighted averages of an outcome over rows, within each draw: what means, comparisons and slopes share.
#pragma once

#include <string>
#include <vector>

#include "lindley/predict/estimates.hpp"
#include "lindley/predict/row_engine.hpp"

namespace lindley::detail {

struct WeightedRows {
  Table table{};
  std::vector<Index> combination_of_row{};
  std::vector<double> weights{};
  std::vector<std::vector<std::string>> labels{};  // of each combination
};

// Averages are per trial, so the number of trials cannot be among the variables that are set. Nor can any
// other column that only describes how a response was recorded, unless it is a bound.
LINDLEY_INLINE void refuse_trials(const Design& design, const std::vector<std::string>& names);

// Takes the rows in batches, so that only one design is held at a time.
class Averages {
 public:
  // Of the heading, the key, the start of the title, the factors, the level and any notes. With the name of a
  // covariate, the averages are of the outcome's derivatives in it.
  LINDLEY_INLINE Averages(ModelDraws source, RowOptions options, Estimates heading,
                          std::string slope_in = {});

  LINDLEY_INLINE void add(const WeightedRows& rows);
  [[nodiscard]] LINDLEY_INLINE Estimates finish();

 private:
  LINDLEY_INLINE void add_outcome(WeightedRows rows, const LabelledOutcome& outcome);
  LINDLEY_INLINE void mark_resting_on_prior(const RowEngine& engine, const WeightedRows& rows);

  ModelDraws source_;
  RowOptions options_;
  std::vector<LabelledOutcome> outcomes_;
  std::string slope_in_;
  Estimates result_;
  Matrix values_;
  Warnings warnings_;
};

}  // namespace lindley::detail

#ifndef LINDLEY_PRECOMPILED
#include "lindley/detail/predict/averaging.ipp"
#endif
