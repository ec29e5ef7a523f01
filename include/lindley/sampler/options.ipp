#pragma once

#include "lindley/sampler/options.hpp"

#include <cmath>
#include <string_view>
#include <vector>

#include "lindley/core/error.hpp"
#include "lindley/detail/system/threads.hpp"
#include "lindley/detail/text/text.hpp"

namespace lindley {
namespace detail {

inline void require_setting(bool holds, std::string_view name, double value, std::string_view range) {
  if (!holds) throw Error(std::string(name) + " is " + exact_text(value) + "; give " + std::string(range));
}

inline void require_setting_between(std::string_view name, int value, int least, int most) {
  require_setting(value >= least && value <= most, name, value,
                  std::to_string(least) + " to " + std::to_string(most));
}

inline std::vector<std::string> metric_names() { return {"automatic", "diagonal", "dense"}; }

}  // namespace detail

LINDLEY_INLINE std::string metric_name(Metric metric) {
  return detail::metric_names()[static_cast<int>(metric)];
}

LINDLEY_INLINE Metric metric_from(std::string_view name) {
  return static_cast<Metric>(detail::position_of(name, detail::metric_names(), "metric"));
}

LINDLEY_INLINE Supervision supervision_of(const SamplerOptions& options) {
  return {options.threads, options.progress, options.stop, options.checkpoint, options.checkpoint_seconds};
}

LINDLEY_INLINE void validate(const SamplerOptions& options) {
  detail::require_setting_between("chains", options.chains, 1, 1024);
  detail::require_setting_between("warmup", options.warmup.value_or(0), 0, detail::most_iterations);
  detail::require_setting_between("draws", options.draws, 1, detail::most_iterations);
  detail::require_setting_between("max_treedepth", options.max_treedepth, 1, detail::deepest_tree);
  detail::require_setting_between("retries", options.retries, 0, 2);
  detail::require_setting_between("thin_effects", options.thin_effects, 0, 1000);
  detail::thread_count(options.threads);
  if (const auto delta = options.adapt_delta) {
    detail::require_setting(*delta > 0 && *delta < 1, "adapt_delta", *delta,
                            "a probability between 0 and 1, such as 0.95");
    if (options.warmup == 0) throw Error("adapt_delta has no effect when warmup is 0; leave one of them out");
  }
  detail::require_setting(options.target_ess >= 0 && options.target_ess < infinity, "target_ess",
                          options.target_ess, "a positive number, or 0 for none");
  detail::require_setting(options.checkpoint_seconds >= 0, "checkpoint_seconds", options.checkpoint_seconds,
                          "0 or more");
  for (const auto& [name, value] : options.init) {
    detail::require_setting(std::isfinite(value), "init for " + detail::in_quotes(name), value,
                            "a finite number");
  }
}

}  // namespace lindley
