// Statistics of simulated data: prior predictions for a planned study, and predictive checks of a fit.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "lindley/predict/estimates.hpp"
#include "lindley/predict/model_draws.hpp"
#include "lindley/predict/statistic.hpp"
#include "lindley/predict/targets.hpp"

namespace lindley {

struct CheckOptions {
  // By default the mean and, without groups, the SD; for successes, their proportion; for unordered
  // categories, their shares; for angles, the circular mean and SD.
  std::vector<Statistic> statistics{};
  std::vector<std::string> by{};
  std::string binned{};  // a covariate to cut into bins of about equal counts
  int bins = 10;
  std::vector<Column>
      columns{};           // for `by` and `binned`, beside the model's own: a value for each fitted row
  std::string grouping{};  // of the participants; by default the first
  Targets target{};        // by default these participants
  Index draws = 0;         // evenly spaced; 0 for all
  double level = 0.95;     // of the equal-tailed interval
  std::uint64_t seed = 1;
  int threads = 0;
};

// The distribution of statistics over the model's rows. The outcome may be any: with "threshold" and
// `share_outside`, the share of thresholds that a planned range of stimuli would miss.
LINDLEY_INLINE Estimates predictive_statistics(const ModelDraws& source, const CheckOptions& options = {},
                                               const Outcome& outcome = Outcome::observation());

struct PredictiveCheck {
  struct Row {
    std::string statistic{};
    double observed = not_a_number;
    double p_value = not_a_number;  // the share of replicates above the observed; ties count half
    Index rows = 0;
    double position = not_a_number;           // the mean of the binned covariate
    std::vector<std::string> participants{};  // those who produced the rows, and whose effects predict them
    Statistic::Units units = Statistic::Units::other;
  };

  Estimates replicated{};
  std::vector<Row> rows{};  // as those of `replicated`
  std::string binned{};
  std::string grouping{};

  [[nodiscard]] const Draws& draws() const { return replicated.draws(); }
};

LINDLEY_INLINE PredictiveCheck predictive_check(const ModelDraws& source, const CheckOptions& options = {});
// The same for each participant, within any factors of `by`.
LINDLEY_INLINE PredictiveCheck participant_check(const ModelDraws& source, CheckOptions options = {});

LINDLEY_INLINE Sheet tabulate(const PredictiveCheck& check);

namespace detail {

// The share of replicates above the observed value, with ties counting half.
LINDLEY_INLINE double mid_p_value(QuantityView replicates, double observed);

}  // namespace detail

}  // namespace lindley

#ifndef LINDLEY_PRECOMPILED
#include "lindley/predict/checks.ipp"
#endif
