#pragma once

#include "lindley/detail/csv/cell_text.hpp"

#include <algorithm>
#include <cmath>
#include <span>

#include "lindley/detail/text/text.hpp"

namespace lindley::detail {

LINDLEY_INLINE std::optional<double> number_with_mark(std::string_view text, char mark) {
  const char other = mark == '.' ? ',' : '.';
  if (text.find(other) == std::string_view::npos) {
    if (const auto value = parse_number(text)) return std::isnan(*value) ? std::nullopt : value;
  }
  std::string plain;
  const auto accept = [&text](std::string_view start) {
    const bool found = text.starts_with(start);
    if (found) text.remove_prefix(start.size());
    return found;
  };
  const auto copy_digits = [&] {
    const std::size_t count = std::min(text.find_first_not_of("0123456789"), text.size());
    plain += text.substr(0, count);
    text.remove_prefix(count);
    return count;
  };
  if (accept("-") || accept("\xE2\x88\x92")) plain = "-";
  if (plain.empty()) accept("+");
  const bool leading_zero = text.starts_with('0');
  const std::size_t leading = copy_digits();
  while (accept({&other, 1}) || accept(" ") || accept("'") || accept("\xC2\xA0") || accept("\xE2\x80\xAF")) {
    if (leading_zero || leading < 1 || leading > 3 || copy_digits() != 3) return std::nullopt;
  }
  if (accept({&mark, 1})) plain += '.';
  copy_digits();
  if (!text.empty() && text[0] != 'e' && text[0] != 'E') return std::nullopt;
  return parse_number(plain.append(text));
}

LINDLEY_INLINE std::size_t decimals_of(std::string_view text) {
  std::size_t count = 0;
  bool is_whole = true;
  for (; !text.empty() && text.back() >= '0' && text.back() <= '9'; text.remove_suffix(1), ++count)
    is_whole = is_whole && text.back() == '0';
  return !is_whole && (text.ends_with('.') || text.ends_with(',')) ? count : 0;
}

LINDLEY_INLINE CellReading read_cell_text(std::string_view text) {
  // PsychoPy writes a list of one time as [0.67].
  if (text.size() > 2 && text.starts_with('[') && text.ends_with(']')) {
    if (const auto value = parse_number(text.substr(1, text.size() - 2)); value && !std::isnan(*value))
      return text.find('.') == std::string_view::npos ? CellReading{value, value} : CellReading{value};
  }
  CellReading reading{.with_point = number_with_mark(text, '.')};
  const bool has_mark = std::ranges::any_of(text, [](char c) { return c == '.' || c == ','; });
  reading.with_comma = has_mark ? number_with_mark(text, ',') : reading.with_point;
  if (reading.is_number()) return reading;
  const std::string word = lower_case(text);
  if (word == "true" || word == "false") reading.logical = word == "true" ? 1 : 0;
  const auto is_text = [text](std::string_view gap) { return gap == text; };
  reading.missing = std::ranges::any_of(std::span(certain_gaps), is_text) ||
                    std::ranges::any_of(std::span(likely_gaps), is_text) || word == "na" || word == "nan" ||
                    word == "n/a" || word == "null";
  return reading;
}

LINDLEY_INLINE bool needs_formula_guard(std::string_view text) {
  const std::size_t first = text.find_first_not_of("' ");
  return first != std::string_view::npos &&
         std::string_view("=+-@\t\r\n").find(text[first]) != std::string_view::npos && !parse_number(text);
}

LINDLEY_INLINE std::string csv_cell(std::string_view text) {
  const std::string guard = needs_formula_guard(text) ? "'" : "";
  if (text.find_first_of(",;\"\t\r\n ") == std::string_view::npos) return guard + std::string(text);
  return quoted_csv_cell(guard + std::string(text));
}

LINDLEY_INLINE std::string quoted_csv_cell(std::string_view text) {
  std::string cell = "\"";
  for (const char c : text) cell.append(c == '"' ? 2 : 1, c);
  return cell + '"';
}

}  // namespace lindley::detail
