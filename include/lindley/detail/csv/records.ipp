#pragma once

#include "lindley/detail/csv/records.hpp"

#include <bit>
#include <cstdint>
#include <cstring>

#include "lindley/detail/csv/files.hpp"
#include "lindley/detail/text/text.hpp"

namespace lindley::detail {

inline bool is_cell_padding(char c) { return c == ' ' || c == '\t'; }
inline bool is_line_end(char c) { return c == '\n' || c == '\r'; }

// Passes over bytes that are neither the separator nor a tab or line end, eight at a time, and may stop
// early. The high bit of a byte in (x - n) & ~x is set for the first byte of x that is less than n.
inline const char* past_plain_text(const char* at, const char* end, char separator) {
  constexpr std::uint64_t each = 0x0101010101010101ULL;
  for (std::uint64_t word = 0; std::endian::native == std::endian::little && end - at >= 8; at += 8) {
    std::memcpy(&word, at, sizeof word);
    const std::uint64_t other = word ^ (each * static_cast<unsigned char>(separator));
    const std::uint64_t found =
        (((other - each) & ~other) | ((word - each * ('\r' + 1)) & ~word)) & (each << 7U);
    if (found != 0) return at + std::countr_zero(found) / 8;
  }
  return at;
}

LINDLEY_INLINE bool looks_numeric(std::string_view cell) {
  return cell.find_first_of("0123456789") != std::string_view::npos &&
         (cell.find_first_not_of("+-0123456789.,") == std::string_view::npos || parse_number(cell));
}

LINDLEY_INLINE std::size_t used_width(std::span<const std::string_view> cells) {
  std::size_t width = cells.size();
  while (width > 0 && cells[width - 1].empty()) --width;
  return width;
}

LINDLEY_INLINE void RecordReader::skip_lines(Index count) {
  for (; count > 0 && at_ < text_.size(); --count, ++next_line_) {
    while (at_ < text_.size() && !is_line_end(text_[at_])) ++at_;
    if (at_ < text_.size()) at_ += text_.substr(at_).starts_with("\r\n") ? 2 : 1;
  }
}

// Many programs put tabs between cells and quote nothing, so there a quote may be part of the text. It opens
// a cell only if it closes at the cell's end, without taking in both a tab and a line end.
LINDLEY_INLINE bool RecordReader::opens_quoted_cell(std::size_t at) const {
  if (!quoting_ || separator_ != '\t') return quoting_;
  bool has_tab = false, has_line_end = false;
  for (++at; at < text_.size() && !(has_tab && has_line_end); ++at) {
    has_tab = has_tab || text_[at] == '\t';
    has_line_end = has_line_end || is_line_end(text_[at]);
    if (text_[at] != '"') continue;
    if (text_.substr(++at).starts_with('"')) continue;
    at = text_.find_first_not_of(' ', at);
    return at == std::string_view::npos || text_[at] == '\t' || is_line_end(text_[at]);
  }
  return false;
}

LINDLEY_INLINE std::string_view RecordReader::quoted_cell() {
  const std::size_t start = ++at_;
  std::string* unescaped = nullptr;
  for (; at_ < text_.size(); ++at_) {
    const char c = text_[at_];
    const char following = at_ + 1 < text_.size() ? text_[at_ + 1] : '\0';
    if (c == '"' && following != '"') break;
    if (c == '"' || c == '\r') {
      if (unescaped == nullptr) unescaped = &unescaped_.emplace_front(text_.substr(start, at_ - start));
      if (c == '"' || following == '\n') ++at_;
    }
    if (unescaped != nullptr) *unescaped += c == '\r' ? '\n' : c;
    if (is_line_end(c)) ++next_line_;
  }
  if (at_ == text_.size()) {
    fault_ = "a quote is never closed";
    return {};
  }
  std::string_view cell = unescaped != nullptr ? *unescaped : text_.substr(start, at_ - start);
  ++at_;
  while (!cell.empty() && is_cell_padding(cell.front())) cell.remove_prefix(1);
  while (!cell.empty() && is_cell_padding(cell.back())) cell.remove_suffix(1);
  return cell;
}

LINDLEY_INLINE void RecordReader::read_row() {
  const char separator = separator_;
  const bool blanks = separator == ' ';
  const char twin = blanks ? '\t' : separator;
  const char* const end = text_.data() + text_.size();
  const char* at = text_.data() + at_;
  const auto ends_cell = [=](char c) { return c == separator || c == twin || is_line_end(c); };
  const auto is_padding = [=](char c) { return is_cell_padding(c) && (blanks || c != separator); };
  for (;; ++at) {
    while (at < end && is_padding(*at)) ++at;
    if (blanks && (at == end || is_line_end(*at))) break;
    if (at < end && *at == '"' && opens_quoted_cell(at - text_.data())) {
      at_ = static_cast<std::size_t>(at - text_.data());
      cells_.push_back(quoted_cell());
      at = text_.data() + at_;
      while (at < end && !ends_cell(*at) && is_padding(*at)) ++at;
      if (at < end && !ends_cell(*at)) {
        fault_ = R"(text follows a closing quote; a quote within quotes is written "")";
        break;
      }
    } else {
      const char* const start = at;
      at = past_plain_text(at, end, separator);
      while (at < end && !ends_cell(*at)) ++at;
      const char* last = at;
      while (last > start && is_cell_padding(last[-1])) --last;
      cells_.emplace_back(start, last);
    }
    if (at == end || is_line_end(*at)) break;
    if (cells_.size() == max_file_columns) {
      fault_ = "the row has more than the limit of " + std::to_string(max_file_columns) + " cells";
      break;
    }
  }
  at_ = static_cast<std::size_t>(at - text_.data());
  skip_lines(1);
}

// Stray quotes, as around the words of a speech, make one row of several. Then each line is as wide as a row,
// and some line has the first one's text, or a number as it does, in the same place.
LINDLEY_INLINE bool RecordReader::joins_full_rows(std::string_view lines) const {
  RecordReader plain(lines, separator_, comment_, false);
  if (cells_.size() < 2 || !plain.next() || plain.cells_.size() < cells_.size()) return false;
  const std::vector<std::string_view> first = plain.cells_;
  bool are_alike = false;
  while (plain.next()) {
    if (plain.cells_.size() != first.size()) return false;
    for (std::size_t j = 0; j < first.size() && !are_alike; ++j) {
      are_alike = (!first[j].empty() && first[j] == plain.cells_[j]) ||
                  (looks_numeric(first[j]) && looks_numeric(plain.cells_[j]));
    }
  }
  return are_alike;
}

LINDLEY_INLINE bool RecordReader::next() {
  fault_.clear();
  comments_.clear();
  while (at_ < text_.size()) {
    // Files that were joined end to end keep their marks.
    if (text_.substr(at_).starts_with(byte_order_mark)) at_ += byte_order_mark.size();
    if (const std::size_t start = at_; !comment_.empty() && text_.substr(at_).starts_with(comment_)) {
      skip_lines(1);
      comments_.push_back(text_.substr(start, at_ - start));
      continue;
    }
    cells_.clear();
    unescaped_.clear();
    line_ = next_line_;
    const std::size_t start = at_;
    read_row();
    if (next_line_ > line_ + 1 && fault_.empty() && joins_full_rows(text_.substr(start, at_ - start))) {
      fault_ = "a quote joins the lines up to " + std::to_string(next_line_ - 1) +
               R"( into one cell, though each is a full row; a word such as "stop is written """stop")";
    }
    if (!fault_.empty()) return false;
    if (used_width(cells_) > 0) return true;
  }
  return false;
}

}  // namespace lindley::detail
