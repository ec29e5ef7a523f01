#pragma once

#include "lindley/detail/formats/table_file.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <limits>
#include <utility>
#include <variant>
#include <vector>

#include "lindley/core/error.hpp"
#include "lindley/detail/csv/files.hpp"
#include "lindley/detail/lists/lists.hpp"
#include "lindley/detail/text/distinct_texts.hpp"
#include "lindley/detail/text/text.hpp"

namespace lindley::detail {

static_assert(std::endian::native == std::endian::little && sizeof(int) == 4);

inline constexpr int table_file_version = 1;

enum class TableFileType : int {
  number,
  whole,
  logical,  // 0 and 1
  text,     // labels whose order means nothing, and of which an empty one is missing
  factor,
};

// No list is given room before the bytes that must fill it are known to be there.
class TableFileReader {
 public:
  TableFileReader(std::string_view bytes, std::string source) : unread_(bytes), source_(std::move(source)) {}

  Table only_table() {
    require(take(table_file_signature.size()) == table_file_signature, "it lacks the signature");
    if (const std::size_t version = count(); version != table_file_version)
      throw Error(source_ + " is a table file of version " + std::to_string(version) +
                  ", which this lindley cannot read");
    for (int list = 0; list < 3; ++list) texts();
    const std::vector<std::string> names = texts();
    texts();
    const std::size_t rows = count();
    const std::vector<TableFileType> types = values<TableFileType>(names.size());
    std::vector<Column> columns;
    columns.reserve(names.size());
    for (std::size_t j = 0; j < names.size(); ++j) columns.push_back(column(names[j], types[j], rows));
    require(unread_.empty(), "more follows its first table");
    return {std::move(columns)};
  }

 private:
  void require(bool sound, const char* fault) const {
    if (!sound) throw Error(source_ + " cannot be read as a table file: " + fault);
  }

  std::string_view take(std::size_t size) {
    require(size <= unread_.size(), "it ends too soon");
    const std::string_view taken = unread_.substr(0, size);
    unread_.remove_prefix(size);
    return taken;
  }

  template <std::copyable Value>
  std::vector<Value> values(std::size_t size) {
    const std::string_view bytes = take(size * sizeof(Value));
    std::vector<Value> result(size);
    if (size > 0) std::memcpy(result.data(), bytes.data(), bytes.size());
    return result;
  }

  std::size_t count() {
    const int value = values<int>(1).front();
    require(value >= 0, "a size is negative");
    return static_cast<std::size_t>(value);
  }

  // As lines after a blank one, so that no text is taken for the start of another format.
  static bool is_utf8(std::string_view bytes) try {
    std::string lines = "\n" + std::string(bytes);
    std::replace(lines.begin(), lines.end(), '\0', '\n');
    decoded_as_utf8(std::move(lines), "UTF-8", "");
    return true;
  } catch (const Error&) {
    return false;
  }

  std::vector<std::string> texts() {
    const std::size_t size = count();
    std::string_view bytes = take(count());
    require(std::cmp_equal(std::ranges::count(bytes, '\0'), size) && (bytes.empty() || bytes.back() == '\0'),
            "a list of texts has not the length that it states");
    require(is_utf8(bytes), "a text is not in UTF-8");
    std::vector<std::string> result(size);
    for (std::string& text : result) {
      text = bytes.substr(0, bytes.find('\0'));
      bytes.remove_prefix(text.size() + 1);
    }
    return result;
  }

  Column column(const std::string& name, TableFileType type, std::size_t rows) {
    using enum TableFileType;
    require(type >= number && type <= factor, "a column's type is unknown");
    if (type < text) {
      return {name,
              ColumnCells{.type = type == logical ? ColumnCells::Type::logical : ColumnCells::Type::number,
                          .numbers = values<double>(rows)}};
    }
    Factor labels{texts(), values<int>(rows)};
    if (type == factor) return {name, std::move(labels)};
    if (const auto empty = std::ranges::find(labels.levels, std::string()); empty != labels.levels.end())
      std::ranges::replace(labels.codes, static_cast<int>(empty - labels.levels.begin()), Factor::missing);
    // Sorting can wait where labels hardly repeat: most such columns are never used.
    constexpr std::size_t most_sorted_at_once = 4096;
    Column unsorted(
        name, ColumnCells{.type = ColumnCells::Type::label, .labels = std::move(labels), .unsorted = true});
    if (unsorted.cells().labels.levels.size() > most_sorted_at_once) return unsorted;
    return {name, ColumnCells{.type = ColumnCells::Type::label, .labels = unsorted.factor()}, Unchecked()};
  }

