// The names of a model's parameters, and their places in a draw.
#pragma once

#include <string>
#include <vector>

#include "lindley/detail/design/linear_predictor.hpp"
#include "lindley/formula/design.hpp"
#include "lindley/prior/priors.hpp"

namespace lindley {

// A draw holds the coefficients, the SDs, the correlations, the scalars, the group effects, and then
// the true values of latent covariates.
struct Variables {
  struct Group {
    Index sds = 0;           // the first
    Index correlations = 0;  // block after block, each row by row through its strict lower triangle
    Index effects = 0;       // effect after effect, each with all its levels
    Index levels = 0;
    Index size = 0;                     // the effects of each level
    std::vector<Index> sd_of_effect{};  // the effects of a smooth share one

    [[nodiscard]] Index sd(Index which) const { return sd_of_effect[which]; }
    [[nodiscard]] Index effect(Index level, Index which) const { return effects + which * levels + level; }
  };

  std::vector<std::string> names{};
  std::vector<Group> groups{};
  Index scalars = 0;                     // as Priors::scalars, on their natural scales
  Index population = 0;                  // how many come before the group effects
  std::vector<std::string> constants{};  // those that a constant prior fixes
  std::vector<Index> hidden{};           // those before the group effects that mean nothing to a reader
  std::vector<Index> latents{};  // for each latent variable, the first of its values: one for each level
};

namespace detail {

LINDLEY_INLINE Variables name_variables(const Design& design, const Priors& priors);

// What multiplies a column at one of its levels. An offset has no variable, and a latent value may have a
// multiplier too.
inline Index variable_of(const Variables& variables, const PredictorColumn& column, int level) {
  return column.grouping < 0 ? column.position
                             : variables.groups[column.grouping].effect(level, column.position);
}

// The `b_` of a coefficient is optional.
LINDLEY_INLINE Index position_of_variable(const Variables& variables, const std::string& name);

}  // namespace detail
}  // namespace lindley

#ifndef LINDLEY_PRECOMPILED
#include "lindley/model/variables.ipp"
#endif
