// The reference sampler: annealed scouts chart the modes, then two ladders of parallel tempering sample them.
//
// Heating the likelihood does not join the two modes of a prior at odds with the data, since both fit the
// data. So the coldest rung also jumps between the regions that the scouts found.
#pragma once

#include <algorithm>
#include <cmath>
#include <concepts>
#include <span>
#include <utility>
#include <vector>

#include "lindley/model/simulate.hpp"
#include "moves.hpp"

namespace trust {

struct Scout {
  Rung rung;
  Region region;
};

// Cools a walk from `coldness` to 1, and learns the shape of the place where it ends.
inline Scout scout_from(State start, double coldness, int stages, const Density& density, Mover& mover,
                        Rng& rng) {
  constexpr int stage_length = 30, cooling_stages = 3;
  const Index size = start.position.size();
  Region first{start.position, 0.1 * Matrix::Identity(size, size)};
  for (Index g = 0; g <= density.last_group(); ++g) first.levels.emplace_back(density, g);
  Atlas atlas({std::move(first)});
  Rung rung{std::move(start), coldness, Vector::Constant(size + 1, coldness < 1 ? 0 : -2)};
  std::vector<Vector> positions;
  for (int stage = 0; stage < stages; ++stage) {
    if (stage <= stages / 2) positions.clear();
    for (int i = 0; i < stage_length; ++i) {
      const double cooled = (stage + i / double{stage_length}) / cooling_stages;
      rung.coldness = std::pow(coldness, std::max(0.0, 1 - cooled));
      if (i % 5 == 0) mover.teach(rung.state, atlas, stage <= stages / 2 ? 2 : infinity);
      mover.walk(rung, atlas, 0.4);
      positions.push_back(rung.state.position);
      mover.jump(rung, atlas);
      positions.push_back(rung.state.position);
    }
    atlas.refit(positions, rng);
  }
  return {std::move(rung), atlas[0]};
}

// The first starts at the generating values, the second at the library's guesses, the others in the prior.
// Further ones start at those images of the generating values that the prior allows.
inline std::vector<Scout> send_scouts(int count, int stages, const Vector& generating,
                                      const std::vector<Vector>& images, Density& density, Mover& mover,
                                      Rng& rng) {
  const Matrix prior_draws =
      draw_from_prior(density.population().model(), {.draws = 50 * count, .seed = rng()})
          .values()
          .transpose();
  const auto size = static_cast<std::size_t>(generating.size());
  std::vector<Scout> scouts;
  for (Index next = -2; next < prior_draws.cols() && std::ssize(scouts) < count; ++next) {
    State start = density.state_at(next == -2   ? std::span(generating.data(), size)
                                   : next == -1 ? std::span<const double>()
                                                : std::span(prior_draws.col(next).data(), size));
    if (!std::isfinite(start.log_prior + start.log_likelihood)) continue;
    const double coldness = next < 0 ? 1 : std::pow(1e-4, rng.uniform());
    scouts.push_back(scout_from(std::move(start), coldness, stages, density, mover, rng));
  }
  const double lowest = density.state_at({generating.data(), size}).log_prior - 10;
  for (const Vector& image : images) {
    if (State start = density.state_at({image.data(), size}); start.log_prior > lowest)
      scouts.push_back(scout_from(std::move(start), 1, stages, density, mover, rng));
  }
  if (scouts.empty()) throw Error("the reference sampler found no start with a finite density");
  return scouts;
}

// Neighbours swap in alternating pairs (Syed et al. 2022), and their spacing adapts (Miasojedow et al. 2013).
class Ladder {
 public:
  Ladder(const Rung& start, int rungs) : rungs_(rungs, start), gaps_(rungs - 1, 0.7) { space(); }

  [[nodiscard]] Rung& coldest() { return rungs_.front(); }

  void cycle(Mover& mover, Atlas& atlas, double rate, Rng& rng) {
    for (Rung& rung : rungs_) mover.walk(rung, atlas, rate);
    for (std::size_t r = cycles_++ % 2; r < gaps_.size(); r += 2) {
      Rung &cold = rungs_[r], &hot = rungs_[r + 1];
      const double gain = hot.state.log_likelihood - cold.state.log_likelihood;
      const double probability = std::exp(std::min(0.0, (cold.coldness - hot.coldness) * gain));
      if (rng.uniform() < probability) std::swap(cold.state, hot.state);
      constexpr double wanted = 0.35, narrowest = 0.02, widest = 2;
      gaps_[r] = std::clamp(gaps_[r] * std::exp(rate * (probability - wanted)), narrowest, widest);
    }
    if (rate > 0) space();
  }

