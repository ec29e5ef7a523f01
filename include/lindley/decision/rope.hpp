// Kruschke's (2018) decision by the HDI and a region of practical equivalence (ROPE).
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "lindley/core/sheet.hpp"
#include "lindley/draws/draws.hpp"
#include "lindley/draws/statistics.hpp"

namespace lindley {

// What becomes of practical equivalence: the HDI lies outside the ROPE, inside it, or across a bound.
enum class Equivalence { rejected, accepted, undecided };

enum class RopeCheck { passed, caution, failed, not_applicable };

LINDLEY_INLINE std::string to_text(Equivalence decision);
LINDLEY_INLINE std::string to_text(RopeCheck check);

struct RopeOptions {
  double level = 0.95;
  bool log_scale = false;  // the effect is a log ratio: also give it as a percentage
  // The log of the response without the effect, such as the intercept: also give it in the response's units.
  std::optional<Quantity> log_baseline{};
  double min_ess = 1000;  // for the ESS check
  // In place of `log_scale`, where the effect is in another base or leaves out a shift.
  std::optional<Quantity> log_ratio{};
};

struct RescaledEffect {
  double median = not_a_number;
  Interval hdi{};
};

struct RopeResult {
  std::string name{};
  Interval rope{};
  double level = 0.95;
  double mean = not_a_number;
  double sd = not_a_number;
  Interval hdi{};

  // Shares of all draws; a draw on a bound is inside.
  double below = not_a_number;
  double inside = not_a_number;
  double above = not_a_number;
  // Shares of the draws within each interval that are inside the ROPE.
  double hdi_inside = not_a_number;
  double equal_tailed_inside = not_a_number;

  Equivalence decision = Equivalence::undecided;
  bool borderline = false;  // Monte Carlo error in the HDI could change the decision

  double ess_bulk = not_a_number;
  double ess_tail = not_a_number;
  RopeCheck width_check = RopeCheck::not_applicable;     // the HDI is under half as wide as the ROPE
  RopeCheck ess_check = RopeCheck::not_applicable;       // both ESS exceed `min_ess`
  RopeCheck position_check = RopeCheck::not_applicable;  // an accepted HDI centres in the ROPE's inner half

  std::optional<RescaledEffect> percent_change{};
  std::optional<RescaledEffect> response_change{};
  Warnings warnings{};
};

struct RopeTable {
  std::vector<RopeResult> rows{};
};

struct RopeSensitivity {
  std::vector<RopeResult> rows{};
  bool robust = false;  // every prior leads to the same decision
};

// The ROPE has no default, since only the subject can say what is negligible. One bound may be infinite.
LINDLEY_INLINE RopeResult rope(const Quantity& effect, Interval region, const RopeOptions& options = {});
LINDLEY_INLINE RopeTable rope(const std::vector<Quantity>& effects, Interval region,
                              const RopeOptions& options = {});
// Every coefficient (`b_`, `bsp_`, `bcs_`), or every variable if there is none.
LINDLEY_INLINE RopeTable rope(const Draws& draws, Interval region, const RopeOptions& options = {});

// The same effect from fits with different priors, each named for its prior.
LINDLEY_INLINE RopeSensitivity rope_under_priors(const std::vector<Quantity>& effects, Interval region,
                                                 const RopeOptions& options = {});

LINDLEY_INLINE Sheet tabulate(const RopeResult& result);
LINDLEY_INLINE Sheet tabulate(const RopeTable& table);
LINDLEY_INLINE Sheet tabulate(const RopeSensitivity& sensitivity);

namespace detail {

LINDLEY_INLINE void require_rope(Interval region);

}  // namespace detail
}  // namespace lindley

#ifndef LINDLEY_PRECOMPILED
#include "lindley/decision/rope.ipp"
#endif
