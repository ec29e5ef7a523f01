// mo(): the steps of a monotonic effect. MonotonicEffect has the equation.
#pragma once

#include <algorithm>
#include <string>
#include <utility>

#include "lindley/detail/design/term.hpp"

namespace lindley::detail {

// For each of the coefficients from `first` on that has mo() in its term.
inline void learn_monotonic_steps(Index first, TermLearning& learning) {
  const Index end = std::ssize(learning.recipes);
  for (Index c = first; c < end; ++c) {
    const TermColumn effect{learning.plan.coefficients[c], learning.recipes[c]};
    const auto part = std::ranges::find(effect.recipe, ColumnPart::Role::monotonic, &ColumnPart::role);
    if (part == effect.recipe.end()) continue;
    const auto steps = static_cast<int>(part->by_level.size()) - 1;
    learning.plan.monotonic_effects.push_back({c, std::ssize(learning.recipes), steps});
    for (int step = 1; step <= steps; ++step) {
      TermColumn column = effect;
      column.kind = DesignColumn::Kind::derived;
      column.name += "[" + std::to_string(step) + "]";
      column.recipe[part - effect.recipe.begin()].by_level = (part->by_level.array() >= step).cast<double>();
      learning.add_coefficient(std::move(column));
    }
  }
}

}  // namespace lindley::detail
