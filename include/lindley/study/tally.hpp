// How many of a study's replicates passed and failed, and why.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "lindley/core/sheet.hpp"
#include "lindley/study/study.hpp"

namespace lindley {

struct ReplicateTally {
  struct Row {
    Measures condition{};
    Index passed = 0;
    Index failed_checks = 0;
    Index errors = 0;
    Index missing = 0;  // not yet run
  };

  std::vector<Row> rows{};
  std::vector<ReplicateResult> examples{};  // the first few that failed in each way, without their measures
  std::vector<std::string> warnings{};      // the study's own, and any about these counts
};

LINDLEY_INLINE ReplicateTally tally(const StudyResults& results);

LINDLEY_INLINE std::vector<Sheet> tabulate(const ReplicateTally& tally);

namespace detail {

// The columns, or the cells, of a condition and then these.
LINDLEY_INLINE std::vector<SheetColumn> condition_columns(const Measures& condition,
                                                          std::vector<SheetColumn> rest);
LINDLEY_INLINE std::vector<SheetCell> condition_cells(const Measures& condition, std::vector<SheetCell> rest);

LINDLEY_INLINE std::span<const ReplicateResult> replicates_of(const StudyResults& results, Index condition);

// The subjects of the measures of one kind: "x" for "rank(x)".
LINDLEY_INLINE std::vector<std::string> measured_subjects(const StudyResults& results,
                                                          const std::string& kind);

}  // namespace detail
}  // namespace lindley

#ifndef LINDLEY_PRECOMPILED
#include "lindley/study/tally.ipp"
#endif
