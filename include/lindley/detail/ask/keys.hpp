// Keys that several kinds of question share, each beside the function that reads it.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "lindley/ask/inquiry.hpp"
#include "lindley/predict/contrasts.hpp"
#include "lindley/predict/estimates.hpp"
#include "lindley/predict/outcome.hpp"
#include "lindley/predict/scaled_effect.hpp"
#include "lindley/predict/targets.hpp"

namespace lindley::detail {

using KeyForm = QuestionKey::Form;

LINDLEY_INLINE QuestionKey seed_key();
LINDLEY_INLINE QuestionKey prior_key();
LINDLEY_INLINE QuestionKey response_name_key(const std::string& by_default = {});
// "level", "prior" and "seed".
LINDLEY_INLINE QuestionKeys draws_keys();

LINDLEY_INLINE QuestionKey outcome_key(const std::string& by_default);
LINDLEY_INLINE std::optional<Outcome> read_outcome(Inquiry& inquiry);

LINDLEY_INLINE QuestionKeys target_keys();
LINDLEY_INLINE Targets read_targets(Inquiry& inquiry);

LINDLEY_INLINE QuestionKey at_key();
LINDLEY_INLINE std::vector<Column> read_at(Inquiry& inquiry);

LINDLEY_INLINE QuestionKeys new_rows_keys();
LINDLEY_INLINE std::optional<Table> read_new_rows(Inquiry& inquiry);

LINDLEY_INLINE QuestionKeys region_keys();
LINDLEY_INLINE std::optional<Interval> read_region(Inquiry& inquiry, const Scale& scale);
LINDLEY_INLINE Interval required_region(Inquiry& inquiry, const Scale& scale);

// An effect as the question's ROPE judges it. Beside a shift, a percentage is a region only for its log
// ratio.
LINDLEY_INLINE ScaledEffect judged_effect(Inquiry& inquiry, const ModelDraws& source,
                                          const std::string& expression);

// Shows estimates, and applies to them the ROPE and the hypotheses of the question. Returns that ROPE, if it
// is in their numbers.
LINDLEY_INLINE QuestionKeys follow_up_keys();
LINDLEY_INLINE std::optional<Interval> show_with_follow_ups(Inquiry& inquiry, const Estimates& estimates);
LINDLEY_INLINE void show_hypotheses(Inquiry& inquiry, const Draws& draws,
                                    const std::vector<std::string>& claims, bool hdi);

LINDLEY_INLINE QuestionKeys contrast_keys();
// Any one of the keys asks for contrasts.
LINDLEY_INLINE std::optional<ContrastOptions> read_contrasts(Inquiry& inquiry);
// The factors of "within" need not be repeated in "by".
LINDLEY_INLINE std::vector<std::string> read_by_and_within(Inquiry& inquiry);
LINDLEY_INLINE void show_estimates(Inquiry& inquiry, const Estimates& estimates);

}  // namespace lindley::detail

#ifndef LINDLEY_PRECOMPILED
#include "lindley/detail/ask/keys.ipp"
#endif
