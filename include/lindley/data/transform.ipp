#pragma once

#include "lindley/data/transform.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "lindley/core/distinct_texts.hpp"
#include "lindley/core/error.hpp"
#include "lindley/core/lists.hpp"
#include "lindley/core/text.hpp"
#include "lindley/expression/evaluate.hpp"

namespace lindley {
namespace detail {

inline Values values_of_column(const Column& column, Values::Type type) {
  if (type != Values::Type::label) {
    const auto numbers = column.numbers();
    return {.numbers = std::vector<double>(numbers.begin(), numbers.end()), .type = type};
  }
  const Factor present = column.factor();
  // With the labels of rows filtered out earlier, a second filter may still name them.
  const Factor& factor = column.cells().type == ColumnCells::Type::label ? column.cells().labels : present;
  Values values{.type = type, .levels = factor.levels};
  values.numbers.reserve(factor.codes.size());
  for (const int code : factor.codes) values.numbers.push_back(code == Factor::missing ? not_a_number : code);
  return values;
}

// A column named PI must not take the place of the constant.
inline bool is_constant_beside(const Table& table, const std::string& name) {
  return name == "pi" && !(table.has(name) && table[name].name() == name);
}

inline Scope scope_of_table(const Table& table, bool check_labels) {
  const auto find = [&table](const std::string& name) -> std::optional<Values> {
    if (!table.has(name) || is_constant_beside(table, name)) return std::nullopt;
    const Column& column = table[name];
    const auto unlabelled = column.is_logical() ? Values::Type::logical : Values::Type::number;
    Values values = values_of_column(
        column, column.is_numeric() || column.is_logical() ? unlabelled : Values::Type::label);
    values.converted = [&column](Values::Type type) { return values_of_column(column, type); };
    return values;
  };
  return {.find = find, .kind = "column", .names = table.names(), .check_labels = check_labels};
}

inline Column computed_column(const Table& table, const Expression& expression, bool check_labels) {
  // A bare name keeps the spellings and the declared levels of its column.
  if (expression.kind == Expression::Kind::name && !is_constant_beside(table, expression.text)) {
    return table[expression.text].renamed(expression.text);
  }
  Values values = evaluate(expression, scope_of_table(table, check_labels));
  const auto rows = static_cast<std::size_t>(table.rows());
  if (values.numbers.size() == 1) values.numbers = std::vector<double>(rows, values.numbers[0]);
  const std::string name = to_text(expression);
  if (values.numbers.size() != rows) {
    throw Error(name + " gives " + counted(std::ssize(values.numbers), "value") + " for " +
                counted(table.rows(), "row"));
  }
  if (values.type != Values::Type::label) {
    const auto type =
        values.type == Values::Type::logical ? ColumnCells::Type::logical : ColumnCells::Type::number;
    return {name, ColumnCells{.type = type, .numbers = std::move(values.numbers)}};
  }
  Factor factor{.levels = std::move(values.levels)};
  for (const double code : values.numbers)
    factor.codes.push_back(std::isnan(code) ? Factor::missing : static_cast<int>(code));
  return {name,
          ColumnCells{.type = ColumnCells::Type::label, .labels = with_sorted_levels(std::move(factor))}};
}

}  // namespace detail

LINDLEY_INLINE Column evaluate(const Table& table, const Expression& expression) {
  const Column column = detail::computed_column(table, expression, false);
  // By way of the table, so that its errors name the lines of the file.
  return table.select({}).with(column).columns().front();
}

LINDLEY_INLINE std::vector<std::string> columns_in(const Table& table, const Expression& expression) {
  auto names = names_in(expression);
  detail::remove_from(names,
                      [&table](const std::string& name) { return detail::is_constant_beside(table, name); });
  return names;
}

LINDLEY_INLINE Expression freeze_aggregates(const Table& table, Expression expression) {
  return freeze_aggregates(std::move(expression), detail::scope_of_table(table, false));
}

LINDLEY_INLINE Table filter(const Table& table, std::string_view condition) {
  const Column column = detail::computed_column(table, parse_expression(condition), true);
  const std::string refusal =
      "the filter " + detail::in_quotes(condition) + " is not true or false; compare it with something";
  if (!column.is_logical() && !column.is_numeric()) throw Error(refusal);
  std::vector<Index> kept;
  Index row = 0;
  for (const double flag : column.numbers()) {
    if (flag != 0 && flag != 1 && !std::isnan(flag)) throw Error(table.place(row) + ": " + refusal);
    if (flag == 1) kept.push_back(row);
    ++row;
  }
  const Table passed = table.take(kept);
  RowOrigin origin = passed.origin();
  origin.filters.push_back({std::string(condition), table.rows() - passed.rows()});
  return {passed.columns(), std::move(origin)};
}

LINDLEY_INLINE Table derive(const Table& table, std::string name, std::string_view expression) {
  return table.with(
      detail::computed_column(table, parse_expression(expression), true).renamed(std::move(name)));
}

LINDLEY_INLINE Table as_factor(const Table& table, std::string_view column) {
  return table.with(table[column].as_labels());
}

LINDLEY_INLINE Table with_levels(const Table& table, std::string_view column,
                                 std::vector<std::string> levels) {
  const Column labels = table[column].as_labels();
  Factor factor = labels.cells().labels;
  const detail::DistinctTexts positions(levels);
  for (Index row = 0; row < table.rows(); ++row) {
    int& code = factor.codes[static_cast<std::size_t>(row)];
    if (code == Factor::missing) continue;
    const std::string& label = factor.levels[static_cast<std::size_t>(code)];
    code = positions.find(label);
    if (code == detail::DistinctTexts::absent) {
      throw Error(labels.place(row) + ": " + detail::in_quotes(label) + " is not among the levels given" +
                  detail::suggestion(label, levels));
    }
  }
  factor.levels = std::move(levels);
  return table.with({labels.name(), std::move(factor)});
}

LINDLEY_INLINE Table with_reference(const Table& table, std::string_view column, std::string_view level) {
  std::vector<std::string> levels = table[column].factor().levels;
  const auto chosen =
      levels.begin() + detail::position_of(level, levels, "level of " + std::string(column) + " named");
  std::rotate(levels.begin(), chosen, chosen + 1);
  return with_levels(table, column, std::move(levels));
}

LINDLEY_INLINE CompleteRows complete_rows(const Table& table, const std::vector<std::string>& columns) {
  CompleteRows result{.table = table};
  std::vector<char> has_gap(static_cast<std::size_t>(table.rows()));
  const Table used = table.select(columns);
  for (const Column& column : used.columns()) {
    Index gaps = 0;
    for (Index row = 0; row < table.rows(); ++row) {
      if (!column.is_missing(row)) continue;
      has_gap[static_cast<std::size_t>(row)] = 1;
      ++gaps;
    }
    if (gaps > 0) result.by_column.insert({column.name(), gaps});
  }
  if (result.by_column.empty()) return result;
  std::vector<Index> kept;
  for (Index row = 0; row < table.rows(); ++row) {
    if (has_gap[static_cast<std::size_t>(row)] == 0) kept.push_back(row);
  }
  result.table = table.take(kept);
  result.dropped = table.rows() - result.table.rows();
  return result;
}

LINDLEY_INLINE Sheet tabulate(const CompleteRows& complete) {
  Sheet sheet{.key = "missing",
              .title = "Missing values",
              .columns = {{"column", "Column"}, {"missing", "Missing", Style::whole}},
              .notes = {detail::counted(complete.dropped, "row") + " dropped, " +
                        std::to_string(complete.table.rows()) + " kept."}};
  for (const auto& [column, gaps] : complete.by_column) sheet.rows.push_back({column, gaps});
  return sheet;
}

}  // namespace lindley
