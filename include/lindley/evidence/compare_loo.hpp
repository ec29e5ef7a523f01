// Compares models by their cross-validated predictions.
#pragma once

#include <string>
#include <vector>

#include "lindley/evidence/bayes_factor.hpp"
#include "lindley/evidence/loo.hpp"

namespace lindley {

struct NamedLoo {
  std::string name;
  Loo loo;
};

struct LooComparison {
  struct Row {
    std::string name{};
    double elpd_diff = 0;  // from the best
    double se_diff = 0;    // of the pointwise differences
    Loo loo{};
  };

  std::vector<Row> rows{};  // the best first
  Warnings warnings{};
};

// If rows depend on earlier ones in any model, all leave out whole sequences.
LINDLEY_INLINE LooComparison compare_loo(const std::vector<NamedFit>& fits, const LooOptions& options = {});
LINDLEY_INLINE LooComparison compare_loo(const std::vector<NamedLoo>& results);

LINDLEY_INLINE Sheet tabulate(const LooComparison& comparison);

namespace detail {

// What all the models leave out, after the refusals of `compare_loo` that need no draws.
LINDLEY_INLINE HeldOutUnits units_to_compare(std::vector<NamedModel> models, const LooOptions& options);

}  // namespace detail
}  // namespace lindley

#ifndef LINDLEY_PRECOMPILED
#include "lindley/evidence/compare_loo.ipp"
#endif
