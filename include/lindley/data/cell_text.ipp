#pragma once

#include "lindley/data/cell_text.hpp"

#include <algorithm>
#include <cmath>

#include "lindley/core/lists.hpp"
#include "lindley/core/text.hpp"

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

LINDLEY_INLINE CellReading read_cell_text(std::string_view text) {
  CellReading reading{.with_point = number_with_mark(text, '.')};
  const bool has_mark = any_in(text, [](char c) { return c == '.' || c == ','; });
  reading.with_comma = has_mark ? number_with_mark(text, ',') : reading.with_point;
  if (reading.is_number()) return reading;
  const std::string word = lower_case(text);
  if (word == "true" || word == "false") reading.logical = word == "true" ? 1 : 0;
  reading.missing = text.empty() || text == "NA" || text == "NaN" || text == "#N/A";
  reading.maybe_missing = word == "na" || word == "nan" || word == "n/a";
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
  std::string cell = '"' + guard;
  for (const char c : text) cell.append(c == '"' ? 2 : 1, c);
  return cell + '"';
}

}  // namespace lindley::detail