 private:
  void space() {
    for (std::size_t r = 0; r < gaps_.size(); ++r)
      rungs_[r + 1].coldness = rungs_[r].coldness * std::exp(-gaps_[r]);
  }

  std::vector<Rung> rungs_;
  std::vector<double> gaps_;  // in the log of coldness
  std::size_t cycles_ = 0;
};

class Tempering {
 public:
  // Each step of effort brings more scouts and more rungs.
  Tempering(const AnyModel& model, const Vector& generating, const std::vector<Vector>& images, int effort,
            Rng rng)
      : rng_(rng),
        density_(model),
        mover_(density_, rng_, effort > 0 || model.wiring().curve.has_value()),
        scouts_(send_scouts((model.wiring().curve ? 12 : 5) << effort, 8 + 2 * effort, generating, images,
                            density_, mover_, rng_)),
        atlas_(regions_of(scouts_)) {
    // The second ladder starts as far from the first as it can, so that their agreement means most.
    drop_stragglers();
    Atlas first({scouts_.front().region});
    const auto nearness = [&](const Scout& scout) { return first.locate(scout.region.centre).log_density; };
    ladders_.emplace_back(scouts_.front().rung, 6 + 4 * effort);
    ladders_.emplace_back(std::ranges::min_element(scouts_, {}, nearness)->rung, 6 + 4 * effort);
  }

  [[nodiscard]] double nominal_seconds() const { return density_.nominal_seconds(); }

  // Adapts for a quarter of `cycles`. Then, with all fixed, adds to each ladder's draws, row after row.
  void run(Index cycles, std::vector<std::vector<double>>& draws) {
    std::vector<Vector> positions;
    const Index adapting = cycles / 4, lesson_gap = 1 + adapting / 25;
    for (Index cycle = 0; cycle < adapting; ++cycle) {
      for (Ladder& ladder : ladders_) {
        advance(ladder, 2 / std::sqrt(static_cast<double>(cycles)),
                [&](const State& state) { positions.push_back(state.position); });
        if (cycle % lesson_gap == 0) mover_.teach(ladder.coldest().state, atlas_, 50);
      }
    }
    for (int step = 0; step < 2; ++step) atlas_.refit(positions, rng_);
    draws.resize(ladders_.size());
    for (std::size_t l = 0; l < ladders_.size(); ++l) {
      for (Index cycle = adapting; cycle < cycles; ++cycle) {
        advance(ladders_[l], 0, [&](const State& state) {
          for (const double value : density_.variables(state, rng_)) draws[l].push_back(value);
        });
      }
    }
  }

 private:
  static std::vector<Region> regions_of(const std::vector<Scout>& scouts) {
    std::vector<Region> regions;
    regions.reserve(scouts.size());
    for (const Scout& scout : scouts) regions.push_back(scout.region);
    return regions;
  }

  // A scout that is still on its way from a vague prior is no start, though its region stays in the atlas. It
  // lies far below another both with the effects' prior, which favours small SDs, and without.
  void drop_stragglers() {
    const auto heights = [&](Scout& scout) {
      State& state = scout.rung.state;
      const double without = state.log_prior + state.log_likelihood;
      return std::pair(without, without + density_.log_prior_of_effects(state));
    };
    const double far = 50 + 2 * std::sqrt(static_cast<double>(density_.population().layout().size));
    std::vector<Scout> kept;
    for (Scout& scout : scouts_) {
      const auto overshadows = [&, own = heights(scout)](Scout& other) {
        const auto [without, with] = heights(other);
        return without > own.first + far && with > own.second + far;
      };
      if (std::ranges::none_of(scouts_, overshadows)) kept.push_back(scout);
    }
    scouts_ = std::move(kept);
  }

  template <std::invocable<const State&> Visit>
  void advance(Ladder& ladder, double rate, const Visit& visit) {
    ladder.cycle(mover_, atlas_, rate, rng_);
    for (int jump = 0; jump < 12; ++jump) {
      mover_.jump(ladder.coldest(), atlas_);
      visit(ladder.coldest().state);
    }
  }

  Rng rng_;
  Density density_;
  Mover mover_;
  std::vector<Scout> scouts_;
  Atlas atlas_;
  std::vector<Ladder> ladders_;
};

}  // namespace trust
