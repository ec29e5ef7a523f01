// With several modes, the chain samples a position x and a mode k from  p(x) r_k(x),  where the shares r add
// up to 1, so that x has the density p (Pompe, Holmes and Latuszynski 2020). Three moves each keep that:
//   - a trajectory with mode k's own metric and step;
//   - a new k, drawn from the shares at x;
//   - a jump to the same standardised place in mode j, accepted with  p(x') r_j(x') |L_j| / (p(x) r_k(x)
//   |L_k|).
// A mode may be cut into bands, each a part with a metric and step of its own. A part's share is then that of
// its mode times that of its band, and its local chain has the latter in its density.
#pragma once

#include "lindley/sampler/chain.hpp"

#include <algorithm>
#include <cmath>
#include <string>
#include <utility>

#include "lindley/core/error.hpp"
#include "lindley/detail/sampler/optimise.hpp"
#include "lindley/detail/text/positions.hpp"

namespace lindley {
namespace detail {

inline constexpr int chain_layout = 3;

inline std::vector<std::shared_ptr<Target>> target_for_each_part(const std::shared_ptr<Target>& target,
                                                                 std::size_t parts) {
  std::vector targets(parts, target);
  for (std::size_t k = 1; k < parts && target->learns(); ++k) targets[k] = target->twin();
  return targets;
}

inline Chain chain_with_own_search(const std::shared_ptr<Target>& target, const SamplerOptions& options,
                                   int number) {
  validate(options);
  return {target, options, number, find_modes(target, options)};
}

}  // namespace detail

LINDLEY_INLINE Chain::Chain(std::unique_ptr<Target> target, const SamplerOptions& options, int number)
    : Chain(detail::chain_with_own_search(std::move(target), options, number)) {}

LINDLEY_INLINE Chain::Chain(const std::shared_ptr<Target>& target, const SamplerOptions& options, int number,
                            const detail::Modes& modes)
    : targets_(detail::target_for_each_part(target, modes.kept.size())) {
  const int count = static_cast<int>(modes.kept.size());
  const Rng streams = Rng(options.seed).stream(static_cast<std::uint64_t>(number));
  // Chains that begin in different modes let R-hat see whether they cross.
  const bool is_cut = !modes.parts.empty();
  state_ = {.trials = is_cut ? 1 : 0,
            .part = number % count,
            .rng = streams.stream(0),
            .record_rng = streams.stream(1),
            .crossings = is_cut ? modes.crossing_chances : Matrix::Zero(count, count),
            .mode_of = is_cut ? detail::mapped(modes.parts, &detail::Modes::Part::mode)
                              : detail::all_positions(count),
            .options = {.warmup = options.warmup.value_or(target->usual_warmup()),
                        .adapt_delta = options.adapt_delta,
                        .max_treedepth = options.max_treedepth,
                        .metric = options.metric,
                        .retries = options.retries},
            .starts = modes.kept,
            .is_only_optimum = modes.is_only_optimum};
  if (state_.crossings.rows() > 1) state_.modes.resize(state_.crossings.rows());
  for (int k = 0; k < count; ++k) {
    // The first of its parts gives a mode its shape.
    if (!state_.modes.empty() && state_.modes[state_.mode_of[k]].centre.size() == 0)
      state_.modes[state_.mode_of[k]] = modes.kept[k].ellipsoid;
    locals_.push_back(start_in(k, is_cut ? modes.parts[k].band : detail::Band()));
  }
}

LINDLEY_INLINE detail::Modes Chain::modes() const {
  detail::Modes result;
  for (std::size_t k = 0; k < locals_.size(); ++k) {
    const detail::LocalChain& local = locals_[k];
    const int mode = state_.mode_of[k];
    result.kept.push_back({{local.point().position, local.point().log_density},
                           local.target().learnt(),
                           state_.modes.empty() ? detail::Ellipsoid() : state_.modes[mode]});
    result.parts.push_back({mode, local.band()});
  }
  return result;
}

LINDLEY_INLINE detail::LocalChain Chain::start_in(int part, const detail::Band& band) {
  constexpr int attempts = 100;
  const detail::Mode& own = state_.starts[part];
  const std::shared_ptr<Target>& target = targets_[part];
  Vector position, gradient(target->dimension());
  for (int attempt = 0; attempt < attempts; ++attempt) {
    target->restore(own.learnt);
    position = targets_.size() == 1
                   ? target->start(own.optimum, state_.is_only_optimum && state_.restarts == 0, state_.rng)
                   : own.optimum.position;
    if (detail::finite_log_density(*target, position, gradient) > -infinity)
      return {target, std::move(position), state_.options, state_.rng, band};
  }
  throw Error("no starting point was found in 100 attempts: " + target->explain_failure(position));
}

LINDLEY_INLINE double Chain::log_mode_share(int part, const Vector& position) const {
  return state_.modes.empty() ? 0 : detail::log_shares(state_.modes, position)[state_.mode_of[part]];
}

LINDLEY_INLINE Transition Chain::step_in(int part) {
  detail::LocalChain::LogShare log_share;
  if (!state_.modes.empty()) log_share = [&](const Vector& at) { return log_mode_share(part, at); };
  Transition transition = locals_[part].step(log_share, state_.rng);
  transition.mode = state_.mode_of[part];
  return transition;
}

// `log_share` is that of the mode where the jump begins, and the result's of the one where it ends.
LINDLEY_INLINE Chain::Jump Chain::propose_jump(int from, int to, double log_share) {
  const detail::EvaluatedPoint& here = locals_[from].point();
  const detail::Ellipsoid &origin = locals_[from].ellipsoid(), &goal = locals_[to].ellipsoid();
  Vector position = here.position;
  goal.place(origin.standardised(position), position);
  const double new_log_share = log_mode_share(to, position);
  detail::EvaluatedPoint there = locals_[to].evaluate(std::move(position));
  const double log_ratio = there.log_density + new_log_share + goal.log_volume() -
                           (here.log_density + log_share + origin.log_volume());
  return {std::move(there), new_log_share, std::isnan(log_ratio) ? -infinity : log_ratio};
}

LINDLEY_INLINE void Chain::change_part() {
  const int count = static_cast<int>(locals_.size());
  const Vector of_modes =
      state_.modes.empty() ? Vector::Zero(1) : detail::log_shares(state_.modes, position());
  const auto share_of = [&](int part) {
    return std::exp(of_modes[state_.mode_of[part]] + locals_[part].band().log_share(position()));
  };
  int drawn = 0;
  for (double left = state_.rng.uniform(); drawn + 1 < count && (left -= share_of(drawn)) > 0;) ++drawn;
  if (drawn != state_.part) {
    Vector same = position();
    targets_[drawn]->adopt(*targets_[state_.part], same);
    if (detail::EvaluatedPoint point = locals_[drawn].evaluate(std::move(same));
        point.log_density > -infinity)
      locals_[state_.part = drawn].move_to(std::move(point));
  }
  // The current part is among those drawn, or two equal modes would strictly alternate.
  double log_share = of_modes[state_.mode_of[state_.part]];
  for (int attempt = 0; attempt < count; ++attempt) {
    const auto goal = static_cast<int>(state_.rng.below(count));
    if (goal == state_.part) continue;
    Jump jump = propose_jump(state_.part, goal, log_share);
    if (!(jump.log_ratio > -state_.rng.exponential())) continue;
    locals_[state_.part = goal].move_to(std::move(jump.point));
    log_share = jump.log_share;
  }
}

// By a quarter of warm-up, a chain has had time to fall to the height of its mode.
LINDLEY_INLINE bool Chain::is_stuck(int part) const {
  const detail::LocalChain& local = locals_[part];
  const double lowest =
      state_.starts[part].optimum.log_density - 100 - 20 * static_cast<double>(target().dimension());
  return local.is_astray() ||
         (state_.iteration > std::max<Index>(warmup() / 4, 20) && local.point().log_density < lowest);
}

// While all modes are whole.
LINDLEY_INLINE void Chain::try_crossings() {
  const int count = static_cast<int>(locals_.size());
  ++state_.trials;
  for (int from = 0; from < count; ++from) {
    const Vector log_shares = detail::log_shares(state_.modes, locals_[from].point().position);
    for (int to = 0; to < count; ++to) {
      if (to == from) continue;
      const double log_ratio = propose_jump(from, to, log_shares[from]).log_ratio;
      state_.crossings(from, to) += std::exp(std::min(std::max(log_ratio, log_shares[to]), 0.0));
    }
  }
}

LINDLEY_INLINE Transition Chain::warm_up() {
  Transition transition;
  for (int k = 0; k < std::ssize(locals_); ++k) {
    Transition own = step_in(k);
    while (is_stuck(k) && state_.restarts < state_.options.retries) {
      ++state_.restarts;
      state_.warmup_gradients += locals_[k].take_gradients();
      locals_[k] = start_in(k, locals_[k].band());
      for (Index done = 0; done < state_.iteration; ++done) own = step_in(k);
    }
    if (k == state_.part) transition = own;
  }
  if (locals_.size() == state_.modes.size() && current().has_final_metric()) try_crossings();
  return transition;
}

LINDLEY_INLINE Transition Chain::step() {
  const bool adapting = warming_up();
  ++state_.iteration;
  if (!adapting) state_.starts.clear();
  if (!adapting && locals_.size() > 1) change_part();
  const Transition transition = adapting ? warm_up() : step_in(state_.part);
  for (detail::LocalChain& local : locals_)
    (adapting ? state_.warmup_gradients : state_.sampling_gradients) += local.take_gradients();
  return transition;
}

LINDLEY_INLINE Matrix Chain::crossing_chances() const {
  return state_.crossings / static_cast<double>(std::max<Index>(state_.trials, 1));
}

LINDLEY_INLINE void Chain::record(std::span<double> values) {
  if (std::ssize(values) != target().recorded_size()) {
    throw Error("a draw needs room for " + std::to_string(target().recorded_size()) + " values");
  }
  Rng rng = state_.record_rng.stream(static_cast<std::uint64_t>(state_.iteration));
  current().target().record(position(), rng, values);
}

LINDLEY_INLINE Vector Chain::values() {
  Vector result(target().recorded_size());
  record({result.data(), static_cast<std::size_t>(result.size())});
  return result;
}

LINDLEY_INLINE void Chain::State::exchange(detail::StateArchive& archive, const Target& target) {
  int layout = detail::chain_layout, lanes = lane_count, metric = static_cast<int>(options.metric);
  int warmup = options.warmup.value_or(0);
  double adapt_delta = options.adapt_delta.value_or(0);
  archive(layout, lanes, iteration, warmup_gradients, sampling_gradients, trials, part, restarts, rng,
          record_rng, crossings);
  archive(warmup, adapt_delta, options.max_treedepth, metric, options.retries, is_only_optimum);
  options.warmup = warmup;
  options.metric = static_cast<Metric>(metric);
  if (adapt_delta > 0) options.adapt_delta = adapt_delta;

  archive.size_of(modes);
  for (detail::Ellipsoid& mode : modes) mode.exchange(archive, target.dense_dimension());
  const Index count = std::max<Index>(std::ssize(modes), 1);
  archive.size_of(mode_of);
  for (int& mode : mode_of) {
    archive(mode);
    detail::StateArchive::require(mode >= 0 && mode < count);
  }
  archive.size_of(starts);
  for (detail::Mode& start : starts) {
    archive(start.optimum.position, start.optimum.log_density, start.optimum.converged, start.learnt);
    detail::StateArchive::require(start.optimum.position.size() == target.dimension());
  }
  detail::StateArchive::require(part >= 0 && part < std::ssize(mode_of) && crossings.rows() == count &&
                                crossings.cols() == count &&
                                (iteration >= warmup || starts.size() == mode_of.size()) &&
                                options.max_treedepth >= 1 && options.max_treedepth <= detail::deepest_tree);
}

LINDLEY_INLINE std::vector<double> Chain::save() const {
  detail::StateArchive archive;
  State(state_).exchange(archive, target());
  for (const detail::LocalChain& local : locals_) local.save(archive);
  return archive.saved();
}

LINDLEY_INLINE bool Chain::can_restore(std::span<const double> saved) {
  return saved.size() > 2 && saved[0] == detail::chain_layout && saved[1] == lane_count;
}

LINDLEY_INLINE Chain Chain::restore(std::unique_ptr<Target> target, std::span<const double> saved) {
  if (!target) throw Error("a chain needs a target");
  detail::StateArchive::require(can_restore(saved));
  detail::StateArchive archive(saved);
  Chain chain;
  chain.state_.exchange(archive, *target);
  chain.targets_ = detail::target_for_each_part(std::move(target), chain.state_.mode_of.size());
  for (const std::shared_ptr<Target>& own : chain.targets_) {
    chain.locals_.emplace_back().restore(own, archive);
    detail::StateArchive::require(chain.locals_.back().warmup() == chain.state_.options.warmup);
  }
  detail::StateArchive::require(archive.exhausted());
  return chain;
}

}  // namespace lindley
