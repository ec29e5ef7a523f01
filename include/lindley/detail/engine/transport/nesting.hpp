// Which outer groupings lie within earlier ones, and the curvature between each level and those that hold it.
#pragma once

#include <utility>
#include <vector>

#include "lindley/detail/engine/transport/information.hpp"

namespace lindley::detail {

// Of one grouping within another.
struct Nesting {
  Index parent;              // among the layout's groups
  std::vector<int> holders;  // for each level the parent's, or -1 if its data have no weight
  Matrix
      curvature{};  // a row for each of its effects in the latent vector, a column for each of the parent's
};

// Those of one of the layout's groups, as its information shows them. Their curvatures start at zero.
inline std::vector<Nesting> nestings_of(const LatentLayout& layout, Index g,
                                        const GroupInformation& information) {
  const LatentLayout::Group& group = information.group;
  std::vector<Nesting> nestings;
  for (Index p = 0; p < g; ++p) {
    const LatentLayout::Group& parent = layout.groups[p];
    Nesting nesting{p, std::vector<int>(group.stride, -1), Matrix::Zero(group.size(), parent.effects)};
    bool is_nested = true;
    information.for_each_cross([&](Index level, Index /*effect*/, Index column, double /*value*/) {
      if (column < parent.offset || column >= parent.offset + parent.size()) return;
      const auto met = static_cast<int>((column - parent.offset) % parent.stride);
      int& holder = nesting.holders[level];
      is_nested = is_nested && (holder < 0 || holder == met);
      holder = met;
    });
    if (is_nested) nestings.push_back(std::move(nesting));
  }
  return nestings;
}

}  // namespace lindley::detail
