// Rough starts for the search for a model's modes, and the way from each to its optimum.
#pragma once

#include <vector>

#include "lindley/detail/engine/population/population.hpp"
#include "lindley/sampler/target.hpp"

namespace lindley::detail {

LINDLEY_INLINE int usual_starts_of(const AnyModel& model);

// A prior at odds with the data gives two modes: the coefficient near the data, or near the prior with a
// large SD or sigma to make up for it. So the first starts are the best guess; large SDs; small SDs; and the
// priors' centres with a large sigma. The others are random.
inline constexpr int start_with_large_sds = 1, starts_of_a_dear_curve = 12;
LINDLEY_INLINE Vector rough_coordinates(const Population& population, int number, Rng& rng);

// A curve often looks the same with the signs of some parameters turned, or with two swapped, however far
// that is from their priors. For each parameter, one start turns its sign, one turns all the others', and one
// turns its own and draws the others afresh. For each pair, one swaps their intercepts.
LINDLEY_INLINE std::vector<Vector> mirror_images(const Population& population, const Vector& known, Rng& rng);

// The optimum of the population's coordinates, with the effects as good as integrated out. With `explores`,
// the levels look for their best modes while the SDs are still those of the start.
LINDLEY_INLINE Optimum settle(Target& target, const Population& population, Vector position, bool explores);

// Where the conflict is too weak for a second mode, it leaves a shoulder: a long level stretch of an SD,
// along which a coefficient gives way to its prior. This is the best point with the SDs midway between those
// of the mode and of a start with large ones.
LINDLEY_INLINE Optimum find_shoulder(Target& target, const Population& population, const Optimum& mode,
                                     Vector large);

}  // namespace lindley::detail

#ifndef LINDLEY_PRECOMPILED
#include "lindley/detail/engine/start.ipp"
#endif
