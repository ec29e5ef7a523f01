// Runs a study, or one shard of it, on threads; takes it up again; merges shards.
#pragma once

#include <filesystem>
#include <functional>
#include <vector>

#include "lindley/core/stop.hpp"
#include "lindley/study/study.hpp"

namespace lindley {

// One of several disjoint parts of a study, counted from 1. Each has its share of every condition.
struct Shard {
  int number = 1;
  int of = 1;
};

// None of these changes any replicate's result.
struct StudyOptions {
  int threads = 0;               // 0 is all cores
  std::filesystem::path file{};  // results are appended here, and those already in it are not run again
  Shard shard{};
  std::function<void(Index done, Index total)> progress{};  // of this run; called from one thread at a time
  StopToken stop{};                                         // a request to stop throws Cancelled
};

LINDLEY_INLINE StudyResults run_study(const Study& study, const StudyOptions& options = {});

// What these files hold between them. It runs nothing: see the result's `missing`. Unless `into` is empty,
// that file gains the replicates that it lacks, and `run_study` can finish it.
LINDLEY_INLINE StudyResults merge_results(const Study& study, const std::vector<std::filesystem::path>& files,
                                          const std::filesystem::path& into = {});

namespace detail {

struct ReplicatePlace {
  Index condition = 0;
  Index number = 0;
};

// In the order of their numbers, so that a run that is cut short has covered all conditions alike.
LINDLEY_INLINE std::vector<ReplicatePlace> missing_replicates(const Study& study,
                                                              const std::vector<ReplicateResult>& done,
                                                              Shard shard = {});

}  // namespace detail
}  // namespace lindley

#ifndef LINDLEY_PRECOMPILED
#include "lindley/study/run.ipp"
#endif
