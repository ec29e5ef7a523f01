#pragma once

#include "lindley/detail/study/results_file.hpp"

#include <array>
#include <cerrno>
#include <charconv>
#include <cstdint>
#include <map>
#include <system_error>
#include <utility>

#include "lindley/core/files.hpp"
#include "lindley/detail/lists/lists.hpp"
#include "lindley/detail/stored/checksum.hpp"
#include "lindley/detail/system/platform.hpp"
#include "lindley/detail/text/read_number.hpp"
#include "lindley/detail/text/text.hpp"
#include "lindley/io/json_value.hpp"

namespace lindley::detail {

inline constexpr std::string_view results_signature = "lindley-study ";

// Numbers are written as texts too, since JSON has no NaN or infinity.
inline std::string checked_line(const std::vector<std::string>& fields) {
  const std::string list = "[" + joined(mapped(fields, json_string), ",") + "]";
  return study_digest(list) + " " + list + "\n";
}

inline std::vector<std::string> checked_fields(std::string_view line) {
  if (line.ends_with('\n')) line.remove_suffix(1);
  const std::size_t space = line.find(' ');
  if (space == std::string_view::npos || line.substr(0, space) != study_digest(line.substr(space + 1)))
    throw Error("its checksum does not match");
  return parse_json(line.substr(space + 1), "the record").as_texts();
}

template <class Number>
requires std::is_arithmetic_v<Number> Number recorded_number(const std::string& text) {
  Number number{};
  const auto [end, error] = read_number(text.data(), text.data() + text.size(), number);
  if (error != std::errc() || end != text.data() + text.size())
    throw Error(in_quotes(text) + " is no number");
  return number;
}

inline std::string recorded_text(double value) {
  std::array<char, 32> text{};
  return {text.data(), std::to_chars(text.data(), text.data() + text.size(), value).ptr};
}

inline std::map<std::string, std::string> identity_digests(const Study& study) {
  std::map<std::string, std::string> parts;
  for (const auto& [name, text] : study.identity) parts[name] = study_digest(text);
  std::string conditions;
  for (const Measures& condition : study.conditions) conditions += condition_text(condition) + ";";
  parts["conditions"] += study_digest(conditions);
  parts["seed"] += std::to_string(study.seed);

  return parts;
}

inline void require_same_study(const Study& study, const std::vector<std::string>& fields,
                               const std::filesystem::path& path) {
  std::map<std::string, std::string> ours = identity_digests(study), theirs;
  for (std::size_t i = 0; i + 1 < fields.size(); i += 2) {
    if (fields[i] == "library version") continue;  // 0.1.0 wrote it, but any version's replicates are as good
    theirs[fields[i]] = fields[i + 1];
    ours.try_emplace(fields[i]);
  }
  std::vector<std::string> changed;
  for (const auto& [name, digest] : ours) {
    if (theirs[name] != digest) changed.push_back(name);
  }
  if (changed.empty()) return;
  throw Error(path.string() + " holds the results of a study that differs in its " + joined(changed, ", ") +
              "; remove it, or name another file");
}

inline void require_results_format(std::istream& stream, const std::filesystem::path& path) {
  std::array<char, 40> start{};
  stream.getline(start.data(), start.size());
  const std::string line(start.data());
  if (!line.starts_with(results_signature)) throw Error(path.string() + " is not a file of study results");
  const std::string found = line.substr(results_signature.size());
  if (found == std::to_string(study_format_version)) return;
  throw Error(path.string() + " has version " + found + " of the format, and this library reads version " +
              std::to_string(study_format_version));
}

// Returns the length of the part that is whole: zero if even the header was cut short.
inline std::int64_t read_result_lines(const Study& study, const std::filesystem::path& path,
                                      std::vector<ReplicateResult>& done) {
  std::ifstream stream = open_for_reading(path);
  const std::string header = results_header(study);
  std::string line(header.size(), '\0');
  line.resize(stream.read(line.data(), std::ssize(line)).gcount());
  if (line.size() < header.size() && header.starts_with(line)) return 0;
  stream.clear();
  stream.seekg(0);
  require_results_format(stream, path);

  const auto damaged = [&](Index number, const Error& error) {
    return Error(path.string() + ", line " + std::to_string(number) + " is damaged: " + error.what() +
                 (number > 2 ? "; delete that line, and its replicate will be run again" : ""));
  };
  std::vector<std::string> identity;
  try {
    std::getline(stream, line);
    identity = checked_fields(line);
  } catch (const Error& error) {
    throw damaged(2, error);
  }
  require_same_study(study, identity, path);

  std::int64_t whole = stream.eof() ? 0 : static_cast<std::int64_t>(stream.tellg());
  for (Index number = 3; std::getline(stream, line) && !stream.eof(); ++number) {
    try {
      ReplicateResult result = result_from_line(line);
      if (result.condition < 0 || result.condition >= std::ssize(study.conditions) || result.number < 0)
        throw Error("the study has no such replicate");
      done.push_back(std::move(result));
      whole += std::ssize(line) + 1;
    } catch (const Error& error) {
      if (stream.peek() != std::ifstream::traits_type::eof()) throw damaged(number, error);
    }
  }
  if (stream.bad()) throw Error("cannot read " + path.string() + " to its end");
  return whole;
}

LINDLEY_INLINE std::string study_digest(std::string_view text) {
  Checksum checksum;
  checksum.add(text);
  std::array<char, 16> digits{};
  return {digits.data(),
          std::to_chars(digits.data(), digits.data() + digits.size(), checksum.value(), 16).ptr};
}

LINDLEY_INLINE std::string results_header(const Study& study) {
  std::vector<std::string> fields;
  for (const auto& [name, digest] : identity_digests(study)) fields.insert(fields.end(), {name, digest});
  return std::string(results_signature) + std::to_string(study_format_version) + "\n" + checked_line(fields);
}

LINDLEY_INLINE std::string result_line(const ReplicateResult& result) {
  std::vector<std::string> fields{std::to_string(result.condition), std::to_string(result.number),
                                  replicate_status_names()[static_cast<std::size_t>(result.status)],
                                  result.message};
  for (const auto& [name, value] : result.measures) fields.insert(fields.end(), {name, recorded_text(value)});
  return checked_line(fields);
}

LINDLEY_INLINE ReplicateResult result_from_line(std::string_view line) {
  const std::vector<std::string> fields = checked_fields(line);
  if (fields.size() < 4 || fields.size() % 2 != 0) throw Error("it lacks a field");
  ReplicateResult result{.condition = recorded_number<Index>(fields[0]),
                         .number = recorded_number<Index>(fields[1]),
                         .status = static_cast<ReplicateResult::Status>(
                             position_of(fields[2], replicate_status_names(), "status")),
                         .message = fields[3]};
  result.measures.reserve(fields.size() / 2 - 2);
  for (std::size_t i = 4; i < fields.size(); i += 2)
    result.measures.push_back({fields[i], recorded_number<double>(fields[i + 1])});
  return result;
}

LINDLEY_INLINE std::vector<ReplicateResult> read_results_file(const Study& study,
                                                              const std::filesystem::path& path) {
  std::vector<ReplicateResult> done;
  read_result_lines(study, path, done);
  return done;
}

LINDLEY_INLINE ResultsFile::Descriptor::~Descriptor() {
  if (number < 0) return;
  sync_to_disk(number);  // a cancelled run keeps its results too
  close_file(number);
}

LINDLEY_INLINE ResultsFile::ResultsFile(const Study& study, std::filesystem::path path,
                                        std::vector<ReplicateResult>& done)
    : path_(std::move(path)), descriptor_(open_file(path_, Opening::appending)) {
  if (descriptor_.number < 0) refuse(errno);
  if (is_device_or_pipe(path_) || !std::filesystem::is_regular_file(path_))
    throw WriteError("cannot keep results in " + path_.string() + ", which is not an ordinary file");
  if (!try_lock_file(descriptor_.number))
    throw WriteError("another run is writing " + path_.string() + "; give each shard a file of its own");
  const std::int64_t whole = read_result_lines(study, path_, done);
  if (const int error = truncate_file(descriptor_.number, whole)) refuse(error);
  if (whole == 0) append(results_header(study));
  if (const int error = sync_folder_of(path_)) refuse(error);
}

LINDLEY_INLINE void ResultsFile::append(std::string_view lines) {
  if (first_error_ == 0) first_error_ = write_whole(descriptor_.number, lines);
  // Syncing each line would take longer than a small fit does.
  const auto now = std::chrono::steady_clock::now();
  if (first_error_ == 0 && now - synced_ > std::chrono::seconds(5)) {
    first_error_ = sync_to_disk(descriptor_.number);
    synced_ = now;
  }
  if (first_error_ != 0) refuse(first_error_);
}

LINDLEY_INLINE void ResultsFile::close() {
  if (const int error = sync_to_disk(descriptor_.number)) refuse(error);
  if (const int error = close_file(std::exchange(descriptor_.number, -1))) refuse(error);
}

LINDLEY_INLINE void ResultsFile::refuse(int error) const {
  throw WriteError("cannot write " + path_.string() + ": " + std::generic_category().message(error));
}

}  // namespace lindley::detail
