// Turns a sheet of an Excel workbook into CSV. With LINDLEY_WORKBOOKS defined, `read_data` uses it, and the
// program must be linked with libzip and Expat.
#pragma once

#include <algorithm>
#include <charconv>
#include <chrono>
#include <cmath>
#include <cstdint>
#include <deque>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "lindley/detail/csv/cell_text.hpp"
#include "lindley/detail/formats/zipped_xml.hpp"
#include "lindley/detail/lists/lists.hpp"

namespace lindley::detail {

// Of a sheet as text, and of the texts that the sheets share. One short reference may stand for a long text.
inline constexpr std::size_t most_sheet_bytes = 100'000'000;

inline void check_sheet_size(std::size_t bytes) {
  if (bytes > most_sheet_bytes)
    throw Error("its cells hold more than the limit of " + counted(most_sheet_bytes, "byte") +
                "; save it as CSV");
}

// Past any limit if it is no number.
inline std::size_t workbook_index(std::string_view text) {
  std::size_t index = std::string_view::npos;
  std::from_chars(text.data(), text.data() + text.size(), index);
  return index;
}

// Both from 0.
struct CellAddress {
  static constexpr std::size_t rows = 1U << 20U, columns = 1U << 14U;
  std::uint32_t row = 0, column = 0;

  auto operator<=>(const CellAddress&) const = default;  // NOLINT(modernize-use-nullptr)
};

inline CellAddress cell_address(std::size_t row, std::size_t column) {
  if (row >= CellAddress::rows || column >= CellAddress::columns)
    throw Error("it is damaged: a sheet has no cell in row " + std::to_string(row + 1) + ", column " +
                std::to_string(column + 1));
  return {static_cast<std::uint32_t>(row), static_cast<std::uint32_t>(column)};
}

inline CellAddress cell_address(std::string_view name) {
  std::size_t column = 0, at = 0;
  for (; at < std::min<std::size_t>(name.size(), 3) && name[at] >= 'A' && name[at] <= 'Z'; ++at)
    column = 26 * column + (name[at] - 'A' + 1);
  return cell_address(workbook_index(name.substr(at)) - 1, column - 1);
}

// A workbook holds a date as a number of days, which only its format shows to be one.
inline bool is_date_format(std::string_view code) {
  char closing = '\0';
  for (std::size_t at = 0; at < code.size(); ++at) {
    const char c = code[at];
    if (closing != '\0') {
      if (c == closing) closing = '\0';
    } else if (c == '"' || c == '[') {
      closing = c == '[' ? ']' : c;
    } else if (c == '\\' || c == '_' || c == '*') {
      ++at;
    } else if (std::string_view("dDyYhHsS").find(c) != std::string_view::npos) {
      return true;
    }
  }
  return false;
}

// 2024-03-01, 2024-03-01 10:15:00, or for less than a day 10:15:00.
inline std::string date_text(double serial, bool from_1904) {
  using namespace std::chrono;
  const auto two = [](auto number) { return std::to_string(100 + number).substr(1); };
  const milliseconds time(std::llround(serial * 86'400'000));
  const days count = floor<days>(time);
  const year_month_day date(sys_days(from_1904 ? year(1904) / 1 / 1 : year(1899) / 12 / 30) + count);
  const hh_mm_ss clock(time - count);
  const std::string day = std::to_string(static_cast<int>(date.year())) + '-' +
                          two(static_cast<unsigned>(date.month())) + '-' +
                          two(static_cast<unsigned>(date.day()));
  std::string hour =
      two(clock.hours().count()) + ':' + two(clock.minutes().count()) + ':' + two(clock.seconds().count());
  if (clock.subseconds().count() != 0)
    hour += '.' + std::to_string(1000 + clock.subseconds().count()).substr(1);
  return count.count() == 0 ? hour : (time == count ? day : day + ' ' + hour);
}

// The text of <v> and <t>, less the phonetic guides of Japanese.
struct CellTextReader {
  std::string text{};
  bool is_open = false, is_guide = false;

  void open(std::string_view name) {
    is_guide = is_guide || name == "rPh";
    is_open = !is_guide && (name == "t" || name == "v");
  }
  void close(std::string_view name) {
    is_guide = is_guide && name != "rPh";
    is_open = false;
  }
  void add(std::string_view piece) {
    constexpr std::size_t longest = 1U << 20U;
    if (is_open && text.append(piece).size() > longest) throw Error("a cell holds over 1 MB");
  }
};

// Takes cells in their order, and writes a line for each row. A merged cell's value fills the rows that it
// covers.
class SheetText {
 public:
  void put(CellAddress address, std::string text) {
    if (text.empty()) return;
    if (!cells_.empty() && address <= cells_.back().address)
      throw Error("it is damaged: its cells are out of order");
    std::replace_if(
        text.begin(), text.end(), [](char c) { return c == '\n' || c == '\r'; }, ' ');
    cells_.push_back({address, static_cast<std::uint32_t>(texts_.size())});
    texts_ += text;
    check_sheet_size(texts_.size() + 8 * cells_.size());
  }

