// The engine's vector of everything that enters a linear predictor.
#pragma once

#include <vector>

#include "lindley/detail/linalg/triangles.hpp"
#include "lindley/detail/simd/lanes.hpp"
#include "lindley/model/model.hpp"

namespace lindley::detail {

// Its fixed part holds the coefficients, with intercepts centred, and the scalars on their link
// scales. The group effects follow, effect after effect. Each stretch is padded to whole registers; a padded
// level is one without data, which changes no result and so needs no mask.
struct LatentLayout {
  struct Group {
    int grouping = -1;  // in the design
    Index offset = 0;
    Index levels = 0;
    Index stride = 0;  // the padded levels
    int effects = 0;
    std::vector<Grouping::Block> blocks{};

    [[nodiscard]] Index packs() const { return stride / lane_count; }
    [[nodiscard]] Index size() const { return stride * effects; }
    [[nodiscard]] Index at(Index level, Index effect) const { return offset + effect * stride + level; }
  };

  Index coefficients = 0;
  Index fixed = 0;
  // The largest comes last and is the primary one; the others are outer, with the fewest levels first, so
  // that a nested one follows the one that holds it. An empty group stands in for none.
  std::vector<Group> groups{};
  Index size = 0;

  // What centring takes from each coefficient's column. An ordinal model's cutpoints act as its intercept.
  Vector column_means{};
  Vector cutpoint_means{};

  [[nodiscard]] const Group& primary() const { return groups.back(); }
  [[nodiscard]] Index outer_count() const { return std::ssize(groups) - 1; }
};

LINDLEY_INLINE LatentLayout lay_out(const AnyModel& model);

}  // namespace lindley::detail

#ifndef LINDLEY_PRECOMPILED
#include "lindley/detail/engine/latent.ipp"
#endif
