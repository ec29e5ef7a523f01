// All that the library asks of the operating system. posix.ipp and windows.ipp each answer it.
#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <system_error>

#include "lindley/core/config.hpp"

namespace lindley::detail {

// The cores and the bytes of memory that this process may use.
LINDLEY_INLINE int usable_cores();
LINDLEY_INLINE double usable_memory();

struct Decoded {
  std::string text;  // UTF-8, as far as the bytes were in the encoding
  bool is_whole = false;
};

// Nothing if the system knows no such encoding.
LINDLEY_INLINE std::optional<Decoded> decode(std::string_view bytes, const std::string& encoding);

// Whether the system's usual disks take a.fit and A.fit for one name.
LINDLEY_INLINE bool names_ignore_case();

// The absolute path to which this one leads. The file need not exist.
LINDLEY_INLINE std::filesystem::path resolved_path(const std::filesystem::path& path, std::error_code& error);

// Whether the path names something that must not be replaced by a file, such as /dev/null.
LINDLEY_INLINE bool is_device_or_pipe(const std::filesystem::path& path);

// The descriptor of this process to which a path such as /dev/stdout leads, or -1. Behind it there may be an
// ordinary file, such as a log, whose earlier lines must stay.
LINDLEY_INLINE int open_stream_at(std::filesystem::path path);

// Tells a file from any other, and from one that has replaced it.
using FileIdentity = std::array<std::uint64_t, 3>;
LINDLEY_INLINE std::optional<FileIdentity> identity_of(const std::filesystem::path& path);
LINDLEY_INLINE std::optional<FileIdentity> identity_of(int descriptor);

enum class Opening { existing, new_file, appending };

// These return a descriptor for writing, which no child process inherits, or -1 and set errno.
LINDLEY_INLINE int open_file(const std::filesystem::path& path, Opening opening);
LINDLEY_INLINE int open_unnamed_file(const std::filesystem::path& folder);  // only Linux can
LINDLEY_INLINE int duplicate_descriptor(int descriptor);
// Its lock stands for the file's, and lets the file be replaced.
LINDLEY_INLINE int open_for_claim(const std::filesystem::path& path);

// Locks until the descriptor is closed, and lets others read. False only if another holds the lock: some
// clusters' file systems have none, which is no reason to refuse them.
LINDLEY_INLINE bool try_lock_file(int descriptor);

// These return 0, or the errno.
LINDLEY_INLINE int write_access(const std::filesystem::path& path);
LINDLEY_INLINE int write_whole(int descriptor, std::string_view bytes);
LINDLEY_INLINE int truncate_file(int descriptor, std::int64_t size);
LINDLEY_INLINE int sync_to_disk(int descriptor);
LINDLEY_INLINE int close_file(int descriptor);
LINDLEY_INLINE int name_file(int unnamed, const std::filesystem::path& name);
LINDLEY_INLINE int replace_file(const std::filesystem::path& from, const std::filesystem::path& to);
// Makes the file's name last through a power cut.
LINDLEY_INLINE int sync_folder_of(const std::filesystem::path& file);

}  // namespace lindley::detail

#ifndef LINDLEY_PRECOMPILED
#include "lindley/detail/system/posix.ipp"
#include "lindley/detail/system/windows.ipp"
#endif
