// Figures of marginal means, contrasts, and any parameter against a covariate.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "lindley/core/config.hpp"
#include "lindley/plot/decisions.hpp"
#include "lindley/plot/figure.hpp"
#include "lindley/predict/estimates.hpp"
#include "lindley/predict/marginal_means.hpp"

namespace lindley {

// The first factor runs along x, the second gives the series, and any others give facets.
LINDLEY_INLINE Figure plot_means(const Estimates& means, const std::string& unit = {});

// A row for each contrast, slope or other estimate.
LINDLEY_INLINE Figure plot_contrasts(const Estimates& contrasts, const EffectPlotOptions& options = {});

struct CovariatePlotOptions {
  std::vector<std::string> by{};     // the first gives the series, and any others give facets
  std::optional<Outcome> outcome{};  // this and the next three are as for `marginal_means`
  Targets target{};
  std::vector<Column> at{};  // may give the covariate's own values
  Weighting weights = Weighting::equal;
  double level = 0.95;
  std::string unit{};  // of the outcome
};

// Marginal means over the covariate's observed range. Its bands are equal-tailed, as an HDI's edge is ragged.
LINDLEY_INLINE Figure plot_covariate(const ModelDraws& fitted, const std::string& covariate,
                                     const CovariatePlotOptions& options = {});

namespace detail {

// The two halves of `plot_covariate`.
LINDLEY_INLINE Estimates means_along(const ModelDraws& fitted, const std::string& covariate,
                                     const CovariatePlotOptions& options);
LINDLEY_INLINE Figure covariate_figure(const Estimates& means, const std::string& unit = {});

// Evenly spaced, from the least of the data to the greatest.
LINDLEY_INLINE Column values_across(const Column& column, Index count);

}  // namespace detail
}  // namespace lindley

#ifndef LINDLEY_PRECOMPILED
#include "lindley/plot/estimates.ipp"
#endif
