#pragma once

#include "lindley/plot/variables.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>
#include <utility>

#include "lindley/detail/lists/lists.hpp"
#include "lindley/detail/plot/draws_marks.hpp"
#include "lindley/detail/plot/model_units.hpp"
#include "lindley/draws/convergence.hpp"
#include "lindley/draws/diagnostics.hpp"

namespace lindley {
namespace detail {

inline constexpr Index most_chain_facets = 12;
inline constexpr Index most_density_facets = 48;
inline constexpr Index rank_bins = 20;

// Draws, with their model if it is known.
struct PlottedVariables {
  const Draws& draws;
  const AnyModel* model = nullptr;

  [[nodiscard]] std::vector<Index> chosen(const std::vector<std::string>& names) const {
    std::vector<Index> positions = chosen_positions(draws, names);
    if (!names.empty()) return positions;
    std::erase_if(positions, [&](Index position) {
      const std::string& name = draws.names()[position];
      if (model == nullptr) return name.starts_with("r_");
      const std::vector<std::string>& constants = model->variables().constants;
      return position >= model->variables().population || has_item(model->variables().hidden, position) ||
             std::count(constants.begin(), constants.end(), name) > 0;
    });
    if (positions.empty()) throw Error("there is nothing to draw by default: name the variables");
    return positions;
  }

  [[nodiscard]] Axis value_axis(Index position) const {
    return {.title = "Value", .unit = model == nullptr ? "" : variable_unit(*model, position)};
  }

  // The figure's caption learns of any that are left out.
  [[nodiscard]] std::vector<Index> slowest(const std::vector<std::string>& names, Figure& figure) const {
    std::vector<Index> positions = chosen(names);
    if (!names.empty() || std::ssize(positions) <= most_chain_facets) return positions;
    figure.caption += " These are the " + std::to_string(most_chain_facets) + " of " +
                      counted(std::ssize(positions), "variable") + " with the least effective sample size.";
    std::multimap<double, Index> by_ess;
    for (const Index position : positions)
      by_ess.emplace(std::fmax(ess_bulk(draws.column(position)), 0), position);
    positions.clear();
    for (auto next = by_ess.begin(); std::ssize(positions) < most_chain_facets; ++next)
      positions.push_back(next->second);
    std::sort(positions.begin(), positions.end());
    return positions;
  }

