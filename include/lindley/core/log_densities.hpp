// Log densities of single values, for models of the user's own. They keep all their constants.
//
// Names and parameters are Stan's. Each argument is a number or a list of numbers, and lists give the sum
// over their elements. A value outside the support gives minus infinity, and an impossible parameter NaN. A
// count that no model could give is a mistake in the data, and so an Error.
#pragma once

#include <cmath>
#include <numbers>
#include <string>

#include "lindley/core/error.hpp"
#include "lindley/core/reverse.hpp"
#include "lindley/detail/linalg/term_sums.hpp"

// The formulas must join the user's loop for their constants to fold away.
#define LINDLEY_FORMULA __attribute__((always_inline))

namespace lindley {
namespace detail {

struct DensityGuards {
  const char* function;
  bool has_valid_parameters = true;
  bool is_in_support = true;
};

template <class Formula, NumberOrList... Arguments>
LINDLEY_HOT CommonNumber<Arguments...> guarded_sum(const DensityGuards& guards, const Formula& formula,
                                                   const Arguments&... arguments) {
  if (!guards.has_valid_parameters) return not_a_number;
  if (!guards.is_in_support) return -infinity;
  return sum_of_formula(guards.function, formula, arguments...);
}

// A NaN passes these tests, so that it reaches the result.
LINDLEY_HOT bool are_positive(const NumberOrList auto&... numbers) {
  const auto test = [](double x) { return !(x <= 0); };
  return (holds_throughout("", test, numbers) && ...);
}
LINDLEY_HOT bool are_within(const NumberOrList auto& numbers, double lowest, double highest) {
  const auto test = [=](double x) { return !(x < lowest || x > highest); };
  return holds_throughout("", test, numbers);
}

[[noreturn]] inline void refuse_data(const char* function, const std::string& need) {
  throw Error(std::string(function) + " needs " + need);
}

LINDLEY_HOT void require_binary(const char* function, const NumberOrList auto& y) {
  const auto test = [](double x) { return x * (1 - x) == 0; };
  if (!holds_throughout(function, test, y)) refuse_data(function, "responses that are 0 or 1");
}

LINDLEY_HOT bool is_whole_count(double x) { return x >= 0 && x < infinity && x == std::floor(x); }

LINDLEY_HOT void require_counts(const char* function, const NumberOrList auto& y) {
  if (!holds_throughout(function, is_whole_count, y)) refuse_data(function, "whole counts of 0 or more");
}

LINDLEY_HOT void require_successes(const char* function, const NumberOrList auto& y,
                                   const NumberOrList auto& trials) {
  const auto test = [](double k, double n) { return is_whole_count(k) && is_whole_count(n) && k <= n; };
  if (!holds_throughout(function, test, y, trials))
    refuse_data(function, "whole counts from 0 to the number of trials");
}

// A count of zero leaves nothing, even of an infinite logarithm.
template <PlainNumber Count, class Logarithm>
LINDLEY_HOT auto times_count(const Count& count, const Logarithm& logarithm) {
  return select(count == 0, 0.0, count * logarithm);
}

template <PlainNumber Count>
LINDLEY_HOT Count log_choose(const Count& n, const Count& k) {
  return log_gamma(n + 1) - log_gamma(k + 1) - log_gamma(n - k + 1);
}

template <class T>
concept DataOrList = NumberOrList<T> && std::same_as < CommonNumber<T>,
double > ;

// Argument-dependent lookup doesn't reach this namespace, so a user's own `normal_lpdf` is never ambiguous.
namespace densities {

LINDLEY_HOT auto normal_lpdf(const NumberOrList auto& value, const NumberOrList auto& mean,
                             const NumberOrList auto& sd) {
  const auto term = [](const auto& y, const auto& mu, const auto& sigma) LINDLEY_FORMULA {
    return -0.5 * square((y - mu) / sigma) - log(sigma) - log_sqrt_two_pi;
  };
  return guarded_sum({"normal_lpdf", are_positive(sd)}, term, value, mean, sd);
}

LINDLEY_HOT auto std_normal_lpdf(const NumberOrList auto& value) {
  const auto term = [](const auto& z) LINDLEY_FORMULA { return -0.5 * square(z) - log_sqrt_two_pi; };
  return sum_of_formula("std_normal_lpdf", term, value);
}

auto lognormal_lpdf(const NumberOrList auto& value, const NumberOrList auto& log_mean,
                    const NumberOrList auto& log_sd) {
  const auto term = [](const auto& y, const auto& mu, const auto& sigma) LINDLEY_FORMULA {
    const auto log_y = log(y);
    return -0.5 * square((log_y - mu) / sigma) - log(sigma) - log_y - log_sqrt_two_pi;
  };
  return guarded_sum({"lognormal_lpdf", are_positive(log_sd), are_positive(value)}, term, value, log_mean,
                     log_sd);
}

auto student_t_lpdf(const NumberOrList auto& value, const NumberOrList auto& degrees,
                    const NumberOrList auto& location, const NumberOrList auto& scale) {
  const auto term = [](const auto& y, const auto& nu, const auto& mu, const auto& sigma) LINDLEY_FORMULA {
    return log_gamma(0.5 * (nu + 1.0)) - log_gamma(0.5 * nu) - 0.5 * log(std::numbers::pi * nu) - log(sigma) -
           0.5 * (nu + 1.0) * log1p(square((y - mu) / sigma) / nu);
  };
  return guarded_sum({"student_t_lpdf", are_positive(degrees, scale)}, term, value, degrees, location, scale);
}

auto cauchy_lpdf(const NumberOrList auto& value, const NumberOrList auto& location,
                 const NumberOrList auto& scale) {
  const auto term = [](const auto& y, const auto& mu, const auto& sigma) LINDLEY_FORMULA {
    return -log(std::numbers::pi * sigma) - log1p(square((y - mu) / sigma));
  };
  return guarded_sum({"cauchy_lpdf", are_positive(scale)}, term, value, location, scale);
}

auto logistic_lpdf(const NumberOrList auto& value, const NumberOrList auto& location,
                   const NumberOrList auto& scale) {
  const auto term = [](const auto& y, const auto& mu, const auto& sigma) LINDLEY_FORMULA {
    const auto z = (y - mu) / sigma;
    return z - 2.0 * log1p_exp(z) - log(sigma);
  };
  return guarded_sum({"logistic_lpdf", are_positive(scale)}, term, value, location, scale);
}

auto exponential_lpdf(const NumberOrList auto& value, const NumberOrList auto& rate) {
  const auto term = [](const auto& y, const auto& b) LINDLEY_FORMULA { return log(b) - b * y; };
  return guarded_sum({"exponential_lpdf", are_positive(rate), are_within(value, 0, infinity)}, term, value,
                     rate);
}

auto gamma_lpdf(const NumberOrList auto& value, const NumberOrList auto& shape,
                const NumberOrList auto& rate) {
  const auto term = [](const auto& y, const auto& a, const auto& b)
                        LINDLEY_FORMULA { return a * log(b) - log_gamma(a) + (a - 1.0) * log(y) - b * y; };
  return guarded_sum({"gamma_lpdf", are_positive(shape, rate), are_positive(value)}, term, value, shape,
                     rate);
}

auto inv_gamma_lpdf(const NumberOrList auto& value, const NumberOrList auto& shape,
                    const NumberOrList auto& scale) {
  const auto term = [](const auto& y, const auto& a, const auto& b)
                        LINDLEY_FORMULA { return a * log(b) - log_gamma(a) - (a + 1.0) * log(y) - b / y; };
  return guarded_sum({"inv_gamma_lpdf", are_positive(shape, scale), are_positive(value)}, term, value, shape,
                     scale);
}

auto weibull_lpdf(const NumberOrList auto& value, const NumberOrList auto& shape,
                  const NumberOrList auto& scale) {
  const auto term = [](const auto& y, const auto& k, const auto& sigma) LINDLEY_FORMULA {
    const auto log_hazard = k * log(y / sigma);
    return log(k / y) + log_hazard - exp(log_hazard);
  };
  return guarded_sum({"weibull_lpdf", are_positive(shape, scale), are_positive(value)}, term, value, shape,
                     scale);
}

auto beta_lpdf(const NumberOrList auto& value, const NumberOrList auto& first_shape,
               const NumberOrList auto& second_shape) {
  const auto term = [](const auto& y, const auto& a, const auto& b) LINDLEY_FORMULA {
    return (a - 1.0) * log(y) + (b - 1.0) * log1p(-y) + log_gamma(a + b) - log_gamma(a) - log_gamma(b);
  };
  const auto is_inside = [](double y) { return !(y <= 0 || y >= 1); };
  return guarded_sum(
      {"beta_lpdf", are_positive(first_shape, second_shape), holds_throughout("", is_inside, value)}, term,
      value, first_shape, second_shape);
}

LINDLEY_HOT auto bernoulli_lpmf(const DataOrList auto& response, const NumberOrList auto& probability) {
  const auto term = [](const auto& y, const auto& p)
                        LINDLEY_FORMULA { return log((1.0 - y) + (2.0 * y - 1.0) * p); };
  require_binary("bernoulli_lpmf", response);
  return guarded_sum({"bernoulli_lpmf", are_within(probability, 0, 1)}, term, response, probability);
}

LINDLEY_HOT auto bernoulli_logit_lpmf(const DataOrList auto& response, const NumberOrList auto& log_odds) {
  const auto term = [](const auto& y, const auto& x)
                        LINDLEY_FORMULA { return -log1p_exp((1.0 - 2.0 * y) * x); };
  require_binary("bernoulli_logit_lpmf", response);
  return sum_of_formula("bernoulli_logit_lpmf", term, response, log_odds);
}

auto binomial_lpmf(const DataOrList auto& successes, const DataOrList auto& trials,
                   const NumberOrList auto& probability) {
  const auto term = [](const auto& y, const auto& n, const auto& p) LINDLEY_FORMULA {
    return log_choose(n, y) + times_count(y, log(p)) + times_count(n - y, log1p(-p));
  };
  require_successes("binomial_lpmf", successes, trials);
  return guarded_sum({"binomial_lpmf", are_within(probability, 0, 1)}, term, successes, trials, probability);
}

auto binomial_logit_lpmf(const DataOrList auto& successes, const DataOrList auto& trials,
                         const NumberOrList auto& log_odds) {
  const auto term = [](const auto& y, const auto& n, const auto& x)
                        LINDLEY_FORMULA { return log_choose(n, y) + y * x - n * log1p_exp(x); };
  require_successes("binomial_logit_lpmf", successes, trials);
  return sum_of_formula("binomial_logit_lpmf", term, successes, trials, log_odds);
}

auto poisson_lpmf(const DataOrList auto& count, const NumberOrList auto& mean) {
  const auto term = [](const auto& y, const auto& mu)
                        LINDLEY_FORMULA { return times_count(y, log(mu)) - mu - log_gamma(y + 1.0); };
  require_counts("poisson_lpmf", count);
  return guarded_sum({"poisson_lpmf", are_within(mean, 0, infinity)}, term, count, mean);
}

auto poisson_log_lpmf(const DataOrList auto& count, const NumberOrList auto& log_mean) {
  const auto term = [](const auto& y, const auto& x)
                        LINDLEY_FORMULA { return y * x - exp(x) - log_gamma(y + 1.0); };
  require_counts("poisson_log_lpmf", count);
  return sum_of_formula("poisson_log_lpmf", term, count, log_mean);
}

// The variance is mean + mean^2 / shape.
auto neg_binomial_2_lpmf(const DataOrList auto& count, const NumberOrList auto& mean,
                         const NumberOrList auto& shape) {
  const auto term = [](const auto& y, const auto& mu, const auto& phi) LINDLEY_FORMULA {
    return log_gamma(y + phi) - log_gamma(phi) - log_gamma(y + 1.0) - phi * log1p(mu / phi) -
           y * log1p(phi / mu);
  };
  require_counts("neg_binomial_2_lpmf", count);
  return guarded_sum({"neg_binomial_2_lpmf", are_positive(mean, shape)}, term, count, mean, shape);
}

}  // namespace densities
}  // namespace detail

using namespace detail::densities;

}  // namespace lindley

#undef LINDLEY_FORMULA
