// A level's own value of a coefficient or an effect, whatever the codings and the nesting of the design.
#pragma once

#include <string>
#include <vector>

#include "lindley/draws/draws.hpp"
#include "lindley/model/model.hpp"

namespace lindley::detail {

// A weighted sum of coefficients, the level's effects, and the effects of the levels that it lies within.
struct OwnValue {
  struct Coefficient {
    Index position = 0;
    double weight = 1;
  };
  struct Effect {
    Index grouping = 0;
    Index position = 0;
    double weight = 1;
    std::vector<Index>
        variables{};  // its place in a draw, for each level of the chosen grouping; -1 if unknown
  };

  std::vector<Coefficient> coefficients{};
  std::vector<Effect> effects{};

  [[nodiscard]] LINDLEY_INLINE Vector centre(const Draws& draws) const;  // the coefficients' part
  [[nodiscard]] LINDLEY_INLINE Vector at(const Draws& draws, Index level) const;
};

// The other groupings in which, going by the rows, each level of this one has a single level.
LINDLEY_INLINE std::vector<Index> enclosing_groupings(const Design& design, Index grouping);

// Both refuse where the codings overlap, but neither column can be written in the other's terms.
LINDLEY_INLINE OwnValue own_coefficient(const AnyModel& model, Index grouping, Index coefficient);
LINDLEY_INLINE OwnValue own_effect(const AnyModel& model, Index grouping, Index effect);

}  // namespace lindley::detail

#ifndef LINDLEY_PRECOMPILED
#include "lindley/detail/predict/own_values.ipp"
#endif
