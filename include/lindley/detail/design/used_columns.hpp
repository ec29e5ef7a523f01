// The columns of a table that a model's formulas read, and in what role.
#pragma once

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include "lindley/data/transform.hpp"
#include "lindley/detail/design/plan.hpp"
#include "lindley/detail/design/terms/smooth_term.hpp"
#include "lindley/detail/lists/lists.hpp"

namespace lindley::detail {

// Names are spelt as the table spells them.
class UsedColumns {
 public:
  using Role = DataVariable::Role;

  // Adds to the plan's `numeric_columns` and to its `data_variables`, without their levels.
  UsedColumns(const ModelFormula& formula, const Table& table, DesignPlan& plan)
      : table_(table), plan_(plan) {
    for (const ParameterFormula& parameter : formula.parameters) {
      if (parameter.nonlinear) not_data_.push_back(parameter.name);
    }
    for (const auto& state : plan.options.state.start) not_data_.push_back(state.first);
    if (formula.curve) note(*formula.curve, Role::numeric, predictors);
    const std::vector<std::string> of_curve = std::exchange(not_data_, {});
    for (const ParameterFormula& parameter : formula.parameters) note_linear(parameter.linear);
    note_left_side(formula);
    not_data_ = of_curve;
    note_state(plan.options.state);
  }

  std::vector<std::string> predictors;  // every row needs these
  std::vector<std::string> observed;    // a row needs these to have a response
  std::vector<std::string> optional;

 private:
  void note_column(const Column& column, Role role) {
    if (role == Role::numeric) {
      if (column.is_numeric() || column.is_logical()) plan_.numeric_columns.push_back(column.name());
      if (!column.is_numeric()) role = Role::factor;
    }
    const auto known = std::ranges::find(plan_.data_variables, column.name(), &DataVariable::name);
    if (known == plan_.data_variables.end()) return plan_.data_variables.push_back({column.name(), role});
    known->role = std::min(known->role, role);
  }

  void note(const Expression& e, Role role, std::vector<std::string>& list) {
    if (e.kind == Expression::Kind::name) {
      if (has_name(not_data_, e.text) || (e.text == "pi" && !table_.has(e.text))) return;
      note_column(table_[e.text], role);
      list.push_back(table_[e.text].name());
    }
    for (const Expression& argument : e.arguments) {
      const bool makes_factor = role == Role::numeric && argument.kind == Expression::Kind::name &&
                                (&without_factor_call(e) == &argument || e.is_call("mo"));
      const bool is_error = e.is_call("me") && &argument != &e.arguments.front();
      const Role inner = makes_factor ? Role::factor : (is_error ? Role::trials : role);
      note(argument, argument.keyword == "by" ? Role::grouping : inner, e.is_call("mi") ? optional : list);
    }
  }

  void note_terms(const Terms& terms) {
    for (const Interaction& term : terms.terms) {
      for (const std::size_t variable : term) note(terms.variables[variable], Role::numeric, predictors);
    }
  }

  void note_sequences(const SequenceRule& rule) {
    for (const Expression& factor : rule.by) note(factor, Role::grouping, predictors);
    if (rule.order) note(*rule.order, Role::trials, predictors);
  }

  void note_linear(const LinearFormula& linear) {
    note_terms(linear.population);
    for (const Terms& terms : linear.by_category) note_terms(terms);
    for (const Expression& offset : linear.offsets) note(offset, Role::numeric, predictors);
    for (const GroupTerm& term : linear.groups) {
      note_terms(term.effects);
      for (const Expression& factor : term.factors) note(factor, Role::grouping, predictors);
      if (term.by) note(*term.by, Role::factor, predictors);
    }
    for (const Expression& smooth : linear.smooths) {
      const Arguments given = smooth_arguments(smooth);
      note(*given["x"], Role::numeric, predictors);
      if (given["by"]) note(*given["by"], Role::numeric, predictors);
      if (given["group"]) note(*given["group"], Role::grouping, predictors);
    }
    if (linear.autoregression) note_sequences(autoregression_of(*linear.autoregression).series);
  }

  void note_left_side(const ModelFormula& formula) {
    for (const auto& [addition, expression] : formula.additions) {
      const Expression source = addition_source(expression, table_);
      if (plan_.is_planned && is_simulated(addition) && !has_columns_for(source, table_)) continue;
      note(source, addition.member == &Observation::threshold_group ? Role::factor : Role::trials,
           addition.member == &Observation::end ? optional : observed);
    }
    const bool may_lack = formula.family.allows_missing_columns;
    for (const Expression& column : formula.columns)
      note(column, may_lack ? Role::trials : Role::numeric, may_lack ? optional : observed);
    if (formula.error) note(*formula.error, Role::trials, optional);

    const Expression source = response_source(formula.response, variable_name(formula.response), table_);
    for (const std::string& name : columns_in(table_, source)) {
      if (plan_.is_planned) {
        simulated_.push_back(name);
        if (table_.has(name) && may_have_labels(formula.family)) optional.push_back(table_[name].name());
        continue;
      }
      if (source.kind == Expression::Kind::name && has_name(predictors, table_[name].name()))
        throw Error("the response " + in_quotes(name) + " cannot also be a predictor");
      observed.push_back(table_[name].name());
    }
    for (const auto& addition : formula.additions) append_all(simulated_, names_in(addition.second));
  }

  void note_state(const State& state) {
    note_sequences(sequences_of_state(state));
    append_all(not_data_, observed);
    append_all(not_data_, simulated_);
    for (const auto& definition : state.feedback) {
      if (plan_.is_planned && !table_.has(definition.first)) not_data_.push_back(definition.first);
      note(name_expression(definition.first), Role::trials, observed);
    }
    for (const State::Definitions& definitions : {state.update, state.feedback}) {
      for (const auto& definition : definitions)
        note(parse_expression(definition.second), Role::trials, observed);
    }
  }

  const Table& table_;
  DesignPlan& plan_;
  std::vector<std::string> not_data_;
  std::vector<std::string> simulated_;  // which a planned study's table may lack
};

}  // namespace lindley::detail
