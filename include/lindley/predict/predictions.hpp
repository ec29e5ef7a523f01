// Predictions for the fitted rows, new rows or a grid: as a summary or as draws.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "lindley/core/sheet.hpp"
#include "lindley/predict/grid.hpp"
#include "lindley/predict/model_draws.hpp"
#include "lindley/predict/outcome.hpp"

namespace lindley {

struct PredictOptions {
  Outcome outcome{};
  Targets target{};               // by default these participants; on a grid without ids, the typical one
  std::optional<Table> rows{};    // by default the fitted ones
  std::vector<Column> grid{};     // instead of `rows`, the `prediction_grid` at these values
  bool allow_new_levels = false;  // with `For::these`, an unseen id gets effects drawn afresh
  bool per_trial = false;         // so that an expected count is a proportion
  double level = 0.95;            // of the equal-tailed interval
  std::uint64_t seed = 1;
  int threads = 0;
};

struct PredictedRows {
  std::string outcome{};  // "the expected rt"
  Table rows{};
  double level = 0.95;
  std::vector<bool> rests_on_prior{};  // empty if no row does
  std::vector<std::string> notes{};
  Warnings warnings{};
  bool is_circular = false;  // then summaries are taken about the mean direction, and may pass pi
};

// Each has a value for each row.
struct Predictions : PredictedRows {
  Vector mean{};
  Vector sd{};
  Vector median{};
  Vector lower{};
  Vector upper{};
};

struct PredictedDraws : PredictedRows {
  Draws values{};  // row[1], row[2], ...
  // For new observations of a family with decisions: that of each value, as a position among the labels.
  Draws decisions{};
  std::vector<std::string> decision_labels{};

  [[nodiscard]] const Draws& draws() const { return values; }
};

// Holds the draws of only one row for each thread, however many rows there are.
LINDLEY_INLINE Predictions predict(const ModelDraws& source, const PredictOptions& options = {});
LINDLEY_INLINE PredictedDraws predict_draws(const ModelDraws& source, const PredictOptions& options = {});

LINDLEY_INLINE Sheet tabulate(const Predictions& predictions);
LINDLEY_INLINE Sheet tabulate(const PredictedDraws& predictions);

namespace detail {

LINDLEY_INLINE Predictions blank_predictions(const PredictedRows& rows);

// The `rows`, which count from `first`, share these draws.
LINDLEY_INLINE void record_predictions(Predictions& predictions, Index first, std::span<const Index> rows,
                                       const Vector& given);

// Gives a sheet the columns of a table before its own. Its rows stand for these rows of the table.
LINDLEY_INLINE void prepend_data(Sheet& sheet, const Table& table, std::span<const Index> rows);

}  // namespace detail

}  // namespace lindley

#ifndef LINDLEY_PRECOMPILED
#include "lindley/predict/predictions.ipp"
#endif
