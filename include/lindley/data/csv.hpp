// Reads and writes tables as delimited text.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "lindley/data/table.hpp"

namespace lindley {

// What is left unset is found from the file.
struct CsvOptions {
  std::optional<char> separator{};  // ' ' is any run of blanks
  std::optional<char> decimal{};    // '.' or ','; the other then groups thousands
  std::optional<bool> header{};     // true unless `names` are given; without either, columns are V1, V2, ...
  std::vector<std::string> names{};
  std::optional<int> skip{};               // lines above the header
  std::vector<std::string> missing{};      // besides empty cells, NA, NaN and #N/A
  std::vector<std::string> labels{};       // columns to read as labels, exactly as they are spelled
  std::vector<std::string> ignore_case{};  // columns whose labels take the first spelling among their cases
  bool fill = false;                       // a row may end early, and lacks the remaining values
  std::string encoding = "UTF-8";          // any name that iconv knows
};

// The column that tells several files apart.
struct FileIds {
  std::string column = "id";
  std::string pattern{};  // `sub-*_task.csv`, where * is the id; by default it is the name less its extension
};

inline constexpr Index max_csv_bytes = 2'000'000'000;

// A cell that can't be read for certain is an error only once its column is used.
LINDLEY_INLINE Table read_csv(const std::filesystem::path& path, const CsvOptions& options = {});

// One file for each participant, as one table. Their columns are matched by name.
LINDLEY_INLINE Table read_csv(const std::vector<std::filesystem::path>& paths, const FileIds& ids = {},
                              const CsvOptions& options = {});

// `source` stands for the file's name in messages.
LINDLEY_INLINE Table parse_csv(std::string text, const CsvOptions& options = {},
                               const std::string& source = "text");

// Numbers keep every digit. Text that a spreadsheet would run gets an apostrophe, which the reader takes off.
LINDLEY_INLINE std::string to_csv(const Table& table);
LINDLEY_INLINE void write_csv(const Table& table, const std::filesystem::path& path);

}  // namespace lindley

#ifndef LINDLEY_PRECOMPILED
#include "lindley/data/csv.ipp"
#endif
