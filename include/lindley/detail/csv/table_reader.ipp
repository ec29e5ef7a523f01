#pragma once

#include "lindley/detail/csv/table_reader.hpp"

#include <algorithm>
#include <utility>

#include "lindley/core/error.hpp"
#include "lindley/detail/csv/files.hpp"
#include "lindley/detail/csv/ibex_columns.hpp"
#include "lindley/detail/csv/layout.hpp"
#include "lindley/detail/csv/totals.hpp"
#include "lindley/detail/table/id_names.hpp"
#include "lindley/detail/text/labels.hpp"
#include "lindley/detail/text/positions.hpp"
#include "lindley/detail/text/text.hpp"

namespace lindley::detail {

inline bool lists_column(const std::vector<std::string>& listed, const std::string& name) {
  return std::ranges::any_of(
      listed, [&](const std::string& other) { return lower_case(plain_label(other)) == lower_case(name); });
}

inline std::string heading_of_cell(std::string_view cell) {
  return plain_label(cell.substr(cell.starts_with('\'') && needs_formula_guard(cell) ? 1 : 0));
}

inline std::vector<std::string> numbered_names(std::vector<std::string> names, std::size_t width) {
  names.resize(std::max(width, names.size()));
  for (std::size_t j = 0; j < names.size(); ++j) {
    if (names[j].empty()) names[j] = "V" + std::to_string(j + 1);
  }
  return names;
}

// So that the table's size stays in proportion to the files'.
inline std::size_t most_filled_cells(std::size_t bytes) { return 10'000'000 + 10 * bytes; }

inline constexpr std::size_t rows_before_reserving = 4096;

// The first letter, whatever its case.
inline std::size_t heading_start(std::string_view cell) {
  return cell.empty() ? 0 : static_cast<unsigned char>(cell[0]) | 0x20U;
}

LINDLEY_INLINE TableReader::TableReader(const CsvOptions& options)
    : options_(options),
      header_(options.header.value_or(options.names.empty())),
      lacking_is_missing_(options.fill) {
  if (options.decimal && options.decimal != '.' && options.decimal != ',')
    throw Error(R"(the option "decimal" must be "." or ",")");
  const char separator = options.separator.value_or(',');
  if (separator == '"' || separator == '\n' || separator == '\r')
    throw Error(R"(the option "separator" cannot be a quote or a line end)");
  if (options.skip.value_or(0) < 0) throw Error(R"(the option "skip" cannot be negative)");
}

LINDLEY_INLINE bool TableReader::read(std::string bytes, const std::string& source) {
  if (std::ssize(bytes) > max_csv_bytes)
    throw Error(source + " is larger than the limit of " + counted(max_csv_bytes, "byte"));
  section_ = {};
  return read_text(decoded_as_utf8(std::move(bytes), options_.encoding, source), options_, source);
}

LINDLEY_INLINE bool TableReader::read_converted(const std::string& text, const std::string& source) {
  CsvOptions options = options_;
  options.separator = ',';
  evidence_.point = true;
  section_ = {.is_converted = true};
  return read_text(text, options, source);
}

LINDLEY_INLINE bool TableReader::read_text(const std::string& text, const CsvOptions& options,
                                           const std::string& source) {
  origin_.files.push_back(source);
  bytes_ += text.size();
  const std::string_view start = std::string_view(text).substr(0, 1U << 16U);
  const std::size_t line_length = start.size() / (1 + std::count(start.begin(), start.end(), '\n'));
  expected_rows_ = text.size() / std::max<std::size_t>(line_length, 8);
  // Ibex quotes nothing. It has no header, but names its columns in comments.
  const bool is_from_ibex = text.starts_with('#') &&
                            text.find("\n# Columns below this comment are as follows") != std::string::npos;
  const bool is_ibex = is_from_ibex && !options.header && options.names.empty();
  FileLayout layout = find_layout(text, options, header_ && !is_ibex, source);
  if (is_from_ibex) layout.separator = options.separator.value_or(',');
  evidence_.commas_separate = layout.separator == ',';
  section_.row_names = layout.row_names && !section_.is_converted;
  lacking_is_missing_ = lacking_is_missing_ || is_ibex;
  skipped_.titles += layout.title_lines;
  RecordReader records(text, layout.separator, layout.comment, !is_from_ibex);
  records.skip_lines(layout.title_lines);
  IbexColumns ibex;
  bool is_empty = true;
  for (std::size_t below_header = 0; advance(records); is_empty = false) {
    const auto cells = records.cells();
    if (is_ibex) {
      ibex.read(records.comments());
      if (!ibex.has_names())
        fail(records.line(), R"(no comment names this row's columns; set the option "header" to false)");
      if (!records.comments().empty() || ibex.takes_turns()) begin_section(section_.header = ibex.next());
    } else if (!header_) {
      if (is_empty)
        begin_section(options.names.empty() ? numbered_names({}, used_width(cells)) : options.names);
    } else if (is_empty || is_header_again(cells)) {
      skipped_.headers += is_empty ? 0 : 1;
      take_header(records);
      below_header = rows();
      continue;
    } else if (rows() == below_header && describes_header(records)) {
      // With semicolons, a spreadsheet has saved it again, perhaps with decimal commas.
      evidence_.commas_list = evidence_.commas_list || layout.separator != ';';
      ++skipped_.headers;
      continue;
    } else if (cells[0] == "END OF FILE" && used_width(cells) == 1) {  // Gorilla's
      ++skipped_.ends;
      continue;
    }
    add_row(records);
  }
  // Otherwise the header is short for another reason, and every name would be one column off.
  if (section_.row_names && origin_.files.size() == 1 && options.names.empty() && skipped_.headers == 0 &&
      readers_[0].pool.texts.size() != rows()) {
    throw Error(source +
                R"(: the rows have one cell more than the header, but start with no unique row names; )"
                R"(complete the header, or give the option "names" and set "header" to true)");
  }
  file_ends_.push_back(rows());
  return !is_empty;
}

LINDLEY_INLINE void TableReader::fail(int line, const std::string& problem) const {
  throw Error(origin_.files.back() + ", line " + std::to_string(line) + ": " + problem);
}

LINDLEY_INLINE bool TableReader::advance(RecordReader& records) {
  const bool found = records.next();
  if (!found && !records.fault().empty()) fail(records.line(), records.fault());
  skipped_.comments += std::ssize(records.comments());
  return found;
}

LINDLEY_INLINE void TableReader::take_header(RecordReader& records) {
  const auto cells = records.cells().first(used_width(records.cells()));
  if (!options_.header && options_.names.empty() &&
      2 * std::ranges::count_if(cells, looks_numeric) > std::ssize(cells)) {
    fail(
        records.line(),
        R"(these are numbers, not the names of columns; give the option "names", or set "header" to true if they are the names)");
  }
  std::vector<std::string> header;
  if (section_.row_names) header.emplace_back("row_names");
  for (const std::string_view cell : cells) header.push_back(heading_of_cell(cell));
  if (!options_.names.empty() && !section_.header.empty() && header != section_.header)
    fail(records.line(), R"(this header differs from the first, so the option "names" cannot serve both)");
  headings_ = DistinctTexts();
  heading_starts_.assign(256, 0);
  for (const std::string& heading : header) {
    if (heading.empty()) continue;
    headings_.add(lower_case(heading));
    heading_starts_[heading_start(heading)] = 1;
  }
  section_.header = std::move(header);
  const std::size_t known = names_.size();
  begin_section(options_.names.empty() ? numbered_names(section_.header, 0) : options_.names);
  if (known > 0 &&
      std::ranges::all_of(section_.positions, [known](std::size_t column) { return column >= known; }))
    throw Error(origin_.files.back() + " has no column in common with " + origin_.files.front());
  if (!section_.row_names) return;
  CellPool& row_names = readers_[section_.positions[0]].pool;
  row_names.may_measure = row_names.may_list = false;  // the pool tells whether they are unique
}

// Where files were joined end to end, a row names mostly the same columns again, and holds no number or gap.
LINDLEY_INLINE bool TableReader::is_header_again(std::span<const std::string_view> cells) const {
  const auto may_be_heading = [this](std::string_view cell) {
    return heading_starts_[heading_start(cell)] != 0;
  };
  const Index least = std::max<Index>(2, std::min(std::ssize(headings_), std::ssize(cells)) / 2 + 1);
  if (std::ranges::count_if(cells, may_be_heading) < least) return false;
  DistinctTexts found;
  for (std::size_t j = 0; j < cells.size(); ++j) {
    const std::string heading = lower_case(heading_of_cell(cells[j]));
    const bool was_named = j < section_.header.size() && !section_.header[j].empty();
    if (headings_.contains(heading)) {
      found.add(heading);
    } else if (heading.empty() ? was_named : looks_numeric(heading) || read_cell_text(cells[j]).missing) {
      return false;
    }
  }
  return std::ssize(found) >= least;
}

// Qualtrics puts the questions under the header, where "Start Date" stands for StartDate, and their ids under
// those. Its older files have "ResponseID" under V1.
LINDLEY_INLINE bool TableReader::describes_header(const RecordReader& records) const {
  const auto cells = records.cells();
  const auto holds_ids = [](const RecordReader& row) {
    return std::ranges::any_of(row.cells(), [](std::string_view cell) {
      return cell.starts_with("{\"ImportId\"") || cell.starts_with("{'ImportId'");
    });
  };
  if (cells[0] == "ResponseID" && has_name(section_.header, "V1")) return true;
  RecordReader below = records;
  if (holds_ids(records) || (below.next() && holds_ids(below))) return true;
  const auto squeezed = [](std::string_view text) {
    std::string letters = lower_case(text);
    std::erase(letters, ' ');
    return letters;
  };
  bool restates = false;
  for (std::size_t j = 0; j < std::min(cells.size(), section_.header.size()); ++j) {
    const std::string& heading = section_.header[j];
    restates = restates || (cells[j].size() > heading.size() && squeezed(cells[j]) == lower_case(heading));
  }
  return restates && !std::ranges::any_of(cells, looks_numeric);
}

// Columns are matched by name: spelt exactly or, failing that, in another case.
LINDLEY_INLINE void TableReader::begin_section(const std::vector<std::string>& names) {
  DistinctTexts keys;
  for (std::size_t j = 0; j < names.size(); ++j) {
    if (!keys.add(names[j]).is_new) keys.add(names[j] + '\0' + std::to_string(j));
  }
  DistinctTexts others;
  std::vector<std::size_t> other_columns;  // of those, which this header doesn't name exactly
  if (std::ranges::any_of(keys.list(), [this](const std::string& key) { return !keys_.contains(key); })) {
    for (std::size_t column = 0; column < keys_.size(); ++column) {
      if (!keys.contains(keys_[column]) && others.add(lower_case(keys_[column])).is_new)
        other_columns.push_back(column);
    }
  }
  section_.positions.clear();
  for (std::size_t j = 0; j < names.size(); ++j) {
    std::size_t column = keys_.find(keys[j]);
    if (!keys_.contains(keys[j])) {
      const int other = others.find(lower_case(keys[j]));
      column = other == DistinctTexts::absent ? max_file_columns
                                              : std::exchange(other_columns[other], max_file_columns);
      if (column == max_file_columns) column = add_column(names[j], keys[j]);
    }
    fill_column(column);
    section_.positions.push_back(column);
  }
}

LINDLEY_INLINE std::size_t TableReader::add_column(const std::string& name, const std::string& key) {
  if (names_.size() == max_file_columns)
    throw Error(origin_.files.back() + " brings the columns past the limit of " +
                std::to_string(max_file_columns));
  names_.push_back(name);
  keys_.add(key);
  ColumnReader& reader = readers_.emplace_back();
  reader.rules = {.labels = lists_column(options_.labels, name),
                  .ignore_case = lists_column(options_.ignore_case, name),
                  .decimal = options_.decimal,
                  .missing = options_.missing};
  reader.pool.holds_ids = is_named_as_an_id(name) || is_named_after(name, "item");
  // A cell that is read at once would escape these options.
  reader.pool.may_measure =
      !options_.decimal && !std::ranges::any_of(options_.missing, looks_numeric) && !reader.rules.labels;
  return names_.size() - 1;
}

LINDLEY_INLINE void TableReader::fill_column(std::size_t column) {
  CellPool& pool = readers_[column].pool;
  filled_ += rows() - pool.codes.size();
  if (filled_ > most_filled_cells(bytes_))
    throw Error(origin_.files.back() +
                ": the rows have so few columns in common that the table would be almost empty");
  pool.fill_to(rows(), lacking_is_missing_ ? "" : absent_cell);
}

LINDLEY_INLINE void TableReader::add_row(const RecordReader& records) {
  const auto cells = records.cells();
  if (cells.size() != section_.positions.size()) fit_width(records);
  for (std::size_t j = 0; j < section_.positions.size(); ++j)
    readers_[section_.positions[j]].pool.add(j < cells.size() ? cells[j] : "");
  origin_.lines.push_back(records.line());
  if (rows() == rows_before_reserving) reserve_rows();
}

// Lists that grow by doubling touch twice the memory, and fresh memory is slow.
LINDLEY_INLINE void TableReader::reserve_rows() {
  const std::size_t count = std::min(expected_rows_ + expected_rows_ / 8, bytes_ / (1 + readers_.size()));
  for (ColumnReader& reader : readers_) reader.pool.codes.reserve(count);
  origin_.lines.reserve(count);
}

LINDLEY_INLINE void TableReader::fit_width(const RecordReader& records) {
  const auto cells = records.cells();
  const std::size_t width = section_.positions.size(), used = used_width(cells);
  const bool is_short = cells.size() < width;
  if (!is_short && used <= width) return;
  if (is_short && (lacking_is_missing_ || section_.is_converted)) {
    filled_ += width - cells.size();
    if (filled_ > most_filled_cells(bytes_))
      fail(records.line(), "the rows are so short that the table would be almost empty");
    return;
  }
  if (!is_short && options_.names.empty() && (section_.is_converted || (!header_ && options_.fill)))
    return begin_section(numbered_names(section_.header, used));
  fail(
      records.line(),
      "the row has " + counted(static_cast<Index>(is_short ? cells.size() : used), "cell") + " for " +
          counted(static_cast<Index>(width), "column") +
          (is_short
               ? R"(; complete or remove it, or set the option "fill" if rows may end early)"
               : R"(; name every column, put quotes around cells that hold the separator, or set the option "separator" or "skip")"));
}

// They name no file, since that may be the id of someone who is later excluded.
LINDLEY_INLINE std::vector<std::string> TableReader::notes() const {
  std::vector<std::string> parts;
  if (skipped_.titles > 0)
    parts.push_back(counted(skipped_.titles, "line") + (header_ ? " above the header" : " above the data"));
  if (skipped_.comments > 0) parts.push_back(counted(skipped_.comments, "comment line"));
  if (skipped_.headers > 0) parts.push_back(counted(skipped_.headers, "further header row"));
  if (skipped_.ends > 0) parts.push_back(counted(skipped_.ends, "line") + " saying END OF FILE");
  if (parts.empty()) return {};
  return {"Skipped as not data: " + joined(parts, ", ") + "."};
}

LINDLEY_INLINE Table TableReader::table() && {
  for (const auto& [option, listed] :
       {std::pair("labels", &options_.labels), std::pair("ignore_case", &options_.ignore_case)}) {
    for (const std::string& name : *listed) {
      if (std::ranges::any_of(names_,
                              [&](const std::string& column) { return lists_column({name}, column); }))
        continue;
      throw Error("no column " + in_quotes(name) + " for the option " + in_quotes(option) +
                  suggestion(name, names_));
    }
  }
  for (std::size_t j = 0; j < readers_.size(); ++j) {
    fill_column(j);
    readers_[j].interpret_texts();
    evidence_.point = evidence_.point || readers_[j].evident_mark() == '.';
    evidence_.comma = evidence_.comma || readers_[j].evident_mark() == ',';
  }
  for (ColumnReader& reader : readers_) reader.judge_gap_words(readers_);
  std::vector<ColumnCells> cells(readers_.size());
  // The temporary frees each pool as soon as its cells exist.
  for (std::size_t j = 0; j < cells.size(); ++j)
    cells[j] = ColumnReader(std::move(readers_[j])).cells(evidence_);
  if (options_.totals &&
      std::ranges::any_of(cells, [](const ColumnCells& column) { return !column.numbers.empty(); }))
    doubt_totals(cells, file_ends_);
  for (std::size_t file = 0; file < file_ends_.size() && file_ends_.size() > 1; ++file)
    origin_.file.resize(file_ends_[file], static_cast<int>(file));
  origin_.notes = notes();
  std::vector<Column> columns;
  for (std::size_t j = 0; j < cells.size(); ++j)
    columns.emplace_back(names_[j], std::move(cells[j]), Unchecked());
  return {std::move(columns), std::move(origin_)};
}

}  // namespace lindley::detail
