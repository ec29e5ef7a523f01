// Results in words, for the sentences of answers.
#pragma once

#include <string>
#include <vector>

#include "lindley/decision/hypothesis.hpp"
#include "lindley/decision/rope.hpp"
#include "lindley/predict/estimates.hpp"

namespace lindley::detail {

// "a, b and c". Of a long list it gives the first few, and counts the rest.
LINDLEY_INLINE std::string in_a_series(std::vector<std::string> parts);

// "95% HDI" or "95% credible interval".
LINDLEY_INLINE std::string interval_words(double level, bool hdi);
// Never 0 or 1, which a finite number of draws cannot show.
LINDLEY_INLINE std::string probability_words(double probability, Index draws);
// "0.113 (MCSE 0.002)".
LINDLEY_INLINE std::string log_words(double value, double mcse);
// "-512.3 (SE 12.1)".
LINDLEY_INLINE std::string estimate_with_error(double value, double se);
// "12.3 (log 2.510, MCSE 0.004)".
LINDLEY_INLINE std::string bayes_factor_words(double log_bf, double mcse);

// `subject` is plural: "the thresholds". By default it is the title.
LINDLEY_INLINE std::string finding_of(const Estimates& estimates, std::string subject = {});
LINDLEY_INLINE std::string finding_of(const Hypothesis& result, Index draws);
LINDLEY_INLINE std::string finding_of(const std::vector<RopeResult>& rows);

}  // namespace lindley::detail

#ifndef LINDLEY_PRECOMPILED
#include "lindley/report/questions_wording.ipp"
#endif
