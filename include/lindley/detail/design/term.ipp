#pragma once

#include "lindley/detail/design/term.hpp"

#include <algorithm>
#include <functional>
#include <optional>
#include <string>
#include <utility>

#include "lindley/data/transform.hpp"
#include "lindley/detail/design/derivative.hpp"
#include "lindley/detail/linalg/vectors.hpp"
#include "lindley/detail/text/text.hpp"

namespace lindley::detail {

// The column as numbers or logicals, if all its labels spell them.
inline Column read_from_labels(const Column& column) {
  const Factor factor = column.factor();
  ColumnCells cells;
  std::vector<double> by_level;
  for (const std::string& label : factor.levels) {
    const bool logical = label == "TRUE" || label == "FALSE";
    const std::optional<double> number = logical ? (label == "TRUE" ? 1 : 0) : parse_number(label);
    if (!number) return column;
    if (logical) cells.type = ColumnCells::Type::logical;
    by_level.push_back(*number);
  }
  for (const int code : factor.codes) {
    cells.numbers.push_back(code == Factor::missing ? not_a_number
                                                    : by_level[static_cast<std::size_t>(code)]);
  }
  return {column.name(), std::move(cells)};
}

// A grid gives a factor's levels as labels, but `factor(k) + k:x` also reads them as numbers.
inline Table with_numbers_restored(const DesignPlan& plan, Table table) {
  for (const std::string& name : plan.numeric_columns) {
    if (table.has(name) && table[name].cells().type == ColumnCells::Type::label) {
      table = table.with(read_from_labels(table[name]));
    }
  }
  return table;
}

LINDLEY_INLINE RowCoder::RowCoder(const DesignPlan& plan, const Table& table, const NewRowsOptions& options,
                                  std::vector<VariableValues> values)
    : plan(plan),
      table(table),
      options(options),
      sources_(with_numbers_restored(plan, table)),
      defined_(sources_),
      values_(std::move(values)),
      slopes_(values_.size()) {
  for (const auto& [name, definition] : plan.definitions) {
    if (has_columns_for(definition, sources_))
      defined_ = defined_.with(evaluate(sources_, definition).renamed(name));
  }
}

LINDLEY_INLINE Column RowCoder::slope_of(const Expression& expression, const std::string& name) const {
  Column slope = derivative(sources_, substituted(expression, plan.definitions), options.slope_in)
                     .renamed("the slope of " + name);
  finite_numbers(slope, defined_);
  return slope;
}

LINDLEY_INLINE Vector RowCoder::numbers(const Expression& expression) const {
  const Column column = variable_column(expression, defined_);
  const std::span<const double> values = finite_numbers(column, defined_);
  return options.slope_in.empty() ? copy_of(values)
                                  : copy_of(slope_of(expression, to_text(expression)).numbers());
}

LINDLEY_INLINE void RowCoder::fill(std::span<const ColumnRecipe> recipes, Matrix& columns, Index first) {
  for (const ColumnRecipe& recipe : recipes) {
    const Numbers<double> column(columns.col(first++));
    for (const ColumnPart& part : recipe) {
      VariableValues& values = values_[part.variable];
      if (!values.numbers && values.codes.empty())
        values = values_of(plan.variables[part.variable], defined_);
    }
    if (options.slope_in.empty()) {
      fill_column(recipe, values_, column);
      continue;
    }
    // By the product rule: the sum, over the column's variables, of the column with that one differentiated.
    std::ranges::fill(column, 0);
    std::vector<double> product(column.size());
    for (const ColumnPart& part : recipe) {
      const Variable& variable = plan.variables[part.variable];
      if (variable.is_factor()) continue;
      VariableValues& slope = slopes_[part.variable];
      if (!slope.numbers) slope.numbers = slope_of(variable.expression, variable.name);
      ColumnRecipe others = recipe;
      others.erase(others.begin() + (&part - recipe.data()));
      fill_column(others, values_, product);
      const std::span<const double> x = values_[part.variable].numbers->numbers(),
                                    inner = slope.numbers->numbers();
      for (std::size_t row = 0; row < column.size(); ++row)
        column[row] +=
            product[row] * inner[row] * (part.spline ? part.spline->at(part.function, x[row], true) : 1);
    }
  }
}

}  // namespace lindley::detail
