#pragma once

#include "lindley/core/random.hpp"

#include <boost/random/binomial_distribution.hpp>
#include <boost/random/exponential_distribution.hpp>
#include <boost/random/gamma_distribution.hpp>
#include <boost/random/normal_distribution.hpp>
#include <boost/random/poisson_distribution.hpp>
#include <boost/random/uniform_int_distribution.hpp>

#include <cmath>

namespace lindley {
namespace detail {

// One step of SplitMix64, which spreads neighbouring seeds over the whole state space.
inline std::uint64_t split_mix(std::uint64_t& counter) {
  std::uint64_t z = counter += 0x9e3779b97f4a7c15U;
  z = (z ^ (z >> 30)) * 0xbf58476d1ce4e5b9U;
  z = (z ^ (z >> 27)) * 0x94d049bb133111ebU;
  return z ^ (z >> 31);
}

// Above this mean, counts overflow an integer and their normal limit is exact to a double's precision.
inline constexpr double largest_count = 1e15;

}  // namespace detail

LINDLEY_INLINE Rng::Rng(std::uint64_t seed) {
  for (std::uint64_t& word : state_) word = detail::split_mix(seed);
}

LINDLEY_INLINE Rng Rng::stream(std::uint64_t index) const {
  State mixed = state_;
  for (std::uint64_t& word : mixed) {
    index = detail::split_mix(index) ^ word;
    word = detail::split_mix(index);
  }
  return Rng(mixed);
}

LINDLEY_INLINE Index Rng::below(Index count) {
  return boost::random::uniform_int_distribution<Index>(0, count - 1)(*this);
}

LINDLEY_INLINE double Rng::normal() { return boost::random::normal_distribution<double>()(*this); }

LINDLEY_INLINE double Rng::exponential() { return boost::random::exponential_distribution<double>()(*this); }

LINDLEY_INLINE double Rng::gamma(double shape) {
  if (!(shape > 0 && shape < infinity)) return shape;  // Boost would loop for ever
  return boost::random::gamma_distribution<double>(shape)(*this);
}

LINDLEY_INLINE double Rng::beta(double a, double b) {
  // In logs, because gamma draws of small shape underflow.
  const auto log_gamma_draw = [this](double shape) {
    const double boosted = std::log(gamma(shape + 1));
    return boosted - exponential() / shape;
  };
  const double log_first = log_gamma_draw(a);
  return 1 / (1 + std::exp(log_gamma_draw(b) - log_first));
}

LINDLEY_INLINE double Rng::student_t(double degrees) {
  const double numerator = normal();
  return numerator / std::sqrt(2 * gamma(degrees / 2) / degrees);
}

LINDLEY_INLINE double Rng::binomial(double trials, double probability) {
  if (!(probability >= 0 && probability <= 1)) return not_a_number;
  if (trials == 1) return uniform() < probability ? 1 : 0;
  const boost::random::binomial_distribution<std::int64_t> count(static_cast<std::int64_t>(trials),
                                                                 probability);
  return static_cast<double>(count(*this));
}

LINDLEY_INLINE double Rng::poisson(double mean) {
  if (mean == 0) return 0;
  if (!(mean > 0 && mean < detail::largest_count)) return std::round(mean + std::sqrt(mean) * normal());
  return static_cast<double>(boost::random::poisson_distribution<std::int64_t>(mean)(*this));
}

}  // namespace lindley
