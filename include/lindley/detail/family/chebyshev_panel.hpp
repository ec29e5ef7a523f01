// A function on [-1, 1] from its values at Chebyshev's extreme points: its integral (Clenshaw and Curtis), a
// bound on the error, and the integral up to any point. With f = sum c_k T_k, that is
//   sum (c_(k-1) - c_(k+1)) / (2k) T_k,  where c_0 counts twice.
#pragma once

#include <array>
#include <cmath>
#include <numbers>
#include <numeric>
#include <utility>

namespace lindley::detail {

struct ChebyshevRule {
  static constexpr int size = 16;
  using Values = std::array<double, size>;

  Values points{}, weights{};
  std::array<Values, size> to_coefficients{};

  static const ChebyshevRule& get() {
    static const ChebyshevRule rule;
    return rule;
  }

  static double dot(const Values& a, const Values& b) {
    return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
  }

  [[nodiscard]] double error(const Values& values) const {
    double result = 0;
    for (int k = size - 3; k < size; ++k) result += std::abs(dot(to_coefficients[k], values));
    return result;
  }

 private:
  ChebyshevRule() {
    constexpr int last = size - 1;
    const auto share = [](int i) { return i == 0 || i == last ? 0.5 : 1; };
    for (int j = 0; j < size; ++j) {
      const double angle = std::numbers::pi * (last - j) / last;
      points[j] = std::cos(angle);
      for (int k = 0; k < size; ++k) {
        to_coefficients[k][j] = 2 * share(j) * share(k) * std::cos(k * angle) / last;
        if (k % 2 == 0) weights[j] += to_coefficients[k][j] * 2 / (1 - k * k);
      }
    }
  }
};

// Of a function that is not negative.
class ChebyshevIntegral {
 public:
  explicit ChebyshevIntegral(const ChebyshevRule::Values& values) {
    for (int k = 0; k < ChebyshevRule::size; ++k)
      slope_[k] = ChebyshevRule::dot(ChebyshevRule::get().to_coefficients[k], values);
    for (int k = 1; k <= ChebyshevRule::size; ++k)
      integral_[k] = ((k == 1 ? 2 : 1) * slope_[k - 1] - slope_[k + 1]) / (2 * k);
    integral_[0] = -up_to(-1);
  }

  [[nodiscard]] double up_to(double t) const { return series_at(integral_, t); }

  // By Newton's method, or by halving where that would leave the bracket.
  [[nodiscard]] double point_of(double area) const {
    double low = -1, high = 1, t = 0;
    for (int step = 0; step < 60; ++step) {
      const double excess = up_to(t) - area;
      (excess < 0 ? low : high) = t;
      double next = t - excess / series_at(slope_, t);
      if (!(next >= low && next <= high)) next = (low + high) / 2;
      if (std::abs(next - t) < 1e-12) return next;
      t = next;
    }
    return t;
  }

 private:
  using Series = std::array<double, ChebyshevRule::size + 2>;

  static double series_at(const Series& coefficients, double t) {
    double nearer = 0, further = 0;
    for (std::size_t k = coefficients.size() - 1; k > 0; --k)
      further = std::exchange(nearer, coefficients[k] - further + 2 * t * nearer);
    return coefficients[0] - further + t * nearer;
  }

  Series slope_{}, integral_{};
};

}  // namespace lindley::detail
