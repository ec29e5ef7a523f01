#pragma once

#include "lindley/detail/predict/own_values.hpp"

#include <algorithm>
#include <span>
#include <utility>

#include "lindley/detail/design/collinearity.hpp"
#include "lindley/detail/text/positions.hpp"

namespace lindley::detail {

LINDLEY_INLINE Vector OwnValue::centre(const Draws& draws) const {
  Vector sum = Vector::Zero(draws.size());
  for (const Coefficient& part : coefficients) sum += part.weight * draws.values().col(part.position);
  return sum;
}

LINDLEY_INLINE Vector OwnValue::at(const Draws& draws, Index level) const {
  Vector sum = centre(draws);
  for (const Effect& part : effects) {
    if (part.variables[level] >= 0) sum += part.weight * draws.values().col(part.variables[level]);
  }
  return sum;
}

// The level of `outer` around each level of `inner`; empty if some level lies in two.
inline std::vector<Index> enclosing_levels(const Design& design, Index inner, Index outer) {
  const std::vector<DesignRows::Group>& groups = design.rows().groups;
  std::vector<Index> levels(design.groupings()[inner].levels.size(), -1);
  for (Index row = 0; row < design.rows().size; ++row) {
    Index& seen = levels[groups[inner].level[row]];
    if (seen >= 0 && seen != groups[outer].level[row]) return {};
    seen = groups[outer].level[row];
  }
  return levels;
}

LINDLEY_INLINE std::vector<Index> enclosing_groupings(const Design& design, Index grouping) {
  return positions_where(std::ssize(design.factors()), [&](Index other) {
    return other != grouping && !enclosing_levels(design, grouping, other).empty();
  });
}

// A column that goes into one predictor of a level.
struct LevelColumn {
  static constexpr Index population = -1;  // the grouping of a coefficient
  static constexpr Index cutpoints = -1;   // the position of the intercept that they stand for

  Index grouping;
  Index position;
  std::string name;
  const double* values;
};

// The functions of a smooth and the steps of mo() are no terms in which an effect could be written.
inline bool is_own_term(const DesignColumn& column) {
  return !column.is_penalised() && column.kind != DesignColumn::Kind::derived;
}

inline std::vector<LevelColumn> level_columns(const Design& design, Index grouping,
                                              const DesignColumn& wanted) {
  std::vector<LevelColumn> columns;
  const std::vector<PredictorColumn> all = predictor_columns(design, design.rows());
  std::vector<Index> owners = enclosing_groupings(design, grouping);
  owners.insert(owners.begin(), {LevelColumn::population, grouping});
  for (const Index owner : owners) {
    for (const PredictorColumn& column : all) {
      if (column.grouping != owner || column.predictor != wanted.predictor || column.described == nullptr)
        continue;
      if (is_own_term(*column.described) || column.described == &wanted)
        columns.push_back({owner, column.position, column.described->name, column.values});
    }
  }
  return columns;
}

// In the usual design each effect has the very column of a coefficient, and no algebra is needed.
inline bool share_one_coding(std::span<const LevelColumn> columns, Index rows) {
  return std::ranges::all_of(columns, [&](const LevelColumn& column) {
    return column.grouping == LevelColumn::population ||
           std::ranges::any_of(columns, [&](const LevelColumn& twin) {
             return twin.grouping == LevelColumn::population && twin.name == column.name &&
                    std::equal(twin.values, twin.values + rows, column.values);
           });
  });
}

// Writes the other columns in terms of the first `basis`, and gives each one's weight on the target. Those
// outside that span count as further predictors, held at zero. Empty if the weights are not unique.
inline Vector weights_on_column(std::span<const LevelColumn> columns, Index basis, Index target, Index rows) {
  const std::vector<const double*> values = mapped(columns, &LevelColumn::values);
  Vector weights = Vector::Zero(std::ssize(columns));
  weights[target] = 1;
  for (const Alias& alias : collinearity(values, rows).aliases) {
    if (alias.null_weights[target] == 0) continue;
    if (alias.column < basis) return {};
    for (Index j = basis; j < alias.column; ++j) {
      if (alias.null_weights[j] != 0) return {};
    }
    weights[alias.column] = -alias.null_weights[target];
  }
  return weights;
}

// Of the column at `position` among those of `owner`, in the coding of that owner.
inline OwnValue own_value(const AnyModel& model, Index grouping, Index owner, Index position) {
  const Design& design = model.design();
  const Index rows = design.rows().size;
  const DesignColumn& wanted =
      (owner == LevelColumn::population ? design.coefficients()
                                        : design.groupings()[owner].effects)[position];
  const std::string& prefix = design.predictors()[wanted.predictor].prefix;
  std::vector<LevelColumn> columns = level_columns(design, grouping, wanted);
  const Vector ones = Vector::Ones(design.predictors()[wanted.predictor].has_cutpoints ? rows : 0);
  if (ones.size() > 0)
    columns.insert(columns.begin(),
                   {LevelColumn::population, LevelColumn::cutpoints, "Intercept", ones.data()});

  const auto is_owners = [&](const LevelColumn& column) { return column.grouping == owner; };
  const Index basis = std::stable_partition(columns.begin(), columns.end(), is_owners) - columns.begin();
  Index target = 0;
  while (columns[target].position != position) ++target;
  Vector weights(std::ssize(columns));
  if (share_one_coding(columns, rows)) {
    for (Index j = 0; j < weights.size(); ++j) weights[j] = columns[j].name == wanted.name ? 1 : 0;
  } else {
    weights = weights_on_column(columns, basis, target, rows);
  }
  if (weights.size() == 0) {
    const std::string& name = design.grouping_names()[grouping];
    throw Error("a level of " + name + " has no single value of " + prefix + wanted.name +
                ", since the coefficients and the group terms are coded in ways that overlap; code them "
                "alike, as in f + (1 + f | " +
                name + "), or ask for deviations or predictions instead");
  }

  OwnValue result;
  for (Index j = 0; j < weights.size(); ++j) {
    const LevelColumn& column = columns[j];
    if (weights[j] == 0 || column.position == LevelColumn::cutpoints) continue;
    if (column.grouping == LevelColumn::population) {
      result.coefficients.push_back({column.position, weights[j]});
      continue;
    }
    std::vector<Index> places = enclosing_levels(design, grouping, column.grouping);
    // One of several responses may have no row of a level.
    if (column.grouping == grouping) places = all_positions(std::ssize(places));
    for (Index& place : places)
      place = place < 0 ? place : model.variables().groups[column.grouping].effect(place, column.position);
    result.effects.push_back({column.grouping, column.position, weights[j], std::move(places)});
  }
  return result;
}

LINDLEY_INLINE OwnValue own_coefficient(const AnyModel& model, Index grouping, Index coefficient) {
  return own_value(model, grouping, LevelColumn::population, coefficient);
}

LINDLEY_INLINE OwnValue own_effect(const AnyModel& model, Index grouping, Index effect) {
  return own_value(model, grouping, grouping, effect);
}

}  // namespace lindley::detail
