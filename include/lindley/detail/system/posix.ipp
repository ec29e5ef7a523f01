#pragma once

#include "lindley/detail/system/platform.hpp"

#ifndef _WIN32

#include <fcntl.h>
#include <iconv.h>
#include <sched.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <charconv>
#include <cstdio>
#include <memory>
#include <system_error>
#include <thread>
#include <type_traits>

#include "lindley/detail/system/control_groups.hpp"

namespace lindley::detail {

inline int errno_unless_zero(int result) { return result == 0 ? 0 : errno; }

LINDLEY_INLINE int usable_cores() {
#ifdef __linux__
  // A cluster job owns only some of its node's cores.
  cpu_set_t allowed;
  if (sched_getaffinity(0, sizeof allowed, &allowed) == 0) return CPU_COUNT(&allowed);
#endif
  return std::max(1, static_cast<int>(std::thread::hardware_concurrency()));
}

LINDLEY_INLINE double usable_memory() {
  const auto pages = static_cast<double>(::sysconf(_SC_PHYS_PAGES));
  return std::min(pages > 0 ? pages * static_cast<double>(::sysconf(_SC_PAGESIZE)) : infinity,
                  control_group_memory());
}

LINDLEY_INLINE std::optional<Decoded> decode(std::string_view bytes, const std::string& encoding) {
  const auto opened = iconv_open("UTF-8", encoding.c_str());
  if (reinterpret_cast<std::intptr_t>(opened) == -1) return std::nullopt;
  const std::unique_ptr<std::remove_pointer_t<iconv_t>, int (*)(iconv_t)> converter(opened, iconv_close);
  std::string text;
  std::array<char, 1U << 15U> block{};
  char* input = const_cast<char*>(bytes.data());  // iconv only reads it
  std::size_t unread = bytes.size();
  for (bool stuck = false; unread > 0 && !stuck;) {
    char* output = block.data();
    std::size_t room = block.size();
    stuck = iconv(opened, &input, &unread, &output, &room) == static_cast<std::size_t>(-1) && errno != E2BIG;
    text.append(block.data(), output);
  }
  // Some converters hold a letter back, in case an accent follows.
  char* output = block.data();
  std::size_t room = block.size();
  iconv(opened, nullptr, nullptr, &output, &room);
  text.append(block.data(), output);
  return Decoded{std::move(text), unread == 0};
}

LINDLEY_INLINE bool names_ignore_case() {
#ifdef __APPLE__
  return true;
#else
  return false;
#endif
}

LINDLEY_INLINE std::filesystem::path resolved_path(const std::filesystem::path& path,
                                                   std::error_code& error) {
  const std::filesystem::path full = std::filesystem::absolute(path, error);
  return error ? full : std::filesystem::weakly_canonical(full, error);
}

LINDLEY_INLINE bool is_device_or_pipe(const std::filesystem::path& path) {
  std::error_code ignored;
  return std::filesystem::is_other(path, ignored);
}

LINDLEY_INLINE int open_stream_at(std::filesystem::path path) {
  constexpr int most_links = 8;
  std::error_code not_a_link, ignored;
  for (int link = 0; link < most_links && !not_a_link; ++link) {
    if (std::filesystem::equivalent(path.parent_path(), "/dev/fd", ignored)) {
      const std::string name = path.filename();
      int number = -1;
      std::from_chars(name.data(), name.data() + name.size(), number);
      return number;
    }
    path = path.parent_path() / std::filesystem::read_symlink(path, not_a_link);
  }
  return -1;
}

// A number is not given to another file while a claim holds this one open.
inline FileIdentity identity_in(const struct stat& status) {
  return {static_cast<std::uint64_t>(status.st_dev), status.st_ino};
}

LINDLEY_INLINE std::optional<FileIdentity> identity_of(const std::filesystem::path& path) {
  struct stat status {};
  return ::stat(path.c_str(), &status) == 0 ? std::optional(identity_in(status)) : std::nullopt;
}

LINDLEY_INLINE std::optional<FileIdentity> identity_of(int descriptor) {
  struct stat status {};
  return ::fstat(descriptor, &status) == 0 ? std::optional(identity_in(status)) : std::nullopt;
}

LINDLEY_INLINE int open_file(const std::filesystem::path& path, Opening opening) {
  constexpr std::array flags{O_WRONLY, O_WRONLY | O_CREAT | O_EXCL, O_RDWR | O_CREAT | O_APPEND};
  return ::open(path.c_str(), flags.at(static_cast<std::size_t>(opening)) | O_CLOEXEC, 0666);
}

LINDLEY_INLINE int open_unnamed_file([[maybe_unused]] const std::filesystem::path& folder) {
#ifdef O_TMPFILE
  if (::access("/proc/self/fd", X_OK) == 0)
    return ::open(folder.c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, 0666);
#endif
  errno = ENOTSUP;
  return -1;
}

LINDLEY_INLINE int duplicate_descriptor(int descriptor) { return ::fcntl(descriptor, F_DUPFD_CLOEXEC, 0); }

LINDLEY_INLINE int open_for_claim(const std::filesystem::path& path) {
  return ::open(path.c_str(), O_RDWR | O_CLOEXEC);
}

LINDLEY_INLINE bool try_lock_file(int descriptor) {
  return ::flock(descriptor, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK;
}

LINDLEY_INLINE int write_access(const std::filesystem::path& path) {
  return errno_unless_zero(::access(path.c_str(), W_OK));
}

LINDLEY_INLINE int write_whole(int descriptor, std::string_view bytes) {
  constexpr std::size_t most_at_once = 1U << 30U;  // macOS refuses 2 GB
  while (!bytes.empty()) {
    const auto written = ::write(descriptor, bytes.data(), std::min(bytes.size(), most_at_once));
    if (written < 0 && errno != EINTR) return errno;
    if (written > 0) bytes.remove_prefix(written);
  }
  return 0;
}

LINDLEY_INLINE int truncate_file(int descriptor, std::int64_t size) {
  return errno_unless_zero(::ftruncate(descriptor, size));
}

LINDLEY_INLINE int sync_to_disk(int descriptor) {
#ifdef F_FULLFSYNC
  // The fsync of macOS leaves the bytes in the disk's cache.
  if (::fcntl(descriptor, F_FULLFSYNC) == 0) return 0;
#endif
  return ::fsync(descriptor) == 0 || errno == EINVAL ? 0 : errno;  // some file systems cannot sync
}

LINDLEY_INLINE int close_file(int descriptor) { return errno_unless_zero(::close(descriptor)); }

LINDLEY_INLINE int name_file(int unnamed, const std::filesystem::path& name) {
  const std::string link = "/proc/self/fd/" + std::to_string(unnamed);
  return errno_unless_zero(::linkat(AT_FDCWD, link.c_str(), AT_FDCWD, name.c_str(), AT_SYMLINK_FOLLOW));
}

LINDLEY_INLINE int replace_file(const std::filesystem::path& from, const std::filesystem::path& to) {
  return errno_unless_zero(std::rename(from.c_str(), to.c_str()));
}

LINDLEY_INLINE int sync_folder_of(const std::filesystem::path& file) {
  const int folder = ::open((file.parent_path() / ".").c_str(), O_RDONLY | O_CLOEXEC);
  if (folder < 0) return errno == EACCES ? 0 : errno;  // a drop box can be written but not read
  const int error = sync_to_disk(folder);
  ::close(folder);
  return error;
}

}  // namespace lindley::detail

#endif
