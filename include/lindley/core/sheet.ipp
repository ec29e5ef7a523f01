#pragma once

#include "lindley/core/sheet.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <cmath>
#include <sstream>
#include <utility>

#include "lindley/core/error.hpp"
#include "lindley/detail/text/text.hpp"

namespace lindley {
namespace detail {

inline std::string fixed_point_text(double value, int decimals) {
  if (std::abs(value) >= 1e15) return rounded_text(value);
  std::array<char, 60> buffer{};
  const auto written = std::to_chars(buffer.begin(), buffer.end(), value, std::chars_format::fixed, decimals);
  std::string text(buffer.begin(), written.ptr);
  if (text.starts_with('-') && text.find_first_of("123456789") == std::string::npos) text.erase(0, 1);
  return text;
}

inline int power_of_ten_below(double size) { return static_cast<int>(std::floor(std::log10(size))); }

// Numbers are shown as a multiple of 10^exponent.
struct SheetScale {
  int decimals = 0;
  int exponent = 0;
};

// Two significant digits of the row's spread or, where it has none, four of its largest estimate.
inline SheetScale scale_of_estimates(const Sheet& sheet, const std::vector<SheetCell>& row) {
  double largest = 0, spread = infinity, mcse = infinity, lower = not_a_number, upper = not_a_number;
  for (std::size_t j = 0; j < sheet.columns.size(); ++j) {
    const double* value = std::get_if<double>(&row[j]);
    if (sheet.columns[j].style != Style::estimate || value == nullptr || !std::isfinite(*value)) continue;
    const std::string& key = sheet.columns[j].key;
    largest = std::max(largest, std::abs(*value));
    if ((key == "sd" || key == "se") && *value > 0) spread = std::min(spread, *value);
    if (key == "mcse" && *value > 0) mcse = *value;
    if (key == "lower") lower = *value;
    if (key == "upper") upper = *value;
  }
  if (largest < 1e-290) return {};
  if (upper > lower) spread = (upper - lower) / 4;  // as in sentences and figures, which give no SD
  if (spread == infinity) spread = mcse;
  const int first = power_of_ten_below(largest);
  const int last = spread == infinity ? first - 3 : std::max(power_of_ten_below(spread) - 1, first - 12);
  const bool too_many_zeros = first < -4 || (first >= 7 && last >= 3) || first >= 15;
  if (too_many_zeros) return {.decimals = std::max(first - last, 0), .exponent = first};
  return {.decimals = std::max(-last, 0)};
}

inline std::string scaled_text(double value, SheetScale scale) {
  if (scale.exponent == 0) return fixed_point_text(value, scale.decimals);
  const std::string digits = fixed_point_text(value / power_of_ten(scale.exponent), scale.decimals);
  // A number too small for the row's power of ten takes its own.
  if (digits.find_first_of("123456789") == std::string::npos)
    return value == 0 ? "0" : rounded_text(value, 1);
  return digits + "e" + std::to_string(scale.exponent);
}

inline std::string share_text(double share) {
  if (share > 0 && share < 0.0005) return "<0.1%";
  if (share < 1 && share >= 0.9995) return ">99.9%";
  if (share == 1) return "100%";
  return fixed_point_text(100 * share, 1) + "%";
}

inline std::string sheet_number_text(double value, Style style, SheetScale scale) {
  if (std::isnan(value)) return "NaN";
  if (std::isinf(value)) return value > 0 ? "Inf" : "-Inf";
  switch (style) {
    case Style::estimate:
      return scaled_text(value, scale);
    case Style::share:
      return share_text(value);
    case Style::whole:
      return fixed_point_text(value, 0);
    case Style::three_decimals:
      return fixed_point_text(value, 3);
    case Style::general:
      break;
  }
  // Rounding 12345 to 12340 would make it no shorter.
  return std::abs(value) >= 1e4 && std::abs(value) < 1e9 ? fixed_point_text(value, 0) : rounded_text(value);
}

inline std::string sheet_cell_text(const SheetCell& cell, Style style, SheetScale scale) {
  if (const auto* number = std::get_if<double>(&cell)) return sheet_number_text(*number, style, scale);
  if (const auto* count = std::get_if<Index>(&cell)) return std::to_string(*count);
  if (const auto* flag = std::get_if<bool>(&cell)) return *flag ? "yes" : "no";
  if (const auto* text = std::get_if<std::string>(&cell)) return *text;
  return "";
}

inline std::size_t code_point_width(char32_t code) {
  if (code < 0x300) return 1;
  using Range = std::pair<char32_t, char32_t>;
  constexpr Range combining[] = {{0x300, 0x36F},   {0x483, 0x489},   {0x591, 0x5BD},   {0x64B, 0x65F},
                                 {0x1AB0, 0x1AFF}, {0x1DC0, 0x1DFF}, {0x200B, 0x200F}, {0x20D0, 0x20FF},
                                 {0x3099, 0x309A}, {0xFE00, 0xFE0F}, {0xFE20, 0xFE2F}};
  constexpr Range wide[] = {{0x1100, 0x115F}, {0x2E80, 0xA4CF},   {0xAC00, 0xD7A3},
                            {0xF900, 0xFAFF}, {0xFE30, 0xFE6F},   {0xFF00, 0xFF60},
                            {0xFFE0, 0xFFE6}, {0x1F300, 0x1FAFF}, {0x20000, 0x3FFFD}};
  const auto holds = [code](Range range) { return code >= range.first && code <= range.second; };
  if (std::ranges::any_of(std::span<const Range>(combining), holds)) return 0;
  return std::ranges::any_of(std::span<const Range>(wide), holds) ? 2 : 1;
}

LINDLEY_INLINE std::size_t display_width(std::string_view text) {
  std::size_t width = 0;
  for (std::size_t i = 0; i < text.size();) {
    const auto lead = static_cast<unsigned char>(text[i++]);
    const int bytes = std::countl_one(lead);
    char32_t code = lead & (0x7FU >> bytes);
    for (int k = 1; k < bytes && i < text.size() && (text[i] & 0xC0) == 0x80; ++k) {
      code = (code << 6) | (text[i++] & 0x3FU);
    }
    width += code_point_width(code);
  }
  return width;
}

LINDLEY_INLINE std::string percent_text(double share) { return rounded_text(100 * share, 8) + "%"; }

// A label must not break its line or steer the terminal.
inline std::string without_controls(std::string text) {
  std::replace_if(
      text.begin(), text.end(), [](unsigned char c) { return c < 0x20 || c == 0x7F; }, ' ');
  return text;
}

// Numbers go on the right, with their decimal points lined up.
class TextColumn {
 public:
  TextColumn() = default;
  TextColumn(const std::string& heading, bool numeric) : width_(display_width(heading)), numeric_(numeric) {}

