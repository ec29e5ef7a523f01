#pragma once

#include "lindley/evidence/compare_loo.hpp"

#include <algorithm>

#include "lindley/detail/lists/lists.hpp"

namespace lindley {
namespace detail {

inline void require_same_held_out(const NamedLoo& a, const NamedLoo& b) {
  if (a.loo.pointwise.size() == b.loo.pointwise.size() && a.loo.level_of_row == b.loo.level_of_row) return;
  const auto text = [](const NamedLoo& named) {
    const Loo& of = named.loo;
    return in_quotes(named.name) + " left out " +
           counted(of.pointwise.size(), of.group.empty() ? "row" : "level") +
           (of.group.empty() ? "" : " of " + of.group);
  };
  throw Error("cross-validations must leave out the same things, but " + text(a) + ", and " + text(b));
}

LINDLEY_INLINE HeldOutUnits units_to_compare(std::vector<NamedModel> models, const LooOptions& options) {
  const std::vector<AnyModel> whole = mapped(models, &NamedModel::model);
  for (NamedModel& named : models) {
    if (!options.resp.empty()) named.model = AnyModel(named.model.response(options.resp));
  }
  require_same_observations(models);
  // Models that agree in one response may differ in their other rows, so each is first judged alone.
  if (!options.resp.empty()) {
    for (const AnyModel& model : whole) held_out_units({&model, 1}, options.group, options.resp);
  }
  return held_out_units(whole, options.group, options.resp);
}

}  // namespace detail

LINDLEY_INLINE LooComparison compare_loo(const std::vector<NamedLoo>& results) {
  if (results.size() < 2) throw Error("a comparison needs at least two models");
  std::vector<detail::NamedModel> models;
  for (const NamedLoo& named : results) {
    if (named.loo.model) models.push_back({named.name, *named.loo.model});
  }
  if (models.size() > 1) detail::require_same_observations(models);

  LooComparison comparison;
  for (const NamedLoo& named : results) {
    detail::require_same_held_out(results.front(), named);
    const auto worse = [&](const LooComparison::Row& row) { return row.loo.elpd_loo < named.loo.elpd_loo; };
    comparison.rows.insert(std::ranges::find_if(comparison.rows, worse),
                           {.name = named.name, .loo = named.loo});
    detail::merge_named_warnings(comparison.warnings, named.name, named.loo.warnings);
  }
  for (LooComparison::Row& row : comparison.rows) {
    const Vector differences = row.loo.pointwise - comparison.rows.front().loo.pointwise;
    row.elpd_diff = differences.sum();
    row.se_diff = detail::error_of_sum(differences);
  }
  return comparison;
}

LINDLEY_INLINE LooComparison compare_loo(const std::vector<NamedFit>& fits, const LooOptions& options) {
  const detail::HeldOutUnits units = detail::units_to_compare(detail::models_of(fits), options);
  const auto score = [&](const NamedFit& named) {
    return NamedLoo{named.name, detail::leave_units_out(named.fit, units, options)};
  };
  return compare_loo(detail::mapped(fits, score));
}

LINDLEY_INLINE Sheet tabulate(const LooComparison& comparison) {
  Sheet sheet{.key = "loo_comparison",
              .title = "Comparison by cross-validation",
              .columns = {{"name", "Model"},
                          {"elpd_diff", "elpd_diff", Style::estimate},
                          {"se_diff", "SE of it", Style::estimate},
                          {"elpd_loo", "elpd_loo", Style::estimate},
                          {"se", "SE", Style::estimate},
                          {"p_loo", "p_loo", Style::estimate},
                          {"high_k", "High k", Style::whole}},
              .warnings = comparison.warnings};
  for (const auto& [name, elpd_diff, se_diff, loo] : comparison.rows) {
    sheet.rows.push_back(
        {name, elpd_diff, se_diff, loo.elpd_loo, loo.se, loo.p_loo, std::ssize(loo.unreliable)});
  }
  for (const LooComparison::Row& row : comparison.rows) {
    const Index count = std::ssize(row.loo.refitted);
    if (count > 0)
      sheet.notes.push_back(row.name + " took " + detail::counted(count, "refit") +
                            ", where Pareto k was too high.");
  }
  if (!comparison.rows.empty() && comparison.rows.front().loo.pointwise.size() < 100) {
    sheet.notes.emplace_back("With fewer than 100 rows or levels, the standard errors tend to be too small.");
  }
  return sheet;
}

}  // namespace lindley
