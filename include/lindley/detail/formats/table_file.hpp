// Tables in a binary form that keeps types, the order of levels and every digit, for R and Python.
//
//   file    the signature, the version, then tables to the end
//   table   texts: key, title;  texts: notes;  texts: warnings;  texts: names;  texts: headings;
//           the number of rows;  a type for each name;  then each column
//   column  a double for each row, NaN if it is missing; or, of labels, texts: levels, then a code for each
//   row texts   their number;  the number of their bytes;  each in UTF-8, with a zero byte after it
//
// All else is a 32-bit integer, and all is little-endian. Codes count from 0, and -1 is missing.
#pragma once

#include <ostream>
#include <span>
#include <string>
#include <string_view>

#include "lindley/core/matrix.hpp"
#include "lindley/core/sheet.hpp"
#include "lindley/data/table.hpp"

namespace lindley::detail {

inline constexpr std::string_view table_file_signature = "\x89LYTABLE";

// The only table of a file. `source` starts each complaint.
LINDLEY_INLINE Table parse_table_file(std::string_view bytes, const std::string& source);

class TableFileWriter {
 public:
  LINDLEY_INLINE explicit TableFileWriter(std::ostream& stream);

  LINDLEY_INLINE void add(const Sheet& sheet);
  LINDLEY_INLINE void add(const std::string& key, const Table& table);
  // `about` gives the key, the title, the notes and the warnings.
  LINDLEY_INLINE void add(const Sheet& about, std::span<const std::string> names,
                          const Eigen::Ref<const Matrix>& values);

 private:
  std::ostream& stream_;
};

}  // namespace lindley::detail

#ifndef LINDLEY_PRECOMPILED
#include "lindley/detail/formats/table_file.ipp"
#endif
