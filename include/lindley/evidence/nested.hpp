// Derives a model without a term, for a Bayes factor.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "lindley/formula/drop_term.hpp"
#include "lindley/model/model.hpp"

namespace lindley {

// On the same rows. Every remaining parameter keeps its prior, even a default that would now be scaled anew.
// Residuals stay correlated, or uncorrelated.
LINDLEY_INLINE AnyModel drop_term(const AnyModel& model, std::string_view term,
                                  const DropOptions& options = {});
LINDLEY_INLINE AnyModel drop_terms(const AnyModel& model, const std::vector<std::string>& terms,
                                   const DropOptions& options = {});

}  // namespace lindley

#ifndef LINDLEY_PRECOMPILED
#include "lindley/evidence/nested.ipp"
#endif
