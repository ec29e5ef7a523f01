// A continuous distribution, tabulated from nothing but its log density. The response is a function of x,
//   centre + scale sinh(x),   lower + scale exp(x),   upper - scale exp(-x),   lower + width inv_logit(x),
// by which ends it has, so a density that follows a power towards an end falls exponentially in x. Panels of
// x are halved until a polynomial fits each. Errors count against the mass found so far, and neighbouring
// panels share a point, so the halving closes in on a peak however narrow. Boost's rules take one point at a
// time, and give no CDF.
#pragma once

#include <algorithm>
#include <cmath>
#include <concepts>
#include <numeric>
#include <span>
#include <utility>
#include <vector>

#include "lindley/detail/family/chebyshev_panel.hpp"
#include "lindley/detail/family/summed_distribution.hpp"
#include "lindley/detail/simd/lane_special.hpp"
#include "lindley/family/data_scale.hpp"

namespace lindley::detail {

class ResponseMap {
 public:
  ResponseMap(Support support, DataScale guess)
      : lower_(support.lower), upper_(support.upper), centre_(guess.centre), scale_(guess.spread) {
    if (has_end(-1) || has_end(1)) scale_ += std::abs(centre_ - (has_end(-1) ? lower_ : upper_));
    if (has_end(-1) && has_end(1)) scale_ = upper_ - lower_;
  }

  [[nodiscard]] bool has_end(double side) const { return std::isfinite(side < 0 ? lower_ : upper_); }

  // How far x can go before the response overflows when squared, or loses its distance from the end.
  [[nodiscard]] double reach(double side) const {
    if (!has_end(side)) return 256;
    return std::clamp(std::log(1e8 * scale_ / std::abs(side < 0 ? lower_ : upper_)), 8.0, 512.0);
  }

  [[nodiscard]] WithSlope<Lanes> response_at(Lanes x) const {
    if (has_end(-1) && has_end(1)) {
      const Tails tails = logistic_tails(x);
      return {select(x < 0, lower_ + scale_ * tails.lower, upper_ - scale_ * tails.upper),
              scale_ * tails.density};
    }
    const Lanes growth = exp(x), rising = scale_ * growth, falling = scale_ / growth;
    if (has_end(-1)) return {lower_ + rising, rising};
    if (has_end(1)) return {upper_ - falling, falling};
    return {centre_ + 0.5 * (rising - falling), 0.5 * (rising + falling)};
  }

  // Rounding must not give an end, which is no response.
  [[nodiscard]] double inner_response_at(double x) const {
    return std::clamp(response_at(x).value[0], std::nextafter(lower_, upper_),
                      std::nextafter(upper_, lower_));
  }

  [[nodiscard]] double x_of(double response) const {
    if (response <= lower_ || response >= upper_) return response <= lower_ ? -infinity : infinity;
    if (!has_end(-1) && !has_end(1)) return std::asinh((response - centre_) / scale_);
    return std::log(has_end(-1) ? response - lower_ : scale_) -
           std::log(has_end(1) ? upper_ - response : scale_);
  }

 private:
  double lower_, upper_, centre_, scale_;
};

class IntegratedDistribution {
 public:
  // `point_masses` are sorted. The functions must outlive this.
  IntegratedDistribution(const LogDensities& log_densities, Support support, DataScale guess,
                         std::span<const double> point_masses)
      : log_densities_(log_densities), map_(support, guess), points_(point_masses) {
    if (!points_.empty()) masses_ = mapped(log_densities(points_), [](double x) { return std::exp(x); });
    panels_ = {{-1, 0}, {0, 1}};
    for (const double side : {-1, 1}) {
      for (int i = map_.has_end(side) ? 5 : 3; i > 0; --i) extend(side);
    }
    resolve(false);
    // What is missing may lie in a second, narrow peak.
    for (int attempt = 0; attempt < 5 && total() < 1 - 1e-6 && panels_.size() < most_panels; ++attempt) {
      halve([](const Panel& /*panel*/) { return true; });
      for (const double side : {-1, 1}) extend(side);
      resolve(false);
    }
  }

  // The rest is of use only if this is about one.
  [[nodiscard]] double total() const { return std::accumulate(masses_.begin(), masses_.end(), area_); }

