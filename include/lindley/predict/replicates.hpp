// Whole data sets simulated from single draws, for the model's own rows.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "lindley/detail/outcome/outcome_function.hpp"
#include "lindley/detail/predict/censoring.hpp"
#include "lindley/predict/model_draws.hpp"
#include "lindley/predict/targets.hpp"

namespace lindley {

struct ReplicateOptions {
  Index draws = 50;  // evenly spaced
  Targets target{};  // by default these participants
  std::uint64_t seed = 1;
  int threads = 0;
  // Of more rows, only a sample of so many is taken, unless they depend on each other. 0 takes all.
  Index most_rows = 0;
};

// For density overlays and the like.
struct ReplicatedData {
  std::string response{};
  Vector observed{};    // empty for a planned design
  Matrix replicates{};  // a column for each data set
  std::vector<std::string> notes{};
  Warnings warnings{};
  // The fitted row behind each value. One with a whole weight comes that often, and an imputed one never.
  std::vector<Index> rows{};
  // Of a family with decisions, as positions among the labels.
  std::vector<std::string> decision_labels{};
  Vector observed_decisions{};
  Matrix decisions{};
};

LINDLEY_INLINE ReplicatedData replicated_data(const ModelDraws& source, const ReplicateOptions& options = {});

LINDLEY_INLINE Sheet tabulate(const ReplicatedData& data);

namespace detail {

// The fitted rows that make up a data set, as `ReplicatedData::rows`.
LINDLEY_INLINE std::vector<Index> replicated_rows(const Design& design);

// The responses of those rows, and their decisions. Empty where there are none.
LINDLEY_INLINE Vector observed_at(const AnyModel& model, std::span<const Index> rows);
LINDLEY_INLINE Vector decisions_at(const Design& design, std::span<const Index> rows);

// The columns that a state's updates read beside the response, though no feedback gives them anew.
LINDLEY_INLINE std::vector<std::string> columns_without_feedback(const Design& design);

// Streams an outcome of those rows, draw by draw. Later trials follow from the simulated ones.
class Replicator {
 public:
  // Only new observations of a family with decisions come with any.
  using Visitor = std::function<void(Index replicate, const Vector& values, const Vector& decisions)>;

  // With `draws` of zero, it uses them all.
  LINDLEY_INLINE Replicator(ModelDraws source, const Outcome& outcome, const ReplicateOptions& options);

  [[nodiscard]] Index size() const { return size_; }
  [[nodiscard]] const std::vector<Index>& rows() const { return rows_; }
  [[nodiscard]] const OutcomeFunction& outcome() const { return outcome_; }
  [[nodiscard]] LINDLEY_INLINE int chains() const;
  [[nodiscard]] LINDLEY_INLINE std::vector<std::string> notes() const;

  // Calls the visitor from several threads at once.
  LINDLEY_INLINE void for_each(const Visitor& visit) const;

 private:
  // With the effects that the targets ask for.
  [[nodiscard]] LINDLEY_INLINE Vector variables_of(Index draw, Rng& rng) const;

  ModelDraws source_;
  OutcomeFunction outcome_;
  ReplicateOptions options_;
  std::vector<For> targets_;
  std::vector<Matrix> factors_;  // of the groupings with new levels
  Index size_;
  bool of_responses_;
  std::vector<Index> rows_;
  std::optional<Censoring> censoring_;
};

}  // namespace detail
}  // namespace lindley

#ifndef LINDLEY_PRECOMPILED
#include "lindley/predict/replicates.ipp"
#endif
