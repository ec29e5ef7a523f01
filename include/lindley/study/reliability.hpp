// Whether the probabilities that a study's fits gave match how often their events came true.
#pragma once

#include <string>
#include <vector>

#include "lindley/core/sheet.hpp"
#include "lindley/study/study.hpp"

namespace lindley {

struct Reliability {
  struct Bin {
    double from = 0;
    double to = 1;
    Index count = 0;
    double expected = not_a_number;  // the mean probability
    double observed = not_a_number;  // the share that came true
    double mcse = not_a_number;      // of their difference, if the probabilities are right
  };

  std::vector<Bin> bins{};  // those that are not empty
  Bin overall{};
  std::vector<std::string> warnings{};
};

// `probability` and `event` name measures, of which the second is 0 or 1. Conditions are pooled.
LINDLEY_INLINE Reliability reliability(const StudyResults& results, const std::string& probability,
                                       const std::string& event, int bins = 5);

LINDLEY_INLINE Sheet tabulate(const Reliability& reliability);

}  // namespace lindley

#ifndef LINDLEY_PRECOMPILED
#include "lindley/study/reliability.ipp"
#endif
