// A model with its posterior draws, and what the checks made of them.
#pragma once

#include <memory>
#include <string_view>
#include <vector>

#include "lindley/core/problem.hpp"
#include "lindley/draws/draws.hpp"
#include "lindley/draws/summary.hpp"
#include "lindley/model/model.hpp"
#include "lindley/sampler/run.hpp"

namespace lindley {

// Immutable and cheap to copy.
class Fit {
 public:
  // Checks a finished run, whose values become the draws. `method` is the one that was used.
  LINDLEY_INLINE Fit(AnyModel model, const SamplerOptions& settings, Method method, Run run);

  [[nodiscard]] const AnyModel& model() const { return parts_->model; }
  [[nodiscard]] const Draws& draws() const { return parts_->draws; }
  [[nodiscard]] Quantity operator[](std::string_view name) const { return draws()[name]; }

  // Those that decide the draws: no threads or callbacks.
  [[nodiscard]] const SamplerOptions& settings() const { return parts_->settings; }
  [[nodiscard]] Method method() const { return parts_->method; }
  [[nodiscard]] const Run& run() const { return parts_->run; }  // without its values

  // These have at least the variables before the group effects. They are more than `draws` if `thin_effects`
  // left some draws without their effects.
  [[nodiscard]] const Draws& population_draws() const { return parts_->population_draws; }
  // Of the variables before the group effects.
  [[nodiscard]] const DrawsSummary& population() const { return parts_->population; }
  // Of the design, the sampler and the draws, the gravest first.
  [[nodiscard]] const std::vector<Problem>& problems() const { return parts_->problems; }
  // Whether the draws may not come from the posterior. All that is derived from them then says so.
  [[nodiscard]] LINDLEY_INLINE bool failed() const;

 private:
  struct Parts {
    AnyModel model;
    SamplerOptions settings;
    Method method;
    Run run;
    Draws draws{}, population_draws{};
    DrawsSummary population{};
    std::vector<Problem> problems{};
  };

  std::shared_ptr<const Parts> parts_;
};

}  // namespace lindley

#ifndef LINDLEY_PRECOMPILED
#include "lindley/model/fit.ipp"
#endif
