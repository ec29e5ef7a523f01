// Models compared by Bayes factors or by cross-validation, as a question.
#pragma once

#include <algorithm>
#include <utility>

#include "lindley/detail/ask/keys.hpp"
#include "lindley/detail/ask/refits.hpp"
#include "lindley/detail/evidence/comparable.hpp"
#include "lindley/detail/lists/lists.hpp"
#include "lindley/detail/text/text.hpp"
#include "lindley/detail/wording/findings.hpp"
#include "lindley/evidence/compare_loo.hpp"
#include "lindley/evidence/nested.hpp"
#include "lindley/evidence/sensitivity.hpp"
#include "lindley/family/catalogue.hpp"
#include "lindley/model/sample.hpp"
#include "lindley/plot/evidence.hpp"

namespace lindley::detail {

// One name, or one for each response.
inline FamilySpec family_of_names(const std::vector<std::string>& names) {
  if (names.size() == 1) return {.name = names.front()};
  return {.name = joined(names, ", "),
          .parts = mapped(names, [](const std::string& name) { return FamilySpec{.name = name}; })};
}

// A rival is the model with another formula, family or state, with terms dropped, or with some priors
// replaced.
inline AnyModel rival_model(const Inquiry& parent, const JsonValue& changes) {
  changes.allow_keys({"formula", "family", "link", "curve", "state", "rescor", "priors", "drop",
                      "keep_variation", "only_variation", "drop_group", "drop_parameter", "drop_resp"});
  AnyModel model = parent.model();
  Inquiry rival(changes, parent.model(), nullptr, Inquiry::Stage::rehearsal, parent.options());
  const std::vector<Prior> priors =
      rival.has("priors") ? priors_from_json(rival.at("priors")) : std::vector<Prior>();
  const bool other_family = rival.has("family") || rival.has("link") || rival.has("curve");
  if (other_family || rival.has("formula") || rival.has("state") || rival.has("rescor")) {
    // The same numbers would mean something else on another scale, or name terms that are gone.
    if (!rival.has("priors"))
      changes.refuse(
          R"(another formula, family, state or rescor needs its own "priors"; [] takes the defaults)");
    FamilySpec family = rival.has("family") ? family_of_names(rival.texts("family")) : model.family().spec;
    family.link = rival.text("link", family.link);
    family.curve = rival.text("curve", family.curve);
    const Design& design = model.design();
    ModelOptions options{.nonlinear = design.options().nonlinear,
                         .contrasts = design.options().contrasts,
                         .state = design.options().state,
                         .rescor = design.options().rescor};
    if (rival.has("state")) options.state = state_from_json(rival.at("state"));
    if (rival.has("rescor")) options.rescor = rival.flag("rescor");
    model = AnyModel(other_family ? family_from(family) : model.family(),
                     rival.has("formula") ? rival.texts("formula") : design.formulas(), design.data(), priors,
                     options);
  } else if (!priors.empty()) {
    model = with_scenario(model, {.priors = priors});
  }
  const DroppedTerms dropped = read_dropped_terms(rival);
  rival.finish();
  return dropped.terms.empty() ? model : drop_terms(model, dropped.terms, dropped.options);
}

// With each model's formulas, since its name says little of what was dropped.
inline void show_with_formulas(Inquiry& inquiry, std::vector<Sheet> sheets,
                               const std::vector<NamedModel>& models) {
  for (const NamedModel& named : models)
    sheets.front().notes.push_back(formula_note(in_quotes(named.name), named.model));
  for (const Sheet& sheet : sheets) inquiry.show(sheet);
}

inline void say_loo_comparison(Inquiry& inquiry, const LooComparison& comparison) {
  std::vector<std::string> parts;
  for (std::size_t i = 1; i < comparison.rows.size(); ++i) {
    const LooComparison::Row& row = comparison.rows[i];
    parts.push_back(estimate_with_error(-row.elpd_diff, row.se_diff) + " above that of " + row.name);
  }
  inquiry.say("in cross-validation, the ELPD of " + comparison.rows.front().name + " was " +
              in_a_series(std::move(parts)) +
              unless_reliable(std::ranges::all_of(
                  comparison.rows, [](const auto& row) { return row.loo.unreliable.empty(); })));
}

inline void say_model_comparison(Inquiry& inquiry, const ModelComparison& comparison) {
  const auto best = std::ranges::max_element(
      comparison.rows, [](const auto& a, const auto& b) { return a.log_probability < b.log_probability; });
  std::vector<std::string> parts;
  bool reliable = true;
  for (const ModelComparison::Row& row : comparison.rows) {
    reliable = reliable && row.evidence.reliable;
    if (row.name != comparison.reference)
      parts.push_back(bayes_factor_words(row.log_bf, row.log_bf_mcse) + " for " + row.name);
  }
  inquiry.say("the most probable model was " + best->name + " (" +
              (best->probability > 0.999 ? "above 0.999" : rounded_text(best->probability, 3)) +
              "); against " + comparison.reference + ", the Bayes factor was " +
              in_a_series(std::move(parts)) + unless_reliable(reliable));
  inquiry.draw([&] { return plot_bayes_factors(comparison); });
}

inline void check_comparison(const std::vector<NamedModel>& models, const ComparisonOptions& options) {
  require_comparable_evidence(models);
  const std::vector<std::string> names = mapped(models, &NamedModel::name);
  if (!options.reference.empty()) position_of(options.reference, names, "model");
  const std::vector<double>& odds = options.prior_odds;
  if (!odds.empty() && (odds.size() != names.size() || *std::ranges::min_element(odds) <= 0))
    throw Error("prior_odds needs a positive number for each of " + in_a_series(names));
}

inline void answer_compare(Inquiry& inquiry) {
  const std::vector<NamedFit>& rivals = inquiry.options().rivals;
  std::vector<NamedModel> models = models_of(rivals);
  models.insert(models.begin(), {inquiry.text("name", "this model"), inquiry.model()});
  if (const JsonValue* variants = inquiry.find("models")) {
    for (const JsonValue& changes : variants->as_object())
      models.push_back({changes.key, rival_model(inquiry, changes)});
  }
  const bool by_loo = inquiry.flag("loo");
  ComparisonOptions options{.evidence = {.seed = inquiry.seed(), .threads = inquiry.threads()}};
  LooOptions leaving{.threads = inquiry.threads()};
  if (by_loo) {
    leaving = read_loo_options(inquiry);
    units_to_compare(models, leaving);
  } else {
    options = {inquiry.numbers("prior_odds"), inquiry.text("reference"), read_evidence_options(inquiry)};
    check_comparison(models, options);
  }
  const Fit* fit = inquiry.fit_to_work_on();
  if (fit == nullptr) return;

  std::vector<NamedFit> fits{{models.front().name, *fit}};
  append_all(fits, rivals);
  for (Index i = std::ssize(fits); i < std::ssize(models); ++i)
    fits.push_back({models[i].name, sample(models[i].model, refit_settings(*fit, options.evidence, i))});
  if (by_loo) {
    const LooComparison comparison = compare_loo(fits, leaving);
    show_with_formulas(inquiry, sheets_of(comparison), models);
    say_loo_comparison(inquiry, comparison);
  } else {
    const ModelComparison comparison = compare_models(fits, options);
    show_with_formulas(inquiry, sheets_of(comparison), models);
    say_model_comparison(inquiry, comparison);
  }
}

inline QuestionKind compare_question() {
  return {
      .name = "compare",
      .summary = "Compare models by Bayes factors and probabilities, or by cross-validation",
      .keys =
          all_keys({{{"models", KeyForm::json, "JSON", R"(Variants to fit: {"null": {"drop": "x"}})"},
                     {"name", KeyForm::text, "NAME", "Of the first model"},
                     {"prior_odds", KeyForm::numbers, "X", "A weight for each model (equal)"},
                     {"reference", KeyForm::text, "NAME", "Bayes factors are against this model (the best)"},
                     {"loo", KeyForm::flag, "", "Compare by cross-validation instead"}},
                    loo_keys(),
                    precision_keys()}),
      .examples = {"full.fit null.fit --prior-odds 1 4", "normal.fit lognormal.fit --loo --group subject"},
      .answer = answer_compare};
}

}  // namespace lindley::detail