  [[nodiscard]] Figure traces(const ChainPlotOptions& options) const;
  [[nodiscard]] Figure ranks(const ChainPlotOptions& options) const;
  [[nodiscard]] Figure densities(const DensityPlotOptions& options) const;
};

inline std::string chain_series(Index chain) { return "Chain " + std::to_string(chain + 1); }

inline Figure PlottedVariables::traces(const ChainPlotOptions& options) const {
  Figure figure{.title = "Traces",
                .caption = "Each chain's draws after warm-up. Chains that agree overlap in one level band.",
                .warnings = draws.warnings()};
  for (const Index position : slowest(options.variables, figure)) {
    const QuantityView x = draws.column(position);
    Facet facet{.title = draws.names()[position],
                .x = {.title = "Iteration", .whole = true},
                .y = value_axis(position)};
    for (Index chain = 0; chain < x.chains(); ++chain) {
      Mark& line = facet.marks.emplace_back(
          Mark{.name = "draw", .series = chain_series(chain), .size = 0.45, .opacity = 0.75});
      for (Index i = 0; i < x.chain_length(); ++i) {
        line.data.push_back({.x = static_cast<double>(i + 1), .y = x.values()[chain * x.chain_length() + i]});
      }
    }
    figure.facets.push_back(std::move(facet));
  }
  return figure;
}

// Steps at each chain's share of every bin of ranks. Tied draws share their mean rank.
inline std::vector<Mark> rank_steps(QuantityView x) {
  const SortedDraws sorted(x);
  const double* const values = sorted.values().data();
  std::vector counts(x.chains(), std::vector<double>(rank_bins));
  for (Index first = 0, last = 0; first < x.size() && !std::isnan(values[0]); first = last) {
    last = std::upper_bound(values + first, values + x.size(), values[first]) - values;
    const Index bin = (first + last - 1) * rank_bins / (2 * x.size());
    for (Index i = first; i < last; ++i) ++counts[sorted.origins()[i] / x.chain_length()][bin];
  }
  std::vector<Mark> marks{rule_at_y(static_cast<double>(x.chain_length()) / rank_bins, "expected")};
  for (Index chain = 0; chain < x.chains(); ++chain) {
    Mark& steps = marks.emplace_back(Mark{.name = "count", .series = chain_series(chain), .size = 0.75});
    for (Index end = 0; end < 2 * rank_bins; ++end) {
      const Index edge = (end + 1) / 2;
      steps.data.push_back(
          {.x = static_cast<double>(edge * x.size()) / rank_bins, .y = counts[chain][end / 2]});
    }
  }
  return marks;
}

inline Figure PlottedVariables::ranks(const ChainPlotOptions& options) const {
  Figure figure{.title = "Ranks of the chains' draws",
                .caption =
                    "Each chain's count of draws in 20 bins of the ranks over all chains. Chains that "
                    "agree scatter about the grey line.",
                .grid = {.share_y = true},
                .warnings = draws.warnings()};
  for (const Index position : slowest(options.variables, figure)) {
    figure.facets.push_back({.title = draws.names()[position],
                             .x = {.title = "Rank", .whole = true},
                             .y = {.title = "Draws", .from_zero = true, .whole = true},
                             .marks = rank_steps(draws.column(position))});
  }
  return figure;
}

inline Figure PlottedVariables::densities(const DensityPlotOptions& options) const {
  const std::string interval_name = percent_text(options.level) + (options.hdi ? " HDI" : " interval");
  Figure figure{.title = "Densities",
                .caption = "The density of each variable's draws, with its median and its " + interval_name +
                           " shaded.",
                .warnings = draws.warnings()};
  std::vector<Index> positions = chosen(options.variables);
  if (options.variables.empty() && std::ssize(positions) > most_density_facets) {
    figure.caption += " These are the first " + std::to_string(most_density_facets) + " of " +
                      counted(std::ssize(positions), "variable") + ".";
    positions.resize(most_density_facets);
  }
  for (const Index position : positions) {
    const Quantity x = draws.quantity(position);
    const Mark line = density_mark(x);
    const Interval interval = options.hdi ? hdi(x, options.level) : equal_tailed_interval(x, options.level);
    const Mark estimate{.kind = Mark::Kind::intervals,
                        .name = "median",
                        .data = {{.x = median(x), .y = 0, .lower = interval.lower, .upper = interval.upper}},
                        .horizontal = true,
                        .size = 1.2};
    figure.facets.push_back({.title = x.name,
                             .x = value_axis(position),
                             .y = density_axis(),
                             .marks = {shading_under(line, interval, interval_name), line, estimate}});
  }
  return figure;
}

// Each variable's kind, as a level of an axis; none for those that mean nothing to a reader.
inline Factor variable_kinds(const AnyModel& model) {
  const Variables& variables = model.variables();
  Factor kinds;
  const auto extend_to = [&](Index end, const std::string& kind) {
    if (end <= std::ssize(kinds.codes)) return;
    kinds.codes.resize(end, static_cast<int>(kinds.levels.size()));
    kinds.levels.push_back(kind);
  };
  const Design& design = model.design();
  extend_to(std::ssize(design.coefficients()), "Coefficients");
  if (!variables.groups.empty()) extend_to(variables.groups[0].correlations, "SDs");
  extend_to(variables.scalars, "Correlations");
  const bool has_terms = model.priors().parameters.size() > model.likelihood().parameters().size();
  extend_to(variables.population, has_terms ? "Other parameters" : "Family parameters");
  for (std::size_t g = 0; g < variables.groups.size(); ++g) {
    const Grouping& grouping = design.groupings()[g];
    const Variables::Group& group = variables.groups[g];
    if (grouping.kind == Grouping::Kind::latent) kinds.codes.resize(group.effect(0, group.size), -1);
    for (Index e = 0; e < group.size; ++e) {
      if (e + 1 < group.size && grouping.effects[e + 1].shares_sd) continue;
      const DesignColumn& effect = grouping.effects[e];
      const std::string name =
          design.predictors()[effect.predictor].prefix + (effect.is_penalised() ? effect.term : effect.name);
      extend_to(group.effect(0, e + 1), grouping.is_factor() ? grouping.name + ": " + name : name);
    }
  }
  extend_to(std::ssize(variables.names), "True values");
  for (const Index hidden : variables.hidden) kinds.codes[hidden] = -1;
  return kinds;
}

}  // namespace detail

LINDLEY_INLINE Figure plot_trace(const Draws& draws, const ChainPlotOptions& options) {
  return detail::PlottedVariables{draws}.traces(options);
}

LINDLEY_INLINE Figure plot_trace(const Fit& fit, const ChainPlotOptions& options) {
  return detail::PlottedVariables{fit.draws(), &fit.model()}.traces(options);
}

LINDLEY_INLINE Figure plot_ranks(const Draws& draws, const ChainPlotOptions& options) {
  return detail::PlottedVariables{draws}.ranks(options);
}

LINDLEY_INLINE Figure plot_ranks(const Fit& fit, const ChainPlotOptions& options) {
  return detail::PlottedVariables{fit.draws(), &fit.model()}.ranks(options);
}

LINDLEY_INLINE Figure plot_densities(const Draws& draws, const DensityPlotOptions& options) {
  return detail::PlottedVariables{draws}.densities(options);
}

LINDLEY_INLINE Figure plot_densities(const Fit& fit, const DensityPlotOptions& options) {
  return detail::PlottedVariables{fit.draws(), &fit.model()}.densities(options);
}

LINDLEY_INLINE Figure plot_convergence(const Fit& fit) {
  const Factor kinds = detail::variable_kinds(fit.model());
  const DrawsSummary all = summarise(fit.draws());
  const bool has_only_factors = std::ranges::all_of(fit.model().design().groupings(), &Grouping::is_factor);
  const std::set constants(fit.model().variables().constants.begin(),
                           fit.model().variables().constants.end());
  const auto facet = [&](const std::string& name, double VariableSummary::*figure, double limit) {
    Mark population{
        .kind = Mark::Kind::points, .name = name, .series = "Population", .size = 0.8, .opacity = 0.8};
    Mark effects{.kind = Mark::Kind::points,
                 .name = name,
                 .series = has_only_factors ? "Group effects" : "Others",
                 .size = 0.5,
                 .opacity = 0.5};
    for (Index i = 0; i < std::ssize(all.rows); ++i) {
      if (kinds.codes[i] < 0 || constants.contains(all.rows[i].name)) continue;
      // Steps of the golden ratio spread any number of points evenly.
      const double aside = 0.6 * (std::fmod(0.618034 * static_cast<double>(i), 1.0) - 0.5);
      (i < fit.model().variables().population ? population : effects)
          .data.push_back({.x = all.rows[i].*figure, .y = kinds.codes[i] + aside, .label = all.rows[i].name});
    }
    return Facet{.x = {.title = name, .from_zero = figure != &VariableSummary::rhat},
                 .y = {.levels = kinds.levels},
                 .marks = {rule_at_x(limit, "limit"), std::move(population), std::move(effects)}};
  };

  return {.title = "Convergence",
          .caption =
              "R-hat and the effective sample sizes of every variable. R-hat should lie left of its dashed "
              "line, and the sample sizes right of theirs.",
          .facets = {facet("R-hat", &VariableSummary::rhat, detail::rhat_warning),
                     facet("Bulk ESS", &VariableSummary::ess_bulk, detail::ess_warning),
                     facet("Tail ESS", &VariableSummary::ess_tail, detail::ess_warning)},
          .warnings = fit.draws().warnings()};
}

}  // namespace lindley
