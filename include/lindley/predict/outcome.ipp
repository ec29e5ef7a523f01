#pragma once

#include "lindley/predict/outcome.hpp"

#include "lindley/expression/evaluate.hpp"

namespace lindley {

LINDLEY_INLINE std::optional<Outcome> detail::listed_outcome(const Expression& expression) {
  const std::string& word = expression.text;
  if (expression.kind == Expression::Kind::name) {
    if (word == "mean") return Outcome::mean();
    if (word == "median") return Outcome::median();
    if (word == "observation") return Outcome::observation();
    if (word == "log_lik") return Outcome::log_likelihood();
    if (word == "probability") return Outcome::probabilities();
    if (word == "link") return Outcome::link();
  }
  if (expression.arguments.size() != 1) return std::nullopt;
  const Expression& argument = expression.arguments.front();
  const bool is_word = argument.kind == Expression::Kind::name || argument.kind == Expression::Kind::label;
  if (word == "link") return Outcome::link(is_word ? argument.text : to_text(argument));
  if (word == "level") return Outcome::level(evaluate_constant(argument));
  if (word != "probability") return std::nullopt;
  if (argument.is_call("==")) {
    const Expression& label = argument.arguments[1];
    return Outcome::probability(argument.arguments[0].text + " == " +
                                (label.kind == Expression::Kind::label ? label.text : to_text(label)));
  }
  return is_word ? Outcome::probability(argument.text) : Outcome::probability(evaluate_constant(argument));
}

LINDLEY_INLINE Outcome outcome_from(std::string_view text) {
  return detail::listed_outcome(parse_expression(text)).value_or(Outcome::parameter(std::string(text)));
}

}  // namespace lindley
