#pragma once

#include "lindley/detail/design/problems.hpp"

#include <cmath>
#include <string>

#include "lindley/detail/text/positions.hpp"
#include "lindley/detail/text/text.hpp"

namespace lindley::detail {

inline constexpr std::size_t most_listed_names = 8;

inline std::string first_few(std::span<const std::string> names) {
  if (names.size() <= most_listed_names) return joined(names, ", ");
  return joined(names.first(most_listed_names), ", ") + ", among others";
}

inline Problem unused_levels_note(const Variable& variable) {
  return {.severity = Problem::Severity::note,
          .kind = "unused_levels",
          .finding =
              "The factor " + variable.name + " has no rows at " + first_few(variable.unused_levels) +
              (variable.lost_reference ? ", so its reference level is now " + variable.levels.front() : "") +
              ".",
          .advice = "Levels without rows get no coefficient, and cannot be predicted."};
}

inline Problem many_levels_warning(const Variable& variable) {
  return {.severity = Problem::Severity::warning,
          .kind = "many_levels",
          .finding = variable.name + " holds text, so it is a factor of " +
                     counted(std::ssize(variable.levels), "level") + " (" + first_few(variable.levels) + ").",
          .advice =
              "If it should hold numbers, correct it; if it holds ids, give it a group term; if this "
              "is meant, put it in factor()."};
}

inline Problem aliasing_warning(const DesignPlan& plan) {
  std::vector<std::string> findings, terms;
  for (const Alias& alias : plan.aliases) {
    const std::string& term = plan.coefficients[static_cast<std::size_t>(alias.column)].term;
    if (!has_name(terms, term)) terms.push_back(term);
    std::vector<std::string> names;
    for (Index j = 0; j <= alias.column; ++j) {
      const DesignColumn& column = plan.coefficients[static_cast<std::size_t>(j)];
      if (alias.null_weights[j] != 0) names.push_back(plan.name_of(column));
    }
    const auto others = std::span(names).first(names.size() - 1);
    findings.push_back(names.back() + (others.empty() ? " (the same in every row)"
                                                      : " (determined by " + first_few(others) + ")"));
  }
  return {.severity = Problem::Severity::warning,
          .kind = "aliased_columns",
          .finding = findings.size() <= most_listed_names
                         ? "The data cannot tell these columns' coefficients from the others: " +
                               joined(findings, ", ") + "."
                         : "The data cannot tell " + counted(std::ssize(findings), "coefficient") + " of " +
                               joined(terms, " and ") + " from the others.",
          .advice =
              "They stay in the model, but only the prior separates them, and the means of empty cells rest "
              "on it. Remove the term, or give it a prior that you mean."};
}

inline bool varies_within_levels(const DesignRows::Group& group, Index effect, std::size_t levels) {
  std::vector<double> first(levels, not_a_number);
  for (Index row = 0; row < group.z.rows(); ++row) {
    double& seen = first[static_cast<std::size_t>(group.level[static_cast<std::size_t>(row)])];
    if (std::isnan(seen)) seen = group.z(row, effect);
    if (seen != group.z(row, effect)) return true;
  }
  return false;
}

inline void add_grouping_problems(const DesignPlan& plan, const Grouping& grouping,
                                  const DesignRows::Group& rows, std::vector<Problem>& problems) {
  if (grouping.levels.size() == 1) {
    problems.push_back({.severity = Problem::Severity::warning,
                        .kind = "single_level",
                        .finding = grouping.name + " has a single level, so its SDs rest on their priors.",
                        .advice = "Remove its group terms."});
    return;
  }
  std::vector<std::string> unvarying, varying;
  for (const Grouping::Block& block : grouping.blocks) {
    for (int e = block.first; e < block.first + block.size; ++e) {
      const DesignColumn& effect = grouping.effects[static_cast<std::size_t>(e)];
      // (0 + f || g) asks only for an SD at each level of f, which needs no variation within g.
      if (effect.term == "1" || effect.is_penalised() || (effect.baseline && block.size == 1)) continue;
      auto& terms = varies_within_levels(rows, e, grouping.levels.size()) ? varying : unvarying;
      const std::string term = plan.prefix_of(effect) + effect.term;
      if (terms.empty() || terms.back() != term) terms.push_back(term);
    }
  }
  for (const std::string& term : unvarying) {
    if (has_name(varying, term)) continue;
    problems.push_back({.severity = Problem::Severity::warning,
                        .kind = "unvarying_slope",
                        .finding = term + " is constant within every level of " + grouping.name +
                                   ", so no level shows an effect of its own, and the slope's SD and "
                                   "correlations rest largely on their priors.",
                        .advice = "Keep it as a coefficient, but take it out of the group term."});
  }
}

inline void add_ordinal_problems(const DesignPlan& plan, std::vector<Problem>& problems) {
  const std::vector<std::string>& labels = plan.response.labels;
  if (labels.size() > 2 && !parse_number(labels.front())) {
    problems.push_back(
        {.severity = Problem::Severity::note,
         .kind = "category_order",
         .finding = "The categories are taken in the order " + joined(labels, " < ") + ".",
         .advice = "If that is not their order, set the levels of " + plan.response.name + "."});
  }
}

// Numbers are positions on a scale from 1, so 10, 20 and 30 are three of thirty categories.
inline void add_empty_categories(const std::string& name, const Vector& responses,
                                 std::vector<Problem>& problems) {
  if (responses.size() == 0) return;
  DistinctTexts used;
  for (const double response : responses) used.add(bytes_of(response));
  const double highest = responses.maxCoeff();
  const double empty = highest - static_cast<double>(used.size());
  if (empty < 1) return;
  problems.push_back({.severity = empty >= static_cast<double>(used.size()) ? Problem::Severity::warning
                                                                            : Problem::Severity::note,
                      .kind = "empty_categories",
                      .finding = name + " is taken as the categories 1 to " + exact_text(highest) +
                                 ", with no rows in " + exact_text(empty) + " of them.",
                      .advice = "If only the values that occur are categories, write factor(" + name + ")."});
}

LINDLEY_INLINE std::vector<Problem> design_problems(const DesignPlan& plan, const DesignRows& rows) {
  std::vector<Problem> problems;
  for (const Variable& variable : plan.variables) {
    if (!variable.unused_levels.empty()) problems.push_back(unused_levels_note(variable));
    constexpr std::size_t most_usual_levels = 50;
    if (variable.levels.size() > most_usual_levels && variable.expression.kind == Expression::Kind::name &&
        !parse_number(variable.levels.back())) {
      problems.push_back(many_levels_warning(variable));
    }
  }
  if (!plan.aliases.empty()) problems.push_back(aliasing_warning(plan));
  for (std::size_t g = 0; g < plan.grouping_names.size(); ++g) {
    add_grouping_problems(plan, plan.groupings[g], rows.groups[g], problems);
  }
  if (plan.ordinal) add_ordinal_problems(plan, problems);
  if (plan.ordinal && plan.response.labels.empty())
    add_empty_categories(plan.response.name, rows.response, problems);
  return problems;
}

LINDLEY_INLINE Problem dropped_rows_note(const DroppedRows& dropped) {
  std::vector<std::string> counts;
  for (const auto& [column, count] : dropped.by_column)
    counts.push_back(column + ": " + std::to_string(count));
  return {.severity = Problem::Severity::note,
          .kind = "dropped_rows",
          .finding = "Left out " + counted(dropped.total, "row") + " with missing values (" +
                     joined(counts, ", ") + ").",
          .advice = "Models can be compared only if they are fitted to the same rows."};
}

}  // namespace lindley::detail
