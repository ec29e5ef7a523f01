// Each optimum is weighed by  log mass = log density + log volume.  That is Laplace's approximation where the
// density is near normal. Elsewhere a scout, a short chain, gives the mean log density, and its metric the
// volume. All that could matter are kept, given how rough those figures are; the chains then find the exact
// proportions.
#pragma once

#include "lindley/detail/sampler/modes.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <optional>
#include <span>
#include <utility>

#include "lindley/core/error.hpp"
#include "lindley/core/special.hpp"
#include "lindley/detail/sampler/local_chain.hpp"
#include "lindley/detail/sampler/optimise.hpp"
#include "lindley/detail/text/positions.hpp"

namespace lindley::detail {

inline void weigh_once(Target& target, Mode& mode) {
  if (mode.ellipsoid.centre.size() > 0) return;
  target.restore(mode.learnt);
  weigh_by_curvature(target, mode);
}

// Where a scout may go. It is held to its own optimum's share of the space, or one leap over a valley would
// lose its mode. Where its trajectories keep ending in another's share, no valley is in the way, and that
// share is added.
class Territory {
 public:
  // It refers to the places of all optima. With none, it is the whole space.
  Territory(std::span<const Ellipsoid> places, Index own)
      : places_(places), visits_(Vector::Zero(std::ssize(places))), open_{own} {}

  // The log of its share in a position.
  double visit(const Vector& position) {
    if (open_.size() >= places_.size()) return 0;
    const Vector shares = log_shares(places_, position);
    visits_.array() += shares.array().exp();
    double total = -infinity;
    for (const Index k : open_) total = log_sum_exp(total, shares[k]);
    return total;
  }

  void widen() {
    constexpr double enough_visits = 4;
    append_new(open_, positions_where(visits_.size(), [&](Index k) { return visits_[k] > enough_visits; }));
  }

 private:
  std::span<const Ellipsoid> places_;
  Vector visits_;
  std::vector<Index> open_;
};

class ModeWeigher {
 public:
  ModeWeigher(std::shared_ptr<Target> target, const SamplerOptions& options, Rng& rng)
      : target_(std::move(target)), options_(options), rng_(rng), roughness_(roughness_of(*target_)) {}

  Modes run(Optima optima) && {
    const Mode second = optima.is_complete ? Mode() : optima.found[1];
    drop_low(optima.found);
    if (optima.found.size() == 1 && optima.is_complete && !target_->may_be_funnel())
      return {.kept = std::move(optima.found)};
    std::vector<Mode> weighed, uncertain;
    sort_out(optima.found, weighed, uncertain);
    if (weighed.empty() && uncertain.size() == 1 && !target_->may_be_funnel()) weighed.swap(uncertain);
    std::vector<Ellipsoid> places = mapped(uncertain, &Mode::ellipsoid);
    append_all(places, mapped(weighed, &Mode::ellipsoid));

    std::vector<Mode> candidates = weighed;
    for (Index k = 0; k < std::ssize(uncertain); ++k)
      candidates.push_back(scout(uncertain[k], Territory(places, k)));
    // The mass of a funnel lies around no optimum.
    if (target_->may_be_funnel() && (optima.has_singularity || !uncertain.empty())) {
      if (const std::optional<Mode> start = plain_start())
        candidates.push_back(scout(*start, Territory({}, 0)));
    }
    // A short chain's error in the volume grows with the coordinates that its metric has to learn.
    const double chain_error = candidates.size() == weighed.size() || target_->learns()
                                   ? 0
                                   : 0.3 * static_cast<double>(target_->dense_dimension());
    keep_heaviest(distinct(std::move(candidates)), negligible_log_mass + 0.7 * roughness_ + chain_error);
    // The search ended with one start at its highest optimum. Where that is only a peak within a mode that
    // others reached too, nothing suggests a further mode.
    if (!optima.is_complete && !result_.kept.empty() && result_.kept.front().arrivals < 2) {
      result_.runner_up = second;
      result_.log_mass_left_out = 0;
    }
    return std::move(result_);
  }

 private:
  static constexpr std::size_t most_modes = 32;

  static bool is_heavier(const Mode& a, const Mode& b) { return a.log_mass > b.log_mass; }

  // No volume makes up for so low a height. One that is still rising may be a funnel's, and sets no standard.
  void drop_low(std::vector<Mode>& modes) const {
    const auto converged =
        std::find_if(modes.begin(), modes.end(), [](const Mode& mode) { return mode.optimum.converged; });
    if (converged == modes.end()) return;
    const double lowest = converged->optimum.log_density - 4 * negligible_log_mass -
                          3 * static_cast<double>(target_->dense_dimension()) - 2 * roughness_;
    std::erase_if(modes, [&](const Mode& mode) { return mode.optimum.log_density < lowest; });
  }

  // Into those that Laplace's approximation suits and the others, less those that it rules out by far.
  void sort_out(std::vector<Mode>& modes, std::vector<Mode>& weighed, std::vector<Mode>& uncertain) {
    for (Mode& mode : modes) weigh_once(*target_, mode);
    std::ranges::stable_sort(modes, is_heavier);
    double heaviest = -infinity;
    for (Mode& mode : modes) {
      if (mode.optimum.converged) heaviest = std::max(heaviest, mode.log_mass);
      if (mode.log_mass < heaviest - 2 * negligible_log_mass - 2 * roughness_) {
        leave_out(mode);
      } else if (normal_approximation(*target_, mode.optimum, rng_)) {
        weighed.push_back(std::move(mode));
      } else if (uncertain.size() < 2 * most_modes) {
        uncertain.push_back(std::move(mode));
      }
    }
  }

