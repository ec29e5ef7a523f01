#pragma once

#include "lindley/detail/family/total_probability.hpp"

#include <algorithm>
#include <boost/math/quadrature/tanh_sinh.hpp>
#include <cmath>
#include <numeric>
#include <utility>
#include <vector>

namespace lindley::detail {

class ProbabilityAdder {
 public:
  ProbabilityAdder(const Likelihood& likelihood, const BaseMeasure& measure, const Observation& row,
                   Predictors predictors, double lowest)
      : likelihood_(likelihood), measure_(measure), row_(row), lowest_(lowest) {
    row_.weight = 1;
    row_.censoring = 0;
    for (const double& predictor : predictors) columns_.push_back(&predictor);
  }

  TotalProbability sum(std::span<const double> landmarks) {
    const double first = std::ceil(landmarks.front()), span = std::floor(landmarks.back()) - first;
    if (!(span < most_terms)) return {0, infinity};
    for (int step = 0; step <= span; ++step) total_.value += at(first + step);
    add_terms_beyond(first, -1);
    add_terms_beyond(first + span, 1);
    return result();
  }

  TotalProbability integrate(std::span<const double> landmarks) {
    for (const double response : measure_.point_masses) total_.value += at(response);
    for (std::size_t i = 1; i < landmarks.size(); ++i) add_integral(landmarks[i - 1], landmarks[i]);
    const double range = landmarks.back() - landmarks.front();
    const double step = range > 0 ? range / static_cast<double>(landmarks.size()) : 1;
    add_integral_beyond(landmarks.front(), -step);
    add_integral_beyond(landmarks.back(), step);
    return result();
  }

 private:
  static constexpr int most_terms = 1'000'000;
  static constexpr double negligible = 1e-9;
  static constexpr double largest_exponent = 700;
  static constexpr double endless = 1e6;  // a total that shows a tail to have none

  [[nodiscard]] TotalProbability result() const {
    return total_.value < endless ? total_ : TotalProbability{infinity, 0};
  }

  [[nodiscard]] double at(double response) const {
    Observation row = row_;
    row.response = response;
    if (response < lowest_ || likelihood_.objection(row)) return 0;
    double log_density = 0;
    likelihood_.log_density({{&row, 1}, columns_}, &log_density);
    // An infinite density is an edge that rounding has reached.
    return log_density < infinity ? std::exp(std::min(log_density, largest_exponent)) : 0;
  }

  [[nodiscard]] double density_at(double response) const {
    return std::ranges::count(measure_.point_masses, response) > 0 ? 0 : at(response) / measure_.unit;
  }

  // A tail no heavier than Cauchy's holds about its last term times its length. Some terms may be zero.
  void add_terms_beyond(double last, int direction) {
    constexpr int batch = 100, longest_tail = most_terms / 10;
    double rest = infinity;
    for (int done = 0; done < longest_tail && rest > negligible && total_.value < endless;) {
      double terms = 0;
      for (const int end = done + batch; done < end;) terms += at(last + direction * ++done);
      total_.value += terms;
      rest = terms / batch * done;
    }
    total_.error += rest;
  }

  // The tanh-sinh rule takes a density that is infinite at an end in its stride. It is given the standard
  // interval, since its own change of variables asserts that no point rounds to an end.
  double add_integral(double from, double to) {
    constexpr double tolerance = 1e-7;
    const double half = (to - from) / 2;
    const auto integrand = [&](double /*x*/, double to_end) {
      constexpr double highest = 1e300;  // the rule throws if its sum overflows
      return std::min(std::abs(half) * density_at((to_end < 0 ? from : to) - half * to_end), highest);
    };
    double error = 0;
    const double piece = rule_.integrate(integrand, tolerance, &error);
    total_.value += piece;
    total_.error += error;
    return piece;
  }

  // In ever longer pieces, until they dwindle to nothing or the support ends.
  void add_integral_beyond(double inside, double step) {
    constexpr int most_pieces = 100;
    double piece = 0;
    for (int pieces = 0; pieces < most_pieces && total_.value < endless; ++pieces, step *= 4) {
      const double outside = inside + step;
      if (!std::isfinite(outside)) break;
      if (density_at(outside) == 0) return add_integral_to_edge(inside, outside);
      const double last = std::exchange(piece, add_integral(inside, outside));
      if (piece < std::min(last, negligible)) break;
      inside = outside;
    }
    total_.error += piece;
  }

  void add_integral_to_edge(double start, double outside) {
    double inside = start;
    for (double middle = 0; (middle = std::midpoint(inside, outside)) != inside && middle != outside;)
      (density_at(middle) > 0 ? inside : outside) = middle;
    add_integral(start, inside);
    // Numbers can't resolve the last gap g. A density like x^(a - 1) has f g / a there; a is taken as 0.01.
    total_.error += 100 * std::abs(outside - inside) * density_at(inside);
  }

  const Likelihood& likelihood_;
  const BaseMeasure& measure_;
  Observation row_;
  std::vector<const double*> columns_;
  double lowest_;
  boost::math::quadrature::tanh_sinh<double> rule_{7};  // refinements
  TotalProbability total_;
};

LINDLEY_INLINE TotalProbability total_probability(const Likelihood& likelihood, const BaseMeasure& measure,
                                                  const Observation& row, Predictors predictors,
                                                  std::span<const double> landmarks, double lowest) {
  ProbabilityAdder adder(likelihood, measure, row, predictors, lowest);
  return measure.discrete ? adder.sum(landmarks) : adder.integrate(landmarks);
}

}  // namespace lindley::detail
