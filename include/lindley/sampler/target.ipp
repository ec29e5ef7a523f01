#pragma once

#include "lindley/sampler/target.hpp"

#include <algorithm>
#include <cmath>

#include "lindley/core/text.hpp"

namespace lindley {

LINDLEY_INLINE Vector Target::start(Rng& rng, int attempt) {
  // After failures, narrower and wider ranges take turns.
  const double radius = attempt < 10 ? 2 : std::ldexp(2.0, attempt % 9 - 5);
  Vector position(dimension());
  for (Index i = 0; i < position.size(); ++i) position[i] = radius * (2 * rng.uniform() - 1);
  return position;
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
