#pragma once

#include "lindley/detail/engine/cells/cells.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "lindley/detail/design/plan.hpp"
#include "lindley/detail/lists/lists.hpp"

namespace lindley::detail {

// Cells one after another, before they are dealt into lanes.
struct MergedRows {
  struct Run {
    int row;  // any of its rows
    int length;
    Index first_cell;
    double constant;
  };

  std::vector<Run> runs{};
  std::vector<double> numbers{};
  std::vector<int> cell_rows{};
};

// Within a run, a family may merge the rows that have the same data for the curve.
inline MergedRows merge_rows(const AnyModel& model, const ResponseRows& rows) {
  const Likelihood& likelihood = rows.owner.likelihood();
  RowGroups runs = runs_of(model, rows.inputs);
  if (rows.rows.size() < runs.of_row.size()) {
    const std::vector<int> of_own = mapped(rows.rows, [&](int row) { return runs.of_row[row]; });
    split_groups(runs = RowGroups(of_own.size()), of_own);
  }
  RowGroups kinds = runs;
  split_by_columns(kinds, rows.curve_data);
  const Partition rows_of_kind = partition_by(kinds.of_row, std::ssize(kinds));
  std::vector<int> run_of_kind;
  for (const Index row : kinds.first_rows) run_of_kind.push_back(runs.of_row[row]);
  const Partition kinds_of_run = partition_by(run_of_kind, std::ssize(runs));

  MergedRows merged;
  std::vector<Observation> together;
  const std::size_t cell_size = likelihood.cell_size();
  for (Index run = 0; run < std::ssize(runs); ++run) {
    const Index first_cell = std::ssize(merged.cell_rows);
    double constant = 0;
    for (const int kind : kinds_of_run[run]) {
      together.clear();
      for (const int row : rows_of_kind[kind]) together.push_back(rows.observations[row]);
      constant += likelihood.append_cells(together, merged.numbers);
      merged.cell_rows.resize(merged.numbers.size() / cell_size, rows_of_kind[kind].front());
    }
    const int length = static_cast<int>(std::ssize(merged.cell_rows) - first_cell);
    if (length > 0) merged.runs.push_back({merged.cell_rows.back(), length, first_cell, constant});
  }
  return merged;
}

// Cuts long runs, so that they fit a block and fill the lanes even when they are few, and sorts by length.
inline std::vector<MergedRows::Run> arrange_runs(const MergedRows& merged, Index cell_size,
                                                 bool is_censored) {
  const Index longest =
      std::clamp<Index>(std::ssize(merged.cell_rows) / (8 * lane_count), 4, Cells::longest_run);
  std::vector<MergedRows::Run> pieces;
  std::vector<int> shortness;
  for (MergedRows::Run run : merged.runs) {
    for (Index left = (run.length + longest - 1) / longest; left > 0; --left) {
      const int length = static_cast<int>(run.length / left);
      pieces.push_back({run.row, length, run.first_cell, std::exchange(run.constant, 0)});
      // Censored rows, whose weight comes first, cost nothing in a register that has none.
      const bool is_dear = is_censored && merged.numbers[run.first_cell * cell_size] != 0;
      shortness.push_back(2 * (static_cast<int>(longest) - length) + (is_dear ? 1 : 0));
      run.first_cell += length;
      run.length -= length;
    }
  }
  // Neighbouring rows tend to share a level. Dealt to one register, their derivatives would queue for its
  // sum.
  const Partition by_length = partition_by(shortness, 2 * longest);
  std::vector<MergedRows::Run> arranged;
  for (Index length = 0; length < by_length.size(); ++length) {
    const std::span<const int> equal = by_length[length];
    const Index packs = std::ssize(equal) / lane_count;
    for (Index i = 0; i < std::ssize(equal); ++i) {
      arranged.push_back(pieces[equal[i < packs * lane_count ? i % lane_count * packs + i / lane_count : i]]);
    }
  }
  return arranged;
}

inline void divide_into_blocks(Cells& cells, Index latent_size) {
  Index total = 0;
  for (Index pack = 0; pack < std::ssize(cells.lengths); total += cells.lengths[pack++]) {
    if (cells.blocks.empty() || cells.blocks.back().packs == Cells::most_block_packs ||
        cells.blocks.back().cells + cells.lengths[pack] > Cells::most_block_cells) {
      cells.blocks.push_back({.first_pack = pack, .first_cell = total});
    }
    ++cells.blocks.back().packs;
    cells.blocks.back().cells += cells.lengths[pack];
  }
  divide_into_chunks(cells, total, latent_size);
}

LINDLEY_INLINE void divide_into_chunks(Cells& cells, Index total, Index latent_size) {
  // A chunk must repay a thread's attention, and the clearing and adding of its own gradient.
  constexpr Index least_chunk_cells = Cells::most_block_cells, most_chunks = 64;
  const Index worthwhile = std::clamp<Index>(
      (total + least_chunk_cells / 2) / std::max(least_chunk_cells, latent_size / 4), 1, most_chunks);
  const auto chunks = static_cast<Index>(std::bit_floor(static_cast<std::size_t>(worthwhile)));
  for (Index chunk = 0; chunk <= chunks; ++chunk)
    cells.chunk_starts.push_back(chunk * std::ssize(cells.blocks) / chunks);
}

LINDLEY_INLINE Cells cells_for(const AnyModel& model, const ResponseRows& rows, const LatentLayout& layout,
                               std::vector<int> runs) {
  const Design& design = rows.owner.design();
  const auto origin = [&](const InputSource& input) -> Index {
    return input.predictor >= 0 ? input.predictor : std::ssize(model.design().predictors()) + input.scalar;
  };
  Cells cells{rows.owner, rows.wiring, mapped(rows.inputs, origin),
              RunDesign(model, layout, std::move(runs), rows.inputs),
              std::vector<bool>(layout.groups.size(), true)};
  if (!design.is_sequential()) return cells;
  const DesignPlan& plan = design.plan();
  const std::vector<int> previous = previous_rows(
      sequences_of(plan.state ? plan.state->sequences : plan.autoregression->series, design.data()));
  for (std::size_t g = 0; g < layout.groups.size(); ++g) {
    if (layout.groups[g].effects == 0) continue;
    const std::vector<int>& level = model.design().rows().groups[layout.groups[g].grouping].level;
    for (std::size_t i = 0; i < previous.size(); ++i) {
      if (previous[i] >= 0 && level[rows.rows[i]] != level[rows.rows[previous[i]]])
        cells.is_separable[g] = false;
    }
  }
  return cells;
}

LINDLEY_INLINE Cells pack_cells(const AnyModel& model, const ResponseRows& rows, const LatentLayout& layout) {
  const Matrix& curve_data = rows.curve_data;
  const MergedRows merged = merge_rows(model, rows);
  if (merged.runs.empty()) throw Error("no row counts in the likelihood; every weight is zero");
  const Index size = rows.owner.likelihood().cell_size();
  const std::vector<MergedRows::Run> runs =
      arrange_runs(merged, size, rows.owner.design().family_use().censored);

  Cells cells = cells_for(model, rows, layout,
                          mapped(runs, [&](const MergedRows::Run& run) { return rows.rows[run.row]; }));
  cells.curve_data.resize(curve_data.cols());
  Index total = 0;
  for (Index pack = 0; pack < cells.design.packs(); ++pack) {
    total += cells.lengths.emplace_back(runs[pack * lane_count].length);
  }
  cells.numbers.resize(total * size);
  for (std::vector<Lanes>& term : cells.curve_data) term.resize(total);
  cells.run_constants.setZero(cells.design.packs() * lane_count);

  std::vector<double> cell(size);
  for (Index r = 0, first = 0; r < cells.run_constants.size(); ++r) {
    const bool real = r < std::ssize(runs);
    const MergedRows::Run& run = real ? runs[r] : runs.back();
    const Index lane = r % lane_count, length = cells.lengths[r / lane_count];
    if (real) cells.run_constants[r] = run.constant;
    for (Index i = 0; i < length; ++i) {
      const Index source = run.first_cell + std::min<Index>(i, run.length - 1);
      std::copy_n(&merged.numbers[source * size], size, cell.begin());
      if (!real || i >= run.length) rows.owner.likelihood().mute(cell);
      for (Index n = 0; n < size; ++n) cells.numbers[(first + i) * size + n].set(lane, cell[n]);
      for (Index t = 0; t < curve_data.cols(); ++t) {
        cells.curve_data[t][first + i].set(lane, curve_data(merged.cell_rows[source], t));
      }
    }
    if (lane == lane_count - 1) first += length;
  }
  divide_into_blocks(cells, layout.size);
  return cells;
}

}  // namespace lindley::detail
