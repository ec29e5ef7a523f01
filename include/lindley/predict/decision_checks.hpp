// The predictive check of a model of decisions and their times: how often each is made, and how fast.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "lindley/core/sheet.hpp"
#include "lindley/draws/statistics.hpp"
#include "lindley/predict/model_draws.hpp"
#include "lindley/predict/targets.hpp"

namespace lindley {

struct DecisionCheckOptions {
  std::vector<std::string> by{};
  std::vector<double> quantiles{0.1, 0.3, 0.5, 0.7, 0.9};
  std::vector<Column> columns{};  // for `by`, beside the model's own: a value for each fitted row
  Targets target{};               // by default these participants
  Index draws = 200;              // evenly spaced; 0 for all
  double level = 0.95;            // of the equal-tailed interval
  std::uint64_t seed = 1;
  int threads = 0;
};

struct DecisionCheck {
  // A quantile is of the data sets in which the decision was made at all. NaN where there are none.
  struct Comparison {
    double observed = not_a_number;
    double predicted = not_a_number;  // the median of the replicates
    Interval interval{};
    double p_value = not_a_number;  // the share of replicates above the observed; ties count half
  };

  // One decision in one combination of `by`.
  struct Row {
    std::string group{};                // "A x", or "overall"
    std::vector<std::string> labels{};  // one for each of `by`
    std::string decision{};
    Index rows = 0;  // in which it was observed
    Comparison proportion{};
    std::vector<Comparison> times{};  // one for each of `quantiles`
  };

  std::string response{};  // "rt"
  std::string decision{};  // the column in dec()
  std::vector<std::string> decisions{};
  std::vector<std::string> by{};
  std::vector<double> quantiles{};
  double level = 0.95;
  std::vector<Row> rows{};  // the decisions vary fastest
  std::vector<std::string> notes{};
  Warnings warnings{};
};

// A planned design has only the predictions.
LINDLEY_INLINE DecisionCheck check_decisions(const ModelDraws& source,
                                             const DecisionCheckOptions& options = {});

LINDLEY_INLINE Sheet tabulate(const DecisionCheck& check);

}  // namespace lindley

#ifndef LINDLEY_PRECOMPILED
#include "lindley/predict/decision_checks.ipp"
#endif
