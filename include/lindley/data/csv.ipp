#pragma once

#include "lindley/data/csv.hpp"

#include <algorithm>
#include <utility>

#include "lindley/core/distinct_texts.hpp"
#include "lindley/core/error.hpp"
#include "lindley/core/files.hpp"
#include "lindley/core/lists.hpp"
#include "lindley/core/text.hpp"
#include "lindley/data/column_reader.hpp"
#include "lindley/data/files.hpp"
#include "lindley/data/records.hpp"
#include "lindley/data/totals.hpp"

namespace lindley {
namespace detail {

// Where `name` stands among the names: spelled exactly or, failing that, in another case.
inline std::optional<std::size_t> heading_position(const std::vector<std::string>& names,
                                                   const std::string& name) {
  std::size_t found = find_name(names, name);
  if (found == names.size()) {
    found = first_in(
        names, [wanted = lower_case(name)](const std::string& other) { return lower_case(other) == wanted; });
  }
  if (found == names.size()) return std::nullopt;
  return found;
}

// Gathers the rows of one or more files, then makes a table of them.
class TableReader {
 public:
  explicit TableReader(const CsvOptions& options)
      : options_(options), header_(options.header.value_or(options.names.empty())) {
    if (options.decimal && options.decimal != '.' && options.decimal != ',')
      throw Error(R"(the option "decimal" must be "." or ",")");
    const char separator = options.separator.value_or(',');
    if (separator == '"' || separator == '\n' || separator == '\r')
      throw Error(R"(the option "separator" cannot be a quote or a line end)");
    if (options.skip.value_or(0) < 0) throw Error(R"(the option "skip" cannot be negative)");
  }

  void read(std::string bytes, const std::string& source) {
    if (std::ssize(bytes) > max_csv_bytes)
      throw Error(source + " is larger than the limit of " + counted(max_csv_bytes, "byte"));
    origin_.files.push_back(source);
    const std::string text = decoded_as_utf8(std::move(bytes), options_.encoding, source);
    const FileLayout layout = find_layout(text, options_.separator, options_.skip, header_);
    evidence_.commas_separate = layout.separator == ',';
    RecordReader records(text, layout.separator);
    records.skip_lines(layout.title_lines);
    if (!advance(records)) throw Error(source + " has no rows");
    const std::vector<std::size_t> positions = positions_for(column_names(records, layout));
    if (layout.row_names) readers_[0].pool.may_measure = false;  // the pool tells whether they are unique
    for (bool more = !header_ || advance(records); more; more = advance(records)) {
      const auto cells = records.cells();
      if (cells.size() != positions.size()) check_width(records, positions.size());
      for (std::size_t j = 0; j < positions.size(); ++j)
        readers_[positions[j]].pool.add(j < cells.size() ? cells[j] : "");
      origin_.lines.push_back(records.line());
    }
    if (layout.row_names && origin_.files.size() == 1 && options_.names.empty())
      check_row_names(readers_[0].pool);
    file_ends_.push_back(origin_.lines.size());
  }

  [[nodiscard]] Index rows() const { return std::ssize(origin_.lines); }

  // `file` gives each row's file, if there are several.
  Table table(std::vector<int> file = {}) && {
    origin_.file = std::move(file);
    for (ColumnReader& reader : readers_) {
      reader.interpret_texts();
      evidence_.point = evidence_.point || reader.evident_mark() == '.';
      evidence_.comma = evidence_.comma || reader.evident_mark() == ',';
    }
    std::vector<ColumnCells> cells(readers_.size());
    // The temporary frees each pool as soon as its cells exist.
    for (std::size_t j = 0; j < cells.size(); ++j)
      cells[j] = ColumnReader(std::move(readers_[j])).cells(evidence_);
    std::size_t first = 0;
    for (const std::size_t end : file_ends_) doubt_final_totals(cells, std::exchange(first, end), end);
    std::vector<Column> columns;
    for (std::size_t j = 0; j < cells.size(); ++j) columns.push_back({names_[j], std::move(cells[j])});
    return {std::move(columns), std::move(origin_)};
  }

