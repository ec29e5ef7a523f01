#pragma once

#include "lindley/detail/evidence/held_out_units.hpp"

#include <algorithm>
#include <utility>

#include "lindley/detail/design/arguments.hpp"
#include "lindley/detail/design/group_levels.hpp"
#include "lindley/detail/design/plan.hpp"
#include "lindley/predict/targets.hpp"

namespace lindley::detail {

inline HeldOutUnits units_of_factor(const Design& design, Index factor) {
  return {design.grouping_names()[factor], design.groupings()[factor].levels,
          design.rows().groups[factor].level};
}

inline HeldOutUnits units_of_columns(std::span<const Expression> columns, const Table& table) {
  if (columns.empty()) return {"sequence", {"1"}, std::vector<int>(table.rows())};
  GroupLevels found = group_levels(columns, table);
  return {joined(mapped(columns, variable_name), ":"), level_names(found.keys), std::move(found.of_rows)};
}

inline bool lie_within(const HeldOutUnits& inner, const HeldOutUnits& outer) {
  std::vector<int> enclosing(inner.labels.size(), -1);
  for (std::size_t row = 0; row < inner.of_row.size(); ++row) {
    const int before = std::exchange(enclosing[inner.of_row[row]], outer.of_row[row]);
    if (before >= 0 && before != outer.of_row[row]) return false;
  }
  return true;
}

// One for each response that has them. Those that are a factor's levels go by its name.
inline void add_sequence_units(const Design& design, std::vector<HeldOutUnits>& all) {
  for (const Design& response : design.each_response()) {
    if (!response.is_sequential()) continue;
    const DesignPlan& plan = response.plan();
    HeldOutUnits& units = all.emplace_back(units_of_columns(
        (plan.state ? plan.state->sequences : plan.autoregression->series).by, design.data()));
    for (Index g = 0; g < std::ssize(design.factors()); ++g) {
      HeldOutUnits levels = units_of_factor(design, g);
      if (lie_within(units, levels) && lie_within(levels, units)) units = std::move(levels);
    }
  }
}

inline HeldOutUnits units_named(std::span<const AnyModel> models, const std::string& group) {
  for (const AnyModel& model : models) {
    const Design& design = model.design();
    if (has_name(design.grouping_names(), group))
      return units_of_factor(design, grouping_position(design, group));
  }
  for (const AnyModel& model : models) {
    const Table& table = model.design().data();
    if (table.has(group)) return units_of_columns(std::vector{name_expression(group)}, table);
  }
  const Design& design = models.front().design();
  return units_of_factor(design, grouping_position(design, group));
}

inline void require_response_can_be_scored(const AnyModel& model, const std::string& resp,
                                           const HeldOutUnits& units) {
  if (resp.empty() || &model.response(resp) == &model) return;
  if (!units.are_rows()) {
    throw Error("one of several responses can be scored only row by row; to leave out each " + units.name +
                " with all its responses, leave resp out");
  }
  if (!model.design().latents().empty())
    throw Error(
        "the values in mi() or me() tie a row's responses together; leave resp out to score whole rows");
}

LINDLEY_INLINE HeldOutUnits held_out_units(std::span<const AnyModel> models, const std::string& group,
                                           const std::string& resp) {
  std::vector<HeldOutUnits> sequences;
  for (const AnyModel& model : models) add_sequence_units(model.design(), sequences);
  HeldOutUnits units;
  if (!group.empty()) {
    units = units_named(models, group);
  } else if (!sequences.empty()) {
    units = std::ranges::min(sequences, {}, [](const HeldOutUnits& one) { return one.labels.size(); });
  }
  for (const HeldOutUnits& own : sequences) {
    if (own.labels.size() == 1) {
      throw Error(
          "all rows form one sequence, in which each depends on earlier ones, so none can be left out; "
          "compare "
          "such models by a Bayes factor");
    }
    if (lie_within(own, units)) continue;
    throw Error("leaving out a level of " + units.name + " would split the sequences of " + own.name +
                ", in which later rows depend on earlier ones; name a group that holds whole sequences");
  }
  for (const AnyModel& model : models) require_response_can_be_scored(model, resp, units);
  return units;
}

LINDLEY_INLINE std::optional<Index> factor_of_units(const Design& design, const HeldOutUnits& units) {
  const auto named = static_cast<Index>(find_name(design.grouping_names(), units.name));
  if (named == std::ssize(design.factors()) || design.rows().groups[named].level != units.of_row)
    return std::nullopt;
  return named;
}

}  // namespace lindley::detail
