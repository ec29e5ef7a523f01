// A study as numbered, independent replicates, and the few numbers that each leaves behind.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "lindley/core/random.hpp"
#include "lindley/core/stop.hpp"
#include "lindley/data/table.hpp"

namespace lindley {

struct StudyMeasure {
  std::string name{};
  double value = not_a_number;

  LINDLEY_INLINE bool operator==(const StudyMeasure& other) const;  // NaN equals NaN
};

using Measures = std::vector<StudyMeasure>;

struct ReplicateResult {
  enum class Status {
    passed,
    failed_checks,  // it has its measures, from draws that may not come from the posterior
    error,          // it threw, and has none
  };

  Index condition = 0;
  Index number = 0;
  Status status = Status::passed;
  std::string message{};  // why it failed
  Measures measures{};

  [[nodiscard]] LINDLEY_INLINE std::optional<double> find(std::string_view name) const;
  bool operator==(const ReplicateResult&) const = default;
};

// `make_study` gives one that simulates and fits a model; any other simulation can be described directly.
struct Study {
  std::vector<Measures> conditions{Measures{}};  // what sets each apart, such as its number of participants
  Index replicates = 1000;                       // of each condition; raising it keeps the earlier ones
  std::uint64_t seed = 1;
  // All else that decides the results, part by part. A file of results is refused if any part differs.
  std::map<std::string, std::string> identity{};
  // Called from several threads at once. The caller fills in the result's condition and number.
  std::function<ReplicateResult(Index condition, Rng rng, const StopToken& stop)> replicate{};
  std::vector<std::string> warnings{};
};

inline constexpr Index most_replicates = 10'000'000;  // over all conditions

struct StudyResults {
  std::vector<Measures> conditions{};
  Index planned = 0;                          // replicates of each condition
  std::vector<ReplicateResult> replicates{};  // those that are done, by condition and then by number
  std::vector<std::string> warnings{};

  [[nodiscard]] Index missing() const { return planned * std::ssize(conditions) - std::ssize(replicates); }
  [[nodiscard]] LINDLEY_INLINE Index failed() const;  // by their checks or by an error
  [[nodiscard]] LINDLEY_INLINE std::vector<std::string> measure_names() const;
  bool operator==(const StudyResults&) const = default;
};

// The random stream of one replicate, which nothing but these three numbers decides.
LINDLEY_INLINE Rng replicate_stream(std::uint64_t seed, Index condition, Index number);

// One replicate, as it is in any run. What it throws becomes its result, except for Cancelled and bad_alloc.
LINDLEY_INLINE ReplicateResult run_replicate(const Study& study, Index condition, Index number,
                                             const StopToken& stop = {});

// A row for each replicate: its condition, "replicate", "status", "message", then its measures.
LINDLEY_INLINE Table replicate_table(const StudyResults& results);

namespace detail {

LINDLEY_INLINE void require_runnable(const Study& study);
LINDLEY_INLINE std::vector<std::string> replicate_status_names();

// "participants 30, trials 2".
LINDLEY_INLINE std::string condition_text(const Measures& condition);

// Sorts them, and leaves out repeats and those past the study's number of replicates.
LINDLEY_INLINE StudyResults collect_results(const Study& study, std::vector<ReplicateResult> done);

}  // namespace detail
}  // namespace lindley

#ifndef LINDLEY_PRECOMPILED
#include "lindley/study/study.ipp"
#endif
