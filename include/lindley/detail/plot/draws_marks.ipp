#pragma once

#include "lindley/detail/plot/draws_marks.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace lindley::detail {

LINDLEY_INLINE DensityCurve density_to_draw(QuantityView x, bool log) {
  const auto values = x.values();
  if (log) {
    Vector logs = values;
    for (double& value : logs) value = std::log(value);
    DensityCurve curve = density_to_draw(logs);
    for (double& value : curve.x) value = std::exp(value);
    return curve;
  }
  const auto [lowest, highest] = std::minmax_element(values.data(), values.data() + values.size());
  if (!values.allFinite() || !(*highest - *lowest > 1e-12 * std::abs(*highest))) return {};
  return kernel_density(x, {.lower = *lowest, .upper = *highest, .adjust = 1.2}, 200);
}

LINDLEY_INLINE bool suits_log_axis(QuantityView x) {
  return (x.values().array() > 0).all() && quantile(x, 0.975) > 10 * quantile(x, 0.5);
}

LINDLEY_INLINE Mark density_mark(const Quantity& x, std::string series, bool log) {
  require_finite_draws(x);
  const DensityCurve curve = density_to_draw(x, log);
  if (curve.x.size() == 0) {
    return {.kind = Mark::Kind::rule,
            .name = "constant",
            .series = std::move(series),
            .data = {{.x = x.values[0]}}};
  }
  return {.name = "density", .series = std::move(series), .data = data_along(curve.x, curve.density)};
}

LINDLEY_INLINE Mark shading_under(const Mark& density, Interval stretch, std::string name,
                                  std::string series) {
  Mark band{.kind = Mark::Kind::band, .name = std::move(name), .series = std::move(series)};
  for (std::size_t i = 1; i < density.data.size(); ++i) {
    const Datum& from = density.data[i - 1];
    const Datum& to = density.data[i];
    if (to.x <= stretch.lower || from.x >= stretch.upper) continue;
    const auto add = [&](double x) {
      band.data.push_back(
          {.x = x, .lower = 0, .upper = std::lerp(from.y, to.y, (x - from.x) / (to.x - from.x))});
    };
    if (band.data.empty()) add(std::max(from.x, stretch.lower));
    add(std::min(to.x, stretch.upper));
  }
  return band;
}

LINDLEY_INLINE Interval body_of_draws(QuantityView x) {
  const SortedDraws sorted(x);
  const Interval most = sorted.equal_tailed_interval(0.998);
  const Interval half = sorted.equal_tailed_interval(0.5);
  const double reach = half.width() > 0 ? 5 * half.width() : infinity;
  return {std::max(most.lower, half.lower - reach), std::min(most.upper, half.upper + reach)};
}

LINDLEY_INLINE Axis density_axis() { return {.title = "Density", .from_zero = true, .ticks = false}; }

LINDLEY_INLINE Mark violin_mark(QuantityView y, double x, std::string series, bool log) {
  const DensityCurve curve = density_to_draw(y, log);
  Mark mark{.kind = Mark::Kind::violin, .name = "density", .series = std::move(series)};
  for (Index i = 0; i < curve.x.size(); ++i)
    mark.data.push_back({.x = x, .y = curve.x[i], .weight = curve.density[i]});
  return mark;
}

LINDLEY_INLINE Datum median_and_interval(QuantityView y, double x, double level) {
  const SortedDraws sorted(y);
  const Interval interval = sorted.equal_tailed_interval(level);
  return {.x = x, .y = sorted.median(), .lower = interval.lower, .upper = interval.upper};
}

LINDLEY_INLINE Datum transposed(Datum datum) {
  std::swap(datum.x, datum.y);
  return datum;
}

LINDLEY_INLINE double crowd_opacity(Index count) {
  return std::clamp(3 / std::sqrt(static_cast<double>(count)), 0.1, 0.8);
}

LINDLEY_INLINE double crowd_size(Index count) {
  return std::clamp(4.5 / std::sqrt(static_cast<double>(count)), 0.4, 1.0);
}

}  // namespace lindley::detail
