// Metropolis moves that each leave  prior x likelihood^coldness  unchanged.
#pragma once

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include "atlas.hpp"

namespace trust {

// One temperature of a ladder.
struct Rung {
  State state;
  double coldness = 1;
  Vector log_steps;  // for each coordinate, then for a step along a region's shape
};

class Mover {
 public:
  // Refining the levels' approximation at each position makes a move dearer, and likelier to be accepted.
  Mover(Density& density, Rng& rng, bool refining)
      : density_(density),
        rng_(rng),
        parts_(population_parts(density)),
        refining_(refining && density.groups().size() == 1),
        proposal_(density.state_at({})) {}

  // Random walks of every coordinate. Steps adapt at the given rate, which must be zero for exact draws.
  void walk(Rung& rung, Atlas& atlas, double rate) {
    move_levels(rung, atlas);
    const Index size = rung.state.position.size();
    for (Index i = 0; i <= size; ++i) {
      const double step = std::exp(rung.log_steps[i] + 0.5 * rng_.normal()), choice = rng_.uniform();
      proposal_.position = rung.state.position;
      if (i < size) {
        proposal_.position[i] += step * rng_.normal();
      } else {
        atlas.any_region(rng_).add_noise(proposal_.position, step, rng_);
      }
      const Coupling coupling = choice < 0.6   ? Coupling::approximate
                                : choice < 0.8 ? Coupling::centred
                                               : Coupling::non_centred;
      const bool accepted = try_position(rung, atlas, coupling, false);
      rung.log_steps[i] += rate * ((accepted ? 1 : 0) - 0.3);
    }
  }

  // Independent proposals from the atlas, which cross between regions in proportion to their mass.
  void jump(Rung& rung, Atlas& atlas) {
    move_levels(rung, atlas);
    for (int attempt = 0; attempt < 2; ++attempt) {
      atlas.draw(proposal_.position, rng_);
      try_position(rung, atlas, Coupling::approximate, true);
    }
  }

  // Teaches the state's region about its levels, which forgets all but about `memory` states.
  void teach(const State& state, Atlas& atlas, double memory) {
    Region& region = atlas[atlas.locate(state.position).region];
    region.lessons = std::min(region.lessons + 1, memory);
    for (Index g = 0; g <= density_.last_group(); ++g)
      region.levels[g].learn(density_, state, part(state, g), 1 / region.lessons);
  }

 private:
  // What the group effects keep as the population moves: their totals, their standardised values under the
  // prior, or those under the approximate posterior.
  enum class Coupling { centred, non_centred, approximate };

  const Vector& part(const State& state, Index g) {
    return part_ = parts_[g].lazyProduct(state.point.latent.head(parts_[g].cols()));
  }

  // Not always, since near a wall a Newton step overshoots.
  bool refines(double k) { return refining_ && k > 0 && rng_.uniform() < 0.7; }

  bool accept(double log_ratio) { return std::isfinite(log_ratio) && log_ratio > -rng_.exponential(); }

