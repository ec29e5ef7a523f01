// Fits a normal approximation to each level's effects, given all that precedes them in the latent vector.
//
// The latent vector holds the fixed part b, the outer groupings' effects v and the primary effects u. Around
// the centre, the log likelihood has the scores s and an Information. The primary levels take their H and C
// from that as it is. For the outer levels, u is first integrated out under its prior precision P at the
// centre:
//
//     F F' = (H + P)^-1,    G = F'C,    information of (b, v) -= G'G,    s_(b, v) -= C'F F' (s_u - P u).
//
// Among the v that leaves H_v within levels, and a coupling O between them. With F_v F_v' = (H_v + P_v)^-1,
//
//     L L' = I + F_v' O F_v,    M = L^-1,    (H_v + P_v + O)^-1 = F_v M'M F_v'.
//
// The transport works level by level, and knows nothing of O. So the outer scores, and the columns of the
// information with b, are multiplied by  (H_v + P_v) (H_v + P_v + O)^-1,  and M' supplies the correlations.
//
// With many outer effects, O is not formed. A nested level is conditioned on the levels that hold it, and
// slow_directions.hpp finds what matters of the rest.
#pragma once

#include "lindley/detail/engine/population/population.hpp"
#include "lindley/detail/engine/transport/information.hpp"
#include "lindley/detail/engine/transport/mixing.hpp"

namespace lindley::detail {

// A level's likelihood is taken as  exp(u' (h - C (x - centre)) - u'H u / 2),  where x is what precedes it.
struct Approximation {
  Vector centre{};
  Vector scores{};            // h, laid out like the latent vector
  Information information{};  // H and C
  Mixing mixing{};
};

// The approximation of no data, which gives the non-centred parameterisation.
LINDLEY_INLINE Approximation empty_approximation(const LatentLayout& layout);

// From the likelihood's mean curvature and mean gradient around a point.
LINDLEY_INLINE Approximation approximate(const LatentLayout& layout, const Point& centre,
                                         Information information, Vector scores);

}  // namespace lindley::detail

#ifndef LINDLEY_PRECOMPILED
#include "lindley/detail/engine/transport/approximation.ipp"
#endif
