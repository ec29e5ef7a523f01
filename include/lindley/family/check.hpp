// Checks a family's derivatives against finite differences of its pointwise log density.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "lindley/core/sheet.hpp"
#include "lindley/family/erase.hpp"

namespace lindley {

struct FamilyCheck {
  struct Derivative {
    std::string parameter{};
    double computed = 0;  // on the link scale
    double finite_difference = 0;
    bool agrees = false;
  };

  double log_likelihood = 0;  // as the sampler computes it, from merged rows
  double pointwise_sum = 0;
  std::vector<Derivative> derivatives{};
  bool passed = false;  // everything is finite and agrees
};

// The rows share one value of each parameter, given on its natural scale (a cutpoint's is the link scale).
LINDLEY_INLINE FamilyCheck check_gradient(const AnyFamily& family, const std::vector<Observation>& rows,
                                          const std::vector<double>& parameters);

template <Family F>
FamilyCheck check_gradient(const F& family, const std::vector<Observation>& rows,
                           const std::vector<double>& parameters) {
  return check_gradient(erase_family(family), rows, parameters);
}

LINDLEY_INLINE Sheet tabulate(const FamilyCheck& check);

namespace detail {

struct SharedGradient {
  double value = 0;
  std::vector<double> derivatives{};
};

// The positions of the parameters that `differentiate` takes for this row's run.
LINDLEY_INLINE std::vector<std::size_t> parameters_read(const Likelihood& likelihood, const Observation& row);

// Of rows that share their parameters, given on the link scale: through cells, and row by row.
LINDLEY_INLINE SharedGradient differentiate_rows(const Likelihood& likelihood,
                                                 std::span<const Observation> rows, Predictors predictors);
LINDLEY_INLINE double sum_log_densities(const Likelihood& likelihood, std::span<const Observation> rows,
                                        Predictors predictors);

}  // namespace detail
}  // namespace lindley

#ifndef LINDLEY_PRECOMPILED
#include "lindley/family/check.ipp"
#endif
