#pragma once

#include "lindley/detail/evidence/point_null.hpp"

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>

#include "lindley/decision/derive.hpp"
#include "lindley/detail/design/linear_formula.hpp"
#include "lindley/detail/evidence/comparable.hpp"
#include "lindley/detail/linalg/cholesky.hpp"
#include "lindley/detail/text/positions.hpp"
#include "lindley/expression/evaluate.hpp"

namespace lindley::detail {

// Appends, for each equation, an expression that it sets to zero.
inline void collect_null_equations(const Expression& claim, double value,
                                   std::vector<Expression>& equations) {
  const auto difference = [](const Expression& left, const Expression& right) {
    return Expression{.kind = Expression::Kind::call, .text = "-", .arguments = {left, right}};
  };
  if (claim.is_call("&") || claim.is_call("&&")) {
    for (const Expression& part : claim.arguments) collect_null_equations(part, value, equations);
  } else if (claim.is_call("==")) {
    if (value != 0)
      throw Error("give the test value either in " + in_quotes(to_text(claim)) +
                  " or as an option, not both");
    const Expression& left = claim.arguments[0];
    if (left.is_comparison()) collect_null_equations(left, value, equations);
    equations.push_back(difference(left.is_comparison() ? left.arguments[1] : left, claim.arguments[1]));
  } else if (claim.is_comparison()) {
    throw Error(in_quotes(to_text(claim)) + " is no equality; test it with order_constraint");
  } else {
    equations.push_back(difference(claim, {.number = value}));
  }
}

// The weight of each coefficient, and last the constant term. They are read off at the unit vectors and at
// zero, and some irregular points confirm that the expression is linear.
inline Vector linear_weights(const AnyModel& model, const Expression& equation) {
  constexpr Index checks = 4;
  const Index count = std::ssize(model.design().coefficients());
  Matrix points = Matrix::Identity(count + 1 + checks, count);
  Rng rng(1);
  for (Index c = 0; c < count; ++c) {
    for (Index i = 1; i <= checks; ++i) points(count + i, c) = (i % 2 == 0 ? 3 : -3) * rng.uniform();
  }
  const auto find = [&](const std::string& name) -> std::optional<Values> {
    const Index c = position_of_variable(model.variables(), name);
    if (c >= count) {
      throw Error("a contrast is of coefficients, and " + name +
                  " is none; an SD, a correlation or a parameter of the family is tested alone");
    }
    return Values{.numbers = {points.col(c).data(), points.col(c).data() + points.rows()}};
  };
  std::vector<double> values = evaluate(equation, {.find = find}).numbers;
  values.resize(points.rows(), values.at(0));
  Vector weights = Vector::Constant(count + 1, values[count]);
  for (Index c = 0; c < count; ++c) weights[c] = values[c] - values[count];
  for (Index i = count + 1; i < points.rows(); ++i) {
    double expected = weights[count];
    for (Index c = 0; c < count; ++c) expected += weights[c] * points(i, c);
    if (!(std::abs(values[i] - expected) <= 1e-9 * weights.cwiseAbs().sum())) {
      throw Error("a Savage-Dickey ratio needs a finite, linear contrast of coefficients, such as a - b = 0");
    }
  }
  return weights;
}

// Gauss-Jordan elimination. Each pivot is the coefficient whose prior spreads the contrast the most.
inline void solve_for_ties(const AnyModel& model, PointNull& null) {
  Matrix weights = null.weights;
  Vector values = null.values, spreads = Vector::Zero(weights.cols());
  for (const Index c : null.involved()) {
    const ScalarPrior& prior = model.priors().coefficients[c];
    spreads[c] = prior.quantile(0.75) - prior.quantile(0.25);
  }
  const auto reach = [&](const Matrix& of, Index row, Index c) { return std::abs(of(row, c)) * spreads[c]; };
  for (Index row = 0; row < weights.rows(); ++row) {
    Index pivot = 0;
    double original = 0;
    for (Index c = 0; c < weights.cols(); ++c) {
      if (reach(weights, row, c) > reach(weights, row, pivot)) pivot = c;
      original = std::max(original, reach(null.weights, row, c));
    }
    if (original == 0) throw Error(in_quotes(null.text) + " has an equation without any free coefficient");
    if (reach(weights, row, pivot) < 1e-10 * original) {
      throw Error("in " + in_quotes(null.text) +
                  ", one equation follows from the others or contradicts them");
    }
    const double lead = weights(row, pivot);
    null.log_determinant += std::log(std::abs(lead));
    null.ties.push_back({.coefficient = pivot});
    weights.row(row) /= lead;
    values[row] /= lead;
    for (Index other = 0; other < weights.rows(); ++other) {
      const double multiple = other == row ? 0 : weights(other, pivot);
      weights.row(other) -= multiple * weights.row(row);
      values[other] -= multiple * values[row];
    }
  }
  for (Index row = 0; row < weights.rows(); ++row) {
    CoefficientRules::Tie& tie = null.ties[row];
    tie.constant = values[row];
    tie.weights = -weights.row(row);
    tie.weights[tie.coefficient] = 0;
  }
}

LINDLEY_INLINE std::vector<Index> PointNull::involved() const {
  return positions_where(weights.cols(), [&](Index c) { return weights.col(c).squaredNorm() > 0; });
}

LINDLEY_INLINE bool is_kept_in_order(const Priors& priors, Index coefficient) {
  return std::ranges::any_of(priors.ordered_intercepts,
                             [&](const auto& set) { return has_item(set, coefficient); });
}

inline void require_own_density(const AnyModel& model, Index coefficient) {
  const std::string& name = model.variables().names[coefficient];
  if (model.design().coefficients()[coefficient].kind == DesignColumn::Kind::derived)
    throw Error(name + " follows from other parameters; test the monotonic effect itself");
  if (is_kept_in_order(model.priors(), coefficient)) {
    throw Error(name +
                " is kept in order with the other components' intercepts, so it cannot be tested at a point; "
                "compare with a model of fewer components, by bayes_factor");
  }
}

inline PointNull null_of_equations(const AnyModel& model, const std::vector<Expression>& equations,
                                   std::string text, std::string words) {
  require_proper_priors(model, "a Bayes factor");
  const Index count = std::ssize(model.design().coefficients());
  const std::vector<std::string>& names = model.variables().names;
  PointNull null{.text = std::move(text),
                 .words = std::move(words),
                 .weights = Matrix(std::ssize(equations), count),
                 .values = Vector(std::ssize(equations))};
  const Priors& priors = model.priors();
  for (Index row = 0; row < null.values.size(); ++row) {
    Vector weights = linear_weights(model, equations[row]);
    null.values[row] = -weights[count];
    for (const Priors::Centring& centring : priors.centrings) {
      const double intercept = weights[centring.intercept];
      weights.head(count) -= intercept * centring.means;
    }
    for (Index c = 0; c < count; ++c) {
      const std::optional<double> constant = priors.coefficients[c].constant();
      if (constant) null.values[row] -= weights[c] * *constant;
      null.weights(row, c) = constant ? 0 : weights[c];
    }
  }
  for (const Index c : null.involved()) {
    require_own_density(model, c);
    require_stated_prior(names[c], priors.coefficients[c].stated());
  }
  solve_for_ties(model, null);
  return null;
}

inline void add_equations_of_term(const Design& design, const DesignTerm& term,
                                  std::vector<Expression>& equations) {
  if (term.is_smooth()) throw Error("a smooth such as " + term.name + " is tested alone, against zero");
  for (const Index c : term.columns)
    equations.push_back({.kind = Expression::Kind::name, .text = design.coefficient_name(c)});
}

LINDLEY_INLINE PointNull null_of_terms(const AnyModel& model, const std::vector<DesignTerm>& terms) {
  std::vector<Expression> equations;
  std::vector<std::string> texts;
  for (const DesignTerm& term : terms) {
    add_equations_of_term(model.design(), term, equations);
    texts.push_back(term.name + " = 0");
  }
  return null_of_equations(model, equations, joined(texts, " & "), words_for_null(model.design(), terms));
}

// The variables of an interaction may come in any order.
inline bool names_term(const std::string& text, const DesignTerm& term) {
  const std::string& prefix = term.prefix;
  if (term.first.variables.size() < 2 || text.size() != term.name.size() || !text.starts_with(prefix))
    return text == term.name;
  const std::string parts = ":" + text.substr(prefix.size()) + ":";
  return text == term.name || std::ranges::all_of(term.first.variables, [&](const TermVariable& variable) {
           return parts.find(":" + variable.name + ":") != std::string::npos;
         });
}

LINDLEY_INLINE std::string coefficient_of_term(const Design& design, const std::string& text) {
  for (const DesignTerm& term : design_terms(design, design.coefficients())) {
    if (term.columns.size() == 1 && !term.is_smooth() && names_term(text, term))
      return design.coefficient_name(term.columns[0]);
  }
  return text;
}

// The term that an equation sets to zero, by its own name or that of its only coefficient.
inline std::optional<DesignTerm> term_set_to_zero(const Design& design, const Expression& equation) {
  const Expression &left = equation.arguments[0], &right = equation.arguments[1];
  if (right.kind != Expression::Kind::number || right.number != 0) return {};
  const std::string text = variable_name(left);
  for (const DesignTerm& term : design_terms(design, design.coefficients())) {
    const std::string coefficient = design.coefficient_name(term.columns.front());
    const bool is_coefficient =
        term.columns.size() == 1 && !term.is_smooth() && (coefficient == text || coefficient == "b_" + text);
    if (!is_coefficient && !names_term(text, term)) continue;
    if (!is_coefficient) require_testable(design, term);
    return term;
  }
  return {};
}

LINDLEY_INLINE PointNull read_point_null(const AnyModel& model, std::string_view claim, double value) {
  const Design& design = model.design();
  // A name as the summary spells it needs no back-quotes when it stands alone.
  const std::string text(claim);
  const auto is_it = [&](const DesignTerm& term) { return names_term(text, term); };
  const bool is_name = has_name(model.variables().names, text) ||
                       has_name(model.variables().names, "b_" + text) ||
                       std::ranges::any_of(design_terms(design, design.coefficients()), is_it);
  const Expression tree = is_name ? Expression{.kind = Expression::Kind::name, .text = text}
                                  : parse_expression(claim, syntax_of_draws);
  std::vector<Expression> stated, equations;
  collect_null_equations(tree, value, stated);
  std::vector<DesignTerm> terms;
  for (const Expression& equation : stated) {
    const std::optional<DesignTerm> term = term_set_to_zero(design, equation);
    if (term) add_equations_of_term(design, terms.emplace_back(*term), equations);
    if (!term) equations.push_back(equation);
  }
  const std::string hypothesis =
      is_name || text.find('=') == std::string::npos ? text + " = " + exact_text(value) : text;
  const auto is_averaged = [&](const DesignTerm& term) { return is_average_effect(design, term); };
  return null_of_equations(
      model, equations, hypothesis,
      terms.size() == stated.size() && std::ranges::all_of(terms, is_averaged)
          ? words_for_null(design, terms)
          : "the model in which " + hypothesis + (design.is_grouped() ? ", with all its group effects" : ""));
}

LINDLEY_INLINE double normal_contrast_log_density(const Matrix& spread, Vector& deviation, Matrix& work) {
  const Index size = deviation.size();
  work.setZero(size, size);
  for (Index c = 0; c < spread.cols(); ++c) {
    for (Index j = 0; j < size; ++j) {
      for (Index i = j; i < size; ++i) work(i, j) += spread(i, c) * spread(j, c);
    }
  }
  if (!cholesky_in_place(work)) return not_a_number;
  solve_lower_in_place(work, deviation);
  double log_density = -0.5 * deviation.squaredNorm();
  for (Index i = 0; i < size; ++i) log_density -= std::log(work(i, i)) + log_sqrt_two_pi;
  return log_density;
}

// The tied coefficients' density, averaged over the others' priors.
inline LogEstimate simulated_prior_density(const std::vector<ScalarPrior>& priors, const PointNull& null,
                                           Rng& rng) {
  constexpr Index draws = 20'000;
  std::vector<Index> free = null.involved();
  for (const CoefficientRules::Tie& tie : null.ties) std::erase(free, tie.coefficient);
  Vector coefficients = Vector::Zero(null.weights.cols());
  Vector terms = Vector::Constant(free.empty() ? 1 : draws, -null.log_determinant);
  for (double& term : terms) {
    for (const Index c : free) coefficients[c] = priors[c].draw(rng);
    for (const CoefficientRules::Tie& tie : null.ties) {
      term += priors[tie.coefficient].at(tie.constant + tie.weights.dot(coefficients)).log_density;
    }
  }
  if (free.empty()) return {terms[0], 0};
  const WeightAverage average = average_weights(terms, true);
  return {average.log_mean, average.mcse};
}

LINDLEY_INLINE LogEstimate log_prior_density(const AnyModel& model, const PointNull& null, Rng rng) {
  const std::vector<ScalarPrior>& priors = model.priors().coefficients;
  Matrix spread = null.weights, work;
  Vector deviation = null.values;
  for (const Index c : null.involved()) {
    const std::optional<ScalarPrior::Normal> normal = priors[c].unbounded_normal();
    if (!normal) return simulated_prior_density(priors, null, rng);
    deviation -= normal->mean * null.weights.col(c);
    spread.col(c) *= normal->sd;
  }
  return {normal_contrast_log_density(spread, deviation, work), 0};
}

}  // namespace lindley::detail
