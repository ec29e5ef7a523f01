#pragma once

#include "lindley/data/join.hpp"

#include <algorithm>
#include <memory>

#include "lindley/core/error.hpp"
#include "lindley/data/transform.hpp"
#include "lindley/detail/table/column_values.hpp"
#include "lindley/detail/text/positions.hpp"
#include "lindley/detail/text/text.hpp"

namespace lindley {

namespace detail {

inline std::string key_text(const Table& table, const std::vector<std::string>& keys, Index row) {
  const auto words = [&](const std::string& key) { return key + " " + in_quotes(table[key].text(row)); };
  return joined(mapped(keys, words), ", ");
}

inline std::vector<Values> key_values(const Table& table, const std::vector<std::string>& keys) {
  return mapped(keys, [&](const std::string& key) { return as_key(values_of_column(table[key])); });
}

// So that new rows get the column too. A column in doubt can't be modelled anyway.
inline void record_joined_column(const Column& column, const std::vector<std::string>& keys,
                                 const std::vector<Values>& listed, RowOrigin& origin) {
  constexpr Index most_rows = 100'000;
  if (column.size() > most_rows) return;
  Expression lookup{.kind = Expression::Kind::call, .text = "join(" + joined(keys, ", ") + ")"};
  for (const std::string& key : keys)
    lookup.arguments.push_back({.kind = Expression::Kind::name, .text = key});
  try {
    lookup.frozen =
        std::make_shared<const GroupValues>(GroupValues{listed, as_key(values_of_column(column)), true});
  } catch (const Error&) {
    return;
  }
  origin.derivations.push_back({column.name(), std::move(lookup)});
}

inline std::string join_note(const Table& table, const std::vector<std::string>& keys,
                             const RowMatches& matches, Index listed, const std::string& source) {
  std::vector<Index> unmatched;
  std::vector<char> is_used(listed);
  for (Index row = 0; row < table.rows(); ++row) {
    if (matches.rows[row] < 0) unmatched.push_back(row);
    if (matches.rows[row] >= 0) is_used[matches.rows[row]] = 1;
  }
  std::string note = "Joined " + source + " by " + joined(keys, " and ") + ": ";
  if (unmatched.empty()) {
    note += "every row had a match";
  } else {
    const std::size_t values = groups_by(table.select(keys).take(unmatched), keys).size();
    note += counted(std::ssize(unmatched), "row") + ", with " +
            counted(static_cast<Index>(values), "distinct key") + ", had no match and got missing values";
  }
  const Index unused = std::ranges::count_if(is_used, [](char used) { return used == 0; });
  return note + (unused > 0 ? "; " + counted(unused, "row") + " of its own matched nothing." : ".");
}

}  // namespace detail

LINDLEY_INLINE Table join(const Table& table, const Table& other, const std::vector<JoinKey>& by,
                          const JoinOptions& options) {
  if (by.empty()) throw Error("a join needs a column by which to match the rows");
  const auto& files = other.origin().files;
  const std::string source = files.size() == 1 ? detail::without_folders(files[0]) : "the other table";
  std::vector<std::string> keys, other_keys;
  for (const JoinKey& key : by) {
    if (!other.has(key.other))
      throw Error(source + " has no column " + detail::in_quotes(key.other) +
                  detail::suggestion(key.other, other.names()));
    keys.push_back(table[key.column].name());
    other_keys.push_back(other[key.other].name());
  }
  const Table listed = complete_rows(other, other_keys).table;
  const std::vector<Values> listed_keys = detail::key_values(listed, other_keys);
  const detail::RowMatches matches = detail::match_rows(detail::key_values(table, keys), listed_keys);
  if (matches.repeat >= 0) {
    throw Error(listed.place(matches.repeat) + ": " + detail::key_text(listed, other_keys, matches.repeat) +
                " is also in " + listed.place(matches.repeated) +
                "; a table that is joined needs one row for each key");
  }
  if (table.rows() > 0 && std::ranges::all_of(matches.rows, [](Index row) { return row < 0; })) {
    throw Error(
        "no row has a match in " + source + ": the first has " + detail::key_text(table, keys, 0) +
        (listed.rows() > 0 ? ", and the first there has " + detail::key_text(listed, other_keys, 0) : ""));
  }
  std::vector<Column> columns = table.columns();
  RowOrigin origin = table.origin();
  const Table added = options.columns.empty() ? listed : listed.select(options.columns);
  for (const Column& column : added.columns()) {
    if (detail::has_name(other_keys, column.name())) continue;
    if (table.has(column.name()))
      throw Error("both tables have a column " + detail::in_quotes(column.name()) +
                  R"(; add it to the keys, or list those to add under "columns")");
    ColumnCells cells = column.cells();
    cells.joined_from = source;
    columns.push_back(
        Column(column.name(), std::move(cells), detail::Unchecked()).take(matches.rows, detail::Unchecked()));
    detail::record_joined_column(column, keys, listed_keys, origin);
  }
  const std::string opening = "In " + source + ": ";
  for (const std::string& note : other.origin().notes) origin.notes.push_back(opening + note);
  origin.notes.push_back(detail::join_note(table, keys, matches, other.rows(), source));
  return {std::move(columns), std::move(origin)};
}

}  // namespace lindley
