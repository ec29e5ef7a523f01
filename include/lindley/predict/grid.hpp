// Tables of the predictors' values at which to predict.
#pragma once

#include <initializer_list>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "lindley/detail/predict/combinations.hpp"
#include "lindley/model/model.hpp"
#include "lindley/predict/targets.hpp"

namespace lindley {

// One name or several: `"condition"`, `{"condition", "age"}`.
struct VariableNames {
  std::vector<std::string> names;

  VariableNames() = default;
  VariableNames(const char* name) : names{name} {}
  VariableNames(std::string name) : names{std::move(name)} {}
  VariableNames(std::initializer_list<std::string> all) : names(all) {}
  VariableNames(std::vector<std::string> all) : names(std::move(all)) {}
};

// Every combination of these values, the first varying fastest, and of the levels of the other factors. Other
// covariates are at their means, or at both values if they have only two. Ids appear only if they are given.
// Values are given as in the raw data; the result has been through the model's derivations.
LINDLEY_INLINE Table prediction_grid(const AnyModel& model, const std::vector<Column>& at = {});

namespace detail {

LINDLEY_INLINE void require_distinct_names(std::span<const std::string> names);
LINDLEY_INLINE std::vector<std::string> column_names(std::span<const Column> columns);

// A predictor or an id; an Error for any other name.
LINDLEY_INLINE const DataVariable& variable_named(const Design& design, const std::string& name);

inline bool is_predictor(const DataVariable& variable) {
  return variable.role == DataVariable::Role::factor || variable.role == DataVariable::Role::numeric;
}

// How often each row counts: its trials, times its weight.
LINDLEY_INLINE Vector row_counts(const Design& design, const Table& table);

// As if each trial had a row of its own. Missing values are left out.
LINDLEY_INLINE std::pair<double, double> mean_and_sd_over_trials(std::span<const double> numbers,
                                                                 const Vector& trials);

// The values that a variable takes in a grid: those in `at`, or else its levels. A covariate that is
// `compared` takes its values if it has at most ten, and otherwise its mean and one SD to either side.
LINDLEY_INLINE Column grid_values(const Design& design, const std::string& name, std::span<const Column> at,
                                  bool compared);

// The first column varies fastest. Without columns there is one row.
LINDLEY_INLINE Table crossed(std::span<const Column> columns);
LINDLEY_INLINE void require_grid_size(double rows);

// Typical, except for the groupings whose ids are among the grid's variables.
LINDLEY_INLINE Targets grid_targets(const Design& design, Targets targets,
                                    std::span<const std::string> names);

}  // namespace detail
}  // namespace lindley

#ifndef LINDLEY_PRECOMPILED
#include "lindley/predict/grid.ipp"
#endif
