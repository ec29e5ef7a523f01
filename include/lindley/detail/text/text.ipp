#pragma once

#include "lindley/detail/text/text.hpp"

#include <array>
#include <boost/nowide/utf/utf.hpp>
#include <boost/spirit/home/support/char_encoding/unicode/query.hpp>
#include <charconv>
#include <cmath>
#include <iterator>

#include "lindley/detail/text/read_number.hpp"

namespace lindley::detail {

LINDLEY_INLINE std::string exact_text(double value) {
  std::array<char, 40> buffer{};
  // Whole numbers are often labels, which must not become 1e+05.
  const bool whole = std::abs(value) < 1e15 && value == std::floor(value);
  const auto written = whole ? std::to_chars(buffer.begin(), buffer.end(), value, std::chars_format::fixed)
                             : std::to_chars(buffer.begin(), buffer.end(), value);
  return {buffer.begin(), written.ptr};
}

LINDLEY_INLINE std::string rounded_text(double value, int digits) {
  std::array<char, 40> buffer{};
  const auto written = std::to_chars(buffer.begin(), buffer.end(), value, std::chars_format::general, digits);
  const std::string_view text(buffer.begin(), written.ptr);
  return exact_text(parse_number(text).value_or(value));
}

LINDLEY_INLINE double power_of_ten(double exponent) {
  constexpr double last_exact = 22;
  return exponent < 0 && exponent >= -last_exact ? 1 / std::pow(10.0, -exponent) : std::pow(10.0, exponent);
}

LINDLEY_INLINE std::optional<double> parse_number(std::string_view text) {
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  double value = 0;
  const auto [end, error] = read_number(text.data(), text.data() + text.size(), value);
  if (error != std::errc() || end != text.data() + text.size()) return std::nullopt;
  return value;
}

LINDLEY_INLINE std::string in_quotes(std::string_view text) { return '"' + std::string(text) + '"'; }

// By Unicode's table, which no system's locale can change. A byte that is not UTF-8 stays as it is.
inline std::string unicode_lower_case(std::string_view text) {
  using Utf8 = boost::nowide::utf::utf_traits<char>;
  std::string result;
  for (auto unread = text.begin(); unread != text.end();) {
    auto next = unread;
    const auto letter = Utf8::decode(next, text.end());
    if (boost::nowide::utf::is_valid_codepoint(letter)) {
      Utf8::encode(boost::spirit::ucd::to_lowercase(letter), std::back_inserter(result));
      unread = next;
    } else {
      result += *unread++;
    }
  }
  return result;
}

LINDLEY_INLINE std::string lower_case(std::string_view text) {
  std::string result(text);
  bool is_plain = true;
  for (char& c : result) {
    if (c >= 'A' && c <= 'Z') c = static_cast<char>(c - 'A' + 'a');
    is_plain &= static_cast<signed char>(c) >= 0;
  }
  if (!is_plain) result = unicode_lower_case(result);
  return result;
}

LINDLEY_INLINE std::string joined(std::span<const std::string> parts, std::string_view separator) {
  std::string result;
  for (std::size_t i = 0; i < parts.size(); ++i) {
    if (i > 0) result += separator;
    result += parts[i];
  }
  return result;
}

LINDLEY_INLINE std::string without_folders(std::string_view path) {
  return std::string(path.substr(path.find_last_of("/\\") + 1));
}

LINDLEY_INLINE std::string counted(Index count, std::string_view noun) {
  return std::to_string(count) + " " + std::string(noun) + (count == 1 ? "" : "s");
}

}  // namespace lindley::detail
