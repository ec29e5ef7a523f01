// The plain values that describe a design and hold its numbers.
#pragma once

#include <algorithm>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "lindley/core/matrix.hpp"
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
  bool is_main = false;    // the main formula is for it alone
  bool shares_main = false;    // it is one of several that take the main formula, as a category's mu does
  bool has_cutpoints = false;  // which take the place of its intercept
  int threshold = 0;           // from 1, if it holds the terms in cs() at one threshold
  int response = 0;            // in a model of several
};

// One of the variables that a term multiplies.
struct TermVariable {
  enum class Coding {
    number,
    indicator,  // a column for each level
    contrast,   // against a reference level, or with any other weights
    zero_sum,   // contrasts whose weights sum to zero, so that other terms are averages over its levels
  };

  std::string name{};                  // "condition", "log(age)"
  std::vector<std::string> columns{};  // of the data, which it reads
  Coding coding = Coding::number;
};

// One column of one predictor: a coefficient, or an effect that varies by group.
struct DesignColumn {
  // Only plain columns are centred for the intercept's prior.
  enum class Kind {
    plain,
    special,      // of mo(), mi() or me()
    smooth,       // the straight part of s()
    penalised,    // and an effect for the rest
    by_category,  // of cs()
    derived,      // its coefficient follows from other parameters, and has no prior
  };

  int predictor = 0;
  std::string name{};  // "Intercept", "conditionB:age"
  std::string term{};  // "1", "condition:age"
  double mean = 0;
  // The root mean square of what the predictor's other columns leave unexplained: the SD of a covariate
  // that is unrelated to the rest. Default priors are scaled by it.
  double spread = 1;
  bool baseline = false;  // an intercept, or one of the indicators that replace it in `0 + condition`
  std::vector<TermVariable> variables{};  // of its term
  Kind kind = Kind::plain;
  std::string alias{};     // a name by which one prior selects it with its like: "x" for "x[2]"
  bool shares_sd = false;  // with the effect before it

  [[nodiscard]] bool is_penalised() const { return kind == Kind::penalised; }
};

// A grouping factor with all its effects, whichever terms and predictors they come from.
struct Grouping {
  // Neighbouring effects that share a correlation matrix. An uncorrelated effect is a block of one.
  struct Block {
    int first = 0;
    int size = 1;
  };

  // Smooths and latent values are effects to the sampler, but no groups to a user: predictions always
  // include them as fitted. They come after the factors.
  enum class Kind {
    factor,
    smooth,  // one level, whose effects are the penalised coefficients
    latent,  // a level for each unknown value of a covariate
  };

  std::string name{};
  std::vector<std::string> levels{};
  std::vector<DesignColumn> effects{};
  std::vector<Block> blocks{};
  Kind kind = Kind::factor;
  bool is_student = false;  // each level's effects have a multivariate t distribution

  [[nodiscard]] bool is_factor() const { return kind == Kind::factor; }
};

// With b its coefficient and z a simplex of D steps, mo(x) adds  b D (z_1 + ... + z_x)  to a predictor. That
// is b x, plus  b (D z_i - 1)  for each step i up to x: a column and a derived coefficient for each.
struct MonotonicEffect {
  Index coefficient = 0;
  Index first_step = 0;  // among the coefficients
  int steps = 0;
};

// A covariate whose true value in some rows is  origin + scale u,  with u an effect whose SD is 1.
struct LatentVariable {
  // What a predictor gets of it, beside the column of the origins.
  struct Use {
    int predictor = 0;
    Index multiplier = -1;  // the coefficient; none in the variable's own formula
  };

  std::string name{};
  Index grouping = 0;
  bool has_own_prior = false;  // as in me(), and not a formula as with mi()
  double mean = 0;             // of the values that it has, and the origin of the others
  double sd = 1;
  std::vector<Use> uses{};
};

