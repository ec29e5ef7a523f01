#pragma once

#include "lindley/evidence/standardised_priors.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <utility>

#include "lindley/detail/design/columns.hpp"
#include "lindley/detail/design/group_levels.hpp"
#include "lindley/detail/design/model_formula.hpp"
#include "lindley/detail/linalg/vectors.hpp"
#include "lindley/detail/lists/lists.hpp"

namespace lindley {

namespace detail {

inline void standardise_numbers(Numbers<double> values) {
  Eigen::Map<Eigen::ArrayXd> array(values.data(), std::ssize(values));
  array -= total(values) / static_cast<double>(values.size());
  array *= std::sqrt(static_cast<double>(values.size()) / sum_of_squares(values));
}

inline void require_standardisable(const AnyModel& model) {
  if (!model.is_gaussian() || model.design().rows().response.size() == 0)
    throw Error(
        "standardised priors are for the responses of a normal or log-normal model with one sigma; state "
        "priors for this model instead");
  for (const DesignColumn& column : model.design().columns()) {
    if (std::ranges::any_of(column.variables, [](const TermVariable& one) {
          return one.coding == TermVariable::Coding::indicator;
        }))
      throw Error("standardised priors need an intercept and every lower-order term beside " + column.term +
                  ", as in 1 + a * b");
  }
  if (!std::ranges::any_of(model.design().coefficients(),
                           [](const DesignColumn& column) { return column.baseline; }))
    throw Error("standardised priors need an intercept");
}

class StandardisedCoder {
 public:
  explicit StandardisedCoder(const Table& table) : table_(table) {}

  // The products of its variables' columns.
  [[nodiscard]] StandardisedDesign::Term term_of(const std::vector<Expression>& variables) const {
    StandardisedDesign::Term term{Matrix::Ones(table_.rows(), 1)};
    for (const Expression& variable : variables) {
      const StandardisedDesign::Term own = columns_of(variable);
      Matrix products(table_.rows(), term.columns.cols() * own.columns.cols());
      for (Index j = 0; j < products.cols(); ++j)
        products.col(j) =
            term.columns.col(j % term.columns.cols()).cwiseProduct(own.columns.col(j / term.columns.cols()));
      term = {std::move(products), term.has_covariate || own.has_covariate};
    }
    return term;
  }

  // (1 | subject:a) is the way to write (a | subject) with one variance, if `a` is a factor of the fixed
  // terms that varies within subject.
  void add_group_term(const GroupTerm& term, const Terms& population, StandardisedDesign& design) const {
    if (term.by) throw Error("standardised priors give each term one variance, so they take no gr(by = )");
    std::vector<Expression> ids = term.factors, within;
    for (const Expression& factor : term.factors) {
      std::vector<Expression> others = ids;
      std::erase_if(others,
                    [&](const Expression& other) { return variable_name(other) == variable_name(factor); });
      const auto is_it = [&](const Expression& variable) {
        return variable_name(variable) == variable_name(factor);
      };
      if (others.empty() || !std::ranges::any_of(population.variables, is_it) ||
          columns_of(factor).has_covariate ||
          group_levels(others, table_).keys.size() == group_levels(ids, table_).keys.size())
        continue;
      ids = std::move(others);
      within.push_back(factor);
    }
    StandardisedDesign::Group& group = group_of(ids, design);
    if (term.effects.intercept != Terms::Intercept::none) group.terms.push_back(term_of(within).columns);
    for (const Interaction& effect : term.effects.terms) {
      std::vector<Expression> variables = variables_of(term.effects, effect);
      append_all(variables, within);
      group.terms.push_back(term_of(variables).columns);
    }
  }

  static std::vector<Expression> variables_of(const Terms& terms, const Interaction& term) {
    return mapped(term, [&](std::size_t variable) { return terms.variables[variable]; });
  }

 private:
  [[nodiscard]] StandardisedDesign::Term columns_of(const Expression& variable) const {
    const std::map<std::string, ContrastCoding> orthonormal{
        {variable_name(without_factor_call(variable)), "equal_prior"},
        {variable_name(variable), "equal_prior"}};
    Learnt learnt;
    ColumnMaker maker(table_, orthonormal, learnt);
    const std::vector<TermColumn> columns = maker.columns_of({.variables = {variable}, .terms = {{0}}});
    StandardisedDesign::Term term{Matrix(table_.rows(), std::ssize(columns) - 1),
                                  !maker.variables.front().is_factor()};
    for (Index j = 0; j < term.columns.cols(); ++j) {
      const Numbers<double> column(term.columns.col(j));
      fill_column(columns[j + 1].recipe, maker.values, column);
      if (term.has_covariate) standardise_numbers(column);
    }
    if (!term.columns.allFinite())
      throw Error(variable_name(variable) + " is the same in every row; take it out of the formula");
    return term;
  }

  StandardisedDesign::Group& group_of(const std::vector<Expression>& ids, StandardisedDesign& design) const {
    GroupLevels levels = group_levels(ids, table_);
    for (StandardisedDesign::Group& group : design.groups) {
      if (group.level_of_row == levels.of_rows) return group;
    }
    return design.groups.emplace_back(
        StandardisedDesign::Group{std::move(levels.of_rows), std::ssize(levels.keys)});
  }

  const Table& table_;
};

LINDLEY_INLINE StandardisedDesign standardised_design(const AnyModel& model) {
  require_standardisable(model);
  const Design& design = model.design();
  const LinearFormula formula =
      model_formulas(design.formulas(), design.data(), model.family(), {}).front().parameters.front().linear;
  StandardisedDesign result{.response = design.rows().response};
  if (model.likelihood().gaussian() == Likelihood::Gaussian::log_response)
    result.response = result.response.array().log();
  if (design.rows().offsets.front().size() > 0) result.response -= design.rows().offsets.front();
  standardise_numbers(result.response);
  if (!result.response.allFinite()) throw Error("standardised priors need responses that differ");
  const StandardisedCoder coder(design.data());
  for (const Interaction& term : formula.population.terms)
    result.terms.push_back(coder.term_of(StandardisedCoder::variables_of(formula.population, term)));
  for (const GroupTerm& term : formula.groups) coder.add_group_term(term, formula.population, result);
  return result;
}

}  // namespace detail

LINDLEY_INLINE StandardisedPriors standardised_priors(std::string_view name) {
  const std::array<std::string, 5> names{"medium", "wide", "ultrawide", "bayesfactor", "jasp"};
  const Index position = detail::position_of(detail::lower_case(name), names, "standardised priors");
  const double widening = position == 1 ? std::numbers::sqrt2 : (position == 2 ? 2 : 1);
  const StandardisedPriors medium;
  return {widening * medium.fixed, medium.random, widening * medium.covariates};
}

}  // namespace lindley
