// Numbers and names as text, independent of the locale.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "lindley/core/config.hpp"

namespace lindley::detail {

// The shortest text that reads back as the same number.
LINDLEY_INLINE std::string exact_text(double value);

// For messages and tables: rounded to significant digits.
LINDLEY_INLINE std::string rounded_text(double value, int digits = 4);

// For a whole exponent. From 1e-22 to 1e22 it is the number that is spelt so, which MinGW's pow(10, -2) is
// not.
LINDLEY_INLINE double power_of_ten(double exponent);

// The number that the whole text spells, if it does.
LINDLEY_INLINE std::optional<double> parse_number(std::string_view text);

LINDLEY_INLINE std::string in_quotes(std::string_view text);
LINDLEY_INLINE std::string lower_case(std::string_view text);  // of UTF-8, letter by letter
LINDLEY_INLINE std::string joined(std::span<const std::string> parts, std::string_view separator);

// Of a path that a fit keeps, which may come from another system than this one.
LINDLEY_INLINE std::string without_folders(std::string_view path);

// "1 row", "3 rows".
LINDLEY_INLINE std::string counted(Index count, std::string_view noun);

}  // namespace lindley::detail

#ifndef LINDLEY_PRECOMPILED
#include "lindley/detail/text/text.ipp"
#endif
