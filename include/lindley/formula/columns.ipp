#pragma once

#include "lindley/formula/columns.hpp"

#include <algorithm>
#include <utility>

#include "lindley/core/error.hpp"
#include "lindley/core/text.hpp"
#include "lindley/formula/polynomials.hpp"

namespace lindley::detail {

inline void check_column_count(std::size_t count, const std::string& term) {
  if (static_cast<Index>(count) <= max_coefficients) return;
  throw Error(
      "the term " + term + " takes the model past " + std::to_string(max_coefficients) +
      " coefficients, the limit; a factor with many levels belongs in a group term, as in (1 | item)");
}

// R's rule: a factor gets contrasts where the term without it is empty, or lies within an earlier term.
inline bool has_earlier_margin(std::span<const Term> earlier, Term term, std::size_t variable) {
  std::erase(term, variable);
  return term.empty() || std::any_of(earlier.begin(), earlier.end(), [&](const Term& other) {
           return std::includes(other.begin(), other.end(), term.begin(), term.end());
         });
}

// The left side's columns change fastest.
inline std::vector<TermColumn> column_products(const std::vector<TermColumn>& left,
                                               const std::vector<TermColumn>& right) {
  std::vector<TermColumn> products;
  for (const TermColumn& b : right) {
    for (TermColumn product : left) {
      product.name += (product.recipe.empty() ? "" : ":") + b.name;
      product.baseline = product.baseline && b.baseline;
      product.recipe.push_back(b.recipe.front());
      products.push_back(std::move(product));
    }
  }
  return products;
}

LINDLEY_INLINE std::vector<TermColumn> ColumnMaker::columns_of(const Terms& terms) {
  std::vector<TermColumn> columns;
  bool has_baseline = terms.intercept != Terms::Intercept::none;
  if (has_baseline) columns.push_back({.name = "Intercept", .term = "1", .baseline = true});
  bool first_factor_replaces_intercept = !has_baseline;
  for (std::size_t t = 0; t < terms.terms.size(); ++t) {
    const Term& term = terms.terms[t];
    const std::string name = term_name(terms, term);
    std::vector<TermColumn> products{{.term = name, .baseline = !has_baseline}};
    for (const std::size_t variable : term) {
      const Expression& expression = terms.variables[variable];
      std::vector<TermColumn> own;
      if (expression.is_call("poly")) {
        own = columns_of_polynomial(expression);
      } else {
        const std::size_t position = position_of_variable(expression);
        const bool indicators = variables[position].is_factor() &&
                                (std::exchange(first_factor_replaces_intercept, false) ||
                                 !has_earlier_margin(std::span(terms.terms).first(t), term, variable));
        check_column_count(variables[position].levels.size(), name);
        own = columns_of_variable(position, indicators);
      }
      check_column_count(columns.size() + products.size() * own.size(), name);
      products = column_products(products, own);
    }
    has_baseline = has_baseline || products.front().baseline;
    for (TermColumn& product : products) columns.push_back(std::move(product));
  }
  return columns;
}

LINDLEY_INLINE std::size_t ColumnMaker::position_of_variable(const Expression& expression) {
  const auto [entry, is_new] = positions_.try_emplace(to_text(expression), variables.size());
  if (is_new) variables.push_back(learn_variable(expression, table_, values.emplace_back()));
  return entry->second;
}

LINDLEY_INLINE std::vector<TermColumn> ColumnMaker::columns_of_variable(std::size_t position,
                                                                        bool indicators) const {
  const Variable& variable = variables[position];
  if (!variable.is_factor()) return {{.name = variable.name, .recipe = {{.variable = position}}}};
  ContrastCoding coding;
  for (const auto& [key, given] : contrasts_) {
    if (names_variable(key, variable.expression)) coding = given;
  }
  ContrastMatrix matrix;
  try {
    matrix = contrast_matrix(coding, variable.levels);
  } catch (const Error& error) {
    throw Error("the factor " + in_quotes(variable.name) + ": " + error.what());
  }
  if (indicators) matrix = {Matrix::Identity(matrix.values.rows(), matrix.values.rows()), variable.levels};
  std::vector<TermColumn> columns;
  for (const std::string& suffix : matrix.suffixes) {
    const Vector by_level = matrix.values.col(std::ssize(columns));
    columns.push_back(
        {.name = variable.name + suffix, .baseline = indicators, .recipe = {{position, by_level}}});
  }
  return columns;
}

LINDLEY_INLINE std::vector<TermColumn> ColumnMaker::columns_of_polynomial(const Expression& call) {
  std::vector<TermColumn> columns;
  for (const Expression& degree : polynomial_basis(call, table_)) {
    columns.push_back({.name = variable_name(call) + std::to_string(columns.size() + 1),
                       .recipe = {{.variable = position_of_variable(degree)}}});
  }
  return columns;
}

LINDLEY_INLINE bool names_variable(const std::string& key, const Expression& variable) {
  return key == variable_name(variable) || key == variable_name(without_factor_call(variable));
}

LINDLEY_INLINE void fill_column(const ColumnRecipe& recipe, std::span<const VariableValues> values,
                                std::span<double> column) {
  Eigen::Map<Vector> result(column.data(), std::ssize(column));
  result.setOnes();
  for (const ColumnPart& part : recipe) {
    const VariableValues& source = values[part.variable];
    if (source.numbers) {
      result.array() *= Eigen::Map<const Vector>(source.numbers->numbers().data(), result.size()).array();
    } else {
      for (std::size_t row = 0; row < column.size(); ++row) column[row] *= part.by_level[source.codes[row]];
    }
  }
}

}  // namespace lindley::detail
