// The accumulators that can race: each is the distribution of one finishing time, given a rate.
#pragma once

#include <array>
#include <concepts>
#include <string_view>
#include <vector>

#include "lindley/detail/family/decision_likelihood.hpp"
#include "lindley/detail/family/wald.hpp"
#include "lindley/family/data_scale.hpp"

namespace lindley::detail {

// A logarithm with its partials: by the rate on its link scale, by the log of the time, and by the logs of
// the parameters that all accumulators share.
template <int SharedCount>
using AccumulatorTerm = Dual<Lanes, 2 + SharedCount>;

// `prepare` and `rate` do the work of a run, from the link scale. An object does that of one time. If there
// is a `log_normaliser(rate)`, it is still to be taken from both the density and the survivor function.
template <class A>
concept Accumulator = requires(const A at, std::array<Lanes, A::shared_count> shared, Lanes x, double number,
                               Predictors predictors, Rng rng) {
  { A::rate_scale(number) } -> std::same_as<DataScale>;
  { A::shared_parameters(number) } -> std::same_as<std::vector<FamilyParameter>>;
  A(A::prepare(shared), x);
  { at.log_density(A::rate(x)) } -> std::same_as<AccumulatorTerm<A::shared_count>>;
  { at.log_survivor(A::rate(x)) } -> std::same_as<AccumulatorTerm<A::shared_count>>;
  { A::draw(number, predictors, rng) } -> std::same_as<double>;
};

// z = log(rate t) / sigma is standard normal.
class LogNormalAccumulator {
 public:
  static constexpr std::string_view name = "lognormal_race";
  static constexpr Link rate_link = Link::log;
  static constexpr int shared_count = 1;
  using Term = AccumulatorTerm<shared_count>;
  struct Shared {
    Lanes log_sigma, inverse_sigma;
  };

  static DataScale rate_scale(double log_time) { return {-log_time - 0.3, 0.5}; }
  static std::vector<FamilyParameter> shared_parameters(double /*log_time*/) {
    return {accumulation_parameter("sigma", -0.5)};
  }

  LINDLEY_HOT static Shared prepare(const std::array<Lanes, 1>& logs) { return {logs[0], exp(-logs[0])}; }
  LINDLEY_HOT static Lanes rate(Lanes log_rate) { return log_rate; }
  LINDLEY_HOT LogNormalAccumulator(const Shared& shared, Lanes time)
      : shared_(shared), log_time_(log(time)) {}

  [[nodiscard]] LINDLEY_HOT Term log_density(Lanes log_rate) const {
    const Lanes z = (log_rate + log_time_) * shared_.inverse_sigma, slope = -z * shared_.inverse_sigma;
    Term result = -0.5 * z * z - log_time_ - shared_.log_sigma - log_sqrt_two_pi;
    result.partials = {slope, slope - 1, z * z - 1};
    return result;
  }

  [[nodiscard]] LINDLEY_HOT Term log_survivor(Lanes log_rate) const {
    const Lanes z = (log_rate + log_time_) * shared_.inverse_sigma;
    const auto [value, slope] = normal_log_tails(z).upper;
    Term result = value;
    result.partials = {slope * shared_.inverse_sigma, slope * shared_.inverse_sigma, -slope * z};
    return result;
  }

  static double draw(double log_rate, Predictors logs, Rng& rng) {
    return exp(exp(logs[0]) * rng.normal() - log_rate);
  }

 private:
  Shared shared_;
  Lanes log_time_;
};

// A Brownian motion with a positive drift, and a threshold at the distance bs.
class WaldAccumulator {
 public:
  static constexpr std::string_view name = "racing_diffusion";
  static constexpr Link rate_link = Link::log;
  static constexpr int shared_count = 1;
  using Term = AccumulatorTerm<shared_count>;
  using Shared = Lanes;

  static DataScale rate_scale(double log_time) { return {0.2 - log_time / 2, 0.4}; }
  static std::vector<FamilyParameter> shared_parameters(double log_time) {
    return {accumulation_parameter("bs", 0.5 + log_time / 2)};
  }

  LINDLEY_HOT static Shared prepare(const std::array<Lanes, 1>& logs) { return exp(logs[0]); }
  LINDLEY_HOT static Lanes rate(Lanes log_drift) { return exp(log_drift); }
  LINDLEY_HOT WaldAccumulator(Shared threshold, Lanes time)
      : time_(time), root_time_(sqrt(time)), distance_(threshold / root_time_) {}

  [[nodiscard]] LINDLEY_HOT Term log_density(Lanes v) const {
    const Lanes drift = v * root_time_, p = drift - distance_;
    Term result = log(distance_ / time_) - 0.5 * p * p - log_sqrt_two_pi;
    result.partials = {-p * drift, -1.5 - 0.5 * p * (drift + distance_), 1 + p * distance_};
    return result;
  }

