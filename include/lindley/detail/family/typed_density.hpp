// A log density typed as text, on a tape: for cells with their derivatives, for rows, and for many responses.
#pragma once

#include <algorithm>
#include <array>
#include <concepts>
#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "lindley/core/error.hpp"
#include "lindley/detail/tape/tape.hpp"
#include "lindley/detail/text/positions.hpp"
#include "lindley/expression/evaluate.hpp"
#include "lindley/family/kernel.hpp"

namespace lindley::detail {

// The values that a name of the expression has in these rows: `y`, `trials`, or one of `columns`.
inline Values typed_column(const std::string& name, std::span<const std::string> columns,
                           std::span<const Observation> rows) {
  if (name == "y") return {.numbers = mapped(rows, &Observation::response)};
  if (name == "trials") return {.numbers = mapped(rows, &Observation::trials)};
  const std::size_t column = find_name(columns, name);
  return {.numbers = mapped(rows, [column](const Observation& row) {
            return column < row.columns.size() ? row.columns[column] : not_a_number;
          })};
}

// Wherever the expression is not finite, the density is zero. A cell has its rows, then the tape's data
// terms.
class TypedDensity {
 public:
  // The expression takes its parameters on their link scales.
  TypedDensity(const Expression& expression, std::span<const std::string> parameters,
               std::vector<std::string> columns)
      : columns_(std::move(columns)),
        parameter_count_(parameters.size()),
        tape_(expression, parameters, data_names(columns_)) {
    if (cell_size() > Likelihood::largest_cell) {
      throw Error("the family has " + std::to_string(cell_size() - 1) +
                  " different terms in the response and the columns, but the limit is " +
                  std::to_string(Likelihood::largest_cell - 1));
    }
    terms_of(std::array{Observation{}}, {});  // refuses an unknown function
  }

  [[nodiscard]] int cell_size() const { return 1 + static_cast<int>(tape_.data_terms().size()); }

  void write_cell(const RowLanes& rows, Lanes* cell) const {
    *cell++ = 1;
    for (const auto& term :
         terms_of(rows.rows.first(std::min<std::size_t>(lane_count, rows.rows.size())), {}))
      *cell++ = load_padded(term.data(), 0, term.size());
  }

  void differentiate(const CellBlock& block) const {
    const std::size_t runs = block.run_lengths.size();
    std::fill_n(block.log_likelihoods, runs, 0);
    for (Lanes* const derivative : block.derivatives) std::fill_n(derivative, runs, 0);
    Lease work(*this);
    const Lanes* cell = block.cells;
    int done = 0;  // of the cells of `run`
    for (std::size_t run = 0; run < runs;) {
      const std::size_t first_run = run;
      std::size_t pieces = 0;
      int cells = 0;
      for (; run < runs && cells < batch && pieces < batch; ++pieces) {
        const int taken = work->lengths[pieces] = std::min(block.run_lengths[run] - done, batch - cells);
        cells += taken;
        if ((done += taken) < block.run_lengths[run]) continue;
        done = 0;
        ++run;
      }
      for (int c = 0; c < cells; ++c) {
        work->weights[c] = *cell++;
        for (Batch& term : work->terms) term[c] = *cell++;
      }
      add_batch(block, first_run, {work->lengths.data(), pieces}, *work.space);
    }
    for (std::size_t run = 0; run < runs; ++run) {
      Lanes::Mask finite = abs(block.log_likelihoods[run]) < infinity;
      for (const Lanes* const derivative : block.derivatives) finite &= abs(derivative[run]) < infinity;
      if (all(finite)) continue;
      block.log_likelihoods[run] = select(finite, block.log_likelihoods[run], -infinity);
      for (Lanes* const derivative : block.derivatives) derivative[run] = select(finite, derivative[run], 0);
    }
  }

  void log_density(const RowBlock& block, double* results) const {
    const std::size_t count = block.rows.size();
    evaluate_terms(
        terms_of(block.rows, {}), {results, count}, [&](Workspace& work, std::size_t first, int cells) {
          for (std::size_t p = 0; p < parameter_count_; ++p) {
            for (int c = 0; c < cells; ++c)
              work.per_parameter[p][c] = load_padded(block.parameters[p], first + c * lane_count, count);
          }
          std::fill_n(work.lengths.begin(), cells, 1);
          return cells;
        });
  }

  // Of rows that share their parameters. If there are `responses`, they take the place of the one row's own.
  [[nodiscard]] std::vector<double> log_densities(std::span<const Observation> rows, Predictors predictors,
                                                  std::span<const double> responses = {}) const {
    std::vector<double> results(std::max(rows.size(), responses.size()));
    evaluate_terms(terms_of(rows, responses), results,
                   [&](Workspace& work, std::size_t /*first*/, int cells) {
                     for (std::size_t p = 0; p < parameter_count_; ++p)
                       work.per_parameter[p][0] = predictors[p];
                     work.lengths[0] = cells;
                     return 1;
                   });
    return results;
  }

