#pragma once

#include "lindley/data/reshape.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "lindley/core/error.hpp"
#include "lindley/detail/csv/wildcards.hpp"
#include "lindley/detail/table/column_values.hpp"
#include "lindley/detail/text/distinct_texts.hpp"
#include "lindley/detail/text/positions.hpp"
#include "lindley/detail/text/text.hpp"

namespace lindley {

namespace detail {

inline DistinctTexts stacked_columns(const Table& table, const std::vector<std::string>& patterns) {
  const std::vector<std::string> names = table.names();
  DistinctTexts chosen;
  for (const std::string& pattern : patterns) {
    const std::size_t colon = pattern.find(':');
    if (table.has(pattern) || pattern.find_first_of("*:") == std::string::npos) {
      chosen.add(table[pattern].name());
    } else if (pattern.find('*') == std::string::npos) {
      const std::size_t from = find_name(names, table[pattern.substr(0, colon)].name()),
                        to = find_name(names, table[pattern.substr(colon + 1)].name());
      for (std::size_t j = std::min(from, to); j <= std::max(from, to); ++j) chosen.add(names[j]);
    } else {
      if (!std::ranges::any_of(names, [&](const std::string& name) { return fits_wildcards(name, pattern); }))
        throw Error("no column matches " + in_quotes(pattern));
      for (const std::string& name : names) {
        if (fits_wildcards(name, pattern)) chosen.add(name);
      }
    }
  }
  if (chosen.size() == 0) throw Error("name the columns to stack");
  return chosen;
}

inline std::vector<std::string> parts_of_name(const std::string& name, const ReshapeOptions& options) {
  std::string_view rest = name;
  if (rest.starts_with(options.prefix)) rest.remove_prefix(options.prefix.size());
  std::vector<std::string> parts;
  const bool is_cut = options.names_to.size() > 1 && !options.separator.empty();
  for (std::size_t at = 0; is_cut && (at = rest.find(options.separator)) != std::string_view::npos;
       rest.remove_prefix(at + options.separator.size()))
    parts.emplace_back(rest.substr(0, at));
  parts.emplace_back(rest);
  if (parts.size() == options.names_to.size()) return parts;
  throw Error("the name " + in_quotes(name) + " has " + counted(std::ssize(parts), "part") + " between " +
              in_quotes(options.separator) + ", for " + counted(std::ssize(options.names_to), "new column"));
}

// `sources` has a column, or none, for each of a wide row's long rows.
inline Column stacked_column(const std::string& name, const std::vector<const Column*>& sources, Index rows) {
  std::vector<Values> parts;
  const Column *labels = nullptr, *numbers = nullptr;
  for (const Column* source : sources) {
    Values part = source != nullptr ? values_of_column(*source) : Values();
    const bool is_empty = std::ranges::all_of(part.numbers, [](double x) { return std::isnan(x); });
    if (!is_empty) (part.type == Values::Type::label ? labels : numbers) = source;
    parts.push_back(is_empty ? logical_values({not_a_number}) : std::move(part));
  }
  if (labels != nullptr && numbers != nullptr) {
    throw Error(
        in_quotes(labels->name()) + " holds labels and " + in_quotes(numbers->name()) +
        R"( holds numbers, so they can't be stacked; recode one, or list both in the option "labels")");
  }
  Values stacked = picked_with_spellings(std::move(parts), [rows](std::span<Values> unified) {
    Values all = unify_values(unified);
    all.numbers.resize(rows * unified.size());
    auto cell = all.numbers.begin();
    for (Index row = 0; row < rows; ++row) {
      for (const Values& part : unified) *cell++ = value_at_row(part.numbers, row);
    }
    return all;
  });
  Column column = column_of_values(name, std::move(stacked), rows * std::ssize(sources));
  if (labels == nullptr) return column;
  // Labels that were apart in their own columns may now meet.
  ColumnCells cells = column.cells();
  cells.check_case = true;
  return {name, std::move(cells), Unchecked()};
}

// What was derived under these names is no longer what they hold.
inline Table reshaped(std::vector<Column> kept, const std::vector<Column>& made, RowOrigin origin,
                      const std::string& note) {
  for (const Column& column : made) {
    if (std::ranges::any_of(kept, [&](const Column& other) { return other.name() == column.name(); }))
      throw Error("there is already a column " + in_quotes(column.name()) + "; choose another name");
    std::erase_if(origin.derivations,
                  [&](const RowOrigin::Derivation& step) { return step.column == column.name(); });
    kept.push_back(column);
  }
  origin.notes.push_back(note);
  return {std::move(kept), std::move(origin)};
}

// Missing values come last.
inline std::vector<Index> order_of_rows(const Table& table) {
  std::vector<Factor> factors;
  for (const Column& column : table.columns()) factors.push_back(column.factor());
  const RowGroups groups = groups_in_level_order(factors, table.rows());
  return partition_by<Index>(groups.of_row, std::ssize(groups)).members;
}

}  // namespace detail

LINDLEY_INLINE Table reshape_to_long(const Table& table, const ReshapeOptions& options) {
  const detail::DistinctTexts chosen = detail::stacked_columns(table, options.columns);
  const std::size_t value_part = detail::find_name(options.names_to, ".value");
  detail::DistinctTexts slots, measures;
  std::vector<std::vector<std::string>> labels;     // of each slot, which is one of a wide row's long rows
  std::vector<std::vector<const Column*>> sources;  // of each measure, in each slot
  for (const std::string& name : chosen.list()) {
    std::vector<std::string> parts = detail::parts_of_name(name, options);
    const auto measure =
        measures.add(value_part < parts.size() ? std::exchange(parts[value_part], "") : options.values_to);
    const auto slot = slots.add(detail::joined(parts, "\n"));
    if (slot.is_new) labels.push_back(std::move(parts));
    if (measure.is_new) sources.emplace_back();
    sources[measure.position].resize(slots.size());
    if (std::exchange(sources[measure.position][slot.position], &table[name]) != nullptr)
      throw Error(detail::in_quotes(name) + " and another column would get the same name");
  }
  std::vector<Column> others = detail::filtered(
      table.columns(), [&](const Column& column) { return !chosen.contains(column.name()); });
  const Index count = table.rows() * std::ssize(labels);
  constexpr Index most_cells = 500'000'000;
  if (count * static_cast<Index>(others.size() + measures.size() + options.names_to.size()) > most_cells)
    throw Error("the long table would have more than the limit of " + detail::counted(most_cells, "cell"));
  std::vector<Column> made;
  for (std::size_t part = 0; part < options.names_to.size(); ++part) {
    if (part == value_part) continue;
    std::vector<std::string_view> texts;
    texts.reserve(labels.size());
    for (const auto& slot : labels) texts.emplace_back(slot[part]);
    const Factor once = detail::factor_of_labels(texts);
    Factor factor{.levels = once.levels, .codes = std::vector<int>(count)};
    for (auto code = factor.codes.begin(); code != factor.codes.end();) {
      for (const int of_slot : once.codes) *code++ = of_slot;
    }
    made.emplace_back(options.names_to[part],
                      ColumnCells{.type = ColumnCells::Type::label, .labels = std::move(factor)},
                      detail::Unchecked());
  }
  for (std::size_t measure = 0; measure < measures.size(); ++measure) {
    sources[measure].resize(slots.size());
    made.push_back(detail::stacked_column(measures[measure], sources[measure], table.rows()));
  }
  std::vector<Index> rows(count);
  for (Index row = 0; row < table.rows(); ++row)
    std::fill_n(rows.begin() + row * std::ssize(labels), labels.size(), row);
  for (Column& column : others) column = column.take(rows, detail::Unchecked());
  return detail::reshaped(std::move(others), made, table.origin().take(rows),
                          "Stacked " + detail::counted(std::ssize(chosen), "column") + ", which made " +
                              detail::counted(count, "row") + " of " + std::to_string(table.rows()) + ".");
}

LINDLEY_INLINE Table aggregate(const Table& table, const std::vector<std::string>& by,
                               const std::vector<NamedExpression>& columns) {
  if (table.rows() == 0) throw Error("there are no rows to aggregate");
  const detail::RowGroups groups = detail::groups_by(table, by);
  const Table keys = table.select(by).take(groups.first_rows);
  Table results = keys;
  std::vector<Column> made;
  for (const auto& [name, expression] : columns) {
    Scope of_groups = detail::scope_of_table(results, true);
    of_groups.find = [&, find = of_groups.find](const std::string& column) {
      if (results.has(column) || !table.has(column)) return find(column);
      throw Error(detail::in_quotes(column) + " has a value for each row; summarise it, as in " +
                  detail::joined(std::vector{"mean(" + column + ")", "first(" + column + ")"}, " or "));
    };
    Values values = detail::evaluate_by_group(parse_expression(expression),
                                              detail::scope_of_table(table, true), groups, of_groups);
    made.push_back(detail::column_of_values(name, std::move(values), keys.rows()));
    results = results.with(made.back());
  }
  const std::string note = "Aggregated " + detail::counted(table.rows(), "row") + " to " +
                           std::to_string(keys.rows()) +
                           (by.empty() ? "." : ", by " + detail::joined(by, " and ") + ".");
  return detail::reshaped(keys.columns(), made, keys.origin(), note).take(detail::order_of_rows(keys));
}

}  // namespace lindley