  std::string_view unread_;
  std::string source_;
};

LINDLEY_INLINE Table parse_table_file(std::string_view bytes, const std::string& source) {
  return TableFileReader(bytes, source).only_table();
}

template <std::copyable Value>
void write_raw_values(std::ostream& stream, std::span<const Value> values) {
  stream.write(reinterpret_cast<const char*>(values.data()),
               static_cast<std::streamsize>(values.size_bytes()));
}

inline void write_table_count(std::ostream& stream, std::size_t count) {
  if (count > std::numeric_limits<int>::max()) throw Error("the result is too large for a table file");
  const int value = static_cast<int>(count);
  write_raw_values<int>(stream, {&value, 1});
}

inline void write_table_texts(std::ostream& stream, std::span<const std::string> texts) {
  std::string bytes;
  for (const std::string& text : texts) bytes.append(text, 0, text.find('\0')).push_back('\0');
  write_table_count(stream, texts.size());
  write_table_count(stream, bytes.size());
  stream << bytes;
}

struct TableFileColumn {
  TableFileType type = TableFileType::number;
  std::vector<double> numbers{};
  Factor labels{};
};

inline void write_table_start(std::ostream& stream, const Sheet& about, std::span<const std::string> names,
                              std::size_t rows, std::span<const TableFileType> types) {
  write_table_texts(stream, std::vector{about.key, about.title});
  write_table_texts(stream, about.notes);
  write_table_texts(stream, about.warnings);
  write_table_texts(stream, names);
  write_table_texts(stream, mapped(about.columns, &SheetColumn::heading));
  write_table_count(stream, rows);
  write_raw_values(stream, types);
}

inline void write_table_columns(std::ostream& stream, const Sheet& about, std::span<const std::string> names,
                                std::size_t rows, const std::vector<TableFileColumn>& columns) {
  write_table_start(stream, about, names, rows, mapped(columns, &TableFileColumn::type));
  for (const TableFileColumn& column : columns) {
    if (column.type >= TableFileType::text) write_table_texts(stream, column.labels.levels);
    write_raw_values<double>(stream, column.numbers);
    write_raw_values<int>(stream, column.labels.codes);
  }
}

inline double number_in_cell(const SheetCell& cell) {
  if (const auto* number = std::get_if<double>(&cell)) return *number;
  if (const auto* whole = std::get_if<Index>(&cell)) return static_cast<double>(*whole);
  if (const auto* flag = std::get_if<bool>(&cell)) return *flag ? 1 : 0;
  return not_a_number;
}

template <std::copyable Kind>
bool any_cell_holds(const Sheet& sheet, std::size_t column) {
  return std::ranges::any_of(sheet.rows,
                             [&](const auto& row) { return std::holds_alternative<Kind>(row.at(column)); });
}

// A column takes the widest type among its cells.
inline TableFileColumn table_file_column(const Sheet& sheet, std::size_t position) {
  TableFileColumn column;
  if (!any_cell_holds<std::string>(sheet, position)) {
    if (any_cell_holds<bool>(sheet, position)) column.type = TableFileType::logical;
    if (any_cell_holds<Index>(sheet, position)) column.type = TableFileType::whole;
    if (any_cell_holds<double>(sheet, position)) column.type = TableFileType::number;
    column.numbers = mapped(sheet.rows, [&](const auto& row) { return number_in_cell(row[position]); });
    return column;
  }
  DistinctTexts levels;
  std::vector<int> codes = mapped(sheet.rows, [&](const auto& row) {
    const SheetCell& cell = row[position];
    if (std::holds_alternative<std::monostate>(cell)) return Factor::missing;
    const auto* text = std::get_if<std::string>(&cell);
    return (text != nullptr ? levels.add(*text) : levels.add(exact_text(number_in_cell(cell)))).position;
  });
  return {.type = TableFileType::text, .labels = {std::move(levels).list(), std::move(codes)}};
}

// One of the factors that a sheet's names run together, with its levels in their order of appearance.
inline TableFileColumn table_file_factor(const SheetFactors& factors, std::size_t position) {
  DistinctTexts levels;
  std::vector<int> codes = mapped(factors.labels, [&](const std::vector<std::string>& labels) {
    return position < labels.size() ? levels.add(labels[position]).position : Factor::missing;
  });
  return {.type = TableFileType::factor, .labels = {std::move(levels).list(), std::move(codes)}};
}

inline TableFileColumn table_file_column(const Column& column) {
  if (!column.is_numeric() && !column.is_logical())
    return {.type = TableFileType::factor, .labels = column.factor()};
  return {column.is_logical() ? TableFileType::logical : TableFileType::number, column.cells().numbers};
}

LINDLEY_INLINE TableFileWriter::TableFileWriter(std::ostream& stream) : stream_(stream) {
  stream_ << table_file_signature;
  write_table_count(stream_, table_file_version);
}

LINDLEY_INLINE void TableFileWriter::add(const Sheet& sheet) {
  std::vector<std::string> keys = mapped(sheet.columns, &SheetColumn::key);
  append_all(keys, sheet.hidden_keys);
  std::vector<TableFileColumn> columns;
  while (columns.size() < keys.size()) columns.push_back(table_file_column(sheet, columns.size()));
  if (sheet.factors.labels.size() == sheet.rows.size()) {
    for (std::size_t f = 0; f < sheet.factors.headings.size(); ++f) {
      keys.push_back(sheet.factors.headings[f]);
      columns.push_back(table_file_factor(sheet.factors, f));
    }
  }
  DistinctTexts names;
  for (std::string& key : keys) {
    while (!names.add(key).is_new) key += '_';
  }
  write_table_columns(stream_, sheet, keys, sheet.rows.size(), columns);
}

LINDLEY_INLINE void TableFileWriter::add(const std::string& key, const Table& table) {
  write_table_columns(
      stream_, {.key = key}, table.names(), static_cast<std::size_t>(table.rows()),
      mapped(table.columns(), [](const Column& column) { return table_file_column(column); }));
}

LINDLEY_INLINE void TableFileWriter::add(const Sheet& about, std::span<const std::string> names,
                                         const Eigen::Ref<const Matrix>& values) {
  const auto rows = static_cast<std::size_t>(values.rows());
  write_table_start(stream_, about, names, rows, std::vector(names.size(), TableFileType::number));
  for (Index j = 0; j < values.cols(); ++j) write_raw_values<double>(stream_, {values.col(j).data(), rows});
}

}  // namespace lindley::detail
