// Checks that a user's family adds up to one, without which its evidence is off by a constant for each row.
#pragma once

#include <vector>

#include "lindley/model/model.hpp"

namespace lindley::detail {

// The measures under which the family of one response is a distribution; an Error if there is none. There are
// two where a user's family declares neither, and is so wide that its sum and its integral agree.
LINDLEY_INLINE std::vector<BaseMeasure> normalising_measures(const AnyModel& model);

}  // namespace lindley::detail

#ifndef LINDLEY_PRECOMPILED
#include "lindley/detail/evidence/normalisation.ipp"
#endif
