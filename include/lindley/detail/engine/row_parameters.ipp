#pragma once

#include "lindley/detail/engine/row_parameters.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "lindley/detail/lists/lists.hpp"
#include "lindley/detail/text/positions.hpp"
#include "lindley/detail/text/text.hpp"

namespace lindley::detail {

LINDLEY_INLINE FamilyParameters::FamilyParameters(AnyModel model)
    : model_(std::move(model)), parameters_(model_.wiring().sources.size()) {
  const AnyModel::Wiring& wiring = model_.wiring();
  if (!wiring.curve) return;
  tape_ = wiring.curve->scratch(block_packs, block_packs);
  lengths_.assign(block_packs, 1);
  argument_starts_.resize(wiring.curve_inputs.size() + wiring.states + wiring.curve->data_terms().size());
  arguments_.resize(argument_starts_.size() * block_packs);
}

LINDLEY_INLINE std::span<const double* const> FamilyParameters::operator()(
    const Eigen::Ref<const Matrix>& inputs, const Matrix& curve_data) {
  const AnyModel::Wiring& wiring = model_.wiring();
  const Index cases = inputs.rows(), named = std::ssize(wiring.curve_inputs), own = named + wiring.states;
  if (wiring.curve) curve_values_.resize(packs_for(cases) * lane_count);
  for (Index first = 0; first < curve_values_.size(); first += block_packs * lane_count) {
    const Index packs = std::min(block_packs, packs_for(cases - first));
    for (Index a = 0; a < std::ssize(argument_starts_); ++a) {
      const double* const column =
          a < own ? inputs.col(a < named ? wiring.curve_inputs[a] : wiring.inputs - own + a).data()
                  : curve_data.col(a - own).data();
      const Index last = (a < own ? cases : curve_data.rows()) - 1;
      Lanes* const argument = &arguments_[a * block_packs];
      argument_starts_[a] = argument;
      for (Index p = 0, at = first; p < packs; ++p, at += lane_count) {
        argument[p] = at + lane_count - 1 <= last ? Lanes::load(column + at) : Lanes(column[last]);
        for (Index i = at; i < last && at + lane_count - 1 > last; ++i) argument[p].set(i - at, column[i]);
      }
    }
    const std::span<const Lanes* const> starts(argument_starts_);
    const Lanes* const values = wiring.curve->forward(std::span(lengths_).first(packs), starts.first(own),
                                                      starts.subspan(own), *tape_);
    for (Index p = 0; p < packs; ++p) values[p].store(&curve_values_[first + p * lane_count]);
  }
  for (std::size_t p = 0; p < parameters_.size(); ++p) {
    const int source = wiring.sources[p];
    parameters_[p] =
        source == AnyModel::Wiring::from_curve ? curve_values_.data() : inputs.col(source).data();
  }
  return parameters_;
}

LINDLEY_INLINE Matrix inputs_at(const AnyModel& model, const DesignRows& rows, std::span<const double> draw) {
  const Design& design = model.design();
  const Variables& variables = model.variables();
  const Index predictors = std::ssize(design.predictors());
  Matrix inputs(rows.size, model.wiring().inputs);
  inputs.rightCols(model.wiring().states).setZero();
  // Whole registers, a cached stretch at a time: one row at a time takes twice as long.
  constexpr Index stretch = 256;
  const Index packs = rows.size / lane_count, packed = packs * lane_count;
  const std::vector<PredictorColumn> columns = predictor_columns(design, rows);
  const auto theta_of = [&](const PredictorColumn& column) {
    static constexpr double one = 1;
    const double* const first = column.described != nullptr ? &draw[variable_of(variables, column, 0)] : &one;
    return [first, factor = column.multiplier < 0 ? 1 : draw[column.multiplier]](int level) {
      return factor * first[level];
    };
  };
  std::vector<Lanes> sums;
  for (Index first = 0; first < packs; first += stretch) {
    const Index count = std::min(stretch, packs - first);
    sums.assign(predictors * count, 0.0);
    for (const PredictorColumn& column : columns)
      add_column<Lanes>(column.values, column.levels, theta_of(column), first, count,
                        &sums[column.predictor * count]);
    for (Index p = 0; p < predictors; ++p) {
      for (Index pack = 0; pack < count; ++pack)
        sums[p * count + pack].store(&inputs((first + pack) * lane_count, p));
    }
  }
  inputs.bottomRows(rows.size - packed).setZero();
  for (const PredictorColumn& column : columns) {
    add_column<double>(column.values, column.levels, theta_of(column), packed, rows.size - packed,
                       inputs.col(column.predictor).data() + packed);
  }
  for (Index s = 0; s < model.wiring().scalars(predictors); ++s) {
    const Link link = model.priors().parameter_of(s).link;
    std::fill_n(inputs.col(predictors + s).data(), rows.size,
                to_link_scale(link, draw[variables.scalars + s]));
  }
  return inputs;
}

LINDLEY_INLINE std::optional<std::string> impossible_row(const AnyModel& model,
                                                         std::span<const double> draw) {
  for (const AnyModel& response : model.responses()) {
    if (auto found =
            impossible_row(response, mapped(model.places_of(response), [&](Index v) { return draw[v]; })))
      return found;
  }
  // Earlier rows would have their say in a sequence.
  const Design& design = model.design();
  if (!model.responses().empty() || design.is_sequential()) return std::nullopt;
  const Matrix inputs = inputs_at(model, design.rows(), draw);
  FamilyParameters convert(model);
  const std::span<const double* const> parameters = convert(inputs, model.curve_data(design.rows()));
  const std::vector<Observation> rows = observations(design.rows());
  std::vector<double> log_densities(rows.size());
  model.likelihood().log_density({rows, parameters}, log_densities.data());
  const auto row = static_cast<Index>(first_in(log_densities, [](double x) { return !std::isfinite(x); }));
  if (row == std::ssize(rows)) return std::nullopt;

  std::vector<std::string> values;
  for (std::size_t p = 0; p < parameters.size(); ++p) {
    const FamilyParameter& parameter = model.likelihood().parameters()[p];
    const bool probability = parameter.meaning == FamilyParameter::Meaning::probability;
    values.push_back((probability ? "p" : parameter.name) + " = " +
                     rounded_text(to_natural_scale(parameter.link, parameters[p][row])));
  }
  for (const int input : model.wiring().curve_inputs) {
    values.push_back(design.predictors()[input].name + " = " + rounded_text(inputs(row, input)));
  }
  return design.data().place(row) + ": " + design.response_name() + " = " + rounded_text(rows[row].response) +
         " is impossible with " + joined(values, ", ") + "; check the formula and the priors";
}

}  // namespace lindley::detail
