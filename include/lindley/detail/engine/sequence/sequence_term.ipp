#pragma once

#include "lindley/detail/engine/sequence/sequence_term.hpp"

#include <algorithm>

#include "lindley/detail/engine/cells/response_term.hpp"
#include "lindley/detail/engine/sequence/state_program.hpp"
#include "lindley/detail/lists/lists.hpp"

namespace lindley::detail {

// A block's cells lie trial after trial. Its sequences are sorted by length, so those that go on come first.
struct SequenceCells {
  static constexpr Index most_packs = 32;

  StateProgram program;
  Cells cells;
  bool has_one_run = true;                              // for each sequence; otherwise one for each trial
  std::vector<std::vector<Index>> widths{};             // for each block, the packs at each trial
  std::vector<Lanes> is_real{};                         // 0 in a cell that pads
  std::vector<std::vector<std::vector<Lanes>>> data{};  // for each step, its data terms in each cell
};

class SequenceScorer final : public BlockScorer {
 public:
  explicit SequenceScorer(const SequenceCells& all)
      : BlockScorer(all.cells, std::ranges::max(mapped(all.cells.blocks, &Cells::Block::packs))),
        all_(all),
        program_(all.program),
        value_count_(static_cast<int>(program_.values.size())),
        most_cells_(std::ranges::max(mapped(all.cells.blocks, &Cells::Block::cells))),
        ones_(std::max(stride, packs), 1),
        unit_(packs, 1.0),
        values_(value_count_),
        results_(program_.steps.size()),
        states_(program_.states * packs),
        adjoints_(states_.size()),
        value_derivatives_(value_count_ * stride),
        work_(std::max(inputs.size(), cells_.wiring.sources.size() * packs)) {
    for (const Tape& tape : program_.values) value_tapes_.push_back(tape.scratch(stride, stride));
    for (const StateProgram::Step& step : program_.steps) {
      step_tapes_.push_back(step.tape.scratch(packs, packs));
      slopes_.emplace_back(step.arguments.size() * most_cells_);
    }
  }

 private:
  static constexpr Index packs = SequenceCells::most_packs;

  // The packs of one trial. `cell` and `run` count from the block's first.
  struct Trial {
    Index width, cell, run;
  };

  void evaluate(const Cells::Block& block, bool needs_scores) override {
    const std::vector<Index>& widths = all_.widths[&block - cells_.blocks.data()];
    sources_.clear();
    for (const int input : cells_.wiring.curve_inputs) sources_.push_back(&inputs[input * stride]);
    for (int v = 0; v < value_count_; ++v)
      values_[v] = program_.values[v].forward(lengths(block.packs), sources_, {}, value_tapes_[v]);
    for (int s = 0; s < program_.states; ++s) std::copy_n(values_[s], widths.front(), &states_[s * packs]);
    std::ranges::fill(scores, Lanes(0));
    std::ranges::fill(log_likelihoods, Lanes(0));

    Index cell = 0;
    for (const Index width : widths) {
      const Trial trial{width, cell, all_.has_one_run ? 0 : cell};
      score_trial(block, trial, needs_scores);
      if ((cell += width) < block.cells) update(block, trial, needs_scores);
    }
    if (!needs_scores) return;

    std::ranges::fill(states_, Lanes(0));
    std::ranges::fill(value_derivatives_, Lanes(0));
    for (Index t = std::ssize(widths) - 1; t >= 0; --t) {
      cell -= widths[t];
      step_back({widths[t], cell, all_.has_one_run ? 0 : cell},
                t + 1 < std::ssize(widths) ? widths[t + 1] : 0);
    }
    for (int s = 0; s < program_.states; ++s)
      add(&states_[s * packs], widths.front(), &value_derivatives_[s * stride]);
    pull_back_values(block.packs);
  }

  [[nodiscard]] std::span<const int> lengths(Index count) const { return std::span(ones_).first(count); }
  static void add(const Lanes* terms, Index count, Lanes* sums) {
    for (Index p = 0; p < count; ++p) sums[p] += terms[p];
  }