// Those of a latent variable's levels that have a row.
struct LatentValue {
  int level = 0;
  int row = 0;
  double origin = 0;
  double scale = 0;
  bool is_missing = false;  // otherwise it was measured, with the scale as its standard error
};

// The numbers of some rows. A predictor is its offset, plus its coefficients' columns of `x` times their
// values, plus for each grouping its effects' columns of `z` times the values of the row's level.
struct DesignRows {
  struct Group {
    Matrix z{};
    std::vector<int> level{};  // past the grouping's levels for one of `new_levels`
    std::vector<std::string> new_levels{};
    Matrix uses{};  // of a latent variable: a column for each, in place of `z`
  };

  Index size = 0;
  Matrix x{};  // never centred
  std::vector<Group> groups{};
  std::vector<Vector> offsets{};                         // for each predictor; empty where it has none
  Matrix covariates{};                                   // the data in a curve's expression
  Vector response{};                                     // empty for new rows that have none
  Vector stimulus{};                                     // empty unless the family has one
  std::vector<std::pair<Addition, Vector>> additions{};  // those that the formula has
  Matrix columns{};  // that the family reads: a column of this for each row

  // As a likelihood takes it. A response that the rows lack is NaN. It points into these rows.
  [[nodiscard]] Observation observation(Index row) const {
    Observation result{.response = response.size() > 0 ? response[row] : not_a_number,
                       .stimulus = stimulus.size() > 0 ? stimulus[row] : 0};
    for (const auto& [addition, values] : additions) result.*addition.member = values[row];
    if (columns.size() > 0) result.columns = {&columns(0, row), static_cast<std::size_t>(columns.rows())};
    return result;
  }
  [[nodiscard]] bool has_trials() const {
    return std::ranges::any_of(additions,
                               [](const auto& one) { return one.first.member == &Observation::trials; });
  }
};

// A column of the data that a prediction may need.
struct DataVariable {
  // A column with several uses has the first of these that applies.
  enum class Role { factor, numeric, grouping, trials };  // the last is also that of any other addition

  std::string name{};
  Role role = Role::numeric;
  std::vector<std::string> levels{};  // of a factor or a grouping variable: those that have rows
};

// Rows left out because they lack a value that the model uses.
struct DroppedRows {
  Index total = 0;
  std::map<std::string, Index> by_column{};
};

// Columns that a formula reads, each as an expression in others.
using ColumnDefinitions = std::map<std::string, Expression>;

// Variables that a nonlinear formula can use, and that change from trial to trial. In each sequence they
// begin at `start`. After each row all take their `update` at once, from their old values, the row's columns
// and the curve's parameters.
struct State {
  using Definitions = std::vector<std::pair<std::string, std::string>>;  // names with their expressions

  std::vector<std::string> by{};  // the columns that tell sequences apart
  std::string order{};            // the column that orders a sequence; empty for the table's own order
  Definitions start{};
  Definitions update{};
  // In simulations, the columns that follow from a simulated response, such as its reward. Their expressions
  // may call runif(), rnorm() and bernoulli(p).
  Definitions feedback{};
  bool skips_missed = false;  // a row with a missing value changes no state; otherwise it is an error

  [[nodiscard]] bool empty() const { return *this == State{}; }
  bool operator==(const State&) const = default;
};

struct DesignOptions {
  bool nonlinear = false;
  std::map<std::string, ContrastCoding> contrasts{};  // by factor; the others have treatment contrasts
  State state{};
  // Whether several responses have correlated residuals. By default they do if all are normal, and none
  // predicts another.
  std::optional<bool> rescor{};
};

struct NewRowsOptions {
  bool allow_new_levels = false;       // of groupings
  std::vector<std::string> ignored{};  // groupings whose `z` is zero, and which need no columns
  std::vector<std::string> unseen{};   // groupings that put all rows in one new level, and need no labels
  bool read_response = true;           // if the table has it; NaN where it is missing
  std::string
      slope_in{};  // a covariate: the numbers of the predictors are replaced by their derivatives in it
};

}  // namespace lindley
