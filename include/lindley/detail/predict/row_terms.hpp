// What the family reads of a row besides its predictors, where new rows may not have it.
#pragma once

#include <string>
#include <vector>

#include "lindley/formula/design.hpp"

namespace lindley::detail {

// Those of vreal() and thres(gr = ), and those that the family reads by name.
LINDLEY_INLINE std::vector<std::string> columns_of_family(const Design& design);

LINDLEY_INLINE std::vector<std::string> columns_of_bounds(const Design& design);

// Whether it is the design's own response, as in `x | mi()`.
inline bool is_latent_response(const LatentVariable& latent) { return latent.uses.back().multiplier < 0; }

// The fitted rows whose response is missing, and has a stand-in.
LINDLEY_INLINE std::vector<Index> missing_response_rows(const Design& design);

// A bound that all fitted rows share holds for rows that state none.
LINDLEY_INLINE void supply_common_bounds(const Design& design, const Table& table, DesignRows& rows);

// Says what the table's lack of a column means for its predictions. An Error if it leaves them undefined.
LINDLEY_INLINE std::vector<std::string> notes_on_lacking_terms(const Design& design, const Table& table,
                                                               bool of_observations);

}  // namespace lindley::detail

#ifndef LINDLEY_PRECOMPILED
#include "lindley/detail/predict/row_terms.ipp"
#endif
