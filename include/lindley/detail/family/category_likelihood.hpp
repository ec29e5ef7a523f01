// What the families of a few numbered categories share: all that follows from the categories' probabilities.
#pragma once

#include <array>
#include <concepts>
#include <span>
#include <vector>

#include "lindley/family/cells.hpp"

namespace lindley::detail {

inline constexpr int most_categories = 200;

// Room for a number for each category, or for each threshold between them.
using CategoryLanes = std::array<Lanes, most_categories>;

// The constant "categories", or 0 if there is none. Too few or too many are an Error.
LINDLEY_INLINE int stated_categories(const FamilySpec& spec, int most = most_categories);

// Adds the rows of one cell to their category. Categories count from 1.
LINDLEY_HOT void tally_category(Lanes weight, Lanes category, std::span<Lanes> counts) {
  Lanes each = 0;
  for (Lanes& count : counts) count += select(category == (each += 1), weight, 0);
}

// Beyond these a scale makes no difference, and within them products of a few scales stay finite.
LINDLEY_HOT Lanes bounded_exp(Lanes x) { return exp(at_most(at_least(x, -100), 100)); }

class CategoryLikelihood : public Likelihood {
 public:
  LINDLEY_INLINE CategoryLikelihood(const AnyFamily& family, std::vector<FamilyParameter> parameters,
                                    int categories, int cell_size, int weight_count);

  // All but the first are NaN for a row in which no category is possible.
  LINDLEY_INLINE void log_density(const RowBlock& block, double* results) const override;
  LINDLEY_INLINE void cdf(const RowBlock& block, double* results) const override;
  LINDLEY_INLINE void mean(const RowBlock& block,
                           double* results) const override;  // of the category's number
  LINDLEY_INLINE void median(const RowBlock& block, double* results) const override;
  LINDLEY_INLINE void simulate(const RowBlock& block, Rng& rng, double* results) const override;

 protected:
  // Of each category, for the rows from `first` on, one in each lane.
  virtual void write_log_probabilities(const RowBlock& block, std::size_t first, Lanes* results) const = 0;
  // Replaces each row's probability by the first category at which the CDF reaches it.
  LINDLEY_INLINE virtual void quantiles(const RowBlock& block, double* values) const;

  // Turns the categories' log probabilities into their CDF.
  LINDLEY_INLINE static void accumulate_logs(std::span<Lanes> values);
  LINDLEY_INLINE static Lanes quantile_in(std::span<const Lanes> cdf, Lanes probability);
  LINDLEY_INLINE static Lanes log_probability_of(Lanes category, std::span<const Lanes> log_probabilities);

  // A run so unlikely that its derivatives might overflow counts as impossible.
  LINDLEY_HOT static void finish_run(const CellBlock& block, std::size_t run, Lanes log_likelihood) {
    const Lanes::Mask possible = log_likelihood > -1e150;
    block.log_likelihoods[run] = select(possible, log_likelihood, -infinity);
    if (all(possible)) return;
    for (Lanes* const derivative : block.derivatives) derivative[run] = select(possible, derivative[run], 0);
  }

  std::size_t categories_;

 private:
  template <std::invocable<std::size_t, std::span<const Lanes>> Summary>
  void summarise(const RowBlock& block, double* results, const Summary& of_cdf) const;
};

}  // namespace lindley::detail

#ifndef LINDLEY_PRECOMPILED
#include "lindley/detail/family/category_likelihood.ipp"
#endif
