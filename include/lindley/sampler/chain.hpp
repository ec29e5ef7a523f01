// One Markov chain, which its owner advances a draw at a time.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "lindley/sampler/archive.hpp"
#include "lindley/sampler/options.hpp"
#include "lindley/sampler/warmup.hpp"

namespace lindley {

class Chain {
 public:
  // Finds a start. `number`, from 0, picks the random stream: the draws are those of that chain in a run
  // without retries. It uses the options `warmup`, `seed`, `adapt_delta`, `max_treedepth` and `metric`.
  LINDLEY_INLINE explicit Chain(std::unique_ptr<Target> target, const SamplerOptions& options = {},
                                int number = 0);
  // Goes on from what `save` gave, with a new target of the same density.
  LINDLEY_INLINE static Chain restore(std::unique_ptr<Target> target, std::span<const double> saved);
  [[nodiscard]] LINDLEY_INLINE std::vector<double> save() const;

  // Moves to the next draw, adapting if it is one of warm-up. If the target throws, the chain is spent.
  LINDLEY_INLINE Transition step();
  // What the target keeps of the current draw. Asking has no effect on later draws.
  LINDLEY_INLINE void record(std::span<double> values);
  [[nodiscard]] LINDLEY_INLINE Vector values();
  LINDLEY_INLINE void scale_step_size(double factor);

  [[nodiscard]] const Vector& position() const { return state_.point.position; }
  [[nodiscard]] bool warming_up() const { return state_.iteration < state_.warmup; }
  [[nodiscard]] Index warmup() const { return state_.warmup; }
  [[nodiscard]] Index iteration() const { return state_.iteration; }
  [[nodiscard]] double step_size() const { return state_.tuner.step_size(); }
  // Neither counts what the target spends itself, on its start or its refits.
  [[nodiscard]] Index warmup_gradients() const { return state_.warmup_gradients; }
  [[nodiscard]] Index sampling_gradients() const { return state_.sampling_gradients; }
  [[nodiscard]] const Target& target() const { return *target_; }

 private:
  struct State {
    Index warmup = 0, iteration = 0, warmup_gradients = 0, sampling_gradients = 0;
    int max_depth = 0;
    Rng rng{0}, record_rng{0};
    detail::EvaluatedPoint point;
    detail::Whitening whitening;
    detail::MetricWindow window;
    detail::StepSizeTuner tuner;

    LINDLEY_INLINE void exchange(detail::StateArchive& archive);
  };

  Chain() = default;
  LINDLEY_INLINE bool evaluate();
  LINDLEY_INLINE void find_start();
  LINDLEY_INLINE void guess_metric(Metric metric);
  LINDLEY_INLINE void guess_step_size();
  LINDLEY_INLINE void refit();
  LINDLEY_INLINE int jump();
  LINDLEY_INLINE void adapt(const detail::WarmupPlan& plan, const Transition& transition);

  std::unique_ptr<Target> target_;
  State state_;
  detail::Nuts nuts_;
};

}  // namespace lindley

#ifndef LINDLEY_PRECOMPILED
#include "lindley/sampler/chain.ipp"
#endif
