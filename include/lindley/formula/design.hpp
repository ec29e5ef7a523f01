// What a model's formulas make of a table: its coefficients, its group effects and their columns.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "lindley/core/matrix.hpp"
#include "lindley/core/problem.hpp"
#include "lindley/data/table.hpp"
#include "lindley/expression/expression.hpp"
#include "lindley/family/family.hpp"
#include "lindley/formula/contrasts.hpp"

namespace lindley {

// A parameter with a linear formula: mu, sigma, or one of a curve.
struct Predictor {
  std::string name{};
  std::string prefix{};    // in the names of its parameters: "" for mu, otherwise "alpha_"
  bool nonlinear = false;  // a parameter of a curve, whose intercept is of class b and not centred
  bool centred = false;    // its first coefficient is an intercept whose prior applies at the columns' means
};

// One column of one predictor: a coefficient, or an effect that varies by group.
struct DesignColumn {
  int predictor = 0;
  std::string name{};  // "Intercept", "conditionB:age"
  std::string term{};  // "1", "condition:age"
  double mean = 0;
  // The root mean square of what the predictor's other columns leave unexplained: the SD of a covariate
  // that is unrelated to the rest. Default priors are scaled by it.
  double spread = 1;
  bool baseline = false;  // an intercept, or one of the indicators that replace it in `0 + condition`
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
  Vector stimulus{};              // empty unless the family has one
};

// The rows as a likelihood takes them. A response that they lack is NaN.
LINDLEY_INLINE std::vector<Observation> observations(const DesignRows& rows);

// A column of the data that a prediction may need.
struct DataVariable {
  // A column with several uses has the first of these that applies.
  enum class Role { factor, numeric, grouping, trials };

  std::string name{};
  Role role = Role::numeric;
  std::vector<std::string> levels{};  // of a factor or a grouping variable: those that have rows
};

// Rows left out because they lack a value that the model uses.
struct DroppedRows {
  Index total = 0;
  std::map<std::string, Index> by_column{};
};

struct DesignOptions {
  bool nonlinear = false;
  std::map<std::string, ContrastCoding> contrasts{};  // by factor; the others have treatment contrasts
};

struct NewRowsOptions {
  bool allow_new_levels = false;       // of groupings
  std::vector<std::string> ignored{};  // groupings whose `z` is zero, and which need no columns
  std::vector<std::string> unseen{};   // groupings that put all rows in one new level, and need no labels
  bool read_response = true;           // if the table has it; NaN where it is missing
};

namespace detail {
struct DesignPlan;
}

// Immutable and cheap to copy. `Design(d.formulas(), d.data(), family, d.options())` gives `d` again.
class Design {
 public:
  // The first formula is the main one; each later one models a parameter of the family or of the curve.
  LINDLEY_INLINE Design(std::vector<std::string> formulas, const Table& table, const AnyFamily& family,
                        DesignOptions options = {});

  // For a study that has no responses yet: `rows().response` is empty until `with_response`.
  [[nodiscard]] LINDLEY_INLINE static Design planned(std::vector<std::string> formulas, const Table& table,
                                                     const AnyFamily& family, DesignOptions options = {});

  [[nodiscard]] LINDLEY_INLINE const std::vector<std::string>& formulas() const;
  [[nodiscard]] LINDLEY_INLINE const DesignOptions& options() const;

  // The family's parameters that have formulas, in its order, then those of a nonlinear curve.
  [[nodiscard]] LINDLEY_INLINE const std::vector<Predictor>& predictors() const;
  [[nodiscard]] LINDLEY_INLINE const std::vector<DesignColumn>& coefficients() const;  // by predictor
  [[nodiscard]] LINDLEY_INLINE const std::vector<Grouping>& groupings() const;

  // The right side of the main formula where it is no linear formula: a nonlinear curve, or the stimulus.
  [[nodiscard]] LINDLEY_INLINE const std::optional<Expression>& curve() const;
  [[nodiscard]] LINDLEY_INLINE const std::vector<std::string>& covariates() const;  // its names that are data

  [[nodiscard]] LINDLEY_INLINE const std::string& response_name() const;  // "rt", "log(rt)"
  // Empty for numbers. Otherwise the labels of 0 and 1, or of the categories from 1 up.
  [[nodiscard]] LINDLEY_INLINE const std::vector<std::string>& response_labels() const;
  [[nodiscard]] LINDLEY_INLINE const std::vector<DataVariable>& variables() const;

  [[nodiscard]] const Table& data() const { return data_; }  // the rows and columns used
  [[nodiscard]] const DesignRows& rows() const { return *rows_; }
  [[nodiscard]] const DroppedRows& dropped() const { return dropped_; }
  [[nodiscard]] const std::vector<Problem>& problems() const { return problems_; }

  // Names as in brms: b_alpha_age, sd_subj__Intercept, cor_subj__Intercept__x, r_subj__alpha[3,Intercept].
  [[nodiscard]] LINDLEY_INLINE std::string coefficient_name(Index coefficient) const;
  [[nodiscard]] LINDLEY_INLINE std::string sd_name(Index grouping, Index effect) const;
  [[nodiscard]] LINDLEY_INLINE std::string cor_name(Index grouping, Index first, Index second) const;
  [[nodiscard]] LINDLEY_INLINE std::string effect_name(Index grouping, Index level, Index effect) const;

  // Other rows under the levels, contrasts and scalings of these. Without responses, trials default to 1.
  [[nodiscard]] LINDLEY_INLINE DesignRows rows_for(const Table& table,
                                                   const NewRowsOptions& options = {}) const;

  // Whether the data inform this weighted sum of coefficients, such as a row of `x` or a difference of two.
  // Where columns are aliased, some sums rest on the prior alone.
  [[nodiscard]] LINDLEY_INLINE bool is_estimable(const Vector& weights) const;

  // The same rows with other responses, on the scale of `rows().response`.
  [[nodiscard]] LINDLEY_INLINE Design with_response(const Vector& values) const;
  // For a design rebuilt from `data()`, which no longer holds the rows that were dropped.
  [[nodiscard]] LINDLEY_INLINE Design with_dropped(DroppedRows dropped) const;

 private:
  LINDLEY_INLINE Design(std::vector<std::string> formulas, const Table& table, const AnyFamily& family,
                        DesignOptions options, bool has_response);

  std::shared_ptr<const detail::DesignPlan> plan_;
  std::shared_ptr<const DesignRows> rows_;
  Table data_;
  DroppedRows dropped_;
  std::vector<Problem> problems_;
};

}  // namespace lindley

#ifndef LINDLEY_PRECOMPILED
#include "lindley/formula/design.ipp"
#endif
