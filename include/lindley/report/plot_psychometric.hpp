// Figures of psychometric curves: under the prior, of each participant, and of the population.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "lindley/core/config.hpp"
#include "lindley/predict/model_draws.hpp"
#include "lindley/report/figure.hpp"

namespace lindley {

struct PriorCurvePlotOptions {
  int curves = 100;
  std::uint64_t seed = 1;
};

// Each is a new participant under another draw, at the factors' first levels and the covariates' means.
LINDLEY_INLINE Figure plot_prior_curves(const AnyModel& model, const PriorCurvePlotOptions& options = {});

struct CurvePlotOptions {
  // A curve for each of this factor's levels, or "" for one. By default the first that varies within
  // participants.
  std::optional<std::string> by{};
  std::string grouping{};  // of the participants; by default the first
  // By default all of them; over their data, at most 12 that span the thresholds.
  std::vector<std::string> participants{};
  double level = 0.95;
};

// A facet for each participant, with their data.
LINDLEY_INLINE Figure plot_participant_curves(const ModelDraws& source, const CurvePlotOptions& options = {});

// The typical participant's curve against the shallower average of all curves, over the participants' own.
LINDLEY_INLINE Figure plot_population_curves(const ModelDraws& source, const CurvePlotOptions& options = {});

}  // namespace lindley

#ifndef LINDLEY_PRECOMPILED
#include "lindley/report/plot_psychometric.ipp"
#endif
