#pragma once

#include "lindley/detail/design/state_plan.hpp"

#include "lindley/core/error.hpp"
#include "lindley/data/transform.hpp"
#include "lindley/detail/design/arguments.hpp"
#include "lindley/detail/design/variables.hpp"
#include "lindley/detail/linalg/vectors.hpp"
#include "lindley/detail/lists/lists.hpp"

namespace lindley::detail {

LINDLEY_INLINE std::vector<std::string> StatePlan::input_names() const {
  return mapped(inputs, &Input::name);
}

LINDLEY_INLINE SequenceRule sequences_of_state(const State& state) {
  SequenceRule rule{.by = mapped(state.by, name_expression)};
  if (!state.order.empty()) rule.order = name_expression(state.order);
  return rule;
}

class StateReader {
 public:
  StateReader(const State& state, std::span<const std::string> parameters, const ResponseCoding& response,
              const ResponseCoding& decision, const Table& table, Learnt& learnt)
      : codings_{&response, &decision}, table_(table), learnt_(learnt) {
    plan.sequences = sequences_of_state(state);
    plan.names = mapped(state.start, &State::Definitions::value_type::first);
    plan.inputs = {{response.name}, {decision.name}};
    for (const auto& definition : state.feedback)
      plan.inputs.push_back({definition.first, name_expression(definition.first)});
    varying_ = plan.names;
    append_all(varying_, parameters);
    append_all(varying_, plan.input_names());
  }

  // Whatever reads columns alone becomes an input, so that labels and summaries can appear in it.
  Expression read(Expression e, bool may_be_random) {
    if (may_be_random && e.is_call("bernoulli")) {
      const Expression chance = *Arguments(e, {"p"}, 1)["p"];
      return read(binary_call("<", {.kind = Expression::Kind::call, .text = "runif"}, chance), true);
    }
    if (may_be_random && is_random(e) && e.arguments.empty()) {
      const std::string_view kind = e.is_call("runif") ? StatePlan::uniform : StatePlan::normal;
      return name_expression(std::string(kind) + std::to_string(random_calls_++));
    }
    const std::vector<std::string> names = columns_in(table_, e);
    const auto varies = [&](const std::string& name) { return has_name(varying_, name); };
    if (!names.empty() && std::ranges::none_of(names, varies) && !is_random(e)) return input(std::move(e));
    if (e.kind == Expression::Kind::call) replace_labels(e);
    for (Expression& argument : e.arguments) argument = read(std::move(argument), may_be_random);
    return e;
  }

  StatePlan plan;

 private:
  static bool is_random(const Expression& e) {
    return e.is_call("runif") || e.is_call("rnorm") || e.is_call("bernoulli") ||
           std::ranges::any_of(e.arguments, is_random);
  }

  Expression input(Expression source) {
    const std::string keyword = std::exchange(source.keyword, "");
    const std::string name = to_text(source);
    if (!has_name(plan.input_names(), name)) plan.inputs.push_back({name, frozen(source, table_, learnt_)});
    return {.kind = Expression::Kind::name, .text = name, .keyword = keyword};
  }

  // choice == "left", or choice == 2 where the numbers are labels, compares codes.
  void replace_labels(Expression& call) const {
    for (const ResponseCoding* coding : codings_) {
      const auto is_it = [&](const Expression& e) {
        return e.kind == Expression::Kind::name && e.text == coding->name;
      };
      if (coding->labels.empty() || std::ranges::none_of(call.arguments, is_it)) continue;
      const bool is_binary = coding->labels == std::vector<std::string>{"0", "1"} ||
                             coding->labels == std::vector<std::string>{"FALSE", "TRUE"};
      if (is_binary) continue;
      Expression& other = call.arguments[is_it(call.arguments.front()) ? call.arguments.size() - 1 : 0];
      if ((!call.is_call("==") && !call.is_call("!=")) || !names_in(other).empty()) {
        throw Error(in_quotes(coding->name) + " holds labels, so compare it with one, as in " + coding->name +
                    " == " + in_quotes(coding->labels.front()));
      }
      const std::string label = other.kind == Expression::Kind::label ? other.text : to_text(other);
      other = {.number =
                   static_cast<double>(position_of(label, coding->labels, "label") + coding->first_value)};
    }
  }

  std::array<const ResponseCoding*, 2> codings_;
  const Table& table_;
  Learnt& learnt_;
  std::vector<std::string> varying_;  // with the parameters, or in a simulation
  int random_calls_ = 0;
};

LINDLEY_INLINE StatePlan learn_state(const State& state, std::span<const std::string> parameters,
                                     const ResponseCoding& response,
                                     std::span<const AdditionCoding> additions, const Table& table,
                                     Learnt& learnt) {
  if (state.start.empty()) throw Error("a state needs its variables, each with a start and an update");
  ResponseCoding decision{.name = ".decision"};
  for (const AdditionCoding& coding : additions) {
    if (coding.addition.member == &Observation::decision) decision = coding;
  }
  StateReader reader(state, parameters, response, decision, table, learnt);
  StatePlan& plan = reader.plan;
  for (const auto& definition : state.update) position_of(definition.first, plan.names, "state with a start");
  for (const auto& [name, start] : state.start) {
    if (has_name(table.names(), name) || has_name(parameters, name))
      throw Error("the state " + in_quotes(name) + " has the name of a column or a parameter; rename it");
    for (const std::string& used : names_in(plan.starts.emplace_back(parse_expression(start)))) {
      if (!has_name(parameters, used))
        throw Error("the start of " + name + " can use only numbers and parameters, not " + in_quotes(used));
    }
    const auto update = std::ranges::find(state.update, name, &State::Definitions::value_type::first);
    if (update == state.update.end()) throw Error("the state " + in_quotes(name) + " has no update");
    plan.updates.push_back(reader.read(parse_expression(update->second), false));
  }
  for (const auto& [name, value] : state.feedback)
    plan.feedback.push_back(
        {find_name(plan.input_names(), name), reader.read(parse_expression(value), true)});
  return std::move(plan);
}

LINDLEY_INLINE Matrix state_inputs(const StatePlan& plan, const Table& table, const DesignRows& rows) {
  Matrix values = Matrix::Constant(rows.size, std::ssize(plan.inputs), not_a_number);
  for (Index row = 0; row < rows.size; ++row) {
    const Observation observed = rows.observation(row);
    values(row, StatePlan::response) = observed.response;
    values(row, StatePlan::decision) = observed.decision;
  }
  for (Index i = StatePlan::decision + 1; i < values.cols(); ++i) {
    const Expression& source = plan.inputs[i].source;
    if (has_columns_for(source, table))
      values.col(i) = copy_of(finite_numbers(evaluate(table, source), table));
  }
  return values;
}

}  // namespace lindley::detail
