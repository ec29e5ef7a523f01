#pragma once

#include "lindley/detail/design/columns.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <utility>

#include "lindley/data/transform.hpp"
#include "lindley/detail/design/arguments.hpp"
#include "lindley/detail/design/model_formula.hpp"
#include "lindley/detail/design/polynomials.hpp"
#include "lindley/detail/design/response.hpp"
#include "lindley/detail/linalg/vectors.hpp"
#include "lindley/detail/lists/lists.hpp"
#include "lindley/detail/text/text.hpp"

namespace lindley::detail {

inline void check_column_count(std::size_t count, const std::string& term) {
  if (static_cast<Index>(count) <= max_coefficients) return;
  throw Error(
      "the term " + term + " takes the model past " + std::to_string(max_coefficients) +
      " coefficients, the limit; a factor with many levels belongs in a group term, as in (1 | item)");
}

// R's rule: a factor gets contrasts where the term without it is empty, or lies within an earlier term.
inline bool has_earlier_margin(std::span<const Interaction> earlier, Interaction term, std::size_t variable) {
  std::erase_if(term, [variable](std::size_t other) { return other == variable; });
  return term.empty() || std::ranges::any_of(earlier, [&](const Interaction& other) {
           return std::includes(other.begin(), other.end(), term.begin(), term.end());
         });
}

// As in R, scale() standardises each column of a polynomial.
inline const Expression* polynomial_within(const Expression& variable) {
  const Expression& inner =
      variable.is_call("scale") && !variable.arguments.empty() ? variable.arguments.front() : variable;
  return inner.is_call("poly") ? &inner : nullptr;
}

inline TermVariable term_variable(const Expression& expression, const std::vector<TermColumn>& columns,
                                  const Table& table) {
  using Coding = TermVariable::Coding;
  TermVariable variable{.name = variable_name(expression)};
  for (const std::string& name : columns_in(table, expression))
    variable.columns.push_back(table[name].name());
  if (columns.front().recipe.front().by_level.size() == 0) return variable;
  const auto sums_to_zero = [](const TermColumn& column) {
    const Vector& weights = column.recipe.front().by_level;
    return std::abs(total(weights)) <= 1e-6 * std::sqrt(sum_of_squares(weights));
  };
  variable.coding = std::ranges::all_of(columns, sums_to_zero) ? Coding::zero_sum : Coding::contrast;
  if (columns.front().baseline) variable.coding = Coding::indicator;
  return variable;
}

// The left side's columns change fastest.
inline std::vector<TermColumn> column_products(const std::vector<TermColumn>& left,
                                               const std::vector<TermColumn>& right,
                                               const TermVariable& variable) {
  std::vector<TermColumn> products;
  for (const TermColumn& b : right) {
    for (TermColumn product : left) {
      product.name += (product.recipe.empty() ? "" : ":") + b.name;
      product.baseline = product.baseline && b.baseline;
      if (b.kind == DesignColumn::Kind::special && std::exchange(product.kind, b.kind) == b.kind)
        throw Error("a term with two of mo(), mi() and me() is not supported");
      product.recipe.push_back(b.recipe.front());
      product.variables.push_back(variable);
      products.push_back(std::move(product));
    }
  }
  return products;
}

LINDLEY_INLINE std::vector<TermColumn> ColumnMaker::columns_of(const Terms& terms, int predictor) {
  std::vector<TermColumn> columns;
  bool has_baseline = terms.intercept != Terms::Intercept::none;
  if (has_baseline)
    columns.push_back({{.predictor = predictor, .name = "Intercept", .term = "1", .baseline = true}});
  bool first_factor_replaces_intercept = !has_baseline;
  for (std::size_t t = 0; t < terms.terms.size(); ++t) {
    const Interaction& term = terms.terms[t];
    const std::string name = term_name(terms, term);
    std::vector products{TermColumn{{.predictor = predictor, .term = name, .baseline = !has_baseline}}};
    for (const std::size_t variable : term) {
      const Expression& expression = terms.variables[variable];
      std::vector<TermColumn> own;
      if (polynomial_within(expression) != nullptr) {
        own = columns_of_polynomial(expression);
      } else if (expression.is_call("bs") || expression.is_call("ns")) {
        own = columns_of_spline(expression);
      } else if (is_special_variable(expression)) {
        own = {expression.is_call("mo") ? monotonic_column(expression) : latent_column(expression)};
      } else {
        const std::size_t position = position_of_variable(variable_name(expression), expression);
        const bool indicators = variables[position].is_factor() &&
                                (std::exchange(first_factor_replaces_intercept, false) ||
                                 !has_earlier_margin(std::span(terms.terms).first(t), term, variable));
        check_column_count(variables[position].levels.size(), name);
        own = columns_of_variable(position, indicators);
      }
      check_column_count(columns.size() + products.size() * own.size(), name);
      products = column_products(products, own, term_variable(expression, own, table_));
    }
    has_baseline = has_baseline || products.front().baseline;
    for (TermColumn& product : products) columns.push_back(std::move(product));
  }
  return columns;
}

LINDLEY_INLINE std::size_t ColumnMaker::position_of_variable(const std::string& name,
                                                             const Expression& expression) {
  const auto [position, is_new] = positions_.add(to_text(expression));
  if (is_new) variables.push_back(learn_variable(name, expression, table_, learnt_, values.emplace_back()));
  return position;
}

LINDLEY_INLINE std::vector<TermColumn> ColumnMaker::columns_of_variable(std::size_t position,
                                                                        bool indicators) const {
  const Variable& variable = variables[position];
  if (!variable.is_factor()) return {TermColumn{{.name = variable.name}, {ColumnPart{position}}}};

  const ContrastCoding treatment;
  const ContrastCoding* coding = &treatment;
  for (const auto& [key, given] : contrasts_) {
    if (names_variable(key, variable.expression)) coding = &given;
  }
  ContrastMatrix matrix;
  try {
    matrix = contrast_matrix(*coding, variable.levels);
  } catch (const Error& error) {
    throw Error("the factor " + in_quotes(variable.name) + ": " + error.what());
  }
  const Index levels = std::ssize(variable.levels);
  if (indicators) {
    matrix = {Matrix::Identity(levels, levels), variable.levels};
  } else {
    learnt_.keep("contrasts of " + variable.name, std::span(matrix.values.data(), matrix.values.size()));
  }
  std::vector<TermColumn> columns;
  for (Index j = 0; j < matrix.values.cols(); ++j) {
    columns.push_back({{.name = variable.name + matrix.suffixes[j], .baseline = indicators},
                       {ColumnPart{position, matrix.values.col(j)}}});
  }
  return columns;
}

LINDLEY_INLINE std::vector<TermColumn> ColumnMaker::columns_of_polynomial(const Expression& call) {
  std::vector<TermColumn> columns;
  for (Expression degree : polynomial_basis(*polynomial_within(call), table_)) {
    if (call.is_call("scale")) {
      Expression scaled = call;
      scaled.arguments.front() = std::move(degree);
      degree = std::move(scaled);
    }
    const std::string name = variable_name(call) + std::to_string(columns.size() + 1);
    columns.push_back({{.name = name}, {ColumnPart{position_of_variable(name, degree)}}});
  }
  return columns;
}

LINDLEY_INLINE std::vector<TermColumn> ColumnMaker::plain_columns(const Expression& expression) {
  return columns_of_variable(position_of_variable(variable_name(expression), expression), true);
}

LINDLEY_INLINE std::vector<ColumnPart> ColumnMaker::spline_parts(
    const Expression& call, const Expression& variable,
    const std::function<CubicPieces(std::span<const double>)>& learn) {
  const std::size_t position = position_of_variable(variable_name(variable), variable);
  if (variables[position].is_factor()) throw Error(to_text(call) + " needs a numeric covariate");
  const auto spline = std::make_shared<CubicPieces>(learn(values[position].numbers->numbers()));
  learnt_.keep("knots of " + to_text(call), Numbers<double>(spline->knots));
  learnt_.keep("pieces of " + to_text(call), Numbers<double>(spline->coefficients));
  return mapped(all_positions(spline->size()), [&](Index function) {
    return ColumnPart{.variable = position, .spline = spline, .function = function};
  });
}

LINDLEY_INLINE std::vector<TermColumn> ColumnMaker::columns_of_spline(const Expression& call) {
  const Expression variable = *Arguments(call, {"x", "df", "knots", "degree"}, 1)["x"];
  const auto learn = [&](std::span<const double> x) { return regression_spline(call, x); };
  return mapped(spline_parts(call, variable, learn), [&](const ColumnPart& part) {
    return TermColumn{{.name = variable_name(call) + std::to_string(part.function + 1)}, {part}};
  });
}

// An ordered factor's levels, or all whole numbers from the lowest to the highest.
inline std::vector<std::string> monotonic_levels(const Expression& call, const Column& column,
                                                 const Table& table) {
  constexpr double most_steps = 200;
  std::vector<std::string> levels;
  if (column.is_numeric()) {
    const std::span<const double> x = finite_numbers(column, table);
    const auto [lowest, highest] = std::ranges::minmax(x);
    if (highest - lowest > most_steps || std::ranges::any_of(x, [](double v) { return v != std::floor(v); }))
      throw Error(to_text(call) + " needs ordered labels, or whole numbers that span at most 200 steps");
    for (int step = 0; step <= highest - lowest; ++step) levels.push_back(exact_text(lowest + step));
  } else {
    levels = complete_factor(column, table).levels;
    require_category_order(column, levels);
  }
  if (levels.size() < 2) throw Error(to_text(call) + " needs values that differ");
  return levels;
}

LINDLEY_INLINE TermColumn ColumnMaker::monotonic_column(const Expression& call) {
  const Expression inner = *Arguments(call, {"x"}, 1)["x"];
  const auto [position, is_new] = positions_.add(to_text(call));
  if (is_new) {
    Variable& variable = variables.emplace_back(Variable{to_text(call), frozen(inner, table_, learnt_)});
    variable.levels =
        learnt_.keep("levels of " + variable.name,
                     monotonic_levels(call, variable_column(variable.expression, table_), table_));
    values.push_back(values_of(variable, table_));
  }
  const Index levels = std::ssize(variables[position].levels);
  return {{.name = "mo" + variable_name(inner), .kind = DesignColumn::Kind::special},
          {{.variable = static_cast<std::size_t>(position),
            .by_level = Vector::LinSpaced(levels, 0, static_cast<double>(levels - 1)),
            .role = ColumnPart::Role::monotonic}}};
}

LINDLEY_INLINE std::array<double, 2> latent_scale(const std::string& name, const Table& table,
                                                  Learnt& learnt) {
  const std::vector<double> known = filtered(table[name].numbers(), [](double x) { return !std::isnan(x); });
  const auto count = static_cast<double>(known.size());
  const double mean = total(known) / count;
  std::array scale{mean, std::sqrt(sum_of_squared_deviations(known, mean) / count)};
  if (!(scale[1] > 0 && scale[1] < infinity))
    throw Error(in_quotes(name) + " needs finite values that differ");
  learnt.keep("mean and SD of the latent " + name, std::span(scale));
  return scale;
}

LINDLEY_INLINE TermColumn ColumnMaker::latent_column(const Expression& call) {
  const Expression inner = *Arguments(call, {"x", "sdx"}, 1)["x"];
  const auto [position, is_new] = positions_.add(to_text(call));
  if (is_new) {
    variables.push_back(
        {.name = inner.text, .expression = inner, .fill = latent_scale(inner.text, table_, learnt_)[0]});
    values.push_back(values_of(variables.back(), table_));
  }
  std::string name = call.text;
  for (const Expression& argument : call.arguments) name += variable_name(argument);
  return {{.name = name, .kind = DesignColumn::Kind::special},
          {{.variable = static_cast<std::size_t>(position), .role = ColumnPart::Role::latent}}};
}

LINDLEY_INLINE bool names_variable(const std::string& key, const Expression& variable) {
  return key == variable_name(variable) || key == variable_name(without_factor_call(variable));
}

LINDLEY_INLINE void fill_column(std::span<const ColumnPart> recipe, std::span<const VariableValues> values,
                                std::span<double> column) {
  std::fill(column.begin(), column.end(), 1.0);
  for (const ColumnPart& part : recipe) {
    const VariableValues& source = values[part.variable];
    if (part.spline) {
      const std::span<const double> x = source.numbers->numbers();
      for (std::size_t row = 0; row < column.size(); ++row)
        column[row] *= part.spline->at(part.function, x[row]);
    } else if (source.numbers) {
      std::ranges::transform(column, source.numbers->numbers(), column.begin(), std::multiplies());
    } else {
      for (std::size_t row = 0; row < column.size(); ++row) column[row] *= part.by_level[source.codes[row]];
    }
  }
}

}  // namespace lindley::detail
