// A JSON value that knows where it was written, so that a complaint about it can name the place.
#pragma once

#include <concepts>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "lindley/core/error.hpp"

namespace lindley {

struct JsonValue {
  enum class Kind { null, flag, number, text, list, object };

  Kind kind = Kind::null;
  std::string spelling{};          // a text's contents, a number's digits, or true or false
  std::vector<JsonValue> items{};  // of a list or an object, in their order
  std::string key{};               // in the object that holds it
  std::string place{};             // `analysis.json, line 7, "class"`

  LINDLEY_INLINE static JsonValue flag(bool value);
  LINDLEY_INLINE static JsonValue number(double value);  // null unless it is finite
  LINDLEY_INLINE static JsonValue text(std::string value);
  static JsonValue list() { return {.kind = Kind::list}; }
  static JsonValue object() { return {.kind = Kind::object}; }
  template <std::integral Whole>
  static JsonValue whole(Whole value) {
    return {.kind = Kind::number, .spelling = std::to_string(value)};
  }
  LINDLEY_INLINE static JsonValue texts(const std::vector<std::string>& values);
  LINDLEY_INLINE static JsonValue numbers(const std::vector<double>& values);
  LINDLEY_INLINE void add(std::string name, JsonValue value);  // to an object

  // Each of these throws an Error that names the place if the value is of another kind.
  [[nodiscard]] LINDLEY_INLINE bool as_flag() const;
  [[nodiscard]] LINDLEY_INLINE double as_number() const;
  [[nodiscard]] LINDLEY_INLINE int as_int() const;
  [[nodiscard]] LINDLEY_INLINE std::uint64_t as_seed() const;
  [[nodiscard]] LINDLEY_INLINE std::string as_text() const;
  [[nodiscard]] LINDLEY_INLINE std::string as_label() const;  // a text, or a number as it is spelt
  [[nodiscard]] LINDLEY_INLINE const std::vector<JsonValue>& as_list() const;
  [[nodiscard]] LINDLEY_INLINE std::vector<JsonValue> as_one_or_list() const;
  [[nodiscard]] LINDLEY_INLINE std::vector<std::string> as_texts() const;  // one, or a list
  [[nodiscard]] LINDLEY_INLINE std::vector<double> as_numbers() const;
  [[nodiscard]] LINDLEY_INLINE const std::vector<JsonValue>& as_object() const;

  // For an object. A member that is null counts as absent.
  LINDLEY_INLINE void allow_keys(const std::vector<std::string>& keys) const;
  [[nodiscard]] LINDLEY_INLINE const JsonValue* find(std::string_view name) const;
  [[nodiscard]] LINDLEY_INLINE const JsonValue& at(std::string_view name) const;

  [[noreturn]] LINDLEY_INLINE void refuse(const std::string& complaint) const;
  // Puts this place before the message of an Error from `work`.
  template <std::invocable Work>
  auto blame(const Work& work) const {
    try {
      return work();
    } catch (const Error& error) {
      refuse(error.what());
    }
  }

  // Places don't count.
  LINDLEY_INLINE bool operator==(const JsonValue& other) const;
};

inline constexpr std::size_t most_json_bytes = 1 << 22;
inline constexpr std::size_t deepest_json = 32;

// `source` starts each place. Comments and a byte-order mark are skipped; a repeated key is an error.
LINDLEY_INLINE JsonValue parse_json(std::string_view text, const std::string& source);

// Indented, with a final newline. Bytes that are not UTF-8 become U+FFFD.
LINDLEY_INLINE std::string to_json_text(const JsonValue& value);

namespace detail {

LINDLEY_INLINE std::string json_string(const std::string& text);
// As it is written inside `depth` lists or objects.
LINDLEY_INLINE void append_json(std::string& out, const JsonValue& value, std::size_t depth);

}  // namespace detail
}  // namespace lindley

#ifndef LINDLEY_PRECOMPILED
#include "lindley/io/json_value.ipp"
#endif
