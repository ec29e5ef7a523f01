// The timetable of warm-up, and the tuning of the step size.
#pragma once

#include "lindley/sampler/nuts.hpp"

namespace lindley::detail {

// Windows double in length, and each ends with a new metric. Those of a target that learns also end with a
// refit, except one more at the end. The last iterations tune only the step size.
class WarmupPlan {
 public:
  LINDLEY_INLINE WarmupPlan(Index iterations, bool learns);

  // Each takes the number of iterations that are done.
  [[nodiscard]] LINDLEY_INLINE bool ends_window(Index done) const;
  [[nodiscard]] bool observes(Index done) const { return learns_ && done <= last_doubling_; }
  [[nodiscard]] bool learns_metric(Index done) const { return done <= last_window_; }
  // While the metric is rough, the step size starts afresh in each window.
  [[nodiscard]] bool is_early(Index done) const { return done <= iterations_ / 8; }
  [[nodiscard]] LINDLEY_INLINE int depth_limit(Index done, int max_depth) const;

 private:
  Index iterations_, last_window_, last_doubling_;
  bool learns_;
};

// Stochastic approximation of the step size at which the mean acceptance is `aim`. Unlike dual averaging,
// its iterates settle, so the last one has the acceptance that was asked for.
struct StepSizeTuner {
  double aim = 0.8;
  bool wary = true;  // whether the step is automatic, and so may be shorter than `aim` needs
  double balanced = 1;
  double ceiling = infinity;
  double evidence = 0;  // about the number of iterations that `balanced` rests on
  double last_miss = 0;

  [[nodiscard]] LINDLEY_INLINE double step_size() const;
  LINDLEY_INLINE void update(const Transition& transition);
  // Heeds a trajectory that nearly diverged.
  LINDLEY_INLINE void beware(const Transition& transition);
  // Ends the tuning. An automatic step is shortened where that adds accuracy without adding steps.
  LINDLEY_INLINE void settle();
};

}  // namespace lindley::detail

#ifndef LINDLEY_PRECOMPILED
#include "lindley/sampler/warmup.ipp"
#endif
