#pragma once

#include "lindley/predict/states.hpp"

#include <utility>

#include "lindley/detail/lists/lists.hpp"
#include "lindley/detail/outcome/response_scale.hpp"
#include "lindley/detail/predict/combinations.hpp"
#include "lindley/detail/predict/sequence_inputs.hpp"
#include "lindley/predict/estimates.hpp"

namespace lindley {

LINDLEY_INLINE const StateTrajectories::Trajectory& StateTrajectories::operator[](
    std::string_view name) const {
  return states[detail::position_of(name, detail::mapped(states, &Trajectory::name), "state")];
}

LINDLEY_INLINE StateTrajectories state_trajectories(const ModelDraws& source,
                                                    const TrajectoryOptions& options) {
  detail::require_one_response(source.model());
  const Design& design = source.design();
  if (!design.has_state()) throw Error("the model has no state, so it has no trajectories");
  StateTrajectories result{.rows = design.data(),
                           .by = design.options().state.by,
                           .order = design.options().state.order,
                           .level = options.level};
  const detail::Partition<int> sequences = detail::sequences_of(detail::sequence_rule(design), design.data());
  for (Index s = 0; s < sequences.size(); ++s) {
    const std::span<const int> rows = sequences[s];
    const std::vector<std::string> labels = detail::labels_at(design.data(), result.by, rows.front());
    result.sequences.push_back(
        {detail::combination_name(result.by, labels), labels, {rows.begin(), rows.end()}});
  }
  for (const std::string& name : options.states.empty() ? design.plan().state->names : options.states) {
    Predictions own = predict(source, {.outcome = Outcome::parameter(name),
                                       .target = options.target,
                                       .level = options.level,
                                       .seed = options.seed,
                                       .threads = options.threads});
    result.states.push_back({name, std::move(own.mean), std::move(own.sd), std::move(own.median),
                             std::move(own.lower), std::move(own.upper)});
    detail::append_new(result.notes, own.notes);
    detail::merge_warnings(result.warnings, own.warnings);
  }
  return result;
}

LINDLEY_INLINE Sheet tabulate(const StateTrajectories& result) {
  Sheet sheet{.key = "states",
              .title = "States before each trial",
              .columns = {{"state", "State"},
                          {"estimate", "Estimate", Style::estimate},
                          {"sd", "Est.Error", Style::estimate},
                          {"median", "Median", Style::estimate},
                          detail::lower_column(result.level, "CI"),
                          detail::upper_column(result.level, "CI")},
              .notes = result.notes,
              .warnings = result.warnings};
  std::vector<Index> rows;
  for (const StateTrajectories::Sequence& sequence : result.sequences) {
    for (const Index row : sequence.rows) {
      for (const StateTrajectories::Trajectory& state : result.states) {
        sheet.rows.push_back({state.name, state.mean[row], state.sd[row], state.median[row], state.lower[row],
                              state.upper[row]});
        rows.push_back(row);
      }
    }
  }
  detail::prepend_data(sheet, result.rows, rows);
  return sheet;
}

}  // namespace lindley
