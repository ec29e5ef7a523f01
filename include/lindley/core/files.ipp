#pragma once

#include "lindley/core/files.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <locale>
#include <string>
#include <system_error>

namespace lindley {
namespace detail {

[[noreturn]] inline void refuse_write(const std::filesystem::path& path, int error) {
  throw WriteError("cannot write " + path.string() + ": " + std::generic_category().message(error));
}

// Whether the path names something that must not be replaced by a file, such as /dev/null.
inline bool is_device_or_pipe(const std::filesystem::path& path) {
  std::error_code ignored;
  return std::filesystem::is_other(path, ignored);
}

// A temporary file beside its destination. On Linux it has no name until it is complete, so that even a
// kill leaves nothing behind.
class PendingFile {
 public:
  explicit PendingFile(const std::filesystem::path& path) : shown_(path) {
    if (path.empty()) throw WriteError("the path of the file to write is empty");
    std::error_code error;
    destination_ = std::filesystem::weakly_canonical(std::filesystem::absolute(path), error);
    if (error) refuse_write(shown_, error.value());
    if (!path.has_filename() || std::filesystem::is_directory(destination_, error))
      refuse_write(shown_, EISDIR);
    if (::access(destination_.c_str(), W_OK) != 0 && errno != ENOENT) refuse_write(shown_, errno);
#ifdef O_TMPFILE
    if (::access("/proc/self/fd", X_OK) == 0) {
      descriptor_ = ::open(destination_.parent_path().c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, 0666);
    }
#endif
    if (descriptor_ >= 0) return;
    take_name([&](const char* name) {
      descriptor_ = ::open(name, O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, 0666);
      return descriptor_ >= 0;
    });
  }
  ~PendingFile() {
    ::close(descriptor_);
    if (!name_.empty()) ::unlink(name_.c_str());
  }
  PendingFile(const PendingFile&) = delete;
  PendingFile& operator=(const PendingFile&) = delete;

  [[nodiscard]] std::string path() const {
    return name_.empty() ? "/proc/self/fd/" + std::to_string(descriptor_) : name_;
  }

  void commit() {
    // Otherwise a power cut could keep the new name and lose its contents. Some file systems cannot sync.
    if (::fsync(descriptor_) != 0 && errno != EINVAL) refuse_write(shown_, errno);
    if (name_.empty()) {
      take_name([unnamed = path()](const char* name) {
        return ::linkat(AT_FDCWD, unnamed.c_str(), AT_FDCWD, name, AT_SYMLINK_FOLLOW) == 0;
      });
    }
    std::error_code absent;
    const auto earlier = std::filesystem::status(destination_, absent);
    if (!absent) std::filesystem::permissions(name_, earlier.permissions(), absent);
    if (std::rename(name_.c_str(), destination_.c_str()) != 0) refuse_write(shown_, errno);
    name_.clear();
  }

 private:
  void take_name(const std::function<bool(const char*)>& create) {
    for (int number = 0; name_.empty(); ++number) {
      const std::string name =
          destination_.parent_path() / (".lindley-" + std::to_string(number) + ".partial");
      if (create(name.c_str())) {
        name_ = name;
      } else if (errno != EEXIST) {
        refuse_write(shown_, errno);
      }
    }
  }

  std::filesystem::path shown_, destination_;
  std::string name_;
  int descriptor_ = -1;
};

inline void write_through_stream(const std::string& opened, const std::filesystem::path& shown,
                                 const std::function<void(std::ostream&)>& write) {
  std::ofstream stream;
  stream.imbue(std::locale::classic());
  stream.exceptions(std::ios::badbit | std::ios::failbit);
  try {
    // Appending, because some file systems flush a truncated file to the disk when it is closed.
    stream.open(opened, std::ios::binary | std::ios::app);
    write(stream);
    stream.close();
  } catch (const std::ios::failure&) {
    refuse_write(shown, errno);
  }
}

LINDLEY_INLINE std::ifstream open_for_reading(const std::filesystem::path& path) {
  std::ifstream stream(path, std::ios::binary);
  const int error = !stream ? errno : (std::filesystem::is_directory(path) ? EISDIR : 0);
  if (error != 0) throw Error("cannot read " + path.string() + ": " + std::generic_category().message(error));
  return stream;
}

}  // namespace detail

LINDLEY_INLINE void write_file(const std::filesystem::path& path,
                               const std::function<void(std::ostream&)>& write) {
  if (detail::is_device_or_pipe(path)) return detail::write_through_stream(path, path, write);
  detail::PendingFile pending(path);
  detail::write_through_stream(pending.path(), path, write);
  pending.commit();
}

LINDLEY_INLINE void write_file(const std::filesystem::path& path, std::string_view text) {
  write_file(path, [text](std::ostream& stream) { stream << text; });
}

LINDLEY_INLINE void check_writable(const std::filesystem::path& path) {
  if (!detail::is_device_or_pipe(path)) const detail::PendingFile trial(path);
}

LINDLEY_INLINE bool is_same_file(const std::filesystem::path& first, const std::filesystem::path& second) {
  std::error_code error;
  if (std::filesystem::equivalent(first, second, error)) return true;
  const auto resolved = [&](const std::filesystem::path& path) {
    return std::filesystem::weakly_canonical(std::filesystem::absolute(path, error), error);
  };
  return resolved(first) == resolved(second) && !error;
}

}  // namespace lindley
