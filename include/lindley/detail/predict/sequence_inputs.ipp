#pragma once

#include "lindley/detail/predict/sequence_inputs.hpp"

#include <algorithm>
#include <utility>

#include "lindley/data/transform.hpp"
#include "lindley/detail/design/variables.hpp"
#include "lindley/detail/linalg/vectors.hpp"
#include "lindley/detail/lists/lists.hpp"
#include "lindley/detail/text/positions.hpp"
#include "lindley/expression/evaluate.hpp"

namespace lindley::detail {

LINDLEY_INLINE const SequenceRule& sequence_rule(const Design& design) {
  const DesignPlan& plan = design.plan();
  return plan.state ? plan.state->sequences : plan.autoregression.value().series;
}

inline Table with_defined_columns(const Design& design, Table table) {
  const Table sources = table;
  for (const auto& [name, definition] : design.definitions()) {
    if (has_columns_for(definition, sources)) table = table.with(evaluate(sources, definition).renamed(name));
  }
  return table;
}

// Whether the rows have their responses, and all else that later rows follow from.
inline bool has_history(const Design& design, const Table& table, const DesignRows& rows) {
  if (rows.response.size() == 0 || rows.response.hasNaN()) return false;
  const Table defined = with_defined_columns(design, table);
  const SequenceRule& rule = sequence_rule(design);
  const auto is_there = [&](const Expression& expression) { return has_columns_for(expression, defined); };
  if (!std::ranges::all_of(rule.by, is_there) || (rule.order && !is_there(*rule.order))) return false;
  return !design.has_state() || !state_inputs(*design.plan().state, defined, rows).hasNaN();
}

LINDLEY_INLINE bool follows_sequences(const ModelDraws& source, const OutcomeFunction& outcome,
                                      const Table& table, const DesignRows& rows, bool wants_residuals) {
  const AnyModel& model = source.model();
  const Design& design = model.design();
  if (design.has_state() ? !outcome.uses_states(model)
                         : !design.is_sequential() || !outcome.uses[model.wiring().sources.front()])
    return false;
  const bool is_known = has_history(design, table, rows);
  if (!design.has_state() && outcome.kind != Outcome::Kind::log_likelihood)
    return is_known && wants_residuals;
  if (!is_known && design.has_state()) {
    const auto parameters =
        mapped(model.wiring().curve_inputs, [&](int p) { return design.predictors()[p].name; });
    throw Error(outcome.description +
                " depends on a state, which has a value only in whole sequences with their responses. Ask "
                "for a parameter (" +
                joined(parameters, ", ") +
                "), for averages over the fitted rows, or for predictive statistics");
  }
  if (!is_known) throw Error("under ar(), a log likelihood needs whole series, with every response");
  return true;
}

LINDLEY_INLINE SequenceInputs::SequenceInputs(ModelDraws source, Table table, const DesignRows& rows)
    : source_(std::move(source)) {
  const AnyModel& model = source_.model();
  const Design& design = model.design();
  table = with_defined_columns(design, std::move(table));
  sequences_ = sequences_of(sequence_rule(design), table);
  previous_ = previous_rows(sequences_);
  if (!design.has_state()) {
    recorded_ = rows.response;
    if (model.likelihood().weighted_gaussian() == Likelihood::Gaussian::log_response)
      recorded_ = recorded_.array().log();
    return;
  }
  const StatePlan& plan = *design.plan().state;
  names_ = mapped(design.predictors(), [](const Predictor& one) { return one.nonlinear ? one.name : ""; });
  names_.resize(model.wiring().inputs - model.wiring().states);
  append_all(names_, plan.names);
  append_all(names_, plan.input_names());
  recorded_ = state_inputs(plan, table, rows);
}

LINDLEY_INLINE void SequenceInputs::add_residuals(Index row, const Predict& predict, Matrix& inputs) const {
  const AnyModel& model = source_.model();
  const Index first =
      model.variables().scalars + model.priors().scalar_for(ModelParameter::Use::autoregression, 0);
  auto mu = inputs.col(model.wiring().sources.front()).array();
  Vector carried = Vector::Zero(inputs.rows());
  for (int lag = 0, from = previous_[row]; lag < model.design().autoregressive_order() && from >= 0;
       ++lag, from = previous_[from]) {
    predict(from);
    carried.array() += source_.draws().values().col(first + lag).array() * (recorded_(from, 0) - mu);
  }
  predict(row);
  mu += carried.array();
}

LINDLEY_INLINE void SequenceInputs::set_states(const std::vector<Expression>& expressions, Index row,
                                               Matrix& inputs) const {
  const auto find = [&](const std::string& name) -> std::optional<Values> {
    const auto c = static_cast<Index>(find_name(names_, name));
    if (c == std::ssize(names_)) return std::nullopt;
    if (c >= inputs.cols()) return Values{.numbers = {recorded_(row, c - inputs.cols())}};
    return Values{.numbers = {inputs.col(c).data(), inputs.col(c).data() + inputs.rows()}};
  };
  const auto states =
      mapped(expressions, [&](const Expression& one) { return evaluate(one, {.find = find}).numbers; });
  Index column = inputs.cols() - std::ssize(states);
  for (const std::vector<double>& values : states) {
    inputs.col(column++) =
        values.size() == 1 ? Vector::Constant(inputs.rows(), values.front()).eval() : copy_of(values);
  }
}

LINDLEY_INLINE void SequenceInputs::fill(Index row, const Predict& predict, Matrix& inputs,
                                         Position& position) const {
  const std::optional<StatePlan>& plan = source_.design().plan().state;
  if (!plan) return add_residuals(row, predict, inputs);
  std::vector<Index> pending;
  for (Index next = row; next >= 0 && next != position.row; next = previous_[next]) pending.push_back(next);
  std::ranges::reverse(pending);
  for (const Index next : pending) {
    // An update takes the parameters of the trial that it follows, which the inputs still hold.
    if (previous_[next] >= 0) set_states(plan->updates, previous_[next], inputs);
    predict(next);
    if (previous_[next] < 0) set_states(plan->starts, next, inputs);
  }
  position.row = row;
}

}  // namespace lindley::detail
