#pragma once

#include "lindley/evidence/bayes_factor.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

#include "lindley/detail/design/design_terms.hpp"
#include "lindley/detail/lists/lists.hpp"

namespace lindley {
namespace detail {

LINDLEY_INLINE std::vector<NamedModel> models_of(const std::vector<NamedFit>& fits) {
  return mapped(fits, [](const NamedFit& named) { return NamedModel{named.name, named.fit.model()}; });
}

LINDLEY_INLINE void add_null_model(Sheet& record, const std::string& words) {
  record.notes.push_back("The null is " + words + ".");
  record.hidden_keys.emplace_back("null");
  record.rows.front().emplace_back(words);
}

LINDLEY_INLINE SheetCell ratio_cell(double log_ratio) {
  return std::abs(log_ratio) < 700 ? SheetCell(std::exp(log_ratio)) : SheetCell();
}

LINDLEY_INLINE void merge_named_warnings(Warnings& into, const std::string& name, const Warnings& warnings) {
  for (const std::string& warning : warnings) into.push_back(joined(std::array{name, warning}, ": "));
  if (warnings.failed()) into.severity = warnings.severity;
}

inline std::vector<std::string> inclusion_terms(const Design& design) {
  std::vector<std::string> terms;
  const auto add = [&](const DesignColumn& column, const std::string& ending) {
    const Predictor& predictor = design.predictors()[column.predictor];
    std::vector<std::string> owner{response_design(design, predictor.response).response_key(),
                                   takes_main_formula(predictor) ? "" : predictor.name};
    std::erase(owner, "");
    append_new(terms, std::array{(owner.empty() ? "" : joined(owner, " ") + ": ") + term_as_written(column) +
                                 ending});
  };
  for (const DesignColumn& column : design.coefficients()) add(column, "");
  for (const std::string& grouping : design.grouping_names()) {
    for (const DesignColumn& effect : design.effects_of(grouping)) add(effect, " | " + grouping);
  }
  for (const Design& response : design.each_response()) {
    const std::string& key = response.response_key();
    if (response.autoregressive_order() > 0) terms.push_back(key.empty() ? "ar()" : key + ": ar()");
  }
  return terms;
}

inline LogEstimate log_odds_of_subset(const std::vector<ModelComparison::Row>& rows,
                                      const std::vector<bool>& chosen) {
  std::vector<LogEstimate> with, without;
  for (std::size_t m = 0; m < rows.size(); ++m)
    (chosen[m] ? with : without).push_back({rows[m].log_probability, rows[m].evidence.mcse});
  return log_ratio_of_sums(with, without);
}

inline std::vector<ModelComparison::Inclusion> inclusion_factors(
    const std::vector<NamedFit>& fits, const std::vector<ModelComparison::Row>& rows) {
  std::vector<std::vector<std::string>> terms;
  std::vector<std::string> all;
  for (const NamedFit& named : fits)
    append_new(all, terms.emplace_back(inclusion_terms(named.fit.model().design())));
  std::vector<ModelComparison::Inclusion> inclusions;
  for (const std::string& term : all) {
    std::vector<bool> has;
    double with = 0, without = 0;
    for (std::size_t m = 0; m < rows.size(); ++m) {
      has.push_back(has_item(terms[m], term));
      (has.back() ? with : without) += rows[m].prior_probability;
    }
    if (without == 0) continue;
    const LogEstimate odds = log_odds_of_subset(rows, has);
    inclusions.push_back(
        {term, with, inv_logit(odds.value), odds.value - std::log(with / without), odds.mcse});
  }
  return inclusions;
}

inline std::vector<double> prior_model_probabilities(std::vector<double> odds, Index models) {
  if (odds.empty()) odds.assign(models, 1);
  if (std::ssize(odds) != models) {
    throw Error("prior_odds needs a weight for each of the " + counted(models, "model") + ", not " +
                std::to_string(odds.size()));
  }
  double total = 0;
  for (const double weight : odds) {
    if (!(weight > 0 && weight < infinity))
      throw Error("prior_odds must be positive, not " + rounded_text(weight));
    total += weight;
  }
  for (double& weight : odds) weight /= total;
  return odds;
}

inline void weigh_models(std::vector<ModelComparison::Row>& rows) {
  double total = -infinity;
  for (ModelComparison::Row& row : rows) {
    row.log_probability = row.evidence.log_ml + std::log(row.prior_probability);
    total = log_sum_exp(total, row.log_probability);
  }
  for (ModelComparison::Row& row : rows) row.probability = std::exp(row.log_probability -= total);
  for (std::size_t m = 0; m < rows.size(); ++m) {
    std::vector<bool> alone(rows.size());
    alone[m] = true;
    const LogEstimate odds = log_odds_of_subset(rows, alone);
    rows[m].probability_mcse = inv_logit(odds.value) * inv_logit(-odds.value) * odds.mcse;
  }
}

}  // namespace detail

LINDLEY_INLINE BayesFactor bayes_factor(const Evidence& first, const Evidence& second) {
  BayesFactor result{first.log_ml - second.log_ml, std::hypot(first.mcse, second.mcse),
                     first.reliable && second.reliable};
  detail::merge_named_warnings(result.warnings, "First model", first.warnings);
  detail::merge_named_warnings(result.warnings, "Second model", second.warnings);
  return result;
}

LINDLEY_INLINE BayesFactor bayes_factor(const Fit& first, const Fit& second, const EvidenceOptions& options) {
  ComparisonOptions each{.evidence = options};
  each.evidence.target_mcse /= std::numbers::sqrt2;
  const ModelComparison both = compare_models({{"first", first}, {"second", second}}, each);
  return bayes_factor(both.rows[0].evidence, both.rows[1].evidence);
}

LINDLEY_INLINE ModelComparison compare_models(const std::vector<NamedFit>& fits,
                                              const ComparisonOptions& options) {
  detail::require_comparable_evidence(detail::models_of(fits));
  const std::vector<double> priors = detail::prior_model_probabilities(options.prior_odds, std::ssize(fits));
  ModelComparison result;
  for (std::size_t m = 0; m < fits.size(); ++m)
    result.rows.push_back({.name = fits[m].name, .prior_probability = priors[m]});
  const ModelComparison::Row* reference = options.reference.empty() ? nullptr : &result[options.reference];

  for (Index m = 0; m < std::ssize(fits); ++m) {
    EvidenceOptions own = options.evidence;
    own.seed = detail::seed_for_part(own.seed, m);
    result.rows[m].evidence = marginal_likelihood(fits[m].fit, own);
    detail::merge_named_warnings(result.warnings, fits[m].name, result.rows[m].evidence.warnings);
  }
  if (reference == nullptr) {
    reference = &*std::ranges::max_element(
        result.rows, [](const auto& a, const auto& b) { return a.evidence.log_ml < b.evidence.log_ml; });
  }
  result.reference = reference->name;
  for (ModelComparison::Row& row : result.rows) {
    if (&row == reference) continue;
    const BayesFactor factor = bayes_factor(row.evidence, reference->evidence);
    row.log_bf = factor.log_bf;
    row.log_bf_mcse = factor.mcse;
  }
  detail::weigh_models(result.rows);
  result.inclusions = detail::inclusion_factors(fits, result.rows);
  return result;
}

LINDLEY_INLINE const ModelComparison::Row& ModelComparison::operator[](std::string_view name) const {
  return rows[detail::position_of(name, detail::mapped(rows, &Row::name), "model")];
}

LINDLEY_INLINE Sheet tabulate(const BayesFactor& result) {
  return {.key = "bayes_factor",
          .title = "Bayes factor of the first model against the second",
          .columns = {{"bf", "Bayes factor"},
                      {"log_bf", "Log Bayes factor", Style::three_decimals},
                      {"mcse", "MCSE of the log"},
                      {"reliable", "Reliable"}},
          .rows = {{detail::ratio_cell(result.log_bf), result.log_bf, result.mcse, result.reliable}},
          .record = true,
          .warnings = result.warnings};
}

LINDLEY_INLINE std::vector<Sheet> tabulate(const ModelComparison& comparison) {
  Sheet models{.key = "models",
               .title = "Model comparison",
               .columns = {{"name", "Model"},
                           {"log_ml", "Log ML", Style::three_decimals},
                           {"mcse", "MCSE", Style::three_decimals},
                           {"log_bf", "Log BF", Style::three_decimals},
                           {"log_bf_mcse", "MCSE", Style::three_decimals},
                           {"bf", "BF"},
                           {"prior_probability", "Prior", Style::share},
                           {"probability", "Posterior", Style::share},
                           {"probability_mcse", "MCSE", Style::share},
                           {"reliable", "Reliable"}},
               .notes = {"Bayes factors are against " + detail::in_quotes(comparison.reference) + "."},
               .warnings = comparison.warnings};
  for (const ModelComparison::Row& row : comparison.rows) {
    models.rows.push_back({row.name, row.evidence.log_ml, row.evidence.mcse, row.log_bf, row.log_bf_mcse,
                           detail::ratio_cell(row.log_bf), row.prior_probability, row.probability,
                           row.probability_mcse, row.evidence.reliable});
  }
  if (comparison.inclusions.empty()) return {models};
  Sheet terms{.key = "inclusion",
              .title = "Inclusion Bayes factors",
              .columns = {{"term", "Term"},
                          {"prior_probability", "Prior", Style::share},
                          {"probability", "Posterior", Style::share},
                          {"log_bf", "Log BF", Style::three_decimals},
                          {"mcse", "MCSE", Style::three_decimals},
                          {"bf", "BF"}},
              .notes = {"Each weighs all the models with the term against all those without it."}};
  for (const ModelComparison::Inclusion& row : comparison.inclusions) {
    terms.rows.push_back({row.term, row.prior_probability, row.probability, row.log_bf, row.mcse,
                          detail::ratio_cell(row.log_bf)});
  }
  return {models, terms};
}

}  // namespace lindley
