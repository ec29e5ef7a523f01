// What a model's formulas make of a table: its coefficients, its group effects and their columns.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "lindley/core/matrix.hpp"
#include "lindley/core/problem.hpp"
#include "lindley/data/table.hpp"
#include "lindley/expression/expression.hpp"

namespace lindley {

// A parameter with a linear formula: mu, sigma, or one of a curve.
struct Predictor {
  std::string name{};
  std::string prefix{};    // in the names of its parameters: "" for mu, otherwise "alpha_"
  bool nonlinear = false;  // a parameter of a curve, whose intercept is of class b and not centred
};

// One column of one predictor: a coefficient, or an effect that varies by group.
struct DesignColumn {
  int predictor = 0;
  std::string name{};  // "Intercept", "conditionB:age"
  std::string term{};  // "1", "condition:age"
};

// A grouping factor with all its effects, whichever terms and predictors they come from.
struct Grouping {
  // Neighbouring effects that share a correlation matrix. An uncorrelated effect is a block of one.
  struct Block {
    int first = 0;
    int size = 1;
  };

  std::string name{};
  std::vector<std::string> levels{};
  std::vector<DesignColumn> effects{};
  std::vector<Block> blocks{};
};

// The numbers of some rows. A predictor is its offset, plus its coefficients' columns of `x` times their
// values, plus for each grouping its effects' columns of `z` times the values of the row's level.
struct DesignRows {
  struct Group {
    Matrix z{};
    std::vector<int> level{};  // past the grouping's levels for one of `new_levels`
    std::vector<std::string> new_levels{};
  };

  Index size = 0;
  Matrix x{};  // never centred
  std::vector<Group> groups{};
  std::vector<Vector> offsets{};  // for each predictor; empty where it has none
  Matrix covariates{};            // the data in a curve's expression
  Vector response{};              // empty for new rows that have none
  Vector trials{};                // empty without `trials()`
};

class Design {
 public:
  [[nodiscard]] const std::vector<Predictor>& predictors() const;
  [[nodiscard]] const std::vector<DesignColumn>& coefficients() const;  // predictor after predictor
  [[nodiscard]] const std::vector<Grouping>& groupings() const;

  // The right side of the main formula where it is no linear formula: a nonlinear curve, or the stimulus.
  [[nodiscard]] const std::optional<Expression>& curve() const;
  [[nodiscard]] const std::vector<std::string>& covariates() const;  // the curve's names that are data

  [[nodiscard]] const Table& data() const;  // the rows and columns used
  [[nodiscard]] const DesignRows& rows() const;
  [[nodiscard]] const std::vector<Problem>& problems() const;
};

}  // namespace lindley
