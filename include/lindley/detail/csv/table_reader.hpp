// Gathers the rows of one or more files, then makes a table of them.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "lindley/data/csv_options.hpp"
#include "lindley/data/table.hpp"
#include "lindley/detail/csv/column_reader.hpp"
#include "lindley/detail/csv/records.hpp"

namespace lindley::detail {

class TableReader {
 public:
  LINDLEY_INLINE explicit TableReader(const CsvOptions& options);

  // False if the file is empty.
  LINDLEY_INLINE bool read(std::string bytes, const std::string& source);
  // CSV in UTF-8 that was made from another format: its numbers have points, and its rows may be of any
  // length.
  LINDLEY_INLINE bool read_converted(const std::string& text, const std::string& source);

  [[nodiscard]] std::size_t rows() const { return origin_.lines.size(); }
  LINDLEY_INLINE Table table() &&;

 private:
  struct Section {
    std::vector<std::string> header{};
    std::vector<std::size_t> positions{};  // among the readers, of each cell of a row
    bool row_names = false;
    bool is_converted = false;
  };

  struct Skipped {
    Index titles = 0, comments = 0, headers = 0, ends = 0;
  };

  LINDLEY_INLINE bool read_text(const std::string& text, const CsvOptions& options,
                                const std::string& source);
  [[noreturn]] LINDLEY_INLINE void fail(int line, const std::string& problem) const;
  LINDLEY_INLINE bool advance(RecordReader& records);
  LINDLEY_INLINE void take_header(RecordReader& records);
  [[nodiscard]] LINDLEY_INLINE bool is_header_again(std::span<const std::string_view> cells) const;
  [[nodiscard]] LINDLEY_INLINE bool describes_header(const RecordReader& records) const;
  LINDLEY_INLINE void begin_section(const std::vector<std::string>& names);
  LINDLEY_INLINE std::size_t add_column(const std::string& name, const std::string& key);
  LINDLEY_INLINE void fill_column(std::size_t column);
  LINDLEY_INLINE void add_row(const RecordReader& records);
  LINDLEY_INLINE void reserve_rows();
  LINDLEY_INLINE void fit_width(const RecordReader& records);
  [[nodiscard]] LINDLEY_INLINE std::vector<std::string> notes() const;

  const CsvOptions& options_;
  bool header_, lacking_is_missing_;
  std::vector<std::string> names_;
  DistinctTexts keys_;  // the names, with a number after those that a header repeats
  std::vector<ColumnReader> readers_;
  Section section_;
  DistinctTexts headings_;  // of the section, in lower case
  std::vector<char> heading_starts_;
  MarkEvidence evidence_;
  RowOrigin origin_;
  Skipped skipped_;
  std::vector<std::size_t> file_ends_;  // in rows
  std::size_t bytes_ = 0, filled_ = 0, expected_rows_ = 0;
};

}  // namespace lindley::detail

#ifndef LINDLEY_PRECOMPILED
#include "lindley/detail/csv/table_reader.ipp"
#endif
