// What the families of a decision and its time share. The response is a non-decision time plus a decision
// time, and a family describes only the latter.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "lindley/family/kernel.hpp"

namespace lindley::detail {

// What default priors and starting values are scaled by.
struct TimeScale {
  FamilyParameter ndt;
  double log_time = 0;  // of a typical decision
};

LINDLEY_INLINE TimeScale time_scale_of(std::span<const Observation> rows);

// A positive scalar that is within a factor of a few of exp(centre).
LINDLEY_INLINE FamilyParameter accumulation_parameter(std::string name, double centre);

struct TimedDecision {
  double time = 0;
  int decision = 0;
};

// The rows of a run, and the least of their decision times.
struct RunExtent {
  Lanes rows = 0, shortest = infinity;

  LINDLEY_HOT void add(Lanes weight, Lanes time) {
    rows += weight;
    shortest = at_most(shortest, select(weight == 0, infinity, time));
  }
};

class DecisionLikelihood : public Likelihood {
 public:
  static constexpr int numbers_per_cell = 3;  // rows; response, decision

  // One of the parameters is the shift.
  LINDLEY_INLINE DecisionLikelihood(AnyFamily family, std::vector<FamilyParameter> parameters,
                                    int decision_count);

  [[nodiscard]] LINDLEY_INLINE std::optional<std::string> objection(const Observation& row) const final;
  LINDLEY_INLINE void log_density(const RowBlock& block, double* results) const final;
  LINDLEY_INLINE void cdf(const RowBlock& block, double* results) const final;
  LINDLEY_INLINE void mean(const RowBlock& block, double* results) const final;
  LINDLEY_INLINE void median(const RowBlock& block, double* results) const final;
  LINDLEY_INLINE void simulate(const RowBlock& block, Rng& rng, double* results) const final;
  LINDLEY_INLINE void simulate_rows(const RowBlock& block, Rng& rng, Observation* results) const final;
  LINDLEY_INLINE void decision_probability(const RowBlock& block, double* results) const final;

 protected:
  // The times of these leave out the non-decision time.
  [[nodiscard]] virtual double time_cdf(Predictors predictors, double time) const = 0;
  [[nodiscard]] virtual double mean_time(Predictors predictors) const = 0;
  [[nodiscard]] virtual double probability_of(Predictors predictors, int decision) const = 0;
  virtual TimedDecision draw(Predictors predictors, Rng& rng) const = 0;
  [[nodiscard]] LINDLEY_INLINE double median_time(Predictors predictors) const;

  [[nodiscard]] int decision_count() const { return decision_count_; }

  // A run is impossible unless its shortest decision time is positive, or if its parameters are so extreme
  // that its value overflows.
  LINDLEY_HOT static void store_run(const CellBlock& block, std::size_t run, const RunExtent& extent,
                                    Lanes value, const Lanes* partials) {
    const Lanes::Mask empty = extent.rows == 0;
    const Lanes::Mask possible = ~empty & (extent.shortest > 0) & (abs(value) < infinity);
    block.log_likelihoods[run] = select(possible, value, select(empty, 0, -infinity));
    for (std::size_t i = 0; i < block.derivatives.size(); ++i) {
      if (block.derivatives[i] == nullptr) continue;
      block.derivatives[i][run] = select(possible & (abs(partials[i]) < infinity), partials[i], 0);
    }
  }

 private:
  LINDLEY_INLINE Lanes write_cell(const RowLanes& rows, Lanes* cell) const final;

  [[nodiscard]] double ndt_of(Predictors predictors) const { return exp(predictors[ndt_position_]); }
  [[nodiscard]] bool is_decision(double x) const { return is_count(x) && x < decision_count_; }
  LINDLEY_INLINE TimedDecision draw_response(Predictors predictors, Rng& rng) const;

  int decision_count_;
  std::size_t ndt_position_;
};

}  // namespace lindley::detail

#ifndef LINDLEY_PRECOMPILED
#include "lindley/detail/family/decision_likelihood.ipp"
#endif
