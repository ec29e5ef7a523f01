// Independence Metropolis for the levels of the largest grouping.
//
// Given the rest they are independent, so one evaluation serves a step of each. A level with K effects is
// proposed a z from Student's t on 4 degrees of freedom,  q(z) ~ (4 + z'z)^(-(4 + K) / 2).  That reaches
// where a trajectory seldom goes: from a participant who lapses to one whose curve is shallow, say.
#pragma once

#include "lindley/detail/engine/data_term.hpp"
#include "lindley/detail/engine/transport/transport.hpp"

namespace lindley::detail {

// The transport has just set the point. `z` is the grouping's, and is moved. Returns the number of
// evaluations.
LINDLEY_INLINE int redraw_primary_levels(DataEvaluator& data, Transport& transport, Point& point,
                                         Eigen::Ref<Vector> z, int sweeps, Rng& rng);

}  // namespace lindley::detail

#ifndef LINDLEY_PRECOMPILED
#include "lindley/detail/engine/transport/level_sweeps.ipp"
#endif
