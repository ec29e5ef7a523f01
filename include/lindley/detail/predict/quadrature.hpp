// Averages a function of the likelihood's inputs over a normal distribution of some of them.
#pragma once

#include <functional>
#include <span>
#include <vector>

#include "lindley/core/matrix.hpp"

namespace lindley::detail {

// For a standard normal distribution.
struct NormalRule {
  Matrix nodes{};  // a column for each
  std::vector<double> weights{};
  bool accurate = true;
};

// Of logarithms it is the logarithm of the average, and of angles the direction of the average unit vector.
enum class Averaged { numbers, logarithms, angles };

// A weighted average for each of some cases.
class RunningAverage {
 public:
  LINDLEY_INLINE RunningAverage(Index cases, Averaged kind);

  LINDLEY_INLINE void add(const Vector& values, double weight);
  LINDLEY_INLINE void add(const Vector& values, const Vector& weights);
  [[nodiscard]] LINDLEY_INLINE Vector result() const;

 private:
  LINDLEY_INLINE void add_case(Index c, double value, double weight);

  Averaged kind_;
  Vector total_, sines_;
};

struct NormalIntegral {
  Matrix inputs{};                    // the means: a row for each case
  std::vector<int> varying{};         // the inputs that vary
  Matrix factors{};                   // of their covariance, as `triangle_at` lays them out
  Averaged kind = Averaged::numbers;  // what the function gives
  std::function<void(const Matrix& inputs, double* results)> function{};
};

LINDLEY_INLINE Vector integrate(const NormalIntegral& integral, const NormalRule& rule);

// A product rule with as few nodes in each direction as give these examples to about five digits, or a
// quasi-random rule where that would be too large. One rule serves all draws, so it adds no noise to them.
LINDLEY_INLINE NormalRule choose_normal_rule(std::span<const NormalIntegral> examples);

}  // namespace lindley::detail

#ifndef LINDLEY_PRECOMPILED
#include "lindley/detail/predict/quadrature.ipp"
#endif
