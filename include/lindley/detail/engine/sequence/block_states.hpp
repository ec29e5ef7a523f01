// The arguments of a state program's steps within one block, with their derivatives.
#pragma once

#include <span>
#include <vector>

#include "lindley/detail/engine/sequence/sequence_cells.hpp"

namespace lindley::detail {

inline void add_lanes(const Lanes* terms, Index count, Lanes* sums) {
  for (Index i = 0; i < count; ++i) sums[i] += terms[i];
}

// First the values, with an entry for each run, and then the states, with one for each cell.
class BlockStates {
 public:
  explicit BlockStates(const SequenceCells& all)
      : all(all),
        value_count(static_cast<int>(all.program.values.size())),
        arguments(value_count + all.program.states),
        states_(all.program.states * all.most_cells),
        derivatives_(arguments.size() * all.most_cells) {
    for (int s = 0; s < all.program.states; ++s) arguments[value_count + s] = state(s);
  }

  Lanes* state(Index s) { return &states_[s * all.most_cells]; }
  Lanes* derivatives(Index argument) { return &derivatives_[argument * all.most_cells]; }
  Lanes* adjoints(Index s) { return derivatives(value_count + s); }
  [[nodiscard]] Index size_of(int argument) const {
    return argument < value_count ? block->packs : block->cells;
  }
  [[nodiscard]] std::span<const int> lengths() const { return all.packs_of(*block).lengths; }

  const SequenceCells& all;
  const int value_count;
  const Cells::Block* block = nullptr;
  std::vector<const Lanes*> arguments;

 private:
  std::vector<Lanes> states_, derivatives_;
};

// One step at all the cells of a block.
class BlockStep {
 public:
  BlockStep(const SequenceCells& all, std::size_t step)
      : step_(all.program.steps[step]),
        terms_(all.data[step]),
        scratch_(step_.tape.scratch(all.most_runs, all.most_cells)),
        work_(step_.arguments.size() * all.most_cells),
        sources_(step_.arguments.size()),
        data_(terms_.size()),
        sinks_(sources_.size()) {}

  const Lanes* forward(const BlockStates& states) {
    for (std::size_t a = 0; a < sources_.size(); ++a) sources_[a] = states.arguments[step_.arguments[a]];
    for (std::size_t t = 0; t < data_.size(); ++t) data_[t] = &terms_[t][states.block->first_cell];
    return step_.tape.forward(states.lengths(), sources_, data_, scratch_);
  }

  // Adds to the derivatives of its arguments.
  void reverse(const Lanes* adjoints, BlockStates& states) {
    if (sinks_.empty()) return;
    for (std::size_t a = 0; a < sinks_.size(); ++a) sinks_[a] = &work_[a * states.all.most_cells];
    step_.tape.reverse(states.lengths(), adjoints, sinks_, scratch_);
    for (std::size_t a = 0; a < sinks_.size(); ++a)
      add_lanes(sinks_[a], states.size_of(step_.arguments[a]), states.derivatives(step_.arguments[a]));
  }

 private:
  const StateProgram::Step& step_;
  const std::vector<std::vector<Lanes>>& terms_;
  Tape::Scratch scratch_;
  std::vector<Lanes> work_;
  std::vector<const Lanes*> sources_, data_;
  std::vector<Lanes*> sinks_;
};

}  // namespace lindley::detail
