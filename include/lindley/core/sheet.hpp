// The one form in which results are shown: as text here, and as JSON, HTML and so on further up.
#pragma once

#include <concepts>
#include <string>
#include <variant>
#include <vector>

#include "lindley/core/config.hpp"

namespace lindley {

using SheetCell = std::variant<std::monostate, double, Index, bool, std::string>;

// How a column's numbers are rounded for people. JSON and CSV keep every digit.
enum class Style {
  general,   // significant digits
  estimate,  // on one scale with the row's other estimates: the digits that their spread warrants
  share,     // a probability, shown as a percentage
  whole,
  three_decimals,
};

struct SheetColumn {
  std::string key;      // for programs: "ess_bulk"
  std::string heading;  // for people: "Bulk ESS"
  Style style = Style::general;
};

struct Sheet {
  std::string key{};
  std::string title{};
  std::vector<SheetColumn> columns{};
  std::vector<std::vector<SheetCell>> rows{};
  bool record = false;  // a single row, shown as one line for each column; in JSON an object, not an array
  std::vector<std::string> notes{};
  std::vector<std::string> warnings{};  // reasons not to trust the figures; every format shows them
};

// A result is a plain value with a `tabulate` function beside it, which gives one sheet or several.
template <class Result>
concept Tabular = requires(const Result& result) {
  { tabulate(result) } -> std::same_as<Sheet>;
}
|| requires(const Result& result) {
  { tabulate(result) } -> std::same_as<std::vector<Sheet>>;
};

inline Sheet tabulate(const Sheet& sheet) { return sheet; }
inline std::vector<Sheet> tabulate(const std::vector<Sheet>& sheets) { return sheets; }

template <Tabular Result>
std::vector<Sheet> sheets_of(const Result& result) {
  return {tabulate(result)};
}

}  // namespace lindley
