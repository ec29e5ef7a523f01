#pragma once

#include "lindley/report/html.hpp"

#include <algorithm>
#include <string_view>
#include <variant>
#include <vector>

#include "lindley/core/text.hpp"
#include "lindley/report/page_style.hpp"
#include "lindley/report/phrases.hpp"
#include "lindley/report/typesetting.hpp"

namespace lindley {
namespace detail {

inline std::string html_element(const std::string& tag, std::string_view text, const std::string& kind = {}) {
  return "<" + tag + (kind.empty() ? "" : " class=\"" + kind + "\"") + ">" + markup_text(text) + "</" + tag +
         ">";
}

// Only a long label may break within a word, or a table would squeeze its short ones.
inline std::string html_cell(const std::string& tag, const std::string& text, bool numeric) {
  constexpr std::size_t widest_unbroken = 18;
  return html_element(tag, text, numeric ? "n" : (display_width(text) > widest_unbroken ? "long" : ""));
}

inline std::string html_record_rows(const Sheet& sheet) {
  const std::vector<std::string> cells = formatted_cells(sheet).front();
  std::string html;
  for (std::size_t j = 0; j < cells.size(); ++j) {
    if (std::holds_alternative<std::monostate>(sheet.rows[0][j])) continue;
    html += "<tr>" + html_cell("th", sheet.columns[j].heading, false) + html_cell("td", cells[j], false) +
            "</tr>\n";
  }
  return html;
}

inline std::string html_table_rows(const Sheet& sheet, std::size_t most) {
  std::vector<bool> numeric;
  std::string html = "<thead><tr>";
  for (std::size_t j = 0; j < sheet.columns.size(); ++j) {
    numeric.push_back(is_numeric(sheet, j));
    html += html_cell("th", sheet.columns[j].heading, numeric[j]);
  }
  html += "</tr></thead><tbody>\n";
  const auto rows = formatted_cells(sheet);
  for (std::size_t i = 0; i < std::min(most, rows.size()); ++i) {
    html += "<tr>";
    for (std::size_t j = 0; j < numeric.size(); ++j) html += html_cell("td", rows[i][j], numeric[j]);
    html += "</tr>\n";
  }
  return html + "</tbody>";
}

// Numbers the tables and figures as it goes.
class HtmlWriter {
 public:
  explicit HtmlWriter(const Report& report) : failures_(failure_warnings(report.problems)) {}

  std::string chapter(const Chapter& chapter, const std::string& attributes) {
    std::string html = "<section " + attributes + ">\n" + html_element("h2", chapter.title) + '\n';
    for (const Section& section : chapter.sections) {
      if (!section.title.empty()) html += html_element("h3", section.title) + '\n';
      for (const Content& content : section.contents) html += std::visit(*this, content.value);
    }
    return html + "</section>\n";
  }

  std::string operator()(const std::string& paragraph) const { return html_element("p", paragraph) + '\n'; }

  std::string operator()(const std::vector<Sheet>& sheets) {
    std::string html;
    for (const Sheet& sheet : sheets) html += table(sheet);
    return html;
  }

  std::string operator()(const Figure& figure) {
    // A phone has no room for numbers beside the marks.
    Figure narrow = figure;
    for (Facet& facet : narrow.facets) facet.y.annotations.clear();
    return "<figure class=\"picture\"><div class=\"wide\">" +
           figure.svg({.width = wide_figure_width, .warnings = false}) + "</div><div class=\"narrow\">" +
           narrow.svg({.width = narrow_figure_width, .warnings = false}) + "</div>" +
           caption("Figure", ++figures_, figure.title, figure.caption) + warnings(figure.warnings) +
           "</figure>\n";
  }

 private:
  static constexpr std::size_t most_unfolded_rows = 60;
  static constexpr std::size_t most_rows = 2000;

  static std::string caption(const std::string& kind, int number, const std::string& title,
                             const std::string& text) {
    const std::string label =
        kind + " " + std::to_string(number) + (title.empty() ? "." : ". " + title + ".");
    return "<figcaption>" + html_element("b", label) + " " + markup_text(text) + "</figcaption>\n";
  }

  std::string table(const Sheet& sheet) {
    std::string html = "<figure class=\"table\">" + caption("Table", ++tables_, sheet.title, "");
    const bool folded = sheet.rows.size() > most_unfolded_rows;
    if (folded) {
      const std::string count = prose_count(std::ssize(sheet.rows), "row");
      html +=
          "<details>" + html_element("summary", sheet.rows.size() > most_rows
                                                    ? "The first " + prose_number(most_rows) + " of " + count
                                                    : count);
    }
    if (!sheet.rows.empty()) {
      html += "<div class=\"scroll\"><table>" +
              (sheet.record ? html_record_rows(sheet) : html_table_rows(sheet, most_rows)) + "</table></div>";
    }
    if (folded) html += "</details>";
    for (const std::string& note : sheet.notes) html += html_element("p", note, "note");
    return html + warnings(sheet.warnings) + "</figure>\n";
  }

  // The fit's own failures are spelt out once, at the top.
  [[nodiscard]] std::string warnings(std::vector<std::string> all) const {
    const auto is_the_fits = [&](const std::string& warning) {
      return std::find(failures_.begin(), failures_.end(), warning) != failures_.end();
    };
    const auto note = [](const std::string& text) {
      return html_element("p", "Warning: " + text, "note warning");
    };
    const bool failed = std::erase_if(all, is_the_fits) > 0;
    std::string html = failed ? note("The fit failed its checks, so this may be wrong.") : "";
    for (const std::string& warning : all) html += note(warning);
    return html;
  }

  std::vector<std::string> failures_;
  int tables_ = 0;
  int figures_ = 0;
};

inline std::string html_navigation(const Report& report) {
  std::string html = "<nav>";
  for (std::size_t i = 0; i < report.chapters.size(); ++i) {
    html +=
        "<a href=\"#chapter-" + std::to_string(i) + "\">" + markup_text(report.chapters[i].title) + "</a>";
  }
  return html + "</nav>\n";
}

}  // namespace detail

LINDLEY_INLINE std::string to_html(const Report& report) {
  std::string html =
      "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
      "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
      "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src "
      "'unsafe-inline'\">\n" +
      detail::html_element("title", report.title) + "\n<style>" + std::string(detail::page_style) +
      "</style>\n</head>\n<body>\n<header>" + detail::html_element("h1", report.title) +
      detail::html_element("p", report.subtitle) + "</header>\n<main>\n";
  const bool is_sound = report.problems.empty() || report.problems[0].severity == Problem::Severity::note;
  const std::string tone = is_sound ? "sound" : severity_name(report.problems[0].severity);
  detail::HtmlWriter writer(report);
  for (std::size_t i = 0; i < report.chapters.size(); ++i) {
    std::string attributes = "id=\"chapter-" + std::to_string(i) + "\"";
    if (i == 0) attributes.append(" class=\"verdict ").append(tone).append("\"");
    html += writer.chapter(report.chapters[i], attributes);
    if (i == 0) html += detail::html_navigation(report);
  }
  return html + "</main>\n" +
         detail::html_element("footer", "Made with lindley " + std::string(version) + ".") +
         "\n</body>\n</html>\n";
}

}  // namespace lindley
