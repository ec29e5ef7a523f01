// Sampling whose work survives: a cache of the finished fit, and checkpoints along the way.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "lindley/core/sheet.hpp"
#include "lindley/io/agenda.hpp"
#include "lindley/model/fit.hpp"

namespace lindley {

struct CachedFit {
  Fit fit;
  bool reused = false;
  std::vector<std::string> changes{};  // why the file could not be reused; empty if there was none
};

// The fit in the file if it has these data, this model and these settings; otherwise a new one, which
// replaces it. A file that holds something else is an error. With a `checkpoint`, sampling goes as below,
// and that file is removed once the fit is saved. A changed agenda is saved without a refit.
LINDLEY_INLINE CachedFit cached_sample(const AnyModel& model, const SamplerOptions& options,
                                       const std::filesystem::path& path,
                                       const std::filesystem::path& checkpoint = {},
                                       const Agenda& agenda = {});

// Saves its state every `options.checkpoint_seconds`, and takes up what an earlier call left there: the draws
// are those of `sample`. Remove the checkpoint once the fit is safe. That of another fit is an error.
LINDLEY_INLINE Fit checkpointed_sample(const AnyModel& model, const SamplerOptions& options,
                                       const std::filesystem::path& checkpoint);

LINDLEY_INLINE Sheet tabulate(const CachedFit& cached);

}  // namespace lindley

#ifndef LINDLEY_PRECOMPILED
#include "lindley/io/cache.ipp"
#endif
