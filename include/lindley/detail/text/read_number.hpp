// std::from_chars, also for doubles where the standard library lacks that.
#pragma once

#include <charconv>
#include <concepts>
#include <version>

#ifndef __cpp_lib_to_chars
#if !__has_include(<fast_float/fast_float.h>)
#error "with libc++, lindley needs the headers of fast_float: see docs/installing.md"
#endif
#include <fast_float/fast_float.h>

#include <cmath>
#include <string_view>
#endif

namespace lindley::detail {

template <std::integral Whole>
std::from_chars_result read_number(const char* first, const char* last, Whole& value) {
  return std::from_chars(first, last, value);
}

inline std::from_chars_result read_number(const char* first, const char* last, double& value) {
#ifdef __cpp_lib_to_chars
  return std::from_chars(first, last, value);
#else
  double read = 0;
  const auto [end, error] = fast_float::from_chars(first, last, read);
  if (error != std::errc()) return {end, error};
  // Its older versions take 1e999 for infinity and 1e-999 for zero, without a word.
  if (read == 0 || std::isinf(read)) {
    const std::string_view text(first, end);
    if (text.find_first_of("123456789") < text.find_first_of("eE"))
      return {end, std::errc::result_out_of_range};
  }
  value = read;
  return {end, error};
#endif
}

}  // namespace lindley::detail
