// Cuts delimited text into rows of cells, and finds its separator and its header.
#pragma once

#include <forward_list>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "lindley/core/config.hpp"

namespace lindley::detail {

inline constexpr std::size_t max_file_columns = 100'000;

// RFC 4180, with any line end and with padding around cells. The separator ' ' means any run of blanks.
class RecordReader {
 public:
  RecordReader(std::string_view text, char separator) : text_(text), separator_(separator) {}

  // Moves to the next row that isn't empty. False at the end of the text, or on a fault.
  LINDLEY_INLINE bool next();
  LINDLEY_INLINE void skip_lines(Index count);

  [[nodiscard]] std::span<const std::string_view> cells() const { return cells_; }  // until `next`
  [[nodiscard]] int line() const { return line_; }
  [[nodiscard]] const std::string& fault() const { return fault_; }

 private:
  LINDLEY_INLINE void read_row();
  LINDLEY_INLINE std::string_view quoted_cell();

  std::string_view text_;
  char separator_;
  std::size_t at_ = 0;
  int line_ = 0;
  int next_line_ = 1;
  std::vector<std::string_view> cells_;
  std::forward_list<std::string> unescaped_;
  std::string fault_;
};

struct FileLayout {
  char separator = ',';
  int title_lines = 0;     // above the header, or above the data if there is none
  bool row_names = false;  // the header lacks a name for the first column, as R writes it
};

// Judged from the first rows after the `skip` lines. If those are given, no title is looked for.
LINDLEY_INLINE FileLayout find_layout(std::string_view text, std::optional<char> separator,
                                      std::optional<int> skip, bool header);

// In any notation: 12, -0.5, 0,47.
LINDLEY_INLINE bool looks_numeric(std::string_view cell);

// The cells up to the last that isn't empty.
LINDLEY_INLINE std::size_t used_width(std::span<const std::string_view> cells);

}  // namespace lindley::detail

#ifndef LINDLEY_PRECOMPILED
#include "lindley/data/records.ipp"
#endif