  void make_room_for(const std::string& cell) {
    before_point_ = std::max(before_point_, display_width(cell) - from_point(cell));
    from_point_ = std::max(from_point_, from_point(cell));
    width_ = std::max(width_, before_point_ + from_point_);
  }

  void append(std::string& line, const std::string& cell, bool is_heading = false) const {
    const std::size_t spare = width_ - display_width(cell);
    const std::size_t after = numeric_ ? (is_heading ? 0 : from_point_ - from_point(cell)) : spare;
    line.append(spare - after, ' ').append(without_controls(cell)).append(after + 2, ' ');
  }

 private:
  [[nodiscard]] std::size_t from_point(std::string_view cell) const {
    return numeric_ ? display_width(cell.substr(std::min(cell.find_first_of(".e%"), cell.size()))) : 0;
  }

  std::size_t width_ = 0;
  std::size_t before_point_ = 0;
  std::size_t from_point_ = 0;
  bool numeric_ = false;
};

inline void end_text_line(std::ostream& stream, std::string& line) {
  line.resize(line.find_last_not_of(' ') + 1);
  stream << (line += '\n');
  line.clear();
}

inline void write_text_record(std::ostream& stream, const Sheet& sheet) {
  const std::vector<SheetCell>& row = sheet.rows.front();
  const std::vector<std::string> cells = formatted_row(sheet, row);
  const auto is_shown = [&](std::size_t j) { return !std::holds_alternative<std::monostate>(row[j]); };
  TextColumn headings;
  for (std::size_t j = 0; j < cells.size(); ++j) {
    if (is_shown(j)) headings.make_room_for(sheet.columns[j].heading);
  }
  std::string line;
  for (std::size_t j = 0; j < cells.size(); ++j) {
    if (!is_shown(j)) continue;
    headings.append(line, sheet.columns[j].heading);
    end_text_line(stream, line += without_controls(cells[j]));
  }
}

// Each row is formatted twice, because the texts of a long table would take as much memory as the sheet.
inline void write_text_table(std::ostream& stream, const Sheet& sheet) {
  std::vector<TextColumn> columns(sheet.columns.size());
  for (std::size_t j = 0; j < columns.size(); ++j)
    columns[j] = {sheet.columns[j].heading, is_numeric(sheet, j)};
  for (const auto& row : sheet.rows) {
    const std::vector<std::string> cells = formatted_row(sheet, row);
    for (std::size_t j = 0; j < cells.size(); ++j) columns[j].make_room_for(cells[j]);
  }
  std::string line;
  for (std::size_t j = 0; j < columns.size(); ++j) columns[j].append(line, sheet.columns[j].heading, true);
  end_text_line(stream, line);
  for (const auto& row : sheet.rows) {
    const std::vector<std::string> cells = formatted_row(sheet, row);
    for (std::size_t j = 0; j < cells.size(); ++j) columns[j].append(line, cells[j]);
    end_text_line(stream, line);
  }
}

inline std::string wrapped_paragraph(const std::string& paragraph) {
  constexpr std::size_t line_width = 100;
  const std::string text = without_controls(paragraph);
  std::string result;
  std::size_t used = 0;
  for (std::size_t start = 0; start < text.size();) {
    const std::string word = text.substr(start, text.find(' ', start) - start);
    const bool breaks = used > 0 && used + 1 + display_width(word) > line_width;
    const std::string_view gap = start == 0 ? "" : (breaks ? "\n  " : " ");
    used = (breaks ? 2 : used + gap.size()) + display_width(word);
    result.append(gap).append(word);
    start += word.size() + 1;
  }
  return result + '\n';
}

inline void write_text_sheet(std::ostream& stream, const Sheet& sheet) {
  if (!sheet.title.empty()) stream << without_controls(sheet.title) + '\n';
  if (sheet.prose) {
    for (const auto& row : sheet.rows) {
      std::vector<std::string> cells = formatted_row(sheet, row);
      cells.front() += ':';
      stream << wrapped_paragraph(joined(cells, " "));
    }
  } else if (!sheet.rows.empty() && !sheet.columns.empty()) {
    (sheet.record ? write_text_record : write_text_table)(stream, sheet);
  }
  for (const std::string& note : sheet.notes) stream << wrapped_paragraph(note);
  for (const std::string& warning : sheet.warnings) stream << wrapped_paragraph("Warning: " + warning);
}

inline std::string text_of_sheets(std::span<const Sheet> sheets) {
  std::ostringstream text;
  write_text(text, sheets);
  return std::move(text).str();
}

}  // namespace detail

LINDLEY_INLINE std::vector<std::string> formatted_row(const Sheet& sheet, const std::vector<SheetCell>& row) {
  if (row.size() != sheet.columns.size() + sheet.hidden_keys.size()) {
    throw Error("sheet " + detail::in_quotes(sheet.key) + " has " +
                detail::counted(std::ssize(sheet.columns), "column") + " but a row of " +
                detail::counted(std::ssize(row), "cell"));
  }
  const auto scale = detail::scale_of_estimates(sheet, row);
  std::vector<std::string> texts(sheet.columns.size());
  for (std::size_t j = 0; j < texts.size(); ++j) {
    texts[j] = detail::sheet_cell_text(row[j], sheet.columns[j].style, scale);
  }
  return texts;
}

LINDLEY_INLINE bool is_numeric(const Sheet& sheet, std::size_t column) {
  return std::ranges::any_of(sheet.rows, [column](const auto& row) {
    return std::holds_alternative<double>(row.at(column)) || std::holds_alternative<Index>(row[column]);
  });
}

LINDLEY_INLINE void write_text(std::ostream& stream, std::span<const Sheet> sheets) {
  bool is_first = true;
  for (const Sheet& sheet : sheets) {
    if (sheet.title.empty() && sheet.rows.empty() && sheet.notes.empty() && sheet.warnings.empty()) continue;
    if (!std::exchange(is_first, false)) stream << '\n';
    detail::write_text_sheet(stream, sheet);
  }
}

LINDLEY_INLINE std::string to_text(const Sheet& sheet) { return detail::text_of_sheets({&sheet, 1}); }
LINDLEY_INLINE std::string to_text(const std::vector<Sheet>& sheets) {
  return detail::text_of_sheets(sheets);
}

}  // namespace lindley
