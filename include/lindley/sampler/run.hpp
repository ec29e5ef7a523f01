// Runs chains on threads until they have the draws that were asked for.
#pragma once

#include <vector>

#include "lindley/sampler/nuts.hpp"
#include "lindley/sampler/options.hpp"

namespace lindley {

// What the search for modes found, and how well the chains could cross between them.
struct ModeRecord {
  Matrix values{};  // the monitored values in each mode, in columns; last, in the heaviest that was left out
  Matrix crossing_chances{};  // as Chain gives them, averaged; it has a row for each mode that is sampled
  double log_mass_left_out = -infinity;  // roughly, beside that of those that are sampled

  // In older files, chains may also cross between regions of a single mode, which have no values.
  [[nodiscard]] bool has_several() const { return crossing_chances.rows() > 1 && values.cols() > 1; }
};

// A plain value: all that is needed to go on.
struct Run {
  Matrix values{};                       // a column for each recorded value; rows are chain after chain
  std::vector<Transition> statistics{};  // for the same rows
  int chains = 0;
  Index warmup = 0;
  Index draws = 0;   // rows for each chain
  Index filled = 0;  // of those; fewer only in a checkpoint
  Index thin = 1;    // iterations for each draw, whose statistics cover them all
  Index warmup_gradients = 0;
  Index sampling_gradients = 0;
  int restarts = 0;                 // of chains that were stuck in warm-up
  Index discarded_divergences = 0;  // in draws that a file of format version 1 did not keep
  ModeRecord modes{};
  std::vector<std::vector<double>> states{};  // from Chain::save

  double target_ess = 0;
  Index monitored = 0;    // the leading columns to which the target ESS applies
  Index draws_limit = 0;  // for each chain, in pursuit of it
  double least_ess = 0;   // bulk or tail, of those columns; only computed for a target

  // Above 1, each row of `values` is the last of so many draws, and the monitored values of all are kept
  // here.
  Index thin_effects = 1;
  Matrix monitored_values{};

  [[nodiscard]] Index monitored_draws() const { return draws * thin_effects; }  // for each chain
  [[nodiscard]] LINDLEY_INLINE Index divergences() const;
};

inline constexpr Index all_recorded = -1;

// The seed alone decides the result. The factory is called from one thread at a time.
LINDLEY_INLINE Run run_chains(const TargetFactory& factory, const SamplerOptions& options = {},
                              Index monitored = all_recorded);

// Finishes a run that a checkpoint received, with the draws that it would have had.
LINDLEY_INLINE Run resume(Run run, const TargetFactory& factory, const Supervision& supervision = {});

// Adds draws to each chain: the same as if they had been asked for at first.
LINDLEY_INLINE Run extend(Run run, const TargetFactory& factory, int more_draws,
                          const Supervision& supervision = {});

namespace detail {

// With fewer, chance alone would make some of many thousand group effects fail the checks.
inline constexpr Index fewest_draws_to_screen = 800;

inline bool has_its_monitored_values(const Run& run) {
  const Matrix& values = run.monitored_values;
  return run.thin_effects == 1 ||
         (run.thin_effects > 1 && run.thin_effects <= values.rows() &&
          values.rows() == run.chains * run.monitored_draws() && values.cols() == run.monitored);
}

// Runs each chain for as long again, and keeps every other draw of the whole.
LINDLEY_INLINE Run run_twice_as_long(Run run, const TargetFactory& factory, const Supervision& supervision);

struct Modes;

// The run goes on with new chains, which warm up in these bands of the modes of a ridge, and in its other
// modes. Those of the ridge, or all if none is given, become one. The draws stay. With no bands, so do the
// chains.
LINDLEY_INLINE Run with_chains_in(const Modes& bands, Run run, const TargetFactory& factory,
                                  const SamplerOptions& options, std::vector<Index> ridge = {});

// Chains that another version or other vector instructions saved are warmed up afresh. The draws stay.
LINDLEY_INLINE Run with_usable_chains(Run run, const TargetFactory& factory, const SamplerOptions& options);

}  // namespace detail
}  // namespace lindley

#ifndef LINDLEY_PRECOMPILED
#include "lindley/sampler/run.ipp"
#endif
