#pragma once

#include "lindley/report/report_folder.hpp"

#include <string>
#include <system_error>
#include <variant>
#include <vector>

#include "lindley/core/files.hpp"
#include "lindley/core/text.hpp"
#include "lindley/io/formats.hpp"

namespace lindley {
namespace detail {

// Titles hold users' labels, so only their ASCII letters and digits reach a file's name.
inline std::string export_stem(const std::string& kind, int number, const std::string& title) {
  constexpr std::size_t longest = 60;
  std::string stem = kind + (number < 10 ? "-0" : "-") + std::to_string(number) + "-";
  for (const char c : lower_case(title).substr(0, longest)) {
    if ((c >= 'a' && c <= 'z') || (c >= '0' && c <= '9')) {
      stem += c;
    } else if (stem.back() != '-') {
      stem += '-';
    }
  }
  if (stem.back() == '-') stem.pop_back();
  return stem;
}

class FolderWriter {
 public:
  explicit FolderWriter(std::filesystem::path folder) : folder_(std::move(folder)) {}

  void operator()(const std::string& /*paragraph*/) const {}

  void operator()(const std::vector<Sheet>& sheets) {
    for (const Sheet& sheet : sheets) {
      const std::string stem = export_stem("table", ++tables_, sheet.title);
      write_file(folder_ / (stem + ".md"), to_markdown(sheet));
      write_file(folder_ / (stem + ".tex"), to_latex(sheet));
      write_file(folder_ / (stem + ".csv"), to_csv(sheet));
    }
  }

  void operator()(const Figure& figure) {
    const std::string stem = export_stem("figure", ++figures_, figure.title);
    write_svg(figure, folder_ / (stem + ".svg"));
    write_file(folder_ / (stem + ".csv"), to_csv(figure));
  }

 private:
  std::filesystem::path folder_;
  int tables_ = 0;
  int figures_ = 0;
};

LINDLEY_INLINE void make_export_folder(const std::filesystem::path& folder) {
  std::error_code error;
  std::filesystem::create_directories(folder, error);
  if (error) throw WriteError("cannot make the folder " + folder.string() + ": " + error.message());
  check_writable(folder / "table");
}

}  // namespace detail

LINDLEY_INLINE void export_report(const Report& report, const std::filesystem::path& folder) {
  detail::make_export_folder(folder);
  detail::FolderWriter writer(folder);
  for (const Chapter& chapter : report.chapters) {
    for (const Section& section : chapter.sections) {
      for (const Content& content : section.contents) std::visit(writer, content.value);
    }
  }
}

}  // namespace lindley
