// A folder of exported files, which remembers which of them it wrote.
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <set>
#include <sstream>
#include <string>
#include <string_view>
#include <system_error>
#include <utility>

#include "lindley/core/config.hpp"
#include "lindley/core/files.hpp"
#include "lindley/detail/stored/checksum.hpp"

namespace lindley::detail {

inline constexpr std::string_view export_list_name = ".lindley-export";
inline constexpr std::string_view export_list_heading =
    "lindley export 1: the checksum and the name of each file";

using ExportedFiles = std::set<std::pair<std::string, std::uint64_t>>;

inline std::uint64_t checksum_of_bytes(std::string_view bytes) {
  Checksum sum;
  sum.add(bytes);
  return sum.value();
}

inline bool is_occupied(const std::filesystem::path& path) {
  std::error_code absent;
  return std::filesystem::exists(std::filesystem::symlink_status(path, absent));
}

// A link is never an export's own, wherever it leads.
inline bool holds_listed_bytes(const std::filesystem::path& folder, const std::string& name,
                               const ExportedFiles& listed) {
  std::error_code absent;
  if (!std::filesystem::is_regular_file(std::filesystem::symlink_status(folder / utf8_path(name), absent)))
    return false;
  std::ostringstream bytes;
  bytes << open_for_reading(folder / utf8_path(name)).rdbuf();
  return listed.contains({name, checksum_of_bytes(bytes.str())});
}

[[noreturn]] inline void refuse_foreign_export(const std::filesystem::path& path) {
  throw Error("the export would replace " + path.string() +
              ", which no export wrote or which was changed since; move it, choose another folder, or use "
              "--force");
}

inline ExportedFiles read_export_list(const std::filesystem::path& path, bool force) {
  ExportedFiles listed;
  if (!is_occupied(path)) return listed;
  std::ifstream stream = open_for_reading(path);
  stream.imbue(std::locale::classic());
  std::string name;
  if (std::getline(stream, name); !name.starts_with(export_list_heading)) {
    if (!force) refuse_foreign_export(path);
    return listed;
  }
  for (std::uint64_t checksum = 0; stream >> checksum >> name;) {
    if (utf8_path(name).filename().string() == name) listed.emplace(name, checksum);
  }
  return listed;
}

inline void write_export_list(const std::filesystem::path& path, const ExportedFiles& listed) {
  write_file(path, [&](std::ostream& stream) {
    stream << export_list_heading << '\n';
    for (const auto& [name, checksum] : listed) stream << checksum << ' ' << name << '\n';
  });
}

inline void remove_exported_file(const std::filesystem::path& path) {
  std::error_code error;
  std::filesystem::remove(path, error);
  if (error) throw WriteError("cannot remove " + path.string() + ": " + error.message());
}

// Throws a WriteError if it can't.
inline void make_export_folder(const std::filesystem::path& folder) {
  std::error_code error;
  std::filesystem::create_directories(folder, error);
  if (error) throw WriteError("cannot make the folder " + folder.string() + ": " + error.message());
  check_writable(folder / export_list_name);
}

// Puts these files, by name, in place of those of the earlier export. A file counts as an export's only while
// its bytes are the ones that were written. Any other stays, and if it has one of the names, nothing changes
// and an Error says so, short of `force`.
inline void replace_exported_files(const std::filesystem::path& folder,
                                   const std::map<std::string, std::string>& files, bool force) {
  make_export_folder(folder);
  const std::filesystem::path list = folder / export_list_name;
  ExportedFiles known = read_export_list(list, force);
  ExportedFiles current;
  for (const auto& [name, bytes] : files) current.emplace(name, checksum_of_bytes(bytes));
  known.insert(current.begin(), current.end());
  for (const auto& [name, bytes] : files) {
    if (!force && is_occupied(folder / utf8_path(name)) && !holds_listed_bytes(folder, name, known))
      refuse_foreign_export(folder / utf8_path(name));
  }
  // Until the end the list has both exports, so that the next one can clear up after an interruption.
  write_export_list(list, known);
  for (const auto& [name, bytes] : files) {
    if (!holds_listed_bytes(folder, name, current)) write_file(folder / utf8_path(name), bytes);
  }
  for (const auto& [name, checksum] : known) {
    if (!files.contains(name) && holds_listed_bytes(folder, name, known))
      remove_exported_file(folder / utf8_path(name));
  }
  write_export_list(list, current);
}

}  // namespace lindley::detail
