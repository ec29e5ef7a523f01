#pragma once

#include "lindley/predict/coefficient_rope.hpp"

#include <cmath>
#include <optional>
#include <utility>

#include "lindley/decision/planning.hpp"
#include "lindley/detail/lists/lists.hpp"
#include "lindley/detail/outcome/response_scale.hpp"
#include "lindley/predict/grid.hpp"
#include "lindley/predict/scales.hpp"

namespace lindley {
LINDLEY_INLINE CoefficientRope coefficient_rope(const ModelDraws& source, Interval region,
                                                const CoefficientRopeOptions& options) {
  CoefficientRope table;
  table.notes = detail::origin_notes(source);
  bool has_baseline = false;
  for (const ScaledEffect& effect : detail::chosen_coefficients(source, options)) {
    table.rows.push_back(rope(effect, region, {.level = options.level, .min_ess = options.min_ess}));
    has_baseline = has_baseline || table.rows.back().response_change;
  }
  if (has_baseline) {
    table.notes.emplace_back(
        "Target of the changes in the response's units: the typical participant, from the "
        "reference of each factor and the mean of each covariate.");
  }
  if (has_baseline && source.design().family_use().truncated)
    table.notes.emplace_back("Those changes are of the whole distribution, before it was truncated.");
  return table;
}

LINDLEY_INLINE std::vector<ScaledEffect> detail::chosen_coefficients(const ModelDraws& source,
                                                                     const CoefficientRopeOptions& options) {
  const Design& design = source.design();
  if (!options.parameter.empty())
    position_of(options.parameter, mapped(design.predictors(), &Predictor::name), "formula for");
  const std::vector<ScaledEffect> all = scaled_coefficients(source, options.log_response);
  std::vector<ScaledEffect> chosen;
  for (std::size_t c = 0; c < all.size(); ++c) {
    const DesignColumn& column = design.coefficients()[c];
    if (!options.parameter.empty() && design.predictors()[column.predictor].name != options.parameter)
      continue;
    // The steps of mo() and the straight part of a smooth are no effects by themselves.
    if (column.kind == DesignColumn::Kind::derived || column.kind == DesignColumn::Kind::smooth) continue;
    if (!options.log_ratios) chosen.push_back(all[c]);
    if (options.log_ratios && all[c].scale.is_change()) chosen.push_back(as_log_ratio(all[c]));
  }
  if (chosen.empty()) throw Error("the model has no coefficients");
  return chosen;
}

LINDLEY_INLINE double pooled_sd(const ModelDraws& source, const std::string& factor) {
  detail::require_one_response(source.model());
  const Design& design = source.design();
  const Vector& response = design.rows().response;
  if (response.size() == 0) throw Error("a planned design has no responses, so it has no pooled SD");
  if (source.model().likelihood().parameters()[0].link != Link::identity ||
      source.model().likelihood().has_stimulus() || !detail::locates_response(source.model()) ||
      detail::is_mixture(source.model()) || detail::is_circular(source.model())) {
    throw Error("the coefficients of the " + source.model().family().spec.name +
                " family are not in the response's units, so a pooled SD gives no ROPE for them");
  }
  detail::variable_named(design, factor);
  std::vector<double> values(response.data(), response.data() + response.size());
  if (detail::is_mean_of_logs(source.model())) {
    const std::optional<Index> shift =
        source.draws().find(detail::scale_of_parameter(source.model(), 0, true).shift_parameter);
    const double least = shift ? mean(source.draws().column(*shift)) : 0;
    for (double& value : values) value = std::log(value - least);
  }
  const std::string name = "response by " + factor;
  return pooled_sd(Table{Column(name, std::move(values)), design.data()[factor]}, name, factor);
}

LINDLEY_INLINE Sheet tabulate(const CoefficientRope& table) {
  Sheet sheet = tabulate(static_cast<const RopeTable&>(table));
  sheet.notes.insert(sheet.notes.begin(), table.notes.begin(), table.notes.end());
  return sheet;
}

}  // namespace lindley
