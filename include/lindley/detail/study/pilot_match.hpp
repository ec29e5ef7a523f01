// Checks that a pilot's parameters mean what a study's do, and finds rows that both can code.
#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "lindley/detail/outcome/psychometric_form.hpp"
#include "lindley/detail/predict/source_columns.hpp"
#include "lindley/detail/text/positions.hpp"
#include "lindley/predict/grid.hpp"
#include "lindley/predict/row_engine.hpp"
#include "lindley/predict/scales.hpp"

namespace lindley::detail {

// Rows that both designs can code: the study's, at the levels that the pilot has. They are crossed with the
// pilot's own values of whatever the study doesn't share with it.
struct SharedRows {
  DesignRows study, pilot;
  bool are_all = true;

  SharedRows(const Design& of_pilot, const Design& of_study) {
    Table table = of_study.data();
    std::vector<Column> unshared;
    for (const DataVariable& variable : of_pilot.variables()) {
      if (variable.role != DataVariable::Role::factor && variable.role != DataVariable::Role::numeric)
        continue;
      const std::vector<Index> known = rows_known_to(variable, table);
      if (known.empty()) unshared.push_back(grid_values(of_pilot, variable.name, {}, false));
      if (known.empty() || std::ssize(known) == table.rows()) continue;
      table = table.take(known);
      are_all = false;
    }
    const Table others = crossed(unshared);
    require_grid_size(static_cast<double>(table.rows() * others.rows()));
    std::vector<Index> own, other;
    for (Index i = 0; i < table.rows() * others.rows(); ++i) {
      own.push_back(i % table.rows());
      other.push_back(i / table.rows());
    }
    table = table.take(own);
    study = coded(of_study, table);
    for (const Column& column : unshared) table = table.with(others[column.name()].take(other));
    pilot = coded(of_pilot, table);
  }

  static std::vector<Index> rows_known_to(const DataVariable& variable, const Table& table) {
    if (!table.has(variable.name)) return {};
    const Column& column = table[variable.name];
    return positions_where(table.rows(), [&](Index row) {
      const std::string label = column.text(row);
      const auto is_it = [&](const std::string& level) {
        return level == label || (column.is_numeric() && parse_number(level) == column.numbers()[row]);
      };
      return variable.levels.empty() ? column.is_numeric() && !column.is_missing(row)
                                     : std::ranges::any_of(variable.levels, is_it);
    });
  }

  static DesignRows coded(const Design& design, const Table& table) {
    NewRowsOptions options{.read_response = false};
    options.unseen = design.grouping_names();
    return design.rows_for(table, options);
  }
};

// What gives the parameters of a psychometric function their meaning. The lapse rate is free to differ.
inline std::string curve_identity(const PsychometricFunction& function) {
  const FamilySpec spec = function.erase().spec;
  std::string guess = function.models_guess() ? "an estimated guess rate" : "no guess rate";
  for (const auto& [name, value] : spec.constants) {
    if (name == "alternatives" || name == "guess")
      guess = "a guess rate of " + rounded_text(name == "guess" ? value : 1 / value);
  }
  return (function.falls() ? "a falling " : "a rising ") + spec.curve + " curve with " + guess;
}

// A log link and the mean of the logarithms both give log ratios.
inline std::string link_identity(const AnyModel& model) {
  const std::string& stated = model.family().spec.link;
  if (scale_of_parameter(model, 0, true).is_log()) return "a log scale";
  return "the " + (stated.empty() ? link_name(model.likelihood().parameters()[0].link) : stated) + " link";
}

// Log odds are against the first category, and a drift is towards the second decision.
inline void require_same_reference(const Design& pilot, const Design& study, bool is_nominal) {
  const auto refuse = [](const std::vector<std::string>& theirs, const std::vector<std::string>& ours) {
    throw Error("the pilot has the responses " + joined(theirs, ", ") + ", but the study " +
                joined(ours, ", ") + "; give both the same labels, in the same order");
  };
  const FamilyUse &theirs = pilot.family_use(), &ours = study.family_use();
  if (is_nominal && !theirs.categories.empty() && theirs.categories.front() != ours.categories.front())
    refuse(theirs.categories, ours.categories);
  if (theirs.decisions != ours.decisions && std::ranges::is_permutation(theirs.decisions, ours.decisions))
    refuse(theirs.decisions, ours.decisions);
}

inline void require_same_meaning(const AnyModel& pilot, const AnyModel& study) {
  require_same_reference(pilot.design(), study.design(),
                         study.family().response == AnyFamily::Response::nominal);
  const auto theirs = psychometric_form(pilot), ours = psychometric_form(study);
  if (theirs.has_value() != ours.has_value() || (pilot.is_gaussian() && study.is_gaussian())) return;
  const std::string from = theirs ? curve_identity(theirs->function) : link_identity(pilot),
                    to = ours ? curve_identity(ours->function) : link_identity(study);
  if (from != to)
    throw Error("the pilot has " + from + ", but the study " + to +
                "; fit the pilot with the study's family and response");
}

// A curve's parameters can't be converted as a line's can. Both designs are in the columns of their raw data.
inline void require_same_curve_columns(const Design& pilot, const Design& study) {
  if (!pilot.curve() || !study.curve()) return;
  for (const std::string& name : names_in(*pilot.curve())) {
    if (!has_name(names_in(*study.curve()), name)) continue;
    const auto text_in = [&](const Design& design) {
      return design.definitions().contains(name) ? to_text(design.definitions().at(name)) : name;
    };
    if (text_in(pilot) != text_in(study)) {
      throw Error("the pilot's curve is over " + text_in(pilot) + ", but the study's over " + text_in(study) +
                  "; write the transformation in the formula of both");
    }
  }
}

inline SharedRows shared_rows(const AnyModel& pilot, const AnyModel& study) {
  const Design of_pilot =
                   in_source_columns(pilot.design(), mapped(study.design().variables(), &DataVariable::name)),
               of_study =
                   in_source_columns(study.design(), mapped(of_pilot.variables(), &DataVariable::name));
  require_same_curve_columns(of_pilot, of_study);
  return {of_pilot, of_study};
}

}  // namespace lindley::detail