 private:
  static constexpr int batch = 32;  // cells at a time, so that the tape's buffers stay in the cache

  using Batch = std::array<Lanes, batch>;

  struct Workspace {
    Tape::Scratch scratch;
    std::vector<Batch> terms, per_parameter;
    std::vector<const Lanes*> term_starts{}, inputs{};
    std::vector<Lanes*> outputs{};
    Batch weights{};
    std::array<int, batch> lengths{};
  };

  // A workspace for one call. There are only ever as many as there were threads at once.
  struct Lease {
    const TypedDensity& owner;
    std::unique_ptr<Workspace> space;

    explicit Lease(const TypedDensity& density) : owner(density), space(density.take_workspace()) {}
    Lease(const Lease&) = delete;
    Lease& operator=(const Lease&) = delete;
    ~Lease() {
      const std::scoped_lock lock(owner.mutex_);
      owner.idle_.push_back(std::move(space));
    }
    Workspace* operator->() const { return space.get(); }
  };

  std::unique_ptr<Workspace> take_workspace() const {
    if (const std::scoped_lock lock(mutex_); !idle_.empty()) {
      auto result = std::move(idle_.back());
      idle_.pop_back();
      return result;
    }
    auto result = std::make_unique<Workspace>(Workspace{tape_.scratch(batch, batch),
                                                        std::vector<Batch>(cell_size() - 1),
                                                        std::vector<Batch>(parameter_count_)});
    for (const Batch& term : result->terms) result->term_starts.push_back(term.data());
    for (Batch& values : result->per_parameter) result->outputs.push_back(values.data());
    result->inputs.resize(parameter_count_);
    return result;
  }

  static std::vector<std::string> data_names(std::vector<std::string> columns) {
    columns.insert(columns.end(), {"y", "trials"});
    return columns;
  }

  // Each has a value for each row or response, or one for them all.
  std::vector<std::vector<double>> terms_of(std::span<const Observation> rows,
                                            std::span<const double> responses) const {
    const Scope scope{.find = [&](const std::string& name) -> std::optional<Values> {
      if (name == "pi") return std::nullopt;
      if (name == "y" && !responses.empty()) return Values{.numbers = {responses.begin(), responses.end()}};
      return typed_column(name, columns_, rows);
    }};
    return mapped(tape_.data_terms(), [&](const Expression& term) { return evaluate(term, scope).numbers; });
  }

  void add_batch(const CellBlock& block, std::size_t first_run, std::span<const int> lengths,
                 Workspace& work) const {
    for (std::size_t p = 0; p < parameter_count_; ++p) work.inputs[p] = block.parameters[p] + first_run;
    const Lanes* value = tape_.forward(lengths, work.inputs, work.term_starts, work.scratch);
    tape_.reverse(lengths, work.weights.data(), work.outputs, work.scratch);
    const Lanes* weight = work.weights.data();
    for (std::size_t piece = 0; piece < lengths.size(); ++piece) {
      Lanes total = 0;
      for (int c = 0; c < lengths[piece]; ++c) total += weighted(*weight++, *value++);
      block.log_likelihoods[first_run + piece] += total;
      for (std::size_t p = 0; p < parameter_count_; ++p)
        block.derivatives[p][first_run + piece] += work.per_parameter[p][piece];
    }
  }

  // `set_runs` gives a batch its runs and their parameters, and returns how many there are.
  template <std::invocable<Workspace&, std::size_t, int> SetRuns>
  void evaluate_terms(const std::vector<std::vector<double>>& terms, std::span<double> results,
                      const SetRuns& set_runs) const {
    Lease work(*this);
    std::ranges::copy(work->outputs, work->inputs.begin());
    for (std::size_t first = 0; first < results.size(); first += batch * lane_count) {
      const auto cells =
          static_cast<int>(std::min<Index>(batch, packs_for(std::ssize(results.subspan(first)))));
      for (std::size_t t = 0; t < terms.size(); ++t) {
        for (int c = 0; c < cells; ++c)
          work->terms[t][c] = load_padded(terms[t].data(), first + c * lane_count, terms[t].size());
      }
      const std::size_t runs = set_runs(*work.space, first, cells);
      const Lanes* const values =
          tape_.forward({work->lengths.data(), runs}, work->inputs, work->term_starts, work->scratch);
      for (int c = 0; c < cells; ++c) {
        store_unpadded(select(values[c] < infinity, values[c], -infinity), results.data(),
                       first + c * lane_count, results.size());
      }
    }
  }

  std::vector<std::string> columns_;
  std::size_t parameter_count_;
  Tape tape_;
  mutable std::mutex mutex_;
  mutable std::vector<std::unique_ptr<Workspace>> idle_;
};

}  // namespace lindley::detail
