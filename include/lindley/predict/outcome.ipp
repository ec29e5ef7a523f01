#pragma once

#include "lindley/predict/outcome.hpp"

#include "lindley/expression/evaluate.hpp"

namespace lindley {

LINDLEY_INLINE Outcome outcome_from(std::string_view text) {
  if (text == "mean") return Outcome::mean();
  if (text == "median") return Outcome::median();
  if (text == "observation") return Outcome::observation();
  if (text == "log_lik") return Outcome::log_likelihood();
  if (text == "link") return Outcome::link();
  if (const std::size_t open = text.find('('); open != std::string_view::npos && text.ends_with(')')) {
    const std::string_view function = text.substr(0, open);
    const std::string argument(text.substr(open + 1, text.size() - open - 2));
    if (function == "link") return Outcome::link(argument);
    if (function == "level") return Outcome::level(evaluate_constant(parse_expression(argument)));
    if (function == "probability") return Outcome::probability(evaluate_constant(parse_expression(argument)));
  }
  return Outcome::parameter(std::string(text));
}

}  // namespace lindley
