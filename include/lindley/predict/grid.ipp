#pragma once

#include "lindley/predict/grid.hpp"

#include <algorithm>
#include <cmath>
#include <iterator>

#include "lindley/data/transform.hpp"
#include "lindley/detail/design/plan.hpp"
#include "lindley/detail/linalg/vectors.hpp"
#include "lindley/detail/lists/lists.hpp"
#include "lindley/detail/predict/nesting.hpp"
#include "lindley/detail/predict/source_columns.hpp"
#include "lindley/detail/text/positions.hpp"
#include "lindley/detail/text/text.hpp"

namespace lindley {
namespace detail {

inline constexpr Index most_grid_rows = 2'000'000;

LINDLEY_INLINE void require_distinct_names(std::span<const std::string> names) {
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (has_name(names.first(i), names[i])) throw Error(in_quotes(names[i]) + " is named twice");
  }
}

LINDLEY_INLINE std::vector<std::string> column_names(std::span<const Column> columns) {
  std::vector<std::string> names = mapped(columns, &Column::name);
  require_distinct_names(names);
  return names;
}

LINDLEY_INLINE const DataVariable& variable_named(const Design& design, const std::string& name) {
  return design.variables()[position_of(name, mapped(design.variables(), &DataVariable::name), "predictor")];
}

// Levels are taken from the data's own column, so that they keep its type and spelling.
inline Column given_grid_values(const Design& design, const DataVariable& variable, const Column& given) {
  if (given.size() == 0) throw Error("no values are given for " + in_quotes(given.name()));
  std::vector<std::string> labels;
  for (Index i = 0; i < given.size(); ++i) {
    if (given.is_missing(i)) throw Error("a value given for " + in_quotes(given.name()) + " is missing");
    labels.push_back(given.text(i));
  }
  if (combinations_of(Table{given}, {&given.name(), 1}).sizes.size() != labels.size()) {
    throw Error("a value is given twice for " + in_quotes(given.name()));
  }
  if (variable.role == DataVariable::Role::grouping) return given;
  if (variable.role != DataVariable::Role::factor) {
    const std::span<const double> numbers = given.numbers();
    return {given.name(), std::vector<double>(numbers.begin(), numbers.end())};
  }
  const Combinations levels = combinations_of(design.data(), {&variable.name, 1});
  const std::vector<Index> rows = mapped(labels, [&](const std::string& label) {
    return levels.first_rows[position_of(label, variable.levels, variable.name + " level")];
  });
  return design.data()[variable.name].take(rows);
}

// The first rows of its distinct values, in their order; none if there are more than `most`.
inline std::vector<Index> rows_of_few_values(std::span<const double> numbers, std::size_t most) {
  std::vector<Index> rows;
  for (Index row = 0; row < std::ssize(numbers); ++row) {
    if (std::isnan(numbers[row]) ||
        std::ranges::any_of(rows, [&](Index seen) { return numbers[seen] == numbers[row]; }))
      continue;
    if (rows.size() == most) return {};
    rows.push_back(row);
  }
  std::sort(rows.begin(), rows.end(), [&](Index a, Index b) { return numbers[a] < numbers[b]; });
  return rows;
}

LINDLEY_INLINE Vector row_counts(const Design& design, const Table& table) {
  Vector counts = Vector::Ones(table.rows());
  for (const auto& [addition, values] : addition_values(design.plan().additions, table)) {
    if (addition.member == &Observation::trials || addition.member == &Observation::weight)
      counts.array() *= values.array();
  }
  return counts;
}

LINDLEY_INLINE std::pair<double, double> mean_and_sd_over_trials(std::span<const double> numbers,
                                                                 const Vector& trials) {
  Vector values = copy_of(numbers);
  const Vector counts = values.array().isNaN().select(0, trials);
  values = values.array().isNaN().select(0, values);
  const double count = total(counts), centre = dot(values, counts) / count;
  double squares = 0;
  for (Index row = 0; row < counts.size(); ++row) squares += counts[row] * std::pow(values[row] - centre, 2);
  // Weights may sum to one, or to less.
  return {centre, std::sqrt(squares / (count >= 2 ? count - 1 : count))};
}

LINDLEY_INLINE Column grid_values(const Design& design, const std::string& name, std::span<const Column> at,
                                  bool compared) {
  const DataVariable& variable = variable_named(design, name);
  for (const Column& given : at) {
    if (given.name() == name) return given_grid_values(design, variable, given);
  }
  const Column& column = design.data()[name];
  if (!variable.levels.empty()) return column.take(combinations_of(design.data(), {&name, 1}).first_rows);
  const std::span<const double> numbers = column.numbers();
  if (const auto rows = rows_of_few_values(numbers, compared ? 10 : 2); !rows.empty())
    return column.take(rows);
  const auto [centre, spread] = mean_and_sd_over_trials(numbers, row_counts(design, design.data()));
  if (!compared) return {name, {centre}};
  // Rounded to three digits of the SD, so that the labels are short and yet exact.
  const double unit = power_of_ten(std::floor(std::log10(spread)) - 2);
  const auto rounded = [&](double x) {
    return parse_number(rounded_text(std::round(x / unit) * unit, 12)).value_or(x);
  };
  return {name, {rounded(centre - spread), rounded(centre), rounded(centre + spread)}};
}

LINDLEY_INLINE void require_grid_size(double rows) {
  if (rows <= most_grid_rows) return;
  throw Error("the grid would have over " + counted(most_grid_rows, "row") +
              "; fix some variables at single values, or average over the sample instead");
}

LINDLEY_INLINE Table crossed(std::span<const Column> columns) {
  if (columns.empty()) return Table{Column(".row", {1})};
  double size = 1;
  for (const Column& column : columns) size *= static_cast<double>(column.size());
  require_grid_size(size);
  std::vector<Index> rows(static_cast<std::size_t>(size));
  std::vector<Column> expanded;
  Index stride = 1;
  for (const Column& column : columns) {
    for (Index row = 0; row < std::ssize(rows); ++row) rows[row] = row / stride % column.size();
    expanded.push_back(column.take(rows));
    stride *= column.size();
  }
  return expanded;
}

LINDLEY_INLINE Targets grid_targets(const Design& design, Targets targets,
                                    std::span<const std::string> names) {
  std::vector<std::string> ids_used, ids_unused;
  const std::vector<For> stated = resolve_targets(design, targets, For::these);
  for (Index g = 0; g < std::ssize(design.factors()); ++g) {
    const std::vector<std::string> columns = grouping_columns(design, g);
    const auto is_given = [&](const std::string& column) { return has_name(names, column); };
    const auto is_id = [&](const std::string& column) {
      return variable_named(design, column).role == DataVariable::Role::grouping;
    };
    if (std::ranges::all_of(columns, is_given) && std::ranges::any_of(columns, is_id)) {
      targets.by_grouping.emplace(design.grouping_names()[g], stated[g]);
      auto& ids = stated[g] == For::these || stated[g] == For::new_level ? ids_used : ids_unused;
      std::copy_if(columns.begin(), columns.end(), std::back_inserter(ids), is_id);
    }
  }
  for (const std::string& id : ids_unused) {
    if (!has_name(ids_used, id))
      throw Error(in_quotes(id) + " makes no difference to this target; use \"these\"");
  }
  targets.all = targets.all.value_or(For::typical);
  return targets;
}

}  // namespace detail

