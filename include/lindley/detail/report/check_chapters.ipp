#pragma once

#include "lindley/detail/report/check_chapters.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>
#include <vector>

#include "lindley/detail/report/references.hpp"
#include "lindley/detail/wording/phrases.hpp"
#include "lindley/draws/diagnostics.hpp"
#include "lindley/plot/variables.hpp"

namespace lindley::detail {

// R-hat and ESS are those of the variables before the group effects. One that is undefined makes them NaN.
struct WorstDiagnostics {
  double rhat = -infinity;
  double ess_bulk = infinity;
  double ess_tail = infinity;
  double least_ebfmi = infinity;
  Index at_max_depth = 0;

  explicit WorstDiagnostics(const SamplingFacts& facts) {
    const auto worsen = [](double& worst, double value, bool is_worse) {
      if (is_worse || std::isnan(value)) worst = value;
    };
    const std::vector<std::string>& constants = facts.constants;
    for (const VariableSummary& row : facts.parameters.rows) {
      if (std::find(constants.begin(), constants.end(), row.name) != constants.end()) continue;
      worsen(rhat, row.rhat, row.rhat > rhat);
      worsen(ess_bulk, row.ess_bulk, row.ess_bulk < ess_bulk);
      worsen(ess_tail, row.ess_tail, row.ess_tail < ess_tail);
    }
    std::vector<double> energies;
    for (const Transition& draw : facts.run.statistics) {
      energies.push_back(draw.energy);
      at_max_depth += draw.depth >= facts.settings.max_treedepth ? 1 : 0;
    }
    for (const double value : ebfmi({energies, facts.run.chains}))
      worsen(least_ebfmi, value, value < least_ebfmi);
  }
};

inline std::string diagnostic_text(double value, Style style) {
  if (!std::isfinite(value)) return "undefined";
  return style == Style::whole ? prose_number(std::lround(value)) : styled_number(value, style);
}

inline Sheet diagnostics_sheet(const SamplingFacts& facts) {
  const WorstDiagnostics worst(facts);
  Sheet sheet{.key = "diagnostics",
              .title = "The sampler's checks",
              .columns = {{"check", "Check"}, {"value", "Value"}, {"aim", "Aim"}, {"verdict", "Verdict"}}};
  const auto add = [&](const std::string& kind, std::string check, std::string value, std::string aim,
                       bool is_met = false) {
    const auto found = std::ranges::find_if(facts.problems, [&](const Problem& problem) {
      return problem.kind == kind || (problem.kind == "undefined" && value == "undefined");
    });
    const std::string verdict = found == facts.problems.end()
                                    ? "passed"
                                    : severity_name(found->severity) + (is_met ? ", for group effects" : "");
    sheet.rows.push_back({std::move(check), std::move(value), std::move(aim), verdict});
  };
  const auto add_ess = [&](const std::string& part, double ess) {
    add("ess_" + part, "Lowest " + part + " ESS", diagnostic_text(ess, Style::whole), "≥\u00a0400",
        ess >= 400);
  };
  add("divergences", "Divergences", prose_number(facts.run.divergences()), "0");
  add("treedepth", "At maximum depth", prose_number(worst.at_max_depth), "0");
  add("ebfmi", "Lowest E-BFMI", diagnostic_text(worst.least_ebfmi, Style::three_decimals), "≥\u00a00.3");
  add("rhat", "Highest R-hat", diagnostic_text(worst.rhat, Style::three_decimals), "≤\u00a01.01",
      worst.rhat <= 1.01);
  add_ess("bulk", worst.ess_bulk);
  add_ess("tail", worst.ess_tail);
  if (facts.has_group_effects) {
    sheet.notes.emplace_back(
        "R-hat and ESS are those of the population's parameters. The verdicts also cover the group effects.");
  }
  return sheet;
}

inline std::string sampler_sentences(const SamplingFacts& facts) {
  const Run& run = facts.run;
  const SamplerOptions& settings = facts.settings;
  std::string text =
      "We sampled the posterior with lindley " + std::string(version) + ", by the No-U-Turn sampler (" +
      citation(Work::no_u_turn_sampler) + "), in " + prose_count(run.chains, "chain") + " of " +
      prose_count(run.monitored_draws(), "draw") + " after " + prose_count(run.warmup, "warm-up iteration") +
      " (seed " + std::to_string(settings.seed) + ", maximum tree depth " +
      std::to_string(settings.max_treedepth) +
      (settings.adapt_delta ? ", target acceptance " + exact_text(*settings.adapt_delta) : "") + ").";
  if (run.thin > 1) add_sentence(text, "We kept one draw in every " + std::to_string(run.thin) + ".");
  if (run.thin_effects > 1) {
    add_sentence(text, "The group effects were kept for one of those draws in every " +
                           std::to_string(run.thin_effects) + ", and the results here rest on those.");
  }
  if (run.modes.has_several())
    add_sentence(text, "Metropolis jumps moved the chains between the modes that a search had found.");
  if (facts.integrates_effects) {
    add_sentence(text,
                 "Effects with a normal conditional posterior were integrated out while sampling, and then "
                 "drawn exactly.");
  }
  add_sentence(text,
               "We judged convergence by divergent transitions, the energy fraction of missing information "
               "(E-BFMI), rank-normalised R-hat, and bulk and tail "
               "effective sample sizes (ESS; " +
                   citation(Work::rhat) + ").");
  return text;
}

inline std::string convergence_finding(const SamplingFacts& facts) {
  const WorstDiagnostics worst(facts);
  std::string text =
      "Of " + prose_count(std::ssize(facts.run.statistics), "draw") + ", " +
      count_or_none(facts.run.divergences()) + " diverged and " + count_or_none(worst.at_max_depth) +
      " reached the maximum tree depth; the lowest E-BFMI was " +
      diagnostic_text(worst.least_ebfmi, Style::three_decimals) +
      ". Among the population's parameters, the highest R-hat was " +
      diagnostic_text(worst.rhat, Style::three_decimals) + ", and the lowest bulk and tail ESS were " +
      diagnostic_text(worst.ess_bulk, Style::whole) + " and " +
      diagnostic_text(worst.ess_tail, Style::whole) + ".";
  // These findings list variables for the analyst, which a paper doesn't.
  const std::map<std::string, std::string> shortfalls{
      {"rhat", "R-hat exceeded 1.01 for at least one parameter or group effect."},
      {"ess_bulk", "The bulk ESS was below 400 for at least one parameter or group effect."},
      {"ess_tail", "The tail ESS was below 400 for at least one parameter or group effect."}};
  for (const Problem& problem : facts.problems) {
    if (problem.severity == Severity::note) continue;
    add_sentence(text, shortfalls.contains(problem.kind) ? shortfalls.at(problem.kind) : problem.finding);
  }
  return text;
}

LINDLEY_INLINE Section sampler_section(const SamplingFacts& facts) {
  return {.title = "Convergence",
          .contents = {diagnostics_sheet(facts)},
          .method = sampler_sentences(facts),
          .finding = convergence_finding(facts)};
}

LINDLEY_INLINE Section convergence_section(const Fit& fit) {
  Section section = sampler_section({fit.run(), fit.settings(), fit.problems(), fit.population(),
                                     fit.model().variables().constants, fit.model().design().is_grouped(),
                                     fit.method() != Method::transported});
  add_if_possible(section, "R-hat and ESS", [&] { section.contents.emplace_back(plot_convergence(fit)); });
  add_if_possible(section, "the chains", [&] {
    section.contents.emplace_back(plot_trace(fit));
    section.contents.emplace_back(plot_ranks(fit));
  });
  return section;
}

}  // namespace lindley::detail
