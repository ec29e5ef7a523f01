// The likelihood of a model with several responses: their parameters together, and any residual correlations.
//
// With d_k = (y_k - mu_k) / sigma_k, the n rows of a cell have S = sum d d'. With R the correlations of the
// responses that these rows have, and Q its inverse,
//
//     l = -n sum_k log sigma_k - n log|R| / 2 - tr(Q S) / 2 + constant,
//     dl / dmu_k = n (Q mean d)_k / sigma_k,    dl / dlog sigma_k = (Q S)_kk - n,    dl / dR_jk = (Q S Q - n
//     Q)_jk.
#pragma once

#include <memory>
#include <span>

#include "lindley/family/likelihood.hpp"
#include "lindley/formula/design.hpp"

namespace lindley::detail {

// Only with residual correlations can it be evaluated, and then only for its density. A row's `columns` are
// then its responses, with NaN for those that it lacks.
LINDLEY_INLINE std::shared_ptr<const Likelihood> likelihood_of_responses(
    const Design& design, std::span<const Likelihood* const> responses);

}  // namespace lindley::detail

#ifndef LINDLEY_PRECOMPILED
#include "lindley/detail/engine/several_responses.ipp"
#endif