  const Lanes* forward(std::size_t step, const Cells::Block& block, Trial trial) {
    sources_.clear();
    data_.clear();
    for (const int a : program_.steps[step].arguments)
      sources_.push_back(a < value_count_ ? values_[a] + trial.run : &states_[(a - value_count_) * packs]);
    for (const std::vector<Lanes>& term : all_.data[step])
      data_.push_back(&term[block.first_cell + trial.cell]);
    return program_.steps[step].tape.forward(lengths(trial.width), sources_, data_, step_tapes_[step]);
  }

  void keep_slopes(std::size_t step, Trial trial, const Lanes* adjoints) {
    sinks_.clear();
    for (Index a = 0; a < std::ssize(program_.steps[step].arguments); ++a)
      sinks_.push_back(&slopes_[step][a * most_cells_ + trial.cell]);
    program_.steps[step].tape.reverse(lengths(trial.width), adjoints, sinks_, step_tapes_[step]);
  }

  void score_trial(const Cells::Block& block, Trial trial, bool needs_scores) {
    const Likelihood& likelihood = cells_.owner.likelihood();
    const std::vector<int>& wired = cells_.wiring.sources;
    const Lanes* const curve = forward(program_.states, block, trial);
    sources_.clear();
    sinks_.clear();
    for (Index p = 0; p < std::ssize(wired); ++p) {
      sources_.push_back(p == 0 ? curve : &inputs[wired[p] * stride + trial.run]);
      sinks_.push_back(&work_[p * packs]);
    }
    std::array<Lanes, packs> own;
    likelihood.differentiate({lengths(trial.width),
                              &cells_.numbers[(block.first_cell + trial.cell) * likelihood.cell_size()],
                              sources_, sinks_, own.data()});
    add(own.data(), trial.width, &log_likelihoods[trial.run]);
    if (!needs_scores) return;
    for (Index p = 1; p < std::ssize(wired); ++p)
      add(&work_[p * packs], trial.width, &scores[wired[p] * stride + trial.run]);
    keep_slopes(program_.states, trial, work_.data());
  }

  void update(const Cells::Block& block, Trial trial, bool needs_scores) {
    for (int s = 0; s < program_.states; ++s) {
      results_[s] = forward(s, block, trial);
      if (needs_scores) keep_slopes(s, trial, unit_.data());
    }
    // A sequence that has ended keeps its states, which might otherwise grow without bound.
    const Lanes* const is_real = &all_.is_real[block.first_cell + trial.cell];
    for (int s = 0; s < program_.states; ++s) {
      Lanes* const state = &states_[s * packs];
      for (Index p = 0; p < trial.width; ++p) state[p] = select(is_real[p] == 0, state[p], results_[s][p]);
    }
  }

  // `states_` goes from a_(t+1), which has `later` packs, to a_t.
  void step_back(Trial trial, Index later) {
    std::swap(states_, adjoints_);
    for (int s = 0; s < program_.states; ++s) std::fill_n(&states_[s * packs], trial.width, Lanes(0));
    for (int step = 0; step <= program_.states; ++step) {
      const Lanes* slopes = slopes_[step].data() + trial.cell;
      for (const int a : program_.steps[step].arguments) {
        Lanes* const sums = a < value_count_ ? &value_derivatives_[a * stride + trial.run]
                                             : &states_[(a - value_count_) * packs];
        if (step == program_.states) add(slopes, trial.width, sums);
        for (Index p = 0; step < program_.states && p < later; ++p)
          sums[p] += slopes[p] * adjoints_[step * packs + p];
        slopes += most_cells_;
      }
    }
  }

  void pull_back_values(Index runs) {
    const std::vector<int>& parameters = cells_.wiring.curve_inputs;
    sinks_.clear();
    for (Index c = 0; c < std::ssize(parameters); ++c) sinks_.push_back(&work_[c * stride]);
    for (int v = 0; v < value_count_; ++v) {
      program_.values[v].reverse(lengths(runs), &value_derivatives_[v * stride], sinks_, value_tapes_[v]);
      for (std::size_t c = 0; c < parameters.size(); ++c)
        add(sinks_[c], runs, &scores[parameters[c] * stride]);
    }
  }

