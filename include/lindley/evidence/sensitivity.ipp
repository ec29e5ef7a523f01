#pragma once

#include "lindley/evidence/sensitivity.hpp"

#include <algorithm>
#include <array>
#include <set>
#include <utility>

#include "lindley/decision/derive.hpp"
#include "lindley/detail/text/positions.hpp"
#include "lindley/evidence/nested.hpp"
#include "lindley/model/sample.hpp"
#include "lindley/prior/prior_table.hpp"

namespace lindley {
namespace detail {

inline std::string scenario_name(const PriorScenario& scenario) {
  if (!scenario.name.empty()) return scenario.name;
  std::vector<std::string> parts;
  for (const Prior& prior : scenario.priors) {
    std::vector<std::string> words{prior.target.class_name, prior.target.resp,  prior.target.dpar,
                                   prior.target.nlpar,      prior.target.group, prior.target.coef};
    std::erase(words, "");
    std::string text =
        joined(words, " ") + (prior.on_variance ? " variance ~ " : " ~ ") + to_text(prior.distribution, 4);
    if (prior.lb) text += " from " + rounded_text(*prior.lb);
    if (prior.ub) text += " up to " + rounded_text(*prior.ub);
    parts.push_back(std::move(text));
  }
  return parts.empty() ? "as stated" : joined(parts, "; ");
}

// A bound says which values are possible, which another width does not change.
inline PriorScenario with_kept_bounds(const AnyModel& model, PriorScenario scenario) {
  for (Prior& replacement : scenario.priors) {
    const PriorTarget target = in_standard_form(replacement.target, model.design());
    for (const Prior& old : model.stated_priors()) {
      if (in_standard_form(old.target, model.design()) == target) inherit_prior_bounds(replacement, old);
    }
  }
  return scenario;
}

inline std::vector<std::string> sensitivity_estimates(const AnyModel& model,
                                                      const SensitivityOptions& options) {
  if (!options.estimates.empty()) return options.estimates;
  const std::vector<std::string>& names = model.variables().names;
  const auto is_shown = [&](Index variable) { return !has_item(model.variables().hidden, variable); };
  return mapped(positions_where(std::max<Index>(std::ssize(model.design().coefficients()), 1), is_shown),
                [&](Index variable) { return names[variable]; });
}

inline std::set<std::string> estimated_variables(const AnyModel& model, const SensitivityOptions& options) {
  const std::vector<std::string>& names = model.variables().names;
  std::set<std::string> found;
  for (const std::string& text : sensitivity_estimates(model, options)) {
    const bool is_name = has_name(names, text) || has_name(names, "b_" + text);
    for (const std::string& name :
         is_name ? std::vector{text} : names_in(parse_expression(text, syntax_of_draws))) {
      if (name != "pi") found.insert(names[position_of_variable(model.variables(), name)]);
    }
  }
  return found;
}

// A result that stays put because its prior does would pass for a robust one.
inline void require_priors_varied(const AnyModel& model, const PriorScenario& scenario,
                                  const std::set<std::string>& followed) {
  const PriorTable table = prior_table(model.design(), model.likelihood(), model.priors());
  for (const PriorSlot& slot : prior_slots(model.design(), model.likelihood())) {
    const auto row = std::ranges::find_if(
        table.rows, [&](const PriorTable::Row& each) { return each.prior.target == slot.targets.front(); });
    if (!followed.contains(slot.name) || row == table.rows.end()) continue;
    const Prior* meant = nullptr;
    bool applied = false;
    for (const Prior& prior : scenario.priors) {
      if (!selects(in_standard_form(prior.target, model.design()), slot)) continue;
      meant = &prior;
      applied = applied || prior.distribution == row->prior.distribution;
    }
    if (meant == nullptr || applied) continue;
    throw Error("the prior for " + to_text(meant->target) + " would leave that of " + slot.name + " at " +
                row->text +
                ", which is more specific, so its results would only look robust; give a prior for " +
                to_text(slot.targets.front()) + " too, or name estimates and tests that leave it out");
  }
}

// A scenario's models, with all the checks that need no draws.
struct ScenarioModels {
  AnyModel model;
  std::optional<AnyModel> nested{};
};

// A scenario changes the priors that it names, and not where they apply.
inline AnyModel with_centring_of(const AnyModel& base, const AnyModel& changed) {
  std::vector<Prior> priors = changed.stated_priors();
  for (std::size_t g = 0; g < base.priors().groups.size(); ++g) {
    const std::vector<Prior>& before = base.priors().groups[g].correlations;
    for (std::size_t b = 0; b < before.size(); ++b) {
      Prior now = changed.priors().groups[g].correlations[b];
      if (before[b].distribution.kind() != Distribution::Kind::centred_lkj ||
          now.distribution.kind() != Distribution::Kind::lkj)
        continue;
      now.distribution = centred_lkj(now.distribution.parameters().front());
      std::erase_if(priors, [&](const Prior& old) { return old.target == now.target; });
      priors.push_back(now);
    }
  }
  return priors == changed.stated_priors() ? changed : base.with_priors(std::move(priors));
}

inline ScenarioModels scenario_models(const AnyModel& base, const PriorScenario& scenario,
                                      const SensitivityOptions& options) {
  try {
    ScenarioModels models{with_scenario(base, scenario)};
    if (options.log_ml) require_proper_priors(models.model, "a marginal likelihood");
    const std::vector<std::string>& names = base.variables().names;
    std::set<std::string> followed = estimated_variables(base, options);
    for (const std::string& claim : options.tests) {
      for (const Index i : tested_variables(models.model, claim)) followed.insert(names[i]);
    }
    if (!options.drop.empty()) {
      models.nested = drop_terms(models.model, options.drop, options.drop_options);
      require_comparable_evidence(
          std::array<NamedModel, 2>{{{"the model", models.model}, {"the nested model", *models.nested}}});
      const std::vector<std::string>& kept = models.nested->variables().names;
      for (Index i = 0; i < base.variables().population; ++i) {
        if (!has_name(kept, names[i])) followed.insert(names[i]);
      }
    }
    require_priors_varied(models.model, scenario, followed);
    return models;
  } catch (const Error& error) {
    throw Error("in the scenario " + in_quotes(scenario_name(scenario)) + ": " + error.what());
  }
}

inline Sensitivity::Row examine_scenario(const ScenarioModels& models,
                                         const std::vector<std::string>& estimates,
                                         const SensitivityOptions& options, Warnings& warnings) {
  const Fit fit = sample(models.model, options.sampler);
  const std::vector<Quantity> quantities =
      mapped(estimates, [&](const std::string& text) { return derive(fit, text); });
  Sensitivity::Row row{.estimates = summarise(Draws(quantities),
                                              {.level = options.level, .threads = options.sampler.threads})};
  warnings = fit.draws().warnings();

  const EvidenceOptions& evidence = options.evidence;
  SavageDickeyOptions testing{.seed = evidence.seed, .threads = evidence.threads};
  if (evidence.target_mcse > 0) testing.target_mcse = evidence.target_mcse;
  for (const std::string& claim : options.tests) {
    merge_warnings(warnings, row.tests.emplace_back(savage_dickey(fit, claim, testing)).warnings);
  }
  if (options.log_ml)
    merge_warnings(warnings, row.evidence.emplace(marginal_likelihood(fit, evidence)).warnings);
  if (models.nested) {
    SamplerOptions settings = options.sampler;
    settings.seed = seed_for_part(settings.seed, 0);
    const std::vector<std::string>& kept = models.nested->variables().names;
    std::erase_if(settings.init, [&](const auto& start) {
      const std::string& name = fit.draws().names()[fit.draws().position(start.first)];
      return !has_name(kept, name);
    });
    merge_warnings(
        warnings,
        row.against_dropped.emplace(bayes_factor(fit, sample(*models.nested, settings), evidence)).warnings);
  }
  for (const FitMeasure& measure : options.measures) row.measures.push_back(measure.function(fit));
  return row;
}

inline Sheet sensitivity_evidence_sheet(const Sensitivity& result) {
  Sheet sheet{.key = "sensitivity_evidence",
              .title = "Evidence under each prior",
              .columns = {{"scenario", "Priors"},
                          {"quantity", "Quantity"},
                          {"log_value", "Log", Style::three_decimals},
                          {"mcse", "MCSE", Style::three_decimals},
                          {"value", "Value"}}};
  for (const Sensitivity::Row& row : result.rows) {
    for (const SavageDickey& test : row.tests) {
      sheet.rows.push_back(
          {row.name, "BF01 for " + test.hypothesis, test.log_bf01, test.mcse, ratio_cell(test.log_bf01)});
    }
    if (const std::optional<BayesFactor>& factor = row.against_dropped) {
      sheet.rows.push_back({row.name, "BF10 for " + joined(result.dropped, " + "), factor->log_bf,
                            factor->mcse, ratio_cell(factor->log_bf)});
    }
    if (row.evidence)
      sheet.rows.push_back(
          {row.name, std::string("Marginal likelihood"), row.evidence->log_ml, row.evidence->mcse, {}});
  }
  return sheet;
}

}  // namespace detail

LINDLEY_INLINE std::vector<PriorScenario> prior_grid(const std::vector<std::vector<Prior>>& alternatives) {
  constexpr std::size_t most_scenarios = 10'000;
  std::vector<PriorScenario> grid(1);
  for (const std::vector<Prior>& choices : alternatives) {
    if (choices.empty()) throw Error("each list in a grid of priors needs at least one prior");
    if (grid.size() * choices.size() > most_scenarios)
      throw Error("a grid of priors can have at most 10,000 combinations");
    for (const PriorScenario& shorter : std::exchange(grid, {})) {
      for (const Prior& choice : choices) grid.emplace_back(shorter).priors.push_back(choice);
    }
  }
  return grid;
}

LINDLEY_INLINE AnyModel with_scenario(const AnyModel& model, const PriorScenario& scenario) {
  const Design& design = model.design();
  const std::vector<detail::PriorSlot> slots = detail::prior_slots(design, model.likelihood());
  std::vector<Prior> priors = model.stated_priors();
  for (const Prior& replacement : scenario.priors) {
    const PriorTarget target = detail::in_standard_form(replacement.target, design);
    // A default that a nested model inherited yields to any stated prior, as other defaults do.
    std::erase_if(priors, [&](const Prior& old) {
      const PriorTarget old_target = detail::in_standard_form(old.target, design);
      const auto both = [&](const auto& slot) {
        return detail::selects(old_target, slot) && detail::selects(target, slot);
      };
      return old_target == target || (old.is_default && std::ranges::any_of(slots, both));
    });
  }
  const std::vector<Prior> added = detail::with_kept_bounds(model, scenario).priors;
  detail::append_all(priors, added);
  AnyModel changed = model.with_priors(std::move(priors));
  for (const Prior& unused : changed.priors().overridden) {
    if (!detail::has_item(added, unused)) continue;
    throw Error(
        "the prior for " + to_text(unused.target) +
        " would change nothing, as each of its parameters has a more specific one; replace those instead");
  }
  return detail::with_centring_of(model, changed);
}

LINDLEY_INLINE void detail::check_sensitivity(const AnyModel& model,
                                              const std::vector<PriorScenario>& scenarios,
                                              const SensitivityOptions& options) {
  if (scenarios.empty()) throw Error("give at least one scenario of priors");
  detail::require_interval_level(options.level);
  detail::require_valid(options.evidence);
  const DropOptions& dropping = options.drop_options;
  if (options.drop.empty() &&
      (dropping.only_variation || dropping.keep_variation || !dropping.group.empty() ||
       !dropping.parameter.empty() || !dropping.resp.empty())) {
    throw Error("drop_options needs terms to drop");
  }
  estimated_variables(model, options);  // an unknown name is no scenario's fault
  // Keeping the models would hold a design for each scenario.
  for (const PriorScenario& scenario : scenarios) scenario_models(model, scenario, options);
}

LINDLEY_INLINE Sensitivity prior_sensitivity(const AnyModel& model,
                                             const std::vector<PriorScenario>& scenarios,
                                             const SensitivityOptions& options) {
  detail::check_sensitivity(model, scenarios, options);
  Sensitivity result{.dropped = options.drop};
  for (std::string& term : result.dropped) {
    if (options.drop_options.only_variation) term.insert(0, "variation in ");
    if (options.drop_options.keep_variation) term.insert(0, "average ");
  }
  for (const FitMeasure& measure : options.measures) {
    if (!measure.function) throw Error("the measure " + detail::in_quotes(measure.name) + " has no function");
    result.measure_names.push_back(measure.name);
  }
  const std::vector<std::string> estimates = detail::sensitivity_estimates(model, options);

  for (const PriorScenario& scenario : scenarios) {
    Warnings warnings;
    result.rows.push_back(detail::examine_scenario(detail::scenario_models(model, scenario, options),
                                                   estimates, options, warnings));
    result.rows.back().name = detail::scenario_name(detail::with_kept_bounds(model, scenario));
    detail::merge_named_warnings(result.warnings, result.rows.back().name, warnings);
  }
  return result;
}

LINDLEY_INLINE std::vector<Sheet> tabulate(const Sensitivity& result) {
  const double level = result.rows.empty() ? SensitivityOptions().level : result.rows.front().estimates.level;
  Sheet estimates{.key = "sensitivity_estimates",
                  .title = "Estimates under each prior",
                  .columns = {{"name", "Quantity"},
                              {"scenario", "Priors"},
                              {"estimate", "Estimate", Style::estimate},
                              {"sd", "Est.Error", Style::estimate},
                              detail::lower_column(level, "CI"),
                              detail::upper_column(level, "CI")},
                  .warnings = result.warnings};
  for (std::size_t i = 0; !result.rows.empty() && i < result.rows.front().estimates.rows.size(); ++i) {
    for (const Sensitivity::Row& row : result.rows) {
      const VariableSummary& one = row.estimates.rows[i];
      estimates.rows.push_back(
          {one.name, row.name, one.mean, one.sd, one.equal_tailed.lower, one.equal_tailed.upper});
    }
  }
  Sheet measures{.key = "sensitivity_measures",
                 .title = "Measures under each prior",
                 .columns = {{"name", "Measure"}, {"scenario", "Priors"}, {"value", "Value"}}};
  for (std::size_t i = 0; i < result.measure_names.size(); ++i) {
    for (const Sensitivity::Row& row : result.rows)
      measures.rows.push_back({result.measure_names[i], row.name, row.measures[i]});
  }
  std::vector<Sheet> sheets{estimates, detail::sensitivity_evidence_sheet(result), measures};
  std::erase_if(sheets, [](const Sheet& sheet) { return sheet.rows.empty(); });
  return sheets;
}

}  // namespace lindley
