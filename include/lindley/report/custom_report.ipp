#pragma once

#include "lindley/report/custom_report.hpp"

#include <algorithm>
#include <cmath>
#include <span>
#include <utility>

#include "lindley/core/files.hpp"
#include "lindley/detail/lists/lists.hpp"
#include "lindley/detail/report/check_chapters.hpp"
#include "lindley/detail/report/export_folder.hpp"
#include "lindley/detail/report/paper_chapter.hpp"
#include "lindley/detail/report/references.hpp"
#include "lindley/detail/report/verdict.hpp"
#include "lindley/detail/system/threads.hpp"
#include "lindley/detail/text/text.hpp"
#include "lindley/detail/wording/phrases.hpp"
#include "lindley/evidence/custom_loo.hpp"
#include "lindley/plot/evidence.hpp"
#include "lindley/plot/variables.hpp"
#include "lindley/report/html.hpp"
#include "lindley/report/report_folder.hpp"

namespace lindley {
namespace detail {

// A number, or the elements of one vector.
struct NamedRows {
  std::string name;
  std::vector<VariableSummary> rows;

  // Those that are longer have a figure in place of their lines in a table.
  [[nodiscard]] bool is_short() const { return rows.size() <= 12; }
};

inline std::vector<NamedRows> rows_by_name(std::span<const VariableSummary> rows) {
  std::vector<NamedRows> groups;
  for (const VariableSummary& row : rows) {
    const std::string name = row.name.substr(0, row.name.find('['));
    if (groups.empty() || groups.back().name != name) groups.push_back({name, {}});
    groups.back().rows.push_back(row);
  }
  return groups;
}

inline void add_long_vector(const NamedRows& vector, double level, const Warnings& warnings,
                            Section& section) {
  constexpr Index most_drawn = 200;
  std::vector<VariableSummary> rows =
      filtered(vector.rows, [](const VariableSummary& row) { return std::isfinite(row.mean); });
  const Index count = std::ssize(rows), drawn = std::min(count, most_drawn);
  if (const Index undefined = std::ssize(vector.rows) - count; undefined > 0) {
    section.contents.emplace_back("Not shown: " + prose_count(undefined, "element") + " of " + vector.name +
                                  " whose draws are not all finite.");
  }
  if (count == 0) return;
  std::ranges::stable_sort(rows, {}, &VariableSummary::mean);
  Mark intervals{.kind = Mark::Kind::intervals, .name = "mean", .size = 0.5};
  for (Index i = 0; i < drawn; ++i) {
    const Index rank = i * (count - 1) / std::max<Index>(drawn - 1, 1);
    const VariableSummary& row = rows[rank];
    intervals.data.push_back({.x = static_cast<double>(rank + 1),
                              .y = row.mean,
                              .lower = row.equal_tailed.lower,
                              .upper = row.equal_tailed.upper,
                              .label = row.name});
  }
  Figure figure{.title = "The elements of " + vector.name,
                .caption = "The posterior mean and " + interval_words(level, false) +
                           " of each, in ascending order. The means run from " +
                           styled_number(rows.front().mean) + " to " + styled_number(rows.back().mean) + ".",
                .facets = {{.x = {.title = "Rank", .whole = true},
                            .y = {.title = vector.name},
                            .marks = {std::move(intervals)}}},
                .warnings = warnings};
  if (drawn < count)
    add_sentence(figure.caption,
                 prose_number(drawn) + " of " + prose_number(count) + " are drawn, evenly by rank.");
  section.contents.emplace_back(std::move(figure));
}

// `shown` is the summary of this section's variables.
inline Section custom_estimates(std::string title, const Draws& draws, DrawsSummary shown) {
  constexpr std::size_t longest_in_words = 4, most_in_words = 12, most_densities = 48;
  const std::vector<NamedRows> groups = rows_by_name(shown.rows);
  shown.rows.clear();
  std::vector<std::string> clauses, varying;
  for (const NamedRows& group : groups) {
    if (!group.is_short()) continue;
    append_all(shown.rows, group.rows);
    for (const VariableSummary& row : group.rows) {
      if (!std::isfinite(row.mean)) continue;
      if (group.rows.size() <= longest_in_words && clauses.size() < most_in_words)
        clauses.push_back(estimate_text(row.mean, row.equal_tailed) + " for " + row.name);
      if (row.sd > 0 && varying.size() < most_densities) varying.push_back(row.name);
    }
  }
  Section section{.title = std::move(title)};
  if (!clauses.empty()) {
    section.finding = "The posterior mean and " + interval_words(shown.level, false) + " were " +
                      in_a_series(std::move(clauses)) + ".";
  }
  if (!shown.rows.empty()) {
    Sheet table = tabulate(shown);
    table.title = section.title;
    section.contents.emplace_back(table);
  }
  if (!varying.empty()) {
    add_if_possible(section, "the densities", [&] {
      section.contents.emplace_back(plot_densities(draws, {.variables = varying, .level = shown.level}));
    });
  }
  for (const NamedRows& group : groups) {
    if (!group.is_short()) add_long_vector(group, shown.level, draws.warnings(), section);
  }
  return section;
}

inline Chapter custom_estimates_chapter(const CustomFit& fit, const CustomReportOptions& options) {
  DrawsSummary parameters = options.level == fit.summary().level
                                ? fit.summary()
                                : summarise(fit, {.level = options.level, .threads = options.threads});
  parameters.warnings = fit.draws().warnings();
  DrawsSummary kept = parameters;
  const std::size_t count = fit.parameters().draws().names().size();
  parameters.rows.resize(count);
  kept.rows.erase(kept.rows.begin(), kept.rows.begin() + static_cast<Index>(count));
  Chapter chapter{"Estimates", {custom_estimates("Parameters", fit, std::move(parameters))}};
  if (!kept.rows.empty())
    chapter.sections.push_back(custom_estimates("Derived quantities", fit, std::move(kept)));
  return chapter;
}

inline Section custom_convergence(const CustomFit& fit) {
  constexpr std::size_t most_traces = 12;
  const DrawsSummary& parameters = fit.parameters().summary();
  Section section = sampler_section({fit.run(), fit.settings(), fit.problems(), parameters});
  std::vector<VariableSummary> slowest = parameters.rows;
  std::ranges::stable_sort(slowest, {},
                           [](const VariableSummary& row) { return std::fmax(row.ess_bulk, 0); });
  if (slowest.size() > most_traces) {
    slowest.resize(most_traces);
    section.contents.emplace_back("The figures show the " + std::to_string(most_traces) +
                                  " parameters with the least effective sample size.");
  }
  const ChainPlotOptions chosen{mapped(slowest, &VariableSummary::name)};
  add_if_possible(section, "the chains", [&] {
    section.contents.emplace_back(plot_trace(fit.draws(), chosen));
    section.contents.emplace_back(plot_ranks(fit.draws(), chosen));
  });
  return section;
}

inline Section custom_cross_validation(const CustomFit& fit, const CustomReportOptions& options,
                                       std::vector<Problem>& problems) {
  Section section{.title = "Cross-validation"};
  add_if_possible(section, "cross-validation", [&] {
    const Loo result = loo(fit, {.threads = options.threads, .refits = options.refits});
    section.contents = {result, plot_pareto_k(result)};
    section.method = "We estimated the expected log predictive density (ELPD) of " +
                     prose_count(result.pointwise.size(), "observation") +
                     " by leave-one-out cross-validation (" + citation(Work::loo) + ").";
    section.finding = "The ELPD was " + estimate_with_error(result.elpd_loo, result.se) + ".";
    if (result.unreliable.empty()) return;
    const std::string doubt = "Cross-validation was unreliable for " +
                              prose_count(std::ssize(result.unreliable), "observation") + ".";
    add_sentence(section.finding, doubt);
    problems.push_back({Severity::warning, "pareto_k", doubt, "See Checks before comparing models by it."});
  });
  return section;
}

}  // namespace detail

LINDLEY_INLINE Report make_report(const CustomFit& fit, const CustomReportOptions& options) {
  detail::require_valid(LooOptions{.refits = options.refits});
  static_cast<void>(detail::thread_count(options.threads));
  const std::string size = detail::prose_count(fit.positions().cols(), "free parameter");
  detail::ReportChapters parts{
      .model = {"Model", {{.method = "We wrote the model as a log density in C++, with " + size + "."}}},
      .estimates = detail::custom_estimates_chapter(fit, options),
      .questions = {"Questions", options.sections}};
  std::vector<Problem> problems = fit.problems();
  parts.checks.sections = {detail::custom_convergence(fit),
                           detail::custom_cross_validation(fit, options, problems)};
  for (const Section& own : options.sections) {
    const auto warns = [&](const Sheet* sheet) {
      return sheet->warnings.size() > fit.draws().warnings().size();
    };
    if (std::ranges::none_of(detail::sheets_in_section(own), warns)) continue;
    problems.push_back({Severity::warning, "results",
                        "There are further warnings under " + detail::in_quotes(own.title) + ".",
                        "Read them before using those results."});
  }
  problems.push_back(
      {Severity::note, "custom_model",
       "The model is code of your own, so this report has checked neither its priors nor whether "
       "it reproduces the data.",
       "Add those checks as sections."});

  Report report{.title = options.title.empty() ? "A Bayesian analysis" : options.title,
                .subtitle = "A custom model with " + size,
                .problems = detail::gravest_first(problems)};
  std::vector<detail::Finding> findings;
  for (const Section& section : parts.estimates.sections) {
    if (!section.finding.empty()) findings.push_back({section.finding});
  }
  Chapter paper = detail::paper_paragraphs(fit.failed(), parts);
  paper.sections.push_back(
      {.title = "Still to write",
       .contents = {
           "Readers also need what no program knows: the data, the likelihood and the priors, and what "
           "each parameter stands for."}});
  report.chapters = {detail::verdict_chapter(report.problems, findings, parts.questions),
                     std::move(parts.estimates), std::move(parts.checks)};
  for (Section& own : parts.questions.sections) {
    if (!own.finding.empty()) own.contents.emplace(own.contents.begin(), own.finding);
  }
  if (!options.sections.empty()) report.chapters.push_back(std::move(parts.questions));
  report.chapters.push_back(std::move(paper));
  return report;
}

LINDLEY_INLINE Report write_report(const CustomFit& fit, const std::filesystem::path& path,
                                   const CustomReportOptions& options, const std::filesystem::path& exports) {
  check_writable(path);
  if (!exports.empty()) detail::make_export_folder(exports);
  Report report = make_report(fit, options);
  write_file(path, to_html(report));
  if (!exports.empty()) export_report(report, exports);
  return report;
}

}  // namespace lindley