 private:
  [[noreturn]] void fail(int line, const std::string& problem) const {
    throw Error(origin_.files.back() + ", line " + std::to_string(line) + ": " + problem);
  }

  bool advance(RecordReader& records) const {
    if (records.next()) return true;
    if (!records.fault().empty()) fail(records.line(), records.fault());
    return false;
  }

  [[nodiscard]] std::vector<std::string> column_names(const RecordReader& records,
                                                      const FileLayout& layout) const {
    if (!options_.names.empty()) return options_.names;
    const auto cells = records.cells().first(used_width(records.cells()));
    if (!options_.header && 2 * count_in(cells, looks_numeric) > std::ssize(cells)) {
      fail(
          records.line(),
          R"(these are numbers, not the names of columns; give the option "names", or set "header" to true if they are the names)");
    }
    std::vector<std::string> names;
    if (layout.row_names) names.emplace_back("row_names");
    for (std::string_view cell : cells) {
      if (cell.starts_with('\'') && needs_formula_guard(cell)) cell.remove_prefix(1);
      names.push_back(header_ && !cell.empty() ? std::string(cell) : "V" + std::to_string(names.size() + 1));
    }
    return names;
  }

  void start_columns(const std::vector<std::string>& names) {
    names_ = names;
    readers_ = std::vector<ColumnReader>(names.size());
    for (ColumnReader& reader : readers_)
      reader.rules = {.decimal = options_.decimal, .missing = options_.missing};
    const auto rules_of = [&](const std::string& name, const char* option) -> ColumnRules& {
      if (const auto position = heading_position(names, name)) return readers_[*position].rules;
      throw Error("no column " + in_quotes(name) + " for the option " + in_quotes(option) +
                  suggestion(name, names));
    };
    for (const std::string& name : options_.labels) rules_of(name, "labels").labels = true;
    for (const std::string& name : options_.ignore_case) rules_of(name, "ignore_case").ignore_case = true;
    // A cell that is read at once would escape these options.
    const bool plain = !options_.decimal && !any_in(options_.missing, looks_numeric);
    for (ColumnReader& reader : readers_) reader.pool.may_measure = plain && !reader.rules.labels;
  }

  // The position among the readers of each of a file's columns.
  std::vector<std::size_t> positions_for(const std::vector<std::string>& names) {
    if (origin_.files.size() == 1) start_columns(names);
    const auto refuse = [this](const std::string& difference) {
      throw Error(origin_.files.back() + " has other columns than " + origin_.files.front() + ": " +
                  difference);
    };
    std::vector<std::size_t> positions;
    std::vector<char> matched(names_.size());
    for (const std::string& name : names) {
      const bool in_step = positions.size() < names_.size() && names_[positions.size()] == name;
      const std::size_t position =
          in_step ? positions.size() : heading_position(names_, name).value_or(names_.size());
      if (position == names_.size() || std::exchange(matched[position], 1) != 0)
        refuse("it adds " + in_quotes(name));
      positions.push_back(position);
    }
    for (std::size_t j = 0; j < names_.size(); ++j) {
      if (matched[j] == 0) refuse("it lacks " + in_quotes(names_[j]));
    }
    return positions;
  }

  void check_width(const RecordReader& records, std::size_t width) const {
    const auto cells = records.cells();
    const bool is_short = cells.size() < width;
    // Filling is bounded by the text's size only if each row holds a fair share of its cells.
    constexpr std::size_t most_filled = 100;
    if (is_short ? options_.fill && width - cells.size() <= most_filled : used_width(cells) <= width) return;
    fail(
        records.line(),
        "the row has " + counted(static_cast<Index>(is_short ? cells.size() : used_width(cells)), "cell") +
            " for " + counted(static_cast<Index>(width), "column") +
            (is_short
                 ? R"(; complete or remove it, or set the option "fill" if rows may end up to 100 cells early)"
                 : R"(; name every column, put quotes around cells that hold the separator, or set the option "separator" or "skip")"));
  }

