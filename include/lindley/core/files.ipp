#pragma once

#include "lindley/core/files.hpp"

#include <array>
#include <cerrno>
#include <locale>
#include <streambuf>
#include <system_error>
#include <utility>

#include "lindley/detail/text/text.hpp"

namespace lindley {
namespace detail {

[[noreturn]] inline void refuse_write(const std::filesystem::path& path, int error) {
  throw WriteError("cannot write " + path.string() + ": " + std::generic_category().message(error));
}

inline bool is_written_directly(const std::filesystem::path& path) {
  return open_stream_at(path) >= 0 || is_device_or_pipe(path);
}

// A temporary file beside its destination. On Linux it has no name until it is complete, so that even a
// kill leaves nothing behind.
class PendingFile {
 public:
  explicit PendingFile(const std::filesystem::path& path) : shown_(path) {
    if (path.empty()) throw WriteError("the path of the file to write is empty");
    std::error_code error;
    destination_ = resolved_path(path, error);
    if (error) refuse_write(shown_, error.default_error_condition().value());
    if (!path.has_filename() || std::filesystem::is_directory(destination_, error))
      refuse_write(shown_, EISDIR);
    if (const int denied = write_access(destination_); denied != 0 && denied != ENOENT)
      refuse_write(shown_, denied);
    descriptor_ = open_unnamed_file(destination_.parent_path());
    if (descriptor_ >= 0) return;
    take_name([&](const std::filesystem::path& name) {
      descriptor_ = open_file(name, Opening::new_file);
      return descriptor_ >= 0 ? 0 : errno;
    });
  }
  ~PendingFile() {
    if (descriptor_ >= 0) close_file(descriptor_);
    std::error_code ignored;
    if (!name_.empty()) std::filesystem::remove(name_, ignored);
  }
  PendingFile(const PendingFile&) = delete;
  PendingFile& operator=(const PendingFile&) = delete;

  [[nodiscard]] int descriptor() const { return descriptor_; }

  void commit() {
    // Otherwise a power cut could keep the new name and lose its contents.
    if (const int error = sync_to_disk(descriptor_)) refuse_write(shown_, error);
    take_name([&](const std::filesystem::path& name) { return name_file(descriptor_, name); });
    if (const int error = close_file(std::exchange(descriptor_, -1))) refuse_write(shown_, error);
    std::error_code absent;
    const auto earlier = std::filesystem::status(destination_, absent);
    if (!absent) std::filesystem::permissions(name_, earlier.permissions(), absent);
    if (const int error = replace_file(name_, destination_)) refuse_write(shown_, error);
    name_.clear();
    if (const int error = sync_folder_of(destination_)) refuse_write(shown_, error);
  }

 private:
  // Unless it has one. `create` returns 0, or the errno.
  void take_name(const std::function<int(const std::filesystem::path&)>& create) {
    for (int number = 0; name_.empty(); ++number) {
      const auto name = destination_.parent_path() / (".lindley-" + std::to_string(number) + ".partial");
      const int error = create(name);
      if (error != 0 && error != EEXIST) refuse_write(shown_, error);
      if (error == 0) name_ = name;
    }
  }

  std::filesystem::path shown_, destination_, name_;
  int descriptor_ = -1;
};

class DescriptorBuffer : public std::streambuf {
 public:
  DescriptorBuffer(int descriptor, const std::filesystem::path& shown)
      : descriptor_(descriptor), shown_(shown) {
    setp(room_.data(), room_.data() + room_.size());
  }

 protected:
  int sync() override {
    send({pbase(), pptr()});
    setp(pbase(), epptr());
    return 0;
  }
  int_type overflow(int_type c) override {
    sync();
    return c == traits_type::eof() ? 0 : sputc(traits_type::to_char_type(c));
  }
  std::streamsize xsputn(const char* bytes, std::streamsize count) override {
    if (count < std::ssize(room_)) return std::streambuf::xsputn(bytes, count);
    sync();
    send({bytes, bytes + count});
    return count;
  }

 private:
  void send(std::string_view bytes) const {
    if (const int error = write_whole(descriptor_, bytes)) refuse_write(shown_, error);
  }