  bool try_position(Rung& rung, Atlas& atlas, Coupling coupling, bool from_atlas) {
    State& state = rung.state;
    if (!density_.place(proposal_)) return false;
    const bool located = from_atlas || (coupling == Coupling::approximate && density_.last_group() >= 0);
    const Atlas::Location here = located ? atlas.locate(state.position) : Atlas::Location{};
    const Atlas::Location there = located ? atlas.locate(proposal_.position) : Atlas::Location{};
    double log_ratio = from_atlas ? here.log_density - there.log_density : 0;

    // Of crossed groups, only one can make up for a change in a coefficient.
    const Index absorbing = density_.last_group() > 0 ? rng_.below(density_.last_group() + 1) : 0;
    const double k = coupling == Coupling::approximate ? rung.coldness : 0;
    for (Index g = 0; g <= density_.last_group(); ++g) {
      Effects moved = density_.effects(proposal_, g);
      if (coupling == Coupling::centred) {
        moved = density_.effects(state, g);
        if (g != absorbing) continue;
        moved.rowwise() += part(state, g).array().transpose();
        moved.rowwise() -= part(proposal_, g).array().transpose();
        continue;
      }
      const LevelData &old_data = atlas[here.region].levels[g], &new_data = atlas[there.region].levels[g];
      from_.set(state, g, old_data, g == absorbing ? part(state, g) : old_data.usual_part(), k);
      to_.set(proposal_, g, new_data, g == absorbing ? part(proposal_, g) : new_data.usual_part(), k);
      if (refines(k)) {
        from_.refine(density_, state, k, probe_);
        to_.refine(density_, proposal_, k, probe_);
      }
      from_.standardise(density_.effects(state, g), z_);
      to_.restore(z_, moved);
      log_ratio += from_.log_jacobian_to(to_);
    }
    density_.score(proposal_, density_.last_group());
    log_ratio += proposal_.log_prior + density_.log_prior_of_effects(proposal_) - state.log_prior -
                 density_.log_prior_of_effects(state) +
                 rung.coldness * (proposal_.log_likelihood - state.log_likelihood);
    if (!accept(log_ratio)) return false;
    std::swap(state, proposal_);
    return true;
  }

  void move_levels(Rung& rung, Atlas& atlas) {
    for (Index g = 0; g <= density_.last_group(); ++g) {
      const LevelData& data = atlas[atlas.locate(rung.state.position).region].levels[g];
      try_levels(rung, g, data, rung.coldness, 0);
      // A level's second mode is reached from the population's distribution, or by a long step.
      const double choice = rng_.uniform();
      if (choice < 0.4) {
        try_levels(rung, g, data, 0, 0);
      } else {
        try_levels(rung, g, data, rung.coldness, 1.5 * std::exp(rng_.normal()));
      }
    }
  }

  // Given the rest, levels are independent, so each is accepted alone. A step of zero asks for a fresh draw.
  void try_levels(Rung& rung, Index g, const LevelData& data, double k, double step) {
    State& state = rung.state;
    if (state.scored_group != g) density_.score(state, g);
    proposal_.point.latent = state.point.latent;
    proposal_.point.singles = state.point.singles;
    proposal_.point.covariances[g] = state.point.covariances[g];
    from_.set(state, g, data, part(state, g), k);
    if (refines(k)) from_.refine(density_, state, k, probe_);
    from_.standardise(density_.effects(state, g), z_);
    log_ratios_.setZero(z_.rows());
    for (Index e = 0; e < z_.cols(); ++e) {
      for (Index j = 0; j < z_.rows(); ++j) {
        const double noise = rng_.normal();
        if (step == 0) log_ratios_[j] += (noise * noise - z_(j, e) * z_(j, e)) / 2;
        z_(j, e) = step == 0 ? noise : z_(j, e) + step * noise;
      }
    }
    from_.restore(z_, density_.effects(proposal_, g));
    density_.score(proposal_, g);
    log_ratios_ += rung.coldness * (proposal_.by_level - state.by_level).array();

    density_.level_priors(proposal_, g, priors_);
    log_ratios_ += priors_;
    density_.level_priors(state, g, priors_);
    log_ratios_ -= priors_;
    for (Index j = 0; j < z_.rows(); ++j) {
      if (!accept(log_ratios_[j])) continue;
      density_.effects(state, g).row(j) = density_.effects(proposal_, g).row(j);
      state.by_level[j] = proposal_.by_level[j];
    }
    state.log_likelihood = state.by_level.sum();
  }

  Density& density_;
  Rng& rng_;
  std::vector<Matrix> parts_;
  bool refining_;
  State proposal_;
  State probe_ = proposal_;
  LevelNormals from_, to_;
  Vector part_;
  Eigen::ArrayXXd z_;
  Eigen::ArrayXd log_ratios_, priors_;
};

}  // namespace trust
