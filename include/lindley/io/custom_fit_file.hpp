// Saves the fit of a user's own model. A file holds the draws and the sampler's records, but no code.
#pragma once

#include <filesystem>

#include "lindley/io/binary_file.hpp"
#include "lindley/sampler/custom_model.hpp"

namespace lindley {

LINDLEY_INLINE void save_fit(const CustomFit& fit, const std::filesystem::path& path);

// With its draws, kept quantities and checks.
LINDLEY_INLINE CustomFit load_custom_fit(const std::filesystem::path& path, int threads = 0);
// With its model too, which `loo` and `marginal_likelihood` need. Another model, or other data, is an Error.
LINDLEY_INLINE CustomFit load_custom_fit(const std::filesystem::path& path, const CustomModel& model,
                                         int threads = 0);

// It reads only the beginning.
LINDLEY_INLINE bool is_custom_fit_file(const std::filesystem::path& path);

}  // namespace lindley

#ifndef LINDLEY_PRECOMPILED
#include "lindley/io/custom_fit_file.ipp"
#endif
