#pragma once

#include "lindley/report/check_chapters.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>
#include <vector>

#include "lindley/core/text.hpp"
#include "lindley/draws/diagnostics.hpp"
#include "lindley/evidence/power_scaling.hpp"
#include "lindley/predict/checks.hpp"
#include "lindley/predict/psychometric_summary.hpp"
#include "lindley/predict/replicates.hpp"
#include "lindley/report/draws_marks.hpp"
#include "lindley/report/model_chapters.hpp"
#include "lindley/report/model_units.hpp"
#include "lindley/report/phrases.hpp"
#include "lindley/report/plot_checks.hpp"
#include "lindley/report/plot_psychometric.hpp"
#include "lindley/report/plot_variables.hpp"

namespace lindley::detail {

// R-hat and ESS are those of the variables before the group effects. One that is undefined makes them NaN.
struct WorstDiagnostics {
  double rhat = -infinity;
  double ess_bulk = infinity;
  double ess_tail = infinity;
  double least_ebfmi = infinity;
  Index at_max_depth = 0;

  explicit WorstDiagnostics(const Fit& fit) {
    const auto worsen = [](double& worst, double value, bool is_worse) {
      if (is_worse || std::isnan(value)) worst = value;
    };
    const std::vector<std::string>& constants = fit.model().variables().constants;
    for (const VariableSummary& row : fit.population().rows) {
      if (std::find(constants.begin(), constants.end(), row.name) != constants.end()) continue;
      worsen(rhat, row.rhat, row.rhat > rhat);
      worsen(ess_bulk, row.ess_bulk, row.ess_bulk < ess_bulk);
      worsen(ess_tail, row.ess_tail, row.ess_tail < ess_tail);
    }
    std::vector<double> energies;
    for (const Transition& draw : fit.run().statistics) {
      energies.push_back(draw.energy);
      at_max_depth += draw.depth >= fit.settings().max_treedepth ? 1 : 0;
    }
    for (const double value : ebfmi({energies, fit.run().chains}))
      worsen(least_ebfmi, value, value < least_ebfmi);
  }
};

inline std::string diagnostic_text(double value, Style style) {
  if (!std::isfinite(value)) return "undefined";
  return style == Style::whole ? prose_number(static_cast<Index>(value)) : prose_cell(value, style);
}

inline Sheet diagnostics_sheet(const Fit& fit) {
  const WorstDiagnostics worst(fit);
  Sheet sheet{.key = "diagnostics",
              .title = "The sampler's checks",
              .columns = {{"check", "Check"}, {"value", "Value"}, {"aim", "Aim"}, {"verdict", "Verdict"}}};
  const auto add = [&](const std::string& kind, std::string check, std::string value, std::string aim,
                       bool is_met = false) {
    const auto found =
        std::find_if(fit.problems().begin(), fit.problems().end(), [&](const Problem& problem) {
          return problem.kind == kind || (problem.kind == "undefined" && value == "undefined");
        });
    const std::string verdict = found == fit.problems().end()
                                    ? "passed"
                                    : severity_name(found->severity) + (is_met ? ", for group effects" : "");
    sheet.rows.push_back({std::move(check), std::move(value), std::move(aim), verdict});
  };
  const auto add_ess = [&](const std::string& part, double ess) {
    add("ess_" + part, "Lowest " + part + " ESS", diagnostic_text(ess, Style::whole), "≥\u00a0400",
        ess >= 400);
  };
  add("divergences", "Divergences", prose_number(fit.run().divergences()), "0");
  add("treedepth", "At maximum depth", prose_number(worst.at_max_depth), "0");
  add("ebfmi", "Lowest E-BFMI", diagnostic_text(worst.least_ebfmi, Style::three_decimals), "≥\u00a00.3");
  add("rhat", "Highest R-hat", diagnostic_text(worst.rhat, Style::three_decimals), "≤\u00a01.01",
      worst.rhat <= 1.01);
  add_ess("bulk", worst.ess_bulk);
  add_ess("tail", worst.ess_tail);
  if (!fit.model().design().groupings().empty()) {
    sheet.notes.emplace_back(
        "R-hat and ESS are those of the population's parameters. The verdicts also cover the group effects.");
  }
  return sheet;
}

LINDLEY_INLINE Chapter verdict_chapter(const Fit& fit) {
  const bool has_warnings =
      !fit.problems().empty() && fit.problems()[0].severity == Problem::Severity::warning;
  std::string title = "The draws can be trusted";
  std::string lead = "The sampler passed all its checks.";
  if (fit.failed()) {
    title = "Do not trust this fit";
    lead =
        "The draws may not come from the posterior, so any number below may be wrong. Put this right first.";
  } else if (has_warnings) {
    title = "Use this fit with care";
    lead = "No check failed, but some results are less precise or less meaningful than they look.";
  }
  Section section{.contents = {lead}};
  for (const Problem& problem : fit.problems()) {
    const std::string label = problem.severity == Problem::Severity::failure
                                  ? "Failure"
                                  : (problem.severity == Problem::Severity::warning ? "Warning" : "Note");
    section.contents.emplace_back(label + ": " + problem.finding + " " + problem.advice);
  }
  section.contents.emplace_back(diagnostics_sheet(fit));
  return {std::move(title), {std::move(section)}};
}

inline std::string sampler_sentences(const Fit& fit) {
  const Run& run = fit.run();
  const SamplerOptions& settings = fit.settings();
  std::string text =
      "We sampled the posterior with lindley " + std::string(version) +
      ", by the No-U-Turn sampler (Hoffman and Gelman, 2014), in " + prose_count(run.chains, "chain") +
      " of " + prose_count(run.draws, "draw") + " after " + prose_count(run.warmup, "warm-up iteration") +
      " (seed " + std::to_string(settings.seed) + ", maximum tree depth " +
      std::to_string(settings.max_treedepth) +
      (settings.adapt_delta ? ", target acceptance " + exact_text(*settings.adapt_delta) : "") + ").";
  if (fit.method() != Method::transported) {
    add_sentence(text,
                 "Effects with a normal conditional posterior were integrated out while sampling, and then "
                 "drawn exactly.");
  }
  add_sentence(
      text,
      "We judged convergence by divergent transitions, E-BFMI, rank-normalised R-hat, and bulk and tail "
      "effective sample sizes (ESS; Vehtari, Gelman, Simpson, Carpenter and Bürkner, 2021).");
  return text;
}

inline std::string convergence_finding(const Fit& fit) {
  const WorstDiagnostics worst(fit);
  std::string text =
      "Of " + prose_count(fit.draws().size(), "draw") + ", " + prose_number(fit.run().divergences()) +
      " diverged and " + prose_number(worst.at_max_depth) +
      " reached the maximum tree depth; the lowest E-BFMI was " +
      diagnostic_text(worst.least_ebfmi, Style::three_decimals) +
      ". Among the population's parameters, the highest R-hat was " +
      diagnostic_text(worst.rhat, Style::three_decimals) + ", and the lowest bulk and tail ESS were " +
      diagnostic_text(worst.ess_bulk, Style::whole) + " and " +
      diagnostic_text(worst.ess_tail, Style::whole) + ".";
  for (const Problem& problem : fit.problems()) add_sentence(text, problem.finding);
  return text;
}

LINDLEY_INLINE Section convergence_section(const Fit& fit) {
  Section section{
      .title = "Convergence", .method = sampler_sentences(fit), .finding = convergence_finding(fit)};
  add_if_possible(section, "R-hat and ESS", [&] { section.contents.emplace_back(plot_convergence(fit)); });
  add_if_possible(section, "the chains", [&] {
    section.contents.emplace_back(plot_trace(fit));
    section.contents.emplace_back(plot_ranks(fit));
  });
  return section;
}

// Fewer data sets where they are large, but enough for a 95% interval.
inline CheckOptions report_check_options(const Fit& fit, double level, int threads) {
  constexpr Index simulated_rows = 10'000'000;
  const Index draws = std::clamp<Index>(simulated_rows / fit.model().design().rows().size, 200, 1000);
  return {.draws = std::min(draws, fit.draws().size()), .level = level, .threads = threads};
}

// The mean is fitted, so it is the tails and the ends of the scale that show a wrong family.
inline std::vector<Statistic> telling_statistics(const AnyModel& model) {
  const std::string& family = model.family().spec.name;
  if (counts_successes(model)) return {"proportion"};
  std::vector<Statistic> statistics{"mean", "sd"};
  if (family == "ordered_beta" || model.design().is_ordinal()) {
    for (Statistic& end : scale_ends(model)) statistics.push_back(std::move(end));
  } else if (family == "poisson" || family == "negbinomial") {
    statistics.insert(statistics.end(), {"mean(y == 0)", "max"});
  } else {
    statistics.insert(statistics.end(), {"quantile(0.05)", "quantile(0.95)"});
  }
  return statistics;
}

inline std::vector<Index> rows_outside_interval(const PredictiveCheck& check) {
  std::vector<Index> outside;
  for (Index i = 0; i < std::ssize(check.rows); ++i) {
    const double observed = check.rows[i].observed;
    if (!std::isnan(observed) && !check.replicated.rows[i].interval.contains(observed)) outside.push_back(i);
  }
  return outside;
}

// `what` is plural.
inline std::string misses_phrase(const PredictiveCheck& check, const std::string& what) {
  const Index misses = std::ssize(rows_outside_interval(check));
  const std::string interval = "the " + percent_text(check.replicated.level) + " predictive interval";
  if (check.rows.size() == 1) {
    return "the observed " + check.rows[0].statistic + (misses == 0 ? " lay within " : " lay outside ") +
           interval;
  }
  const std::string all = prose_number(std::ssize(check.rows)) + " observed " + what;
  return misses == 0 ? "all " + all + " lay within " + interval
                     : prose_number(misses) + " of " + all + " lay outside " + interval;
}

inline void add_overall_check(Section& section, const Fit& fit, CheckOptions options) {
  if (fit.model().design().rows().trials.size() > 0 || !counts_successes(fit.model())) {
    section.contents.emplace_back(plot_replicates(
        replicated_data(fit, {.draws = std::min<Index>(30, options.draws), .threads = options.threads})));
  }
  options.statistics = telling_statistics(fit.model());
  const PredictiveCheck check = predictive_check(fit, options);
  section.contents.insert(section.contents.end(), {plot_check(check), check});
  std::vector<std::string> misses;
  for (const Index i : rows_outside_interval(check)) {
    const Estimate& row = check.replicated.rows[i];
    misses.push_back(row.name + " was " + rounded_text(check.rows[i].observed) + " against a predicted " +
                     estimate_text(row.estimate, row.interval));
  }
  add_sentence(section.finding, "Over all rows, " + misses_phrase(check, "statistics") +
                                    (misses.empty() ? "." : ": " + joined(misses, "; ") + "."));
}

inline void add_condition_check(Section& section, const Fit& fit, CheckOptions options) {
  const bool has_curve =
      is_psychometric(fit.model()) && fit.model().design().data().has(stimulus_name(fit.model()));
  options.by = leading_factors(fit.model().design(), 12);
  if (has_curve) {
    options.by.resize(std::min<std::size_t>(options.by.size(), 1));
    options.binned = stimulus_name(fit.model());
  }
  if (options.by.empty() && !has_curve) return;
  const PredictiveCheck check = predictive_check(fit, options);
  section.contents.insert(section.contents.end(), {plot_check(check), check});
  add_sentence(section.finding,
               "By " + prose_list(check.replicated.factors) + ", " +
                   misses_phrase(check, counts_successes(fit.model()) ? "proportions" : "means") + ".");
}

LINDLEY_INLINE Section population_check_section(const Fit& fit, double level, int threads) {
  const CheckOptions options = report_check_options(fit, level, threads);
  Section section{
      .title = "Predictive checks of the whole sample",
      .contents = {"A model that suits the data simulates data like them. Look for where and by how much it "
                   "departs: with many rows even a slight departure leaves the interval, and the number of "
                   "misses is no test."},
      .method = "For posterior predictive checks we simulated " + prose_count(options.draws, "data set") +
                " for the same rows" +
                (fit.model().design().groupings().empty() ? "." : ", with their fitted group effects.")};
  add_if_possible(section, "the check of all rows", [&] { add_overall_check(section, fit, options); });
  add_if_possible(section, "the check by condition", [&] { add_condition_check(section, fit, options); });
  return section;
}

LINDLEY_INLINE Section participant_check_section(const Fit& fit, double level, int threads) {
  const Design& design = fit.model().design();
  const std::string& name = design.groupings().at(0).name;
  Section section{.title = "Predictive checks of each " + name};
  if (is_psychometric(fit.model())) {
    add_if_possible(section, "the psychometric curves", [&] {
      section.contents.emplace_back(plot_participant_curves(fit, {.level = level}));
      section.contents.emplace_back(plot_population_curves(fit, {.level = level}));
    });
  }
  add_if_possible(section, "the check of each " + name, [&] {
    std::map<int, Index> sizes;
    for (const int member : design.rows().groups[0].level) ++sizes[member];
    const bool has_sds =
        std::all_of(sizes.begin(), sizes.end(), [](const auto& entry) { return entry.second > 1; });
    CheckOptions options = report_check_options(fit, level, threads);
    const bool successes = counts_successes(fit.model());
    if (!successes && has_sds) options.statistics = {"mean", "sd"};
    const PredictiveCheck check = participant_check(fit, options);
    section.contents.insert(section.contents.end(), {plot_check(check), check});
    section.finding =
        "By " + name + ", " +
        misses_phrase(check, successes ? "proportions" : (has_sds ? "means and SDs" : "means")) + ".";
  });
  return section;
}

LINDLEY_INLINE Section prior_influence_section(const Fit& fit, int threads) {
  Section section{.title = "Influence of the priors"};
  add_if_possible(section, "the priors' influence", [&] {
    const PowerScaling scaling = power_scaling(fit, {.threads = threads});
    section.contents.emplace_back(scaling);
    section.method =
        "We gauged the priors' influence by power-scaling (Kallioinen, Paananen, Bürkner and Vehtari, 2024).";
    std::vector<std::string> moved;
    for (const PowerScaling::Row& row : scaling.rows) {
      if (!row.diagnosis.empty()) moved.push_back(row.name);
    }
    section.finding = moved.empty()
                          ? "Power-scaling found no parameter sensitive to the priors."
                          : "Power-scaling found " + prose_list(moved, 8) + " sensitive to the priors.";
  });
  return section;
}

}  // namespace lindley::detail
