#pragma once

#include "lindley/detail/csv/wildcards.hpp"

#include <algorithm>
#include <system_error>
#include <utility>

#include "lindley/core/error.hpp"
#include "lindley/core/files.hpp"
#include "lindley/detail/text/labels.hpp"
#include "lindley/detail/text/positions.hpp"
#include "lindley/detail/text/text.hpp"

namespace lindley::detail {

// One name within a path: text, a wildcard, text, and so on.
struct NamePattern {
  std::vector<std::string> texts{""};
  std::vector<std::string> wildcards{};  // their names; empty for *

  explicit NamePattern(std::string_view pattern) {
    for (std::size_t at = 0; at < pattern.size(); ++at) {
      const std::size_t close = pattern[at] == '{' ? pattern.find('}', at) : std::string_view::npos;
      if (pattern[at] != '*' && close == std::string_view::npos) {
        texts.back() += pattern[at];
        continue;
      }
      wildcards.emplace_back(pattern[at] == '*' ? "" : pattern.substr(at + 1, close - at - 1));
      texts.emplace_back();
      if (pattern[at] == '{') at = close;
    }
  }

  // What each wildcard stands for, when each in turn takes as little as it can.
  [[nodiscard]] std::optional<std::vector<std::string>> match(std::string_view name) const {
    if (!name.starts_with(texts.front())) return std::nullopt;
    name.remove_prefix(texts.front().size());
    if (!name.ends_with(wildcards.empty() ? "" : texts.back()) || (wildcards.empty() && !name.empty()))
      return std::nullopt;
    name.remove_suffix(wildcards.empty() ? 0 : texts.back().size());
    std::vector<std::string> parts;
    for (std::size_t i = 0; i < wildcards.size(); ++i) {
      const std::size_t least = wildcards[i].empty() ? 0 : 1;
      const bool is_last = i + 1 == wildcards.size();
      const std::size_t end = is_last ? name.size() : name.find(texts[i + 1], least);
      if (end == std::string_view::npos || end < least) return std::nullopt;
      parts.emplace_back(name.substr(0, end));
      name.remove_prefix(is_last ? end : end + texts[i + 1].size());
    }
    return parts;
  }

  // Whether the text between two named wildcards comes again, as in a_b_c for {x}_{y}.
  [[nodiscard]] bool is_ambiguous(const std::vector<std::string>& parts) const {
    for (std::size_t i = 1; i < parts.size(); ++i) {
      if (!wildcards[i - 1].empty() && !wildcards[i].empty() && parts[i].find(texts[i]) != std::string::npos)
        return true;
    }
    return false;
  }
};

inline bool path_exists(const std::filesystem::path& path) {
  std::error_code ignored;
  return std::filesystem::exists(path, ignored);
}

inline bool is_folder(const std::filesystem::path& path) {
  std::error_code ignored;
  return std::filesystem::is_directory(path.empty() ? "." : path, ignored);
}

// Without hidden files, and those by which Excel marks an open workbook.
inline std::vector<std::string> names_in_folder(const std::filesystem::path& folder) {
  std::vector<std::string> names;
  std::error_code error;
  for (std::filesystem::directory_iterator entry(folder.empty() ? "." : folder, error), end;
       !error && entry != end; entry.increment(error)) {
    std::string name = entry->path().filename().string();
    if (!name.starts_with('.') && !name.starts_with("~$")) names.push_back(std::move(name));
  }
  if (error) throw Error("cannot read the folder " + folder.string() + ": " + error.message());
  std::sort(names.begin(), names.end());
  return names;
}

inline bool is_table_extension(const std::string& extension) {
  const std::vector<std::string> tables{".csv", ".tsv", ".txt", ".dat", ".iqdat", ".xlsx", ".json"};
  return has_name(tables, extension);
}

class FileFinder {
 public:
  // The `planned` file is found as if it existed.
  FileFinder(const std::filesystem::path& pattern, const std::string& id_column,
             std::filesystem::path planned = {})
      : start_(pattern), planned_(std::move(planned)) {
    // The folder of an analysis file may itself have a brace in its name.
    for (; start_.has_relative_path() && !path_exists(start_); start_ = start_.parent_path()) {
      if (start_.has_filename()) parts_.insert(parts_.begin(), start_.filename().string());
    }
    for (const std::string& part : parts_) {
      for (const std::string& name : NamePattern(part).wildcards) {
        if (!name.empty() && !has_name(found_.columns, name)) found_.columns.push_back(name);
      }
    }
    found_.is_named = !found_.columns.empty();
    if (!found_.is_named) found_.columns = {id_column};
  }

  FoundFiles find() && {
    search(start_, 0, {.labels = std::vector<std::string>(found_.columns.size())});
    return std::move(found_);
  }

 private:
  [[nodiscard]] std::vector<std::string> names_in(const std::filesystem::path& folder) const {
    std::vector<std::string> names = names_in_folder(folder);
    if (!planned_.empty() && is_same_file(folder / planned_.filename(), planned_))
      names.push_back(planned_.filename().string());
    return names;
  }

