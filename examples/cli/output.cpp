#include "output.hpp"

#include <algorithm>

#include "lindley/io/formats.hpp"
#include "lindley/model/model_problems.hpp"

namespace cli {
namespace {

// After them comes their text as a terminal shows it, unless they are too long for anyone to read.
void print_binary(const std::vector<lindley::Sheet>& sheets) {
  constexpr std::size_t most_rows_as_text = 2000;
  lindley::detail::TableFileWriter& tables = binary_output();
  std::size_t rows = 0;
  for (const lindley::Sheet& sheet : sheets) {
    tables.add(sheet);
    rows += sheet.rows.size();
  }
  if (rows <= most_rows_as_text)
    tables.add({.key = "text", .columns = {{"text", "Text"}}, .rows = {{lindley::to_text(sheets)}}});
}

}  // namespace

lindley::detail::TableFileWriter& binary_output() {
  static lindley::detail::TableFileWriter tables(std::cout);
  return tables;
}

std::vector<Option> Printer::after(std::vector<Option> options) {
  options.push_back({"--json", "", "Print JSON", &json_});
  options.push_back({"--format",
                     "NAME",
                     "Print as",
                     &format_,
                     false,
                     {"text", "json", "markdown", "latex", "csv", "binary"}});
  return options;
}

void Printer::check() const {
  if (json_ && !format_.empty() && format_ != "json") {
    throw lindley::Error("--json and --format " + format_ + " disagree; give one");
  }
}

void Printer::print(const std::vector<lindley::Sheet>& sheets,
                    const std::function<lindley::JsonValue()>& json) const {
  check();
  if (is_binary()) return print_binary(sheets);
  if (format_ == "markdown") return lindley::write_markdown(std::cout, sheets);
  if (format_ == "latex") return lindley::write_latex(std::cout, sheets);
  if (format_ == "csv") return lindley::write_csv(std::cout, sheets);
  if (!json_ && format_ != "json") return lindley::write_text(std::cout, sheets);
  if (sheets.size() == 1) return lindley::write_json(std::cout, sheets.front());
  std::cout << lindley::to_json_text(json());
}

void tell(std::string message) {
  // Messages quote users' text, which must not steer the terminal.
  const auto is_control = [](unsigned char c) { return (c < 0x20 && c != '\n') || c == 0x7F; };
  std::replace_if(message.begin(), message.end(), is_control, ' ');
  std::cerr << "lindley: " + message + '\n';
}

void tell_problems(const lindley::AnyModel& model) {
  for (const lindley::Problem& problem : lindley::model_problems(model)) {
    if (problem.severity != lindley::Severity::note)
      tell(severity_name(problem.severity) + ": " + problem.finding + " " + problem.advice);
  }
}

Status verdict(bool failed_checks) {
  if (!failed_checks) return Status::success;
  std::cout.flush();
  tell("the fit failed its checks, so these results may be wrong; its summary lists the problems");
  return Status::failed_checks;
}

}  // namespace cli
