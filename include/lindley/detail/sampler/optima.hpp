// Finds a target's distinct optima, from many starts.
#pragma once

#include <vector>

#include "lindley/core/stop.hpp"
#include "lindley/detail/sampler/ellipsoid.hpp"
#include "lindley/sampler/target.hpp"

namespace lindley::detail {

struct Mode {
  Optimum optimum{};             // or a draw from the mode, where the optimum says little about it
  std::vector<double> learnt{};  // the target's coordinates there
  Ellipsoid ellipsoid{};         // these two only once it is weighed
  double log_mass = 0;
  int arrivals = 0;  // of independent starts
};

struct Optima {
  std::vector<Mode> found{};     // the highest first
  bool has_singularity = false;  // where the density rises without bound, as in a funnel's neck
  bool is_complete = true;       // false if the starts ran out while higher optima still turned up
};

// A mode whose log mass is this far below another's does not matter.
inline constexpr double negligible_log_mass = 9;

LINDLEY_INLINE Optima find_optima(Target& target, Rng& rng, const StopToken& stop);

// Laplace's approximation, less the normal's constant. The target must have the mode's coordinates.
LINDLEY_INLINE void weigh_by_curvature(Target& target, Mode& mode);

// How the error of a log density grows with the coordinates that are only roughly integrated out.
LINDLEY_INLINE double roughness_of(const Target& target);

}  // namespace lindley::detail

#ifndef LINDLEY_PRECOMPILED
#include "lindley/detail/sampler/optima.ipp"
#endif
