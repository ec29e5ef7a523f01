// What a model's family, parameters and terms mean, as a methods section says it.
#pragma once

#include <string>

#include "lindley/core/config.hpp"
#include "lindley/detail/family/glossary.hpp"
#include "lindley/model/model.hpp"

namespace lindley::detail {

// "participants", or for one "participant". In a meta-analysis, no id is taken for a person's.
LINDLEY_INLINE std::string noun_of_levels(const Design& design, const std::string& grouping,
                                          bool plural = true);

// Of the whole model: the values that were missing, or measured with error.
LINDLEY_INLINE std::string latent_sentences(const Design& design);

// "rt", or "rt and correct".
LINDLEY_INLINE std::string responses_phrase(const Design& design);

// For the title of a section: " (rt)" if the model has other responses, and otherwise nothing.
LINDLEY_INLINE std::string response_in_title(const Design& design);

// The rest are of a model of one response. Here a probability has its noun as well as its event.
LINDLEY_INLINE ParameterWords parameter_gloss(const AnyModel& model, const FamilyParameter& parameter);

// "the boundary separation (bs)" or "the parameter shape", with its response if the model has others.
LINDLEY_INLINE std::string parameter_phrase(const AnyModel& model, const FamilyParameter& parameter);

// The family and its parameters; then the terms after the bar, the terms that are no plain columns, and
// states.
LINDLEY_INLINE std::string family_sentences(const AnyModel& model);
LINDLEY_INLINE std::string term_sentences(const Design& design);

}  // namespace lindley::detail

#ifndef LINDLEY_PRECOMPILED
#include "lindley/detail/report/term_words.ipp"
#endif
