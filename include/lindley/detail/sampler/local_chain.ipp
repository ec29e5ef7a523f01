#pragma once

#include "lindley/detail/sampler/local_chain.hpp"

#include <algorithm>
#include <cmath>
#include <string>
#include <vector>

#include "lindley/core/error.hpp"
#include "lindley/detail/sampler/optimise.hpp"

namespace lindley::detail {

LINDLEY_INLINE LocalChain::LocalChain(std::shared_ptr<Target> target, Vector start,
                                      const SamplerOptions& options, Rng& rng, const Band& band)
    : target_(std::move(target)),
      band_(band),
      warmup_(options.warmup ? *options.warmup : target_->usual_warmup()),
      max_depth_(options.max_treedepth),
      point_(evaluate(std::move(start))),
      ellipsoid_{.centre = point_.position.head(target_->dense_dimension())},
      tuner_{.aim = options.adapt_delta.value_or(StepSizeTuner().aim), .is_automatic = !options.adapt_delta} {
  guess_metric(options.metric);
  nuts_.set_metric(ellipsoid_.shape);
  guess_step_size(rng);
}

LINDLEY_INLINE EvaluatedPoint LocalChain::evaluate(Vector position) {
  ++gradients_;
  Vector gradient = Vector::Zero(position.size());
  BandDensity density(*target_, band_);
  const double log_density = finite_log_density(density, position, gradient);
  return {std::move(position), std::move(gradient), log_density};
}

LINDLEY_INLINE void LocalChain::guess_metric(Metric metric) {
  const Index leading = target_->dense_dimension();
  if (metric == Metric::dense && leading > largest_dense_block) {
    throw Error("a dense metric serves up to 500 coordinates, and this model has " + std::to_string(leading) +
                "; use the automatic or diagonal one");
  }
  const bool dense =
      metric == Metric::dense || (metric == Metric::automatic && leading <= largest_automatic_dense_block);
  const Index size = dense ? leading : 0;
  const Vector& gradient = point_.gradient;

  BandDensity density(*target_, band_);
  Matrix precision = curvature(density, point_.position, size);
  gradients_ += 2 * size;
  // In an exponential tail there is no curvature, and the slope gives the scale.
  for (Index i = 0; i < size; ++i) {
    precision(i, i) = std::max(std::abs(precision(i, i)), std::min(gradient[i] * gradient[i], 1.0));
  }
  Whitening& whitening = ellipsoid_.shape;
  whitening = {covariance_factor(std::move(precision)), Vector::Constant(gradient.size() - size, 1)};
  for (Index i = size; i < leading; ++i)
    whitening.scales[i] = 1 / std::sqrt(std::max(std::abs(gradient[i]), 1.0));
}

// Begins with the step that suits a standard normal, and halves it until single steps are accepted.
LINDLEY_INLINE void LocalChain::guess_step_size(Rng& rng) {
  const auto size = static_cast<double>(point_.position.size());
  tuner_.step_size = std::min(1.0, 3.3 * std::sqrt(1 - tuner_.aim) / std::pow(size + 1, 0.25));
  tuner_.evidence = 1;
  const int needed = warmup_ < 20 ? 10 : 1;  // more care where little tuning follows
  BandDensity density(*target_, band_);
  for (int accepted = 0; accepted < needed && tuner_.step_size > 1e-30;) {
    EvaluatedPoint trial = point_;
    ++gradients_;
    if (nuts_.move(density, trial, tuner_.step_size, 1, 0, rng).acceptance > 0.3) {
      ++accepted;
    } else {
      tuner_.step_size /= 2;
    }
  }
}

// Draws from far in a tail can have a curvature that overflows. The old coordinates then stay.
LINDLEY_INLINE void LocalChain::refit(bool explores, Rng& rng) {
  const std::vector<double> learnt = target_->learnt();
  Vector position = point_.position;
  target_->refit(position);
  if (explores && position.allFinite()) target_->explore(position, rng);
  if (EvaluatedPoint point = evaluate(std::move(position)); point.log_density > -infinity)
    return move_to(std::move(point));
  target_->restore(learnt);
  has_failed_refit_ = true;
}

LINDLEY_INLINE int LocalChain::halving_limit() const {
  constexpr int brief = 5, usual = 14, most = 20, most_divergences = 3;
  // While a chain falls toward the posterior, its energy errors are large whatever the step.
  if (iteration_ <= warmup_ / 4) return 0;
  // After a divergence the fit has failed, and the finest steps would only make it slow.
  if (iteration_ <= warmup_ || divergences_ >= most_divergences) return brief;
  const double affordable = target_->affordable_gradients();
  if (static_cast<double>(all_leapfrogs_) > affordable / 2) return usual;
  return std::clamp(std::ilogb(affordable / 32), usual, most);
}

LINDLEY_INLINE void LocalChain::adapt(const Transition& transition, Rng& rng) {
  const WarmupPlan timetable = plan();
  const Index leading = target_->dense_dimension();
  Whitening& whitening = ellipsoid_.shape;
  tuner_.update(transition);
  long_trajectories_ = transition.depth >= 9 ? long_trajectories_ + 1 : 0;
  if (const Index later = iteration_ - warmup_ / 2; later > 0)
    ellipsoid_.centre += (point_.position.head(leading) - ellipsoid_.centre) / static_cast<double>(later);
  if (!timetable.learns_metric(iteration_)) return;

  if (timetable.observes(iteration_)) target_->observe(point_.position);
  window_.add(point_.position, point_.gradient, whitening.factor.rows());
  if (!timetable.ends_window(iteration_)) return;

  const MetricWindow window = std::exchange(window_, {});
  window.improve(whitening);
  if (timetable.observes(iteration_)) {
    refit(timetable.explores(iteration_), rng);
    // The trailing coordinates are new, and near a standard normal.
    whitening.scales.tail(target_->dimension() - leading).setOnes();
  } else if (target_->learns()) {
    window.widen(whitening);
  }
  nuts_.set_metric(whitening);
  tuner_.evidence = std::min(tuner_.evidence, 4.0);
  if (timetable.is_early(iteration_)) guess_step_size(rng);
}

// A short step marks a posterior that is far from normal, unless its many dimensions explain it. A trajectory
// takes about pi / step gradients, and the sweeps add a third to that.
LINDLEY_INLINE void LocalChain::jump(bool is_reversed, Rng& rng) {
  if (!target_->learns()) return;
  constexpr double most_sweeps = 8;
  const double short_step = std::min(0.4, 3.5 / std::pow(static_cast<double>(target_->dimension()), 0.25));
  const int sweeps = step_size() < short_step ? static_cast<int>(std::min(1 / step_size(), most_sweeps)) : 0;
  Vector position = point_.position;
  const int spent = target_->jump(position, {sweeps, has_final_metric(), is_reversed}, rng);
  if (spent == 0) return;
  gradients_ += spent;
  if (EvaluatedPoint next = evaluate(std::move(position)); next.log_density > -infinity)
    move_to(std::move(next));
}

LINDLEY_INLINE Transition LocalChain::follow_trajectory(const LogShare& log_share, Rng& rng) {
  EvaluatedPoint before = log_share ? point_ : EvaluatedPoint();
  // With one fixed step, every trajectory on a near-normal target can last just a full period.
  const double step = step_size() * (0.9 + 0.2 * rng.uniform());
  BandDensity density(*target_, band_);
  Transition transition =
      nuts_.move(density, point_, step, plan().depth_limit(iteration_, max_depth_), halving_limit(), rng);
  if (transition.divergent && iteration_ > warmup_) ++divergences_;
  gradients_ += transition.leapfrogs;
  all_leapfrogs_ += transition.leapfrogs;
  // NUTS is reversible for the density itself, so only the share is left for Metropolis's test.
  if (log_share && log_share(point_.position) - log_share(before.position) < -rng.exponential())
    move_to(std::move(before));
  return transition;
}

// In a random order, the jumps and the trajectory are together reversible for the quick density q. So the
// exact density p is kept if their result is accepted with  p(x') q(x) / (q(x') p(x)).
LINDLEY_INLINE Transition LocalChain::move_in_single_precision(const LogShare& log_share, Rng& rng) {
  EvaluatedPoint before = point_;
  target_->set_precision(Precision::single);
  point_ = evaluate(point_.position);
  const double error_before = before.log_density - point_.log_density;
  const bool is_reversed = rng.uniform() < 0.5;
  if (!is_reversed) jump(false, rng);
  const Transition transition = follow_trajectory(log_share, rng);
  if (is_reversed) jump(true, rng);
  target_->set_precision(Precision::full);
  EvaluatedPoint after = evaluate(point_.position);
  const bool is_accepted = after.log_density - point_.log_density - error_before > -rng.exponential();
  move_to(std::move(is_accepted ? after : before));
  return transition;
}

LINDLEY_INLINE Transition LocalChain::step(const LogShare& log_share, Rng& rng) {
  ++iteration_;
  if (point_.position.size() == 0) return {.log_density = point_.log_density, .acceptance = 1};
  const bool is_single = target_->has_single_precision();
  if (!is_single) jump(false, rng);
  Transition transition =
      is_single ? move_in_single_precision(log_share, rng) : follow_trajectory(log_share, rng);
  const double log_band_share = band_.log_share(point_.position);
  transition.log_density = point_.log_density - log_band_share;
  transition.energy += log_band_share;
  if (iteration_ <= warmup_) adapt(transition, rng);
  if (iteration_ == warmup_) tuner_.settle();
  return transition;
}

LINDLEY_INLINE void LocalChain::exchange(StateArchive& archive) {
  archive(warmup_, iteration_, gradients_, all_leapfrogs_, max_depth_, long_trajectories_, divergences_,
          has_failed_refit_);
  archive(band_.coordinate, band_.lower, band_.upper, band_.softness, band_.log_weight);
  archive(point_.position, point_.gradient, point_.log_density);
  ellipsoid_.exchange(archive, target_->dense_dimension());
  archive(window_.count, window_.positions, window_.gradients, window_.moments);
  archive(tuner_.aim, tuner_.is_automatic, tuner_.step_size, tuner_.evidence, tuner_.last_miss);
}

LINDLEY_INLINE void LocalChain::save(StateArchive& archive) const {
  LocalChain(*this).exchange(archive);
  std::vector<double> learnt = target_->learnt();
  archive(learnt);
}

LINDLEY_INLINE void LocalChain::restore(std::shared_ptr<Target> target, StateArchive& archive) {
  target_ = std::move(target);
  exchange(archive);
  std::vector<double> learnt;
  archive(learnt);

  const Index size = target_->dimension(), dense = ellipsoid_.shape.factor.rows();
  StateArchive::require(
      point_.position.size() == size && point_.gradient.size() == size &&
      ellipsoid_.shape.scales.size() == size - dense && max_depth_ >= 1 && max_depth_ <= deepest_tree &&
      (band_.is_whole() || (band_.coordinate >= 0 && band_.coordinate < size)) && tuner_.step_size > 0 &&
      window_.count <= iteration_ && std::ssize(window_.positions) == window_.count * dense &&
      window_.gradients.size() == window_.positions.size() &&
      (window_.count == 0 || (window_.moments.rows() == 4 && window_.moments.cols() == size - dense)));
  target_->restore(learnt);

  // A target of another density would go on without complaint, from the wrong distribution.
  Vector gradient(size);
  const double change =
      BandDensity(*target_, band_).log_density(point_.position, gradient) - point_.log_density;
  StateArchive::require(std::abs(change) <= 1e-6 + 1e-9 * std::abs(point_.log_density));
  nuts_.set_metric(ellipsoid_.shape);
}

}  // namespace lindley::detail
