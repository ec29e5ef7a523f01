// What cross-validation leaves out at a time: a row, a level, or a sequence of rows that depend on each
// other.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "lindley/model/model.hpp"

namespace lindley::detail {

// All empty for single rows.
struct HeldOutUnits {
  std::string name{};
  std::vector<std::string> labels{};
  std::vector<int> of_row{};

  [[nodiscard]] bool are_rows() const { return of_row.empty(); }
};

// The same for all these models of the same rows. `group` names a grouping or a column; without it, the units
// are the smallest that split no sequence. It makes all the refusals of `loo` that need no draws.
LINDLEY_INLINE HeldOutUnits held_out_units(std::span<const AnyModel> models, const std::string& group,
                                           const std::string& resp = {});

// The grouping factor whose levels they are.
LINDLEY_INLINE std::optional<Index> factor_of_units(const Design& design, const HeldOutUnits& units);

}  // namespace lindley::detail

#ifndef LINDLEY_PRECOMPILED
#include "lindley/detail/evidence/held_out_units.ipp"
#endif
