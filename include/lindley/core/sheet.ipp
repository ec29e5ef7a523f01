#pragma once

#include "lindley/core/sheet.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <cmath>
#include <utility>

#include "lindley/core/error.hpp"
#include "lindley/core/text.hpp"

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
  for (std::size_t j = 0; j < row.size(); ++j) {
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
  if (upper > lower) spread = std::min(spread, (upper - lower) / 4);
  if (spread == infinity) spread = mcse;
  const int first = power_of_ten_below(largest);
  const int last = spread == infinity ? first - 3 : std::max(power_of_ten_below(spread) - 1, first - 12);
  const bool too_many_zeros = first < -4 || (first >= 7 && last >= 3) || first >= 15;
  if (too_many_zeros) return {.decimals = std::max(first - last, 0), .exponent = first};
  return {.decimals = std::max(-last, 0)};
}

inline std::string share_text(double share) {
  if (share > 0 && share < 0.0005) return "<0.1%";
  if (share < 1 && share >= 0.9995) return ">99.9%";
  return fixed_point_text(100 * share, 1) + "%";
}

inline std::string sheet_number_text(double value, Style style, SheetScale scale) {
  if (std::isnan(value)) return "NaN";
  if (std::isinf(value)) return value > 0 ? "Inf" : "-Inf";
  switch (style) {
    case Style::estimate:
      if (scale.exponent == 0) return fixed_point_text(value, scale.decimals);
      return fixed_point_text(value / std::pow(10.0, scale.exponent), scale.decimals) + "e" +
             std::to_string(scale.exponent);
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
  using Range = std::pair<char32_t, char32_t>;
  constexpr Range combining[] = {{0x300, 0x36F},   {0x483, 0x489},   {0x591, 0x5BD},   {0x64B, 0x65F},
                                 {0x1AB0, 0x1AFF}, {0x1DC0, 0x1DFF}, {0x200B, 0x200F}, {0x20D0, 0x20FF},
                                 {0x3099, 0x309A}, {0xFE00, 0xFE0F}, {0xFE20, 0xFE2F}};
  constexpr Range wide[] = {{0x1100, 0x115F}, {0x2E80, 0xA4CF},   {0xAC00, 0xD7A3},
                            {0xF900, 0xFAFF}, {0xFE30, 0xFE6F},   {0xFF00, 0xFF60},
                            {0xFFE0, 0xFFE6}, {0x1F300, 0x1FAFF}, {0x20000, 0x3FFFD}};
  const auto holds = [code](Range range) { return code >= range.first && code <= range.second; };
  if (std::any_of(std::begin(combining), std::end(combining), holds)) return 0;
  return std::any_of(std::begin(wide), std::end(wide), holds) ? 2 : 1;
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

// Pads numbers on the right so that their decimal points line up.
inline void align_decimal_points(std::vector<std::string>& numbers) {
  const auto tail = [](const std::string& text) {
    return text.size() - std::min(text.find_first_of(".e%"), text.size());
  };
  std::size_t longest = 0;
  for (const std::string& text : numbers) longest = std::max(longest, tail(text));
  for (std::string& text : numbers) text.append(longest - tail(text), ' ');
}

inline void append_text_column(std::vector<std::string>& lines, std::vector<std::string> cells, bool right) {
  std::size_t width = 0;
  for (std::string& cell : cells) {
    cell = without_controls(std::move(cell));
    width = std::max(width, display_width(cell));
  }
  lines.resize(cells.size());
  for (std::size_t i = 0; i < cells.size(); ++i) {
    const std::string padding(width - display_width(cells[i]), ' ');
    lines[i] += (right ? padding + cells[i] : cells[i] + padding) + "  ";
  }
}

inline std::vector<std::string> sheet_body_lines(const Sheet& sheet) {
  const auto cells = formatted_cells(sheet);
  std::vector<std::string> lines;
  if (cells.empty()) return lines;
  if (sheet.record) {
    std::vector<std::string> headings, values;
    for (std::size_t j = 0; j < sheet.columns.size(); ++j) {
      if (std::holds_alternative<std::monostate>(sheet.rows[0][j])) continue;
      headings.push_back(sheet.columns[j].heading);
      values.push_back(cells[0][j]);
    }
    append_text_column(lines, std::move(headings), false);
    append_text_column(lines, std::move(values), false);
    return lines;
  }
  for (std::size_t j = 0; j < sheet.columns.size(); ++j) {
    std::vector<std::string> column;
    column.reserve(cells.size() + 1);
    for (const auto& row : cells) column.push_back(row[j]);
    const bool numeric = is_numeric(sheet, j);
    if (numeric) align_decimal_points(column);
    column.insert(column.begin(), sheet.columns[j].heading);
    append_text_column(lines, std::move(column), numeric);
  }
  return lines;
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

}  // namespace detail

LINDLEY_INLINE std::vector<std::vector<std::string>> formatted_cells(const Sheet& sheet) {
  std::vector<std::vector<std::string>> cells;
  for (const auto& row : sheet.rows) {
    if (row.size() != sheet.columns.size() + sheet.hidden_keys.size()) {
      throw Error("sheet " + detail::in_quotes(sheet.key) + " has " +
                  detail::counted(std::ssize(sheet.columns), "column") + " but a row of " +
                  detail::counted(std::ssize(row), "cell"));
    }
    const auto scale = detail::scale_of_estimates(sheet, row);
    auto& texts = cells.emplace_back(sheet.columns.size());
    for (std::size_t j = 0; j < texts.size(); ++j) {
      texts[j] = detail::sheet_cell_text(row[j], sheet.columns[j].style, scale);
    }
  }
  return cells;
}

LINDLEY_INLINE bool is_numeric(const Sheet& sheet, std::size_t column) {
  return std::any_of(sheet.rows.begin(), sheet.rows.end(), [column](const auto& row) {
    return std::holds_alternative<double>(row.at(column)) || std::holds_alternative<Index>(row[column]);
  });
}

LINDLEY_INLINE std::string to_text(const Sheet& sheet) {
  std::string text = sheet.title.empty() ? "" : detail::without_controls(sheet.title) + '\n';
  if (sheet.prose) {
    for (std::vector<std::string>& row : formatted_cells(sheet)) {
      row.front() += ':';
      text += detail::wrapped_paragraph(detail::joined(row, " "));
    }
  } else {
    for (const std::string& line : detail::sheet_body_lines(sheet)) {
      text.append(line, 0, line.find_last_not_of(' ') + 1).push_back('\n');
    }
  }
  for (const std::string& note : sheet.notes) text += detail::wrapped_paragraph(note);
  for (const std::string& warning : sheet.warnings) text += detail::wrapped_paragraph("Warning: " + warning);
  return text;
}

LINDLEY_INLINE std::string to_text(const std::vector<Sheet>& sheets) {
  std::string text;
  for (const Sheet& sheet : sheets) {
    const std::string part = to_text(sheet);
    if (!text.empty() && !part.empty()) text += '\n';
    text += part;
  }
  return text;
}

}  // namespace lindley
