#pragma once

#include "lindley/sampler/target.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <string>
#include <utility>

#include "lindley/core/error.hpp"
#include "lindley/detail/text/text.hpp"

namespace lindley {

LINDLEY_INLINE bool detail::borrows_from_best(const Target& target, int number) {
  return number >= target.usual_starts() && number % 2 == 1;
}

LINDLEY_INLINE void detail::borrow_from_best(const Target& target, int number, const Vector& best,
                                             Vector& start, Rng& rng) {
  if (!borrows_from_best(target, number) || best.size() == 0) return;
  for (Index i = 0; i < target.dense_dimension(); ++i) {
    if (rng.uniform() < 0.5) start[i] = best[i];
  }
}

// In few dimensions a start takes few gradients.
LINDLEY_INLINE int Target::usual_starts() const {
  return static_cast<int>(std::clamp<Index>(600 / (dimension() + 2), 16, 100));
}

LINDLEY_INLINE Vector Target::rough_start(int number, Rng& rng) {
  // Nothing tells a density's units, so narrower and wider ranges take turns. Parameters often share their
  // units, so some starts have all of them near one value.
  constexpr std::array radii{2.0, 0.5, 6.0, 2.0, 20.0, 10.0, 100.0};
  const double radius = radii[number % radii.size()];
  const double shared = number % 3 == 2 ? radius * (2 * rng.uniform() - 1) : 0;
  Vector position(dimension());
  for (double& coordinate : position)
    coordinate = shared + (shared == 0 ? radius : radius / 10) * (2 * rng.uniform() - 1);
  return position;
}

LINDLEY_INLINE detail::Optimum Target::seek_optimum(int number, const Vector& best, Rng& rng) {
  Vector position = rough_start(number, rng);
  if (position.size() != dimension()) {
    throw Error("the start has " + std::to_string(position.size()) + " values, but the dimension is " +
                std::to_string(dimension()));
  }
  detail::borrow_from_best(*this, number, best, position, rng);
  return seek_from(std::move(position));
}

LINDLEY_INLINE detail::Optimum Target::seek_from(Vector position) {
  return detail::optimise(*this, std::move(position), {.iterations = 200, .restarts = 4});
}

LINDLEY_INLINE Vector Target::start(const detail::Optimum& mode, bool /*takes_users_start*/, Rng& rng) {
  return detail::disperse(*this, mode.position, rng);
}

LINDLEY_INLINE std::unique_ptr<Target> Target::twin() const {
  throw Error("a target that learns its coordinates needs a twin for each of its modes");
}

LINDLEY_INLINE std::string Target::explain_failure(const Vector& position) {
  Vector gradient = Vector::Zero(dimension());
  const double value = log_density(position, gradient);
  if (!std::isfinite(value)) return "the log density is " + detail::rounded_text(value);
  for (Index i = 0; i < gradient.size(); ++i) {
    if (!std::isfinite(gradient[i])) {
      return "element " + std::to_string(i + 1) + " of the gradient is " + detail::rounded_text(gradient[i]);
    }
  }
  return "the log density gives different results at the same position";
}

LINDLEY_INLINE Index Target::usual_warmup() const {
  return learns() ? 300 : std::clamp<Index>(100 + 2 * dimension(), 150, 300);
}

LINDLEY_INLINE void Target::record(const Vector& position, Rng& /*rng*/, std::span<double> values) {
  std::copy_n(position.data(), position.size(), values.begin());
}

}  // namespace lindley
