#pragma once

#include "lindley/detail/outcome/outcome_function.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include "lindley/detail/outcome/parameter_outcomes.hpp"
#include "lindley/detail/outcome/response_outcomes.hpp"
#include "lindley/detail/predict/linear_scale.hpp"
#include "lindley/detail/text/positions.hpp"
#include "lindley/expression/evaluate.hpp"

namespace lindley::detail {

// The outcomes in an expression, each under one name.
class OutcomeParts {
 public:
  explicit OutcomeParts(const AnyModel& model) : model_(model), parameters_(parameter_functions(model)) {}

  std::map<std::string, OutcomeFunction> used;

  // The expression with a name for each call such as level(0.75).
  Expression named(Expression e) {
    const bool is_name = e.kind == Expression::Kind::name;
    if (is_name && parameters_.contains(e.text)) return use(e.text, parameters_.at(e.text), e.keyword);
    if (const std::optional<Outcome> outcome = listed_outcome(e)) {
      if (outcome->kind == Outcome::Kind::observation || outcome->kind == Outcome::Kind::log_likelihood)
        throw Error(in_quotes(e.text) + " cannot be part of an expression");
      return use(to_text(e), outcome_function(model_, *outcome), e.keyword);
    }
    if (is_name && e.text != "pi") {
      std::vector<std::string> names;
      for (const auto& entry : parameters_) names.push_back(entry.first);
      position_of(e.text, names, "parameter");
    }
    for (Expression& argument : e.arguments) argument = named(std::move(argument));
    return e;
  }

 private:
  Expression use(const std::string& name, const OutcomeFunction& function, const std::string& keyword) {
    used.emplace(name, function);
    return {.kind = Expression::Kind::name, .text = name, .keyword = keyword};
  }

  const AnyModel& model_;
  std::map<std::string, OutcomeFunction> parameters_;
};

// The expression is the measure. It is in the units of its parts if it only adds and multiplies them.
inline Scale scale_of_combination(const Expression& expression, const std::string& text,
                                  const std::map<std::string, OutcomeFunction>& parts) {
  const auto scale = linear_scale(expression, [&](const std::string& name) { return parts.at(name).scale; });
  if (scale) return {.units = to_text(*scale)};
  const Scale own = scale_of(expression);
  return own.is_proportional() ? own : Scale{.units = text};
}

inline OutcomeFunction expression_function(const AnyModel& model, const std::string& text) {
  OutcomeParts parts(model);
  const Expression expression = parts.named(parse_expression(text));
  if (expression.kind == Expression::Kind::name && !parts.used.empty()) return parts.used.begin()->second;
  const auto two_values = [&](const std::string& name) -> std::optional<Values> {
    if (!parts.used.contains(name)) return std::nullopt;
    return Values{.numbers = {1.0, 2.0}};
  };
  if (evaluate(expression, {.find = two_values}).numbers.size() != 2) {
    throw Error("the outcome " + in_quotes(text) + " must give a value for each value of its parameters");
  }
  OutcomeFunction result{.kind = Outcome::Kind::parameter,
                         .description = text,
                         .scale = scale_of_combination(expression, text, parts.used),
                         .uses = std::vector<bool>(model.wiring().inputs),
                         .uses_row = false};
  for (const auto& [name, part] : parts.used) {
    for (std::size_t i = 0; i < part.uses.size(); ++i) result.uses[i] = result.uses[i] || part.uses[i];
    result.uses_row = result.uses_row || part.uses_row;
  }
  result.evaluate = [known = parts.used, expression](const OutcomeCases& cases, Rng& rng, double* results) {
    const auto find = [&](const std::string& name) -> std::optional<Values> {
      if (!known.contains(name)) return std::nullopt;
      Values values{.numbers = std::vector<double>(cases.inputs.rows())};
      known.at(name).evaluate(cases, rng, values.numbers.data());
      return values;
    };
    const std::vector<double> values = evaluate(expression, {.find = find}).numbers;
    std::copy(values.begin(), values.end(), results);
  };
  return result;
}

inline OutcomeFunction probability_of_label(const AnyModel& model, const Outcome& outcome) {
  const Design& design = model.design();
  const std::string decision = decision_name(design), equals = " == ";
  std::string label = outcome.name.empty() ? exact_text(outcome.value) : outcome.name;
  bool is_decision =
      !decision.empty() && (response_categories(model).empty() ||
                            (!parse_number(label) && has_name(design.family_use().decisions, label) &&
                             !has_name(design.response_labels(), label)));
  for (const std::string& column : {design.response_name(), decision}) {
    if (column.empty() || !label.starts_with(column + equals)) continue;
    label.erase(0, column.size() + equals.size());
    is_decision = column == decision;
  }
  return is_decision ? decision_probability_function(model, label)
                     : probability_function(model, response_value(design, label));
}

LINDLEY_INLINE OutcomeFunction outcome_function(const AnyModel& model, const Outcome& outcome) {
  using Kind = Outcome::Kind;
  require_one_response(model);
  const Design& design = model.design();
  if (outcome.kind == Kind::link || outcome.kind == Kind::parameter) {
    OutcomeFunction result = outcome.kind == Kind::link ? link_function(model, outcome.name)
                                                        : expression_function(model, outcome.name);
    if (!outcome.name.empty() && !success_label(design).empty())
      result.description += " for " + modelled_response(design);
    return result;
  }
  if (outcome.kind == Kind::level) return level_function(model, outcome.value);
  if (outcome.kind == Kind::probabilities) throw Error("name one value here, as in probability(1)");
  if (outcome == Outcome::decision()) return new_decision_function(model);
  return outcome.kind == Kind::probability ? probability_of_label(model, outcome)
                                           : response_function(model, outcome.kind);
}

LINDLEY_INLINE std::vector<LabelledOutcome> separate_outcomes(const AnyModel& model, const Outcome& outcome) {
  require_one_response(model);
  // As in brms, the expectation of unordered categories is their probabilities.
  if (outcome != Outcome::probabilities() && !(outcome == Outcome::mean() && is_nominal(model)))
    return {{"", outcome}};
  std::vector<LabelledOutcome> outcomes;
  for (const ResponseValue& category : response_categories(model))
    outcomes.push_back({category.text, Outcome::probability(category.text)});
  if (!outcomes.empty()) return outcomes;
  for (const std::string& decision : model.design().family_use().decisions)
    outcomes.push_back({decision, Outcome::probability(decision)});
  if (!outcomes.empty()) return outcomes;
  throw Error(
      "only a binary or ordinal response, or one with categories or decisions, has a probability for each; a "
      "count has one for a value, "
      "as in probability(0), and a continuous response has none");
}

}  // namespace lindley::detail
