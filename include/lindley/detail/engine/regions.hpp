// Cuts a posterior that mixes slowly into bands, so that each can have coordinates and a step of its own.
#pragma once

#include <vector>

#include "lindley/detail/engine/posterior_target.hpp"
#include "lindley/detail/sampler/modes.hpp"
#include "lindley/draws/draws.hpp"

namespace lindley::detail {

// As `cut_into_bands` gives them for these rows, or for all if none are given, each with a transport of its
// own.
LINDLEY_INLINE Modes regions_of(PosteriorTarget& target, const Draws& draws, std::vector<Index> rows = {});

}  // namespace lindley::detail

#ifndef LINDLEY_PRECOMPILED
#include "lindley/detail/engine/regions.ipp"
#endif
