// Whom a prediction is for: what becomes of each grouping's effects.
#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "lindley/formula/design.hpp"

namespace lindley {

enum class For {
  typical,     // effects of zero
  these,       // the fitted effects of each row's own level
  population,  // the average over the effects' distribution, within each draw
  new_level,   // effects drawn afresh, once for each id
};

// "typical", "these", "population" and "new".
LINDLEY_INLINE std::string to_text(For target);
LINDLEY_INLINE For target_from(std::string_view name);

// `For::typical`, or `{For::population, {{"item", For::typical}}}`.
struct Targets {
  std::optional<For> all{};  // each analysis has its own default
  std::map<std::string, For> by_grouping{};

  Targets() = default;
  Targets(std::optional<For> others, std::map<std::string, For> named)
      : all(others), by_grouping(std::move(named)) {}
  Targets(For every) : all(every) {}
};

namespace detail {

// One for each of the design's groupings. Smooths and latent values are always as fitted.
LINDLEY_INLINE std::vector<For> resolve_targets(const Design& design, const Targets& targets, For fallback);

// "Target: the typical subject (effects of zero); the fitted levels of item."
LINDLEY_INLINE std::string targets_note(const Design& design, std::span<const For> targets);

// The grouping of this name. An empty name means the first, which is taken to be the participants.
LINDLEY_INLINE Index grouping_position(const Design& design, const std::string& name);

// Whether the labels of terms, which are not always valid expressions, have this name as a word of its own.
LINDLEY_INLINE bool mentions_column(std::string_view terms, std::string_view column);

// The columns of the data that tell a grouping's levels apart: lab and id for `lab:id`.
LINDLEY_INLINE std::vector<std::string> grouping_columns(const Design& design, Index grouping);

// New rows, which need only the columns that their targets use.
LINDLEY_INLINE DesignRows rows_for_targets(const Design& design, const Table& table,
                                           std::span<const For> targets, NewRowsOptions options);

}  // namespace detail
}  // namespace lindley

#ifndef LINDLEY_PRECOMPILED
#include "lindley/predict/targets.ipp"
#endif
