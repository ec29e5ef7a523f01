// Weakly informative priors that follow the units of the response and of each column.
//
// With c and s the centre and spread that the family gives a parameter, and d the spread of a column:
//   intercept ~ normal(c, 2.5 s),   slope ~ normal(0, 2.5 s / d),   SD ~ student_t(3, 0, 2.5 s / d).
#pragma once

#include <algorithm>
#include <cmath>
#include <span>

#include "lindley/core/error.hpp"
#include "lindley/detail/prior/prior_slots.hpp"
#include "lindley/detail/text/text.hpp"
#include "lindley/family/likelihood.hpp"
#include "lindley/formula/design.hpp"
#include "lindley/prior/scalar_prior.hpp"

namespace lindley::detail {

// A default's scale, in spreads of the parameter for each spread of the column.
inline constexpr double default_prior_width = 2.5;

using ModelParameters = std::span<const ModelParameter>;

inline const ModelParameter* family_parameter_behind(const DesignColumn& column, ModelParameters parameters) {
  const auto found = std::ranges::find(parameters, column.predictor, &ModelParameter::predictor);
  return found != parameters.end() ? &*found : nullptr;
}

// The same for all components of a mixture that could swap.
inline double centre_of_default(const ModelParameter& parameter, ModelParameters parameters) {
  if (parameter.exchangeable_with.empty()) return parameter.centre;
  double sum = 0;
  for (const std::size_t other : parameter.exchangeable_with) sum += parameters[other].centre;
  return sum / static_cast<double>(parameter.exchangeable_with.size());
}

// The columns of mo(), mi() and me() are not centred, so the intercept lies as far off as their zeros do.
inline double reach_of_special_terms(int predictor, const Design& design) {
  double reach = 0;
  for (const DesignColumn& column : design.coefficients()) {
    if (column.predictor == predictor && column.kind == DesignColumn::Kind::special)
      reach += std::pow(column.mean / column.spread, 2);
  }
  return reach;
}

inline Distribution default_coefficient_prior(const PriorSlot& slot, const Design& design,
                                              ModelParameters parameters) {
  const DesignColumn& column = design.coefficients()[slot.index];
  const auto position = static_cast<std::size_t>(column.predictor);
  const Predictor& predictor = design.predictors()[position];
  const ModelParameter* parameter = family_parameter_behind(column, parameters);
  if (parameter == nullptr) {
    throw Error("the nonlinear parameter " + in_quotes(predictor.name) + " has no prior for " + slot.name +
                ", and no default can know its units; give a prior for " + to_text(slot.targets.front()));
  }
  const Vector& offset = design.rows().offsets[position];
  const double centre = centre_of_default(*parameter, parameters) - (offset.size() > 0 ? offset.mean() : 0);
  const double scale = default_prior_width * parameter->spread;
  // A column that is zero in most rows is small only because its factor has many levels. Of a condition's 1 /
  // d^2, that accounts for 1 / share, and the rest carries it to the covariates' zero.
  const double share =
      (design.rows().x.col(static_cast<Index>(slot.index)).array() != 0).cast<double>().mean();
  if (column.baseline) {
    const double reach = predictor.centred ? reach_of_special_terms(column.predictor, design)
                                           : std::pow(column.spread, -2) - 1 / share;
    return normal(centre, reach > 1e-9 ? scale * std::sqrt(1 + reach) : scale);
  }
  const double spread = column.spread / std::sqrt(share > 0 ? std::min(1.0, 2 * share) : 1);

  const bool has_baseline =
      predictor.has_cutpoints || std::ranges::any_of(design.coefficients(), [&](const DesignColumn& other) {
        return other.predictor == column.predictor && other.baseline;
      });
  // Without an intercept, the slopes must also carry the parameter from zero to its centre.
  return normal(0, (has_baseline ? scale : std::hypot(scale, default_prior_width * centre)) / spread);
}

// How large a curve's parameter is, going by the prior of its first coefficient.
inline double curve_parameter_size(int predictor, const Design& design,
                                   std::span<const ScalarPrior> coefficients) {
  for (std::size_t i = 0; i < coefficients.size(); ++i) {
    const DesignColumn& column = design.coefficients()[i];
    if (column.predictor != predictor || !coefficients[i].proper()) continue;
    constexpr double one_sd_below = 0.15865525393145707;
    const double size = std::max(std::abs(coefficients[i].quantile(one_sd_below)),
                                 std::abs(coefficients[i].quantile(1 - one_sd_below)));
    if (size > 0) return column.baseline ? size : size * column.spread;
  }
  return 1;
}

// The priors of a typed curve's coefficients, which have no default, are all that is known of its parameters'
// units.
inline Distribution default_sd_prior(const DesignColumn& effect, const Design& design,
                                     ModelParameters parameters, std::span<const ScalarPrior> coefficients) {
  const ModelParameter* parameter = family_parameter_behind(effect, parameters);
  const double spread =
      parameter != nullptr ? parameter->spread : curve_parameter_size(effect.predictor, design, coefficients);
  const double scale = default_prior_width * spread / effect.spread;
  return parameter != nullptr && parameter->saturates ? normal(0, scale) : student_t(3, 0, scale);
}

// Of a coefficient, or of one parameter or a series of them.
inline Distribution default_prior(const PriorSlot& slot, const Design& design, ModelParameters parameters) {
  using Role = FamilyParameter::Role;
  if (slot.kind == PriorSlot::Kind::coefficient) return default_coefficient_prior(slot, design, parameters);
  const ModelParameter& first = parameters[slot.index];
  if (first.role == Role::correlation) return lkj(1);
  if (first.role == Role::share || (first.role == Role::cutpoint && first.increasing)) {
    const auto count =
        std::ranges::count_if(parameters, [&](const auto& other) { return first.is_in_series_with(other); });
    return dirichlet(
        std::vector<double>(std::max<Index>(2, count + (first.role == Role::cutpoint ? 1 : 0)), 1));
  }
  if (first.default_prior.empty())
    throw Error("the family has no default prior for " + slot.name + "; give one for class " + slot.name);
  return parse_distribution(first.default_prior);
}

}  // namespace lindley::detail
