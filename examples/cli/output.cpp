#include "output.hpp"

#include <algorithm>

#include "lindley/core/files.hpp"
#include "lindley/io/formats.hpp"

namespace cli {

std::vector<Option> Printer::after(std::vector<Option> options) {
  options.push_back({"--json", "", "Print JSON", &json_});
  options.push_back(
      {"--format", "NAME", "Print as", &format_, false, {"text", "json", "markdown", "latex", "csv"}});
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
  std::cout << (json_ || format_ == "json" ? lindley::to_json_text(json()) : text_of(sheets));
}

std::string Printer::text_of(const std::vector<lindley::Sheet>& sheets) const {
  if (format_ == "markdown") return lindley::to_markdown(sheets);
  if (format_ == "latex") return lindley::to_latex(sheets);
  return format_ == "csv" ? lindley::to_csv(sheets) : lindley::to_text(sheets);
}

void tell(std::string message) {
  // Messages quote users' text, which must not steer the terminal.
  const auto is_control = [](unsigned char c) { return (c < 0x20 && c != '\n') || c == 0x7F; };
  std::replace_if(message.begin(), message.end(), is_control, ' ');
  std::cerr << "lindley: " + message + '\n';
}

Status verdict(bool failed_checks) {
  if (!failed_checks) return Status::success;
  std::cout.flush();
  tell("the fit failed its checks, so these results may be wrong; its summary lists the problems");
  return Status::failed_checks;
}

void check_output(const std::filesystem::path& output, const std::vector<std::filesystem::path>& inputs) {
  for (const std::filesystem::path& input : inputs) {
    if (lindley::is_same_file(output, input)) {
      throw lindley::Error("writing " + output.string() + " would replace " + input.string() +
                           ", which this command needs; choose another path");
    }
  }
  lindley::check_writable(output);
}

}  // namespace cli
