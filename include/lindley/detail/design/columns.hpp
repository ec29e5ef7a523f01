// From terms to the columns of a model matrix, named and ordered as in R.
#pragma once

#include <array>
#include <functional>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "lindley/core/matrix.hpp"
#include "lindley/detail/design/linear_formula.hpp"
#include "lindley/detail/design/terms/splines.hpp"
#include "lindley/detail/design/variables.hpp"
#include "lindley/detail/text/distinct_texts.hpp"
#include "lindley/formula/contrasts.hpp"
#include "lindley/formula/design_parts.hpp"

namespace lindley::detail {

inline constexpr Index max_coefficients = 2000;

// A column is the product of its parts; the intercept has none.
struct ColumnPart {
  enum class Role { plain, monotonic, latent };

  std::size_t variable = 0;
  Vector by_level{};                            // empty for a number
  std::shared_ptr<const CubicPieces> spline{};  // one of whose functions takes the number's place
  Index function = 0;
  Role role = Role::plain;
};
using ColumnRecipe = std::vector<ColumnPart>;

struct TermColumn : DesignColumn {
  ColumnRecipe recipe{};
};

// Evaluates each variable of a model once, whichever formulas it is in.
class ColumnMaker {
 public:
  ColumnMaker(const Table& table, const std::map<std::string, ContrastCoding>& contrasts, Learnt& learnt)
      : table_(table), contrasts_(contrasts), learnt_(learnt) {}

  LINDLEY_INLINE std::vector<TermColumn> columns_of(const Terms& terms, int predictor = 0);
  // An indicator for each level of a factor, or the one column of a number.
  LINDLEY_INLINE std::vector<TermColumn> plain_columns(const Expression& expression);
  // The functions of a spline in a numeric variable. `learn` makes them from its values.
  LINDLEY_INLINE std::vector<ColumnPart> spline_parts(
      const Expression& call, const Expression& variable,
      const std::function<CubicPieces(std::span<const double>)>& learn);

  std::vector<Variable> variables;
  std::vector<VariableValues> values;

 private:
  LINDLEY_INLINE std::size_t position_of_variable(const std::string& name, const Expression& expression);
  LINDLEY_INLINE std::vector<TermColumn> columns_of_variable(std::size_t position, bool indicators) const;
  LINDLEY_INLINE std::vector<TermColumn> columns_of_polynomial(const Expression& call);
  LINDLEY_INLINE std::vector<TermColumn> columns_of_spline(const Expression& call);
  LINDLEY_INLINE TermColumn monotonic_column(const Expression& call);
  LINDLEY_INLINE TermColumn latent_column(const Expression& call);

  const Table& table_;
  const std::map<std::string, ContrastCoding>& contrasts_;
  Learnt& learnt_;
  DistinctTexts positions_;  // of the variables
};

// Whether an entry of the option `contrasts` is for this variable: "k" and "factor(k)" both are for
// factor(k).
LINDLEY_INLINE bool names_variable(const std::string& key, const Expression& variable);

// The mean and SD of the values that a latent variable has. The mean stands in for those that it lacks.
LINDLEY_INLINE std::array<double, 2> latent_scale(const std::string& name, const Table& table,
                                                  Learnt& learnt);

LINDLEY_INLINE void fill_column(std::span<const ColumnPart> recipe, std::span<const VariableValues> values,
                                std::span<double> column);

}  // namespace lindley::detail

#ifndef LINDLEY_PRECOMPILED
#include "lindley/detail/design/columns.ipp"
#endif
