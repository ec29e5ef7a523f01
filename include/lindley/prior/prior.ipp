#pragma once

#include "lindley/prior/prior.hpp"

#include <utility>
#include <vector>

#include "lindley/core/error.hpp"
#include "lindley/detail/text/text.hpp"
#include "lindley/expression/evaluate.hpp"
#include "lindley/expression/expression.hpp"

namespace lindley {

LINDLEY_INLINE PriorTarget PriorTarget::of(std::string parameter) const {
  return {.class_name = class_name, .coef = coef, .group = group, .dpar = std::move(parameter), .resp = resp};
}

LINDLEY_INLINE PriorTarget PriorTarget::for_response(std::string response) const {
  PriorTarget result = *this;
  result.resp = std::move(response);
  return result;
}

LINDLEY_INLINE PriorTarget intercept() { return {.class_name = "Intercept"}; }
LINDLEY_INLINE PriorTarget coefficients() { return {.class_name = "b"}; }
LINDLEY_INLINE PriorTarget coefficient(std::string name) {
  return {.class_name = "b", .coef = std::move(name)};
}
LINDLEY_INLINE PriorTarget sd(std::string group, std::string coef) {
  return {.class_name = "sd", .coef = std::move(coef), .group = std::move(group)};
}
LINDLEY_INLINE PriorTarget cor(std::string group) { return {.class_name = "cor", .group = std::move(group)}; }
LINDLEY_INLINE PriorTarget sigma() { return {.class_name = "sigma"}; }
LINDLEY_INLINE PriorTarget family_parameter(std::string name) { return {.class_name = std::move(name)}; }
LINDLEY_INLINE PriorTarget cutpoints() { return {.class_name = "cutpoints"}; }

LINDLEY_INLINE Prior prior(PriorTarget target, Distribution distribution, PriorOptions options) {
  return {.target = std::move(target),
          .distribution = std::move(distribution),
          .lb = options.lb,
          .ub = options.ub,
          .on_variance = options.on_variance,
          .source = std::move(options.source)};
}

LINDLEY_INLINE Prior prior(PriorTarget target, std::string_view distribution, PriorOptions options) {
  return prior(std::move(target), parse_distribution(distribution), std::move(options));
}

LINDLEY_INLINE Prior set_prior(std::string_view distribution, PriorTarget target, PriorOptions options) {
  return prior(std::move(target), distribution, std::move(options));
}

LINDLEY_INLINE Distribution parse_distribution(std::string_view text) {
  if (text.empty()) return flat();
  const Expression call = parse_expression(text);
  try {
    const bool named = call.kind == Expression::Kind::call || call.kind == Expression::Kind::name;
    if (!named) throw Error("write a distribution, such as normal(0, 1) or constant(2)");
    std::vector<double> parameters;
    for (const Expression& argument : call.arguments) {
      if (!argument.keyword.empty()) throw Error("give the numbers in order, without names");
      parameters.push_back(evaluate_constant(argument));
    }
    return {call.text == "lkj_corr" || call.text == "lkj_corr_cholesky" ? "lkj" : call.text,
            std::move(parameters)};
  } catch (const Error& error) {
    throw Error("prior " + detail::in_quotes(text) + ": " + error.what());
  }
}

LINDLEY_INLINE std::string to_text(const PriorTarget& target) {
  std::string text = "class " + target.class_name;
  const auto add = [&](const std::string& field, const std::string& value) {
    if (!value.empty()) text += ", " + field + " " + detail::in_quotes(value);
  };
  add("group", target.group);
  add("coef", target.coef);
  add("dpar", target.dpar);
  add("nlpar", target.nlpar);
  add("resp", target.resp);
  return text;
}

}  // namespace lindley
