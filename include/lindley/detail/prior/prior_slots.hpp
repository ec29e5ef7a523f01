// The places in a model that take a prior, and which of them a stated prior selects.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "lindley/detail/prior/model_parameters.hpp"
#include "lindley/family/likelihood.hpp"
#include "lindley/formula/design.hpp"
#include "lindley/prior/prior.hpp"

namespace lindley::detail {

struct PriorSlot {
  enum class Kind { coefficient, sd, correlations, scalar, series };

  Kind kind = Kind::coefficient;
  std::size_t grouping = 0;
  std::size_t index = 0;  // of the coefficient, the effect, the block, or the (first) ModelParameter
  std::string name{};     // of the parameter in a fit
  // The first selects this slot alone. A block of correlations has one for each of its effects.
  std::vector<PriorTarget> targets{};
};

// Coefficients, then each grouping's SDs and correlations, then single parameters, then series of them.
LINDLEY_INLINE std::vector<PriorSlot> prior_slots(const Design& design, const Likelihood& likelihood);

// The target with a parameter's name in `dpar`, wherever it was, unless that parameter is the main one.
LINDLEY_INLINE PriorTarget in_standard_form(PriorTarget target, const Design& design);

// These two take a target in standard form.
LINDLEY_INLINE bool selects(const PriorTarget& target, const PriorSlot& slot);
LINDLEY_INLINE std::string why_nothing_is_selected(const PriorTarget& target,
                                                   std::span<const PriorSlot> slots, const Design& design);

// As in brms, a class's bounds hold for a member whose own prior leaves them out.
LINDLEY_INLINE void inherit_prior_bounds(Prior& specific, const Prior& general);

}  // namespace lindley::detail

#ifndef LINDLEY_PRECOMPILED
#include "lindley/detail/prior/prior_slots.ipp"
#endif