  int descriptor_;
  const std::filesystem::path& shown_;
  std::array<char, 1U << 15U> room_{};
};

inline void write_to_descriptor(int descriptor, const std::filesystem::path& shown,
                                const std::function<void(std::ostream&)>& write) {
  DescriptorBuffer buffer(descriptor, shown);
  std::ostream stream(&buffer);
  stream.imbue(std::locale::classic());
  stream.exceptions(std::ios::badbit | std::ios::failbit);  // so that the buffer's errors pass through
  write(stream);
  stream.flush();
}

inline void write_directly(const std::filesystem::path& path,
                           const std::function<void(std::ostream&)>& write) {
  const int stream = open_stream_at(path);
  const int descriptor = stream >= 0 ? duplicate_descriptor(stream) : open_file(path, Opening::existing);
  if (descriptor < 0) refuse_write(path, errno);
  try {
    write_to_descriptor(descriptor, path, write);
  } catch (...) {
    close_file(descriptor);
    throw;
  }
  if (const int error = close_file(descriptor)) refuse_write(path, error);
}

LINDLEY_INLINE std::string bytes_at_stake(const std::filesystem::path& path, std::size_t count) {
  std::error_code absent;
  if (is_written_directly(path) || !std::filesystem::is_regular_file(path, absent)) return "";
  std::string bytes(count, '\0');
  bytes.resize(open_for_reading(path).read(bytes.data(), std::ssize(bytes)).gcount());
  return bytes;
}

LINDLEY_INLINE std::string extension_of(std::string_view path) {
  return lower_case(utf8_path(path).extension().string());
}

LINDLEY_INLINE std::ifstream open_for_reading(const std::filesystem::path& path) {
  std::ifstream stream(path, std::ios::binary);
  const int refusal = stream ? 0 : errno;
  std::error_code unknown;
  const int error = std::filesystem::is_directory(path, unknown) ? EISDIR : refusal;
  if (error != 0) throw Error("cannot read " + path.string() + ": " + std::generic_category().message(error));
  return stream;
}

}  // namespace detail

LINDLEY_INLINE std::filesystem::path utf8_path(std::string_view text) try {
  return std::u8string(text.begin(), text.end());
} catch (const std::filesystem::filesystem_error&) {
  throw Error("the path " + detail::in_quotes(text) + " is not UTF-8");
}

LINDLEY_INLINE void write_file(const std::filesystem::path& path,
                               const std::function<void(std::ostream&)>& write) {
  if (detail::is_written_directly(path)) return detail::write_directly(path, write);
  detail::PendingFile pending(path);
  detail::write_to_descriptor(pending.descriptor(), path, write);
  pending.commit();
}

LINDLEY_INLINE void write_file(const std::filesystem::path& path, std::string_view text) {
  write_file(path, [text](std::ostream& stream) { stream << text; });
}

LINDLEY_INLINE void check_writable(const std::filesystem::path& path) {
  if (!detail::is_written_directly(path)) const detail::PendingFile trial(path);
}

LINDLEY_INLINE bool is_same_file(const std::filesystem::path& first, const std::filesystem::path& second) {
  std::error_code error;
  if (std::filesystem::equivalent(first, second, error)) return true;
  const auto resolved = [&](const std::filesystem::path& path) {
    const std::string full = detail::resolved_path(path, error).generic_string();
    return detail::names_ignore_case() ? detail::lower_case(full) : full;
  };
  return resolved(first) == resolved(second) && !error;
}

LINDLEY_INLINE FileClaim::FileClaim(std::filesystem::path path) : path_(std::move(path)) {
  if (detail::is_written_directly(path_)) return;
  claimed_ = detail::identity_of(path_);
  descriptor_ = detail::open_for_claim(path_);
  // Where the file system has no locks, `check_unchanged` still refuses the later run.
  if (descriptor_ < 0 || detail::try_lock_file(descriptor_)) return;
  detail::close_file(descriptor_);
  throw WriteError("another run is changing " + path_.string() + "; wait until it ends");
}

LINDLEY_INLINE FileClaim::~FileClaim() {
  if (descriptor_ >= 0) detail::close_file(descriptor_);
}

LINDLEY_INLINE void FileClaim::check_unchanged() const {
  if (detail::is_written_directly(path_)) return;
  if (const auto now = detail::identity_of(path_); !now || now == claimed_) return;
  throw WriteError("another run has written " + path_.string() + " in the meantime, and it is left as it is");
}

}  // namespace lindley
