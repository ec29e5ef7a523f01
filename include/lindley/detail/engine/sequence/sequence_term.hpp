// The data term of a response whose curve has states, with a sequence in each lane.
//
// With h_t the values that the parameters give at trial t, the states and the log likelihood are
//
//     s_1 = start(h_1),    s_(t+1) = F(s_t, h_t),    l = sum_t l_t(curve(s_t, h_t)).
//
// The states come first, for all trials. The curve and the likelihood then take all cells at once, and one
// pass back through the updates completes the derivatives.
#pragma once

#include "lindley/detail/engine/cells/response_rows.hpp"
#include "lindley/detail/engine/data_term.hpp"

namespace lindley::detail {

LINDLEY_INLINE DataTerm sequence_term(const AnyModel& model, const ResponseRows& rows,
                                      const LatentLayout& layout);

}  // namespace lindley::detail

#ifndef LINDLEY_PRECOMPILED
#include "lindley/detail/engine/sequence/sequence_term.ipp"
#endif
