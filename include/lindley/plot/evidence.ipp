#pragma once

#include "lindley/plot/evidence.hpp"

#include <algorithm>
#include <cmath>
#include <string>
#include <utility>
#include <vector>

#include "lindley/decision/derive.hpp"
#include "lindley/detail/evidence/point_null.hpp"
#include "lindley/detail/plot/draws_marks.hpp"
#include "lindley/detail/plot/model_units.hpp"
#include "lindley/model/simulate.hpp"
#include "lindley/plot/priors.hpp"

namespace lindley {
namespace detail {

// A hypothesis as a variable or an expression, and the value that it is tested at.
inline std::pair<std::string, double> tested_contrast(const Draws& draws, const std::string& hypothesis) {
  const std::size_t equals = hypothesis.rfind('=');
  std::string left = hypothesis.substr(0, equals);
  left.erase(left.find_last_not_of(" =") + 1);
  if (equals == std::string::npos || (!draws.find(left) && left.find_first_of("=&") != std::string::npos)) {
    throw Error("only a test of one equation can be drawn, not " + in_quotes(hypothesis));
  }
  const std::string right = hypothesis.substr(hypothesis.find_first_not_of(" =", equals));
  if (const auto value = parse_number(right)) return {left, *value};
  return {left + " - (" + right + ")", 0};
}

inline Quantity variable_or_derived(const Draws& draws, const std::string& text) {
  return draws.find(text) ? draws[text] : derive(draws, text);
}

// As a power of e where a double can't hold it.
inline std::string ratio_text(double log_ratio) {
  return std::abs(log_ratio) < 700 ? rounded_text(std::exp(log_ratio), 3)
                                   : "exp(" + rounded_text(log_ratio) + ")";
}

inline Datum with_two_errors(double x, double estimate, double mcse) {
  return {.x = x, .y = estimate, .lower = estimate - 2 * mcse, .upper = estimate + 2 * mcse};
}

}  // namespace detail

LINDLEY_INLINE Figure plot_savage_dickey(const Fit& fit, const SavageDickey& test) {
  const AnyModel& model = fit.model();
  const auto [tested, value] = detail::tested_contrast(fit.draws(), test.hypothesis);
  const std::string contrast =
      fit.draws().find(tested) ? tested : detail::coefficient_of_term(model.design(), tested);
  const auto position = fit.draws().find(contrast);
  const Quantity posterior = detail::variable_or_derived(fit.draws(), contrast);
  // A wide prior is shown only around the posterior, which would otherwise shrink to a spike.
  const Interval body{std::min(quantile(posterior, 0), value), std::max(quantile(posterior, 1), value)};
  const Interval shown{body.lower - 0.6 * body.width(), body.upper + 0.6 * body.width()};
  const bool is_exact = position && *position < std::ssize(model.priors().coefficients) &&
                        !detail::is_centred_intercept(model, *position);
  const auto point = [at = value](const std::string& series, double log_density) {
    return Mark{.kind = Mark::Kind::points,
                .name = "tested density",
                .series = series,
                .data = {{.x = at, .y = std::exp(log_density)}},
                .size = 1.4};
  };
  Facet facet{
      .x = {.title = contrast,
            .unit = position ? detail::variable_unit(model, *position) : "",
            .limits = shown},
      .y = {.title = "Density", .from_zero = true},
      .marks = {rule_at_x(value, "test value"), detail::density_mark(posterior, "Posterior"),
                is_exact ? detail::prior_density_mark(model.priors().coefficients[*position], shown, "Prior")
                         : detail::density_mark(detail::variable_or_derived(draw_from_prior(model), contrast),
                                                "Prior"),
                point("Posterior", test.log_posterior_density), point("Prior", test.log_prior_density)},
      .height = 240};
  return {.title = "Savage-Dickey test of " + test.hypothesis,
          .caption = "The prior and posterior densities of " + contrast + ". The ratio of the points at " +
                     detail::rounded_text(value) +
                     " is the Bayes factor for the hypothesis: " + detail::ratio_text(test.log_bf01) + ".",
          .facets = {std::move(facet)},
          .warnings = test.warnings};
}

LINDLEY_INLINE Figure plot_bayes_factors(const ModelComparison& comparison) {
  Facet facet{.x = {.title = "Log Bayes factor against " + comparison.reference}};
  Mark estimates{.kind = Mark::Kind::intervals, .name = "log_bf", .horizontal = true};
  for (const ModelComparison::Row& row : comparison.rows) {
    const auto place = static_cast<double>(facet.y.levels.size());
    estimates.data.push_back(detail::transposed(detail::with_two_errors(place, row.log_bf, row.log_bf_mcse)));
    facet.y.levels.push_back(row.name);
    facet.y.annotations.push_back("P = " + detail::ratio_text(row.log_probability));
  }
  facet.marks = {rule_at_x(0, "no preference"), std::move(estimates)};
  return {.title = "Bayes factors",
          .caption = "Each model's natural log Bayes factor against " + comparison.reference +
                     ", with two Monte Carlo errors on each side, and its posterior probability.",
          .facets = {std::move(facet)},
          .warnings = comparison.warnings};
}

LINDLEY_INLINE Figure plot_stability(const Stability& result) {
  const std::string name = result.quantity == "log_bf" ? "Bayes factor" : "marginal likelihood";
  Mark estimates{.kind = Mark::Kind::intervals, .name = result.quantity};
  for (Index i = 0; i < result.estimates.size(); ++i) {
    estimates.data.push_back(
        detail::with_two_errors(static_cast<double>(i + 1), result.estimates[i], result.mcses[i]));
  }
  return {.title = "Stability of the " + name,
          .caption =
              "The estimate from each repeat of the whole fit, with two Monte Carlo errors on each side. The "
              "line is their mean. Their SD is " +
              detail::rounded_text(result.sd, 2) + ", and their reported error " +
              detail::rounded_text(result.reported_mcse, 2) + ".",
          .facets = {{.x = {.title = "Repeat", .whole = true},
                      .y = {.title = "Log " + name},
                      .marks = {rule_at_y(result.mean, "mean"), std::move(estimates)},
                      .height = 220}},
          .warnings = result.warnings};
}

LINDLEY_INLINE Figure plot_sensitivity(const Sensitivity& result) {
  if (result.rows.empty()) throw Error("there are no scenarios to draw");
  Figure figure{
      .title = "Sensitivity to the priors",
      .caption = "The results under each prior: means with their " +
                 detail::percent_text(result.rows[0].estimates.level) +
                 " intervals, and any natural logs of evidence with two Monte Carlo errors on each side.",
      .grid = {.columns = 3},
      .warnings = result.warnings};
  Axis scenarios;
  for (const Sensitivity::Row& row : result.rows) scenarios.levels.push_back(row.name);
  for (Index r = 0; r < std::ssize(result.rows); ++r) {
    const Sensitivity::Row& row = result.rows[r];
    const auto place = static_cast<double>(r);
    std::size_t next = 0;
    const auto add = [&](const std::string& title, const std::string& measure, const Datum& datum,
                         bool is_factor = false) {
      if (next == figure.facets.size()) {
        Facet& facet =
            figure.facets.emplace_back(Facet{.title = title, .x = {.title = measure}, .y = scenarios});
        if (is_factor) facet.marks.push_back(rule_at_x(0, "no preference"));
        facet.marks.push_back({.kind = Mark::Kind::intervals, .name = measure, .horizontal = true});
      }
      figure.facets[next++].marks.back().data.push_back(detail::transposed(datum));
    };
    for (const VariableSummary& estimate : row.estimates.rows) {
      add(estimate.name, "Estimate",
          {place, estimate.mean, estimate.equal_tailed.lower, estimate.equal_tailed.upper});
    }
    for (const SavageDickey& test : row.tests) {
      add(test.hypothesis, "Log BF for it", detail::with_two_errors(place, test.log_bf01, test.mcse), true);
    }
    if (const auto& factor = row.against_dropped) {
      add(detail::joined(result.dropped, ", "), "Log BF for keeping it",
          detail::with_two_errors(place, factor->log_bf, factor->mcse), true);
    }
    if (const auto& evidence = row.evidence) {
      add("Evidence", "Log marginal likelihood",
          detail::with_two_errors(place, evidence->log_ml, evidence->mcse));
    }
    for (std::size_t m = 0; m < row.measures.size(); ++m)
      add(result.measure_names[m], "Value", {place, row.measures[m]});
  }
  return figure;
}

LINDLEY_INLINE Figure plot_pareto_k(const Loo& result) {
  constexpr std::size_t most_labelled = 5;
  const std::vector<std::string>& levels = result.levels;
  // An infinite k is drawn at the top.
  double top = result.k_limit;
  for (const double k : result.pareto_k) top = std::isfinite(k) ? std::max(top, k) : top;
  const auto datum = [&](Index i) {
    return Datum{.x = static_cast<double>(i + 1),
                 .y = std::fmin(result.pareto_k[i], top + 0.2),
                 .label = levels.empty() ? "" : levels[i]};
  };
  Mark sound{.kind = Mark::Kind::points,
             .name = "k",
             .series = "Reliable",
             .size = detail::crowd_size(1 + result.pareto_k.size() / 5),
             .opacity = 0.6};
  Mark high{.kind = Mark::Kind::points, .name = "k", .series = "Unreliable"};
  Mark undefined{.kind = Mark::Kind::points, .name = "infinite k", .series = "Infinite, drawn at the top"};
  for (Index i = 0; i < result.pareto_k.size(); ++i) {
    const double k = result.pareto_k[i];
    (k <= result.k_limit ? sound : std::isfinite(k) ? high : undefined).data.push_back(datum(i));
  }
  Mark names{.kind = Mark::Kind::text, .name = "worst"};
  for (std::size_t rank = 0; rank < std::min(most_labelled, result.unreliable.size()); ++rank) {
    const Index i = result.unreliable[rank];
    Datum& worst = names.data.emplace_back(datum(i));
    if (!levels.empty()) continue;
    // Only the line's number: a file's path would run over the other points.
    const std::string place = result.model ? result.model->design().data().place(i) : std::to_string(i + 1);
    worst.label = place.substr(place.rfind(' ') + 1);
  }
  return {
      .title = "Pareto k",
      .caption = "The Pareto k of leaving out each " + (result.group.empty() ? "row" : result.group) +
                 ". Above the line at " + detail::rounded_text(result.k_limit, 2) +
                 " the estimate is unreliable, as it is for " + std::to_string(result.unreliable.size()) +
                 " of " + std::to_string(result.pareto_k.size()) + "." +
                 (levels.empty() && !result.unreliable.empty()
                      ? " The worst are labelled with their lines in the data."
                      : ""),
      .facets = {{.x = {.title = result.group.empty() ? "Row" : "Level of " + result.group, .whole = true},
                  .y = {.title = "Pareto k"},
                  .marks = {rule_at_y(result.k_limit, "limit"), std::move(sound), std::move(high),
                            std::move(undefined), std::move(names)},
                  .height = 240}},
      .warnings = result.warnings};
}

}  // namespace lindley
