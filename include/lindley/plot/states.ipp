#pragma once

#include "lindley/plot/states.hpp"

#include <algorithm>
#include <utility>

#include "lindley/detail/lists/lists.hpp"
#include "lindley/detail/plot/estimate_facets.hpp"
#include "lindley/detail/text/text.hpp"

namespace lindley {

namespace detail {

inline Facet sequence_facet(const StateTrajectories& trajectories,
                            const StateTrajectories::Sequence& sequence) {
  Facet facet{.title = sequence.name,
              .x = {.title = "Trial of the sequence", .whole = true},
              .y = {.title = "State"}};
  for (const StateTrajectories::Trajectory& state : trajectories.states) {
    Mark band{.kind = Mark::Kind::band, .name = "interval", .series = state.name};
    Mark line{.name = "median", .series = state.name};
    for (const Index row : sequence.rows) {
      const auto trial = static_cast<double>(line.data.size() + 1);
      band.data.push_back({.x = trial, .lower = state.lower[row], .upper = state.upper[row]});
      line.data.push_back({trial, state.median[row]});
    }
    facet.marks.insert(facet.marks.end(), {std::move(band), std::move(line)});
  }
  return facet;
}

}  // namespace detail

LINDLEY_INLINE Figure plot_states(const StateTrajectories& trajectories,
                                  const std::vector<std::string>& sequences) {
  using Sequence = StateTrajectories::Sequence;
  constexpr std::size_t most_by_default = 12;
  Figure figure{.title = "States over the trials",
                .caption = "Each state before each trial, as its median with a " +
                           detail::percent_text(trajectories.level) + " interval.",
                .grid = {.share_y = true},
                .warnings = trajectories.warnings};
  const std::vector<Sequence>& all = trajectories.sequences;
  std::vector<Sequence> shown;
  if (sequences.empty()) shown.assign(all.data(), all.data() + std::min(all.size(), most_by_default));
  if (sequences.empty() && shown.size() < all.size()) {
    figure.caption += " These are the first " + std::to_string(shown.size()) + " of " +
                      detail::counted(std::ssize(all), "sequence") + ".";
  }
  for (const std::string& label : sequences) {
    const std::vector<Sequence> own = detail::filtered(all, [&](const Sequence& one) {
      return one.name == label || (!one.labels.empty() && one.labels.front() == label);
    });
    if (own.empty()) throw Error("there is no sequence of " + detail::in_quotes(label));
    detail::append_all(shown, own);
  }
  for (const Sequence& sequence : shown)
    figure.facets.push_back(detail::sequence_facet(trajectories, sequence));
  figure.caption = detail::caption_with_notes(std::move(figure.caption), trajectories.notes);
  return figure;
}

}  // namespace lindley
