// Opens files for reading, and writes them so that a failure leaves what was there before.
#pragma once

#include <filesystem>
#include <fstream>
#include <functional>
#include <ostream>
#include <string_view>

#include "lindley/core/error.hpp"

namespace lindley {

// The system refused a write: a full disk, say, or a folder that is missing or read-only.
class WriteError : public Error {
 public:
  using Error::Error;
};

// The file appears whole or not at all, even if `write` throws or the process is killed. A device or a pipe
// is written directly.
LINDLEY_INLINE void write_file(const std::filesystem::path& path,
                               const std::function<void(std::ostream&)>& write);
LINDLEY_INLINE void write_file(const std::filesystem::path& path, std::string_view text);

// Throws now the WriteError that would otherwise come after long work. It changes nothing.
LINDLEY_INLINE void check_writable(const std::filesystem::path& path);

// Whether two paths lead to one file, which need not exist yet.
LINDLEY_INLINE bool is_same_file(const std::filesystem::path& first, const std::filesystem::path& second);

namespace detail {

LINDLEY_INLINE std::ifstream open_for_reading(const std::filesystem::path& path);

}  // namespace detail
}  // namespace lindley

#ifndef LINDLEY_PRECOMPILED
#include "lindley/core/files.ipp"
#endif
