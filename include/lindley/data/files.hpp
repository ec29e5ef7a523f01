// Reads whole files, and their bytes as UTF-8.
#pragma once

#include <filesystem>
#include <string>

#include "lindley/core/config.hpp"

namespace lindley::detail {

LINDLEY_INLINE std::string read_whole_file(const std::filesystem::path& path, Index max_bytes);

// Without any byte-order mark. An Error names the line of `source` that is not in this encoding.
LINDLEY_INLINE std::string decoded_as_utf8(std::string bytes, const std::string& encoding,
                                           const std::string& source);

}  // namespace lindley::detail

#ifndef LINDLEY_PRECOMPILED
#include "lindley/data/files.ipp"
#endif
