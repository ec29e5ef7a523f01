// The sampler's settings.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "lindley/core/config.hpp"
#include "lindley/core/stop.hpp"

namespace lindley {

struct Run;

// The metric of a target's leading coordinates. `automatic` is dense for up to 150, or 500 coefficients.
enum class Metric { automatic, diagonal, dense };

LINDLEY_INLINE std::string metric_name(Metric metric);
LINDLEY_INLINE Metric metric_from(std::string_view name);

struct Progress {
  Index done = 0;   // iterations of all chains, warm-up included
  Index total = 0;  // grows in pursuit of the ESS
  bool warming_up = false;
};

struct SamplerOptions {
  int chains = 4;
  std::optional<int> warmup{};  // by default 150 to 300, to suit the target
  int draws = 1000;             // kept of each chain
  std::uint64_t seed = 1;
  int threads = 0;                      // 0 is all cores
  std::optional<double> adapt_delta{};  // by default 0.8, or more where that costs nothing
  int max_treedepth = 10;
  std::map<std::string, double> init{};  // for the layer that knows the names, which then clears it
  double target_ess = 0;
  Metric metric = Metric::automatic;
  int retries = 2;                                  // of the warm-up of a chain that is stuck
  std::function<void(const Progress&)> progress{};  // called from one thread at a time
  StopToken stop{};                                 // a request to stop throws Cancelled
  std::function<void(const Run&)> checkpoint{};     // receives an unfinished run that `resume` takes
  double checkpoint_seconds = 60;
  // Only one draw in so many keeps its group effects. With 0, all do unless they would take over 1 GB.
  int thin_effects = 0;
};

// The options that have no effect on the draws, and so may change when a run is taken up again.
struct Supervision {
  int threads = 0;
  std::function<void(const Progress&)> progress{};
  StopToken stop{};
  std::function<void(const Run&)> checkpoint{};
  double checkpoint_seconds = 60;
};

LINDLEY_INLINE Supervision supervision_of(const SamplerOptions& options);

// Throws an Error that names the first setting out of range.
LINDLEY_INLINE void validate(const SamplerOptions& options);

namespace detail {

inline constexpr int most_iterations = 100'000'000;
inline constexpr int deepest_tree = 20;

}  // namespace detail
}  // namespace lindley

#ifndef LINDLEY_PRECOMPILED
#include "lindley/sampler/options.ipp"
#endif
