// A response's rows as sequences, one in each lane of a pack.
#pragma once

#include <span>
#include <vector>

#include "lindley/detail/engine/cells/cells.hpp"
#include "lindley/detail/engine/sequence/state_program.hpp"

namespace lindley::detail {

// The cells lie pack after pack, and each pack's trial after trial. Sequences are sorted from the longest
// down, and one that has ended repeats its last row, muted.
struct SequenceCells {
  // The packs of one block.
  struct Packs {
    std::vector<int> lengths{};
    std::vector<int> run_lengths{};
  };

  LINDLEY_INLINE SequenceCells(const AnyModel& model, const ResponseRows& rows, const LatentLayout& layout);

  [[nodiscard]] const Packs& packs_of(const Cells::Block& block) const {
    return packs[&block - cells.blocks.data()];
  }

  bool has_one_run;  // for each sequence; otherwise one for each trial
  StateProgram program;
  Cells cells;
  std::vector<Packs> packs;
  Index most_runs = 0, most_cells = 0;                // of any block
  std::vector<Lanes> is_real;                         // 0 in a cell that pads
  std::vector<std::vector<std::vector<Lanes>>> data;  // for each step, its data terms in each cell
};

}  // namespace lindley::detail

#ifndef LINDLEY_PRECOMPILED
#include "lindley/detail/engine/sequence/sequence_cells.ipp"
#endif
