#pragma once

#include "lindley/detail/engine/sequence/sequence_cells.hpp"

#include <algorithm>

#include "lindley/detail/lists/lists.hpp"
#include "lindley/detail/text/positions.hpp"

namespace lindley::detail {

inline Partition<int> sequences_of_states(const Design& design) {
  return sequences_of(design.plan().state->sequences, design.data());
}

inline bool has_one_run_in_each_sequence(const AnyModel& model, const ResponseRows& rows) {
  const std::vector<int> previous = previous_rows(sequences_of_states(model.design())),
                         run = runs_of(model, rows.inputs).of_row;
  return std::ranges::all_of(rows.rows,
                             [&](int row) { return previous[row] < 0 || run[row] == run[previous[row]]; });
}

// The row in each lane of each cell.
struct DealtRows {
  std::vector<int> rows{}, runs{};  // the latter has one for each run
  std::vector<int> run_of_cell{};
  std::vector<bool> is_real{};
  std::vector<int> lengths{};  // of each pack
};

inline DealtRows deal_sequences(const Partition<int>& sequences, bool has_one_run) {
  std::vector<Index> order = all_positions(sequences.size());
  std::ranges::stable_sort(order, std::greater(), [&](Index s) { return sequences[s].size(); });
  DealtRows dealt;
  for (Index first = 0; first < sequences.size(); first += lane_count) {
    const std::size_t length = sequences[order[first]].size();
    dealt.lengths.push_back(static_cast<int>(length));
    for (std::size_t t = 0; t < length; ++t) {
      for (Index s = first; s < first + lane_count; ++s) {
        const std::span<const int> own = sequences[order[std::min(s, sequences.size() - 1)]];
        dealt.rows.push_back(own[std::min(t, own.size() - 1)]);
        dealt.is_real.push_back(s < sequences.size() && t < own.size());
        dealt.run_of_cell.push_back(static_cast<int>(has_one_run ? s : std::ssize(dealt.runs)));
        if (t == 0 || !has_one_run) dealt.runs.push_back(dealt.rows.back());
      }
    }
  }
  return dealt;
}

// Linear updates take few cells at a time, to stay in the cache. Others take many packs, to share each step.
inline void form_sequence_blocks(const std::vector<int>& lengths, SequenceCells& all) {
  constexpr Index most_packs = 32;
  Cells::Block block;
  for (std::size_t next = 0; next < lengths.size();) {
    block = {block.first_pack + block.packs, 0, block.first_cell + block.cells, 0};
    SequenceCells::Packs& packs = all.packs.emplace_back();
    do {
      packs.lengths.push_back(lengths[next]);
      block.cells += lengths[next++];
    } while (next < lengths.size() && std::ssize(packs.lengths) < most_packs &&
             (!all.program.is_linear || block.cells + lengths[next] <= Cells::longest_run));
    packs.run_lengths = all.has_one_run ? packs.lengths : std::vector<int>(block.cells, 1);
    block.packs = std::ssize(packs.run_lengths);
    all.cells.blocks.push_back(block);
    all.most_runs = std::max(all.most_runs, block.packs);
    all.most_cells = std::max(all.most_cells, block.cells);
  }
}

inline void fill_sequence_cells(const ResponseRows& rows, const DealtRows& dealt, SequenceCells& all) {
  const Likelihood& likelihood = rows.owner.likelihood();
  const Index total = std::ssize(dealt.rows) / lane_count, size = likelihood.cell_size();
  all.cells.numbers.resize(total * size);
  all.cells.run_constants.setZero(std::ssize(dealt.runs));
  all.is_real.resize(total);
  for (const StateProgram::Step& step : all.program.steps)
    all.data.emplace_back(step.data.cols(), std::vector<Lanes>(total));
  std::vector<double> numbers;
  for (Index i = 0; i < std::ssize(dealt.rows); ++i) {
    const Index cell = i / lane_count, lane = i % lane_count, row = dealt.rows[i];
    Observation observed = rows.observations[row];
    const bool counts = dealt.is_real[i] && observed.weight != 0;
    if (!counts) observed.weight = 1;
    numbers.clear();
    const double constant = likelihood.append_cells({&observed, 1}, numbers);
    if (std::ssize(numbers) != size)
      throw Error("a state is not supported with this family and these response terms");
    if (counts) all.cells.run_constants[dealt.run_of_cell[i]] += constant;
    if (!counts) likelihood.mute(numbers);
    for (Index n = 0; n < size; ++n) all.cells.numbers[cell * size + n].set(lane, numbers[n]);
    all.is_real[cell].set(lane, dealt.is_real[i] ? 1 : 0);
    for (std::size_t step = 0; step < all.data.size(); ++step) {
      const Matrix& data = all.program.steps[step].data;
      for (Index term = 0; term < data.cols(); ++term) all.data[step][term][cell].set(lane, data(row, term));
    }
  }
}

LINDLEY_INLINE SequenceCells::SequenceCells(const AnyModel& model, const ResponseRows& rows,
                                            const LatentLayout& layout)
    : has_one_run(has_one_run_in_each_sequence(model, rows)), program(model, has_one_run), cells{model} {
  const DealtRows dealt = deal_sequences(sequences_of_states(model.design()), has_one_run);
  cells = cells_for(model, rows, layout, dealt.runs);
  form_sequence_blocks(dealt.lengths, *this);
  fill_sequence_cells(rows, dealt, *this);
  divide_into_chunks(cells, std::ssize(is_real), layout.size);
}

}  // namespace lindley::detail
