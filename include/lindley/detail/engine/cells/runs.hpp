// Runs: rows that the linear predictors cannot tell apart, and the design with one row for each.
#pragma once

#include <algorithm>
#include <concepts>
#include <span>
#include <vector>

#include "lindley/detail/engine/latent.hpp"
#include "lindley/detail/lists/row_groups.hpp"

namespace lindley::detail {

// What one of a likelihood's inputs is: a predictor or a scalar of the model, or neither, for a state.
struct InputSource {
  int predictor = -1;
  int scalar = -1;
  // Either is empty, or has an entry for each of the model's rows.
  std::vector<int> rows{};    // the row whose predictor it takes instead, or -1 for a value of zero
  std::vector<int> shifts{};  // how many places further on the row's own scalar lies
};

// Those of the wiring of one of the model's responses, or of the model itself.
LINDLEY_INLINE std::vector<InputSource> input_sources(const AnyModel& model, const AnyModel& response);

// Of the model's rows, by those inputs.
LINDLEY_INLINE RowGroups runs_of(const AnyModel& model, std::span<const InputSource> inputs);

// A linear map from the latent vector to the likelihood's inputs at each run. Its functions take a range of
// packs, and an array that holds that range for one input after another, `stride` apart.
class RunDesign {
 public:
  struct Column {
    int input = 0;
    int group = -1;    // in the layout; none for the fixed part
    Index latent = 0;  // of the first level
    Vector values{};   // empty where all are 1
    int effect = 0;
    int levels = -1;        // the list that gives each run's place after `latent`, if it has one
    Index multiplier = -1;  // a coefficient, which makes the map bilinear
    bool is_sparse = false;

    [[nodiscard]] double at(Index run) const { return values.size() > 0 ? values[run] : 1; }
  };

  RunDesign() = default;
  // Takes one row for each run. The last is repeated to fill a register.
  LINDLEY_INLINE RunDesign(const AnyModel& model, const LatentLayout& layout, std::vector<int> rows,
                           std::span<const InputSource> inputs);

  [[nodiscard]] Index packs() const { return packs_; }
  [[nodiscard]] int inputs() const { return static_cast<int>(offsets_.size()); }
  [[nodiscard]] const std::vector<Column>& columns() const { return columns_; }
  // The first lists are those of the layout's groups.
  [[nodiscard]] const std::vector<int>& levels(Index list) const { return levels_[list]; }
  [[nodiscard]] Index latent_of(const Column& column, Index run) const {
    return column.latent + (column.levels < 0 ? 0 : levels_[column.levels][run]);
  }

  LINDLEY_INLINE void predict(const Vector& latent, Index first, Index count, Lanes* inputs,
                              Index stride) const;
  // The transpose, added to `latent_derivatives`.
  LINDLEY_INLINE void pull_back(const Vector& latent, const Lanes* derivatives, Index stride, Index first,
                                Index count, Vector& latent_derivatives) const;

 private:
  // A coefficient's column that was zero in most packs before it was centred, as that of one level of many.
  struct SparseColumn {
    Index latent = 0;
    double mean = 0;
    std::vector<int> packs{};
    std::vector<Lanes> values{};  // of those, not centred

    // Visits those among `count` packs from `first`, with their places there.
    void for_each(Index first, Index count, const std::invocable<Index, Lanes> auto& visit) const {
      for (auto at = std::ranges::lower_bound(packs, first); at != packs.end() && *at < first + count; ++at)
        visit(*at - first, values[at - packs.begin()]);
    }
  };

  LINDLEY_INLINE void find_sparse_columns(const LatentLayout& layout);
  LINDLEY_INLINE void add_predictor(const AnyModel& model, const LatentLayout& layout, int input,
                                    const InputSource& source, std::span<const int> runs);

  Index packs_ = 0;
  std::vector<Column> columns_;
  std::vector<std::vector<int>> levels_;
  std::vector<Vector> offsets_;                    // for each input; empty where it has none
  std::vector<std::vector<SparseColumn>> sparse_;  // likewise
};

}  // namespace lindley::detail

#ifndef LINDLEY_PRECOMPILED
#include "lindley/detail/engine/cells/runs.ipp"
#endif
