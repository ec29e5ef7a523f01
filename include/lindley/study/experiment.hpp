// The plan of an experiment, and the table of its trials.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "lindley/core/distribution.hpp"
#include "lindley/data/table.hpp"
#include "lindley/study/staircase.hpp"

namespace lindley {

// Its values are evenly spaced quantiles in a random order, so one design is typical of the distribution.
struct Covariate {
  enum class Unit { participant, item, trial };

  std::string name{};
  Distribution distribution = normal(0, 1);
  Unit per = Unit::participant;
};

// A response beyond these is recorded at its limit, and as censored.
struct ResponseLimits {
  std::string response{};
  double lower = -infinity;
  double upper = infinity;
};

// A factor is a column of its levels, of which the first is the reference: `{"condition", {"A", "B"}}`.
// Numbers stay numbers. The factors of one list are crossed.
struct Experiment {
  int participants = 0;  // in all
  int items = 0;
  int trials = 1;                         // of each participant, item and cell of `within`
  std::vector<Column> within{};           // each participant meets each item in every cell
  std::vector<Column> between{};          // participants take the cells in turn
  std::vector<Column> between_items{};    // items take the cells in turn
  std::vector<Column> counterbalanced{};  // a Latin square: each participant meets each item in one cell
  std::vector<Covariate> covariates{};
  std::optional<Staircase> staircase{};  // a track of `trials` for each participant and cell of `within`
  std::string participant_column = "subject";
  std::string item_column = "item";
  std::string trial_column = "trial";  // counts up to `trials`
  std::vector<Column>
      labels{};  // of responses and decisions, in their order: `{"choice", {"left", "right"}}`
  std::vector<ResponseLimits> limits{};  // of each response that has cens()
};

inline constexpr Index most_experiment_rows = 20'000'000;

// Participant after participant, then by item, cell and trial. The seed orders the covariates. A staircase's
// column holds stand-ins that span its range, and a column of `labels` has each in turn.
LINDLEY_INLINE Table trials_of(const Experiment& experiment, std::uint64_t seed = 1);

}  // namespace lindley

#ifndef LINDLEY_PRECOMPILED
#include "lindley/study/experiment.ipp"
#endif
