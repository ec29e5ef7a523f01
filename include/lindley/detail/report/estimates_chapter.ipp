#pragma once

#include "lindley/detail/report/estimates_chapter.hpp"

#include <algorithm>
#include <map>
#include <optional>
#include <string>
#include <utility>

#include "lindley/detail/outcome/response_scale.hpp"
#include "lindley/detail/plot/model_units.hpp"
#include "lindley/detail/report/model_chapters.hpp"
#include "lindley/detail/report/special_sections.hpp"
#include "lindley/detail/report/term_names.hpp"
#include "lindley/detail/report/term_words.hpp"
#include "lindley/detail/text/positions.hpp"
#include "lindley/detail/wording/findings.hpp"
#include "lindley/model/summary.hpp"
#include "lindley/plot/coefficients.hpp"
#include "lindley/plot/estimates.hpp"
#include "lindley/plot/individuals.hpp"
#include "lindley/plot/psychometric.hpp"
#include "lindley/plot/variables.hpp"
#include "lindley/predict/group_effects.hpp"
#include "lindley/predict/marginal_means.hpp"
#include "lindley/predict/psychometric_summary.hpp"
#include "lindley/predict/scales.hpp"

namespace lindley::detail {

LINDLEY_INLINE Figure comparisons_figure(const Comparisons& comparisons) {
  if (comparisons.rows.empty()) throw Error("this formula has no terms to compare");
  return plot_contrasts(comparisons.estimates);
}

// A predictor's own values, where it has no terms or a factor has too many levels to compare.
inline void add_values(Section& section, std::vector<Finding>& findings, const ModelDraws& source,
                       const Reading& reading, const std::vector<std::string>& by,
                       const ReportOptions& options) {
  const bool is_percent = reading.measure == Reading::Measure::percent;
  const bool takes_median = is_percent && is_mean_of_logs(source.model());
  const Outcome outcome =
      !reading.is_response
          ? (reading.is_log_odds ? reading.outcome : Outcome::parameter(reading.outcome.name))
          : (takes_median ? Outcome::median() : Outcome::mean());
  Estimates means = marginal_means(
      source, by, {.outcome = outcome, .level = options.level, .hdi = false, .threads = options.threads});
  const std::string whose =
      source.design().response_key().empty() ? "" : " of " + source.design().response_name();
  std::string subject =
      reading.is_response
          ? means.outcome
          : (reading.noun.empty() ? "the parameter " + reading.outcome.name + whose : reading.noun);
  const std::string title = response_title(source.model());
  if (subject == "the expected " + title || subject == "the median " + title)
    subject.replace(subject.size() - title.size(), title.size(), singular_words(title));
  means.title = capitalised(subject);
  section.contents.emplace_back(means);
  findings.push_back(
      {as_sentence(subject + " " + predicate_of(means, false, stated_unit(means.scale, options.units)))});
}

inline Section effects_section(const ModelDraws& source, int predictor, const ReportOptions& options,
                               std::vector<Finding>& all) {
  const AnyModel& model = source.model();
  const Reading reading = reading_of(model, predictor);
  Section section{.title = "Effects on " + reading.subject};
  add_if_possible(section, "the comparisons", [&] {
    const PredictorEffects effects = effects_of_predictor(source, predictor, options.level, options.threads);
    const std::string unit = predictor_unit(model, predictor);
    std::vector<Finding> findings = findings_of(effects, unit, options.units);
    if (!effects.levels.rows.empty())
      section.contents.insert(section.contents.end(),
                              {effects.levels.estimates, comparisons_figure(effects.levels)});
    if (!effects.interactions.rows.empty()) {
      Sheet sheet = tabulate(effects.interactions.estimates);
      if (!unit.empty()) sheet.title += " in " + named_unit(unit, options.units);
      section.contents.emplace_back(sheet);
    }
    if (!is_psychometric(model)) {
      for (const std::string& name : effects.crowded)
        add_values(section, findings, source, reading, {name}, options);
      const auto is_own = [&](const DesignColumn& column) { return column.predictor == predictor; };
      const std::vector<DesignColumn> columns = filtered(model.design().coefficients(), is_own);
      const bool is_free = !columns.empty() || model.design().predictors()[predictor].has_cutpoints;
      const bool has_smooth =
          std::ranges::count(columns, DesignColumn::Kind::smooth, &DesignColumn::kind) > 0;
      const bool is_of_interest =
          reading.is_response || !reading.noun.empty() || model.design().predictors()[predictor].nonlinear;
      if (findings.empty() && is_free && is_of_interest && !has_smooth &&
          !(reading.is_response && model.design().family_use().has_standard_errors)) {
        add_values(section, findings, source, reading, {}, options);
        section.title.clear();
      }
    }
    for (const Finding& finding : findings) add_sentence(section.finding, finding.sentence);
    append_all(all, findings);
  });
  return section;
}

// A feature that no factor changes is given once.
inline Estimates without_repeats(Estimates estimates) {
  const Estimate first = estimates.rows.front();
  const auto is_same = [&](const Estimate& row) {
    return std::abs(row.estimate - first.estimate) <= 1e-9 * first.sd;
  };
  if (std::ranges::all_of(estimates.rows, is_same))
    estimates.rows = {{.estimate = first.estimate, .interval = first.interval}};
  return estimates;
}

inline Section psychometric_section(const ModelDraws& source, const ReportOptions& options,
                                    std::vector<Finding>& findings) {
  const Design& design = source.design();
  Section section{.title = "The psychometric function"};
  add_if_possible(section, "the curves", [&] {
    if (design.is_grouped()) {
      section.contents.emplace_back(plot_group_curves(source, {.level = options.level}));
      return;
    }
    section.contents.emplace_back(plot_participant_curves(source, {.level = options.level}));
  });
  add_if_possible(section, "the curves' features", [&] {
    const PsychometricSummary summary =
        psychometric_summary(source, {.by = leading_factors(design, design.is_grouped() ? 24 : 2000),
                                      .participants = false,
                                      .level = options.level,
                                      .hdi = false,
                                      .threads = options.threads});
    section.contents.emplace_back(summary);
    const std::string whose =
        design.is_grouped() ? "for the typical " + member_noun(design.groupings()[0]) + ", " : "";
    const std::map<std::string, std::string> nouns{{"threshold", "threshold"},
                                                   {"jnd", "just-noticeable difference"},
                                                   {"lapse", "lapse rate"},
                                                   {"guess", "guess rate"}};
    for (const PsychometricSummary::Feature& feature : summary.features) {
      if (!nouns.contains(feature.name)) continue;
      const Estimates values = without_repeats(feature.population);
      const std::string sentence =
          as_sentence((section.finding.empty() ? whose : "") + "the " + nouns.at(feature.name) + " " +
                      predicate_of(values, false, stated_unit(values.scale, options.units)));
      if (section.finding.empty()) findings.push_back({sentence});
      add_sentence(section.finding, sentence);
    }
  });
  return section;
}

inline std::string estimate_of_variable(const FitSummary& summary, Index position) {
  const VariableSummary& row = summary.variables.rows[position];
  return row.sd == 0 ? "fixed at " + styled_number(row.median) : estimate_text(row.median, row.equal_tailed);
}

// The SDs of each grouping. Where there are few, also the correlations that link two responses.
inline std::string variation_finding(const FitSummary& summary, const ReadableNames& names) {
  constexpr std::size_t most_correlations = 4;
  const AnyModel& model = summary.fit.model();
  const Design& design = model.design();
  const auto response_of = [&](const DesignColumn& effect) {
    return design.predictors()[effect.predictor].response;
  };
  std::string finding;
  std::vector<std::string> links;
  for (Index g = 0; g < std::ssize(design.factors()); ++g) {
    const Grouping& grouping = design.groupings()[g];
    std::vector<std::string> parts;
    for (Index e = 0; e < std::ssize(grouping.effects); ++e) {
      if (grouping.effects[e].is_penalised()) continue;
      parts.push_back(estimate_of_variable(summary, model.variables().groups[g].sd(e)) + " for " +
                      column_phrase(design, grouping.effects[e]));
      for (Index first = 0; first < e; ++first) {
        const std::string name = design.cor_name(g, first, e);
        const std::optional<Index> position = summary.fit.draws().find(name);
        if (position && response_of(grouping.effects[first]) != response_of(grouping.effects[e]))
          links.push_back(
              as_sentence(names.phrase(name) + " was " + estimate_of_variable(summary, *position)));
      }
    }
    if (parts.empty()) continue;
    const std::string lead =
        finding.empty() ? "On the scale of the coefficients, the SD across " : "The SD across ";
    add_sentence(finding, lead + noun_of_levels(design, grouping.name) + " was " +
                              in_a_series(std::move(parts)) + ".");
  }
  if (links.size() <= most_correlations) add_sentence(finding, joined(links, " "));
  return finding;
}

// All that have no formula, but for the cutpoints.
inline std::string scalars_finding(const FitSummary& summary, const ReadableNames& names) {
  const AnyModel& model = summary.fit.model();
  const std::vector<AnyModel> responses = model.each_response();
  std::string finding;
  for (Index s = 0; s < std::ssize(model.priors().scalars); ++s) {
    if (model.priors().scalars[s].is_cutpoint) continue;
    const ModelParameter& parameter = model.priors().parameter_of(s);
    const AnyModel& response = responses[parameter.response];
    std::string subject = names.phrase(parameter.variable);
    if (parameter.use == ModelParameter::Use::family &&
        parameter.meaning == FamilyParameter::Meaning::width &&
        response.likelihood().weighted_gaussian() != Likelihood::Gaussian::no) {
      subject =
          response.design().autoregressive_order() > 0 ? "the SD of the innovations" : "the residual SD";
      if (responses.size() > 1) subject += " of " + response.design().response_name();
    }
    add_sentence(finding, as_sentence(subject + " was " +
                                      estimate_of_variable(summary, model.variables().scalars + s)));
  }
  return finding;
}

inline Section parameters_section(const Fit& fit, double level, int threads) {
  const FitSummary estimates = summary(fit, {.level = level, .robust = true, .threads = threads});
  const std::vector<Sheet> sheets = tabulate(estimates);
  const ReadableNames names(fit.model());
  Section section{.title = "The model's parameters", .finding = variation_finding(estimates, names)};
  add_sentence(section.finding, scalars_finding(estimates, names));
  const auto add_table = [&](const std::string& key, const std::string& title, const std::string& heading) {
    const std::size_t at = first_in(sheets, [&](const Sheet& sheet) { return sheet.key == key; });
    if (at == sheets.size()) return false;
    Sheet sheet = sheets[at];
    sheet.title = title;
    sheet.columns[0].heading = heading;
    sheet.warnings = fit.draws().warnings();
    sheet.notes = {
        "MAD is the median absolute deviation, scaled to match an SD; ESS is the effective sample size."};
    section.contents.emplace_back(sheet);
    return true;
  };
  if (add_table("coefficients", "Regression coefficients", "Term")) {
    add_if_possible(section, "the figure of coefficients",
                    [&] { section.contents.emplace_back(plot_coefficients(fit, {.level = level})); });
  }
  add_table(
      "groups",
      fit.model().design().is_grouped() ? "SDs and correlations of the group effects" : "SDs of the smooths",
      "Parameter");
  const bool has_term_parameters =
      fit.model().priors().parameters.size() > fit.model().likelihood().parameters().size();
  add_table("family_parameters", has_term_parameters ? "Further parameters" : "Parameters of the likelihood",
            "Parameter");
  add_if_possible(section, "the posterior densities",
                  [&] { section.contents.emplace_back(plot_densities(fit, {.level = level})); });
  return section;
}

inline Section individual_section(const ModelDraws& source, const Grouping& grouping, bool with_shrinkage,
                                  double level) {
  Section section{.title = "Each " + grouping.name + response_in_title(source.design())};
  if (!has_total_effects(source.model(), grouping.name)) {
    add_if_possible(section, "the individual deviations", [&] {
      section.contents.emplace_back(
          plot_means(group_effects(source, {.grouping = grouping.name, .level = level, .hdi = false})));
    });
    return section;
  }
  add_if_possible(section, "the individual effects", [&] {
    section.contents.emplace_back(plot_individual_effects(source, {.grouping = grouping.name}, level));
  });
  if (with_shrinkage) {
    add_if_possible(section, "the shrinkage", [&] {
      section.contents.emplace_back(plot_shrinkage(source, {.grouping = grouping.name}));
    });
  }
  return section;
}

inline std::string estimates_method(const Design& design, double level, bool compares) {
  std::string text = "We report posterior medians with equal-tailed " + interval_words(level, false) +
                     "s (CIs), in square brackets.";
  if (!compares) return text;
  return text +
         " Effects are comparisons of marginal means, with equal weights for the levels of other factors" +
         (!design.is_grouped() ? " and other covariates at their means."
                               : ", other covariates at their means, and group effects of zero.");
}

inline void add_estimates_of_response(EstimatesChapter& result, const ModelDraws& source,
                                      const ReportOptions& options) {
  std::vector<Section>& sections = result.chapter.sections;
  std::vector<Finding> thresholds;
  if (is_psychometric(source.model())) sections.push_back(psychometric_section(source, options, thresholds));
  append_all(sections, leading_sections(source, options, result.findings));
  for (int p = 0; p < std::ssize(source.design().predictors()); ++p) {
    if (source.design().predictors()[p].threshold == 0)
      sections.push_back(effects_section(source, p, options, result.findings));
  }
  append_all(sections, process_sections(source, options));
  append_all(result.findings, thresholds);
}

LINDLEY_INLINE EstimatesChapter estimates_chapter(const Fit& fit, const ReportOptions& options) {
  const Design& design = fit.model().design();
  const std::vector<ModelDraws> responses = draws_of_each_response(fit);
  EstimatesChapter result;
  std::vector<Section>& sections = result.chapter.sections;
  for (const ModelDraws& source : responses) add_estimates_of_response(result, source, options);
  std::erase_if(sections, [](const Section& section) { return section.contents.empty(); });
  sections.push_back(parameters_section(fit, options.level, options.threads));
  const bool has_terms = std::ranges::any_of(design.coefficients(), [](const DesignColumn& column) {
    return !column.variables.empty() && column.kind != DesignColumn::Kind::smooth;
  });
  sections.front().method = estimates_method(design, options.level, has_terms);
  if (std::ranges::any_of(fit.model().each_response(), is_psychometric)) {
    add_sentence(sections.front().method,
                 "The just-noticeable difference is half the distance between the stimuli at which the "
                 "curve, without lapses and guesses, is at 25% and 75%.");
  }
  for (const ModelDraws& source : responses) {
    // A forest plot has shown the shrinkage of studies.
    bool with_shrinkage = !source.design().family_use().has_standard_errors;
    for (const Grouping& grouping : source.design().factors()) {
      if (!std::ranges::all_of(grouping.effects, &DesignColumn::is_penalised))
        sections.push_back(
            individual_section(source, grouping, std::exchange(with_shrinkage, false), options.level));
    }
  }
  return result;
}

}  // namespace lindley::detail
