#pragma once

#include "lindley/detail/design/variables.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <iterator>
#include <utility>

#include "lindley/data/transform.hpp"
#include "lindley/detail/design/linear_formula.hpp"
#include "lindley/detail/linalg/vectors.hpp"
#include "lindley/detail/lists/lists.hpp"
#include "lindley/detail/text/distinct_texts.hpp"
#include "lindley/detail/text/positions.hpp"
#include "lindley/detail/text/text.hpp"
#include "lindley/expression/evaluate.hpp"

namespace lindley::detail {

LINDLEY_INLINE Expression binary_call(std::string_view operation, Expression left, Expression right) {
  Expression call{.kind = Expression::Kind::call, .text = std::string(operation)};
  call.arguments.push_back(std::move(left));
  call.arguments.push_back(std::move(right));
  return call;
}

LINDLEY_INLINE Expression with_number(std::string_view operation, Expression left, double right) {
  left.bracketed = true;
  Expression call = binary_call(operation, std::move(left), {.number = right});
  call.bracketed = true;
  return call;
}

LINDLEY_INLINE Expression substituted(Expression expression, const ColumnDefinitions& definitions) {
  for (Expression& argument : expression.arguments) argument = substituted(std::move(argument), definitions);
  if (expression.kind != Expression::Kind::name) return expression;
  auto found = definitions.find(expression.text);
  for (auto other = definitions.begin(); found == definitions.end() && other != definitions.end(); ++other) {
    if (lower_case(other->first) == lower_case(expression.text))
      found = other;  // as a table finds its columns
  }
  if (found == definitions.end()) return expression;
  Expression result = found->second;
  result.keyword = expression.keyword;
  result.bracketed = result.kind == Expression::Kind::call;
  return result;
}

// The one value that each level of `by` has.
inline std::vector<double> value_of_each_level(const Expression& call, std::span<const double> values,
                                               const Expression& by, const Table& table) {
  const Factor groups = without_unused_levels(complete_factor(variable_column(by, table), table));
  std::vector<double> result(groups.levels.size(), not_a_number);
  for (std::size_t row = 0; row < values.size(); ++row) {
    const auto level = static_cast<std::size_t>(groups.codes[row]);
    if (std::isnan(result[level])) result[level] = values[row];
    if (result[level] == values[row]) continue;
    throw Error(table.place(static_cast<Index>(row)) + ": " + to_text(call) + " needs one value for each " +
                variable_name(by) + ", but " + in_quotes(groups.levels[level]) +
                " has several; leave out `by` to standardise over rows");
  }
  return result;
}

inline Expression frozen_scale(const Expression& call, const Table& table) {
  const std::vector<std::string> keywords{"center", "scale", "by"};
  std::array<std::optional<Expression>, 3> given;
  if (call.arguments.empty() || !call.arguments.front().keyword.empty()) {
    throw Error(to_text(call) + " needs a variable as its first argument");
  }
  for (Expression argument : std::span(call.arguments).subspan(1)) {
    const std::string keyword = std::exchange(argument.keyword, "");
    if (keyword.empty()) throw Error(to_text(call) + " needs names for its options: center, scale or by");
    given[static_cast<std::size_t>(position_of(keyword, keywords, "option of scale()"))] =
        std::move(argument);
  }
  const auto chosen = [](const std::optional<Expression>& option, double if_true, double if_false) {
    if (!option || option->text == "TRUE") return if_true;
    return option->text == "FALSE" ? if_false : evaluate_constant(*option);
  };

  const Column column = evaluate(table, call.arguments.front());
  const std::span<const double> all = finite_numbers(column, table);
  const std::optional<Expression>& by = given[2];
  const std::vector<double> each = by ? value_of_each_level(call, all, *by, table) : std::vector<double>();
  const std::span<const double> x = by ? each : all;
  const double centre = chosen(given[0], total(x) / static_cast<double>(x.size()), 0);
  const bool all_at_centre = !given[0] && std::ranges::min(x) == std::ranges::max(x);
  const double squares = all_at_centre ? 0 : sum_of_squared_deviations(x, centre);
  const double scale = chosen(given[1], std::sqrt(squares / static_cast<double>(x.size() - 1)), 1);
  if (!std::isfinite(scale) || scale <= 0) throw Error(to_text(call) + " needs values that differ");
  return with_number("/", with_number("-", call.arguments.front(), centre), scale);
}

inline Expression with_frozen_scales(Expression expression, const Table& table) {
  for (Expression& argument : expression.arguments) argument = with_frozen_scales(std::move(argument), table);
  if (!expression.is_call("scale")) return expression;
  Expression result = frozen_scale(expression, table);
  result.keyword = expression.keyword;
  return result;
}

inline bool has_quoted_label(const Expression& e) {
  return e.kind == Expression::Kind::label || std::ranges::any_of(e.arguments, has_quoted_label);
}

LINDLEY_INLINE Expression frozen(const Expression& expression, const Table& table) {
  if (expression.kind != Expression::Kind::call) return expression;
  return with_frozen_scales(freeze_aggregates(table, expression), table);
}

LINDLEY_INLINE Expression frozen(const Expression& expression, const Table& table, Learnt& learnt) {
  return learnt.keep(variable_name(expression), frozen(expression, table));
}

LINDLEY_INLINE void check_quoted_labels(const Expression& expression, const Table& table) {
  if (has_quoted_label(expression)) derive(table, "checked", to_text(without_factor_call(expression)));
}

LINDLEY_INLINE const Expression& without_factor_call(const Expression& expression) {
  if (!expression.is_call("factor") && !expression.is_call("as.factor")) return expression;
  if (expression.arguments.size() != 1) {
    throw Error(to_text(expression) + " takes one argument; set the order of levels in the table");
  }
  return expression.arguments.front();
}

LINDLEY_INLINE Column variable_column(const Expression& expression, const Table& table) {
  const Expression& inner = without_factor_call(expression);
  Column column = inner.kind == Expression::Kind::name ? table[inner.text] : evaluate(table, inner);
  if (&inner == &expression) return column;
  return {variable_name(expression), column.factor()};
}

LINDLEY_INLINE bool has_columns_for(const Expression& expression, const Table& table) {
  const std::vector<std::string> names = columns_in(table, expression);
  return std::ranges::all_of(names, [&](const std::string& name) { return table.has(name); });
}

LINDLEY_INLINE std::span<const double> finite_numbers(const Column& column, const Table& table) {
  const std::span<const double> numbers = column.numbers();
  if (std::isfinite(total(numbers))) return numbers;
  const auto bad = first_in(numbers, [](double x) { return !std::isfinite(x); });
  if (bad == numbers.size()) throw Error(in_quotes(column.name()) + " is too large to add up; rescale it");
  throw Error(table.place(static_cast<Index>(bad)) + ": " + in_quotes(column.name()) + " is " +
              (std::isnan(numbers[bad]) ? "missing or undefined" : "infinite") +
              "; correct or leave out this row");
}

LINDLEY_INLINE Factor complete_factor(const Column& column, const Table& table) {
  Factor factor = column.factor();
  const auto gap = std::find(factor.codes.begin(), factor.codes.end(), Factor::missing);
  if (gap == factor.codes.end()) return factor;
  throw Error(table.place(gap - factor.codes.begin()) + ": " + in_quotes(column.name()) +
              " is missing or undefined; correct or leave out this row");
}

// A number with something around it, which no letter leads: 512 ms, 45%, <200, $12.50, 0:01.25.
inline bool is_decorated_number(const std::string& label) {
  const std::size_t digit = label.find_first_of("0123456789");
  const auto is_letter = [](char c) { return c >= 'a' && c <= 'z'; };
  const std::string before = lower_case(label.substr(0, digit));
  return digit <= 4 && !std::ranges::any_of(before, is_letter) && !parse_number(label);
}

LINDLEY_INLINE void refuse_measurements_as_levels(const Column& column, const Factor& factor,
                                                  const Table& table) {
  constexpr std::size_t most_conditions = 12;  // such as 100ms, 200ms, 400ms
  const std::vector<std::string>& levels = factor.levels;
  if (column.cells().declared || levels.size() <= most_conditions) return;
  if (2 * std::ranges::count_if(levels, is_decorated_number) <= std::ssize(levels)) return;
  Index row = 0;
  while (!is_decorated_number(column.text(row))) ++row;
  throw Error(table.place(row) + ", column " + in_quotes(column.name()) + ": " + in_quotes(column.text(row)) +
              " is not a number, so the column would be a factor of " + counted(std::ssize(levels), "level") +
              "; leave only the numbers in it, or put it in factor() if these are labels");
}

// The only level that is the same number as the label: a grid's 0.5 is a file's 0.50.
inline int level_of_same_number(const std::string& label, std::span<const std::string> levels) {
  const std::optional<double> number = parse_number(label);
  const auto equal = [&](const std::string& level) { return number && parse_number(level) == number; };
  if (std::ranges::count_if(levels, equal) != 1) return Factor::missing;
  return static_cast<int>(first_in(levels, equal));
}

LINDLEY_INLINE std::vector<int> codes_among(std::span<const std::string> levels, const Column& column,
                                            const Table& table) {
  Factor factor = without_unused_levels(column.factor());
  const DistinctTexts known(levels);
  std::vector<int> positions;
  for (const std::string& label : factor.levels) {
    const int exact = known.find(label);
    positions.push_back(exact != DistinctTexts::absent ? exact : level_of_same_number(label, levels));
    if (positions.back() != Factor::missing) continue;
    const auto row =
        std::find(factor.codes.begin(), factor.codes.end(), static_cast<int>(positions.size()) - 1);
    throw Error(table.place(row - factor.codes.begin()) + ": " + in_quotes(column.name()) + " had no level " +
                in_quotes(label) + " in the fitted rows" + suggestion(label, levels));
  }
  for (int& code : factor.codes) {
    if (code != Factor::missing) code = positions[static_cast<std::size_t>(code)];
  }
  return std::move(factor.codes);
}

LINDLEY_INLINE Variable learn_variable(const std::string& name, const Expression& expression,
                                       const Table& table, Learnt& learnt, VariableValues& values) {
  Variable variable{.name = name, .expression = learnt.keep(name, frozen(expression, table))};
  check_quoted_labels(variable.expression, table);
  Column column = variable_column(variable.expression, table);
  if (column.is_numeric()) {
    finite_numbers(column, table);
    values.numbers = std::move(column);
    return variable;
  }
  Factor factor = complete_factor(column, table);
  refuse_measurements_as_levels(column, factor, table);
  const std::vector<std::string> declared = factor.levels;
  factor = without_unused_levels(std::move(factor));
  variable.levels = learnt.keep("levels of " + name, factor.levels);
  if (variable.levels.size() < 2) {
    throw Error("the factor " + in_quotes(variable.name) + " has only the level " +
                in_quotes(factor.levels.front()) + " in the rows used; take it out of the formula");
  }
  const DistinctTexts used(variable.levels);
  std::ranges::copy_if(declared, std::back_inserter(variable.unused_levels),
                       [&](const std::string& level) { return used.find(level) == DistinctTexts::absent; });
  variable.lost_reference = declared.front() != variable.levels.front();
  values.codes = variable.levels == factor.levels ? std::move(factor.codes)
                                                  : codes_among(variable.levels, column, table);
  return variable;
}

LINDLEY_INLINE VariableValues values_of(const Variable& variable, const Table& table) {
  Column column = variable_column(variable.expression, table);
  if (variable.is_factor()) {
    complete_factor(column, table);
    return {.codes = codes_among(variable.levels, column, table)};
  }
  if (variable.fill) {
    const auto filled = [&](double x) { return std::isnan(x) ? *variable.fill : x; };
    column = {column.name(), mapped(column.numbers(), filled)};
  }
  finite_numbers(column, table);
  return {.numbers = std::move(column)};
}

}  // namespace lindley::detail
