// The data term of one response whose rows are independent given their predictors.
//
// With the inputs x_r = D_r latent of each run r, and the family's log density f of each of its cells c,
//
//     l = sum_r (constant_r + sum_c f(c | x_r)),    dl / dlatent = sum_r D_r' sum_c df(c | x_r) / dx_r.
#pragma once

#include <functional>
#include <memory>

#include "lindley/detail/engine/cells/block_scorer.hpp"
#include "lindley/detail/engine/data_term.hpp"

namespace lindley::detail {

LINDLEY_INLINE DataTerm response_term(Cells cells);

// The same sum, where something else scores the blocks.
LINDLEY_INLINE DataTerm term_of_blocks(std::shared_ptr<const Cells> cells,
                                       std::function<std::unique_ptr<BlockScorer>()> scorer);

}  // namespace lindley::detail

#ifndef LINDLEY_PRECOMPILED
#include "lindley/detail/engine/cells/response_term.ipp"
#endif
