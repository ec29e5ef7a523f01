// Says how a fit that is asked for differs from one that was saved.
#pragma once

#include <algorithm>
#include <cmath>
#include <optional>
#include <string>
#include <vector>

#include "lindley/detail/stored/fit_record.hpp"
#include "lindley/detail/text/text.hpp"
#include "lindley/model/summary.hpp"

namespace lindley::detail {

inline void note_change(std::vector<std::string>& changes, const std::string& what, const std::string& before,
                        const std::string& now) {
  if (before != now) changes.push_back(what + " changed from " + before + " to " + now);
}

inline bool same_cells(const ColumnCells& a, const ColumnCells& b) {
  const auto same = [](double x, double y) { return x == y || (std::isnan(x) && std::isnan(y)); };
  return a.type == b.type && a.labels == b.labels && a.declared == b.declared &&
         std::ranges::equal(a.numbers, b.numbers, same);
}

inline void note_column_change(std::vector<std::string>& changes, const Column& before, const Column& now) {
  if (same_cells(before.cells(), now.cells())) return;
  for (Index row = 0; row < now.size(); ++row) {
    if (before.text(row) == now.text(row)) continue;
    return note_change(changes, now.place(row), in_quotes(before.text(row)), in_quotes(now.text(row)));
  }
  if (before.cells().type != now.cells().type ||
      without_unused_levels(before.factor()) != without_unused_levels(now.factor())) {
    changes.push_back("the levels of column " + in_quotes(now.name()) + " changed");
  }
}

// Columns that only one table has come with a change of formula.
inline void note_data_changes(std::vector<std::string>& changes, const Table& before, const Table& now) {
  note_change(changes, "the number of rows", std::to_string(before.rows()), std::to_string(now.rows()));
  if (before.rows() != now.rows()) return;
  for (const Column& column : now.columns()) {
    if (before.has(column.name())) note_column_change(changes, before[column.name()], column);
  }
}

// A default is computed from the data, so its last digits differ between builds.
inline std::string compared_prior_text(const Prior& prior) {
  return (prior.is_default ? to_text(prior.distribution, 8) : to_text(prior.distribution)) +
         (prior.on_variance ? " on the variance" : "") + (prior.lb ? ", lb " + exact_text(*prior.lb) : "") +
         (prior.ub ? ", ub " + exact_text(*prior.ub) : "");
}

// Defaults follow the data and the model, so their changes are news only when nothing else is.
inline void note_prior_changes(std::vector<std::string>& changes, const std::vector<Prior>& before,
                               const std::vector<Prior>& now) {
  const bool with_defaults = changes.empty();
  for (std::size_t i = 0; i < std::min(before.size(), now.size()); ++i) {
    if (before[i].target != now[i].target) continue;
    if (!with_defaults && before[i].is_default && now[i].is_default) continue;
    note_change(changes, "the prior for " + to_text(now[i].target), compared_prior_text(before[i]),
                compared_prior_text(now[i]));
  }
}

inline void note_setting_changes(std::vector<std::string>& changes, const SamplerOptions& before,
                                 const SamplerOptions& now) {
  const auto note = [&](const std::string& name, std::optional<double> old, std::optional<double> value) {
    note_change(changes, name, old ? exact_text(*old) : "the default",
                value ? exact_text(*value) : "the default");
  };
  note("chains", before.chains, now.chains);
  note("warmup", before.warmup, now.warmup);
  note("draws", before.draws, now.draws);
  note_change(changes, "seed", std::to_string(before.seed), std::to_string(now.seed));
  note("adapt_delta", before.adapt_delta, now.adapt_delta);
  note("max_treedepth", before.max_treedepth, now.max_treedepth);
  note("target_ess", before.target_ess, now.target_ess);
  note_change(changes, "metric", metric_name(before.metric), metric_name(now.metric));
  note("retries", before.retries, now.retries);
  note("thin_effects", before.thin_effects, now.thin_effects);
  if (before.init != now.init) changes.emplace_back("the starting values changed");
}

// Empty if both give the same draws.
inline std::vector<std::string> recipe_changes(const FitRecipe& saved, const FitRecipe& wanted) {
  std::vector<std::string> changes;
  note_change(changes, "the family", family_text(saved.family), family_text(wanted.family));
  if (changes.empty() && saved.family != wanted.family)
    changes.emplace_back("the family's definition changed");
  note_change(changes, "the formula", in_quotes(joined(saved.formulas, "; ")),
              in_quotes(joined(wanted.formulas, "; ")));
  if (saved.design.nonlinear != wanted.design.nonlinear) changes.emplace_back("the option nonlinear changed");
  if (saved.design.contrasts != wanted.design.contrasts) changes.emplace_back("the contrasts changed");
  if (saved.design.state != wanted.design.state) changes.emplace_back("the state changed");
  // To state what was the default changes nothing.
  if (saved.design.rescor != wanted.design.rescor && saved.variables != wanted.variables)
    changes.emplace_back("the option rescor changed");
  note_data_changes(changes, saved.data, wanted.data);
  if (changes.empty() && !probes_agree(saved.family_probe, wanted.family_probe)) {
    changes.emplace_back("the family's density changed");
  }
  if (changes.empty() && saved.variables != wanted.variables) changes.emplace_back("the variables changed");
  note_prior_changes(changes, saved.explicit_priors, wanted.explicit_priors);
  note_change(changes, "the method", method_name(saved.method), method_name(wanted.method));
  note_setting_changes(changes, saved.settings, wanted.settings);
  return changes;
}

}  // namespace lindley::detail
