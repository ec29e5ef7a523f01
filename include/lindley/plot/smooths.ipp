#pragma once

#include "lindley/plot/smooths.hpp"

#include <algorithm>
#include <utility>

#include "lindley/detail/lists/lists.hpp"
#include "lindley/detail/plot/model_units.hpp"
#include "lindley/plot/estimates.hpp"
#include "lindley/predict/scales.hpp"

namespace lindley {

namespace detail {

struct SmoothCurve {
  int predictor = 0;
  std::string covariate{};
  std::vector<std::string> by{};
};

inline std::vector<SmoothCurve> smooths_to_draw(const Design& design) {
  std::vector<SmoothCurve> curves;
  for (const DesignColumn& column : design.coefficients()) {
    const auto spline = std::ranges::find_if(column.variables, [&](const TermVariable& part) {
      return column.kind == DesignColumn::Kind::smooth || part.name.starts_with("bs(") ||
             part.name.starts_with("ns(");
    });
    if (spline == column.variables.end()) continue;
    auto curve = std::ranges::find_if(curves, [&](const SmoothCurve& other) {
      return other.predictor == column.predictor && other.covariate == spline->columns.front();
    });
    if (curve == curves.end()) curve = curves.insert(curve, {column.predictor, spline->columns.front()});
    for (const TermVariable& part : column.variables) {
      append_new(curve->by, filtered(part.columns, [&](const std::string& name) {
                   return variable_named(design, name).role == DataVariable::Role::factor;
                 }));
    }
  }
  return curves;
}

LINDLEY_INLINE std::vector<Estimates> smooth_curves(const ModelDraws& source, double level) {
  return mapped(smooths_to_draw(source.design()), [&](const SmoothCurve& curve) {
    const Predictor& predictor = source.design().predictors()[curve.predictor];
    const bool is_response = predictor.is_main && locates_response(source.model());
    return means_along(source, curve.covariate,
                       {.by = curve.by,
                        .outcome = is_response ? Outcome::mean() : Outcome::link(predictor.name),
                        .level = level});
  });
}

}  // namespace detail

LINDLEY_INLINE Figure plot_smooths(const ModelDraws& source, double level) {
  Figure all{.title = "Smooths"};
  for (const ModelDraws& response : detail::draws_of_each_response(source)) {
    for (const Estimates& curve : detail::smooth_curves(response, level)) {
      Figure figure = detail::covariate_figure(curve);
      detail::append_all(all.facets, figure.facets);
      all.caption = std::move(figure.caption);
      detail::merge_warnings(all.warnings, figure.warnings);
    }
  }
  if (all.facets.empty()) throw Error("the model has no s(), bs() or ns() that is the same for all groups");
  return all;
}

}  // namespace lindley
