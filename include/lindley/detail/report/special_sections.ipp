#pragma once

#include "lindley/detail/report/special_sections.hpp"

#include <algorithm>
#include <string>
#include <utility>

#include "lindley/detail/formats/paper_table.hpp"
#include "lindley/detail/outcome/response_scale.hpp"
#include "lindley/detail/plot/model_units.hpp"
#include "lindley/detail/report/term_words.hpp"
#include "lindley/detail/wording/findings.hpp"
#include "lindley/plot/estimates.hpp"
#include "lindley/plot/forest.hpp"
#include "lindley/plot/smooths.hpp"
#include "lindley/plot/states.hpp"
#include "lindley/predict/marginal_means.hpp"

namespace lindley::detail {

inline Section studies_section(const ModelDraws& source, const ReportOptions& options) {
  Section section{.title = "The studies" + response_in_title(source.design())};
  add_if_possible(section, "the forest plot", [&] {
    const StudyEffects effects = study_effects(source, {.level = options.level, .threads = options.threads});
    section.contents = {plot_forest(effects), effects};
    section.finding = as_sentence(finding_of(effects));
  });
  return section;
}

inline std::string extremes_of_curve(const Estimates& curve) {
  const auto words = [&](const Estimate& row) {
    std::string text =
        estimate_text(row.estimate, row.interval) + " near " + curve.factors.front() + " = " +
        with_minus_sign(rounded_text(parse_number(row.labels.front()).value_or(not_a_number), 3));
    for (std::size_t f = 1; f < curve.factors.size(); ++f)
      text += " for " + setting_words(curve.factors[f], row.labels[f]);
    return text;
  };
  const auto [least, greatest] = std::ranges::minmax_element(curve.rows, {}, &Estimate::estimate);
  return as_sentence("along its curve, " + curve.outcome + " ranged from " + words(*least) + " to " +
                     words(*greatest));
}

inline Section smooths_section(const ModelDraws& source, const ReportOptions& options) {
  Section section{.title = "Curves" + response_in_title(source.design())};
  add_if_possible(section, "the smooths", [&] {
    for (const Estimates& curve : smooth_curves(source, options.level)) {
      section.contents.emplace_back(covariate_figure(curve));
      add_sentence(section.finding, extremes_of_curve(curve));
    }
  });
  return section;
}

// Odds against one category don't tell whether another grows more or less likely.
inline Section categories_section(const ModelDraws& source, const ReportOptions& options) {
  Section section{.title = "The probability of each " + plain_response_name(source.design())};
  add_if_possible(section, "the categories' probabilities", [&] {
    const Estimates means = marginal_means(source, leading_factors(source.design(), 12),
                                           {.outcome = Outcome::probabilities(),
                                            .level = options.level,
                                            .hdi = false,
                                            .threads = options.threads});
    section.contents = {means, plot_means(means)};
  });
  return section;
}

LINDLEY_INLINE std::vector<Section> leading_sections(const ModelDraws& source, const ReportOptions& options,
                                                     std::vector<Finding>& findings) {
  std::vector<Section> sections;
  if (source.design().family_use().has_standard_errors) sections.push_back(studies_section(source, options));
  if (is_nominal(source.model())) sections.push_back(categories_section(source, options));
  sections.push_back(smooths_section(source, options));
  for (const Section& section : sections) {
    if (!section.finding.empty()) findings.push_back({section.finding});
  }
  return sections;
}

inline Section components_section(const ModelDraws& source, const ReportOptions& options) {
  Section section{.title = "The mixture's components" + response_in_title(source.design())};
  add_if_possible(section, "the components' shares", [&] {
    const Membership result = membership(source, {.level = options.level, .threads = options.threads});
    Sheet sheet{.key = "components",
                .title = "Which component gave the responses",
                .columns = {{"component", "Component"},
                            {"share", "Mean probability", Style::share},
                            {"rows", "Rows above one half"}},
                .notes = {"The question \"membership\" gives each row's probabilities."},
                .warnings = result.warnings};
    for (Index k = 0; k < result.probability.cols(); ++k) {
      const auto own = result.probability.col(k).array();
      sheet.rows.push_back({result.components[k], own.mean(), Index{(own > 0.5).count()}});
    }
    section.contents.emplace_back(sheet);
    section.finding = as_sentence(finding_of(result));
  });
  return section;
}

LINDLEY_INLINE std::vector<Section> process_sections(const ModelDraws& source, const ReportOptions& options) {
  std::vector<Section> sections;
  if (!source.model().likelihood().components().empty())
    sections.push_back(components_section(source, options));
  if (source.design().has_state()) {
    Section& section =
        sections.emplace_back(Section{.title = "The states" + response_in_title(source.design())});
    add_if_possible(section, "the states", [&] {
      section.contents.emplace_back(
          plot_states(state_trajectories(source, {.level = options.level, .threads = options.threads})));
    });
  }
  return sections;
}

}  // namespace lindley::detail
