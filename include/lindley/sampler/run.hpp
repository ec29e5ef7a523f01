// Runs chains on threads until they have the draws that were asked for.
#pragma once

#include <vector>

#include "lindley/sampler/nuts.hpp"
#include "lindley/sampler/options.hpp"

namespace lindley {

// One try at sampling. All but the last were given up, at the end of the round in which they diverged.
struct Attempt {
  double step_size = 0;  // the mean of the chains
  Index draws = 0;       // of each chain
  Index divergences = 0;
};

// A plain value: all that is needed to go on.
struct Run {
  Matrix values{};                       // a column for each recorded value; rows are chain after chain
  std::vector<Transition> statistics{};  // for the same rows
  int chains = 0;
  Index warmup = 0;
  Index draws = 0;  // rows for each chain; in a checkpoint, only the last attempt's `draws` are filled
  Index warmup_gradients = 0;
  Index sampling_gradients = 0;  // of all attempts
  std::vector<Attempt> attempts{};
  std::vector<std::vector<double>> states{};  // from Chain::save

  int retries = 0;  // the most that are allowed
  double target_ess = 0;
  Index monitored = 0;    // the leading columns to which the target ESS applies
  Index draws_limit = 0;  // for each chain, in pursuit of it
  double least_ess = 0;   // bulk or tail, of those columns; only computed for a target

  [[nodiscard]] Index divergences() const { return attempts.empty() ? 0 : attempts.back().divergences; }
};

inline constexpr Index all_recorded = -1;

// The seed alone decides the result. The factory is called from one thread at a time.
LINDLEY_INLINE Run run_chains(const TargetFactory& factory, const SamplerOptions& options = {},
                              Index monitored = all_recorded);

// Finishes a run that a checkpoint received, with the draws that it would have had.
LINDLEY_INLINE Run resume(Run run, const TargetFactory& factory, const Supervision& supervision = {});

// Adds draws to each chain: the same as if they had been asked for at first, unless there is a retry.
LINDLEY_INLINE Run extend(Run run, const TargetFactory& factory, int more_draws,
                          const Supervision& supervision = {});

}  // namespace lindley

#ifndef LINDLEY_PRECOMPILED
#include "lindley/sampler/run.ipp"
#endif
