#pragma once

#include "lindley/sampler/chain.hpp"

#include <algorithm>
#include <cmath>
#include <string>
#include <utility>

#include "lindley/core/error.hpp"
#include "lindley/sampler/mode.hpp"

namespace lindley {

LINDLEY_INLINE Chain::Chain(std::unique_ptr<Target> target, const SamplerOptions& options, int number)
    : target_(std::move(target)) {
  validate(options);
  if (!target_) throw Error("a chain needs a target");
  if (!options.init.empty()) {
    throw Error(
        "init gives values by name, but this density has no names; give it a `start` function instead");
  }
  const Index leading = target_->dense_dimension();
  if (leading < 0 || leading > target_->dimension()) {
    throw Error("the dimension must be 0 or more, and no less than the dense dimension");
  }
  state_.warmup = options.warmup ? *options.warmup : target_->usual_warmup();
  state_.max_depth = options.max_treedepth;
  const Rng streams = Rng(options.seed).stream(static_cast<std::uint64_t>(number));
  state_.rng = streams.stream(0);
  state_.record_rng = streams.stream(1);
  state_.tuner.aim = options.adapt_delta.value_or(state_.tuner.aim);
  state_.tuner.wary = !options.adapt_delta;
  find_start();
  guess_metric(options.metric);
  nuts_.set_metric(state_.whitening);
  guess_step_size();
}

LINDLEY_INLINE bool Chain::evaluate() {
  detail::EvaluatedPoint& point = state_.point;
  ++state_.warmup_gradients;
  point.log_density = detail::finite_log_density(*target_, point.position, point.gradient);
  return point.log_density > -infinity;
}

LINDLEY_INLINE void Chain::find_start() {
  constexpr int attempts = 100;
  const Index size = target_->dimension();
  state_.point.gradient = Vector::Zero(size);
  for (int attempt = 0; attempt < attempts; ++attempt) {
    state_.point.position = target_->start(state_.rng, attempt);
    if (position().size() != size) {
      throw Error("the start has " + std::to_string(position().size()) + " values, but the dimension is " +
                  std::to_string(size));
    }
    if (evaluate()) return;
  }
  throw Error("no starting point was found in 100 attempts: " + target_->explain_failure(position()));
}

LINDLEY_INLINE void Chain::guess_metric(Metric metric) {
  const Index leading = target_->dense_dimension();
  if (metric == Metric::dense && leading > detail::largest_dense_block) {
    throw Error("a dense metric serves up to 500 coordinates, and this model has " + std::to_string(leading) +
                "; use the automatic or diagonal one");
  }
  const bool dense = metric == Metric::dense ||
                     (metric == Metric::automatic && leading <= detail::largest_automatic_dense_block);
  const Index size = dense ? leading : 0;
  const Vector& gradient = state_.point.gradient;

  Matrix precision = curvature(*target_, position(), size);
  state_.warmup_gradients += 2 * size;
  // In an exponential tail there is no curvature, and the slope gives the scale.
  for (Index i = 0; i < size; ++i) {
    precision(i, i) = std::max(std::abs(precision(i, i)), std::min(gradient[i] * gradient[i], 1.0));
  }
  state_.whitening = {covariance_factor(std::move(precision)), Vector::Constant(gradient.size() - size, 1)};
  for (Index i = size; i < leading; ++i) {
    state_.whitening.scales[i] = 1 / std::sqrt(std::max(std::abs(gradient[i]), 1.0));
  }
}

// Begins with the step that suits a standard normal, and halves it until single steps are accepted.
LINDLEY_INLINE void Chain::guess_step_size() {
  detail::StepSizeTuner& tuner = state_.tuner;
  const auto size = static_cast<double>(position().size());
  tuner.balanced = std::min(1.0, 3.3 * std::sqrt(1 - tuner.aim) / std::pow(size + 1, 0.25));
  tuner.evidence = 1;
  const int needed = state_.warmup < 20 ? 10 : 1;  // more care where little tuning follows
  for (int accepted = 0; accepted < needed && tuner.balanced > 1e-30;) {
    detail::EvaluatedPoint trial = state_.point;
    ++state_.warmup_gradients;
    if (nuts_.move(*target_, trial, tuner.balanced, 1, state_.rng).acceptance > 0.3) {
      ++accepted;
    } else {
      tuner.balanced /= 2;
    }
  }
}

LINDLEY_INLINE void Chain::refit() {
  target_->refit(state_.point.position);
  if (!evaluate()) throw Error("warm-up lost its way after a refit: " + target_->explain_failure(position()));
  // The trailing coordinates are new, and near a standard normal.
  Vector& scales = state_.whitening.scales;
  const Index trailing = target_->dimension() - target_->dense_dimension();
  std::fill_n(scales.data() + scales.size() - trailing, trailing, 1.0);
}

LINDLEY_INLINE void Chain::adapt(const detail::WarmupPlan& plan, const Transition& transition) {
  const Index done = state_.iteration;
  state_.tuner.update(transition);
  if (!plan.learns_metric(done)) return state_.tuner.beware(transition);

  if (plan.observes(done)) target_->observe(position());
  state_.window.add(position(), state_.point.gradient, state_.whitening.factor.rows());
  if (!plan.ends_window(done)) return;

  const detail::MetricWindow window = std::exchange(state_.window, {});
  window.improve(state_.whitening);
  if (target_->learns() && !plan.observes(done)) window.widen(state_.whitening);
  if (plan.observes(done)) refit();
  nuts_.set_metric(state_.whitening);
  state_.tuner.evidence = std::min(state_.tuner.evidence, 4.0);
  if (plan.is_early(done)) guess_step_size();
}

// A short step marks a posterior that is far from normal. A trajectory takes about pi / step gradients, and a
// jump adds a third to that. Returns its evaluations.
LINDLEY_INLINE int Chain::jump() {
  constexpr double short_step = 0.4, most_effort = 8;
  if (!(step_size() < short_step)) return 0;
  detail::EvaluatedPoint next = state_.point;
  const int spent =
      target_->jump(next.position, static_cast<int>(std::min(1 / step_size(), most_effort)), state_.rng);
  if (spent == 0) return 0;
  next.log_density = detail::finite_log_density(*target_, next.position, next.gradient);
  if (next.log_density > -infinity) std::swap(state_.point, next);
  return spent + 1;
}

LINDLEY_INLINE Transition Chain::step() {
  const bool adapting = warming_up();
  ++state_.iteration;
  if (position().size() == 0) return {.log_density = state_.point.log_density, .acceptance = 1};
  Index& gradients = adapting ? state_.warmup_gradients : state_.sampling_gradients;
  gradients += jump();
  // With one fixed step, every trajectory on a near-normal target can last just a full period.
  const double step = step_size() * (0.9 + 0.2 * state_.rng.uniform());
  const detail::WarmupPlan plan(state_.warmup, target_->learns());
  const Transition transition = nuts_.move(*target_, state_.point, step,
                                           plan.depth_limit(state_.iteration, state_.max_depth), state_.rng);
  gradients += transition.leapfrogs;
  if (adapting) adapt(plan, transition);
  if (state_.iteration == state_.warmup) state_.tuner.settle();
  return transition;
}

LINDLEY_INLINE void Chain::record(std::span<double> values) {
  if (std::ssize(values) != target_->recorded_size()) {
    throw Error("a draw needs room for " + std::to_string(target_->recorded_size()) + " values");
  }
  Rng rng = state_.record_rng.stream(static_cast<std::uint64_t>(state_.iteration));
  target_->record(position(), rng, values);
}

LINDLEY_INLINE Vector Chain::values() {
  Vector result(target_->recorded_size());
  record({result.data(), static_cast<std::size_t>(result.size())});
  return result;
}

LINDLEY_INLINE void Chain::scale_step_size(double factor) {
  if (!(factor > 0 && factor < infinity))
    throw Error("the step size can be scaled only by a positive number");
  state_.tuner.balanced *= factor;
  state_.tuner.ceiling *= factor;
}

LINDLEY_INLINE void Chain::State::exchange(detail::StateArchive& archive) {
  constexpr int current_layout = 1;
  int layout = current_layout;
  archive(layout);
  detail::StateArchive::require(layout == current_layout);
  archive(warmup, iteration, warmup_gradients, sampling_gradients, max_depth, rng, record_rng);
  archive(point.position, point.gradient, point.log_density, whitening.factor, whitening.scales);
  archive(window.count, window.positions, window.gradients, window.moments);
  archive(tuner.aim, tuner.wary, tuner.balanced, tuner.ceiling, tuner.evidence, tuner.last_miss);
}

LINDLEY_INLINE std::vector<double> Chain::save() const {
  detail::StateArchive archive;
  State(state_).exchange(archive);
  std::vector<double> learnt = target_->learnt();
  archive(learnt);
  return archive.saved();
}

LINDLEY_INLINE Chain Chain::restore(std::unique_ptr<Target> target, std::span<const double> saved) {
  if (!target) throw Error("a chain needs a target");
  Chain chain;
  chain.target_ = std::move(target);
  State& state = chain.state_;
  detail::StateArchive archive(saved);
  state.exchange(archive);
  std::vector<double> learnt;
  archive(learnt);

  const Index size = chain.target_->dimension();
  const Index dense = state.whitening.factor.rows();
  const detail::MetricWindow& window = state.window;
  detail::StateArchive::require(
      archive.exhausted() && state.point.position.size() == size && state.point.gradient.size() == size &&
      state.whitening.factor.cols() == dense && dense <= chain.target_->dense_dimension() &&
      state.whitening.scales.size() == size - dense && state.max_depth >= 1 &&
      state.max_depth <= detail::deepest_tree && state.tuner.balanced > 0 &&
      window.count <= state.iteration && std::ssize(window.positions) == window.count * dense &&
      window.gradients.size() == window.positions.size() &&
      (window.count == 0 || (window.moments.rows() == 4 && window.moments.cols() == size - dense)));
  chain.target_->restore(learnt);

  // A target of another density would go on without complaint, from the wrong distribution.
  Vector gradient(size);
  const double change = chain.target_->log_density(chain.position(), gradient) - state.point.log_density;
  detail::StateArchive::require(std::abs(change) <= 1e-6 + 1e-9 * std::abs(state.point.log_density));
  chain.nuts_.set_metric(state.whitening);
  return chain;
}

}  // namespace lindley
