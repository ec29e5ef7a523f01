#pragma once

#include "lindley/model/summary.hpp"

#include <utility>

#include "lindley/detail/lists/lists.hpp"

namespace lindley {
namespace detail {

inline std::string data_text(const Design& design) {
  std::vector<std::string> parts{counted(design.rows().size, "row")};
  for (const Grouping& grouping : design.factors()) {
    parts.push_back(counted(std::ssize(grouping.levels), "level") + " of " + grouping.name);
  }
  return joined(parts, ", ");
}

inline Sheet fit_description(const Fit& fit) {
  const Design& design = fit.model().design();
  const Run& run = fit.run();
  Sheet sheet{.rows = {{}}, .record = true};
  const auto add = [&](std::string key, std::string heading, SheetCell value) {
    sheet.columns.push_back({std::move(key), std::move(heading)});
    sheet.rows.front().push_back(std::move(value));
  };
  add("family", "Family", family_text(fit.model().family().spec));
  add("formula", "Formula", joined(design.formulas(), "; "));
  if (!design.response_labels().empty())
    add("responses", "Responses",
        joined(design.response_labels(),
               fit.model().family().response == AnyFamily::Response::nominal ? ", " : " < "));
  add("data", "Data", data_text(design));
  add("method", "Method", method_name(fit.method()));
  add("chains", "Chains", Index{run.chains});
  add("warmup", "Warm-up of each", run.warmup);
  add("draws", "Draws of each", run.monitored_draws());
  if (run.thin_effects > 1) add("thin_effects", "Draws for each with group effects", run.thin_effects);
  if (run.thin > 1) add("thin", "Iterations for each draw", run.thin);
  add("seed", "Seed", std::to_string(fit.settings().seed));
  add("divergences", "Divergences", run.divergences());
  add("checks", "Checks", std::string(fit.failed() ? "failed" : "passed"));
  sheet.warnings = fit.population().warnings;
  return sheet;
}

}  // namespace detail

LINDLEY_INLINE PriorTable prior_table(const AnyModel& model) {
  return prior_table(model.design(), model.likelihood(), model.priors());
}

LINDLEY_INLINE std::string family_text(const FamilySpec& spec) {
  if (!spec.parts.empty()) return detail::joined(detail::mapped(spec.parts, family_text), ", ");
  std::vector<std::string> details;
  for (const std::string& detail : {spec.link, spec.curve}) {
    if (!detail.empty()) details.push_back(detail);
  }
  if (spec.bounds.size() == 2)
    details.push_back(detail::exact_text(spec.bounds[0]) + " to " + detail::exact_text(spec.bounds[1]));
  for (const auto& [name, value] : spec.constants) details.push_back(name + " " + detail::exact_text(value));
  return spec.name + (details.empty() ? "" : " (" + detail::joined(details, ", ") + ")");
}

LINDLEY_INLINE FitSummary summary(const Fit& fit, const SummaryOptions& options) {
  DrawsSummary variables = fit.population();
  if (options.group_effects || options.level != variables.level) {
    const Variables& all = fit.model().variables();
    const auto end = options.group_effects ? all.names.end() : all.names.begin() + all.population;
    variables = summarise(
        options.group_effects ? fit.draws() : fit.population_draws(),
        {.variables = {all.names.begin(), end}, .level = options.level, .threads = options.threads});
  }
  variables.robust = options.robust;
  variables.hdi = options.hdi;
  return {fit, std::move(variables)};
}

LINDLEY_INLINE std::vector<Sheet> tabulate(const FitSummary& summary) {
  const Variables& variables = summary.fit.model().variables();
  const Index coefficients = std::ssize(summary.fit.model().design().coefficients());
  const Sheet all = tabulate(summary.variables);
  std::vector<Sheet> sheets{detail::fit_description(summary.fit)};
  const auto add = [&](std::string key, std::string title, Index first, Index end) {
    Sheet sheet{std::move(key), std::move(title), all.columns};
    for (Index v = first; v < end; ++v) {
      if (!detail::has_item(variables.hidden, v)) sheet.rows.push_back(all.rows[v]);
    }
    if (!sheet.rows.empty()) sheets.push_back(std::move(sheet));
  };
  add("groups", "Multilevel hyperparameters", coefficients, variables.scalars);
  add("coefficients", "Regression coefficients", 0, coefficients);
  add("family_parameters", "Further distributional parameters", variables.scalars, variables.population);
  add("group_effects", "Group effects", variables.population, std::ssize(all.rows));
  sheets.push_back(tabulate(summary.fit.problems()));
  return sheets;
}

}  // namespace lindley
