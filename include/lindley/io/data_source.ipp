#pragma once

#include "lindley/io/data_source.hpp"

#include <string>

#include "lindley/core/text.hpp"

namespace lindley {
namespace detail {

inline std::vector<std::filesystem::path> paths_from_json(const JsonValue& value) {
  std::vector<std::filesystem::path> paths;
  for (const JsonValue& item : value.as_one_or_list()) {
    const std::string path = item.as_text();
    if (path.empty()) item.refuse("give the path of a data file");
    paths.emplace_back(path);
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
  if (options.encoding != CsvOptions().encoding) object.add("encoding", JsonValue::text(options.encoding));
}

}  // namespace detail

LINDLEY_INLINE Table read_data(const DataSource& source) {
  if (source.files.size() == 1 && !source.ids) return read_csv(source.files.front(), source.options);
  return read_csv(source.files, source.ids.value_or(FileIds()), source.options);
}

LINDLEY_INLINE DataSource data_source_from_json(const JsonValue& value) {
  const bool has_options = value.kind == JsonValue::Kind::object;
  if (has_options) {
    value.allow_keys({"path", "separator", "decimal", "header", "names", "skip", "missing", "labels",
                      "ignore_case", "fill", "encoding", "id_column", "id_pattern"});
  }
  const JsonValue& paths = has_options ? value.at("path") : value;
  DataSource source{.files = detail::paths_from_json(paths)};
  if (paths.kind == JsonValue::Kind::list) source.ids.emplace();
  if (!has_options) return source;
  for (const JsonValue& member : value.items) {
    if (member.kind == JsonValue::Kind::null) continue;
    detail::read_csv_option(member, source.options);
    if (!member.key.starts_with("id_")) continue;
    FileIds& ids = source.ids ? *source.ids : source.ids.emplace();
    (member.key == "id_column" ? ids.column : ids.pattern) = member.as_text();
  }
  return source;
}

LINDLEY_INLINE JsonValue to_json_value(const DataSource& source) {
  const std::vector<std::string> paths(source.files.begin(), source.files.end());
  JsonValue result = JsonValue::object();
  result.add("path",
             paths.size() == 1 && !source.ids ? JsonValue::text(paths.front()) : JsonValue::texts(paths));
  detail::add_csv_options(result, source.options);
  const FileIds ids = source.ids.value_or(FileIds());
  if (ids.column != FileIds().column) result.add("id_column", JsonValue::text(ids.column));
  if (!ids.pattern.empty()) result.add("id_pattern", JsonValue::text(ids.pattern));
  return result.items.size() == 1 ? result.items.front() : result;
}

}  // namespace lindley
