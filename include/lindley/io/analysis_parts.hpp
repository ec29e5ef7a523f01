// The larger parts of an analysis file, from JSON and back.
#pragma once

#include "lindley/io/analysis.hpp"

namespace lindley {

// An object with the fields of brms's `set_prior`, "on" and "source".
LINDLEY_INLINE Prior prior_from_json(const JsonValue& value);
LINDLEY_INLINE JsonValue to_json_value(const Prior& prior);

LINDLEY_INLINE State state_from_json(const JsonValue& value);
LINDLEY_INLINE JsonValue to_json_value(const State& state);

// Only what differs from the defaults is written.
LINDLEY_INLINE SamplerOptions sampler_options_from_json(const JsonValue& value);
LINDLEY_INLINE JsonValue to_json_value(const SamplerOptions& options);

namespace detail {

// An object whose members are texts or numbers, in their order.
LINDLEY_INLINE FamilySpec::NamedTexts named_texts_from_json(const JsonValue& value);
LINDLEY_INLINE JsonValue named_texts_json(const FamilySpec::NamedTexts& texts);

// The key "factors" fills both `factors` and `options.contrasts`.
LINDLEY_INLINE void read_analysis_factors(const JsonValue& value, Analysis& analysis);
LINDLEY_INLINE JsonValue analysis_factors_json(const Analysis& analysis);

}  // namespace detail
}  // namespace lindley

#ifndef LINDLEY_PRECOMPILED
#include "lindley/io/analysis_parts.ipp"
#endif
