// What the fuzz targets share. A finding is a crash, a sanitizer's report, a hang, a large allocation, an
// exception other than lindley::Error, or a failed `expect`.
#pragma once

#include <cstdint>
#include <cstdlib>
#include <iostream>
#include <string>
#include <string_view>
#include <vector>

#include "lindley/core/error.hpp"

// Each target defines this. An Error that leaves it is a refusal, and no finding.
void read_input(std::string_view input);

inline void expect(bool holds, std::string_view claim) {
  if (holds) return;
  std::cerr << "expected: " << claim << '\n';
  std::abort();
}

// Takes the first line off the input.
inline std::string take_line(std::string_view& input) {
  const std::string line(input.substr(0, input.find('\n')));
  input.remove_prefix(std::min(line.size() + 1, input.size()));
  return line;
}

// NOLINTNEXTLINE(readability-identifier-naming,misc-definitions-in-headers): libFuzzer's entry point
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  try {
    read_input({reinterpret_cast<const char*>(data), size});
  } catch (const lindley::Error& error) {
    expect(*error.what() != '\0', "a refusal has a message");
  }
  return 0;
}
