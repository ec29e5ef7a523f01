#pragma once

#include "lindley/detail/report/term_words.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <optional>
#include <utility>
#include <vector>

#include "lindley/detail/design/plan.hpp"
#include "lindley/detail/outcome/response_scale.hpp"
#include "lindley/detail/plot/model_units.hpp"
#include "lindley/detail/report/references.hpp"
#include "lindley/detail/text/positions.hpp"
#include "lindley/detail/wording/findings.hpp"
#include "lindley/detail/wording/phrases.hpp"

namespace lindley::detail {

LINDLEY_INLINE std::string noun_of_levels(const Design& design, const std::string& grouping, bool plural) {
  const auto has_studies = [](const Design& one) { return one.family_use().has_standard_errors; };
  if (lower_case(grouping) == "id" && std::ranges::any_of(design.each_response(), has_studies))
    return (plural ? "levels of " : "level of ") + grouping;
  if (lower_case(grouping) == "study") return plural ? "studies" : "study";
  return plural ? members_noun({.name = grouping}) : member_noun({.name = grouping});
}

LINDLEY_INLINE std::string responses_phrase(const Design& design) {
  return in_a_series(mapped(design.each_response(), plain_response_name));
}

LINDLEY_INLINE std::string response_in_title(const Design& design) {
  return design.response_key().empty() ? "" : " (" + plain_response_name(design) + ")";
}

// The column or expression of a term after the bar; empty if there is none.
inline std::string addition_name(const Design& design, double Observation::*member) {
  for (const AdditionCoding& coding : design.plan().additions) {
    if (coding.addition.member == member) return coding.name;
  }
  return "";
}

LINDLEY_INLINE ParameterWords parameter_gloss(const AnyModel& model, const FamilyParameter& parameter) {
  const AnyFamily& family = model.likelihood().traits();
  const FamilyUse& use = model.design().family_use();
  ParameterWords words = words_of_parameter(family, parameter.name);
  const std::size_t k = find_name(family.main_names, parameter.name);
  if (k < family.main_names.size() && model.likelihood().components().empty()) {
    if (is_nominal(model) && k + 1 < use.categories.size())
      words.event = plain_response_name(model.design()) + " = " + use.categories[k + 1] + " rather than " +
                    use.categories.front();
    if (has_decision_times(model) && k < use.decisions.size())
      words.noun =
          "the rate of the accumulator for " + decision_name(model.design()) + " = " + use.decisions[k];
  }
  if (!words.event.empty())
    words.noun =
        (parameter.link == Link::identity ? "the log odds of " : "the probability of ") + words.event;
  return words;
}

LINDLEY_INLINE std::string parameter_phrase(const AnyModel& model, const FamilyParameter& parameter) {
  const std::string noun = parameter_gloss(model, parameter).noun;
  const std::string whose =
      model.design().response_key().empty() ? "" : " of " + plain_response_name(model.design());
  if (noun.empty()) return "the parameter " + parameter.name + whose;
  return noun + (parameter.name == "mu" && whose.empty() ? "" : " (" + parameter.name + whose + ")");
}

LINDLEY_INLINE std::string family_sentences(const AnyModel& model) {
  const FamilySpec& spec = model.family().spec;
  std::string text = joined(words_of_family(model.family()).account, " ");
  if (!spec.log_density.empty()) add_sentence(text, "Its log density was " + spec.log_density + ".");
  if (!spec.probabilities.empty()) {
    const auto words = [](const auto& category) { return category.second + " for " + category.first; };
    add_sentence(
        text, "The categories' probabilities were " + in_a_series(mapped(spec.probabilities, words)) + ".");
  }
  std::vector<std::string> meanings;
  std::map<Link, std::vector<std::string>> by_link;
  for (const FamilyParameter& parameter : model.likelihood().parameters()) {
    const std::string noun = parameter_gloss(model, parameter).noun;
    if (!noun.empty()) meanings.push_back(parameter.name + (meanings.empty() ? " is " : " ") + noun);
    const auto predictor = model.design().predictor_of(parameter.name);
    if (!predictor || parameter.link == Link::identity || model.likelihood().has_stimulus()) continue;
    const Predictor& own = model.design().predictors()[*predictor];
    if (!own.is_main && !own.shares_main) by_link[parameter.link].push_back(parameter.name);
  }
  if (!meanings.empty()) add_sentence(text, "Here " + in_a_series(std::move(meanings)) + ".");
  for (const auto& [link, names] : by_link)
    add_sentence(text, (names.size() > 1 ? "The formulas of " : "The formula of ") + in_a_series(names) +
                           " had the " + link_name(link) + " link.");
  return text;
}

inline std::string censoring_sentence(const Design& design) {
  const std::map<double, std::string> sides{
      {-1, " on the left"}, {1, " on the right"}, {2, " within an interval"}};
  const std::vector<Observation> rows = observations(design.rows());
  std::vector<std::string> parts;
  for (const auto& [code, side] : sides) {
    const Index count = std::ranges::count(rows, code, &Observation::censoring);
    if (count > 0) parts.push_back(prose_number(count) + side);
  }
  if (parts.empty()) return "No value of " + plain_response_name(design) + " was censored.";
  return "Some values of " + plain_response_name(design) + " were censored (" +
         in_a_series(std::move(parts)) + "), and each of those counted with the probability of its range (" +
         citation(Work::censoring) + ").";
}

inline std::string response_term_sentences(const Design& design) {
  const FamilyUse& use = design.family_use();
  const std::string response = plain_response_name(design);
  const auto name = [&](double Observation::*member) { return addition_name(design, member); };
  std::string text;
  if (use.has_standard_errors) {
    text = "Each " + response + " was an estimate with a known standard error, " +
           name(&Observation::standard_error) +
           (design.is_grouped() || use.keeps_sigma
                ? ", as in a random-effects meta-analysis (" + citation(Work::meta_analysis) + ")."
                : ".");
  }
  if (use.weighted)
    add_sentence(
        text, "Each row's log likelihood was multiplied by its weight, " + name(&Observation::weight) + ".");
  if (use.censored) add_sentence(text, censoring_sentence(design));
  if (use.truncated) {
    std::vector<std::string> bounds;
    if (!name(&Observation::lower).empty()) bounds.push_back("below at " + name(&Observation::lower));
    if (!name(&Observation::upper).empty()) bounds.push_back("above at " + name(&Observation::upper));
    add_sentence(text, "The distribution of " + response + " was truncated " +
                           in_a_series(std::move(bounds)) + " (" + citation(Work::censoring) +
                           "), and the parameters describe it before truncation.");
  }
  if (!use.threshold_groups.empty())
    add_sentence(text, "Each level of " + name(&Observation::threshold_group) + " had cutpoints of its own.");
  if (use.category_specific)
    add_sentence(text, "The terms in cs() had an effect of their own at each cutpoint.");
  return text;
}

inline std::string curve_term_sentences(const Design& design) {
  std::vector<std::string> monotonic, smooths, splines;
  for (const DesignColumn& column : design.columns()) {
    if (column.kind == DesignColumn::Kind::smooth || column.is_penalised())
      append_new(smooths, std::array{column.term});
    for (const TermVariable& part : column.variables) {
      if (part.name.starts_with("mo(")) append_new(monotonic, part.columns);
      if (part.name.starts_with("bs(") || part.name.starts_with("ns("))
        append_new(splines, std::array{part.name});
    }
  }
  std::string text;
  for (const std::string& name : monotonic) {
    add_sentence(text, "The effect of " + name + " was monotonic (" + citation(Work::monotonic_effects) +
                           "): its steps from level to level had one direction but any sizes, and its "
                           "coefficient is the average step.");
  }
  for (const std::string& term : smooths) {
    add_sentence(text, "The term " + term + " was a penalised thin-plate spline (" + citation(Work::smooths) +
                           "), whose smoothness was estimated.");
  }
  for (const std::string& term : splines)
    add_sentence(text, "The term " + term + " was a regression spline with fixed knots.");
  return text;
}

// " within each mare, in the order of visit".
inline std::string sequence_words(const SequenceRule& rule) {
  const auto names = mapped(rule.by, [](const Expression& column) { return to_text(column); });
  return (names.empty() ? "" : " within each " + in_a_series(names)) + ", in the order of " +
         (rule.order ? to_text(*rule.order) : "the rows");
}

inline std::string state_sentences(const Design& design) {
  const State& state = design.options().state;
  const auto clauses = [](const State::Definitions& definitions, const char* verb) {
    return in_a_series(mapped(definitions, [&](const auto& one) { return one.first + verb + one.second; }));
  };
  std::string text = "The model carried states from trial to trial" +
                     sequence_words(design.plan().state->sequences) + ". At first, " +
                     clauses(state.start, " was ") + ". After each trial, " +
                     clauses(state.update, " became ") + ".";
  if (state.skips_missed) add_sentence(text, "A missed trial changed no state.");
  if (!state.feedback.empty())
    add_sentence(text, "In simulations, " + clauses(state.feedback, " was drawn as ") + ".");
  return text;
}

LINDLEY_INLINE std::string latent_sentences(const Design& design) {
  std::string text;
  for (std::size_t v = 0; v < design.latents().size(); ++v) {
    const LatentVariable& latent = design.latents()[v];

    const std::vector<LatentValue> values = design.latent_values(v);
    const Index missing = std::ranges::count_if(values, &LatentValue::is_missing);
    if (missing < std::ssize(values)) {
      add_sentence(text,
                   "The values of " + latent.name +
                       " were measured with known standard errors, and the true ones were parameters (" +
                       citation(Work::measurement_error) + ").");
    }
    if (missing > 0) {
      add_sentence(text, "We took " + prose_count(missing, "missing value") + " of " + latent.name +
                             " to be missing at random, and estimated " + (missing == 1 ? "it" : "them") +
                             " with the parameters (" + citation(Work::missing_data) + ").");
    }
  }
  return text;
}

LINDLEY_INLINE std::string term_sentences(const Design& design) {
  std::string text = response_term_sentences(design);
  add_sentence(text, curve_term_sentences(design));

  if (const std::optional<Autoregression>& series = design.plan().autoregression) {
    add_sentence(text, "The residuals of " + plain_response_name(design) +
                           " followed an autoregressive process of order " + std::to_string(series->order) +
                           sequence_words(series->series) + " (" + citation(Work::autoregression) + ").");
  }
  if (design.has_state()) add_sentence(text, state_sentences(design));
  return text;
}

}  // namespace lindley::detail
