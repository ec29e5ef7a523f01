// Every shipped family, and the way to one from its name.
#pragma once

#include <string>
#include <vector>

#include "lindley/family/beta.hpp"
#include "lindley/family/binomial.hpp"
#include "lindley/family/categorical.hpp"
#include "lindley/family/counts.hpp"
#include "lindley/family/cumulative.hpp"
#include "lindley/family/erase.hpp"
#include "lindley/family/gamma.hpp"
#include "lindley/family/inflated.hpp"
#include "lindley/family/inverse_gaussian.hpp"
#include "lindley/family/meta_d.hpp"
#include "lindley/family/mixture.hpp"
#include "lindley/family/normal.hpp"
#include "lindley/family/ordered_beta.hpp"
#include "lindley/family/psychometric.hpp"
#include "lindley/family/race.hpp"
#include "lindley/family/response_terms.hpp"
#include "lindley/family/response_time.hpp"
#include "lindley/family/skew_normal.hpp"
#include "lindley/family/student_t.hpp"
#include "lindley/family/swap_mixture.hpp"
#include "lindley/family/typed.hpp"
#include "lindley/family/von_mises.hpp"
#include "lindley/family/weibull.hpp"
#include "lindley/family/wiener.hpp"

namespace lindley {

// Takes brms's names too. A field that the family would not use is an Error. The result's `spec` has the
// family's own name, and gives the same family again.
// NOLINTNEXTLINE(readability-redundant-declaration): erase.hpp declares it only for precompiled builds
LINDLEY_INLINE AnyFamily family_from(const FamilySpec& spec);

// The single families, and the zero-inflated and hurdle forms that brms has. Other forms, and mixtures, have
// names too.
LINDLEY_INLINE std::vector<std::string> family_names();

// Whether `family_from` knows the name, which is otherwise that of a user's family.
LINDLEY_INLINE bool is_shipped_family(const std::string& name);

}  // namespace lindley

#ifndef LINDLEY_PRECOMPILED
#include "lindley/family/catalogue.ipp"
#endif
