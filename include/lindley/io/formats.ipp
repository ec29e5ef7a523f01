#pragma once

#include "lindley/io/formats.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <utility>
#include <variant>

#include "lindley/core/text.hpp"
#include "lindley/data/cell_text.hpp"
#include "lindley/draws/quantity.hpp"

namespace lindley {
namespace detail {

// A sheet's rounded and escaped cells. A record has a row for each field, and empty headings.
struct DocumentTable {
  std::vector<std::string> headings{};
  std::vector<std::vector<std::string>> rows{};
  std::string alignments{};  // l or r for each column
};

using DocumentEscape = std::string (*)(std::string_view);

inline DocumentTable document_table(const Sheet& sheet, DocumentEscape escape) {
  DocumentTable table{.rows = formatted_cells(sheet)};
  for (auto& row : table.rows) {
    for (std::string& cell : row) cell = escape(cell);
  }
  for (std::size_t j = 0; j < sheet.columns.size(); ++j) {
    table.headings.push_back(escape(sheet.columns[j].heading));
    table.alignments += is_numeric(sheet, j) ? 'r' : 'l';
  }
  if (!sheet.record || table.rows.empty()) return table;
  DocumentTable record{.headings = {"", ""}, .alignments = "ll"};
  for (std::size_t j = 0; j < sheet.columns.size(); ++j) {
    if (std::holds_alternative<std::monostate>(sheet.rows[0][j])) continue;
    record.rows.push_back({table.headings[j], table.rows[0][j]});
  }
  return record;
}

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

inline std::string markdown_table(const DocumentTable& table) {
  std::string text = "| " + joined(table.headings, " | ") + " |\n|";
  for (const char alignment : table.alignments) text += alignment == 'r' ? "--:|" : ":--|";
  for (const auto& row : table.rows) text += "\n| " + joined(row, " | ") + " |";
  return text;
}

inline std::string latex_table(const DocumentTable& table) {
  std::string text = "\\begin{tabular}{" + table.alignments + "}\n\\hline\n";
  if (!joined(table.headings, "").empty()) text += joined(table.headings, " & ") + " \\\\\n\\hline\n";
  for (const auto& row : table.rows) text += joined(row, " & ") + " \\\\\n";
  return text + "\\hline\n\\end{tabular}";
}

struct DocumentMarkup {
  DocumentEscape escape;
  std::string (*table)(const DocumentTable&);
  std::string bold_start, bold_end;
};

inline std::string document_text(const std::vector<Sheet>& sheets, const DocumentMarkup& markup) {
  const auto bold = [&](std::string_view text) {
    return markup.bold_start + markup.escape(text) + markup.bold_end;
  };
  std::vector<std::string> paragraphs;
  for (const Sheet& sheet : sheets) {
    if (!sheet.title.empty()) paragraphs.push_back(bold(sheet.title));
    if (!sheet.rows.empty()) paragraphs.push_back(markup.table(document_table(sheet, markup.escape)));
    for (const std::string& note : sheet.notes) paragraphs.push_back(markup.escape(note));
    for (const std::string& warning : sheet.warnings)
      paragraphs.push_back(bold("Warning:") + " " + markup.escape(warning));
  }
  return joined(paragraphs, "\n\n") + '\n';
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
  return detail::document_text(sheets, {detail::markdown_escaped, detail::markdown_table, "**", "**"});
}

LINDLEY_INLINE std::string to_latex(const std::vector<Sheet>& sheets) {
  return detail::document_text(sheets, {detail::latex_escaped, detail::latex_table, "\\textbf{", "}"});
}

LINDLEY_INLINE std::string to_csv(const std::vector<Sheet>& sheets) {
  std::vector<std::string> keys, warnings;
  for (const Sheet& sheet : sheets) {
    detail::csv_positions(sheet, keys);
    detail::merge_warnings(warnings, sheet.warnings);
  }
  std::string text;
  const auto add_line = [&](std::string_view table, const std::vector<std::string>& fields,
                            std::string_view last) {
    if (sheets.size() > 1) text += detail::csv_cell(table) + ',';
    text += detail::joined(fields, ",");
    if (!warnings.empty()) text += ',' + detail::csv_cell(last);
    text += '\n';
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
  return text;
}

}  // namespace lindley
