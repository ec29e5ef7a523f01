#pragma once

#include "lindley/detail/design/additions.hpp"

#include "lindley/core/error.hpp"
#include "lindley/data/transform.hpp"
#include "lindley/detail/design/linear_formula.hpp"
#include "lindley/detail/design/variables.hpp"
#include "lindley/detail/linalg/vectors.hpp"
#include "lindley/detail/text/positions.hpp"
#include "lindley/detail/text/text.hpp"

namespace lindley::detail {

LINDLEY_INLINE Expression addition_source(const Expression& expression, const Table& table) {
  if (expression.kind != Expression::Kind::call) return expression;
  return response_source(expression, variable_name(expression), table);
}

LINDLEY_INLINE AdditionCoding learn_addition(const Addition& addition, const Expression& expression,
                                             const Table& table, Learnt& learnt) {
  AdditionCoding coding{{.name = variable_name(expression), .expression = expression}, addition};
  const Expression source = addition_source(expression, table);
  const bool is_there = has_columns_for(source, table);
  if (is_there) coding.expression = frozen(source, table, learnt);
  const bool is_decision = addition.member == &Observation::decision;
  if (!is_decision && addition.member != &Observation::threshold_group) return coding;

  std::vector<std::string> labels{"0", "1"};
  if (is_there) {
    const Column column = variable_column(coding.expression, table);
    const auto is_binary = [](double x) { return x == 0 || x == 1; };
    const Factor factor = complete_factor(column, table);
    if (!is_decision || !column.is_numeric() || !std::ranges::all_of(column.numbers(), is_binary))
      labels = is_decision ? factor.levels : without_unused_levels(factor).levels;
    // As in brms, these two words name the boundaries, in whatever order their levels come.
    const std::vector<std::string> boundaries{"lower", "upper"};
    if (is_decision &&
        std::ranges::all_of(labels, [&](const auto& label) { return has_name(boundaries, label); }))
      labels = boundaries;
  }
  if (is_decision && labels.size() < 2)
    throw Error("dec(" + coding.name + ") has the same decision in every row; code the decisions as 0 and 1");
  coding.labels = learnt.keep("labels of " + addition.name + "(" + coding.name + ")", labels);
  return coding;
}

// As in brms: -1, 0, 1 and 2, or their names.
inline Vector censoring_codes(const Column& column, const Table& table) {
  const std::vector<std::string> names{"left", "none", "right", "interval"};
  const bool is_text = !column.is_numeric() && !column.is_logical();
  Vector codes = is_text ? Vector(column.size()) : copy_of(column.numbers());
  for (Index row = 0; row < codes.size(); ++row) {
    if (is_text) codes[row] = static_cast<double>(find_name(names, lower_case(column.text(row)))) - 1;
    if (codes[row] == std::floor(codes[row]) && codes[row] >= -1 && codes[row] <= 2) continue;
    throw Error(table.place(row) + ": " + in_quotes(column.text(row)) +
                " is no kind of censoring; give left, none, right or interval, or -1, 0, 1 or 2");
  }
  return codes;
}

inline Vector values_of_addition(const AdditionCoding& coding, const Expression& source, const Table& table) {
  const auto member = coding.addition.member;
  const Column column = variable_column(source, table);
  if (!coding.labels.empty()) {
    complete_factor(column, table);
    return response_values(coding, table);
  }
  if (member == &Observation::censoring) return censoring_codes(column, table);
  // A bound may be infinite, and only an interval has an end.
  const bool may_be_open =
      member == &Observation::lower || member == &Observation::upper || member == &Observation::end;
  return copy_of(may_be_open ? column.numbers() : finite_numbers(column, table));
}

LINDLEY_INLINE std::vector<std::pair<Addition, Vector>> addition_values(
    std::span<const AdditionCoding> codings, const Table& table) {
  std::vector<std::pair<Addition, Vector>> result;
  for (const AdditionCoding& coding : codings) {
    const Expression source = coding.expression.kind == Expression::Kind::call
                                  ? response_source(coding.expression, coding.name, table)
                                  : coding.expression;
    result.emplace_back(coding.addition,
                        has_columns_for(source, table)
                            ? values_of_addition(coding, source, table)
                            : Vector::Constant(table.rows(), Observation{}.*coding.addition.member));
  }
  return result;
}

}  // namespace lindley::detail
