#pragma once

#include "lindley/predict/targets.hpp"

#include <array>

#include "lindley/detail/text/text.hpp"

namespace lindley {
namespace detail {

inline std::array<std::string, 4> target_names() { return {"typical", "these", "population", "new"}; }

inline std::string target_phrase(For target, const std::string& grouping) {
  if (target == For::typical) return "the typical " + grouping + " (effects of zero)";
  if (target == For::these) return "these levels of " + grouping + " (their own effects)";
  if (target == For::population) return "the population average over " + grouping;
  return "a new " + grouping + " (effects drawn afresh)";
}

LINDLEY_INLINE std::vector<For> resolve_targets(const Design& design, const Targets& targets, For fallback) {
  std::vector<For> resolved(design.factors().size(), targets.all.value_or(fallback));
  resolved.resize(design.groupings().size(), For::these);
  for (const auto& [name, target] : targets.by_grouping) resolved[grouping_position(design, name)] = target;
  return resolved;
}

LINDLEY_INLINE std::string targets_note(const Design& design, std::span<const For> targets) {
  if (!design.is_grouped()) return "Target: the population; the model has no group effects.";
  std::vector<std::string> phrases;
  for (const For target : {For::typical, For::these, For::population, For::new_level}) {
    std::vector<std::string> names;
    for (std::size_t g = 0; g < design.factors().size(); ++g) {
      if (targets[g] == target) names.push_back(design.grouping_names()[g]);
    }
    if (!names.empty()) phrases.push_back(target_phrase(target, joined(names, " and ")));
  }
  return "Target: " + joined(phrases, "; ") + ".";
}

LINDLEY_INLINE Index grouping_position(const Design& design, const std::string& name) {
  if (!design.is_grouped()) throw Error("the model has no group effects");
  return name.empty() ? 0 : position_of(name, design.grouping_names(), "grouping");
}

LINDLEY_INLINE bool mentions_column(std::string_view terms, std::string_view column) {
  const auto is_boundary = [&](std::size_t at) {
    return at >= terms.size() ||
           std::string_view(" `:()+-*/^,<>=!&|%").find(terms[at]) != std::string_view::npos;
  };
  for (std::size_t at = terms.find(column); at != std::string_view::npos; at = terms.find(column, at + 1)) {
    if ((at == 0 || is_boundary(at - 1)) && is_boundary(at + column.size())) return true;
  }
  return false;
}

LINDLEY_INLINE std::vector<std::string> grouping_columns(const Design& design, Index grouping) {
  const std::string& name = design.grouping_names()[grouping];
  // A whole name such as "lab id" is one column, though others may be called lab and id.
  const bool is_one_column = design.data().has(name);
  std::vector<std::string> columns;
  for (const DataVariable& variable : design.variables()) {
    if (is_one_column ? variable.name == design.data()[name].name()
                      : mentions_column(lower_case(name), lower_case(variable.name)))
      columns.push_back(variable.name);
  }
  return columns;
}

LINDLEY_INLINE DesignRows rows_for_targets(const Design& design, const Table& table,
                                           std::span<const For> targets, NewRowsOptions options) {
  std::vector<std::string> with_new_ids;
  for (Index g = 0; g < std::ssize(design.factors()); ++g) {
    const std::string& name = design.grouping_names()[g];
    std::vector<std::string> lacking = grouping_columns(design, g);
    std::erase_if(lacking, [&](const std::string& column) { return table.has(column); });
    if (targets[g] == For::typical) {
      options.ignored.push_back(name);
    } else if (targets[g] == For::these && !lacking.empty()) {
      throw Error("the rows have no column " + in_quotes(lacking[0]) + "; add it, or choose the target " +
                  "typical, population or new for " + name);
    } else if (targets[g] != For::these) {
      (targets[g] == For::new_level && lacking.empty() ? with_new_ids : options.unseen).push_back(name);
    }
  }
  if (!with_new_ids.empty() && !options.allow_new_levels) {
    // The other groupings must still refuse a level that they have not seen.
    NewRowsOptions strict = options;
    strict.unseen.insert(strict.unseen.end(), with_new_ids.begin(), with_new_ids.end());
    static_cast<void>(design.rows_for(table, strict));
    options.allow_new_levels = true;
  }
  return design.rows_for(table, options);
}

}  // namespace detail

LINDLEY_INLINE std::string to_text(For target) {
  return detail::target_names()[static_cast<std::size_t>(target)];
}

LINDLEY_INLINE For target_from(std::string_view name) {
  return static_cast<For>(detail::position_of(name, detail::target_names(), "target"));
}

}  // namespace lindley
