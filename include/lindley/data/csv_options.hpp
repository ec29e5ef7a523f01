// How delimited text is to be read.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "lindley/core/config.hpp"

namespace lindley {

// What is left unset is found from the file.
struct CsvOptions {
  std::optional<char> separator{};  // ' ' is any run of blanks
  std::optional<char> decimal{};    // '.' or ','; the other then groups thousands
  std::optional<bool> header{};     // true unless `names` are given; without either, columns are V1, V2, ...
  std::vector<std::string> names{};
  std::optional<int> skip{};               // lines above the header
  std::vector<std::string> missing{};      // besides empty cells, NA and the like
  std::vector<std::string> labels{};       // columns to read as labels, exactly as they are spelled
  std::vector<std::string> ignore_case{};  // columns whose labels take the first spelling among their cases
  bool fill = false;                       // a row may end early, and lacks the remaining values
  std::string encoding = "UTF-8";          // as iconv names it; a byte-order mark overrides it
  std::optional<std::string> comment{};    // how the lines to pass over start; "" for none
  bool totals = true;                      // look for rows of sums and means
};

inline constexpr Index max_csv_bytes = 2'000'000'000;

}  // namespace lindley
