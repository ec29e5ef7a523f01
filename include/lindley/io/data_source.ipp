#pragma once

#include "lindley/io/data_source.hpp"

#include <algorithm>
#include <limits>
#include <system_error>
#include <utility>

#include "lindley/core/files.hpp"
#include "lindley/detail/csv/files.hpp"
#include "lindley/detail/csv/many_files.hpp"
#include "lindley/detail/formats/json_trials.hpp"
#include "lindley/detail/formats/table_file.hpp"
#include "lindley/detail/lists/lists.hpp"
#include "lindley/detail/text/text.hpp"

#ifdef LINDLEY_WORKBOOKS
#include "lindley/detail/formats/workbook.hpp"
#endif

namespace lindley {
namespace detail {

inline std::vector<std::filesystem::path> paths_from_json(const JsonValue& value) {
  std::vector<std::filesystem::path> paths;
  for (const JsonValue& item : value.as_one_or_list()) {
    const std::string path = item.as_text();
    if (path.empty()) item.refuse("give the path of a data file");
    paths.push_back(utf8_path(path));
  }
  if (paths.empty()) value.refuse("give the path of a data file");
  return paths;
}

inline char character_from_json(const JsonValue& value) {
  const std::string text = value.as_text();
  if (text.size() != 1)
    value.refuse(R"(expected one character, such as "," or "\t", not )" + in_quotes(text));
  return text.front();
}

inline void read_csv_option(const JsonValue& member, CsvOptions& options) {
  if (member.key == "separator") options.separator = character_from_json(member);
  if (member.key == "decimal") options.decimal = character_from_json(member);
  if (member.key == "header") options.header = member.as_flag();
  if (member.key == "names") options.names = member.as_texts();
  if (member.key == "skip") options.skip = member.as_int();
  if (member.key == "labels") options.labels = member.as_texts();
  if (member.key == "ignore_case") options.ignore_case = member.as_texts();
  if (member.key == "fill") options.fill = member.as_flag();
  if (member.key == "encoding") options.encoding = member.as_text();
  if (member.key == "comment") options.comment = member.as_text();
  if (member.key == "totals") options.totals = member.as_flag();
  if (member.key == "missing") {
    for (const JsonValue& code : member.as_one_or_list()) options.missing.push_back(code.as_label());
  }
}

inline void add_csv_options(JsonValue& object, const CsvOptions& options) {
  const auto add_texts = [&](const char* key, const std::vector<std::string>& texts) {
    if (!texts.empty()) object.add(key, JsonValue::texts(texts));
  };
  if (options.separator) object.add("separator", JsonValue::text({*options.separator}));
  if (options.decimal) object.add("decimal", JsonValue::text({*options.decimal}));
  if (options.header) object.add("header", JsonValue::flag(*options.header));
  add_texts("names", options.names);
  if (options.skip) object.add("skip", JsonValue::whole(*options.skip));
  add_texts("missing", options.missing);
  add_texts("labels", options.labels);
  add_texts("ignore_case", options.ignore_case);
  if (options.fill) object.add("fill", JsonValue::flag(true));
  if (options.comment) object.add("comment", JsonValue::text(*options.comment));
  if (!options.totals) object.add("totals", JsonValue::flag(false));
  if (options.encoding != CsvOptions().encoding) object.add("encoding", JsonValue::text(options.encoding));
}

inline FoundFiles found_files(const DataSource& source) {
  const FileIds ids = source.ids.value_or(FileIds());
  if (!std::ranges::any_of(source.files, stands_for_many_files)) {
    if (source.files.size() == 1 && !source.ids) return {.files = {{source.files.front()}}};
    return listed_files(source.files, ids.column, ids.pattern);
  }
  FoundFiles all;
  for (const std::filesystem::path& path : source.files) {
    FoundFiles found = stands_for_many_files(path)
                           ? find_files(path, ids.column)
                           : FoundFiles{{ids.column}, {{path, {id_of_file(path, "")}, true}}};
    if (found.is_named && (!ids.pattern.empty() || ids.column != FileIds().column))
      throw Error(path.string() + R"( names its own columns, so it takes no "id_column" or "id_pattern")");
    if (!all.files.empty() && found.columns != all.columns)
      throw Error(path.string() + " fills other columns than " + source.files.front().string() +
                  "; give each the same wildcards, in the same order");
    for (FoundFile& file : found.files) {
      if (!ids.pattern.empty()) file = {file.path, {id_of_file(file.path, ids.pattern)}};
      all.files.push_back(std::move(file));
    }
    all.columns = found.columns;
    all.is_named = found.is_named || !ids.pattern.empty() || ids.column != FileIds().column;
    all.seen.insert(all.seen.end(), found.seen.begin(), found.seen.end());
  }
  return all;
}

inline std::optional<std::string> converted_to_csv(const std::string& bytes, const std::string& file,
                                                   const DataSource& source,
                                                   [[maybe_unused]] Index& sheets_of_notes) {
  if (bytes.starts_with(table_file_signature))
    throw Error(file + " is a table file, which can be read only by itself, and not from a pipe");
  if (bytes.starts_with("PK\x03\x04")) {
#ifdef LINDLEY_WORKBOOKS
    return csv_of_workbook(bytes, source.sheet, file, sheets_of_notes);
#else
    throw Error(file +
                " is a workbook or another zip archive; save it as CSV, or build with LINDLEY_WORKBOOKS");
#endif
  }
  if (!source.sheet.empty()) throw Error(file + R"( is no workbook, so it takes no option "sheet")");
  const std::string extension = extension_of(file);
  if (extension != ".json" && extension != ".jsonl" && !bytes.starts_with("[{\"") &&
      !bytes.starts_with("{\""))
    return std::nullopt;
  return csv_of_json_trials(decoded_as_utf8(bytes, source.options.encoding, file), file);
}

// A look at a pipe would use up its start.
inline bool is_table_file(const std::filesystem::path& path) {
  std::error_code unknown;
  if (!std::filesystem::is_regular_file(path, unknown)) return false;
  std::string start(table_file_signature.size(), '\0');
  open_for_reading(path).read(start.data(), std::ssize(start));
  return start == table_file_signature;
}

inline Table read_table_file(const std::filesystem::path& path, const DataSource& source) {
  if (to_json_value(source).kind == JsonValue::Kind::object)
    throw Error(path.string() + " is a table file, which states its columns' types and takes no options");
  return parse_table_file(read_whole_file(path, std::numeric_limits<Index>::max() / 2), path.string());
}

}  // namespace detail

LINDLEY_INLINE Table read_data(const DataSource& source) {
  const detail::FoundFiles found = detail::found_files(source);
  if (found.files.size() == 1 && found.columns.empty() && detail::is_table_file(found.files.front().path))
    return detail::read_table_file(found.files.front().path, source);
  Index sheets_of_notes = 0;
  Table table =
      detail::read_files(found, source.options, [&](const std::string& bytes, const std::string& file) {
        return detail::converted_to_csv(bytes, file, source, sheets_of_notes);
      });
  if (sheets_of_notes == 0) return table;
  RowOrigin origin = table.origin();
  origin.notes.push_back("Did not read " + detail::counted(sheets_of_notes, "sheet") +
                         " with a single row or column.");
  return {table.columns(), std::move(origin)};
}

LINDLEY_INLINE std::vector<std::filesystem::path> files_of(const DataSource& source) {
  return detail::mapped(detail::found_files(source).files, &detail::FoundFile::path);
}

LINDLEY_INLINE DataSource data_source_from_json(const JsonValue& value) {
  const bool has_options = value.kind == JsonValue::Kind::object;
  if (has_options) {
    value.allow_keys({"path", "separator", "decimal", "header", "names", "skip", "missing", "labels",
                      "ignore_case", "fill", "encoding", "comment", "totals", "sheet", "id_column",
                      "id_pattern"});
  }
  const JsonValue& paths = has_options ? value.at("path") : value;
  DataSource source{.files = detail::paths_from_json(paths)};
  if (paths.kind == JsonValue::Kind::list) source.ids.emplace();
  if (!has_options) return source;
  for (const JsonValue& member : value.items) {
    if (member.kind == JsonValue::Kind::null) continue;
    detail::read_csv_option(member, source.options);
    if (member.key == "sheet") source.sheet = member.as_text();
    if (!member.key.starts_with("id_")) continue;
    FileIds& ids = source.ids ? *source.ids : source.ids.emplace();
    (member.key == "id_column" ? ids.column : ids.pattern) = member.as_text();
  }
  return source;
}

LINDLEY_INLINE JsonValue to_json_value(const DataSource& source) {
  // With slashes, which every system reads.
  const auto paths = detail::mapped(source.files, [](const auto& file) { return file.generic_string(); });
  JsonValue result = JsonValue::object();
  result.add("path",
             paths.size() == 1 && !source.ids ? JsonValue::text(paths.front()) : JsonValue::texts(paths));
  detail::add_csv_options(result, source.options);
  if (!source.sheet.empty()) result.add("sheet", JsonValue::text(source.sheet));
  const FileIds ids = source.ids.value_or(FileIds());
  if (ids.column != FileIds().column) result.add("id_column", JsonValue::text(ids.column));
  if (!ids.pattern.empty()) result.add("id_pattern", JsonValue::text(ids.pattern));
  return result.items.size() == 1 ? result.items.front() : result;
}

}  // namespace lindley
