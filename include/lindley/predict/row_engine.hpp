// Streams the draws of any outcome, row by row, so that the matrix of draws by rows need never be held.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "lindley/detail/outcome/outcome_function.hpp"
#include "lindley/detail/predict/quadrature.hpp"
#include "lindley/detail/predict/row_inputs.hpp"
#include "lindley/detail/predict/student_scales.hpp"

namespace lindley {

struct RowOptions {
  Outcome outcome{};
  Targets target{};               // by default these participants
  std::optional<Table> rows{};    // by default the fitted ones
  bool allow_new_levels = false;  // with `For::these`, an unseen id gets effects drawn afresh
  bool per_trial = false;         // every row has one trial, so that an expected count is a proportion
  std::uint64_t seed = 1;
  int threads = 0;
  bool ignores_autoregression = false;  // otherwise rows with responses carry their residuals forward
};

// Results depend on the seed alone, whatever the threads.
class RowEngine {
 public:
  // Receives the draws that some rows share, because the outcome cannot tell them apart. Every row comes
  // once. `member`, below `threads()`, is the calling thread, for scratch space.
  using Visitor = std::function<void(std::span<const Index> rows, const Vector& draws, int member)>;

  // `numbers` take the place of those that the options' rows would give.
  LINDLEY_INLINE explicit RowEngine(const ModelDraws& source, const RowOptions& options = {},
                                    std::optional<DesignRows> numbers = {});

  // With a function of the caller's in place of the options' outcome.
  LINDLEY_INLINE RowEngine(const ModelDraws& source, const RowOptions& options,
                           std::optional<DesignRows> numbers, detail::OutcomeFunction outcome);

  [[nodiscard]] Index rows() const { return inputs_.rows().size; }
  [[nodiscard]] Index draws() const { return inputs_.source().draws().size(); }
  [[nodiscard]] int threads() const { return threads_; }
  [[nodiscard]] const detail::OutcomeFunction& outcome() const { return outcome_; }
  [[nodiscard]] const detail::RowInputs& inputs() const { return inputs_; }
  [[nodiscard]] LINDLEY_INLINE std::vector<std::string> notes() const;  // they name the target
  [[nodiscard]] LINDLEY_INLINE Warnings warnings() const;

  // Calls the visitor from several threads at once.
  LINDLEY_INLINE void for_each_row(const Visitor& visit) const;
  // Calls it from this thread, in a fixed order, as sums over rows need. Only the draws are made on threads.
  LINDLEY_INLINE void for_each_row_in_turn(const Visitor& visit) const;

  // A column for each row.
  [[nodiscard]] LINDLEY_INLINE Matrix matrix() const;
  // A column for each combination: the weighted sum of its rows.
  [[nodiscard]] LINDLEY_INLINE Matrix weighted_sums(std::span<const Index> combination_of_row,
                                                    std::span<const double> weight_of_row,
                                                    Index combinations) const;

  // The same for angles, with weights that are not negative: the direction of the sum of unit vectors.
  [[nodiscard]] LINDLEY_INLINE Matrix mean_directions(std::span<const Index> combination_of_row,
                                                      std::span<const double> weight_of_row,
                                                      Index combinations) const;

 private:
  struct Worker;

  [[nodiscard]] LINDLEY_INLINE Observation observation_at(Index row) const;
  [[nodiscard]] LINDLEY_INLINE bool has_closed_form() const;
  [[nodiscard]] LINDLEY_INLINE detail::Partition<Index> distinct_rows() const;
  [[nodiscard]] LINDLEY_INLINE detail::NormalRule choose_rule() const;
  [[nodiscard]] LINDLEY_INLINE detail::Averaged averaged() const;
  LINDLEY_INLINE void for_each_weighted(
      std::span<const Index> combination_of_row, std::span<const double> weight_of_row, Index combinations,
      const std::function<void(Index combination, double weight, const Vector& draws)>& add) const;
  LINDLEY_INLINE void evaluate(Index row, Worker& worker, Vector& results) const;

  detail::OutcomeFunction outcome_;
  detail::RowInputs inputs_;
  Matrix curve_data_;
  bool per_trial_;
  Rng rng_;
  int threads_;
  std::optional<detail::NormalRule> rule_;      // for a population average with no closed form
  std::vector<detail::ScaleNode> scale_nodes_;  // and for one over t effects
  std::vector<std::string> row_notes_;
};

namespace detail {

// The numbers of the options' rows, or their derivatives in a covariate.
LINDLEY_INLINE DesignRows design_rows_for(const Design& design, const RowOptions& options,
                                          const std::string& slope_in = {});

LINDLEY_INLINE void append_columns(Matrix& all, const Matrix& more);

// An Error if a matrix of draws would take over 4 GB.
LINDLEY_INLINE void require_room_for(Index draws, Index columns);

}  // namespace detail
}  // namespace lindley

#ifndef LINDLEY_PRECOMPILED
#include "lindley/predict/row_engine.ipp"
#endif