  [[nodiscard]] double cdf(double response) const {
    if (std::isnan(response)) return response;
    double result = area_below(map_.x_of(response));
    for (std::size_t i = 0; i < points_.size() && points_[i] <= response; ++i) result += masses_[i];
    return std::clamp(result / total(), 0.0, 1.0);
  }

  [[nodiscard]] double quantile(double probability) const {
    double area = probability * total();
    for (std::size_t i = 0; i < points_.size(); ++i) {
      const double before = area_below(map_.x_of(points_[i]));
      if (area <= before) break;
      if ((area -= masses_[i]) <= before) return points_[i];
    }
    return map_.inner_response_at(x_with_area(area));
  }

  // Infinite or NaN if a tail is too heavy to have one. It looks further into the tails first.
  [[nodiscard]] double mean() {
    resolve(true);
    double sum = std::inner_product(masses_.begin(), masses_.end(), points_.begin(), 0.0), size = 0;
    for (const Panel& panel : panels_) {
      for (int j = 0; j < ChebyshevRule::size; ++j) {
        const double term = panel.half() * rule_.weights[j] * panel.heights[j] * panel.responses[j];
        sum += term;
        size += std::abs(term);
      }
    }
    for (const double side : {-1, 1}) {
      const Panel& panel = outermost(side);
      const double response = panel.responses[point_from(side, 0)];
      sum += response * (side < 0 ? low_ : high_).area;
      if (!map_.has_end(side) && std::abs(response) * panel.heights[point_from(side, 0)] > 1e-7 * size)
        sum += side * infinity;
    }
    return sum / total();
  }

 private:
  static constexpr std::size_t most_panels = 1000;
  static constexpr int most_rounds = 80;
  static constexpr double tolerance = 1e-8, negligible = 1e-11;

  struct Panel {
    double from, to;
    bool is_known = false;
    ChebyshevRule::Values responses{}, logs{}, heights{};  // the last two of the density of x
    double below = 0;                                      // the area

    [[nodiscard]] double half() const { return (to - from) / 2; }
    [[nodiscard]] Lanes x_at(Lanes t) const { return from + half() * (1 + t); }
  };

  // Beyond the outermost panel.
  struct Tail {
    double area = 0, rate = 1;
  };

  [[nodiscard]] const Panel& outermost(double side) const {
    return side < 0 ? panels_.front() : panels_.back();
  }
  [[nodiscard]] double edge(double side) const {
    return side < 0 ? -panels_.front().from : panels_.back().to;
  }
  static int point_from(double side, int steps) { return side < 0 ? steps : ChebyshevRule::size - 1 - steps; }

  void extend(double side) {
    const double near = edge(side), far = std::min(2 * near, map_.reach(side));
    if (far <= near) return;
    panels_.insert(side < 0 ? panels_.begin() : panels_.end(),
                   side < 0 ? Panel{-far, -near} : Panel{near, far});
  }

  template <std::predicate<const Panel&> Test>
  void halve(const Test& test) {
    std::vector<Panel> result;
    result.reserve(2 * panels_.size());
    for (const Panel& panel : panels_) {
      const double middle = panel.from + panel.half();
      if (middle > panel.from && middle < panel.to && test(panel)) {
        result.push_back({panel.from, middle});
        result.push_back({middle, panel.to});
      } else {
        result.push_back(panel);
      }
    }
    panels_ = std::move(result);
  }

  void evaluate_new_panels() {
    std::vector<double> responses;
    for (Panel& panel : panels_) {
      if (panel.is_known) continue;
      for (int j = 0; j < ChebyshevRule::size; j += lane_count) {
        const auto [response, slope] = map_.response_at(panel.x_at(Lanes::load(&rule_.points[j])));
        response.store(&panel.responses[j]);
        log(slope).store(&panel.logs[j]);
      }
      append_all(responses, panel.responses);
    }
    if (responses.empty()) return;
    for (const double point : points_)
      std::ranges::replace(responses, point, std::nextafter(point, infinity));
    const std::vector<double> found = log_densities_(responses);
    auto next = found.begin();
    for (Panel& panel : panels_) {
      if (std::exchange(panel.is_known, true)) continue;
      for (double& value : panel.logs) value += *next++;
    }
  }

