// Simulation-based calibration: a truth drawn from the prior must rank uniformly among its posterior's draws.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "lindley/study/replicate.hpp"
#include "lindley/study/run.hpp"
#include "lindley/study/tally.hpp"

namespace lindley {

struct RanksQuestion {
  int draws = 100;  // the fit is thinned to this many, or to its least bulk ESS if that is fewer
  int levels = 10;  // of each grouping, evenly spread, whose effects are ranked too
};

// "rank" of each variable and of the log likelihood, which shows faults that leave every margin right
// (Modrák et al. 2023). It is spread at random over its share of (0, 1), which also settles ties.
LINDLEY_INLINE StudyQuestion ask_ranks(const RanksQuestion& options = {});

struct Calibration {
  struct Row {
    Index condition = 0;
    std::string name{};
    Index ranks = 0;
    std::vector<Index> cumulative{};    // the ranks below each of `fractions`
    double mean_rank = not_a_number;    // below 0.5 where the posterior lies too high
    double outer_share = not_a_number;  // outside the central 90%: above 0.1 where it is too narrow
    double p_value = not_a_number;
    double adjusted_p_value = not_a_number;  // for the number of rows, by Holm's method
  };

  std::vector<Row> rows{};
  std::vector<double> fractions{};
  double alpha = 0.01;
  bool calibrated = false;  // no adjusted p-value is `alpha` or less
  ReplicateTally replicates{};

  [[nodiscard]] LINDLEY_INLINE const Row& worst() const;
};

struct CalibrationOptions {
  Index replicates = 500;
  std::uint64_t seed = 1;
  SamplerOptions sampler{};
  RanksQuestion ranks{};
  double alpha = 0.01;  // the chance that a right model is found miscalibrated
  StudyOptions run{};
};

// Every replicate is fitted under the priors that it was drawn from, default ones included.
LINDLEY_INLINE Calibration calibrate(const AnyModel& model, const CalibrationOptions& options = {});

// Of any study that asked for ranks. Replicates that failed their checks are in it.
LINDLEY_INLINE Calibration calibration_of(const StudyResults& results, double alpha = 0.01);

LINDLEY_INLINE std::vector<Sheet> tabulate(const Calibration& calibration);

namespace detail {

// Without those of the tally.
LINDLEY_INLINE std::vector<Sheet> rank_sheets(const Calibration& calibration);

}  // namespace detail
}  // namespace lindley

#ifndef LINDLEY_PRECOMPILED
#include "lindley/study/calibration.ipp"
#endif
