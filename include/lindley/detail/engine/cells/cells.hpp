// A model's rows, merged into cells and packed for the vectorised likelihood.
//
// A run is the rows that have the same linear predictors. A cell is those of a run's rows that the likelihood
// cannot tell apart, merged: trials into a count, say. A pack is as many runs as a register has lanes.
#pragma once

#include <vector>

#include "lindley/detail/engine/cells/response_rows.hpp"

namespace lindley::detail {

// Each lane of a register holds a different run, so a run's parameters need no shuffling to meet its cells.
// Runs of similar length share a pack, and muted cells pad the shorter ones.
struct Cells {
  // Packs whose linear predictors are worked out together.
  struct Block {
    Index first_pack = 0;
    Index packs = 0;
    Index first_cell = 0;
    Index cells = 0;
  };
  static constexpr Index most_block_packs = 64;
  static constexpr Index most_block_cells = 960;
  static constexpr Index longest_run =
      96;  // a curve's work on this many cells stays in the first-level cache

  AnyModel owner;  // of the likelihood
  AnyModel::Wiring wiring{};
  std::vector<Index> origins{};  // of each input, among the model's predictors and then its scalars
  RunDesign design{};
  std::vector<bool>
      is_separable{};  // for each of the layout's groups: whether each level has a likelihood of its own
  std::vector<int> lengths{};  // of each pack
  std::vector<Lanes> numbers{};
  std::vector<std::vector<Lanes>> curve_data{};  // for each data term of a curve, its value in each cell
  std::vector<Block> blocks{};
  // Ranges of blocks for threads. They depend on the data alone, so sums come out the same on any number.
  std::vector<Index> chunk_starts{};
  Vector run_constants{};  // the part of each run's log likelihood that no parameter changes
  bool has_single_precision = false;
};

// With one row of the model for each run, but no cells yet.
LINDLEY_INLINE Cells cells_for(const AnyModel& model, const ResponseRows& rows, const LatentLayout& layout,
                               std::vector<int> runs);
// Gives its blocks to threads. They have `total` registers of cells.
LINDLEY_INLINE void divide_into_chunks(Cells& cells, Index total, Index latent_size);

LINDLEY_INLINE Cells pack_cells(const AnyModel& model, const ResponseRows& rows, const LatentLayout& layout);

}  // namespace lindley::detail

#ifndef LINDLEY_PRECOMPILED
#include "lindley/detail/engine/cells/cells.ipp"
#endif
