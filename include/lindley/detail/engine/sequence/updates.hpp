// Carries the states of a block's sequences forward through their trials, and their derivatives back.
//
//     s_(t+1) = F(s_t, h_t),    a_t = dl_t / ds_t + (dF / ds_t)' a_(t+1),    dl / dh_t gains (dF / dh_t)'
//     a_(t+1)
//
// A sequence that has ended keeps its states, which might otherwise grow without bound.
#pragma once

#include <span>
#include <utility>
#include <vector>

#include "lindley/detail/engine/sequence/block_states.hpp"

namespace lindley::detail {

// Each state becomes  k s + b,  as in a delta rule. Tapes give its k and b for all trials at once.
class LinearUpdates {
 public:
  explicit LinearUpdates(const SequenceCells& all)
      : kept_(all.program.states), by_kept_(all.most_cells), by_added_(all.most_cells) {
    for (std::size_t step = 0; step < 2 * kept_.size(); ++step) steps_.emplace_back(all, step);
  }

  // From the states at the first trials to all.
  void forward(BlockStates& states, bool /*needs_slopes*/) {
    const Lanes* const is_real = &states.all.is_real[states.block->first_cell];
    for (Index s = 0; s < std::ssize(kept_); ++s) {
      const Lanes* const kept = kept_[s] = steps_[2 * s].forward(states);
      const Lanes* const added = steps_[2 * s + 1].forward(states);
      Lanes* const state = states.state(s);
      Index cell = 0;
      for (const int length : states.lengths()) {
        Lanes now = state[cell];
        for (const Index end = cell + length; cell < end; ++cell) {
          state[cell] = now;
          now = select(is_real[cell] == 0, now, multiply_add(kept[cell], now, added[cell]));
        }
      }
    }
  }

  // From each dl_t / ds_t to a_1.
  void reverse(BlockStates& states) {
    Lanes *const by_kept = by_kept_.data(), *const by_added = by_added_.data();
    for (Index s = std::ssize(kept_) - 1; s >= 0; --s) {
      const Lanes *const kept = kept_[s], *const state = states.state(s);
      Lanes* const adjoints = states.adjoints(s);
      Index first = 0;
      for (const int length : states.lengths()) {
        Lanes later = 0;
        for (Index cell = first + length - 1; cell >= first; --cell) {
          by_added[cell] = later;
          by_kept[cell] = later * state[cell];
          later = multiply_add(kept[cell], later, adjoints[cell]);
        }
        adjoints[first] = later;
        first += length;
      }
      steps_[2 * s].reverse(by_kept, states);
      steps_[2 * s + 1].reverse(by_added, states);
    }
  }

 private:
  std::vector<BlockStep> steps_;
  std::vector<const Lanes*> kept_;  // k
  std::vector<Lanes> by_kept_, by_added_;
};

// Any other F. Its tapes take one trial of all the block's packs at a time, and their derivatives are kept.
class SteppedUpdates {
 public:
  explicit SteppedUpdates(const SequenceCells& all)
      : all_(all),
        most_packs_(std::ssize(all.packs.front().lengths)),
        ones_(most_packs_, 1),
        unit_(most_packs_, 1.0) {
    for (int s = 0; s < all.program.states; ++s) {
      const StateProgram::Step& step = all.program.steps[s];
      updates_.push_back({step.tape.scratch(most_packs_, most_packs_),
                          std::vector<Lanes>((step.arguments.size() + all.data[s].size()) * most_packs_),
                          std::vector<Lanes>(step.arguments.size() * all.most_cells)});
    }
  }

  void forward(BlockStates& states, bool needs_slopes) {
    starts_.assign(1, 0);
    for (const int length : states.lengths()) starts_.push_back(starts_.back() + length);
    const Lanes* const is_real = &all_.is_real[states.block->first_cell];
    Trial trial{.width = std::ssize(states.lengths())};
    for (; trial.number + 1 < states.lengths().front(); ++trial.number, trial.place += trial.width) {
      while (states.lengths()[trial.width - 1] <= trial.number + 1) --trial.width;
      for (int s = 0; s < all_.program.states; ++s) {
        const Lanes* const next = step(s, trial, states, needs_slopes);
        Lanes* const state = states.state(s);
        for (Index p = 0; p < trial.width; ++p) {
          const Index cell = starts_[p] + trial.number;
          state[cell + 1] = select(is_real[cell] == 0, state[cell], next[p]);
        }
      }
    }
    end_ = trial;
  }

  void reverse(BlockStates& states) {
    for (Trial trial = end_; --trial.number >= 0;) {
      while (trial.width < std::ssize(states.lengths()) && states.lengths()[trial.width] > trial.number + 1)
        ++trial.width;
      trial.place -= trial.width;
      for (int s = 0; s < all_.program.states; ++s) {
        const Lanes *slopes = updates_[s].slopes.data() + trial.place, *const later = states.adjoints(s) +
                                                                                      trial.number + 1;
        for (const int argument : all_.program.steps[s].arguments) {
          Lanes* const sums = states.derivatives(argument);
          const bool by_pack = is_by_pack(argument, states);
          for (Index p = 0; p < trial.width; ++p)
            sums[by_pack ? p : starts_[p] + trial.number] += slopes[p] * later[starts_[p]];
          slopes += all_.most_cells;
        }
      }
    }
  }

 private:
  // The first `width` packs have a later trial. Their slopes are kept from `place` on.
  struct Trial {
    Index number = 0, width = 0, place = 0;
  };
  struct Update {
    Tape::Scratch scratch;
    std::vector<Lanes> gathered, slopes;
  };

  [[nodiscard]] bool is_by_pack(int argument, const BlockStates& states) const {
    return all_.has_one_run && argument < states.value_count;
  }

  const Lanes* step(int s, Trial trial, const BlockStates& states, bool needs_slopes) {
    const StateProgram::Step& step = all_.program.steps[s];
    Update& update = updates_[s];
    Lanes* room = update.gathered.data();
    const auto gathered = [&](const Lanes* cells) {
      for (Index p = 0; p < trial.width; ++p) room[p] = cells[starts_[p] + trial.number];
      return std::exchange(room, room + most_packs_);
    };
    sources_.clear();
    data_.clear();
    sinks_.clear();
    for (const int a : step.arguments) {
      sources_.push_back(is_by_pack(a, states) ? states.arguments[a] : gathered(states.arguments[a]));
      sinks_.push_back(&update.slopes[sinks_.size() * all_.most_cells + trial.place]);
    }
    for (const std::vector<Lanes>& term : all_.data[s])
      data_.push_back(gathered(&term[states.block->first_cell]));
    const auto lengths = std::span(ones_).first(trial.width);
    const Lanes* const next = step.tape.forward(lengths, sources_, data_, update.scratch);
    if (needs_slopes) step.tape.reverse(lengths, unit_.data(), sinks_, update.scratch);
    return next;
  }

  const SequenceCells& all_;
  Index most_packs_;
  std::vector<int> ones_;
  std::vector<Lanes> unit_;
  std::vector<Update> updates_;
  std::vector<Index> starts_;  // of the packs, among the block's cells
  Trial end_;
  std::vector<const Lanes*> sources_, data_;
  std::vector<Lanes*> sinks_;
};

}  // namespace lindley::detail
