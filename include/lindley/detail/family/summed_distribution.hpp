// A distribution of whole numbers, tabulated from nothing but its log probabilities.
#pragma once

#include <algorithm>
#include <cmath>
#include <functional>
#include <iterator>
#include <numeric>
#include <span>
#include <vector>

#include "lindley/detail/lists/lists.hpp"
#include "lindley/family/family.hpp"

namespace lindley::detail {

// One for each response: finite, or minus infinity.
using LogDensities = std::function<std::vector<double>(std::span<const double> responses)>;

class SummedDistribution {
 public:
  // A range about `guess`, or else about the mode, doubles until it holds all the probability.
  SummedDistribution(const LogDensities& log_densities, Support support, double guess) {
    const double lowest = std::ceil(support.lower), highest = std::floor(support.upper);
    if (!(lowest <= highest)) return;
    const auto tabulate = [&](double from, double to) {
      std::vector<double> responses(
          static_cast<std::size_t>(std::min(to, highest) - std::max(from, lowest) + 1));
      std::iota(responses.begin(), responses.end(), std::max(from, lowest));
      first_ = std::min(first_, responses[0]);
      std::vector<double> terms = log_densities(responses);
      for (double& term : terms) total_ += term = std::exp(term);
      return terms;
    };
    guess = std::clamp(std::round(std::clamp(guess, -farthest, farthest)), lowest, highest);
    std::vector<double> terms = tabulate(guess - 24, guess + 24);
    if (total_ < 1e-6) {
      guess = mode_of(log_densities, lowest, highest, guess);
      first_ = infinity;
      total_ = 0;
      terms = tabulate(guess - 24, guess + 24);
    }
    while (!is_complete_ && terms.size() < most_terms && total_ < 2) {
      const auto size = static_cast<double>(terms.size());
      const auto wanted = [&](double outermost) { return total_ < 1 - 1e-6 || outermost * size > 1e-13; };
      const double next = first_ + size;
      const bool lower = first_ > lowest && wanted(terms.front()),
                 higher = next <= highest && wanted(terms.back());
      if (higher) append_all(terms, tabulate(next, next + size));
      if (lower) {
        const std::vector<double> more = tabulate(first_ - size, first_ - 1);
        terms.insert(terms.begin(), more.begin(), more.end());
      }
      is_complete_ = !lower && !higher;
    }
    for (std::size_t i = 0; i < terms.size(); ++i) mean_ += (first_ + static_cast<double>(i)) * terms[i];
    std::partial_sum(terms.begin(), terms.end(), std::back_inserter(at_most_));
  }

  // The rest is of use only if this is about one.
  [[nodiscard]] double total() const { return total_; }
  [[nodiscard]] double mean() const { return is_complete_ ? mean_ / total_ : not_a_number; }

  [[nodiscard]] double cdf(double response) const {
    if (!(response >= first_)) return std::isnan(response) ? response : 0;
    const double place = std::min(response - first_, static_cast<double>(at_most_.size() - 1));
    return at_most_[static_cast<std::size_t>(place)] / at_most_.back();
  }

  [[nodiscard]] double quantile(double probability) const {
    const auto reached = std::ranges::lower_bound(at_most_, probability * at_most_.back());
    return first_ + static_cast<double>(reached - at_most_.begin());
  }

 private:
  static constexpr std::size_t most_terms = 1 << 20;
  static constexpr double farthest = 1e13;

  // From a ladder of ever longer steps, closes in on the most likely of them.
  static double mode_of(const LogDensities& log_densities, double lowest, double highest, double guess) {
    std::vector<double> points{guess};
    for (int power = 0; std::ldexp(1, power) < farthest; ++power) {
      points.push_back(std::max(guess - std::ldexp(1, power), lowest));
      points.push_back(std::min(guess + std::ldexp(1, power), highest));
    }
    std::ranges::sort(points);
    points.erase(std::unique(points.begin(), points.end()), points.end());
    for (;;) {
      const std::vector<double> values = log_densities(points);
      const auto best = static_cast<std::size_t>(std::ranges::max_element(values) - values.begin());
      const double from = points[best > 0 ? best - 1 : 0], to = points[std::min(best + 1, points.size() - 1)];
      if (to - from <= 16) return points[best];
      points.resize(16);
      for (int i = 0; i < 16; ++i) points[i] = std::round(std::lerp(from, to, i / 15.0));
    }
  }

  double first_ = infinity;
  std::vector<double> at_most_;
  double total_ = 0, mean_ = 0;
  bool is_complete_ = false;
};

}  // namespace lindley::detail
