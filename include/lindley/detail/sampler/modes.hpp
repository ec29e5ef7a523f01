// Finds a target's modes before it is sampled, and keeps those that have enough of its mass.
#pragma once

#include <memory>
#include <vector>

#include "lindley/detail/sampler/band.hpp"
#include "lindley/detail/sampler/optima.hpp"
#include "lindley/sampler/options.hpp"

namespace lindley::detail {

struct Modes {
  std::vector<Mode> kept{};  // the heaviest first
  bool is_only_optimum = false;
  // Of those that were left out, the heaviest's position and their mass beside that of the kept.
  Mode runner_up{};
  double log_mass_left_out = -infinity;

  // Once a mode is cut into bands, `kept` has an entry for each, with the ellipsoid of the whole mode.
  struct Part {
    int mode = 0;
    Band band{};
  };
  std::vector<Part> parts{};  // for each entry; empty while all modes are whole
  Matrix crossing_chances{};  // between the modes, as they were before the cut
};

// It uses the options `seed`, `metric` and `stop`. An Error says why if the density is finite nowhere.
LINDLEY_INLINE Modes find_modes(const std::shared_ptr<Target>& target, const SamplerOptions& options);

}  // namespace lindley::detail

#ifndef LINDLEY_PRECOMPILED
#include "lindley/detail/sampler/modes.ipp"
#endif
