// The usual questions of a design analysis. Each names its measures after its subject: "power(conditionB)".
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "lindley/draws/statistics.hpp"
#include "lindley/study/replicate.hpp"

namespace lindley {

// An effect is a variable or an expression of them. A `label` stands for it in the names of the measures.

struct PowerQuestion {
  enum class Side { either, above, below };

  double level = 0.95;  // of the equal-tailed interval, or the posterior probability that one side must have
  double value = 0;
  Side side = Side::either;
  std::string label{};
};

// "power": the posterior excludes the value. "above" and "below": on which side, if either counts.
LINDLEY_INLINE StudyQuestion ask_power(const std::string& effect, const PowerQuestion& options = {});

struct PrecisionQuestion {
  double level = 0.95;
  std::optional<double> width{};  // the goal
  std::string label{};
};

// "sd"; "width" of the HDI; "precise", if that meets the goal; and the bulk "ess" behind them.
LINDLEY_INLINE StudyQuestion ask_precision(const std::string& effect, const PrecisionQuestion& options = {});

struct RopeQuestion {
  double level = 0.95;
  std::string label{};
};

// "rope_rejected", "rope_accepted" and "rope_undecided".
LINDLEY_INLINE StudyQuestion ask_rope(const std::string& effect, Interval region,
                                      const RopeQuestion& options = {});

struct BayesFactorQuestion {
  double threshold = 10;     // evidence is compelling at this Bayes factor, either way
  double target_mcse = 0.1;  // of its log
  // For a sequential design: the numbers of participants at which to look, stopping once it is compelling.
  std::vector<int> looks{};
  std::string participant_column{};  // by default the first of the data: an experiment's participants
  std::string label{};
};

// By Savage-Dickey. "log_bf10"; "null_probability" at even prior odds; "bf_for_effect", "bf_for_null" and
// "bf_undecided"; and with looks "stopped_at". An unreliable Bayes factor fails the replicate's checks.
LINDLEY_INLINE StudyQuestion ask_bayes_factor(const std::string& claim,
                                              const BayesFactorQuestion& options = {});

struct RecoveryQuestion {
  std::vector<std::string> variables{};  // or expressions; by default those before the group effects
  double level = 0.95;
};

// "true", "estimate" (the posterior mean) and "covered" by the equal-tailed interval.
LINDLEY_INLINE StudyQuestion ask_recovery(const RecoveryQuestion& options = {});

namespace detail {

LINDLEY_INLINE std::string measure_name(std::string_view kind, std::string_view subject);

// An Error unless the model has every variable in the expression.
LINDLEY_INLINE void require_variables_of(const std::vector<std::string>& variables,
                                         const std::string& expression);

// Those before the group effects that no prior fixes and that the simulation has too.
LINDLEY_INLINE std::vector<std::string> free_population_variables(const Replicate& replicate);

}  // namespace detail
}  // namespace lindley

#ifndef LINDLEY_PRECOMPILED
#include "lindley/study/questions.ipp"
#endif