  const SequenceCells& all_;
  const StateProgram& program_;
  int value_count_;
  Index most_cells_;
  std::vector<int> ones_;
  std::vector<Lanes> unit_;
  std::vector<const Lanes*> values_, results_, sources_, data_;
  std::vector<Lanes*> sinks_;
  std::vector<Lanes> states_, adjoints_, value_derivatives_, work_;
  std::vector<Tape::Scratch> value_tapes_, step_tapes_;
  std::vector<std::vector<Lanes>>
      slopes_;  // for each step, argument after argument in each of a block's cells
};

// The row in each lane of each cell. A sequence that has ended repeats its last.
struct DealtRows {
  std::vector<int> rows{}, runs{};  // the latter has one for each run
  std::vector<int> run_of_cell{};
  std::vector<bool> is_real{};
  std::vector<Cells::Block> blocks{};
  std::vector<std::vector<Index>> widths{};
};

inline DealtRows deal_sequences(const Partition<int>& sequences, bool has_one_run) {
  std::vector<Index> order = all_positions(sequences.size());
  std::ranges::stable_sort(order, std::greater(), [&](Index s) { return sequences[s].size(); });
  const Index all_packs = packs_for(sequences.size());
  const Index blocks = (all_packs + SequenceCells::most_packs - 1) / SequenceCells::most_packs;
  DealtRows dealt;
  for (Index b = 0; b < blocks; ++b) {
    const Index first = b * all_packs / blocks * lane_count, end = (b + 1) * all_packs / blocks * lane_count;
    const Index first_run = std::ssize(dealt.runs), first_cell = std::ssize(dealt.rows);
    std::vector<Index>& widths = dealt.widths.emplace_back();
    for (std::size_t t = 0; t < sequences[order[first]].size(); ++t) {
      Index s = first;
      for (; s < end && (s % lane_count > 0 || t < sequences[order[s]].size()); ++s) {
        const std::span<const int> own = sequences[order[std::min(s, sequences.size() - 1)]];
        dealt.rows.push_back(own[std::min(t, own.size() - 1)]);
        dealt.is_real.push_back(s < sequences.size() && t < own.size());
        dealt.run_of_cell.push_back(
            static_cast<int>(has_one_run ? first_run + s - first : std::ssize(dealt.runs)));
        if (t == 0 || !has_one_run) dealt.runs.push_back(dealt.rows.back());
      }
      widths.push_back((s - first) / lane_count);
    }
    dealt.blocks.push_back({first_run / lane_count, (std::ssize(dealt.runs) - first_run) / lane_count,
                            first_cell / lane_count, (std::ssize(dealt.rows) - first_cell) / lane_count});
  }
  return dealt;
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

LINDLEY_INLINE DataTerm sequence_term(const AnyModel& model, const ResponseRows& rows,
                                      const LatentLayout& layout) {
  const Design& design = model.design();
  const Partition<int> sequences = sequences_of(design.plan().state->sequences, design.data());
  const std::vector<int> previous = previous_rows(sequences), run = runs_of(model, rows.inputs).of_row;
  const bool has_one_run = std::ranges::all_of(
      rows.rows, [&](int row) { return previous[row] < 0 || run[row] == run[previous[row]]; });
  const DealtRows dealt = deal_sequences(sequences, has_one_run);
  const auto all = std::make_shared<SequenceCells>(SequenceCells{
      StateProgram(model), cells_for(model, rows, layout, dealt.runs), has_one_run, dealt.widths});
  all->cells.blocks = dealt.blocks;
  fill_sequence_cells(rows, dealt, *all);
  divide_into_chunks(all->cells, std::ssize(all->is_real), layout.size);
  return term_of_blocks({all, &all->cells}, [all] { return std::make_unique<SequenceScorer>(*all); });
}

}  // namespace lindley::detail
