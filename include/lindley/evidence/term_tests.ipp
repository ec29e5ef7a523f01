#pragma once

#include "lindley/evidence/term_tests.hpp"

#include <algorithm>
#include <map>
#include <numbers>

#include "lindley/detail/design/design_terms.hpp"
#include "lindley/detail/evidence/standardised_evidence.hpp"
#include "lindley/detail/lists/lists.hpp"
#include "lindley/detail/system/threads.hpp"
#include "lindley/evidence/bayes_factor.hpp"
#include "lindley/evidence/marginal_likelihood.hpp"
#include "lindley/evidence/savage_dickey.hpp"

namespace lindley {

namespace detail {

using TermSubset = std::vector<bool>;  // whether a model has each term

inline std::vector<DesignTerm> terms_to_test(const Design& design) {
  std::vector<DesignTerm> terms = design_terms(design, design.coefficients());
  std::erase_if(terms, [](const DesignTerm& term) { return term.first.variables.empty(); });
  if (terms.empty()) throw Error("the model has no term to test");
  return terms;
}

inline bool has_all_margins(const std::vector<DesignTerm>& terms, const TermSubset& model, std::size_t term) {
  for (std::size_t t = 0; t < terms.size(); ++t) {
    if (!model[t] && terms[term].contains(terms[t])) return false;
  }
  return true;
}

// A formula's terms come in the order of their degree, so each one's margins are settled before it.
inline std::vector<TermSubset> models_with_margins(const std::vector<DesignTerm>& terms) {
  constexpr Index most_models = 1024;
  std::vector<TermSubset> models{TermSubset(terms.size())};
  for (std::size_t t = 0; t < terms.size(); ++t) {
    for (std::size_t m = 0, known = models.size(); m < known; ++m) {
      if (has_all_margins(terms, models[m], t)) models.emplace_back(TermSubset(models[m]))[t] = true;
    }
    if (std::ssize(models) > most_models)
      throw Error("inclusion Bayes factors for these terms would take over " + counted(most_models, "model"));
  }
  return models;
}

inline TermSubset all_terms_but(std::size_t count, std::size_t term) {
  TermSubset model(count, true);
  if (term < count) model[term] = false;
  return model;
}

// Those whose evidence the table needs, each once, with the whole model first.
inline std::vector<TermSubset> models_of_table(const std::vector<DesignTerm>& terms, bool inclusion) {
  std::vector<TermSubset> models{TermSubset(terms.size(), true)};
  for (std::size_t t = 0; t < terms.size(); ++t) models.push_back(all_terms_but(terms.size(), t));
  if (inclusion) append_new(models, models_with_margins(terms));
  return models;
}

inline TermTests::Inclusion inclusion_of(const std::vector<DesignTerm>& terms, std::size_t term,
                                         const std::map<TermSubset, Evidence>& evidences) {
  std::vector<LogEstimate> with, without, matched_with, matched_without;
  for (TermSubset model : models_with_margins(terms)) {
    const auto estimate = [&] { return LogEstimate{evidences.at(model).log_ml, evidences.at(model).mcse}; };
    (model[term] ? with : without).push_back(estimate());
    if (model[term] || !has_all_margins(terms, model, term)) continue;
    matched_without.push_back(estimate());
    model[term] = true;
    matched_with.push_back(estimate());
  }
  const LogEstimate odds = log_ratio_of_sums(with, without),
                    matched = log_ratio_of_sums(matched_with, matched_without);
  const double prior = static_cast<double>(with.size()) / static_cast<double>(with.size() + without.size());
  return {prior, inv_logit(odds.value), odds.value - logit(prior), odds.mcse, matched.value, matched.mcse};
}

inline TermTests table_of_terms(const Design& design, const std::vector<TermSubset>& models,
                                const std::vector<Evidence>& found, bool inclusion) {
  const std::vector<DesignTerm> terms = terms_to_test(design);
  std::map<TermSubset, Evidence> evidences;
  TermTests tests;
  for (std::size_t m = 0; m < models.size(); ++m) {
    evidences[models[m]] = found[m];
    merge_warnings(tests.warnings, found[m].warnings);
  }
  for (std::size_t t = 0; t < terms.size(); ++t) {
    const BayesFactor factor = bayes_factor(found.front(), evidences.at(all_terms_but(terms.size(), t)));
    tests.rows.push_back(
        {terms[t].name, words_for_null(design, {terms[t]}), factor.log_bf, factor.mcse, factor.reliable});
    if (inclusion) tests.rows.back().inclusion = inclusion_of(terms, t, evidences);
  }
  return tests;
}

LINDLEY_INLINE void check_term_tests(const AnyModel& model, const std::optional<StandardisedPriors>& priors,
                                     const TermTestOptions& options) {
  require_valid({.target_mcse = options.target_mcse, .threads = options.threads});
  const std::vector<DesignTerm> terms = terms_to_test(model.design());
  if (options.inclusion) models_with_margins(terms);
  if (!priors) {
    for (const DesignTerm& term : terms) require_testable(model.design(), term);
    if (std::ranges::any_of(terms, &DesignTerm::is_smooth)) {
      null_with_smooths(model, terms);
    } else {
      null_of_terms(model, terms);
    }
    return;
  }
  for (const double scale : {priors->fixed, priors->random, priors->covariates}) {
    if (!(scale >= 1e-3 && scale <= 1e3))
      throw Error("a standardised prior's scale must be from 0.001 to 1000, not " + rounded_text(scale));
  }
  standardised_design(model);
}

inline Sheet inclusion_sheet(const TermTests& tests) {
  Sheet sheet{.key = "inclusion",
              .title = "Inclusion Bayes factors",
              .columns = {{"term", "Term"},
                          {"prior_probability", "Prior", Style::share},
                          {"probability", "Posterior", Style::share},
                          {"bf", "BF inclusion"},
                          {"log_bf", "Log BF", Style::three_decimals},
                          {"mcse", "MCSE", Style::three_decimals},
                          {"bf_matched", "BF, matched models"},
                          {"log_bf_matched", "Log BF", Style::three_decimals},
                          {"matched_mcse", "MCSE", Style::three_decimals}},
              .notes = {"Each weighs all the models with the term against all those without it, or only "
                        "matched models, which "
                        "differ in that term alone. A model has an interaction only with all its lower-order "
                        "terms, and all are equally probable."}};
  for (const TermTests::Row& row : tests.rows) {
    const TermTests::Inclusion& own = row.inclusion.value();
    sheet.rows.push_back({row.term, own.prior_probability, own.probability, ratio_cell(own.log_bf),
                          own.log_bf, own.mcse, ratio_cell(own.log_bf_matched), own.log_bf_matched,
                          own.matched_mcse});
  }
  return sheet;
}

}  // namespace detail

LINDLEY_INLINE TermTests term_tests(const Fit& fit, const TermTestOptions& options) {
  const AnyModel& model = fit.model();
  detail::check_term_tests(model, std::nullopt, options);
  const std::vector<detail::DesignTerm> terms = detail::terms_to_test(model.design());
  const std::vector<detail::TermSubset> models = detail::models_of_table(terms, options.inclusion);
  // Each evidence is relative to that of the whole model.
  std::vector<Evidence> evidences{{0, 0, true}};
  for (const detail::TermSubset& nested : std::span(models).subspan(1)) {
    std::vector<detail::DesignTerm> zero;
    for (std::size_t t = 0; t < terms.size(); ++t) {
      if (!nested[t]) zero.push_back(terms[t]);
    }
    SavageDickeyOptions testing{.seed = detail::seed_for_part(options.seed, std::ssize(evidences)),
                                .threads = options.threads};
    if (options.target_mcse > 0) testing.target_mcse = options.target_mcse;
    const SavageDickey test =
        std::ranges::any_of(zero, &detail::DesignTerm::is_smooth)
            ? detail::savage_dickey(fit, detail::null_with_smooths(model, zero), testing)
            : detail::savage_dickey(fit, detail::null_of_terms(model, zero), testing);
    evidences.push_back(
        {.log_ml = test.log_bf01, .mcse = test.mcse, .reliable = test.reliable, .warnings = test.warnings});
  }
  TermTests tests = detail::table_of_terms(model.design(), models, evidences, options.inclusion);
  for (const detail::DesignTerm& term : terms) {
    // The same column may come once for each category or threshold.
    const auto is_like_first = [&](Index c) {
      const DesignColumn& column = model.design().coefficients()[c];
      return column.alias.empty() ? column.name == term.first.name : column.alias == term.first.alias;
    };
    if (std::ranges::all_of(term.columns, is_like_first) || term.first.variables.size() > 1 ||
        term.first.variables[0].coding != TermVariable::Coding::contrast)
      continue;
    tests.notes.push_back(
        "The priors of " + term.name +
        " single out its reference level; the contrasts \"equal_prior\" treat all levels alike.");
  }
  return tests;
}

LINDLEY_INLINE TermTests term_tests(const AnyModel& model, const StandardisedPriors& priors,
                                    const TermTestOptions& options) {
  detail::check_term_tests(model, priors, options);
  const detail::StandardisedDesign design = detail::standardised_design(model);
  const detail::StandardisedProducts products(design, priors);
  const std::vector<detail::TermSubset> models =
      detail::models_of_table(detail::terms_to_test(model.design()), options.inclusion);
  const double target = (options.target_mcse > 0 ? options.target_mcse : 0.02) / std::numbers::sqrt2;
  std::vector<Evidence> evidences(models.size());
  detail::parallel_for(std::ssize(models), options.threads, [&](Index m, int /*member*/) {
    evidences[m] = detail::standardised_evidence({products, models[m]}, target, Rng(options.seed).stream(m));
  });
  TermTests tests = detail::table_of_terms(model.design(), models, evidences, options.inclusion);
  tests.standardised = priors;
  const bool has_covariate =
      std::ranges::any_of(design.terms, [](const auto& term) { return term.has_covariate; });
  tests.notes.push_back(
      "Under Cauchy priors on standardised effects, as in the BayesFactor package and JASP, with a scale "
      "of " +
      detail::rounded_text(priors.fixed, 3) + " for factors" +
      (has_covariate
           ? ", " + detail::rounded_text(priors.covariates, 3) + " for covariates, whose origin is their mean"
           : "") +
      (design.groups.empty() ? ""
                             : ", and " + detail::rounded_text(priors.random, 3) +
                                   " for group effects, which are uncorrelated") +
      ".");
  return tests;
}

LINDLEY_INLINE const TermTests::Row& TermTests::operator[](std::string_view term) const {
  return rows[detail::position_of(term, detail::mapped(rows, &Row::term), "term")];
}

LINDLEY_INLINE std::vector<Sheet> tabulate(const TermTests& tests) {
  Sheet sheet{.key = "terms",
              .title = "Bayes factors for each term",
              .columns = {{"term", "Term"},
                          {"bf10", "BF10, for it"},
                          {"bf01", "BF01, against it"},
                          {"log_bf10", "Log BF10", Style::three_decimals},
                          {"mcse", "MCSE", Style::three_decimals},
                          {"reliable", "Reliable"}},
              .notes = tests.notes,
              .warnings = tests.warnings,
              .hidden_keys = {"null"}};
  for (const TermTests::Row& row : tests.rows) {
    sheet.rows.push_back({row.term, detail::ratio_cell(row.log_bf10), detail::ratio_cell(-row.log_bf10),
                          row.log_bf10, row.mcse, row.reliable, row.null_model});
    sheet.notes.push_back("The null for " + row.term + " is " + row.null_model + ".");
  }
  if (tests.rows.empty() || !tests.rows.front().inclusion) return {sheet};
  return {sheet, detail::inclusion_sheet(tests)};
}

}  // namespace lindley