  // Otherwise the header is short for another reason, and every name would be one column off.
  void check_row_names(const CellPool& pool) const {
    if (pool.texts.size() == pool.codes.size()) return;
    throw Error(origin_.files.back() +
                R"(: the rows have one cell more than the header, but start with no unique row names; )"
                R"(complete the header, or give the option "names" and set "header" to true)");
  }

  const CsvOptions& options_;
  bool header_;
  std::vector<std::string> names_;
  std::vector<ColumnReader> readers_;
  MarkEvidence evidence_;
  RowOrigin origin_;
  std::vector<std::size_t> file_ends_;  // in rows
};

inline std::string id_of_file(const std::filesystem::path& path, const std::string& pattern) {
  if (pattern.empty()) return path.stem().string();
  if (std::count(pattern.begin(), pattern.end(), '*') != 1)
    throw Error("the pattern " + in_quotes(pattern) + " needs one * to stand for the id");
  const std::string before = '/' + pattern.substr(0, pattern.find('*'));
  const std::string after = pattern.substr(pattern.find('*') + 1);
  std::string name = '/' + path.generic_string();
  if (name.ends_with(after)) {
    name.resize(name.size() - after.size());
    const std::size_t start = name.rfind(before);
    std::string id = start == std::string::npos ? "" : name.substr(start + before.size());
    if (!id.empty() && id.find('/') == std::string::npos) return id;
  }
  throw Error(path.string() + " doesn't match the pattern " + in_quotes(pattern));
}

}  // namespace detail

LINDLEY_INLINE Table parse_csv(std::string text, const CsvOptions& options, const std::string& source) {
  detail::TableReader reader(options);
  reader.read(std::move(text), source);
  return std::move(reader).table();
}

LINDLEY_INLINE Table read_csv(const std::filesystem::path& path, const CsvOptions& options) {
  return parse_csv(detail::read_whole_file(path, max_csv_bytes), options, path.string());
}

LINDLEY_INLINE Table read_csv(const std::vector<std::filesystem::path>& paths, const FileIds& ids,
                              const CsvOptions& options) {
  if (paths.empty()) throw Error("there are no files to read");
  detail::TableReader reader(options);
  Factor owners;
  detail::DistinctTexts seen;
  for (const auto& path : paths) {
    std::string id = detail::id_of_file(path, ids.pattern);
    if (!seen.add(id).is_new) {
      throw Error(path.string() + " repeats the id " + detail::in_quotes(id) +
                  "; a pattern such as \"*/trials.csv\" takes it from the folder");
    }
    reader.read(detail::read_whole_file(path, max_csv_bytes), path.string());
    owners.codes.resize(static_cast<std::size_t>(reader.rows()), static_cast<int>(owners.levels.size()));
    owners.levels.push_back(std::move(id));
  }
  const Table table = std::move(reader).table(paths.size() > 1 ? owners.codes : std::vector<int>{});
  if (table.has(ids.column)) {
    throw Error("the files already have a column " + detail::in_quotes(ids.column) +
                "; choose another name for the column of their ids");
  }
  return table.with({ids.column, ColumnCells{.type = ColumnCells::Type::label,
                                             .labels = detail::with_sorted_levels(std::move(owners))}});
}

LINDLEY_INLINE std::string to_csv(const Table& table) {
  std::string text;
  for (const Column& column : table.columns()) text += detail::csv_cell(column.name()) + ',';
  if (text.empty()) return text;
  text.back() = '\n';
  for (Index row = 0; row < table.rows(); ++row) {
    for (const Column& column : table.columns())
      text += (column.is_missing(row) ? "NA" : detail::csv_cell(column.text(row))) + ',';
    text.back() = '\n';
  }
  return text;
}

LINDLEY_INLINE void write_csv(const Table& table, const std::filesystem::path& path) {
  write_file(path, to_csv(table));
}

}  // namespace lindley
