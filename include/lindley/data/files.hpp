// Whole files in and out, and their bytes as UTF-8.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "lindley/core/config.hpp"

namespace lindley::detail {

LINDLEY_INLINE std::string read_whole_file(const std::filesystem::path& path, Index max_bytes);

// Writes beside the file and then renames, so that a failure leaves an earlier file whole.
LINDLEY_INLINE void write_whole_file(const std::filesystem::path& path, std::string_view bytes);

// Without any byte-order mark. An Error names the line of `source` that is not in this encoding.
LINDLEY_INLINE std::string decoded_as_utf8(std::string bytes, const std::string& encoding,
                                           const std::string& source);

}  // namespace lindley::detail

#ifndef LINDLEY_PRECOMPILED
#include "lindley/data/files.ipp"
#endif
