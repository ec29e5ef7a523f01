// The envelope of a fit file, and the encoding of the values in it.
//
// A list or a text follows its length. A record is a series of fields, each a tag, a length in bytes and a
// value, and ends with an empty tag. Fields may come in any order. One that is absent keeps the default of
// its member, and empty or unset ones are not written. A reader skips an unknown field if its tag ends in
// "?", and otherwise refuses the file, since its answers might be wrong.
#pragma once

#include <bit>
#include <concepts>
#include <cstdint>
#include <filesystem>
#include <fstream>
#include <functional>
#include <map>
#include <optional>
#include <ostream>
#include <string>
#include <string_view>
#include <vector>

#include "lindley/core/error.hpp"
#include "lindley/core/matrix.hpp"
#include "lindley/detail/stored/checksum.hpp"

namespace lindley {

// The file began as a fit file, but is truncated or corrupted.
class DamagedFile : public Error {
 public:
  using Error::Error;
};

inline constexpr std::uint64_t fit_format_version = 2;

// Whether the file begins as a fit file or a checkpoint does.
LINDLEY_INLINE bool is_fit_file(const std::filesystem::path& path);
LINDLEY_INLINE bool is_checkpoint_file(const std::filesystem::path& path);

namespace detail {

static_assert(std::endian::native == std::endian::little && sizeof(int) == 4 && sizeof(Index) == 8,
              "fit files hold numbers as they lie in a little-endian, 64-bit machine's memory");

template <class Value>
concept StoredRaw = std::is_arithmetic_v<Value> && !std::same_as<Value, bool>;

// Writer and reader take the same lists. A record's type brings a function `fields(archive, value)` that
// calls `field` for each member, and any other type brings `store(archive, value)`.
class BinaryWriter {
 public:
  LINDLEY_INLINE explicit BinaryWriter(std::ostream& stream);

  template <std::movable... Parts>
  void operator()(const Parts&... parts) {
    (put(parts), ...);
  }
  template <std::movable Value>
  void field(const std::string& tag, const Value& value) {
    if constexpr (requires { value.empty(); }) {
      if (value.empty()) return;
    }
    if constexpr (requires { *value; }) {
      if (value) field(tag, *value);
    } else {
      BinaryWriter counter;
      if (stream_ != nullptr) counter.put(value);
      (*this)(tag, counter.counted_, value);
    }
  }
  template <std::invocable Fields>
  void record(const Fields& list) {
    list();
    put(std::string());
  }
  LINDLEY_INLINE void finish();

 private:
  BinaryWriter() = default;  // only counts bytes

  LINDLEY_INLINE void put_bytes(const void* data, std::size_t size);
  LINDLEY_INLINE void put(const std::string& text);
  LINDLEY_INLINE void put(const Matrix& matrix);

  template <std::movable Value>
  void put(const Value& value) {
    if constexpr (std::is_arithmetic_v<Value>) {
      put_bytes(&value, sizeof value);
    } else if constexpr (requires { fields(*this, value); }) {
      record([&] { fields(*this, value); });
    } else {
      store(*this, value);
    }
  }
  template <std::movable Value>
  void put(const std::vector<Value>& values) {
    put(values.size());
    if constexpr (StoredRaw<Value>) {
      put_bytes(values.data(), values.size() * sizeof(Value));
    } else {
      for (const Value& value : values) put(value);
    }
  }
  void put(const std::pair<std::string, std::string>& texts) { (*this)(texts.first, texts.second); }
  template <std::movable Value>
  void put(const std::map<std::string, Value>& entries) {
    put(entries.size());
    for (const auto& [key, value] : entries) (*this)(key, value);
  }

  std::ostream* stream_ = nullptr;
  std::uint64_t counted_ = 0;
  Checksum checksum_;
};

// No list is given room before the bytes that must fill it are known to be there.
class BinaryReader {
 public:
  // Checks the signature, the version, the length and the checksum.
  LINDLEY_INLINE explicit BinaryReader(const std::filesystem::path& path);

  template <std::movable... Parts>
  void operator()(Parts&... parts) {
    (get(parts), ...);
  }
  template <std::movable Value>
  Value next() {
    Value value{};
    get(value);
    return value;
  }
  template <std::movable Value>
  void field(std::string_view tag, Value& value) {
    if (tag != tag_) return;
    tag_.clear();
    get(value);
  }
  // Goes through the list once for each field in the file.
  LINDLEY_INLINE void record(const std::function<void()>& list);
  LINDLEY_INLINE std::size_t get_count(std::size_t least_bytes_each = 1);
  [[nodiscard]] std::uint64_t format() const { return format_; }
  [[nodiscard]] bool exhausted() const { return unread_ == 0; }
  LINDLEY_INLINE void require(bool sound) const;

 private:
  LINDLEY_INLINE void check_envelope();
  LINDLEY_INLINE void get_bytes(void* data, std::size_t size);
  LINDLEY_INLINE void get(bool& flag);
  LINDLEY_INLINE void get(std::string& text);
  LINDLEY_INLINE void get(Matrix& matrix);

  template <std::movable Value>
  void get(Value& value) {
    if constexpr (StoredRaw<Value>) {
      get_bytes(&value, sizeof value);
    } else if constexpr (requires { fields(*this, value); }) {
      record([&] { fields(*this, value); });
    } else {
      store(*this, value);
    }
  }
  template <std::movable Value>
  void get(std::optional<Value>& value) {
    get(value.emplace());
  }
  template <std::movable Value>
  void get(std::vector<Value>& values) {
    values.clear();
    if constexpr (StoredRaw<Value>) {
      values.resize(get_count(sizeof(Value)));
      get_bytes(values.data(), values.size() * sizeof(Value));
    } else {
      for (std::size_t left = get_count(); left > 0; --left) get(values.emplace_back());
    }
  }
  void get(std::pair<std::string, std::string>& texts) { (*this)(texts.first, texts.second); }
  template <std::movable Value>
  void get(std::map<std::string, Value>& entries) {
    for (std::size_t left = get_count(); left > 0; --left) {
      get(entries[next<std::string>()]);
    }
  }

  std::string name_;
  std::ifstream stream_;
  std::uint64_t unread_ = 0;
  std::uint64_t format_ = 0;
  std::string tag_;  // of the field that comes next, until a member takes it
  int depth_ = 0;
};

}  // namespace detail
}  // namespace lindley

#ifndef LINDLEY_PRECOMPILED
#include "lindley/io/binary_file.ipp"
#endif
