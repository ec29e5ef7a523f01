#pragma once

#include "lindley/detail/engine/sequence/state_program.hpp"

#include "lindley/detail/design/arguments.hpp"
#include "lindley/detail/engine/sequence/linear_form.hpp"
#include "lindley/detail/lists/lists.hpp"
#include "lindley/detail/text/positions.hpp"

namespace lindley::detail {

// Replaces each largest part that has only parameters by the name of a value.
inline Expression with_values_apart(Expression e, std::span<const std::string> parameters,
                                    std::vector<Expression>& values) {
  const std::vector<std::string> names = names_in(e);
  if (names.empty()) return e;
  if (!std::ranges::all_of(names, [&](const std::string& name) { return has_name(parameters, name); })) {
    for (Expression& argument : e.arguments)
      argument = with_values_apart(std::move(argument), parameters, values);
    return e;
  }
  e.bracketed = false;
  append_new(values, std::array{e});
  return name_expression(".value" + std::to_string(std::ranges::find(values, e) - values.begin()));
}

// The k and b of each state, or none.
inline std::vector<Expression> linear_updates(const StatePlan& plan) {
  std::vector<Expression> parts;
  for (std::size_t s = 0; s < plan.names.size(); ++s) {
    const auto form = linear_form(plan.updates[s], plan.names[s]);
    const auto is_later = [&](const std::string& name) {
      return has_name(std::span(plan.names).subspan(s + 1), name);
    };
    if (!form || std::ranges::any_of(names_in(plan.updates[s]), is_later)) return {};
    append_all(parts, *form);
  }
  return parts;
}

LINDLEY_INLINE StateProgram::StateProgram(const AnyModel& model, bool has_one_run)
    : states(model.wiring().states) {
  const Design& design = model.design();
  const StatePlan& plan = *design.plan().state;
  const auto parameters =
      mapped(model.wiring().curve_inputs, [&](int input) { return design.predictors()[input].name; });
  std::vector<Expression> apart = plan.starts, expressions = linear_updates(plan);
  is_linear = !expressions.empty();
  if (!is_linear) expressions = plan.updates;
  expressions.push_back(*design.curve());
  for (Expression& e : expressions) e = with_values_apart(std::move(e), parameters, apart);

  std::vector<std::string> arguments;
  for (const Expression& value : apart) {
    arguments.push_back(".value" + std::to_string(values.size()));
    values.emplace_back(value, parameters, std::span<const std::string>());
  }
  append_all(arguments, plan.names);
  const Matrix inputs = state_inputs(plan, design.data(), design.rows());
  for (const Expression& e : expressions) {
    const bool is_curve = &e == &expressions.back();
    const std::vector<std::string> columns = is_curve ? design.covariates() : plan.input_names();
    const auto used =
        filtered(arguments, [names = names_in(e)](const std::string& name) { return has_name(names, name); });
    const auto varies_by_trial = [&](const std::string& name) {
      return (is_curve || is_linear) && (!has_one_run || has_name(plan.names, name));
    };
    Tape tape(e, used, columns, static_cast<int>(std::ranges::count_if(used, varies_by_trial)));
    Matrix data = tape_data(tape, columns, is_curve ? design.rows().covariates : inputs);
    steps.push_back(
        {std::move(tape),
         mapped(used, [&](const std::string& name) { return static_cast<int>(find_name(arguments, name)); }),
         std::move(data)});
  }
}

}  // namespace lindley::detail