  void merge(CellAddress first, CellAddress last) {
    const auto found =
        std::lower_bound(cells_.begin(), cells_.end(), first,
                         [](const Cell& cell, CellAddress address) { return cell.address < address; });
    if (found == cells_.end() || found->address != first) return;
    for (std::uint32_t row = first.row + 1; row <= last.row; ++row) {
      copies_.emplace_back(CellAddress{row, first.column},
                           static_cast<std::uint32_t>(found - cells_.begin()));
      check_sheet_size(16 * copies_.size());
    }
  }

  [[nodiscard]] bool is_empty() const { return cells_.empty(); }

  // Notes stand in one column, or in one row.
  [[nodiscard]] bool is_table() const {
    return !is_empty() && cells_[0].address.row != cells_.back().address.row &&
           std::ranges::any_of(
               cells_, [this](const Cell& cell) { return cell.address.column != cells_[0].address.column; });
  }

  std::string csv() && {
    std::sort(copies_.begin(), copies_.end());
    std::string text;
    CellAddress at;
    const auto write = [&](CellAddress address, std::size_t cell) {
      if (!text.empty() && address <= at) return;
      text.append(address.row - at.row, '\n')
          .append(address.column - (address.row > at.row ? 0 : at.column), ',');
      const std::size_t start = cells_[cell].start,
                        end = cell + 1 < cells_.size() ? cells_[cell + 1].start : texts_.size();
      text += quoted_csv_cell(std::string_view(texts_).substr(start, end - start));
      check_sheet_size(text.size());
      at = address;
    };
    auto copy = copies_.begin();
    for (std::size_t cell = 0; cell < cells_.size(); ++cell) {
      for (; copy != copies_.end() && copy->first < cells_[cell].address; ++copy)
        write(copy->first, copy->second);
      write(cells_[cell].address, cell);
    }
    for (; copy != copies_.end(); ++copy) write(copy->first, copy->second);
    return text;
  }

 private:
  struct Cell {
    CellAddress address;
    std::uint32_t start;  // in `texts_`
  };

  // A vector of millions would take three times their memory as it grew.
  std::deque<Cell> cells_;
  std::string texts_;
  std::deque<std::pair<CellAddress, std::uint32_t>> copies_;  // of which cell
};

class Workbook {
 public:
  explicit Workbook(std::string_view bytes) : archive_(bytes) {
    if (!archive_.has("xl/workbook.xml"))
      throw Error(
          "it is a zip archive but no .xlsx workbook; unpack it or, if it is a file of OpenDocument, JASP or "
          "jamovi, export it as CSV");
    read_contents();
  }

  // Without a name, the only visible sheet with a table. Beside it may be sheets of notes, which are counted.
  std::string csv(const std::string& name, Index& sheets_of_notes) {
    const std::vector<std::string> names = mapped(sheets_, &Part::name);
    if (!name.empty()) return read_sheet(sheets_[position_of(name, names, "sheet")]).csv();
    SheetText found;
    Index filled = 0, tables = 0;
    for (const Part& sheet : sheets_) {
      SheetText text = sheet.is_hidden ? SheetText() : read_sheet(sheet);
      filled += text.is_empty() ? 0 : 1;
      tables += text.is_table() ? 1 : 0;
      if (text.is_table() || found.is_empty()) found = std::move(text);
    }
    if (filled > 1 && tables != 1)
      throw Error(R"(it has several sheets; name one in the option "sheet": )" + joined(names, ", "));
    sheets_of_notes += std::max<Index>(filled - 1, 0);
    return std::move(found).csv();
  }

 private:
  struct Part {
    std::string name, path;
    bool is_hidden;
  };

  static void check_count(std::size_t count) {
    constexpr std::size_t most = 100'000;
    if (count > most) throw Error("it has over " + std::to_string(most) + " sheets or formats");
  }

  void read_contents() {
    std::map<std::string, std::string, std::less<>> paths;
    std::string strings, styles;
    archive_.read("xl/_rels/workbook.xml.rels", {.open = [&](const XmlElement& link) {
                    const std::string_view target = link["Target"].substr(0, 300), type = link["Type"];
                    const std::string path =
                        target.starts_with('/') ? std::string(target.substr(1)) : "xl/" + std::string(target);
                    if (type.ends_with("/sharedStrings")) strings = path;
                    if (type.ends_with("/styles")) styles = path;
                    if (type.ends_with("/worksheet")) paths[std::string(link["Id"].substr(0, 300))] = path;
                    check_count(paths.size());
                  }});
    archive_.read("xl/workbook.xml", {.open = [&](const XmlElement& element) {
                    if (element.name == "workbookPr")
                      from_1904_ = element["date1904"] == "1" || element["date1904"] == "true";
                    const auto path = element.name == "sheet" ? paths.find(element["id"]) : paths.end();
                    if (path == paths.end()) return;
                    sheets_.push_back({std::string(element["name"].substr(0, 300)), path->second,
                                       element["state"].ends_with("idden")});
                    check_count(sheets_.size());
                  }});
    if (!strings.empty()) read_strings(strings);
    if (!styles.empty()) read_styles(styles);
  }

