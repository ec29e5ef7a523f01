#pragma once

#include "lindley/detail/csv/files.hpp"

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdint>
#include <fstream>
#include <system_error>
#include <utility>

#include "lindley/core/error.hpp"
#include "lindley/core/files.hpp"
#include "lindley/detail/system/platform.hpp"
#include "lindley/detail/text/labels.hpp"
#include "lindley/detail/text/text.hpp"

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

// What the first bytes say that the file is, if it is no table of text.
inline std::string_view foreign_format(std::string_view bytes, const std::string& source) {
  using namespace std::string_view_literals;
  const std::string extension = extension_of(source);
  const bool is_of_r = extension == ".rds" || extension == ".rdata" || extension == ".rda";
  constexpr auto of_r =
      "in the format of R (.rds or .RData); write it with write.csv(x, file, row.names = FALSE)"sv;
  constexpr auto packed = "compressed; unpack it first"sv;
  const std::pair<std::string_view, std::string_view> formats[] = {
      {"\x1F\x8B", is_of_r ? of_r : packed},
      {"BZh91AY", is_of_r ? of_r : packed},
      {"\xFD"
       "7zXZ",
       is_of_r ? of_r : packed},
      {"\x28\xB5\x2F\xFD", is_of_r ? of_r : packed},
      {"X\n\0\0\0"sv, of_r},
      {"RDX2\n", of_r},
      {"RDX3\n", of_r},
      {"$FL2", "a data file of SPSS; export it as CSV"},
      {"$FL3", "a data file of SPSS; export it as CSV"},
      {"<stata_dta>", "a data file of Stata; export it as CSV"},
      {"\0\0\0\0\0\0\0\0\0\0\0\0\xC2\xEA\x81\x60"sv, "a data file of SAS; export it as CSV"},
      {"MATLAB 5.0 MAT", "a data file of MATLAB; write it with writetable"},
      {"MATLAB 7.3 MAT", "a data file of MATLAB; write it with writetable"},
      {"\x89HDF", "an HDF5 file; export its table as CSV"},
      {"PAR1\x15", "a Parquet file; export it as CSV"},
      {"ARROW1\0"sv, "an Arrow or Feather file; export it as CSV"},
      {"SQLite format 3", "an SQLite database; export its table as CSV"},
      {"\x93NUMPY", "an array of NumPy; export it as CSV"},
      {"\x80\x02", "a pickle of Python, such as PsychoPy's .psydat; use the CSV file"},
      {"\x80\x03", "a pickle of Python, such as PsychoPy's .psydat; use the CSV file"},
      {"\x80\x04", "a pickle of Python, such as PsychoPy's .psydat; use the CSV file"},
      {"\x80\x05", "a pickle of Python, such as PsychoPy's .psydat; use the CSV file"},
      {"%PDF-", "a PDF document, not a table"},
      {"\x89LINDLEY", "a fit file, not a table"},
      {"\xD0\xCF\x11\xE0",
       extension.starts_with(".e")
           ? "a binary file of E-Prime; export it as text from E-DataAid"
           : "an Excel file of the old format, or one with a password; save it as .xlsx or CSV"},
      {"PK\x03\x04",
       "a workbook or another zip archive, such as one of JASP or jamovi; save it as CSV, or read an .xlsx "
       "file with read_data"},
  };
  for (const auto& [signature, format] : formats) {
    if (bytes.starts_with(signature)) return format;
  }
  return {};
}

inline std::string declared_encoding(std::string_view bytes, const std::string& option) {
  using namespace std::string_view_literals;
  if (bytes.starts_with("\xFF\xFE\0\0"sv) || bytes.starts_with("\0\0\xFE\xFF"sv)) return "UTF-32";
  if (bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF")) return "UTF-16";
  return bytes.starts_with(byte_order_mark) ? "UTF-8" : option;
}

LINDLEY_INLINE std::string decoded_as_utf8(std::string bytes, const std::string& option,
                                           const std::string& source) {
  if (const std::string_view format = foreign_format(bytes, source); !format.empty())
    throw Error(source + " is " + std::string(format));
  const std::string encoding = declared_encoding(bytes, option);
  if (encoding == "UTF-8" && is_ascii(bytes) && bytes.find('\0') == std::string::npos) return bytes;

  std::optional<Decoded> decoded = decode(bytes, encoding);
  if (!decoded)
    throw Error("unknown encoding " + in_quotes(encoding) + R"(; try "WINDOWS-1252" or "UTF-16")");
  std::string text = std::move(decoded->text);
  const std::size_t good = std::min(text.find('\0'), text.size());
  if (!decoded->is_whole || good < text.size()) {
    const auto line = 1 + std::count(text.data(), text.data() + good, '\n');
    throw Error(
        source + ", line " + std::to_string(line) + ": this is not " + encoding +
        R"( text; save it as CSV in UTF-8, or set the option "encoding", such as "WINDOWS-1252" or "UTF-16")");
  }
  if (text.starts_with(byte_order_mark)) text.erase(0, 3);
  return text;
}

}  // namespace lindley::detail
