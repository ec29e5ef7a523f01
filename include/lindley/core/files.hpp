// Opens files for reading, and writes them so that a failure leaves what was there before.
#pragma once

#include <filesystem>
#include <fstream>
#include <functional>
#include <optional>
#include <ostream>
#include <string>
#include <string_view>

#include "lindley/core/error.hpp"
#include "lindley/detail/system/platform.hpp"

namespace lindley {

// The system refused a write: a full disk, say, or a folder that is missing or read-only.
class WriteError : public Error {
 public:
  using Error::Error;
};

// The path that a text in UTF-8 spells. On Windows, a path made straight from a std::string may take it for
// another encoding.
LINDLEY_INLINE std::filesystem::path utf8_path(std::string_view text);

// The file appears whole or not at all, even if `write` throws or the process is killed. A device, a pipe
// or an open stream such as /dev/stdout is written directly.
LINDLEY_INLINE void write_file(const std::filesystem::path& path,
                               const std::function<void(std::ostream&)>& write);
LINDLEY_INLINE void write_file(const std::filesystem::path& path, std::string_view text);

// Throws now the WriteError that would otherwise come after long work. It changes nothing.
LINDLEY_INLINE void check_writable(const std::filesystem::path& path);

// Whether two paths lead to one file, which need not exist yet.
LINDLEY_INLINE bool is_same_file(const std::filesystem::path& first, const std::filesystem::path& second);

// Keeps other runs from claiming a file that is read, changed and then replaced.
class FileClaim {
 public:
  // Throws WriteError if another run holds it.
  LINDLEY_INLINE explicit FileClaim(std::filesystem::path path);
  LINDLEY_INLINE ~FileClaim();
  FileClaim(const FileClaim&) = delete;
  FileClaim& operator=(const FileClaim&) = delete;

  // Throws WriteError if the path has been given another file since, which a replacement would lose.
  LINDLEY_INLINE void check_unchanged() const;

 private:
  std::filesystem::path path_;
  int descriptor_ = -1;
  std::optional<detail::FileIdentity> claimed_;
};

namespace detail {

LINDLEY_INLINE std::string extension_of(std::string_view path);  // in lower case, with its dot

LINDLEY_INLINE std::ifstream open_for_reading(const std::filesystem::path& path);

// What `write_file` would replace at this path, up to `count` bytes of it.
LINDLEY_INLINE std::string bytes_at_stake(const std::filesystem::path& path, std::size_t count);

}  // namespace detail
}  // namespace lindley

#ifndef LINDLEY_PRECOMPILED
#include "lindley/core/files.ipp"
#endif