  std::optional<Mode> plain_start() {
    Vector gradient(target_->dimension());
    for (int attempt = 0; attempt < 100; ++attempt) {
      Vector rough = target_->rough_start(attempt < 10 ? 0 : attempt, rng_);
      if (finite_log_density(*target_, rough, gradient) > -infinity)
        return Mode{{std::move(rough)}, target_->learnt()};
    }
    return std::nullopt;
  }

  // A short warm-up, whose end gives  log mass = E log density + entropy.
  Mode scout(const Mode& start, Territory territory) {
    constexpr int length = 80;
    if (options_.stop.stop_requested()) throw Cancelled();
    const LocalChain::LogShare log_share = [&](const Vector& at) { return territory.visit(at); };
    target_->restore(start.learnt);
    LocalChain chain(target_, start.optimum.position,
                     {.warmup = length, .max_treedepth = 6, .metric = options_.metric}, rng_);
    double log_mass = 0, count = 0;
    for (int iteration = 0; iteration < length; ++iteration) {
      const double log_density = chain.step(log_share, rng_).log_density;
      if (iteration < length / 2) territory.widen();
      if (chain.has_final_metric()) log_mass += (log_density - log_mass) / ++count;
    }
    const Ellipsoid& ellipsoid = chain.ellipsoid();
    const Index size = target_->dimension(), trailing = size - target_->dense_dimension();
    log_mass += ellipsoid.log_volume() + ellipsoid.shape.scales.tail(trailing).array().log().sum() +
                0.5 * static_cast<double>(size);
    const Optimum end{chain.point().position, chain.point().log_density};
    return {end, target_->learnt(), ellipsoid, log_mass, start.arrivals};
  }

  // The heaviest first. Two are the same only if each reaches the other's centre: a narrow mode within a wide
  // one may be distinct, and to keep it apart by mistake costs only time.
  static std::vector<Mode> distinct(std::vector<Mode> candidates) {
    std::ranges::stable_sort(candidates, is_heavier);
    std::vector<Mode> modes;
    for (Mode& each : candidates) {
      const auto same = std::ranges::find_if(modes, [&](const Mode& heavier) {
        return each.ellipsoid.reaches(heavier.ellipsoid.centre) &&
               heavier.ellipsoid.reaches(each.ellipsoid.centre);
      });
      if (same == modes.end()) {
        modes.push_back(std::move(each));
      } else {
        same->arrivals += each.arrivals;
      }
    }
    return modes;
  }

  void leave_out(const Mode& mode) {
    if (result_.log_mass_left_out == -infinity || mode.log_mass > result_.runner_up.log_mass)
      result_.runner_up = mode;
    result_.log_mass_left_out = log_sum_exp(result_.log_mass_left_out, mode.log_mass);
  }

  void keep_heaviest(std::vector<Mode> modes, double margin) {
    if (modes.empty()) return;
    const double heaviest = modes.front().log_mass;
    double log_kept = -infinity;
    for (Mode& mode : modes) {
      if (result_.kept.size() < most_modes && !(mode.log_mass < heaviest - margin)) {
        log_kept = log_sum_exp(log_kept, mode.log_mass);
        result_.kept.push_back(std::move(mode));
      } else {
        leave_out(mode);
      }
    }
    if (result_.log_mass_left_out > -infinity) result_.log_mass_left_out -= log_kept;
  }

  std::shared_ptr<Target> target_;
  const SamplerOptions& options_;
  Rng& rng_;
  double roughness_;
  Modes result_;
};

// Chains from the mode would enter a far shoulder too seldom to tell that they had missed it. So they take it
// for a second mode.
inline void add_shoulder(Target& target, std::vector<Mode>& modes, Rng& rng) {
  constexpr double lowest = -12, lightest = -6;
  Mode& main = modes.front();
  Mode shoulder{target.seek_shoulder(main.optimum, rng)};
  if (!(shoulder.optimum.log_density > main.optimum.log_density + lowest)) return;
  shoulder.learnt = target.learnt();
  weigh_by_curvature(target, shoulder);
  weigh_once(target, main);
  if (shoulder.log_mass > main.log_mass + lightest && !main.ellipsoid.reaches(shoulder.optimum.position))
    modes.push_back(std::move(shoulder));
}

LINDLEY_INLINE Modes find_modes(const std::shared_ptr<Target>& target, const SamplerOptions& options) {
  if (!target) throw Error("a chain needs a target");
  if (!options.init.empty()) {
    throw Error(
        "init gives values by name, but this density has no names; give it a `start` function instead");
  }
  if (target->dense_dimension() < 0 || target->dense_dimension() > target->dimension()) {
    throw Error("the dimension must be 0 or more, and no less than the dense dimension");
  }
  Rng rng = Rng(options.seed).stream(~std::uint64_t{1});
  Optima optima = find_optima(*target, rng, options.stop);
  const bool is_only_optimum = optima.found.size() == 1 && !optima.has_singularity;
  Modes modes = ModeWeigher(target, options, rng).run(std::move(optima));
  modes.is_only_optimum = is_only_optimum;
  if (modes.kept.size() == 1) add_shoulder(*target, modes.kept, rng);
  if (!modes.kept.empty()) return modes;
  throw Error("no starting point was found in 100 attempts: " +
              target->explain_failure(target->rough_start(0, rng)));
}

}  // namespace lindley::detail
