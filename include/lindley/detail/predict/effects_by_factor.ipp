#pragma once

#include "lindley/detail/predict/effects_by_factor.hpp"

#include <algorithm>
#include <set>
#include <string>
#include <utility>

#include "lindley/detail/lists/lists.hpp"

namespace lindley::detail {

LINDLEY_INLINE bool is_for_some_levels(const DesignColumn& effect) {
  return !effect.is_penalised() && !effect.alias.empty() && effect.name.starts_with(effect.alias + ":");
}

LINDLEY_INLINE std::vector<std::vector<bool>> effects_of_levels(const Design& design, Index grouping) {
  const std::vector<DesignColumn>& effects = design.groupings()[grouping].effects;
  const DesignRows::Group& group = design.rows().groups[grouping];
  const std::vector<std::string> sets = mapped(effects, [](const DesignColumn& effect) {
    return is_for_some_levels(effect) ? effect.name.substr(effect.alias.size()) : "";
  });
  std::vector<std::set<std::string>> used(design.groupings()[grouping].levels.size(),
                                          std::set<std::string>{""});
  for (Index e = 0; e < group.z.cols(); ++e) {
    for (Index row = 0; row < group.z.rows() && !sets[e].empty(); ++row) {
      if (group.z(row, e) != 0) used[group.level[row]].insert(sets[e]);
    }
  }
  return mapped(used, [&](const std::set<std::string>& own) {
    return mapped(sets, [&](const std::string& set) { return own.contains(set); });
  });
}

LINDLEY_INLINE void keep_own_effects(const Design& design, std::span<const For> targets, DesignRows& rows) {
  for (Index g = 0; g < std::ssize(design.factors()); ++g) {
    const std::vector<DesignColumn>& effects = design.groupings()[g].effects;
    if (targets[g] != For::these || std::ranges::none_of(effects, is_for_some_levels)) continue;
    const std::vector<std::vector<bool>> has = effects_of_levels(design, g);
    DesignRows::Group& group = rows.groups[g];
    for (Index row = 0; row < rows.size; ++row) {
      if (group.level[row] >= std::ssize(has)) continue;
      const std::vector<bool>& own = has[group.level[row]];
      for (Index from = 0; from < group.z.cols(); ++from) {
        for (Index to = 0; to < group.z.cols() && !own[from] && group.z(row, from) != 0; ++to) {
          if (own[to] && effects[to].alias == effects[from].alias &&
              effects[to].predictor == effects[from].predictor)
            group.z(row, to) += std::exchange(group.z(row, from), 0);
        }
      }
    }
  }
}

}  // namespace lindley::detail
