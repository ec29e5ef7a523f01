// The sample, the structure and the priors of a model, as the sentences of a methods section.
#pragma once

#include <string>

#include "lindley/core/config.hpp"
#include "lindley/model/model.hpp"
#include "lindley/prior/prior_table.hpp"

namespace lindley::detail {

// "psychometric family (with a falling Weibull curve and 2 alternatives)", "lognormal and Bernoulli families"
LINDLEY_INLINE std::string family_words(const FamilySpec& spec);

// "1,440 observations from 30 participants and 24 items".
LINDLEY_INLINE std::string sample_phrase(const Design& design);

// "treatment contrasts, with a as the reference level"; empty for a factor that is in no term.
LINDLEY_INLINE std::string coding_phrase(const Design& design, const DataVariable& factor);

// The family, the formulas, what varies by group, and the coding of each factor.
LINDLEY_INLINE std::string structure_sentences(const AnyModel& model);
LINDLEY_INLINE std::string coding_sentences(const Design& design);

LINDLEY_INLINE std::string priors_sentences(const AnyModel& model, const PriorTable& table);

// Where a prior has no source of its own, the prior table names the target that it was stated for.
inline bool has_own_source(const Prior& prior) { return !prior.source.starts_with("class "); }

}  // namespace lindley::detail

#ifndef LINDLEY_PRECOMPILED
#include "lindley/detail/report/method_words.ipp"
#endif
