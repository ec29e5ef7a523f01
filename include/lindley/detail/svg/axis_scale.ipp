#pragma once

#include "lindley/detail/svg/axis_scale.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <string_view>

#include "lindley/detail/text/text.hpp"

namespace lindley::detail {

inline int decimal_exponent(double value) {
  return static_cast<int>(std::floor(std::log10(std::abs(value)) + 1e-9));
}

inline std::string fixed_tick_text(double value, int decimals) {
  std::array<char, 64> buffer{};
  const auto written = std::to_chars(buffer.data(), buffer.data() + buffer.size(), std::abs(value),
                                     std::chars_format::fixed, std::max(decimals, 0));
  return (value < 0 ? "−" : "") + std::string(buffer.data(), written.ptr);
}

inline bool needs_power_of_ten(double magnitude) { return magnitude < -4 || magnitude >= 6; }

// With the digits down to 10^last_digit.
inline std::string tick_text(double value, int last_digit, int magnitude, bool as_power) {
  constexpr std::array<std::string_view, 10> raised{"⁰", "¹", "²", "³", "⁴", "⁵", "⁶", "⁷", "⁸", "⁹"};
  if (value == 0) return "0";
  if (!as_power) return fixed_tick_text(value, -last_digit);
  std::string text = fixed_tick_text(value / power_of_ten(magnitude), magnitude - last_digit);
  text += magnitude < 0 ? "×10⁻" : "×10";
  for (const char digit : std::to_string(std::abs(magnitude))) text += raised[digit - '0'];
  return text;
}

inline std::vector<Tick> linear_ticks(Interval range, double count, bool whole) {
  const double rough = std::max(range.width() / count, whole ? 1.0 : 0.0);
  const double power = power_of_ten(decimal_exponent(rough));
  const double step = power * (rough < 1.42 * power   ? 1
                               : rough < 3.17 * power ? 2
                               : rough < 7.08 * power ? 5
                                                      : 10);
  const double first = std::ceil(range.lower / step - 1e-9);
  const double last = std::floor(range.upper / step + 1e-9);
  const int magnitude = decimal_exponent(step * std::max({std::abs(first), std::abs(last), 1.0}));
  std::vector<Tick> ticks;
  for (int i = 0; first + i <= last; ++i) {
    const double value = (first + i) * step;
    ticks.push_back(
        {value, tick_text(value, decimal_exponent(step), magnitude, needs_power_of_ten(magnitude))});
  }
  return ticks;
}

inline std::vector<Tick> log_ticks(Interval decades, double count) {
  const double room = count / decades.width();  // ticks for each decade
  const bool as_power = needs_power_of_ten(decades.lower) || needs_power_of_ten(decades.upper);
  const int stride = static_cast<int>(std::ceil(0.8 / room));
  const std::vector<double> multiples = room >= 2.5   ? std::vector{1.0, 2.0, 5.0}
                                        : room >= 1.5 ? std::vector{1.0, 3.0}
                                                      : std::vector{1.0};
  std::vector<Tick> ticks;
  for (int exponent = static_cast<int>(std::floor(decades.lower)); exponent <= decades.upper; ++exponent) {
    for (const double multiple : multiples) {
      if (exponent % stride != 0 || !decades.contains(exponent + std::log10(multiple))) continue;
      const double value = multiple * power_of_ten(exponent);
      const std::string text = tick_text(value, exponent, exponent, as_power);
      ticks.push_back({value, text.starts_with("1×") ? text.substr(std::string_view("1×").size()) : text});
    }
  }
  return ticks;
}

LINDLEY_INLINE Interval bar_sides(const Datum& bar) {
  return std::isnan(bar.lower) ? Interval{bar.x - 0.4, bar.x + 0.4} : Interval{bar.lower, bar.upper};
}

LINDLEY_INLINE AxisScale::AxisScale(std::span<const Facet> facets, Axis Facet::*axis)
    : log_((facets[0].*axis).log), whole_((facets[0].*axis).whole) {
  const Axis& stated = facets[0].*axis;
  const bool is_x = axis == &Facet::x;
  if (!stated.levels.empty()) {
    const double end = static_cast<double>(stated.levels.size()) - 0.5;
    range_ = is_x ? Interval{-0.5, end} : Interval{end, -0.5};
    return;
  }
  const auto cover = [&](double value) {
    const double place = linearised(value);
    if (std::abs(place) < 1e300) range_ = {std::fmin(range_.lower, place), std::fmax(range_.upper, place)};
  };
  for (const Facet& facet : facets) {
    for (const Mark& mark : facet.marks) {
      const bool spans_x = mark.horizontal || mark.kind == Mark::Kind::bars;
      for (const Datum& datum : mark.data) {
        cover(is_x ? datum.x : datum.y);
        if (spans_x != is_x) continue;
        const bool is_bar = mark.kind == Mark::Kind::bars;
        cover(is_bar ? bar_sides(datum).lower : datum.lower);
        cover(is_bar ? bar_sides(datum).upper : datum.upper);
      }
    }
  }
  if (stated.from_zero) cover(0);
  const Interval limits{linearised(stated.limits.lower), linearised(stated.limits.upper)};
  if (std::isfinite(limits.lower)) range_ = {limits.lower, std::fmax(range_.upper, limits.lower)};
  if (std::isfinite(limits.upper)) range_ = {std::fmin(range_.lower, limits.upper), limits.upper};
  if (std::isnan(range_.lower)) range_ = {0, 1};

  const double size = std::max(std::abs(range_.lower), std::abs(range_.upper));
  const bool is_one_value = range_.width() <= std::max(1e-12 * size, 1e-300);
  const double padding = !is_one_value ? 0.04 * range_.width() : size > 1e-290 ? 0.1 * size : 1;
  if (!stated.from_zero || range_.lower != 0) range_.lower -= padding;
  range_.upper += padding;
}

LINDLEY_INLINE double AxisScale::linearised(double value) const {
  if (!log_) return value;
  return value <= 0 ? -infinity : std::log10(value);
}

LINDLEY_INLINE double AxisScale::share(double value) const {
  return std::clamp((linearised(value) - range_.lower) / range_.width(), -1e6, 1e6);
}

LINDLEY_INLINE std::vector<Tick> AxisScale::ticks(double count) const {
  if (!log_) return linear_ticks(range_, count, whole_);
  if (range_.width() >= 1) return log_ticks(range_, count);
  return linear_ticks({std::pow(10.0, range_.lower), std::pow(10.0, range_.upper)}, count, whole_);
}

}  // namespace lindley::detail
