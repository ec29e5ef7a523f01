// What a study found: rates, averages and parameter recovery, each with its Monte Carlo error.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "lindley/draws/statistics.hpp"
#include "lindley/study/calibration.hpp"
#include "lindley/study/tally.hpp"

namespace lindley {

struct MeasureSummary {
  Index condition = 0;
  std::string name{};
  bool is_rate = false;  // every value in the study is 0 or 1
  Index count = 0;       // of the replicates that have a value, those that failed their checks included
  double mean = not_a_number;
  double mcse = not_a_number;
  // 95%, for the mean. That of a rate is Wilson's, widened as if every replicate that failed or has no value
  // had gone one way or the other.
  Interval interval{};
  double median = not_a_number;
  Interval central{};  // 90% of the values
};

struct StudyEstimate {
  double value = not_a_number;
  double mcse = not_a_number;
};

struct Recovery {
  Index condition = 0;
  std::string name{};
  Index count = 0;
  double mean_truth = not_a_number;
  StudyEstimate bias{};
  StudyEstimate rmse{};
  StudyEstimate coverage{};
  StudyEstimate correlation{};  // of estimate and truth; NaN if the truth is fixed
};

struct StudySummary {
  ReplicateTally replicates{};
  std::vector<MeasureSummary> measures{};  // by name, then by condition; without those of the next two
  std::vector<Recovery> recovery{};
  std::optional<Calibration> calibration{};

  // A measure in each condition that has it, such as "power(conditionB)": its curve over the sizes.
  [[nodiscard]] LINDLEY_INLINE std::vector<MeasureSummary> operator[](std::string_view name) const;
};

LINDLEY_INLINE StudySummary summary(const StudyResults& results);

LINDLEY_INLINE std::vector<Sheet> tabulate(const StudySummary& summary);

}  // namespace lindley

#ifndef LINDLEY_PRECOMPILED
#include "lindley/study/summary.ipp"
#endif