  [[nodiscard]] LINDLEY_HOT Term log_survivor(Lanes v) const {
    return wald_log_survivor(v * root_time_, distance_);
  }

  static double draw(double log_drift, Predictors logs, Rng& rng) {
    return draw_wald(exp(log_drift), exp(logs[0]), rng);
  }

 private:
  Lanes time_, root_time_, distance_;
};

// Evidence starts uniformly between 0 and A, and rises to A + B at a speed x that is normal(v, 1) and
// positive. To arrive at time t takes a speed from x1 = B / t to x2 = x1 + h, where h = A / t. So, times
// Phi(v),
//   density  = integral from x1 to x2 of x phi(x - v) / A,
//   survivor = integral from 0 to x1 of phi(x - v)  +  integral from x1 to x2 of (x2 - x) phi(x - v) / h.
// Unlike those of the usual closed forms, all these terms are positive, so nothing cancels in the tails.
class BallisticAccumulator {
 public:
  static constexpr std::string_view name = "lba";
  static constexpr Link rate_link = Link::identity;
  static constexpr int shared_count = 2;
  using Term = AccumulatorTerm<shared_count>;
  struct Shared {
    Lanes log_start, start, gap;
  };

  static DataScale rate_scale(double /*log_time*/) { return {2, 0.8}; }
  static std::vector<FamilyParameter> shared_parameters(double log_time) {
    return {accumulation_parameter("start", 0.4 + log_time), accumulation_parameter("gap", 0.6 + log_time)};
  }

  LINDLEY_HOT static Shared prepare(const std::array<Lanes, 2>& logs) {
    return {logs[0], exp(logs[0]), exp(logs[1])};
  }
  LINDLEY_HOT static Lanes rate(Lanes v) { return v; }
  static WithSlope<Lanes> log_normaliser(Lanes v) { return normal_log_tails(v).lower; }
  LINDLEY_HOT BallisticAccumulator(const Shared& shared, Lanes time)
      : log_start_(shared.log_start), x1_(shared.gap / time), h_(shared.start / time) {}

  [[nodiscard]] LINDLEY_HOT Term log_density(Lanes v) const {
    const NormalInterval range = normal_interval(x1_ - v, h_);
    const Lanes integral = x1_ * range.mass + range.from_start, inverse = 1 / integral;
    // The integrand at x2 less that at x1, in a form that stays accurate as they meet.
    const Lanes change = h_ * range.at_end - x1_ * ((x1_ - v) * range.mass + range.from_start);
    const Lanes by_start = h_ * (x1_ + h_) * range.at_end * inverse, by_gap = x1_ * change * inverse;
    Term result = range.log_scale + log(integral) - log_start_;
    result.partials = {(range.mass - change) * inverse, -by_start - by_gap, by_start - 1, by_gap};
    return result;
  }

  [[nodiscard]] LINDLEY_HOT Term log_survivor(Lanes v) const {
    const NormalInterval slow = normal_interval(-v, x1_), range = normal_interval(x1_ - v, h_);
    const Lanes lead = slow.log_scale - range.log_scale, lesser = exp(-abs(lead));
    const Lanes slow_unit = select(lead > 0, 1, lesser), range_unit = select(lead > 0, lesser, 1) / h_;
    const Lanes total = slow_unit * slow.mass + range_unit * range.to_end, inverse = 1 / total;
    const Lanes by_start = range_unit * range.from_start * inverse;
    const Lanes by_gap = x1_ * range_unit * range.mass * inverse;
    Term result = at_least(slow.log_scale, range.log_scale) + log(total);
    result.partials = {(slow_unit * slow.at_start - range_unit * range.mass) * inverse, -by_start - by_gap,
                       by_start, by_gap};
    return result;
  }

  static double draw(double v, Predictors logs, Rng& rng) {
    const double distance = exp(logs[1]) + exp(logs[0]) * rng.uniform();
    return distance / draw_speed(v, rng);
  }

 private:
  // Where few normal draws would be positive, the proposal is exponential (Robert 1995).
  static double draw_speed(double v, Rng& rng) {
    while (v > 0) {
      if (const double speed = v + rng.normal(); speed > 0) return speed;
    }
    const double mean = 2 / (std::hypot(v, 2.0) - v);
    while (true) {
      const double speed = mean * rng.exponential();
      if (!(square(speed - mean) > 2 * rng.exponential())) return speed;
    }
  }

  Lanes log_start_, x1_, h_;
};

}  // namespace lindley::detail
