#pragma once

#include "lindley/predict/scaled_effect.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "lindley/decision/derive.hpp"
#include "lindley/decision/planning.hpp"
#include "lindley/detail/lists/lists.hpp"
#include "lindley/detail/outcome/response_scale.hpp"
#include "lindley/detail/predict/linear_scale.hpp"
#include "lindley/detail/predict/source_columns.hpp"
#include "lindley/expression/evaluate.hpp"
#include "lindley/predict/grid.hpp"
#include "lindley/predict/row_engine.hpp"
#include "lindley/predict/scales.hpp"

namespace lindley {

namespace detail {

// The typical participant's linear predictor, and the parameter that shifts it, without any effect.
struct Baseline {
  Quantity predictor{};
  Vector shifts{};
};

// A factor's reference is where its contrasts are zero: the first level, or under sum coding the mean of all.
inline Baseline baseline_of(const ModelDraws& fitted, const Scale& scale) {
  const ModelDraws source = in_source_columns(fitted, {});
  const Design& design = source.design();
  std::vector<Column> row;
  for (const DataVariable& variable : design.variables()) {
    if (is_predictor(variable))
      row.push_back(grid_values(design, variable.name, {}, false).take(std::array<Index, 1>{0}));
  }
  RowOptions options{.outcome = Outcome::link(), .target = For::typical, .rows = crossed(row)};
  DesignRows reference = design_rows_for(design, options);
  const auto is_contrast = [](const TermVariable& variable) {
    return variable.coding == TermVariable::Coding::contrast ||
           variable.coding == TermVariable::Coding::zero_sum;
  };
  for (Index c = 0; c < reference.x.cols(); ++c) {
    if (std::ranges::any_of(design.coefficients()[c].variables, is_contrast)) reference.x(0, c) = 0;
  }
  Baseline result{{"baseline", RowEngine(source, options, reference).matrix(), source.draws().chains(),
                   source.draws().warnings()},
                  Vector::Zero(source.draws().size())};
  if (scale.shift_parameter.empty()) return result;
  options.outcome = Outcome::parameter(scale.shift_parameter);
  result.shifts = RowEngine(source, options, reference).matrix();
  return result;
}

inline Quantity log_measure_of(Quantity values, const Vector& shifts, const Scale& scale) {
  for (Index s = 0; s < shifts.size(); ++s) values.values[s] = scale.log_measure(values.values[s], shifts[s]);
  return values;
}

inline ScaledEffect with_proportional_ratio(ScaledEffect effect) {
  if (effect.scale.is_proportional() && effect.scale.is_change())
    effect.log_ratio = renamed(effect.draws / effect.scale.factor, effect.draws.name);
  return effect;
}

inline Scale declared_as_logs(Scale scale) {
  if (scale.transform == Scale::Transform::identity && scale.form != Scale::Form::ratio)
    scale.transform = Scale::Transform::log;
  return scale;
}

inline void require_column_of_logs(const AnyModel& model) {
  require_one_response(model);
  const bool is_plain = !model.design().curve() && locates_response(model) &&
                        model.likelihood().parameters()[0].link == Link::identity &&
                        model.family().response == AnyFamily::Response::number && !is_mean_of_logs(model);
  if (!is_plain)
    throw Error("log_response is for a linear formula with an identity link, on a column of logarithms");
}

inline bool acts_on_response(const AnyModel& model, const DesignColumn& column) {
  return model.responses().empty() && !model.design().curve() && locates_response(model) &&
         !is_mixture(model) && column.predictor == model.wiring().sources[0];
}

inline Scale scale_of_coefficient(const AnyModel& model, Index coefficient, bool log_response) {
  const DesignColumn& column = model.design().coefficients()[coefficient];
  const Scale scale = scale_of_column(model, column);
  return log_response && acts_on_response(model, column) ? declared_as_logs(scale) : scale;
}

// `baseline` is found when it is first needed.
inline ScaledEffect scaled_coefficient(const ModelDraws& source, Index coefficient, bool log_response,
                                       std::optional<Baseline>& baseline) {
  ScaledEffect effect =
      with_proportional_ratio({source.draws().quantity(coefficient),
                               scale_of_coefficient(source.model(), coefficient, log_response)});
  const Scale& scale = effect.scale;
  if (!scale.is_log() || !scale.is_change() ||
      !acts_on_response(source.model(), source.design().coefficients()[coefficient]))
    return effect;
  if (!baseline) baseline = baseline_of(source, scale);
  const Quantity before = log_measure_of(baseline->predictor, baseline->shifts, scale);
  const Quantity after = log_measure_of(baseline->predictor + effect.draws, baseline->shifts, scale);
  if (before.values.hasNaN() || after.values.hasNaN()) return effect;
  if (scale.is_shifted()) effect.log_ratio = renamed(after - before, effect.draws.name);
  effect.log_baseline = before;
  return effect;
}

LINDLEY_INLINE std::vector<ScaledEffect> scaled_coefficients(const ModelDraws& source, bool log_response) {
  if (log_response) require_column_of_logs(source.model());
  std::optional<Baseline> baseline;
  std::vector<ScaledEffect> effects;
  for (const Design& response : source.design().responses())
    append_all(effects, scaled_coefficients(source.response(response.response_key()), false));
  if (!source.design().responses().empty()) return effects;
  for (Index c = 0; c < std::ssize(source.design().coefficients()); ++c)
    effects.push_back(scaled_coefficient(source, c, log_response, baseline));
  return effects;
}

// A sum of coefficients is a value unless its baselines cancel, and an interaction only if all its parts are.
inline Scale scale_of_sum(const ModelDraws& source, const Expression& sum, bool log_response) {
  const auto scale_of_name = [&](const std::string& name) {
    const Index position = source.draws().position(name);
    const bool is_coefficient = position < std::ssize(source.design().coefficients());
    return is_coefficient ? scale_of_coefficient(source.model(), position, log_response)
                          : Scale{.units = name};
  };
  std::optional<Scale> scale = linear_scale(sum, scale_of_name);
  if (!scale) return {.units = to_text(sum)};
  const auto has_form = [&](const std::string& name, Scale::Form form) {
    return scale_of_name(name).form == form;
  };
  const auto baselines = [&](const std::string& name) {
    return std::optional(Values{.numbers = {has_form(name, Scale::Form::value) ? 1.0 : 0.0}});
  };
  const auto interacts = [&](const std::string& name) { return has_form(name, Scale::Form::interaction); };
  scale->form =
      std::ranges::all_of(names_in(sum), interacts) ? Scale::Form::interaction : Scale::Form::difference;
  if (std::abs(evaluate(sum, {.find = baselines}).numbers[0]) > 1e-9) scale->form = Scale::Form::value;
  return *scale;
}

}  // namespace detail

LINDLEY_INLINE ScaledEffect scaled_effect(const ModelDraws& source, std::string_view expression,
                                          bool log_response) {
  if (log_response) detail::require_column_of_logs(source.model());
  const Quantity draws = derive(source.draws(), expression);
  const std::optional<Index> position = source.draws().find(expression);
  if (!position) {
    const Expression tree = parse_expression(expression, detail::syntax_of_draws);
    return detail::with_proportional_ratio({draws, detail::scale_of_sum(source, tree, log_response)});
  }
  if (*position >= std::ssize(source.design().coefficients())) {
    const Scale own{.units = draws.name};
    return {draws, log_response ? detail::declared_as_logs(own) : own};
  }
  if (const Design& design = source.design(); !design.responses().empty()) {
    const int response = design.predictors()[design.coefficients()[*position].predictor].response;
    return scaled_effect(source.response(design.responses()[response].response_key()), expression);
  }
  std::optional<detail::Baseline> baseline;
  return detail::scaled_coefficient(source, *position, log_response, baseline);
}

LINDLEY_INLINE ScaledEffect scaled_effect(const Estimates& estimates, Index row, bool log_response) {
  ScaledEffect effect = detail::with_proportional_ratio(
      {estimates.values.quantity(row),
       log_response ? detail::declared_as_logs(estimates.scale) : estimates.scale});
  if (estimates.log_ratios.size() > 0 && !estimates.log_ratios.col(row).hasNaN())
    effect.log_ratio.emplace(effect.draws).values = estimates.log_ratios.col(row);
  return effect;
}

LINDLEY_INLINE ScaledEffect as_log_ratio(ScaledEffect effect) {
  if (!effect.log_ratio) {
    throw Error(detail::in_quotes(effect.draws.name) + " is no fixed percentage of " + effect.scale.units +
                "; give the ROPE's low and high, or ask for ratios of marginal means");
  }
  effect.draws = renamed(*effect.log_ratio, effect.draws.name + " (log ratio)");
  effect.scale = {.units = effect.scale.units, .transform = Scale::Transform::log, .form = effect.scale.form};
  return effect;
}

LINDLEY_INLINE RopeResult rope(const ScaledEffect& effect, Interval region, RopeOptions options) {
  if (effect.scale.form == Scale::Form::difference && effect.log_ratio) {
    options.log_ratio = effect.log_ratio;
    options.log_baseline = effect.log_baseline;
  }
  return rope(effect.draws, region, options);
}

LINDLEY_INLINE Interval rope_from_percent(double percent, const Scale& scale) {
  const Interval logs = rope_from_percent(percent);
  if (scale.form == Scale::Form::ratio) return {std::exp(logs.lower), std::exp(logs.upper)};
  if (scale.is_proportional())
    return {logs.lower * std::abs(scale.factor), logs.upper * std::abs(scale.factor)};
  throw Error(
      "a percentage gives a ROPE only for ratios and effects on a log scale; give low and high, or "
      "log_response if the response column holds logarithms");
}

}  // namespace lindley
