// All that a design learns from its rows, and needs to turn any other rows into numbers.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "lindley/core/problem.hpp"
#include "lindley/detail/design/additions.hpp"
#include "lindley/detail/design/collinearity.hpp"
#include "lindley/detail/design/columns.hpp"
#include "lindley/detail/design/model_formula.hpp"
#include "lindley/detail/design/response.hpp"
#include "lindley/detail/design/state_plan.hpp"
#include "lindley/formula/design_parts.hpp"

namespace lindley::detail {

class Term;
struct LatentTerm;

// The hidden column that numbers the rows of a model with latent variables.
inline const std::string row_number_column = ".row";

// With several responses, each has a plan of its own, and that of the whole has only predictors and terms.
struct DesignPlan {
  std::vector<std::string> formulas{};
  DesignOptions options{};
  std::string key{};  // of one response among several
  bool ordinal = false;
  bool has_stimulus = false;
  bool is_planned = false;

  ResponseCoding response{};
  std::vector<AdditionCoding> additions{};
  std::vector<Expression> family_columns{};
  bool allows_missing_columns = false;
  std::vector<std::string> observed_columns{};  // a row that lacks one of these has no response
  FamilyUse use{};
  std::optional<Expression> curve{};
  std::vector<std::string> covariates{};
  std::optional<StatePlan> state{};
  std::optional<Autoregression> autoregression{};

  std::vector<Predictor> predictors{};
  std::vector<DesignColumn> coefficients{};
  std::vector<Grouping> groupings{};

  std::vector<std::string> grouping_names{};  // of the factors
  std::vector<MonotonicEffect> monotonic_effects{};
  std::vector<LatentVariable> latents{};

  std::vector<std::shared_ptr<const Term>> terms{};
  std::vector<std::shared_ptr<const LatentTerm>> latent_terms{};  // those of `latents`
  std::vector<Variable> variables{};                              // which the terms share
  Learnt learnt{};
  std::vector<DataVariable> data_variables{};
  std::vector<std::string> numeric_columns{};  // read as numbers somewhere, whatever their role
  ColumnDefinitions definitions{};             // of the columns that new rows don't bring
  std::vector<Alias> aliases{};                // with a weight for each coefficient
  Vector column_sizes{};
  std::vector<Problem> problems{};

  [[nodiscard]] const std::string& prefix_of(const DesignColumn& column) const {
    return predictors[static_cast<std::size_t>(column.predictor)].prefix;
  }
  [[nodiscard]] std::string name_of(const DesignColumn& column) const {
    return prefix_of(column) + column.name;
  }
};

// Fills in the columns' means and spreads, and the aliases.
LINDLEY_INLINE void measure_columns(const DesignRows& rows, DesignPlan& plan);
LINDLEY_INLINE void measure_effects(const Matrix& z, int predictor, std::vector<DesignColumn>& effects);

}  // namespace lindley::detail

#ifndef LINDLEY_PRECOMPILED
#include "lindley/detail/design/plan.ipp"
#endif