  // Sets the heights to the density over e^level, perhaps weighted by the response's size, and gives their
  // area.
  double set_heights(double level, bool by_size) {
    double area = 0;
    for (Panel& panel : panels_) {
      for (int j = 0; j < ChebyshevRule::size; j += lane_count)
        exp(log_height(panel, j, by_size) - level).store(&panel.heights[j]);
      panel.below = area;
      area += panel.half() * ChebyshevRule::dot(rule_.weights, panel.heights);
    }
    return area;
  }

  [[nodiscard]] Lanes log_height(const Panel& panel, int first, bool by_size) const {
    const Lanes result = Lanes::load(&panel.logs[first]);
    if (!by_size || map_.has_end(panel.from)) return result;
    return result + abs(panel.x_at(Lanes::load(&rule_.points[first])));
  }

  [[nodiscard]] double highest_log_height(bool by_size) const {
    Lanes highest = -infinity;
    for (const Panel& panel : panels_) {
      for (int j = 0; j < ChebyshevRule::size; j += lane_count)
        highest = max(highest, log_height(panel, j, by_size));
    }
    double result = -infinity;
    for (int lane = 0; lane < lane_count; ++lane) result = std::max(result, highest[lane]);
    return result;
  }

  void resolve(bool by_size) {
    evaluate_new_panels();
    for (int round = 0; round < most_rounds && panels_.size() < most_panels; ++round) {
      const double level = highest_log_height(by_size);
      if (!std::isfinite(level)) break;
      const double area = set_heights(level, by_size);
      const std::size_t before = panels_.size();
      for (const double side : {-1, 1}) {
        if (outermost(side).heights[point_from(side, 0)] > negligible * area) extend(side);
      }
      halve([&](const Panel& panel) { return panel.half() * rule_.error(panel.heights) > tolerance * area; });
      if (panels_.size() == before) break;
      evaluate_new_panels();
    }
    area_ = set_heights(0, false);
    low_ = tail(-1);
    high_ = tail(1);
    area_ += low_.area + high_.area;
  }

  [[nodiscard]] Tail tail(double side) const {
    const Panel& panel = outermost(side);
    const int end = point_from(side, 0), inner = point_from(side, 3);
    if (edge(side) < map_.reach(side) || panel.heights[end] <= negligible) return {};
    const double rate = (panel.logs[inner] - panel.logs[end]) /
                        (panel.half() * std::abs(rule_.points[inner] - rule_.points[end]));
    return {rate > 0 ? panel.heights[end] / rate : infinity, rate};
  }

  [[nodiscard]] double area_below(double x) const {
    if (x <= -edge(-1)) return low_.area * std::exp(low_.rate * (x + edge(-1)));
    if (x >= edge(1)) return area_ - high_.area * std::exp(high_.rate * (edge(1) - x));
    const Panel& panel = *std::ranges::lower_bound(panels_, x, {}, &Panel::to);
    return low_.area + panel.below +
           panel.half() * ChebyshevIntegral(panel.heights).up_to((x - panel.from) / panel.half() - 1);
  }

  [[nodiscard]] double x_with_area(double area) const {
    if (area < low_.area) return std::log(area / low_.area) / low_.rate - edge(-1);
    if (high_.area > 0 && area_ - area < high_.area)
      return edge(1) - std::log(std::max(area_ - area, 0.0) / high_.area) / high_.rate;
    area -= low_.area;
    const Panel& panel = *(std::ranges::upper_bound(panels_, area, {}, &Panel::below) - 1);
    return panel.x_at(ChebyshevIntegral(panel.heights).point_of((area - panel.below) / panel.half()))[0];
  }

  const ChebyshevRule& rule_ = ChebyshevRule::get();
  const LogDensities& log_densities_;
  ResponseMap map_;
  std::span<const double> points_;
  std::vector<double> masses_;  // of those
  std::vector<Panel> panels_;   // in order, with an edge at zero
  Tail low_, high_;
  double area_ = 0;  // without the point masses
};

}  // namespace lindley::detail
