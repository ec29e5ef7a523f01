#pragma once

#include "lindley/data/records.hpp"

#include <algorithm>
#include <utility>

#include "lindley/core/lists.hpp"
#include "lindley/core/text.hpp"

namespace lindley::detail {

inline bool is_cell_padding(char c) { return c == ' ' || c == '\t'; }
inline bool is_line_end(char c) { return c == '\n' || c == '\r'; }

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
    if (at < end && *at == '"') {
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
      while (at < end && !ends_cell(*at)) ++at;
      const char* last = at;
      while (last > start && is_cell_padding(last[-1])) --last;
      cells_.push_back({start, last});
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

LINDLEY_INLINE bool RecordReader::next() {
  fault_.clear();
  while (at_ < text_.size()) {
    cells_.clear();
    unescaped_.clear();
    line_ = next_line_;
    read_row();
    if (!fault_.empty()) return false;
    if (used_width(cells_) > 0) return true;
  }
  return false;
}

// What a row looks like under one separator.
struct RowShape {
  int line = 0;
  std::size_t width = 0;
  std::size_t used = 0;
  Index filled = 0;
  bool has_number = false;
  bool remark = false;  // "# pilot, day 1"
};

struct RowSample {
  char separator = ',';
  std::vector<RowShape> rows{};
  std::size_t width = 1;  // the commonest
  Index agreeing = 0;     // rows of that width
};

inline RowSample sample_rows(std::string_view text, char separator, int skip) {
  constexpr int sampled = 200;
  RowSample sample{.separator = separator};
  RecordReader reader(text, separator);
  reader.skip_lines(skip);
  std::vector<std::size_t> widths;
  for (int attempt = 0; attempt < sampled; ++attempt) {
    if (!reader.next()) continue;
    const auto cells = reader.cells();
    sample.rows.push_back({.line = reader.line(),
                           .width = cells.size(),
                           .used = used_width(cells),
                           .filled = count_in(cells, [](std::string_view cell) { return !cell.empty(); }),
                           .has_number = any_in(cells, looks_numeric),
                           .remark = cells[0].starts_with("# ") || (separator == ' ' && cells[0] == "#")});
    // Blanks after commas are padding.
    const auto ends_in_mark = [](std::string_view cell) {
      return cell.ends_with(',') || cell.ends_with(';');
    };
    if (separator != ' ' || !any_in(cells, ends_in_mark)) widths.push_back(cells.size());
  }
  for (const std::size_t width : widths) {
    const Index count = std::count(widths.begin(), widths.end(), width);
    if (width > 1 && count >= sample.agreeing) {
      sample.width = width;
      sample.agreeing = count;
    }
  }
  return sample;
}

// The separator that cuts the most rows alike. The header tells a separating comma from a decimal one.
inline RowSample sample_best_separator(std::string_view text, int skip) {
  RowSample best = sample_rows(text, '\t', skip);
  const bool tabbed = 2 * best.agreeing > std::ssize(best.rows);
  for (const char separator : {';', ',', ' '}) {
    if (separator == ' ' && tabbed) break;
    RowSample sample = sample_rows(text, separator, skip);
    // A few cells with blanks in them don't make two columns of one.
    if (separator == ' ' && 3 * sample.agreeing < std::ssize(sample.rows)) break;
    if (sample.agreeing > best.agreeing) best = std::move(sample);
  }
  return best;
}

// A title fills fewer cells than the data do. So may a header, but then it is the text just above the
// numbers.
inline std::size_t header_position(const std::vector<RowShape>& rows) {
  const auto is_sparse = [&rows](const RowShape& row) {  // it fills fewer than the median
    return count_in(rows, [&](const RowShape& other) { return other.filled <= row.filled; }) <=
           std::ssize(rows) / 2;
  };
  std::size_t first = 0;
  while (first + 1 < rows.size() && (rows[first].remark || is_sparse(rows[first]))) ++first;
  std::size_t above = first;
  while (above > 0 && rows[above].has_number) --above;
  return !rows[above].has_number && rows[above].used > 1 && !rows[above].remark ? above : first;
}

LINDLEY_INLINE FileLayout find_layout(std::string_view text, std::optional<char> separator,
                                      std::optional<int> skip, bool header) {
  const RowSample sample = separator ? sample_rows(text, *separator, skip.value_or(0))
                                     : sample_best_separator(text, skip.value_or(0));
  const auto& rows = sample.rows;
  FileLayout layout{.separator = sample.separator, .title_lines = skip.value_or(0)};
  if (rows.empty()) return layout;
  std::size_t first = 0;
  if (!skip && header) first = header_position(rows);
  while (!skip && !header && sample.width > 1 && first + 1 < rows.size() && rows[first].remark) ++first;
  if (first > 0) layout.title_lines = rows[first].line - 1;
  if (!header) return layout;
  // One name above numbers with decimal commas.
  if (!separator && sample.separator == ',' && sample.width == 2 && rows[0].width == 1 &&
      rows[first].has_number) {
    return {.separator = '\t', .title_lines = skip.value_or(0)};
  }
  const RowShape& names = rows[first];
  const auto data = std::span(rows).subspan(first + 1);
  const Index wider = count_in(data, [&](const RowShape& row) { return row.width == names.width + 1; });
  layout.row_names = 2 * wider > std::ssize(data) &&
                     any_in(data, [&](const RowShape& row) { return row.used > names.used; });
  return layout;
}

}  // namespace lindley::detail
