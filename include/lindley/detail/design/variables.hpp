// The variables of a formula: what is learnt of them from the fitted rows, and their values in any rows.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "lindley/data/table.hpp"
#include "lindley/detail/design/learnt.hpp"
#include "lindley/expression/expression.hpp"
#include "lindley/formula/design_parts.hpp"

namespace lindley::detail {

struct Variable {
  std::string name{};
  Expression expression{};                   // frozen
  std::vector<std::string> levels{};         // of a factor: those with rows
  std::vector<std::string> unused_levels{};  // declared, but with no row
  bool lost_reference = false;               // the first declared level is among those
  std::optional<double> fill{};              // what stands for a missing value of a latent variable

  [[nodiscard]] bool is_factor() const { return !levels.empty(); }
};

struct VariableValues {
  std::optional<Column> numbers{};
  std::vector<int> codes{};  // positions in the variable's levels
};

LINDLEY_INLINE Expression binary_call(std::string_view operation, Expression left, Expression right);

// `(left) / 2`, `(left) - 0.5` and the like.
LINDLEY_INLINE Expression with_number(std::string_view operation, Expression left, double right);

// With each defined name replaced by its definition.
LINDLEY_INLINE Expression substituted(Expression expression, const ColumnDefinitions& definitions);

// With each summary of the rows, such as the mean and SD in `scale(x)`, replaced by its value in this table.
LINDLEY_INLINE Expression frozen(const Expression& expression, const Table& table);
// The same, kept under the text of the expression.
LINDLEY_INLINE Expression frozen(const Expression& expression, const Table& table, Learnt& learnt);

// Throws if a frozen expression compares a column with a label that it never has.
LINDLEY_INLINE void check_quoted_labels(const Expression& expression, const Table& table);

// The argument of `factor(k)`, or else the expression itself.
LINDLEY_INLINE const Expression& without_factor_call(const Expression& expression);

// As `evaluate`, but `factor(k)` gives the labels of k.
LINDLEY_INLINE Column variable_column(const Expression& expression, const Table& table);

LINDLEY_INLINE bool has_columns_for(const Expression& expression, const Table& table);

// These two name the row whose value is missing or infinite.
LINDLEY_INLINE std::span<const double> finite_numbers(const Column& column, const Table& table);
LINDLEY_INLINE Factor complete_factor(const Column& column, const Table& table);

// Throws where text such as `512 ms` would become a factor that nobody asked for.
LINDLEY_INLINE void refuse_measurements_as_levels(const Column& column, const Factor& factor,
                                                  const Table& table);

// The position among `levels` of each row's label, or Factor::missing where it has none.
LINDLEY_INLINE std::vector<int> codes_among(std::span<const std::string> levels, const Column& column,
                                            const Table& table);

LINDLEY_INLINE Variable learn_variable(const std::string& name, const Expression& expression,
                                       const Table& table, Learnt& learnt, VariableValues& values);
LINDLEY_INLINE VariableValues values_of(const Variable& variable, const Table& table);

}  // namespace lindley::detail

#ifndef LINDLEY_PRECOMPILED
#include "lindley/detail/design/variables.ipp"
#endif