  void read_strings(const std::string& path) {
    CellTextReader reader;
    archive_.read(path, {[&](const XmlElement& element) { reader.open(element.name); },
                         [&](std::string_view name) {
                           reader.close(name);
                           if (name != "si") return;
                           strings_ += std::exchange(reader.text, {});
                           string_ends_.push_back(strings_.size());
                           check_sheet_size(strings_.size() + 8 * string_ends_.size());
                         },
                         [&](std::string_view piece) { reader.add(piece); }});
  }

  void read_styles(const std::string& path) {
    std::map<std::size_t, bool> own;
    bool in_cell_formats = false;
    archive_.read(
        path, {[&](const XmlElement& element) {
                 const std::size_t id = workbook_index(element["numFmtId"]);
                 in_cell_formats = in_cell_formats || element.name == "cellXfs";
                 if (element.name == "numFmt") own.emplace(id, is_date_format(element["formatCode"]));
                 if (element.name == "xf" && in_cell_formats)
                   is_date_.push_back(own.contains(id) ? own[id]
                                                       : (id >= 14 && id <= 22) || (id >= 45 && id <= 47));
                 check_count(own.size() + is_date_.size());
               },
               [&](std::string_view name) { in_cell_formats = in_cell_formats && name != "cellXfs"; }});
  }

  [[nodiscard]] std::string cell_text(const std::string& type, std::size_t style, std::string value) const {
    if (value.empty()) return value;
    if (type == "b") return value == "0" ? "FALSE" : "TRUE";
    if (type == "s") {
      const std::size_t index = workbook_index(value);
      if (index >= string_ends_.size()) throw Error("it is damaged: a cell's text is missing");
      const std::size_t start = index == 0 ? 0 : string_ends_[index - 1];
      return strings_.substr(start, string_ends_[index] - start);
    }
    const auto number = type.empty() || type == "n" ? parse_number(value) : std::nullopt;
    if (!number) return value;
    constexpr double last_day = 2'958'466;
    return style < is_date_.size() && is_date_[style] && *number >= 0 && *number < last_day
               ? date_text(*number, from_1904_)
               : exact_text(*number);
  }

  SheetText read_sheet(const Part& sheet) {
    SheetText result;
    CellTextReader reader;
    CellAddress cell;
    std::size_t next_row = 0, style = 0;
    std::string type;
    bool has_formula = false;
    const auto open = [&](const XmlElement& element) {
      reader.open(element.name);
      if (element.name == "c") {
        if (!element["r"].empty()) cell = cell_address(element["r"]);
        type = element["t"];
        style = workbook_index(element["s"]);
        has_formula = false;
        reader.text.clear();
      } else if (element.name == "row") {
        cell = cell_address(element["r"].empty() ? next_row : workbook_index(element["r"]) - 1, 0);
        next_row = cell.row + 1;
      } else if (element.name == "mergeCell") {
        const std::string_view range = element["ref"];
        result.merge(cell_address(range), cell_address(range.substr(range.find(':') + 1)));
      }
      has_formula = has_formula || element.name == "f";
    };
    const auto close = [&](std::string_view name) {
      reader.close(name);
      if (name != "c") return;
      if (has_formula && reader.text.empty() && type != "str")
        throw Error("a formula in row " + std::to_string(cell.row + 1) +
                    " has no value yet; open the workbook in a spreadsheet and save it");
      result.put(cell_address(cell.row, cell.column), cell_text(type, style, std::move(reader.text)));
      reader.text.clear();
      ++cell.column;
    };
    archive_.read(sheet.path, {open, close, [&](std::string_view piece) { reader.add(piece); }});
    return result;
  }

  ZippedXml archive_;
  std::vector<Part> sheets_;
  std::string strings_;
  std::vector<std::size_t> string_ends_;
  std::vector<bool> is_date_;  // of each style
  bool from_1904_ = false;
};

inline std::string csv_of_workbook(std::string_view bytes, const std::string& sheet,
                                   const std::string& source, Index& sheets_of_notes) {
  try {
    return Workbook(bytes).csv(sheet, sheets_of_notes);
  } catch (const Error& error) {
    throw Error("cannot read " + source + ": " + error.what());
  }
}

}  // namespace lindley::detail
