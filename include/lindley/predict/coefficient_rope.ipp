#pragma once

#include "lindley/predict/coefficient_rope.hpp"

#include <array>
#include <cmath>
#include <optional>
#include <utility>

#include "lindley/core/error.hpp"
#include "lindley/decision/planning.hpp"
#include "lindley/predict/grid.hpp"
#include "lindley/predict/row_engine.hpp"

namespace lindley {
namespace detail {

// The typical participant's linear predictor, with factors at their first levels and covariates at their
// means.
inline Quantity baseline_predictor(const ModelDraws& source) {
  std::vector<Column> row;
  for (const DataVariable& variable : source.design().variables()) {
    row.push_back(grid_values(source.design(), variable.name, {}, false).take(std::array<Index, 1>{0}));
  }
  const RowEngine engine(source, {.outcome = Outcome::link(), .target = For::typical, .rows = crossed(row)});
  return {"baseline", engine.matrix(), source.draws().chains(), source.draws().warnings()};
}

inline bool has_linear_identity_mean(const AnyModel& model) {
  return !model.design().curve() && model.likelihood().parameters()[0].link == Link::identity &&
         model.family().response == AnyFamily::Response::number;
}

}  // namespace detail

LINDLEY_INLINE CoefficientRope coefficient_rope(const ModelDraws& source, Interval region,
                                                const CoefficientRopeOptions& options) {
  const AnyModel& model = source.model();
  const Design& design = source.design();
  if (options.log_response && (!detail::has_linear_identity_mean(model) || detail::is_mean_of_logs(model))) {
    throw Error("log_response is for a linear formula with an identity link, on a column of logarithms");
  }
  std::vector<std::string> predictors;
  for (const Predictor& predictor : design.predictors()) predictors.push_back(predictor.name);
  const Index only =
      options.parameter.empty() ? -1 : detail::position_of(options.parameter, predictors, "formula for");
  const int main = design.curve() ? -1 : model.wiring().sources[0];

  CoefficientRope table;
  table.notes = detail::origin_notes(source);
  std::optional<Quantity> baseline;
  for (Index c = 0; c < std::ssize(design.coefficients()); ++c) {
    const DesignColumn& column = design.coefficients()[c];
    if (only >= 0 && column.predictor != only) continue;
    const bool is_main = column.predictor == main;
    RopeOptions each{.level = options.level, .min_ess = options.min_ess};
    each.log_scale = !column.baseline &&
                     (detail::is_log_input(model, column.predictor) || (is_main && options.log_response));
    if (each.log_scale && is_main) {
      if (!baseline) baseline = detail::baseline_predictor(source);
      each.log_baseline = baseline;
    }
    table.rows.push_back(rope(source.draws().quantity(c), region, each));
  }
  if (table.rows.empty()) throw Error("the model has no coefficients");
  if (baseline) {
    table.notes.emplace_back(
        "Target of the changes in the response's units: the typical participant, from the "
        "first level of each factor and the mean of each covariate.");
  }
  return table;
}

LINDLEY_INLINE double pooled_sd(const ModelDraws& source, const std::string& factor) {
  const Design& design = source.design();
  const Vector& response = design.rows().response;
  if (response.size() == 0) throw Error("a planned design has no responses, so it has no pooled SD");
  if (source.model().likelihood().parameters()[0].link != Link::identity ||
      source.model().likelihood().has_stimulus()) {
    throw Error("the coefficients of the " + source.model().family().spec.name +
                " family are not in the response's units, so a pooled SD gives no ROPE for them");
  }
  detail::variable_named(design, factor);
  std::vector<double> values(response.data(), response.data() + response.size());
  if (detail::is_mean_of_logs(source.model())) {
    const std::optional<Index> shift = source.draws().find("ndt");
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
