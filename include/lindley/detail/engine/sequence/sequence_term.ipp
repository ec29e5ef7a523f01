#pragma once

#include "lindley/detail/engine/sequence/sequence_term.hpp"

#include <algorithm>
#include <concepts>

#include "lindley/detail/engine/cells/curve_likelihood.hpp"
#include "lindley/detail/engine/cells/response_term.hpp"
#include "lindley/detail/engine/sequence/updates.hpp"

namespace lindley::detail {

template <std::constructible_from<const SequenceCells&> Updates>
class SequenceScorer final : public BlockScorer {
 public:
  explicit SequenceScorer(const SequenceCells& all)
      : BlockScorer(all.cells, all.most_runs),
        program_(all.program),
        states_(all),
        updates_(all),
        curve_(all, program_.steps.size() - 1),
        likelihood_(all.cells, all.most_cells),
        ones_(stride, 1),
        work_(cells_.wiring.curve_inputs.size() * stride) {
    for (const Tape& tape : program_.values) value_tapes_.push_back(tape.scratch(stride, stride));
    for (const int input : cells_.wiring.curve_inputs) {
      sinks_.push_back(&work_[parameters_.size() * stride]);
      parameters_.push_back(&inputs[input * stride]);
    }
  }

 private:
  void evaluate(const Cells::Block& block, bool needs_scores) override {
    states_.block = &block;
    const auto runs = std::span(ones_).first(block.packs);
    for (int v = 0; v < states_.value_count; ++v)
      states_.arguments[v] = program_.values[v].forward(runs, parameters_, {}, value_tapes_[v]);
    for_each_start([&](int s, Index run, Index cell) { states_.state(s)[cell] = states_.arguments[s][run]; });
    updates_.forward(states_, needs_scores);
    const Lanes* const slopes =
        likelihood_.score({0, states_.all.packs_of(block).run_lengths, block.first_cell, block.cells},
                          curve_.forward(states_), *this);
    if (!needs_scores) return;

    for (int a = 0; a < std::ssize(states_.arguments); ++a)
      std::fill_n(states_.derivatives(a), states_.size_of(a), Lanes(0));
    curve_.reverse(slopes, states_);
    updates_.reverse(states_);
    for_each_start(
        [&](int s, Index run, Index cell) { states_.derivatives(s)[run] += states_.adjoints(s)[cell]; });
    const std::vector<int>& wired = cells_.wiring.curve_inputs;
    for (const int input : wired) std::fill_n(&scores[input * stride], block.packs, Lanes(0));
    for (int v = 0; v < states_.value_count; ++v) {
      program_.values[v].reverse(runs, states_.derivatives(v), sinks_, value_tapes_[v]);
      for (std::size_t c = 0; c < wired.size(); ++c)
        add_lanes(sinks_[c], block.packs, &scores[wired[c] * stride]);
    }
  }

  // Each state at the first trial of each pack.
  template <std::invocable<int, Index, Index> Visit>
  void for_each_start(const Visit& visit) {
    Index pack = 0, cell = 0;
    for (const int length : states_.lengths()) {
      for (int s = 0; s < program_.states; ++s) visit(s, states_.all.has_one_run ? pack : cell, cell);
      ++pack;
      cell += length;
    }
  }

  const StateProgram& program_;
  BlockStates states_;
  Updates updates_;
  BlockStep curve_;
  CurveLikelihood likelihood_;
  std::vector<int> ones_;
  std::vector<Lanes> work_;
  std::vector<Tape::Scratch> value_tapes_;
  std::vector<const Lanes*> parameters_;
  std::vector<Lanes*> sinks_;
};

LINDLEY_INLINE DataTerm sequence_term(const AnyModel& model, const ResponseRows& rows,
                                      const LatentLayout& layout) {
  const auto all = std::make_shared<const SequenceCells>(model, rows, layout);
  return term_of_blocks({all, &all->cells}, [all]() -> std::unique_ptr<BlockScorer> {
    if (all->program.is_linear) return std::make_unique<SequenceScorer<LinearUpdates>>(*all);
    return std::make_unique<SequenceScorer<SteppedUpdates>>(*all);
  });
}

}  // namespace lindley::detail
