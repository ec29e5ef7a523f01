#include "output_files.hpp"

#include <array>
#include <string>
#include <string_view>
#include <variant>

#include "lindley/core/files.hpp"
#include "lindley/detail/csv/wildcards.hpp"
#include "lindley/detail/stored/checksum.hpp"
#include "lindley/detail/system/platform.hpp"
#include "lindley/io/binary_file.hpp"
#include "lindley/io/stan_export.hpp"
#include "process.hpp"

namespace cli {
namespace {

namespace ly = lindley;

std::string name_of(Output kind) {
  constexpr std::array names{"a fit file",
                             "an export of draws",
                             "a report",
                             "a figure",
                             "a table of simulated data",
                             "a table of true values",
                             "a table of replicates",
                             "a table of prepared data",
                             "a file to resume"};
  return names.at(static_cast<std::size_t>(kind));
}

std::string mark_for(const Path& path, Output kind) {
  std::ifstream stream = ly::detail::open_for_reading(path);
  ly::detail::Checksum checksum;
  std::string block(1U << 16U, '\0');
  while (stream.read(block.data(), std::ssize(block)).gcount() > 0)
    checksum.add(std::string_view(block).substr(0, stream.gcount()));
  return name_of(kind) + ", " + std::to_string(checksum.value());
}

bool holds_draws(const Path& path, std::string_view start) {
  if (start.starts_with(ly::stan_csv_signature) || start.starts_with("{\n  \"chains\": ")) return true;
  constexpr std::size_t longest_header = 1U << 25U;
  const std::string text = ly::detail::bytes_at_stake(path, longest_header);
  return text.substr(0, text.find('\n')).ends_with(",.chain,.iteration,.draw");
}

bool may_be_replaced(const Path& path, Output kind) {
  const std::string start = ly::detail::bytes_at_stake(path, 1000);
  if (start.empty()) return true;
  switch (kind) {
    case Output::resumed:
      return true;
    case Output::fit:
      return ly::is_fit_file(path) && !ly::is_checkpoint_file(path);
    case Output::draws:
      return holds_draws(path, start);
    case Output::report:
      return start.starts_with("<!DOCTYPE html>\n<html lang=\"en\">\n") &&
             start.find("content=\"default-src 'none'; style-src 'unsafe-inline'") != std::string::npos;
    case Output::figure:
      return start.starts_with(R"(<svg xmlns="http://www.w3.org/2000/svg" role="img")");
    default:
      return !mark_on(path).empty() && mark_on(path) == mark_for(path, kind);
  }
}

}  // namespace

Option OutputFiles::force_option() {
  return {"--force", "", "Replace a file even if it is not an earlier output of this kind", &force_};
}

void OutputFiles::protect(const std::vector<Path>& inputs) {
  taken_.insert(taken_.end(), inputs.begin(), inputs.end());
  // The shell makes the file of `> prepared.csv` before a pattern is filled in.
  const auto output = ly::detail::identity_of(1);
  for (const Path& input : inputs) {
    std::error_code unknown;
    if (output && std::filesystem::is_regular_file(input, unknown) &&
        ly::detail::identity_of(input) == output)
      throw ly::Error("the output goes to " + input.string() +
                      ", which this command reads; choose another path");
  }
}

void OutputFiles::protect_data(const ly::DataSource& source) {
  protect(ly::files_of(source));
  patterns_.insert(patterns_.end(), source.files.begin(), source.files.end());
}

void OutputFiles::protect_analysis(const ly::Analysis& analysis) {
  protect(ly::files_of(analysis));
  protect_data(analysis.data);
  for (const ly::DataStep& step : analysis.steps) {
    if (const auto* join = std::get_if<ly::JoinStep>(&step)) protect_data(join->data);
  }
}

void OutputFiles::refuse_future_input(const Path& path) const {
  for (const Path& pattern : patterns_) {
    if (!ly::detail::would_find(pattern, path)) continue;
    throw ly::Error(path.string() + " would be read as data next time, since it fits " + pattern.string() +
                    "; choose another folder");
  }
}

void OutputFiles::claim(const Path& path, Output kind) {
  if (path.empty()) return;
  for (const Path& other : taken_) {
    if (!ly::is_same_file(path, other)) continue;
    throw ly::Error("writing " + path.string() + " would replace " + other.string() +
                    ", which this command needs; choose another path");
  }
  refuse_future_input(path);
  ly::check_writable(path);
  if (!force_ && !may_be_replaced(path, kind)) {
    throw ly::Error(path.string() + " exists, and is not " + name_of(kind) +
                    " as lindley wrote it; choose another path, or add --force to replace it");
  }
  taken_.push_back(path);
}

void mark_as_written(const Path& path, Output kind) {
  if (!ly::detail::bytes_at_stake(path, 1).empty()) put_mark_on(path, mark_for(path, kind));
}

}  // namespace cli
