#pragma once

#include "lindley/detail/expression/functions.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "lindley/core/special.hpp"
#include "lindley/detail/lists/quantiles.hpp"
#include "lindley/detail/text/text.hpp"

namespace lindley::detail {

inline double aggregate_sum(std::span<const double> x) { return std::accumulate(x.begin(), x.end(), 0.0); }
inline double aggregate_mean(std::span<const double> x) {
  return aggregate_sum(x) / static_cast<double>(x.size());
}
inline double aggregate_min(std::span<const double> x) { return *std::ranges::min_element(x); }
inline double aggregate_max(std::span<const double> x) { return *std::ranges::max_element(x); }

inline double aggregate_variance(std::span<const double> x) {
  const double mean = aggregate_mean(x);
  double squares = 0;
  for (const double value : x) squares += (value - mean) * (value - mean);
  return x.size() < 2 ? not_a_number : squares / static_cast<double>(x.size() - 1);
}
inline double aggregate_sd(std::span<const double> x) { return std::sqrt(aggregate_variance(x)); }

inline double aggregate_median(std::span<const double> x) { return quantiles_of(x, {0.5})[0]; }
inline double aggregate_iqr(std::span<const double> x) {
  const std::vector<double> quartiles = quantiles_of(x, {0.25, 0.75});
  return quartiles[1] - quartiles[0];
}

// Scaled as in R, to estimate the SD of a normal distribution.
inline double aggregate_mad(std::span<const double> x) {
  const double median = aggregate_median(x);
  if (!std::isfinite(median)) return not_a_number;
  std::vector<double> distances(x.begin(), x.end());
  for (double& value : distances) value = std::abs(value - median);
  return 1.4826 * aggregate_median(distances);
}

// Takes the sign of the divisor, as in R.
inline double floored_remainder(double x, double y) {
  const double remainder = std::fmod(x, y);
  return remainder != 0 && (remainder < 0) != (y < 0) ? remainder + y : remainder;
}

// As in R: the nearer of the two neighbours as doubles, and on a tie the even one. So 0.15, which is stored
// as a little less, gives 0.1.
inline double round_to_digits(double x, double digits) {
  const double scale = power_of_ten(std::floor(digits + 0.5));
  if (scale == 0) return 0 * x;
  const double scaled = x * scale;
  if (std::isnan(digits) || !(std::abs(scaled) < 1e15)) return std::isnan(digits) ? digits : x;
  const double down = std::floor(scaled) / scale, up = std::ceil(scaled) / scale;
  const bool is_even = std::fmod(std::floor(scaled), 2) == 0;
  const double nearest = x - down < up - x || (x - down == up - x && is_even) ? down : up;
  return digits < 0 ? std::nearbyint(nearest) : nearest;
}

LINDLEY_INLINE std::span<const NumericFunction> numeric_functions() {
  using Op = TapeOperation;
  constexpr auto power = [](double x, double y) { return std::pow(x, y); };
  constexpr auto smaller = [](double x, double y) { return std::isnan(x) || x < y ? x : y; };
  constexpr auto larger = [](double x, double y) { return std::isnan(x) || x > y ? x : y; };
  constexpr auto absolute = [](double x) { return std::abs(x); };
  constexpr auto ceiling = [](double x) { return std::ceil(x); };
  static constexpr NumericFunction functions[] = {
      {.name = "+", .unary = [](double x) { return x; }, .binary = [](double x, double y) { return x + y; }},
      {.name = "-", .unary = [](double x) { return -x; }, .binary = [](double x, double y) { return x - y; }},
      {.name = "*", .binary = [](double x, double y) { return x * y; }},
      {.name = "/", .binary = [](double x, double y) { return x / y; }},
      {.name = "^", .binary = power, .step = Op::power},
      {.name = "%%", .binary = floored_remainder},
      {.name = "%/%",
       .binary = [](double x, double y) { return std::nearbyint((x - floored_remainder(x, y)) / y); }},
      {.name = "exp", .unary = [](double x) { return std::exp(x); }, .step = Op::exp},
      {.name = "log",
       .unary = [](double x) { return std::log(x); },
       .binary = [](double x, double base) { return std::log2(x) / std::log2(base); },
       .keyword = "base",
       .step = Op::log},
      {.name = "log1p", .unary = [](double x) { return std::log1p(x); }, .step = Op::log1p},
      {.name = "log1p_exp", .unary = log1p_exp, .step = Op::log1p_exp},
      {.name = "log1m_exp", .unary = log1m_exp, .step = Op::log1m_exp},
      {.name = "log_sum_exp", .binary = log_sum_exp, .variadic = true, .step = Op::log_sum_exp},
      {.name = "expm1", .unary = [](double x) { return std::expm1(x); }, .step = Op::expm1},
      {.name = "log2", .unary = [](double x) { return std::log2(x); }},
      {.name = "log10", .unary = [](double x) { return std::log10(x); }},
      {.name = "sqrt", .unary = [](double x) { return std::sqrt(x); }, .step = Op::sqrt},
      {.name = "abs", .unary = absolute, .step = Op::abs},
      {.name = "fabs", .unary = absolute, .step = Op::abs},
      {.name = "pow", .binary = power, .step = Op::power},
      {.name = "square", .unary = [](double x) { return x * x; }, .step = Op::square},
      {.name = "inv", .unary = [](double x) { return 1 / x; }, .step = Op::inverse},
      {.name = "inv_logit", .unary = inv_logit, .step = Op::inv_logit},
      {.name = "plogis", .unary = inv_logit, .step = Op::inv_logit},
      {.name = "logit", .unary = logit, .step = Op::logit},
      {.name = "qlogis", .unary = logit, .step = Op::logit},
      {.name = "Phi", .unary = normal_cdf, .step = Op::normal_cdf},
      {.name = "pnorm", .unary = normal_cdf, .step = Op::normal_cdf},
      {.name = "std_normal_lcdf", .unary = normal_log_cdf, .step = Op::normal_log_cdf},
      {.name = "inv_Phi", .unary = normal_quantile, .step = Op::normal_quantile},
      {.name = "qnorm", .unary = normal_quantile, .step = Op::normal_quantile},
      {.name = "erf", .unary = [](double x) { return std::erf(x); }, .step = Op::erf},
      {.name = "erfc", .unary = [](double x) { return std::erfc(x); }},
      {.name = "inv_cloglog",
       .unary = [](double x) { return -std::expm1(-std::exp(x)); },
       .step = Op::inv_cloglog},
      {.name = "sin", .unary = [](double x) { return std::sin(x); }, .step = Op::sin},
      {.name = "cos", .unary = [](double x) { return std::cos(x); }, .step = Op::cos},
      {.name = "atan", .unary = [](double x) { return std::atan(x); }, .step = Op::atan},
      {.name = "tanh", .unary = [](double x) { return std::tanh(x); }, .step = Op::tanh},
      {.name = "lgamma", .unary = log_gamma, .step = Op::log_gamma},
      {.name = "log_bessel_i0",
       .unary = [](double x) { return unary_value(Op::log_bessel_i0, x); },
       .step = Op::log_bessel_i0},
      {.name = "floor", .unary = [](double x) { return std::floor(x); }},
      {.name = "ceiling", .unary = ceiling},
      {.name = "ceil", .unary = ceiling},
      {.name = "round",
       .unary = [](double x) { return std::nearbyint(x); },
       .binary = round_to_digits,
       .keyword = "digits"},
      {.name = "sign", .unary = [](double x) { return x == 0 || std::isnan(x) ? x : std::copysign(1.0, x); }},
      {.name = "step", .unary = [](double x) { return std::isnan(x) ? x : static_cast<double>(x >= 0); }},
      {.name = "min", .binary = smaller, .aggregate = aggregate_min, .variadic = true, .step = Op::minimum},
      {.name = "max", .binary = larger, .aggregate = aggregate_max, .variadic = true},
      {.name = "pmin", .binary = smaller, .variadic = true, .step = Op::minimum},
      {.name = "pmax", .binary = larger, .variadic = true},
      {.name = "fmin", .binary = smaller, .step = Op::minimum},
      {.name = "fmax", .binary = larger},
      {.name = "mean", .aggregate = aggregate_mean},
      {.name = "sd", .aggregate = aggregate_sd},
      {.name = "median", .aggregate = aggregate_median},
      {.name = "var", .aggregate = aggregate_variance},
      {.name = "mad", .aggregate = aggregate_mad},
      {.name = "IQR", .aggregate = aggregate_iqr},
      {.name = "sum", .aggregate = aggregate_sum},
  };
  return functions;
}

LINDLEY_INLINE const NumericFunction* find_numeric_function(std::string_view name) {
  for (const NumericFunction& function : numeric_functions()) {
    if (function.name == name) return &function;
  }
  return nullptr;
}

LINDLEY_INLINE double aggregate_present(std::string_view name, std::vector<double> values) {
  std::erase_if(values, [](double value) { return std::isnan(value); });
  return values.empty() ? not_a_number : find_numeric_function(name)->aggregate(values);
}

}  // namespace lindley::detail
