#pragma once

#include "lindley/detail/design/sequences.hpp"

#include <algorithm>

#include "lindley/core/error.hpp"
#include "lindley/detail/design/arguments.hpp"
#include "lindley/detail/design/group_levels.hpp"
#include "lindley/detail/design/linear_formula.hpp"
#include "lindley/detail/design/variables.hpp"

namespace lindley::detail {

LINDLEY_INLINE Partition<int> sequences_of(const SequenceRule& rule, const Table& table) {
  const GroupLevels groups =
      rule.by.empty() ? GroupLevels{{""}, std::vector<int>(table.rows())} : group_levels(rule.by, table);
  Partition<int> sequences = partition_by(groups.of_rows, std::ssize(groups.keys));
  if (!rule.order) return sequences;
  const Column column = variable_column(*rule.order, table);
  const std::span<const double> places = finite_numbers(column, table);
  const auto place = [places](int row) { return places[row]; };
  for (Index s = 0; s < sequences.size(); ++s) {
    const std::span rows(sequences.members.data() + sequences.starts[s], sequences[s].size());
    std::ranges::stable_sort(rows, {}, place);
    const auto twin = std::ranges::adjacent_find(rows, {}, place);
    if (twin == rows.end()) continue;
    throw Error(table.place(twin[0]) + " and " + table.place(twin[1]) +
                " are in one sequence, and both have " + variable_name(*rule.order) + " = " +
                exact_text(place(*twin)) + "; name every column that tells sequences apart");
  }
  return sequences;
}

LINDLEY_INLINE std::vector<int> previous_rows(const Partition<int>& sequences) {
  std::vector<int> previous(sequences.members.size());
  for (Index s = 0; s < sequences.size(); ++s) {
    int last = -1;
    for (const int row : sequences[s]) previous[row] = std::exchange(last, row);
  }
  return previous;
}

inline void add_crossed_factors(const Expression& factors, std::vector<Expression>& into) {
  if (!factors.is_call(":")) return into.push_back(factors);
  for (const Expression& factor : factors.arguments) add_crossed_factors(factor, into);
}

LINDLEY_INLINE Autoregression autoregression_of(const Expression& call) {
  const Arguments given(call, {"time", "gr", "p", "cov"});
  if (given.number("cov", 0) != 0) throw Error("ar(cov = TRUE) is not supported");
  const auto is_given = [&](const char* name) { return given[name] && !names_in(*given[name]).empty(); };
  Autoregression result{.order = given.whole_number("p", 1, 1, 12)};
  if (is_given("time")) result.series.order = given["time"];
  if (is_given("gr")) add_crossed_factors(*given["gr"], result.series.by);
  return result;
}

}  // namespace lindley::detail
