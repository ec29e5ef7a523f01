#pragma once

#include "lindley/report/named_figures.hpp"

#include <cmath>
#include <optional>
#include <utility>

#include "lindley/ask/questions.hpp"
#include "lindley/detail/report/comparisons.hpp"
#include "lindley/detail/report/estimates_chapter.hpp"
#include "lindley/detail/report/model_chapters.hpp"
#include "lindley/detail/report/model_checks.hpp"
#include "lindley/detail/report/numbering.hpp"
#include "lindley/detail/report/observed_section.hpp"
#include "lindley/detail/report/term_names.hpp"
#include "lindley/detail/text/positions.hpp"
#include "lindley/plot/checks.hpp"
#include "lindley/plot/coefficients.hpp"
#include "lindley/plot/decision_checks.hpp"
#include "lindley/plot/forest.hpp"
#include "lindley/plot/individuals.hpp"
#include "lindley/plot/priors.hpp"
#include "lindley/plot/psychometric.hpp"
#include "lindley/plot/smooths.hpp"
#include "lindley/plot/states.hpp"
#include "lindley/plot/variables.hpp"
#include "lindley/predict/replicates.hpp"
#include "lindley/report/report.hpp"

namespace lindley {

namespace detail {

struct FigureRequest {
  const Fit& fit;
  const FigureChoices& choices;
  double level;
  int threads;

