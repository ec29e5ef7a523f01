#pragma once

#include "lindley/detail/predict/quadrature.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "lindley/core/special.hpp"
#include "lindley/detail/linalg/eigensystem.hpp"
#include "lindley/detail/predict/effect_spread.hpp"

namespace lindley::detail {

inline constexpr Index most_normal_nodes = 8192;

inline void normalise_weights(NormalRule& rule) {
  const double total = std::accumulate(rule.weights.begin(), rule.weights.end(), 0.0);
  for (double& weight : rule.weights) weight /= total;
}

// By the method of Golub and Welsch.
inline NormalRule gauss_hermite_rule(Index count) {
  Matrix recurrence = Matrix::Zero(count, count);
  for (Index i = 1; i < count; ++i) recurrence(i, i - 1) = std::sqrt(static_cast<double>(i));
  const Eigensystem system = symmetric_eigensystem(recurrence);
  NormalRule rule{system.values.transpose()};
  for (Index i = 0; i < count; ++i) rule.weights.push_back(system.vectors(0, i) * system.vectors(0, i));
  return rule;
}

// Even steps resolve a steep curve with far fewer nodes than Gauss's, which spread into the tails.
inline NormalRule trapezoid_rule(double step, double reach) {
  const auto side = static_cast<Index>(reach / step);
  NormalRule rule{Matrix(1, 2 * side + 1)};
  for (Index i = -side; i <= side; ++i) {
    const double node = rule.nodes(0, i + side) = step * static_cast<double>(i);
    rule.weights.push_back(std::exp(-node * node / 2));
  }
  normalise_weights(rule);
  return rule;
}

// The last is the standard by which the others are judged.
inline std::vector<NormalRule> ever_finer_rules() {
  std::vector<NormalRule> rules;
  for (const Index count : {1, 2, 3, 5, 7, 10, 14}) rules.push_back(gauss_hermite_rule(count));
  for (const double step : {0.6, 0.45, 0.3, 0.2}) rules.push_back(trapezoid_rule(step, 6));
  for (const double step : {0.14, 0.1, 0.06}) rules.push_back(trapezoid_rule(step, 8));
  rules.push_back(trapezoid_rule(0.04, 9));
  return rules;
}

// A Kronecker sequence on the square roots of primes, in antithetic pairs.
inline NormalRule quasi_random_rule(Index dimensions) {
  NormalRule rule{Matrix(dimensions, most_normal_nodes), std::vector<double>(most_normal_nodes, 1)};
  const auto is_prime = [](int number) {
    int divisor = 2;
    while (number % divisor != 0) ++divisor;
    return divisor == number;
  };
  for (int prime = 2, d = 0; d < dimensions; ++prime) {
    if (!is_prime(prime)) continue;
    for (Index n = 0; n < most_normal_nodes / 2; ++n) {
      const double node = normal_quantile(std::fmod((static_cast<double>(n) + 0.5) * std::sqrt(prime), 1.0));
      rule.nodes(d, 2 * n) = node;
      rule.nodes(d, 2 * n + 1) = -node;
    }
    rule.nodes.row(d) *= std::sqrt(most_normal_nodes / rule.nodes.row(d).squaredNorm());
    ++d;
  }
  normalise_weights(rule);
  return rule;
}

inline NormalRule product_rule(std::span<const NormalRule> lines) {
  const Index dimensions = std::ssize(lines);
  NormalRule rule{Matrix::Zero(dimensions, 1), {1.0}};
  for (Index d = 0; d < dimensions; ++d) {
    const Index before = rule.nodes.cols(), along = lines[d].nodes.cols();
    NormalRule grown{Matrix(dimensions, before * along)};
    for (Index n = 0; n < before * along; ++n) {
      const double weight = rule.weights[n / along] * lines[d].weights[n % along];
      if (before > 1 && along > 1 && weight < 1e-11) continue;  // the corners
      grown.nodes.col(std::ssize(grown.weights)) = rule.nodes.col(n / along);
      grown.nodes(d, std::ssize(grown.weights)) = lines[d].nodes(0, n % along);
      grown.weights.push_back(weight);
    }
    if (std::ssize(grown.weights) > most_normal_nodes) return quasi_random_rule(dimensions);
    rule = {grown.nodes.leftCols(std::ssize(grown.weights)), std::move(grown.weights)};
  }
  normalise_weights(rule);
  return rule;
}

// The integral along one direction, with each case at a random place in the others.
inline NormalIntegral along_one_direction(NormalIntegral integral, Index direction, Rng& rng) {
  const Index dimensions = std::ssize(integral.varying);
  Matrix kept = Matrix::Zero(integral.factors.rows(), integral.factors.cols());
  for (Index i = direction; i < dimensions; ++i) {
    kept.col(triangle_at(i, 0)).swap(integral.factors.col(triangle_at(i, direction)));
  }
  const Matrix offsets = draw_with_factors(integral.factors, dimensions, rng);
  for (Index i = 0; i < dimensions; ++i) integral.inputs.col(integral.varying[i]) += offsets.col(i);
  integral.factors = std::move(kept);
  return integral;
}

// The mean error as a share of the values' size, or of fifty times their spread if that is less.
inline double quadrature_error(const Vector& values, const Vector& exact, double least_size) {
  const double size = std::max(exact.cwiseAbs().mean(), least_size);
  const double spread = (exact.array() - exact.mean()).abs().mean();
  const double error = (values - exact).cwiseAbs().mean();
  return error == 0 ? 0 : error / std::clamp(50 * spread, 1e-2 * size, size);
}

inline NormalRule choose_line_rule(std::span<const NormalIntegral> examples,
                                   std::span<const NormalRule> rules) {
  std::vector<Vector> exact;
  double least_size = 0;  // a row far in a tail need not be as exact, relative to its own tiny values
  for (const NormalIntegral& example : examples) {
    exact.push_back(integrate(example, rules.back()));
    // An angle near zero is no smaller than any other.
    const double size = example.kind == Averaged::angles ? 100 : exact.back().cwiseAbs().mean();
    least_size += 1e-2 * size / static_cast<double>(examples.size());
  }
  const auto is_within = [&](const NormalRule& rule, double tolerance) {
    for (std::size_t e = 0; e < examples.size(); ++e) {
      if (!(quadrature_error(integrate(examples[e], rule), exact[e], least_size) <= tolerance)) return false;
    }
    return true;
  };
  const std::span<const NormalRule> candidates = rules.first(rules.size() - 1);
  for (const NormalRule& rule : candidates) {
    if (is_within(rule, 2e-5)) return rule;
  }
  NormalRule finest = rules.back();
  finest.accurate = is_within(candidates.back(), 1e-2);
  return finest;
}

LINDLEY_INLINE RunningAverage::RunningAverage(Index cases, Averaged kind)
    : kind_(kind),
      total_(Vector::Constant(cases, kind == Averaged::logarithms ? -infinity : 0)),
      sines_(Vector::Zero(kind == Averaged::angles ? cases : 0)) {}

LINDLEY_INLINE void RunningAverage::add_case(Index c, double value, double weight) {
  if (kind_ == Averaged::logarithms) {
    total_[c] = log_sum_exp(total_[c], std::log(weight) + value);
  } else if (kind_ == Averaged::angles) {
    total_[c] += weight * std::cos(value);
    sines_[c] += weight * std::sin(value);
  } else {
    total_[c] += weight * value;
  }
}

LINDLEY_INLINE void RunningAverage::add(const Vector& values, double weight) {
  if (kind_ == Averaged::numbers) {
    total_ += weight * values;
    return;
  }
  for (Index c = 0; c < values.size(); ++c) add_case(c, values[c], weight);
}

LINDLEY_INLINE void RunningAverage::add(const Vector& values, const Vector& weights) {
  for (Index c = 0; c < values.size(); ++c) {
    if (weights[c] > 0) add_case(c, values[c], weights[c]);
  }
}

LINDLEY_INLINE Vector RunningAverage::result() const {
  if (kind_ != Averaged::angles) return total_;
  return sines_.binaryExpr(total_, [](double sine, double cosine) { return std::atan2(sine, cosine); });
}

LINDLEY_INLINE Vector integrate(const NormalIntegral& integral, const NormalRule& rule) {
  const Index cases = integral.inputs.rows();
  Matrix moved = integral.inputs;
  Vector values(cases);
  RunningAverage average(cases, integral.kind);
  for (Index n = 0; n < rule.nodes.cols(); ++n) {
    for (Index i = 0; i < std::ssize(integral.varying); ++i) {
      auto input = moved.col(integral.varying[i]);
      input = integral.inputs.col(integral.varying[i]);
      for (Index j = 0; j <= i && j < rule.nodes.rows(); ++j) {
        input += rule.nodes(j, n) * integral.factors.col(triangle_at(i, j));
      }
    }
    integral.function(moved, values.data());
    average.add(values, rule.weights[n]);
  }
  return average.result();
}

LINDLEY_INLINE NormalRule choose_normal_rule(std::span<const NormalIntegral> examples) {
  const std::vector<NormalRule> rules = ever_finer_rules();
  std::vector<NormalRule> lines;
  Rng rng(1);
  for (Index d = 0; d < std::ssize(examples.front().varying); ++d) {
    std::vector<NormalIntegral> along;
    for (const NormalIntegral& example : examples) along.push_back(along_one_direction(example, d, rng));
    lines.push_back(choose_line_rule(along, rules));
  }
  NormalRule rule = product_rule(lines);
  rule.accurate = std::ranges::all_of(lines, [](const NormalRule& line) { return line.accurate; });
  return rule;
}

}  // namespace lindley::detail
