// Draws as CSV for R's posterior package, and as JSON.
#pragma once

#include <ostream>
#include <string>
#include <vector>

#include "lindley/draws/draws.hpp"
#include "lindley/model/model.hpp"

namespace lindley {

struct DrawsExportOptions {
  std::vector<std::string> variables{};  // all, if none is named
};

// A draws_df: a column for each variable, then .chain, .iteration and .draw. It has no room for warnings.
LINDLEY_INLINE void write_draws_csv(std::ostream& stream, const Draws& draws,
                                    const DrawsExportOptions& options = {});

// An object with "chains", "draws" (of each), "warnings", and "variables": for each name, a list of chains.
LINDLEY_INLINE void write_draws_json(std::ostream& stream, const Draws& draws,
                                     const DrawsExportOptions& options = {});

// The names of all but the group effects.
LINDLEY_INLINE std::vector<std::string> population_variables(const AnyModel& model);

}  // namespace lindley

#ifndef LINDLEY_PRECOMPILED
#include "lindley/io/draws_export.ipp"
#endif
