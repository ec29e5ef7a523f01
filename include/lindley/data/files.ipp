#pragma once

#include "lindley/data/files.hpp"

#include <iconv.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdint>
#include <fstream>
#include <memory>
#include <system_error>
#include <type_traits>

#include "lindley/core/error.hpp"
#include "lindley/core/files.hpp"
#include "lindley/core/text.hpp"

namespace lindley::detail {

LINDLEY_INLINE std::string read_whole_file(const std::filesystem::path& path, Index max_bytes) {
  std::ifstream file = open_for_reading(path);
  const auto check_size = [&](std::uintmax_t size) {
    if (size <= static_cast<std::uintmax_t>(max_bytes)) return;
    throw Error(path.string() + " is larger than the limit of " + counted(max_bytes, "byte"));
  };
  std::string bytes;
  std::error_code unknown;  // a pipe has no size
  if (const auto size = std::filesystem::file_size(path, unknown); !unknown) {
    check_size(size);
    bytes.reserve(size);
  }
  std::array<char, 1U << 15U> block{};
  while (file.read(block.data(), block.size()).gcount() > 0) {
    bytes.append(block.data(), static_cast<std::size_t>(file.gcount()));
    check_size(bytes.size());
  }
  if (file.bad()) throw Error("cannot read " + path.string() + ": " + std::generic_category().message(errno));
  return bytes;
}

LINDLEY_INLINE std::string decoded_as_utf8(std::string bytes, const std::string& encoding,
                                           const std::string& source) {
  const auto is_ascii = [](char c) { return static_cast<signed char>(c) > 0; };
  if (encoding == "UTF-8" && std::all_of(bytes.begin(), bytes.end(), is_ascii)) return bytes;

  const auto opened = iconv_open("UTF-8", encoding.c_str());
  if (reinterpret_cast<std::intptr_t>(opened) == -1)
    throw Error("unknown encoding " + in_quotes(encoding) + R"(; try "WINDOWS-1252" or "UTF-16")");
  const std::unique_ptr<std::remove_pointer_t<iconv_t>, int (*)(iconv_t)> converter(opened, iconv_close);
  std::string text;
  std::array<char, 1U << 15U> block{};
  char* input = bytes.data();
  std::size_t unread = bytes.size();
  for (bool stuck = false; unread > 0 && !stuck;) {
    char* output = block.data();
    std::size_t room = block.size();
    stuck = iconv(opened, &input, &unread, &output, &room) == static_cast<std::size_t>(-1) && errno != E2BIG;
    text.append(block.data(), output);
  }
  const std::size_t good = std::min(text.find('\0'), text.size());
  if (unread > 0 || good < text.size()) {
    const auto line = 1 + std::count(text.data(), text.data() + good, '\n');
    throw Error(
        source + ", line " + std::to_string(line) + ": this is not " + encoding +
        R"( text; save it as CSV in UTF-8, or set the option "encoding", such as "WINDOWS-1252" or "UTF-16")");
  }
  if (text.starts_with("\xEF\xBB\xBF")) text.erase(0, 3);
  return text;
}

}  // namespace lindley::detail