  [[nodiscard]] ModelDraws response() const { return ModelDraws(fit).response(choices.resp); }
  [[nodiscard]] ModelDraws response_or_all() const { return choices.resp.empty() ? fit : response(); }
  [[nodiscard]] IndividualPlotOptions individuals() const { return {choices.grouping, choices.variables}; }
  [[nodiscard]] CurvePlotOptions curves() const {
    return {choices.by.empty() ? std::nullopt : std::optional(choices.by[0]), choices.grouping,
            choices.participants, level};
  }
};

struct NamedFigure {
  std::string name;
  std::string shows;
  std::vector<std::string> choices;
  Figure (*draw)(const FigureRequest&);
};

inline Figure requested_comparisons(const FigureRequest& r) {
  const ModelDraws source = r.response();
  const Index predictor =
      r.choices.parameter.empty()
          ? 0
          : position_of(r.choices.parameter, mapped(source.design().predictors(), &Predictor::name),
                        "parameter");
  return comparisons_figure(
      effects_of_predictor(source, static_cast<int>(predictor), r.level, r.threads).levels);
}

inline Figure requested_condition_check(const FigureRequest& r) {
  const auto check = condition_check(r.response(), r.level, r.threads);
  if (!check) throw Error("the model has no factor or stimulus by which to check it");
  return plot_check(*check);
}

inline Figure requested_states(const FigureRequest& r) {
  return plot_states(
      state_trajectories(r.response(),
                         {.states = r.choices.variables, .level = r.level, .threads = r.threads}),
      r.choices.participants);
}

inline std::vector<NamedFigure> named_figures() {
  using R = const FigureRequest&;
  return {{"distribution",
           "The observed response",
           {"by", "resp"},
           [](R r) { return distribution_figure(r.fit.model().response(r.choices.resp), r.choices.by); }},
          {"observed-means",
           "Observed means, over each participant's",
           {"by", "resp"},
           [](R r) { return observed_means_figure(r.fit.model().response(r.choices.resp), r.choices.by); }},
          {"priors", "The density of each prior", {}, [](R r) { return plot_priors(r.fit.model()); }},
          {"prior-predictions",
           "Data or curves that the priors predict",
           {"resp"},
           [](R r) { return prior_predictions_figure(r.fit.model(), r.choices.resp); }},
          {"implied-effects",
           "The priors of one participant's effects",
           {"grouping", "variables"},
           [](R r) { return plot_implied_effects(r.fit.model(), r.individuals()); }},
          {"comparisons", "Main and simple effects", {"parameter", "resp"}, requested_comparisons},
          {"coefficients",
           "The regression coefficients",
           {},
           [](R r) { return plot_coefficients(r.fit, {.level = r.level}); }},
          {"densities",
           "Posterior densities",
           {"variables"},
           [](R r) {
             return plot_densities(r.fit, {r.choices.variables, r.level});
           }},
          {"individual-effects",
           "Each participant's effects, in order",
           {"grouping", "variables", "resp"},
           [](R r) { return plot_individual_effects(r.response_or_all(), r.individuals(), r.level); }},
          {"joined-effects",
           "A line for each participant across the effects",
           {"grouping", "variables", "resp"},
           [](R r) { return plot_joined_effects(r.response_or_all(), r.individuals()); }},
          {"shrinkage",
           "From no pooling to partial pooling",
           {"grouping", "variables", "resp"},
           [](R r) { return plot_shrinkage(r.response(), r.individuals()); }},
          {"group-curves",
           "Psychometric curves of all conditions, with thresholds",
           {"by", "resp"},
           [](R r) {
             return plot_group_curves(
                 r.response(), {r.choices.by.empty() ? std::nullopt : std::optional(r.choices.by), r.level});
           }},
          {"participant-curves",
           "Each participant's curve over their data",
           {"by", "grouping", "participants", "resp"},
           [](R r) { return plot_participant_curves(r.response(), r.curves()); }},
          {"population-curves",
           "The typical and the averaged curve",
           {"by", "grouping", "participants", "resp"},
           [](R r) { return plot_population_curves(r.response(), r.curves()); }},
          {"forest",
           "The studies of a meta-analysis",
           {"resp"},
           [](R r) {
             return plot_forest(study_effects(r.response(), {.level = r.level, .threads = r.threads}));
           }},
          {"smooths",
           "The curve of each smooth or spline",
           {"resp"},
           [](R r) { return plot_smooths(r.response_or_all(), r.level); }},
          {"states",
           "The states of each sequence over its trials",
           {"variables", "participants", "resp"},
           requested_states},
          {"convergence", "R-hat and ESS of every variable", {}, [](R r) { return plot_convergence(r.fit); }},
          {"trace",
           "Each chain's draws",
           {"variables"},
           [](R r) { return plot_trace(r.fit, {r.choices.variables}); }},
          {"ranks",
           "Each chain's share of the ranks",
           {"variables"},
           [](R r) { return plot_ranks(r.fit, {r.choices.variables}); }},
          {"replicates",
           "Simulated data sets against the observed",
           {"resp"},
           [](R r) { return replicates_figure(r.response(), r.threads); }},
          {"check",
           "The predictive check of all observations",
           {"resp"},
           [](R r) { return plot_check(overall_check(r.response(), r.level, r.threads)); }},
          {"condition-check", "The predictive check by condition", {"resp"}, requested_condition_check},
          {"decision-check",
           "The proportion of each decision and its times, against the predicted",
           {"resp"},
           [](R r) { return plot_check(decisions_check(r.response(), r.level, r.threads)); }},
          {"participant-check", "The predictive check of each participant", {"resp"}, [](R r) {
             return plot_check(each_participant_check(r.response(), r.level, r.threads));
           }}};
}

inline void refuse_other_choices(const std::string& name, const FigureChoices& choices,
                                 const std::vector<std::string>& taken) {
  const std::vector<std::pair<std::string, bool>> given{
      {"variables", !choices.variables.empty()},       {"by", !choices.by.empty()},
      {"parameter", !choices.parameter.empty()},       {"grouping", !choices.grouping.empty()},
      {"participants", !choices.participants.empty()}, {"resp", !choices.resp.empty()}};
  for (const auto& [choice, is_given] : given) {
    if (is_given && !has_name(taken, choice))
      throw Error("the figure " + in_quotes(name) + " takes no " + in_quotes(choice));
  }
  if (choices.by.size() > 1 && name != "group-curves")
    throw Error("the figure " + in_quotes(name) + " is by one factor");
}

// `numbers` is "2" or "2-3".
inline Figure figure_of_question(const Fit& fit, const std::string& numbers, const ReportOptions& options) {
  const auto position = [](const std::string& text, std::size_t count, const std::string& whose,
                           const char* noun) {
    const double number = parse_number(text).value_or(0);
    if (number < 1 || number > static_cast<double>(count) || number != std::floor(number))
      throw Error(whose + " has " + counted(static_cast<Index>(count), noun) + ", so there is no " + noun +
                  " " + in_quotes(text));
    return static_cast<std::size_t>(number) - 1;
  };
  const std::size_t dash = numbers.find('-');
  const JsonValue& question =
      options
          .questions[position(numbers.substr(0, dash), options.questions.size(), "the analysis", "question")];
  const std::vector<Figure> figures =
      answer_questions(fit, {&question, 1}, {.threads = options.threads})[0].figures;
  return figures[position(dash == std::string::npos ? "1" : numbers.substr(dash + 1), figures.size(),
                          "that question", "figure")];
}

inline Figure plain_figure(const Fit& fit, const std::string& name, const FigureChoices& choices,
                           const ReportOptions& options) {
  const std::string start = "question-";
  if (name.starts_with(start)) {
    refuse_other_choices(name, choices, {});
    return figure_of_question(fit, name.substr(start.size()), options);
  }
  const std::vector<NamedFigure> figures = named_figures();
  const NamedFigure& figure = figures[position_of(name, mapped(figures, &NamedFigure::name), "figure")];
  refuse_other_choices(name, choices, figure.choices);
  return figure.draw({fit, choices, options.level, options.threads});
}

}  // namespace detail

LINDLEY_INLINE Figure figure_named(const Fit& fit, const std::string& name, const FigureChoices& choices,
                                   const ReportOptions& options) {
  check_report_options(fit.model(), options);
  const detail::ShownFit shown = detail::as_shown(fit, options);
  Figure figure = detail::plain_figure(shown.fit, name, choices, shown.options);
  detail::ReadableNames(shown.fit.model()).translate(figure);
  return with_units(std::move(figure), options.units);
}

LINDLEY_INLINE Sheet figure_names() {
  Sheet sheet{.key = "figures", .columns = {{"figure", "Figure"}, {"shows", "Shows"}, {"choices", "Takes"}}};
  for (const detail::NamedFigure& figure : detail::named_figures())
    sheet.rows.push_back({figure.name, figure.shows, detail::joined(figure.choices, ", ")});
  sheet.rows.push_back({std::string("question-N"),
                        std::string("The figure of the Nth question; question-N-2 is its second"),
                        std::string()});
  return sheet;
}

}  // namespace lindley
