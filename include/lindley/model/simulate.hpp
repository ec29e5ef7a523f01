// Exact draws from a model's prior, and responses simulated from a draw.
#pragma once

#include <cstdint>

#include "lindley/draws/draws.hpp"
#include "lindley/model/model.hpp"

namespace lindley {

struct PriorDrawOptions {
  int draws = 4000;
  std::uint64_t seed = 1;
};

// Independent draws of all the model's variables, with no MCMC. A flat prior is an error.
LINDLEY_INLINE Draws draw_from_prior(const AnyModel& model, const PriorDrawOptions& options = {});

// A response for each of the model's rows, as `with_response` takes them. `draw` holds all its variables.
// Any other of the design's `simulated_columns` follow.
LINDLEY_INLINE Vector simulate_responses(const AnyModel& model, const Vector& draw, Rng& rng);

}  // namespace lindley

#ifndef LINDLEY_PRECOMPILED
#include "lindley/model/simulate.ipp"
#endif
