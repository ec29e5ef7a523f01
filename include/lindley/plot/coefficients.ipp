#pragma once

#include "lindley/plot/coefficients.hpp"

#include <algorithm>
#include <optional>
#include <utility>
#include <vector>

#include "lindley/detail/plot/draws_marks.hpp"
#include "lindley/detail/plot/model_units.hpp"
#include "lindley/detail/text/positions.hpp"
#include "lindley/predict/targets.hpp"

namespace lindley {
namespace detail {

inline std::optional<Quantity> sd_of_intercepts(const Fit& fit, const std::string& grouping, int predictor) {
  const Design& design = fit.model().design();
  const Index g = grouping_position(design, grouping);
  const std::vector<DesignColumn>& effects = design.groupings()[g].effects;
  for (Index e = 0; e < std::ssize(effects); ++e) {
    if (effects[e].predictor == predictor && effects[e].name == "Intercept") return fit[design.sd_name(g, e)];
  }
  return std::nullopt;
}

inline Facet coefficient_facet(const Fit& fit, const std::vector<Index>& coefficients,
                               const std::optional<Quantity>& scale, double level) {
  Facet facet;
  Mark outer{.kind = Mark::Kind::intervals, .name = "median", .horizontal = true};
  Mark inner{.kind = Mark::Kind::intervals, .name = "quartiles", .horizontal = true, .size = 2.2};
  for (const Index c : coefficients) {
    const auto place = static_cast<double>(outer.data.size());
    const Quantity raw = fit.draws().quantity(c);
    const Quantity shown = scale ? raw / *scale : raw;
    const Interval quartiles = equal_tailed_interval(shown, 0.5);
    outer.data.push_back(transposed(median_and_interval(shown, place, level)));
    inner.data.push_back({.y = place, .lower = quartiles.lower, .upper = quartiles.upper});
    facet.y.levels.push_back(fit.model().design().coefficients()[c].name);
    facet.y.annotations.push_back(estimate_text(median(raw), equal_tailed_interval(raw, level)));
  }
  outer.size = 1.15;
  // Zero means nothing to the means of cells, and may lie far from them.
  const auto is_slope = [&](Index c) { return !fit.model().design().coefficients()[c].baseline; };
  if (std::ranges::any_of(coefficients, is_slope)) facet.marks = {rule_at_x(0, "zero")};
  facet.marks.insert(facet.marks.end(), {std::move(inner), std::move(outer)});
  return facet;
}

}  // namespace detail

LINDLEY_INLINE Figure plot_coefficients(const Fit& fit, const CoefficientPlotOptions& options) {
  const Design& design = fit.model().design();
  const std::vector<DesignColumn>& columns = design.coefficients();
  const std::string& grouping = options.standardised_by;
  const auto is_intercept = [](const DesignColumn& column) { return column.name == "Intercept"; };
  // The parts of a smooth mean something only as a curve.
  const auto is_shown = [](const DesignColumn& column) {
    return column.kind != DesignColumn::Kind::derived && column.kind != DesignColumn::Kind::smooth;
  };
  const bool intercepts =
      options.intercepts || std::ranges::all_of(detail::filtered(columns, is_shown), is_intercept);
  Figure figure{.title = grouping.empty() ? "Coefficients" : "Standardised coefficients",
                .caption = "Medians with 50% and " + detail::percent_text(options.level) + " intervals.",
                .grid = {.columns = 1, .share_x = !grouping.empty()},
                .warnings = fit.draws().warnings()};
  if (!grouping.empty()) {
    figure.caption += " Each is in SDs of its parameter's intercept over " + grouping +
                      "; the figures on the right are raw.";
  }
  for (int p = 0; p < std::ssize(design.predictors()); ++p) {
    const std::vector<Index> coefficients = detail::positions_where(std::ssize(columns), [&](Index c) {
      return columns[c].predictor == p && is_shown(columns[c]) && (intercepts || !is_intercept(columns[c]));
    });
    if (coefficients.empty()) continue;
    const std::string name = detail::predictor_title(design, p);
    const auto scale = grouping.empty() ? std::nullopt : detail::sd_of_intercepts(fit, grouping, p);
    if (!grouping.empty() && !scale) {
      figure.caption += " Those of " + name + " are left out, as its intercept does not vary.";
      continue;
    }
    Facet& facet =
        figure.facets.emplace_back(detail::coefficient_facet(fit, coefficients, scale, options.level));
    facet.title = design.predictors().size() > 1 ? name : "";
    facet.x = {.title = "Coefficient",
               .unit = scale ? "SDs of " + grouping : detail::predictor_unit(fit.model(), p)};
  }
  if (figure.facets.empty()) {
    throw Error(grouping.empty() ? "the model has no coefficients"
                                 : "no coefficient can be standardised: no intercept varies by " + grouping);
  }
  return figure;
}

}  // namespace lindley