LINDLEY_INLINE Table prediction_grid(const AnyModel& model, const std::vector<Column>& at) {
  std::vector<std::string> names = detail::column_names(at);
  const Design design = detail::in_source_columns(model.design(), names);
  for (const DataVariable& variable : design.variables()) {
    if (detail::is_predictor(variable) && !detail::has_name(names, variable.name))
      names.push_back(variable.name);
  }
  Table grid = detail::crossed(detail::mapped(
      names, [&](const std::string& name) { return detail::grid_values(design, name, at, false); }));
  for (const detail::Nest& nest : detail::nests_among(design, names)) {
    const std::vector<bool> exists = detail::rows_that_exist(design, grid, nest);
    const auto kept = detail::positions_where(grid.rows(), [&](Index row) -> bool { return exists[row]; });
    if (kept.empty()) throw Error("no fitted row has any of these combinations of levels");
    grid = grid.take(kept);
  }
  if (model.design().definitions().empty()) {
    const Table sources = grid;
    for (const auto& [name, definition] : design.definitions())
      grid = grid.with(evaluate(sources, definition).renamed(name));
  }
  RowOrigin origin = grid.origin();
  origin.derivations = design.data().origin().derivations;
  return {grid.columns(), std::move(origin)};
}

}  // namespace lindley
