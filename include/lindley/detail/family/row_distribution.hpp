// The distribution of one row's response under any family: the probability of a range, and the quantiles and
// mean within one.
#pragma once

#include <array>
#include <functional>
#include <span>

#include "lindley/family/likelihood.hpp"

namespace lindley::detail {

// The responses above `from`, up to and including `to`.
struct ResponseRange {
  double from = -infinity;
  double to = infinity;

  [[nodiscard]] bool contains(double response) const { return response > from && response <= to; }
  [[nodiscard]] bool is_empty() const { return !(from < to); }
  [[nodiscard]] bool is_everything() const { return from == -infinity && to == infinity; }
};

// The same responses, with each end either infinite or fit to be a TailCut.
LINDLEY_INLINE ResponseRange trimmed_range(const Likelihood& likelihood, const Observation& row,
                                           ResponseRange range);

// The log probability of trimmed ranges and its derivatives, for a likelihood that `has_tails`.
LINDLEY_INLINE void differentiate_range(const Likelihood& likelihood, std::span<const Lanes> parameters,
                                        const TailCut& from, Lanes to, Lanes* result);

// The row's weight and censoring play no part. `log_probability` allocates nothing.
class RowDistribution {
 public:
  LINDLEY_INLINE RowDistribution(const Likelihood& likelihood, const Observation& row,
                                 std::span<const double> predictors);
  LINDLEY_INLINE RowDistribution(const Likelihood& likelihood, const RowBlock& block, std::size_t row);
  RowDistribution(const RowDistribution&) = delete;
  RowDistribution& operator=(const RowDistribution&) = delete;

  [[nodiscard]] LINDLEY_INLINE double log_density(double response) const;
  [[nodiscard]] LINDLEY_INLINE double cdf(double response) const;
  LINDLEY_INLINE double simulate(Rng& rng) const;

  [[nodiscard]] LINDLEY_INLINE double log_probability(ResponseRange range) const;
  // Given that the response is in the range.
  [[nodiscard]] LINDLEY_INLINE double quantile(double probability, ResponseRange range = {}) const;
  [[nodiscard]] LINDLEY_INLINE double mean(ResponseRange range) const;

 private:
  static constexpr int batch = 20;
  using Batch = std::array<double, batch>;

  // Of the density, in units of exp(log_unit): its total, and that of its product with the distance from
  // where the adding began.
  struct Moments {
    double mass = 0;
    double distance = 0;
    bool is_complete = false;

    LINDLEY_INLINE bool add(const Batch& masses, const Batch& responses, double start);
  };

  [[nodiscard]] RowBlock block_of(const Observation& row) const {
    return {{&row, 1}, {columns_.data(), count_}};
  }
  [[nodiscard]] LINDLEY_INLINE Batch densities(const Batch& responses, double log_unit) const;
  [[nodiscard]] LINDLEY_INLINE Support ends_of(ResponseRange range) const;
  [[nodiscard]] LINDLEY_INLINE Moments add_density(double start, double end, int direction,
                                                   double log_unit) const;
  [[nodiscard]] LINDLEY_INLINE Moments sum_density(double start, double end, int direction,
                                                   double log_unit) const;
  [[nodiscard]] LINDLEY_INLINE Moments integrate_density(double start, double end, int direction,
                                                         double log_unit) const;
  [[nodiscard]] LINDLEY_INLINE double log_probability_from_cdf(ResponseRange range) const;
  [[nodiscard]] LINDLEY_INLINE double smallest_response(ResponseRange range,
                                                        const std::function<bool(double)>& is_enough) const;

  const Likelihood& likelihood_;
  Observation row_;
  std::size_t count_;
  std::array<double, SingleRun::most_parameters> predictors_;
  std::array<const double*, SingleRun::most_parameters> columns_;
};

}  // namespace lindley::detail

#ifndef LINDLEY_PRECOMPILED
#include "lindley/detail/family/row_distribution.ipp"
#endif
