// One number that describes a set of responses, real or simulated.
#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "lindley/draws/statistics.hpp"
#include "lindley/model/model.hpp"

namespace lindley {

// It may be called from several threads at once.
struct Statistic {
  using Values = std::span<const double>;
  enum class Units { other, response, share };

  std::string name;
  std::function<double(Values y, Values trials)> of;
  Units units = Units::other;

  // "mean", "sd", "median", "min", "max", "quantile(0.9)", "circular_mean", "circular_sd", "proportion" (of
  // successes among all trials), or an expression in `y` and `trials` that gives one number: "mean(y < 200)".
  LINDLEY_INLINE Statistic(const std::string& text);
  Statistic(const char* text) : Statistic(std::string(text)) {}
  LINDLEY_INLINE Statistic(std::string label, std::function<double(Values y)> function);
};

LINDLEY_INLINE Statistic share_outside(Interval range);

// The shares of responses at the two ends of the family's scale: an ordered beta's bounds, the first and last
// category, or no successes and all.
LINDLEY_INLINE std::vector<Statistic> scale_ends(const AnyModel& model);

// The share of responses in each category, named as in "share(often)".
LINDLEY_INLINE std::vector<Statistic> category_shares(const AnyModel& model);

}  // namespace lindley

#ifndef LINDLEY_PRECOMPILED
#include "lindley/predict/statistic.ipp"
#endif
