#pragma once

#include "lindley/io/formats.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <sstream>
#include <utility>
#include <variant>

#include "lindley/core/text.hpp"
#include "lindley/data/cell_text.hpp"
#include "lindley/draws/quantity.hpp"

namespace lindley {
namespace detail {

inline bool is_control_byte(char c) { return static_cast<unsigned char>(c) < 0x20 || c == 0x7F; }

inline std::string markdown_escaped(std::string_view text) {
  std::string result;
  for (const char c : text) {
    if (c == '<' || c == '>' || c == '&') {
      result += c == '<' ? "&lt;" : (c == '>' ? "&gt;" : "&amp;");
      continue;
    }
    if (std::string_view("\\`*_[]|~#$^@").find(c) != std::string_view::npos) result += '\\';
    result += is_control_byte(c) ? ' ' : c;
  }
  return result;
}

inline std::string latex_escaped(std::string_view text) {
  // Braces keep a leading [ or * from being read as part of the \\ before it.
  constexpr std::pair<char, std::string_view> spelt[] = {{'\\', "\\textbackslash{}"},
                                                         {'~', "\\textasciitilde{}"},
                                                         {'^', "\\textasciicircum{}"},
                                                         {'<', "\\textless{}"},
                                                         {'>', "\\textgreater{}"},
                                                         {'|', "\\textbar{}"},
                                                         {'[', "{[}"},
                                                         {'*', "{*}"},
                                                         {'`', "\\`{}"}};
  std::string result;
  if (text.starts_with('-') && parse_number(text)) {
    result = "$-$";
    text.remove_prefix(1);
  }
  for (const char c : text) {
    const auto* special =
        std::find_if(std::begin(spelt), std::end(spelt), [c](auto pair) { return pair.first == c; });
    if (special != std::end(spelt)) {
      result += special->second;
      continue;
    }
    if (c == '-' && result.ends_with('-')) result += "{}";
    if (std::string_view("&%$#_{}").find(c) != std::string_view::npos) result += '\\';
    result += is_control_byte(c) ? ' ' : c;
  }
  return result;
}

// Alignments are l or r for each column. A record's headings are empty.
inline std::string markdown_head(const std::vector<std::string>& headings, const std::string& alignments) {
  std::string text = "| " + joined(headings, " | ") + " |\n|";
  for (const char alignment : alignments) text += alignment == 'r' ? "--:|" : ":--|";
  return text + '\n';
}

inline std::string markdown_row(const std::vector<std::string>& cells) {
  return "| " + joined(cells, " | ") + " |\n";
}

inline std::string latex_row(const std::vector<std::string>& cells) {
  return joined(cells, " & ") + " \\\\\n";
}

inline std::string latex_head(const std::vector<std::string>& headings, const std::string& alignments) {
  return "\\begin{tabular}{" + alignments + "}\n\\hline\n" +
         (joined(headings, "").empty() ? "" : latex_row(headings) + "\\hline\n");
}

struct DocumentMarkup {
  std::string (*escape)(std::string_view);
  std::string (*head)(const std::vector<std::string>& headings, const std::string& alignments);
  std::string (*row)(const std::vector<std::string>& cells);
  std::string foot, bold_start, bold_end;
};

inline void write_document_table(std::ostream& stream, const Sheet& sheet, const DocumentMarkup& markup) {
  const auto escaped = [&](std::vector<std::string> texts) {
    for (std::string& text : texts) text = markup.escape(text);
    return texts;
  };
  if (sheet.record) {
    stream << markup.head({"", ""}, "ll");
    const std::vector<std::string> cells = formatted_row(sheet, sheet.rows[0]);
    for (std::size_t j = 0; j < cells.size(); ++j) {
      if (std::holds_alternative<std::monostate>(sheet.rows[0][j])) continue;
      stream << markup.row(escaped({sheet.columns[j].heading, cells[j]}));
    }
  } else {
    std::vector<std::string> headings;
    std::string alignments;
    for (const SheetColumn& column : sheet.columns) {
      alignments += is_numeric(sheet, headings.size()) ? 'r' : 'l';
      headings.push_back(markup.escape(column.heading));
    }
    stream << markup.head(headings, alignments);
    for (const auto& row : sheet.rows) stream << markup.row(escaped(formatted_row(sheet, row)));
  }
  stream << markup.foot;
}

inline void write_document(std::ostream& stream, const std::vector<Sheet>& sheets,
                           const DocumentMarkup& markup) {
  const auto bold = [&](std::string_view text) {
    return markup.bold_start + markup.escape(text) + markup.bold_end;
  };
  bool is_first = true;
  const auto paragraph = [&]() -> std::ostream& {
    return stream << (std::exchange(is_first, false) ? "" : "\n");
  };
  for (const Sheet& sheet : sheets) {
    if (!sheet.title.empty()) paragraph() << bold(sheet.title) << '\n';
    if (!sheet.rows.empty()) write_document_table(paragraph(), sheet, markup);
    for (const std::string& note : sheet.notes) paragraph() << markup.escape(note) << '\n';
    for (const std::string& warning : sheet.warnings)
      paragraph() << bold("Warning:") << ' ' << markup.escape(warning) << '\n';
  }
}

inline std::string text_written_by(void (*write)(std::ostream&, const std::vector<Sheet>&),
                                   const std::vector<Sheet>& sheets) {
  std::ostringstream text;
  write(text, sheets);
  return std::move(text).str();
}

LINDLEY_INLINE void append_csv_number(std::string& out, double value) {
  if (!std::isfinite(value)) {
    out += std::isnan(value) ? "NaN" : (value > 0 ? "Inf" : "-Inf");
    return;
  }
  std::array<char, 32> digits{};
  out.append(digits.data(), std::to_chars(digits.begin(), digits.end(), value).ptr - digits.data());
}

inline std::string csv_cell_field(const SheetCell& cell) {
  std::string field;
  if (const auto* number = std::get_if<double>(&cell)) append_csv_number(field, *number);
  if (const auto* count = std::get_if<Index>(&cell)) field = std::to_string(*count);
  if (const auto* flag = std::get_if<bool>(&cell)) field = *flag ? "TRUE" : "FALSE";
  if (const auto* text = std::get_if<std::string>(&cell)) field = csv_cell(*text);
  return field;
}

// Where each of a sheet's columns goes among `keys`, to which it adds those that are new.
inline std::vector<std::size_t> csv_positions(const Sheet& sheet, std::vector<std::string>& keys) {
  std::vector<std::size_t> positions;
  for (const SheetColumn& column : sheet.columns) {
    const auto is_free = [&](std::size_t at) {
      return std::count(positions.begin(), positions.end(), at) == 0;
    };
    std::size_t at = 0;
    while (at < keys.size() && (keys[at] != column.key || !is_free(at))) ++at;
    if (at == keys.size()) keys.push_back(column.key);
    positions.push_back(at);
  }
  return positions;
}

}  // namespace detail

LINDLEY_INLINE std::string to_markdown(const std::vector<Sheet>& sheets) {
  return detail::text_written_by(write_markdown, sheets);
}

LINDLEY_INLINE std::string to_latex(const std::vector<Sheet>& sheets) {
  return detail::text_written_by(write_latex, sheets);
}

LINDLEY_INLINE std::string to_csv(const std::vector<Sheet>& sheets) {
  return detail::text_written_by(write_csv, sheets);
}

LINDLEY_INLINE void write_markdown(std::ostream& stream, const std::vector<Sheet>& sheets) {
  using namespace detail;
  write_document(stream, sheets, {markdown_escaped, markdown_head, markdown_row, "", "**", "**"});
}

LINDLEY_INLINE void write_latex(std::ostream& stream, const std::vector<Sheet>& sheets) {
  using namespace detail;
  write_document(stream, sheets,
                 {latex_escaped, latex_head, latex_row, "\\hline\n\\end{tabular}\n", "\\textbf{", "}"});
}

LINDLEY_INLINE void write_csv(std::ostream& stream, const std::vector<Sheet>& sheets) {
  std::vector<std::string> keys, warnings;
  for (const Sheet& sheet : sheets) {
    detail::csv_positions(sheet, keys);
    detail::merge_warnings(warnings, sheet.warnings);
  }
  const auto add_line = [&](std::string_view table, const std::vector<std::string>& fields,
                            std::string_view last) {
    if (sheets.size() > 1) stream << detail::csv_cell(table) << ',';
    stream << detail::joined(fields, ",");
    if (!warnings.empty()) stream << ',' << detail::csv_cell(last);
    stream << '\n';
  };
  std::vector<std::string> fields(keys.size());
  std::transform(keys.begin(), keys.end(), fields.begin(), detail::csv_cell);
  add_line("table", fields, "warnings");

  const std::string warning = detail::joined(warnings, " ");
  for (const Sheet& sheet : sheets) {
    const std::vector<std::size_t> positions = detail::csv_positions(sheet, keys);
    fields.assign(keys.size(), "");
    if (sheet.rows.empty() && !sheet.warnings.empty()) add_line(sheet.key, fields, warning);
    for (const auto& row : sheet.rows) {
      for (std::size_t j = 0; j < positions.size(); ++j)
        fields[positions[j]] = detail::csv_cell_field(row.at(j));
      add_line(sheet.key, fields, warning);
    }
  }
}

}  // namespace lindley
