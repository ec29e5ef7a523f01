#pragma once

#include "lindley/detail/expression/definitions.hpp"

#include <algorithm>
#include <array>
#include <numbers>
#include <utility>

#include "lindley/detail/text/positions.hpp"
#include "lindley/detail/text/text.hpp"
#include "lindley/expression/values.hpp"

namespace lindley::detail {

// Names and arguments are Stan's. Outside its support a density is zero and not missing, so that it can be
// part of a mixture. Terms without y stand together, and so do those with nothing else, since a tape then
// works them out less often.
inline std::vector<std::string> definition_texts() {
  // NOLINTBEGIN(bugprone-suspicious-missing-comma): the longer definitions take two lines
  return {
      "log1m(x) ~ log1p(-x)",
      "log_inv_logit(x) ~ -log1p_exp(-x)",
      "log1m_inv_logit(x) ~ -log1p_exp(x)",
      "log_diff_exp(a, b) ~ a + log1m_exp(b - a)",
      "log_mix(weight, a, b) ~ log_sum_exp(log(weight) + a, log1m(weight) + b)",
      "lmultiply(a, b) ~ ifelse(a != 0, a * log(b), 0)",
      "lbeta(a, b) ~ lgamma(a) + lgamma(b) - lgamma(a + b) + log(a > 0 & b > 0)",
      "lchoose(n, k) ~ ifelse(k >= 0 & k <= n, lgamma(n + 1) - lgamma(k + 1) - lgamma(n - k + 1), -Inf)",
      "bessel_i0(x) ~ exp(log_bessel_i0(x))",

      "normal_lcdf(y, mu, sigma) ~ std_normal_lcdf((y - mu) / sigma)",
      "normal_lccdf(y, mu, sigma) ~ std_normal_lcdf((mu - y) / sigma)",
      "lognormal_lcdf(y, mu, sigma) ~ ifelse(y > 0, normal_lcdf(log(y), mu, sigma), -Inf)",
      "lognormal_lccdf(y, mu, sigma) ~ ifelse(y > 0, normal_lccdf(log(y), mu, sigma), 0)",
      "logistic_lcdf(y, mu, sigma) ~ log_inv_logit((y - mu) / sigma)",
      "logistic_lccdf(y, mu, sigma) ~ log_inv_logit((mu - y) / sigma)",

      "std_normal_lpdf(y) ~ -0.5 * y^2 - log(2 * pi) / 2",
      "normal_lpdf(y, mu, sigma) ~ std_normal_lpdf((y - mu) / sigma) - log(sigma)",
      "lognormal_lpdf(y, mu, sigma) ~ ifelse(y > 0, normal_lpdf(log(y), mu, sigma) - log(y), -Inf)",
      "skew_normal_lpdf(y, xi, omega, alpha) ~ normal_lpdf(y, xi, omega) + log(2)"
      " + std_normal_lcdf(alpha * (y - xi) / omega)",
      "exp_mod_normal_lpdf(y, mu, sigma, lambda) ~ log(lambda) + log(sigma > 0) + (lambda * sigma)^2 / 2"
      " + lambda * (mu - y) + std_normal_lcdf((y - mu) / sigma - lambda * sigma)",
      "student_t_lpdf(y, nu, mu, sigma) ~ -lbeta(nu / 2, 0.5) - log(nu) / 2 - log(sigma)"
      " - (nu + 1) / 2 * log1p(((y - mu) / sigma)^2 / nu)",
      "cauchy_lpdf(y, mu, sigma) ~ -log(pi) - log(sigma) - log1p(((y - mu) / sigma)^2)",
      "logistic_lpdf(y, mu, sigma) ~ logistic_lcdf(y, mu, sigma) + logistic_lccdf(y, mu, sigma) - log(sigma)",
      "double_exponential_lpdf(y, mu, sigma) ~ -log(2) - log(sigma) - abs(y - mu) / sigma",
      "uniform_lpdf(y, lower, upper) ~ ifelse(y >= lower & y <= upper, -log(upper - lower), -Inf)",
      "exponential_lpdf(y, rate) ~ log(rate) - rate * y + log(y >= 0)",
      "gamma_lpdf(y, shape, rate) ~ ifelse(y > 0, shape * log(rate) - lgamma(shape) + log(shape > 0)"
      " + (shape - 1) * log(y) - rate * y, -Inf)",
      "inv_gamma_lpdf(y, shape, scale) ~ ifelse(y > 0, shape * log(scale) - lgamma(shape) + log(shape > 0)"
      " - (shape + 1) * log(y) - scale * inv(y), -Inf)",
      "weibull_lpdf(y, shape, scale) ~ ifelse(y > 0, log(shape) - log(scale)"
      " + (shape - 1) * (log(y) - log(scale)) - exp(shape * (log(y) - log(scale))), -Inf)",
      "beta_lpdf(y, a, b) ~ ifelse(y > 0 & y < 1, (a - 1) * log(y) + (b - 1) * log1m(y) - lbeta(a, b), -Inf)",
      "von_mises_lpdf(y, mu, kappa) ~ log(kappa >= 0) - log(2 * pi) - log_bessel_i0(kappa)"
      " + kappa * cos(mu) * cos(y) + kappa * sin(mu) * sin(y)",

      "bernoulli_lpmf(y, p) ~ ifelse(y == 1, log(p), log1m(p))"
      " + log(p >= 0 & p <= 1) + log(y == 0 | y == 1)",
      "bernoulli_logit_lpmf(y, x) ~ log_inv_logit((2 * y - 1) * x) + log(y == 0 | y == 1)",
      "binomial_lpmf(y, n, p) ~ lmultiply(y, p) + ifelse(y != n, (n - y) * log1m(p), 0)"
      " + log(p >= 0 & p <= 1) + lchoose(n, y)",
      "beta_binomial_lpmf(y, n, a, b) ~ ifelse(y >= 0 & y <= n, lgamma(y + a) + lgamma(n - y + b)"
      " - lgamma(n + (a + b)) - lbeta(a, b) + lchoose(n, y), -Inf)",
      "poisson_lpmf(y, rate) ~ lmultiply(y, rate) - rate + log(rate >= 0)"
      " + ifelse(y >= 0, -lgamma(y + 1), -Inf)",
      "neg_binomial_2_lpmf(y, mu, phi) ~ ifelse(y >= 0, lgamma(y + phi) - lgamma(phi) - lgamma(y + 1)"
      " - phi * log1p(mu / phi) + y * (log(mu) - log(mu + phi)) + log(phi > 0), -Inf)",
  };
  // NOLINTEND(bugprone-suspicious-missing-comma)
}

LINDLEY_INLINE std::span<const DefinedFunction> defined_functions() {
  static const std::vector<DefinedFunction> functions =
      mapped(definition_texts(), [](const std::string& text) {
        // A user's own parameter may be called pi.
        const Expression whole = with_names_replaced(parse_expression(text), std::array<std::string, 1>{"pi"},
                                                     std::array{Expression{.number = std::numbers::pi}});
        const Expression& head = whole.arguments[0];
        return DefinedFunction{head.text, names_in(head), whole.arguments[1]};
      });
  return functions;
}

LINDLEY_INLINE const DefinedFunction* find_defined_function(std::string_view name) {
  const auto functions = defined_functions();
  const auto found = std::ranges::find(functions, name, &DefinedFunction::name);
  return found == functions.end() ? nullptr : &*found;
}

LINDLEY_INLINE std::vector<const Expression*> arguments_for(const DefinedFunction& function,
                                                            const Expression& call) {
  std::vector<const Expression*> result;
  for (const Expression& argument : call.arguments) {
    if (!argument.keyword.empty())
      throw_in_expression(call, "give " + in_quotes(argument.keyword) + " by position, without its name");
    if (result.empty() && argument.is_call("|") && !argument.bracketed) {
      for (const Expression& side : argument.arguments) result.push_back(&side);
    } else {
      result.push_back(&argument);
    }
  }
  if (result.size() != function.parameters.size()) {
    throw_in_expression(call, function.name + " takes " +
                                  counted(std::ssize(function.parameters), "argument") + ": " +
                                  joined(function.parameters, ", "));
  }
  return result;
}

LINDLEY_INLINE Expression with_names_replaced(const Expression& expression,
                                              std::span<const std::string> names,
                                              std::span<const Expression> values) {
  const std::size_t found =
      expression.kind == Expression::Kind::name ? find_name(names, expression.text) : names.size();
  if (found < names.size()) {
    Expression result = values[found];
    result.keyword = expression.keyword;
    // Without brackets it would join a chain of comparisons, or count as two arguments.
    result.bracketed = result.is_comparison() || result.is_call("|");
    return result;
  }
  const auto replaced = [&](const Expression& argument) {
    return with_names_replaced(argument, names, values);
  };
  return {expression.kind,    expression.number,    expression.text,  mapped(expression.arguments, replaced),
          expression.keyword, expression.bracketed, expression.frozen};
}

}  // namespace lindley::detail
