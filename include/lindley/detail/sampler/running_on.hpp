// When a run goes on by itself, and the bands in which slow chains are tuned anew.
//
// Slow chains were tuned in one part of a posterior whose shape varies. They enter its tails seldom and stay
// there long, so their ESS is lower than it seems. All decisions rest on the summary that the fit has.
#pragma once

#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "lindley/core/problem.hpp"
#include "lindley/detail/sampler/modes.hpp"
#include "lindley/draws/summary.hpp"
#include "lindley/sampler/run.hpp"

namespace lindley::detail {

// What a run may spend, in gradients.
struct Allowance {
  double affordable = 0;
  double cheap = 0.01 * affordable;  // for its first draws
  Index least_thin = 1;              // up to which it counts as slow, whatever its ESS
  Index careful_thin = 1;            // up to which it runs on in any case, while that costs little
};

// Whether more iterations are needed and would cure all that is wrong, and twice as many can be afforded.
LINDLEY_INLINE bool is_worth_running_on(const Run& run, const DrawsSummary& monitored,
                                        const std::vector<Problem>& problems, const Allowance& allowance);

// Whether it should first be cut into bands. That happens again if they reach further and stay slow.
LINDLEY_INLINE bool needs_bands(const Run& run, const DrawsSummary& monitored, const Allowance& allowance);

// Gives a start among the draws of these columns, which are in the order of the band's coordinate.
using BandStart = std::function<std::optional<Mode>(std::span<const std::size_t> columns)>;

// Bands of the leading coordinate that moved most slowly, given a column of them for each draw. The `edges`
// are thousandths of the draws, from 0 to 1,000. The chains are exact for any bands. None if the draws are
// too few or too alike to shape them, or the coordinates too many.
LINDLEY_INLINE Modes cut_into_bands(const Matrix& coordinates, const std::vector<std::size_t>& edges,
                                    const BandStart& start_among);

}  // namespace lindley::detail

#ifndef LINDLEY_PRECOMPILED
#include "lindley/detail/sampler/running_on.ipp"
#endif
