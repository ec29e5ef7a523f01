// NUTS within one mode or one band of it, with the warm-up that learns its metric and its step size.
#pragma once

#include <functional>
#include <memory>
#include <utility>

#include "lindley/detail/sampler/band.hpp"
#include "lindley/detail/sampler/ellipsoid.hpp"
#include "lindley/detail/sampler/warmup.hpp"
#include "lindley/sampler/options.hpp"

namespace lindley::detail {

class LocalChain {
 public:
  // The log of this mode's share in a position. A chain with one samples the density times that share.
  using LogShare = std::function<double(const Vector& position)>;

  LocalChain() = default;
  // The density must be finite at the start. It uses the options that a Chain does, but not the seed.
  LINDLEY_INLINE LocalChain(std::shared_ptr<Target> target, Vector start, const SamplerOptions& options,
                            Rng& rng, const Band& band = {});

  LINDLEY_INLINE Transition step(const LogShare& log_share, Rng& rng);
  // The point there, with the band's share in its density. That is zero if it or its gradient is not finite.
  LINDLEY_INLINE EvaluatedPoint evaluate(Vector position);
  void move_to(EvaluatedPoint point) { point_ = std::move(point); }

  [[nodiscard]] Target& target() const { return *target_; }
  [[nodiscard]] const Band& band() const { return band_; }
  [[nodiscard]] const EvaluatedPoint& point() const { return point_; }
  [[nodiscard]] double step_size() const { return tuner_.step_size; }
  [[nodiscard]] Index warmup() const { return warmup_; }
  // The metric, around the mean of the later half of warm-up.
  [[nodiscard]] const Ellipsoid& ellipsoid() const { return ellipsoid_; }
  [[nodiscard]] bool has_final_metric() const { return !plan().learns_metric(iteration_); }
  // Whether a dozen trajectories in a row have been very long, or nothing could be learnt where it is.
  [[nodiscard]] bool is_astray() const { return long_trajectories_ >= 12 || has_failed_refit_; }
  // Those since the last call. What the target spends on its start or its refits is not counted.
  Index take_gradients() { return std::exchange(gradients_, 0); }

  LINDLEY_INLINE void save(StateArchive& archive) const;
  LINDLEY_INLINE void restore(std::shared_ptr<Target> target, StateArchive& archive);

 private:
  [[nodiscard]] WarmupPlan plan() const { return {warmup_, target_->learns()}; }
  LINDLEY_INLINE void guess_metric(Metric metric);
  LINDLEY_INLINE void guess_step_size(Rng& rng);
  [[nodiscard]] LINDLEY_INLINE int halving_limit() const;
  LINDLEY_INLINE void refit(bool explores, Rng& rng);
  LINDLEY_INLINE void jump(bool is_reversed, Rng& rng);
  LINDLEY_INLINE Transition follow_trajectory(const LogShare& log_share, Rng& rng);
  LINDLEY_INLINE Transition move_in_single_precision(const LogShare& log_share, Rng& rng);
  LINDLEY_INLINE void adapt(const Transition& transition, Rng& rng);
  LINDLEY_INLINE void exchange(StateArchive& archive);

  std::shared_ptr<Target> target_;
  Band band_;
  Index warmup_ = 0, iteration_ = 0, gradients_ = 0, all_leapfrogs_ = 0;
  int max_depth_ = 0, long_trajectories_ = 0, divergences_ = 0;
  bool has_failed_refit_ = false;
  EvaluatedPoint point_;
  Ellipsoid ellipsoid_;
  MetricWindow window_;
  StepSizeTuner tuner_;
  Nuts nuts_;
};

}  // namespace lindley::detail

#ifndef LINDLEY_PRECOMPILED
#include "lindley/detail/sampler/local_chain.ipp"
#endif
