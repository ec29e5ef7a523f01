#pragma once

#include "lindley/detail/design/linear_predictor.hpp"

namespace lindley::detail {

LINDLEY_INLINE std::vector<PredictorColumn> predictor_columns(const Design& design, const DesignRows& rows) {
  std::vector<PredictorColumn> columns;
  for (int p = 0; p < std::ssize(rows.offsets); ++p) {
    if (rows.offsets[p].size() > 0) columns.push_back({p, rows.offsets[p].data()});
  }
  const auto add = [&](const std::vector<DesignColumn>& described, const Matrix& values, Index grouping,
                       const int* levels) {
    for (Index c = 0; c < values.cols(); ++c)
      columns.push_back({described[c].predictor, values.col(c).data(), &described[c], c, grouping, levels});
  };
  add(design.coefficients(), rows.x, -1, nullptr);
  for (Index g = 0; g < std::ssize(rows.groups); ++g) {
    if (design.groupings()[g].kind != Grouping::Kind::latent)
      add(design.groupings()[g].effects, rows.groups[g].z, g, rows.groups[g].level.data());
  }
  for (const LatentVariable& latent : design.latents()) {
    const DesignRows::Group& group = rows.groups[latent.grouping];
    for (Index u = 0; u < group.uses.cols(); ++u) {
      columns.push_back({latent.uses[u].predictor, group.uses.col(u).data(),
                         &design.groupings()[latent.grouping].effects.front(), 0, latent.grouping,
                         group.level.data(), latent.uses[u].multiplier});
    }
  }
  return columns;
}

LINDLEY_INLINE RowGroups rows_alike(std::span<const PredictorColumn> columns, Index rows) {
  RowGroups alike(rows);
  const int* last = nullptr;
  for (const PredictorColumn& column : columns) {
    if (column.levels != nullptr && std::exchange(last, column.levels) != column.levels)
      split_groups(alike, std::span(column.levels, rows));
  }
  for (const PredictorColumn& column : columns) split_groups(alike, std::span(column.values, rows));
  return alike;
}

}  // namespace lindley::detail
