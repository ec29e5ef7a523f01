#pragma once

#include "lindley/study/calibration.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "lindley/detail/engine/fitted_rows.hpp"
#include "lindley/detail/study/uniformity.hpp"
#include "lindley/study/plan.hpp"
#include "lindley/study/questions.hpp"

namespace lindley {
namespace detail {

inline std::vector<std::string> ranked_variables(const Replicate& replicate, Index most_levels) {
  std::vector<std::string> names = free_population_variables(replicate);
  const Variables& variables = replicate.model().variables();
  for (std::size_t g = 0; g < variables.groups.size(); ++g) {
    Variables::Group group = variables.groups[g];
    // A reader knows a latent variable by its values, and not by the effects behind them.
    for (std::size_t v = 0; v < variables.latents.size(); ++v) {
      if (replicate.model().design().latents()[v].grouping == static_cast<Index>(g))
        group.effects = variables.latents[v];
    }
    const Index levels = std::min(most_levels, group.levels);
    for (Index e = 0; e < group.size; ++e) {
      for (Index i = 0; i < levels; ++i) {
        const Index level = i * (group.levels - 1) / std::max(levels - 1, Index{1});
        const std::string& name = variables.names[group.effect(level, e)];
        if (replicate.truth().find(name)) names.push_back(name);
      }
    }
  }
  return names;
}

// Draws that are closer together than their ESS allows would crowd the ranks to both ends.
inline std::vector<Index> draws_to_rank(const Fit& fit, Index most) {
  const Index size = fit.draws().size();
  Index count = std::min(most, size);
  for (const VariableSummary& row : fit.population().rows) {
    if (row.ess_bulk < static_cast<double>(count))
      count = std::max(static_cast<Index>(row.ess_bulk), Index{1});
  }
  std::vector<Index> rows(count);
  for (Index i = 0; i < count; ++i) rows[i] = (i + 1) * size / count - 1;
  return rows;
}

inline double fractional_rank(double truth, const std::vector<double>& draws, Rng& rng) {
  double below = 0, tied = 0;
  for (const double draw : draws) {
    if (std::isnan(draw - truth) && draw != truth)
      throw Error("a draw is not a number, so nothing can be ranked");
    below += draw < truth ? 1 : 0;
    tied += draw == truth ? 1 : 0;
  }
  return (below + rng.uniform() * (tied + 1)) / static_cast<double>(draws.size() + 1);
}

// From the user's rows, not from the cells that the sampler sees.
inline std::vector<double> total_log_likelihoods(const AnyModel& model, const Matrix& draws,
                                                 const std::vector<Index>& chosen) {
  RowScorer scorer(model);
  std::vector<double> totals(chosen.size()), draw(draws.cols());
  for (std::size_t i = 0; i < chosen.size(); ++i) {
    for (Index v = 0; v < draws.cols(); ++v) draw[v] = draws(chosen[i], v);
    totals[i] = scorer(draw).sum();
  }
  return totals;
}

inline Measures rank_measures(Replicate& replicate, const RanksQuestion& options) {
  const Fit& fit = replicate.fit();
  const Matrix& values = fit.draws().values();
  const std::vector<Index> rows = draws_to_rank(fit, options.draws);
  Measures ranks;
  std::vector<double> draws(rows.size());
  for (const std::string& name : ranked_variables(replicate, options.levels)) {
    const Index column = fit.draws().position(name);
    for (std::size_t i = 0; i < rows.size(); ++i) draws[i] = values(rows[i], column);
    ranks.push_back(
        {measure_name("rank", name), fractional_rank(replicate.truth(name), draws, replicate.rng())});
  }
  if (replicate.truth().names() != fit.draws().names()) return ranks;  // simulated from another model
  const double truth = total_log_likelihoods(fit.model(), replicate.truth().values(), {0}).front();
  ranks.push_back(
      {measure_name("rank", "log_likelihood"),
       fractional_rank(truth, total_log_likelihoods(fit.model(), values, rows), replicate.rng())});
  return ranks;
}

inline Calibration::Row tested_ranks(Index condition, std::string name, const std::vector<double>& ranks) {
  Calibration::Row row{.condition = condition,
                       .name = std::move(name),
                       .ranks = std::ssize(ranks),
                       .cumulative = UniformityTest::cumulative_counts(ranks),
                       .mean_rank = mean(ranks)};
  const auto is_outer = [](double rank) { return std::abs(rank - 0.5) > 0.45; };
  row.outer_share =
      static_cast<double>(std::ranges::count_if(ranks, is_outer)) / static_cast<double>(ranks.size());
  row.p_value = UniformityTest(row.ranks).p_value(row.cumulative);
  return row;
}

inline void require_test_size(double alpha) {
  if (!(alpha > 0 && alpha < 1))
    throw Error("alpha is " + rounded_text(alpha) + "; give a probability such as 0.01");
}

LINDLEY_INLINE std::vector<Sheet> rank_sheets(const Calibration& calibration) {
  const std::vector<ReplicateTally::Row>& conditions = calibration.replicates.rows;
  Sheet ranks{
      .key = "ranks",
      .title = "Ranks of the truth among the draws",
      .columns = condition_columns(conditions.at(0).condition,
                                   {{"name", "Variable"},
                                    {"ranks", "Ranks"},
                                    {"mean_rank", "Mean rank", Style::three_decimals},
                                    {"outer_share", "Outside 90%", Style::share},
                                    {"p_value", "p", Style::three_decimals},
                                    {"adjusted_p_value", "Adjusted p", Style::three_decimals}}),
      .notes = {"A mean rank below 0.5 means a posterior that lies too high; more than 10% outside, one "
                "that is too narrow."}};
  for (const Calibration::Row& row : calibration.rows) {
    ranks.rows.push_back(condition_cells(
        conditions[row.condition].condition,
        {row.name, row.ranks, row.mean_rank, row.outer_share, row.p_value, row.adjusted_p_value}));
  }
  const Calibration::Row& worst = calibration.worst();
  Sheet verdict{.key = "calibration",
                .title = "Simulation-based calibration",
                .columns = {{"calibrated", "Calibrated"},
                            {"alpha", "Chance of a false alarm", Style::share},
                            {"worst", "Least uniform"},
                            {"adjusted_p_value", "Its adjusted p"}},
                .rows = {{calibration.calibrated, calibration.alpha, worst.name, worst.adjusted_p_value}},
                .record = true};
  if (!calibration.calibrated) {
    verdict.warnings.push_back(
        "The ranks of " + worst.name +
        " are not uniform: the fits are not of the posterior that the simulation implies.");
  }
  return {std::move(verdict), std::move(ranks)};
}

}  // namespace detail

LINDLEY_INLINE StudyQuestion ask_ranks(const RanksQuestion& options) {
  if (options.draws < 1 || options.levels < 0)
    throw Error("ranks need at least 1 draw, and 0 or more levels");
  return {.description = "ranks " + std::to_string(options.draws) + " " + std::to_string(options.levels),
          .measure = [options](Replicate& replicate) { return detail::rank_measures(replicate, options); },
          .names = {"ranks"}};
}

LINDLEY_INLINE const Calibration::Row& Calibration::worst() const {
  if (rows.empty()) throw Error("the calibration has no ranks");
  return *std::ranges::min_element(rows, [](const Row& a, const Row& b) { return a.p_value < b.p_value; });
}

LINDLEY_INLINE Calibration calibrate(const AnyModel& model, const CalibrationOptions& options) {
  detail::require_test_size(options.alpha);
  const Study study = make_study(model, {.truth = prior_truth(),
                                         .questions = {ask_ranks(options.ranks)},
                                         .replicates = options.replicates,
                                         .seed = options.seed,
                                         .sampler = options.sampler});
  return calibration_of(run_study(study, options.run), options.alpha);
}

LINDLEY_INLINE Calibration calibration_of(const StudyResults& results, double alpha) {
  detail::require_test_size(alpha);
  Calibration result{.alpha = alpha, .replicates = tally(results)};
  constexpr Index steps = detail::UniformityTest::steps;
  for (Index step = 1; step <= steps; ++step) result.fractions.push_back(static_cast<double>(step) / steps);
  const std::vector<std::string> names = detail::measured_subjects(results, "rank");
  std::vector<double> p_values;
  for (Index condition = 0; condition < std::ssize(results.conditions); ++condition) {
    for (const std::string& name : names) {
      const std::string measure = detail::measure_name("rank", name);
      std::vector<double> ranks;
      for (const ReplicateResult& replicate : detail::replicates_of(results, condition)) {
        if (const auto rank = replicate.find(measure); rank && std::isfinite(*rank)) ranks.push_back(*rank);
      }
      if (ranks.empty()) continue;
      p_values.push_back(result.rows.emplace_back(detail::tested_ranks(condition, name, ranks)).p_value);
    }
  }
  if (result.rows.empty()) {
    const std::vector<ReplicateResult>& failures = result.replicates.examples;
    throw Error("no replicate has ranks" +
                (failures.empty() ? "" : "; the first failed: " + failures[0].message));
  }
  const std::vector<double> adjusted = detail::holm_adjusted(p_values);
  for (std::size_t i = 0; i < adjusted.size(); ++i) result.rows[i].adjusted_p_value = adjusted[i];
  result.calibrated = result.worst().adjusted_p_value > alpha;
  return result;
}

LINDLEY_INLINE std::vector<Sheet> tabulate(const Calibration& calibration) {
  std::vector<Sheet> sheets = detail::rank_sheets(calibration);
  for (Sheet& sheet : tabulate(calibration.replicates)) sheets.push_back(std::move(sheet));
  return sheets;
}

}  // namespace lindley