  // `file` has the labels so far.
  void search(const std::filesystem::path& place, std::size_t part, const FoundFile& file) {
    if (part == parts_.size()) return is_folder(place) ? add_folder(place, file) : add_file(place, file);
    if (!is_folder(place)) return;
    if (parts_[part] == "**" || parts_[part] == "..")
      search(parts_[part] == ".." ? place / ".." : place, part + 1, file);
    std::string written = plain_label(parts_[part]);
    const bool is_last = part + 1 == parts_.size();
    const std::string extension = is_last ? extension_of(written) : "";
    const bool has_extension = !extension.empty() && extension.find_first_of("*}") == std::string::npos;
    const NamePattern pattern(has_extension ? utf8_path(written).stem().string() : written);
    for (const std::string& name : names_in(place)) {
      const std::filesystem::path entry = place / utf8_path(name);
      // JSON beside other tables is an analysis file, or describes them.
      const std::string kind = extension_of(name);
      const bool is_table =
          (has_extension && kind == extension) || (is_table_extension(kind) && kind != ".json");
      if (!pattern.wildcards.empty() && (is_folder(entry) ? !has_extension : is_last && is_table))
        found_.seen.push_back(entry);
      if (parts_[part] == "**") {
        if (!std::filesystem::is_symlink(entry)) search(entry, part, file);
        continue;
      }
      if (has_extension && kind != extension) continue;
      const auto texts = pattern.match(plain_label(has_extension ? utf8_path(name).stem().string() : name));
      if (!texts) continue;
      search(entry, part + 1,
             {.labels = with_labels(file.labels, pattern, *texts, entry),
              .id_from_name = !found_.is_named && file.labels[0].empty() && !is_folder(entry)});
    }
  }

  [[nodiscard]] std::vector<std::string> with_labels(std::vector<std::string> labels,
                                                     const NamePattern& pattern,
                                                     const std::vector<std::string>& texts,
                                                     const std::filesystem::path& path) const {
    if (pattern.is_ambiguous(texts))
      throw Error("the name of " + path.string() +
                  " fits its pattern in several ways; rename it, or add a wildcard for each part");
    for (std::size_t i = 0; i < texts.size(); ++i) {
      const std::string& column = pattern.wildcards[i];
      if (found_.is_named == column.empty()) continue;
      std::string& label = labels[found_.is_named ? find_name(found_.columns, column) : 0];
      if (found_.is_named && !label.empty() && label != texts[i])
        throw Error(path.string() + " has both " + in_quotes(label) + " and " + in_quotes(texts[i]) +
                    " for {" + column + "}");
      if (label.empty()) label = texts[i];
    }
    return labels;
  }

  void add_file(const std::filesystem::path& path, FoundFile file) {
    file.path = path;
    file.id_from_name = file.id_from_name || file.labels[0].empty();
    if (file.labels[0].empty()) file.labels[0] = plain_label(path.stem().string());
    found_.files.push_back(std::move(file));
  }

  void add_folder(const std::filesystem::path& folder, const FoundFile& file) {
    std::string kind;
    for (const std::string& name : names_in(folder)) {
      const std::filesystem::path entry = folder / utf8_path(name);
      const std::string extension = extension_of(name);
      if (is_folder(entry)) found_.seen.push_back(entry);
      if (!is_table_extension(extension) || is_folder(entry)) continue;
      if (!kind.empty() && extension != kind)
        throw Error(folder.string() + " has both " + joined(std::vector{kind, extension}, " and ") +
                    " files; say which, as in " + (folder / utf8_path("*" + kind)).string());
      kind = extension;
      add_file(entry, file);
    }
  }

  std::filesystem::path start_, planned_;
  std::vector<std::string> parts_;
  FoundFiles found_;
};

LINDLEY_INLINE bool stands_for_many_files(const std::filesystem::path& path) {
  if (path_exists(path)) return is_folder(path);
  return !NamePattern(path.string()).wildcards.empty();
}

LINDLEY_INLINE FoundFiles find_files(const std::filesystem::path& pattern, const std::string& id_column) {
  FoundFiles found = FileFinder(pattern, id_column).find();
  if (!found.files.empty()) return found;
  if (is_folder(pattern))
    throw Error("the folder " + pattern.string() + " holds no table; for those in its folders, write " +
                (pattern / "**" / "*.csv").string());
  throw Error("no file matches " + pattern.string());
}

LINDLEY_INLINE bool would_find(const std::filesystem::path& pattern, const std::filesystem::path& path) try {
  return stands_for_many_files(pattern) &&
         std::ranges::any_of(FileFinder(pattern, "id", path).find().files,
                             [&](const FoundFile& file) { return is_same_file(file.path, path); });
} catch (const Error&) {
  return true;
}

LINDLEY_INLINE bool fits_wildcards(std::string_view name, std::string_view pattern) {
  return NamePattern(pattern).match(name).has_value();
}

}  // namespace lindley::detail
