#pragma once

#include "lindley/detail/engine/latent.hpp"

#include <algorithm>

namespace lindley::detail {

LINDLEY_INLINE LatentLayout lay_out(const AnyModel& model) {
  const Design& design = model.design();
  LatentLayout layout;
  layout.coefficients = std::ssize(design.coefficients());
  layout.fixed = layout.coefficients + std::ssize(model.priors().scalars);

  for (const Grouping& grouping : design.groupings()) {
    layout.groups.push_back({.grouping = static_cast<int>(layout.groups.size()),
                             .levels = std::ssize(grouping.levels),
                             .stride = packs_for(std::ssize(grouping.levels)) * lane_count,
                             .effects = static_cast<int>(grouping.effects.size()),
                             .blocks = grouping.blocks});
  }
  if (layout.groups.empty()) layout.groups.emplace_back();
  const auto largest = std::max_element(
      layout.groups.begin(), layout.groups.end(),
      [](const auto& a, const auto& b) { return a.levels * a.effects < b.levels * b.effects; });
  std::iter_swap(largest, layout.groups.end() - 1);
  std::stable_sort(layout.groups.begin(), layout.groups.end() - 1,
                   [](const auto& a, const auto& b) { return a.levels < b.levels; });
  layout.size = packs_for(layout.fixed) * lane_count;
  for (LatentLayout::Group& group : layout.groups) {
    group.offset = layout.size;
    layout.size += group.size();
  }

  layout.cutpoint_means = Vector::Zero(layout.coefficients);
  for (Index c = 0; c < layout.coefficients; ++c) {
    const DesignColumn& column = design.coefficients()[c];
    if (design.predictors()[column.predictor].has_cutpoints && column.kind == DesignColumn::Kind::plain)
      layout.cutpoint_means[c] = column.mean;
  }
  layout.column_means = layout.cutpoint_means;
  for (const Priors::Centring& centring : model.priors().centrings) layout.column_means += centring.means;
  return layout;
}

}  // namespace lindley::detail
