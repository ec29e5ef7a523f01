// Convergence and Monte Carlo error of one quantity, after Vehtari et al. (2021). Undefined is NaN.
#pragma once

#include <vector>

#include "lindley/draws/quantity.hpp"
#include "lindley/draws/statistics.hpp"

namespace lindley {

// The larger of the split R-hats of the normalised ranks and of the folded ones.
LINDLEY_INLINE double rhat(QuantityView x);
LINDLEY_INLINE double ess_bulk(QuantityView x);
LINDLEY_INLINE double ess_tail(QuantityView x);  // the lesser of the 5% and 95% quantiles'
LINDLEY_INLINE double ess_quantile(QuantityView x, double probability);

// Of the draws as they are: these need no sort, but assume a finite variance.
LINDLEY_INLINE double rhat_basic(QuantityView x);
LINDLEY_INLINE double ess_mean(QuantityView x);

LINDLEY_INLINE double mcse_mean(QuantityView x);
LINDLEY_INLINE double mcse_sd(QuantityView x);
LINDLEY_INLINE double mcse_quantile(QuantityView x, double probability);

// The energy Bayesian fraction of missing information of each chain; below 0.3 is poor.
LINDLEY_INLINE std::vector<double> ebfmi(QuantityView energy);

namespace detail {

// Replaces draws by the normal scores of their ranks. One serves all quantities of the same shape.
class RankNormaliser {
 public:
  LINDLEY_INLINE RankNormaliser(Index chain_length, int chains);

  [[nodiscard]] LINDLEY_INLINE Vector operator()(const SortedDraws& sorted) const;

 private:
  [[nodiscard]] LINDLEY_INLINE double score(double rank) const;

  Index chain_length_;
  Vector scores_;
};

struct RankDiagnostics {
  double rhat = not_a_number;
  double ess_bulk = not_a_number;
};

LINDLEY_INLINE RankDiagnostics rank_diagnostics(const SortedDraws& sorted, const SortedDraws& folded,
                                                int chains, const RankNormaliser& normalise);
LINDLEY_INLINE double ess_of_tails(QuantityView x, const SortedDraws& sorted);

}  // namespace detail
}  // namespace lindley

#ifndef LINDLEY_PRECOMPILED
#include "lindley/draws/diagnostics.ipp"
#endif
