#pragma once

#include "lindley/detail/report/method_words.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <set>
#include <span>
#include <utility>
#include <vector>

#include "lindley/detail/outcome/psychometric_form.hpp"
#include "lindley/detail/outcome/response_scale.hpp"
#include "lindley/detail/predict/effects_by_factor.hpp"
#include "lindley/detail/report/references.hpp"
#include "lindley/detail/report/term_names.hpp"
#include "lindley/detail/report/term_words.hpp"
#include "lindley/detail/text/positions.hpp"
#include "lindley/detail/wording/findings.hpp"
#include "lindley/detail/wording/phrases.hpp"

namespace lindley::detail {

inline constexpr std::size_t most_named_in_words = 6;

LINDLEY_INLINE std::string sample_phrase(const Design& design) {
  const std::string phrase = design.rows().has_trials()
                                 ? prose_count(std::lround(design.trials_of(design.data()).sum()), "trial")
                                 : prose_count(design.rows().size, "observation");
  std::vector<std::string> groups;
  for (const Grouping& grouping : design.factors()) {
    const Index count = std::ssize(grouping.levels);
    groups.push_back(prose_number(count) + " " + noun_of_levels(design, grouping.name, count != 1));
  }
  return groups.empty() ? phrase : phrase + " from " + in_a_series(groups);
}

inline bool has_contrasts(const Design& design, const DataVariable& factor) {
  const auto is_contrast = [&](const TermVariable& part) {
    return has_name(part.columns, factor.name) && part.coding != TermVariable::Coding::indicator;
  };
  const auto has_one = [&](const DesignColumn& column) {
    return column.kind != DesignColumn::Kind::smooth && std::ranges::any_of(column.variables, is_contrast);
  };
  return std::ranges::any_of(design.columns(), has_one);
}

// A factor may serve only to tell cutpoints or SDs apart.
inline bool enters_a_term(const Design& design, const DataVariable& factor) {
  return std::ranges::any_of(design.columns(), [&](const DesignColumn& column) {
    return std::ranges::any_of(column.variables,
                               [&](const TermVariable& part) { return has_name(part.columns, factor.name); });
  });
}

LINDLEY_INLINE std::string coding_phrase(const Design& design, const DataVariable& factor) {
  if (!enters_a_term(design, factor)) return "";
  const auto is_its_step = [&](const MonotonicEffect& effect) {
    return std::ranges::any_of(design.coefficients()[effect.coefficient].variables,
                               [&](const TermVariable& part) {
                                 return part.name.starts_with("mo(") && has_name(part.columns, factor.name);
                               });
  };
  if (std::ranges::any_of(design.monotonic_effects(), is_its_step))
    return "a monotonic effect, in this order";
  if (!has_contrasts(design, factor) || factor.levels.size() < 2) return "a coefficient for each level";
  const ContrastCoding coding = coding_of_factor(design, factor);
  if (coding.name == "treatment")
    return "treatment contrasts, with " + factor.levels.front() + " as the reference level";
  const std::map<std::string, std::string> names{{"", "custom"},
                                                 {"sum", "sum-to-zero"},
                                                 {"helmert", "Helmert"},
                                                 {"successive", "successive-difference"},
                                                 {"polynomial", "orthogonal polynomial"},
                                                 {"equal_prior", "orthonormal"}};
  std::string scheme = (names.contains(coding.name) ? names.at(coding.name) : coding.name) + " contrasts";
  if (factor.levels.size() > most_named_in_words) return scheme;
  const Matrix codes = contrast_matrix(coding, factor.levels).values;
  std::vector<std::string> parts;
  for (Index level = 0; level < codes.rows(); ++level) {
    std::vector<std::string> row;
    for (const double code : codes.row(level))
      row.push_back(styled_number(std::abs(code) < 1e-12 ? 0 : code));
    parts.push_back(factor.levels[level] + " as " +
                    (row.size() > 1 ? "(" + joined(row, ", ") + ")" : row[0]));
  }
  return scheme + ", which coded " + in_a_series(std::move(parts));
}

LINDLEY_INLINE std::string coding_sentences(const Design& design) {
  std::string text;
  for (const DataVariable& variable : design.variables()) {
    if (variable.role != DataVariable::Role::factor || !enters_a_term(design, variable)) continue;
    const std::string levels = variable.levels.size() <= most_named_in_words
                                   ? in_a_series(variable.levels)
                                   : prose_count(std::ssize(variable.levels), "level");
    add_sentence(text, "The factor " + variable.name + " (" + levels + ") had " +
                           coding_phrase(design, variable) + ".");
  }
  return text;
}

// "the intercept and the effects of a and b". Neighbours that start alike share their start.
inline std::string series_of_phrases(const std::vector<std::string>& phrases) {
  const std::vector<std::pair<std::string, std::string>> starts{
      {"the effect of ", "the effects of "},
      {"the SD of the effect of ", "the SDs of the effects of "},
      {"the SDs across ", "the SDs across "},
      {"the correlations across ", "the correlations across "}};
  std::vector<std::string> parts;
  for (std::size_t i = 0; i < phrases.size();) {
    const std::size_t kind =
        first_in(starts, [&](const auto& start) { return phrases[i].starts_with(start.first); });
    std::vector<std::string> ends;
    while (kind < starts.size() && i + ends.size() < phrases.size() &&
           phrases[i + ends.size()].starts_with(starts[kind].first))
      ends.push_back(phrases[i + ends.size()].substr(starts[kind].first.size()));
    parts.push_back(ends.size() > 1 ? starts[kind].second + in_a_series(ends) : phrases[i]);
    i += std::max<std::size_t>(ends.size(), 1);
  }
  return in_a_series(std::move(parts));
}

// What varies, and with which correlations.
inline std::pair<std::string, std::string> variation_of(const Design& design, const Grouping& grouping) {
  std::vector<std::string> phrases;
  for (const DesignColumn& effect : grouping.effects) {
    DesignColumn term = effect;  // its name without the suffixes of its levels
    term.name = !effect.variables.empty() ? "" : (effect.alias.empty() ? effect.name : effect.alias);
    for (const TermVariable& part : effect.variables) term.name += (term.name.empty() ? "" : ":") + part.name;
    const std::string phrase =
        effect.is_penalised() ? "the curve " + effect.term : column_phrase(design, term);
    if (!has_name(phrases, phrase)) phrases.push_back(phrase);
  }
  const std::string what = series_of_phrases(phrases);

  std::string how = grouping.is_student ? ", by a Student t distribution" : "";
  if (std::ranges::any_of(grouping.effects, is_for_some_levels))
    how += ", with SDs of their own in each group";
  if (grouping.effects.size() == 1 || (phrases.size() == 1 && !how.empty())) return {what, how};
  if (grouping.blocks.size() == grouping.effects.size()) return {what, how + ", without correlations"};
  return {what, how + (grouping.blocks.size() == 1 ? ", with correlations among them"
                                                   : ", with correlations as the formulas state")};
}

inline std::string variation_sentences(const Design& design) {
  std::string text;
  std::vector<std::string> across;
  const std::span<const Grouping> groupings = design.factors();
  for (std::size_t g = 0; g < groupings.size(); ++g) {
    across.push_back(noun_of_levels(design, groupings[g].name));
    const auto variation = variation_of(design, groupings[g]);
    if (g + 1 < groupings.size() && variation == variation_of(design, groupings[g + 1])) continue;
    add_sentence(text, as_sentence(variation.first + " varied across " +
                                   in_a_series(std::exchange(across, {})) + variation.second));
  }
  return text;
}

inline std::string curve_parameters_sentence(const AnyModel& model, const PsychometricForm& form) {
  const auto name = [&](std::size_t place) { return model.design().predictors()[form.inputs[place]].name; };
  std::vector<std::string> parts{
      name(0) +
          (form.function.has_log_stimulus() ? " is the logarithm of the threshold" : " is the threshold"),
      name(1) + " the logarithm of the curve's steepness"};
  if (form.function.models_lapse()) parts.push_back(name(2) + " the log-odds of a lapse");
  return "Here " + in_a_series(std::move(parts)) + ".";
}

LINDLEY_INLINE std::string family_words(const FamilySpec& spec) {
  if (!spec.parts.empty()) {
    std::vector<std::string> titles;
    for (const FamilySpec& part : spec.parts)
      append_new(titles, std::array{words_of_family_name(part.name).title});
    return in_a_series(titles) + (titles.size() > 1 ? " families" : " family");
  }
  std::string words = words_of_family_name(spec.name).title + " family";
  if (spec.curve.empty()) return words;
  const auto constant = [&](const char* name) {
    return spec.constants.contains(name) ? spec.constants.at(name) : -1;
  };
  const bool is_a_name = spec.curve == WeibullCurve::name || spec.curve == "gumbel";
  std::vector<std::string> parts{(constant("falling") > 0 ? "a falling " : "a ") +
                                 (is_a_name ? capitalised(spec.curve) : spec.curve) + " curve"};
  if (constant("alternatives") > 0) parts.push_back(exact_text(constant("alternatives")) + " alternatives");
  if (constant("model_guess") > 0) parts.emplace_back("an estimated guess rate");
  for (const char* rate : {"guess", "lapse"}) {
    if (constant(rate) >= 0)
      parts.push_back("a " + std::string(rate) + " rate of " + exact_text(constant(rate)));
  }
  return words + " (with " + in_a_series(std::move(parts)) + ")";
}

// "rt with a likelihood of the gamma family and the log link".
inline std::string likelihood_words(const AnyModel& model) {
  const FamilySpec& spec = model.family().spec;
  std::string text = plain_response_name(model.design()) + " with a likelihood of the " + family_words(spec);
  if (spec.bounds.size() == 2)
    text += " on a scale from " + styled_number(spec.bounds[0]) + " to " + styled_number(spec.bounds[1]);
  const Likelihood& likelihood = model.likelihood();
  const Link link = likelihood.parameters()[0].link;
  const std::string link_words = spec.link.empty() && link != Link::identity ? link_name(link) : spec.link;

  if (!link_words.empty() && !is_mixture(model) && !likelihood.has_stimulus())
    text += " and the " + link_words + " link";
  return text;
}

LINDLEY_INLINE std::string structure_sentences(const AnyModel& model) {
  const Design& design = model.design();
  const std::vector<AnyModel> responses = model.each_response();
  std::string text = "We fitted a Bayesian " + std::string(design.is_grouped() ? "hierarchical " : "") +
                     "model of " + joined(mapped(responses, likelihood_words), ", and of ") +
                     ". In the notation of brms, its " +
                     (design.formulas().size() > 1 ? "formulas were " : "formula was ") +
                     joined(design.formulas(), "; ") + ".";
  std::vector<std::string> meanings;
  for (const AnyModel& response : responses) {
    if (const auto form = psychometric_form(response))
      meanings.push_back(curve_parameters_sentence(response, *form));
    append_new(meanings, std::array{family_sentences(response), term_sentences(response.design())});
  }
  for (const std::string& sentences : meanings) add_sentence(text, sentences);
  add_sentence(text, latent_sentences(design));
  add_sentence(text, variation_sentences(design));
  if (responses.size() > 1) {
    add_sentence(text, model.has_rescor() ? "The responses' residuals could correlate."
                                          : "Given all that predicted them, the responses were independent.");
  }
  return text;
}

// Rows of the prior table that a sentence can name at once: "the SDs of alpha across participants".
inline std::string kind_of_prior(const Design& design, const Prior& prior) {
  const PriorTarget& target = prior.target;
  const std::string parameter = target.dpar + target.nlpar,
                    whose = target.resp.empty() ? "" : " of " + target.resp;
  const std::string of = (parameter.empty() ? "" : " of " + parameter) + whose;
  const std::map<std::string, std::string> of_terms{{"sds", "the SDs of the smooths' wiggles"},
                                                    {"simo", "the shares of the monotonic steps"},
                                                    {"ar", "the autoregressive coefficients"},
                                                    {"df", "the degrees of freedom of the group effects"},
                                                    {"meanme", "the mean of a covariate's true values"},
                                                    {"sdme", "the SD of a covariate's true values"},
                                                    {"rescor", "the residual correlations"}};
  if (of_terms.contains(target.class_name)) return of_terms.at(target.class_name) + of;
  if (target.class_name == "cor") return "the correlations across " + noun_of_levels(design, target.group);
  if (target.class_name == "sd") return "the SDs" + of + " across " + noun_of_levels(design, target.group);
  if (target.class_name == "cutpoints") return "the cutpoints" + whose;
  if (target.class_name == "Intercept" || (target.class_name == "b" && target.coef == "Intercept"))
    return "the intercept" + of;
  return target.class_name == "b" ? "the coefficients" + of : target.class_name + whose;
}

inline std::string prior_words(const PriorTable::Row& row) {
  std::string text = row.text;
  if (row.prior.lb) text += " from " + styled_number(*row.prior.lb);
  if (row.prior.ub) text += " up to " + styled_number(*row.prior.ub);
  return text;
}

// Each distinct prior with what it is for. A kind with many different priors gets only their family.
inline std::vector<std::pair<std::string, std::vector<std::string>>> priors_by_text(const AnyModel& model,
                                                                                    const PriorTable& table) {
  constexpr std::size_t most_distinct = 3;
  std::map<std::string, std::set<std::string>> texts, families;
  // Cutpoints take the class Intercept too.
  const auto kind_of = [&](const PriorTable::Row& row) {
    Prior prior = row.prior;
    const auto is_cutpoint = [&](const ModelParameter& one) {
      return one.role == FamilyParameter::Role::cutpoint && row.parameter.starts_with(one.variable);
    };
    if (std::ranges::any_of(model.priors().parameters, is_cutpoint)) prior.target.class_name = "cutpoints";
    return kind_of_prior(model.design(), prior);
  };
  for (const PriorTable::Row& row : table.rows) {
    texts[kind_of(row)].insert(prior_words(row));
    families[kind_of(row)].insert(row.prior.distribution.name());
  }
  const ReadableNames names(model);
  std::vector<std::pair<std::string, std::vector<std::string>>> groups;
  for (const PriorTable::Row& row : table.rows) {
    std::string kind = kind_of(row), text = prior_words(row);
    const Index rows = std::ranges::count_if(
        table.rows, [&](const PriorTable::Row& other) { return kind_of(other) == kind; });
    const bool is_single = row.prior.target.class_name == "b" || row.prior.target.class_name == "sd";
    if (texts[kind].size() > most_distinct ||
        (texts[kind].size() > 1 && (rows > Index{most_named_in_words} || !is_single))) {
      text = in_a_series({families[kind].begin(), families[kind].end()}) +
             " distributions, as listed in the table of priors,";
    } else if (is_single && (texts[kind].size() > 1 || rows == 1)) {
      kind = names.phrase(row.parameter);
    }
    const std::size_t at = first_in(groups, [&](const auto& group) { return group.first == text; });
    if (at == groups.size()) groups.push_back({text, {}});
    if (!has_name(groups[at].second, kind)) groups[at].second.push_back(kind);
  }
  return groups;
}

LINDLEY_INLINE std::string priors_sentences(const AnyModel& model, const PriorTable& table) {
  std::vector<std::string> clauses, sources;
  for (const auto& [text, kinds] : priors_by_text(model, table))
    clauses.push_back(text + " for " + series_of_phrases(kinds));
  if (clauses.size() > 1) clauses.back().insert(0, "and ");
  std::string text = "The priors were " + joined(clauses, "; ") + ".";
  const auto any_row = [&](const auto& test) { return std::ranges::any_of(table.rows, test); };
  const auto is_default = [](const PriorTable::Row& row) { return row.prior.is_default; };
  if (any_row(is_default)) {
    add_sentence(text, std::string(std::ranges::all_of(table.rows, is_default)
                                       ? "These were"
                                       : "Those that the table of priors marks as default were") +
                           " lindley's defaults, which follow the scale of the data.");
  }
  for (const PriorTable::Row& row : table.rows) {
    if (!row.prior.is_default && has_own_source(row.prior) && !has_name(sources, row.prior.source))
      sources.push_back(row.prior.source);
  }
  if (!sources.empty())
    add_sentence(text, "Priors came from " + in_a_series(sources) + " where the table of priors says so.");
  if (any_row([](const PriorTable::Row& row) {
        return (row.prior.target.class_name == "sd" || row.prior.target.class_name == "sds") &&
               !row.prior.on_variance;
      }))
    add_sentence(text, "The priors of SDs were restricted to positive values.");
  if (any_row([](const PriorTable::Row& row) {
        return row.prior.target.class_name == "cor" || row.prior.target.class_name == "rescor";
      }))
    add_sentence(text, "The LKJ distribution is a prior for a whole correlation matrix (" +
                           citation(Work::lkj) + ").");
  if (!model.priors().ordered_intercepts.empty())
    add_sentence(text, "The intercepts of components that could swap were kept in increasing order.");
  if (!model.priors().centrings.empty())
    add_sentence(text, "An intercept's prior applied at the means of its predictors.");
  if (std::ranges::any_of(model.priors().groups,
                          [](const Priors::Group& group) { return !group.centrings.empty(); }))
    add_sentence(text,
                 "Beside a varying slope of a covariate far from zero, the priors of the intercept's SD and "
                 "correlations applied at that covariate's mean.");
  return text;
}

}  // namespace lindley::detail
