// Cross-validation by Pareto-smoothed importance sampling (Vehtari, Gelman and Gabry, 2017), with a refit
// wherever that fails.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "lindley/core/sheet.hpp"
#include "lindley/detail/evidence/held_out_units.hpp"
#include "lindley/model/fit.hpp"

namespace lindley {

struct LooOptions {
  // Leave out each level of this grouping or column, scored jointly. By default each row, or each sequence if
  // rows depend on earlier ones.
  std::string group{};
  int threads = 0;
  int refits = 100;    // at most, for the rows or levels with the highest Pareto k
  std::string resp{};  // of each row that is left out, score just this response
};

struct Loo {
  double elpd_loo = not_a_number;
  double se = not_a_number;  // from the finite number of rows or levels
  double p_loo = not_a_number;
  double mcse = not_a_number;  // from the finite number of draws; NaN if any score is unreliable

  // For each row or level.
  Vector pointwise{};
  Vector pointwise_mcse{};  // too small where Pareto k is high
  Vector pareto_k{};
  double k_limit = not_a_number;
  std::vector<Index> unreliable{};  // those past the limit that no refit has scored, the worst first
  std::vector<Index> refitted{};    // those that one has

  // What was left out. These three are empty for rows.
  std::string group{};
  std::vector<std::string> levels{};
  std::vector<int> level_of_row{};

  std::string integrated{};         // the grouping whose effects were integrated out, if any
  std::optional<AnyModel> model{};  // of what was scored: it names the rows, and lets a comparison check them
  Warnings warnings{};
};

LINDLEY_INLINE Loo loo(const Fit& fit, const LooOptions& options = {});

// For draws from any sampler: a row for each draw, and a column for each observation. `relative_efficiency`
// is the draws' effective sample size over their number.
LINDLEY_INLINE Loo loo(const Matrix& log_likelihood, double relative_efficiency = 1);

LINDLEY_INLINE std::vector<Sheet> tabulate(const Loo& result);
// With a line for each row or level.
LINDLEY_INLINE Sheet pointwise_sheet(const Loo& result);

namespace detail {

// The units take the place of the options' `group`.
LINDLEY_INLINE Loo leave_units_out(const Fit& fit, const HeldOutUnits& units, const LooOptions& options);

// The standard error of a sum of terms that are taken as a random sample.
LINDLEY_INLINE double error_of_sum(const Vector& terms);

// That of a typical parameter. It sets only the length of the smoothed tail and the MCSE, so it does not
// repay an ESS for each row.
LINDLEY_INLINE double typical_efficiency(const DrawsSummary& parameters, Index draws_used);

// `columns_from` gives the log likelihoods of one or more observations, beginning with the one asked for.
LINDLEY_INLINE Loo scores_of_columns(Index observations, Index draws, double efficiency, int threads,
                                     const std::function<Matrix(Index)>& columns_from);

struct RefitScore;

// The reliable scores replace those of these rows or levels.
LINDLEY_INLINE void take_refit_scores(const std::vector<Index>& units, const std::vector<RefitScore>& scores,
                                      Loo& result);
LINDLEY_INLINE void require_valid(const LooOptions& options);
LINDLEY_INLINE Loo with_tail_warning(Loo result, const std::string& advice = {});

}  // namespace detail
}  // namespace lindley

#ifndef LINDLEY_PRECOMPILED
#include "lindley/evidence/loo.ipp"
#endif
