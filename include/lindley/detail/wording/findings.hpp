// Results in words: a clause for each kind, with every number of a short table and the range of a long one.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "lindley/decision/hypothesis.hpp"
#include "lindley/decision/rope.hpp"
#include "lindley/detail/wording/phrases.hpp"
#include "lindley/predict/checks.hpp"
#include "lindley/predict/decision_checks.hpp"
#include "lindley/predict/estimates.hpp"
#include "lindley/predict/membership.hpp"
#include "lindley/predict/study_effects.hpp"

namespace lindley::detail {

// "participant" and "participants" where the grouping's name says so; otherwise "level of lab".
LINDLEY_INLINE std::string member_noun(const Grouping& grouping);
LINDLEY_INLINE std::string members_noun(const Grouping& grouping);

// What follows a number on this scale: "ms". Empty unless the user named it, or it is a logarithm.
LINDLEY_INLINE std::string stated_unit(const Scale& scale, const std::map<std::string, std::string>& units);

// What takes "was" after "the typical": "rt", but "value of errors".
LINDLEY_INLINE std::string singular_words(const std::string& name);

// "cond b", or "age = 30".
LINDLEY_INLINE std::string setting_words(const std::string& variable, const std::string& value);

// "SD", "5% quantile".
LINDLEY_INLINE std::string statistic_words(const std::string& statistic);

// "was 1.2 [0.9, 1.5] for cond a and 1.4 [1.1, 1.8] for cond b", each number followed by the unit.
LINDLEY_INLINE std::string predicate_of(const Estimates& estimates, bool plural,
                                        const std::string& unit = {});

// `subject` is plural: "the thresholds". By default it is the title.
LINDLEY_INLINE std::string finding_of(const Estimates& estimates, std::string subject = {});
LINDLEY_INLINE std::string finding_of(const Hypothesis& result, Index draws);
LINDLEY_INLINE std::string finding_of(const std::vector<RopeResult>& rows);
LINDLEY_INLINE std::string finding_of(const PredictiveCheck& check);
LINDLEY_INLINE std::string finding_of(const DecisionCheck& check);
LINDLEY_INLINE std::string finding_of(const Membership& result);
LINDLEY_INLINE std::string finding_of(const StudyEffects& effects);

// "the observed SD was 2.1, against a predicted 1.5 [1.3, 1.7]".
LINDLEY_INLINE std::string miss_words(const PredictiveCheck& check, std::size_t row);
LINDLEY_INLINE std::vector<std::size_t> rows_outside_interval(const PredictiveCheck& check);

}  // namespace lindley::detail

#ifndef LINDLEY_PRECOMPILED
#include "lindley/detail/wording/findings.ipp"
#endif
