// Corrections to the normal prior that the engine gives every effect.
//
// A level of K effects u with precision P and q = u'P u has a t distribution on v degrees of freedom if it
// adds
//
//     lgamma((v + K) / 2) - lgamma(v / 2) - K log(v / 2) / 2 - (v + K) log(1 + q / v) / 2 + q / 2.
//
// With w = (v + K) / (v + q), that has the derivative  (1 - w) P u  in u, and adds  (w - 1) u u'  to the
// moments.
//
// A missing value  x = origin + scale u  has no prior but its formula's, so it adds  log(scale) - log N(u). A
// covariate in me() adds  log N(x | mean, sd).
#pragma once

#include <vector>

#include "lindley/detail/engine/data_term.hpp"

namespace lindley::detail {

LINDLEY_INLINE std::vector<DataTerm> effect_terms(const AnyModel& model, const LatentLayout& layout);

}  // namespace lindley::detail

#ifndef LINDLEY_PRECOMPILED
#include "lindley/detail/engine/effect_terms.ipp"
#endif
