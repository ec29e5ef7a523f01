#pragma once

#include "lindley/detail/design/response.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "lindley/detail/design/linear_formula.hpp"
#include "lindley/detail/design/variables.hpp"
#include "lindley/detail/linalg/vectors.hpp"
#include "lindley/detail/text/text.hpp"

namespace lindley::detail {

inline std::vector<std::string> two_response_labels(Factor factor, const std::string& name) {
  if (factor.levels.size() != 2) factor = without_unused_levels(std::move(factor));
  if (factor.levels.size() == 2) return std::move(factor.levels);
  const std::size_t shown = std::min<std::size_t>(factor.levels.size(), 6);
  throw Error("the response " + in_quotes(name) + " needs two labels, but has " +
              std::to_string(factor.levels.size()) + " (" +
              joined(std::span(factor.levels).first(shown), ", ") +
              (shown < factor.levels.size() ? ", ..." : "") + "); say which is the success, as in I(" + name +
              " == " + in_quotes(factor.levels.front()) + ")");
}

LINDLEY_INLINE void require_category_order(const Column& column, const std::vector<std::string>& labels) {
  const auto is_number = [](const std::string& label) { return parse_number(label).has_value(); };
  if (column.cells().declared || column.is_logical() || std::ranges::all_of(labels, is_number)) return;
  const std::size_t shown = std::min<std::size_t>(labels.size(), 12);
  throw Error("the order of the categories of " + in_quotes(column.name()) + " is not known (" +
              joined(std::span(labels).first(shown), ", ") + (shown < labels.size() ? ", ..." : "") +
              R"(); give it by with_levels, or by "levels" under "factors" in an analysis file)");
}

LINDLEY_INLINE Expression response_source(const Expression& response, const std::string& name,
                                          const Table& table) {
  return table.has(name) ? Expression{.kind = Expression::Kind::name, .text = name} : response;
}

LINDLEY_INLINE ResponseCoding learn_response(const Expression& response, const std::string& key,
                                             const Table& table, const AnyFamily& family, bool has_trials,
                                             Learnt& learnt) {
  using Response = AnyFamily::Response;
  ResponseCoding coding{.name = variable_name(response)};
  coding.expression = frozen(response_source(response, coding.name, table), table, learnt);
  coding.meaning = table.has(coding.name) ? response : coding.expression;
  check_quoted_labels(coding.expression, table);
  const Column column = variable_column(coding.expression, table);
  const bool ordinal = family.response == Response::category;
  const bool binary =
      family.response == Response::binary || (family.response == Response::count && !has_trials);
  const bool nominal = family.response == Response::nominal;
  if (!nominal && (column.is_numeric() || (!ordinal && !binary))) {
    finite_numbers(column, table);
    return coding;
  }
  Factor factor = complete_factor(column, table);
  refuse_measurements_as_levels(column, factor, table);
  if (ordinal && family.categories.empty()) require_category_order(column, factor.levels);
  if (!family.categories.empty()) {
    for (const std::string& label : without_unused_levels(factor).levels)
      position_of(label, family.categories, "category");
    factor.levels = family.categories;
  } else if (nominal) {
    factor = without_unused_levels(std::move(factor));
  }
  if (nominal && factor.levels.size() < 2)
    throw Error("the response " + in_quotes(coding.name) + " has a single category");
  coding.labels = learnt.keep(key.empty() ? "labels of the response" : "labels of the response " + key,
                              binary ? two_response_labels(factor, coding.name) : factor.levels);
  coding.first_value = binary ? 0 : 1;
  return coding;
}

LINDLEY_INLINE ResponseCoding planned_response(const Expression& response, const AnyFamily& family) {
  if (family.response == AnyFamily::Response::nominal && family.categories.empty())
    throw Error("to plan a study of categories, give its table a column " +
                in_quotes(variable_name(response)) + " in which each of them occurs");
  return {variable_name(response), response, family.categories, 1, response};
}

LINDLEY_INLINE Vector response_values(const ResponseCoding& coding, const Table& table) {
  const Column column = variable_column(response_source(coding.expression, coding.name, table), table);
  if (coding.labels.empty()) return copy_of(column.numbers());
  Vector values(column.size());
  Index row = 0;
  for (const int code : codes_among(coding.labels, column, table)) {
    values[row++] = code == Factor::missing ? not_a_number : code + coding.first_value;
  }
  return values;
}

LINDLEY_INLINE Column response_column(const ResponseCoding& coding, const Vector& values) {
  if (coding.labels.empty()) return {coding.name, std::vector<double>(values.begin(), values.end())};
  Factor factor{.levels = coding.labels};
  for (const double value : values) {
    const double code = value - coding.first_value;
    if (std::isnan(code)) {
      factor.codes.push_back(Factor::missing);
      continue;
    }
    if (code != std::floor(code) || code < 0 || code >= static_cast<double>(coding.labels.size())) {
      throw Error("the response " + exact_text(value) + " stands for none of " + joined(coding.labels, ", "));
    }
    factor.codes.push_back(static_cast<int>(code));
  }
  return {coding.name, std::move(factor)};
}

}  // namespace lindley::detail
