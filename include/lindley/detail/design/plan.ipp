#pragma once

#include "lindley/detail/design/plan.hpp"

#include <cmath>
#include <utility>

namespace lindley::detail {

// Steps add up to their effect's own column, and a smooth's effects are measured together.
inline bool is_left_unmeasured(const DesignColumn& column) {
  return column.kind == DesignColumn::Kind::derived || column.is_penalised();
}

// Measures one predictor's columns, after a column of ones if there is one. Gives their positions too.
inline std::pair<Collinearity, std::vector<Index>> measure_predictor(const Matrix& values, int predictor,
                                                                     const Vector& ones,
                                                                     std::vector<DesignColumn>& columns) {
  std::vector<const double*> data;
  std::vector<Index> positions;
  if (ones.size() > 0) data.push_back(ones.data());
  Index next = std::ssize(data);
  for (Index j = 0; j < values.cols(); ++j) {
    if (columns[j].predictor != predictor || is_left_unmeasured(columns[j])) continue;
    data.push_back(values.col(j).data());
    positions.push_back(j);
  }
  Collinearity found = collinearity(data, values.rows());
  for (const Index j : positions) {
    if (!std::isfinite(found.means[next] + found.sizes[next])) {
      throw Error("the term " + columns[static_cast<std::size_t>(j)].term +
                  " is too large to square; rescale it");
    }
    columns[static_cast<std::size_t>(j)].mean = found.means[next];
    columns[static_cast<std::size_t>(j)].spread = found.spreads[next++];
  }
  return {std::move(found), std::move(positions)};
}

LINDLEY_INLINE void measure_effects(const Matrix& z, int predictor, std::vector<DesignColumn>& effects) {
  const auto is_measured = [&](const DesignColumn& e) {
    return e.predictor == predictor && !is_left_unmeasured(e);
  };
  if (std::ranges::any_of(effects, is_measured)) measure_predictor(z, predictor, Vector(), effects);
  for (Index first = 0, end = 1; first < z.cols(); first = end++) {
    while (end < z.cols() && effects[end].shares_sd) ++end;
    if (!effects[first].is_penalised()) continue;
    const double size = z.middleCols(first, end - first).norm() / std::sqrt(static_cast<double>(z.rows()));
    for (Index e = first; e < end; ++e) effects[e].spread = size;
  }
}

// Priors are centred and scaled by them.
inline void keep_measures(const std::string& name, std::vector<DesignColumn>& columns, Learnt& learnt) {
  std::vector<double> measures;
  for (const DesignColumn& column : columns) measures.insert(measures.end(), {column.mean, column.spread});
  learnt.keep("means and spreads of " + name, std::span(measures));
  for (std::size_t c = 0; c < columns.size(); ++c) {
    columns[c].mean = measures[2 * c];
    columns[c].spread = measures[2 * c + 1];
  }
}

LINDLEY_INLINE void measure_columns(const DesignRows& rows, DesignPlan& plan) {
  plan.column_sizes.setOnes(rows.x.cols());
  for (int predictor = 0; predictor < std::ssize(plan.predictors); ++predictor) {
    const bool has_cutpoints = plan.predictors[predictor].has_cutpoints;
    const Vector ones = Vector::Ones(has_cutpoints ? rows.size : 0);
    const auto [found, positions] = measure_predictor(rows.x, predictor, ones, plan.coefficients);
    const Index skipped = has_cutpoints ? 1 : 0, count = std::ssize(positions);
    for (Index j = 0; j < count; ++j) plan.column_sizes[positions[j]] = found.sizes[skipped + j];
    for (const Alias& alias : found.aliases) {
      Vector weights = Vector::Zero(rows.x.cols());
      for (Index j = 0; j < count; ++j) weights[positions[j]] = alias.null_weights[skipped + j];
      plan.aliases.push_back({positions[alias.column - skipped], std::move(weights)});
    }
    for (std::size_t g = 0; g < rows.groups.size(); ++g) {
      measure_effects(rows.groups[g].z, predictor, plan.groupings[g].effects);
    }
  }
  keep_measures("the coefficients", plan.coefficients, plan.learnt);
  for (Grouping& grouping : plan.groupings)
    keep_measures("the effects of " + grouping.name, grouping.effects, plan.learnt);
}

}  // namespace lindley::detail
