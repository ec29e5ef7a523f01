#pragma once

#include "lindley/detail/report/model_chapters.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "lindley/detail/outcome/response_scale.hpp"
#include "lindley/detail/plot/model_units.hpp"
#include "lindley/detail/predict/own_values.hpp"
#include "lindley/detail/report/method_words.hpp"
#include "lindley/detail/report/observed_section.hpp"
#include "lindley/detail/report/term_words.hpp"
#include "lindley/detail/stored/fit_record.hpp"
#include "lindley/detail/table/sharing.hpp"
#include "lindley/detail/text/positions.hpp"
#include "lindley/detail/text/text.hpp"
#include "lindley/detail/wording/phrases.hpp"
#include "lindley/family/psychometric.hpp"
#include "lindley/model/summary.hpp"
#include "lindley/plot/checks.hpp"
#include "lindley/plot/individuals.hpp"
#include "lindley/plot/priors.hpp"
#include "lindley/plot/psychometric.hpp"
#include "lindley/predict/group_effects.hpp"
#include "lindley/predict/model_draws.hpp"
#include "lindley/predict/psychometric_summary.hpp"
#include "lindley/predict/replicates.hpp"

namespace lindley::detail {

// Several files are usually named for their participants, the excluded among them.
inline std::string source_of_rows(const RowOrigin& origin) {
  if (origin.files.empty()) return "Given";
  return "From " + (origin.files.size() > 1 ? prose_count(std::ssize(origin.files), "file")
                                            : without_folders(origin.files[0]));
}

// The columns of people, items and the like, of which some filter removed a whole one.
inline std::vector<std::string> thinned_columns(const Design& design, const RowOrigin& origin) {
  std::vector<std::string> columns;
  for (const RowOrigin::Filter& filter : origin.filters) {
    for (const RowOrigin::LevelCount& count : filter.levels) {
      const auto is_named = [&](const Grouping& grouping) {
        return filter.levels_of(grouping.name) == &count;
      };
      const bool counts =
          is_named_like_an_id(count.column) || std::ranges::any_of(design.groupings(), is_named);
      if (counts && count.lost > 0 && !has_name(columns, count.column)) columns.push_back(count.column);
    }
  }
  return columns;
}

inline Section rows_section(const Design& design) {
  const RowOrigin origin = shareable_data(design).origin();
  const std::vector<std::string> thinned = thinned_columns(design, origin);
  Sheet sheet{.key = "rows",
              .title = "Rows used and dropped",
              .columns = {{"step", "Step"}, {"dropped", "Dropped"}, {"left", "Left"}},
              .notes = origin.notes};
  for (const std::string& column : thinned)
    sheet.columns.push_back({"lost_" + column, "Levels of " + column + " dropped"});
  const Index prepared = design.rows().size + design.dropped().total;
  Index left = prepared;
  for (const RowOrigin::Filter& filter : origin.filters) left += filter.dropped;
  if (!origin.filters.empty() && origin.filters[0].rows > 0) left = origin.filters[0].rows;
  const Index given = left;
  const auto note_reshaping = [&](Index rows) {
    if (rows > 0 && rows != left)
      sheet.rows.push_back({std::string("Reshape or aggregate"), SheetCell(), left = rows});
  };
  std::vector<std::string> conditions, gaps;
  sheet.rows.push_back({source_of_rows(origin), SheetCell(), left});
  for (const RowOrigin::Filter& filter : origin.filters) {
    note_reshaping(filter.rows);
    sheet.rows.push_back({"Keep " + filter.condition, filter.dropped, left -= filter.dropped});
    std::string losses = prose_number(filter.dropped) + " dropped";
    for (const std::string& column : thinned) {
      const RowOrigin::LevelCount* count = filter.levels_of(column);
      sheet.rows.back().push_back(count != nullptr ? count->lost : SheetCell());
      if (count == nullptr || count->lost == 0) continue;
      losses += ", and with them " + prose_number(count->lost) + " of " +
                prose_count(count->before, "level") + " of " + column;
    }
    conditions.push_back(filter.condition + " (" + losses + ")");
  }
  note_reshaping(prepared);
  sheet.rows.push_back(
      {std::string("Keep rows with no missing value"), design.dropped().total, design.rows().size});
  for (auto& row : sheet.rows) row.resize(sheet.columns.size());
  for (const auto& [column, count] : design.dropped().by_column)
    gaps.push_back(prose_number(count) + " in " + column);
  if (!gaps.empty()) sheet.notes.push_back("Missing values: " + in_a_series(gaps) + ".");

  Section section{.contents = {sheet}, .method = "We analysed " + sample_phrase(design) + "."};
  for (const Design& response : design.responses()) {
    if (response.rows().size < design.rows().size)
      add_sentence(section.method, "Of these, " + prose_number(response.rows().size) + " had a value of " +
                                       plain_response_name(response) + ".");
  }
  if (!conditions.empty()) {
    add_sentence(section.method, "Of " + prose_count(given, "row") + ", we kept those that met, in turn, " +
                                     in_a_series(conditions) + ".");
  }
  if (!gaps.empty()) {
    add_sentence(section.method, "We dropped " + prose_count(design.dropped().total, "row") +
                                     " for missing values (" + in_a_series(gaps) + ").");
  }
  return section;
}

inline Sheet grouping_sizes(const Design& design) {
  Sheet sheet{.key = "groupings",
              .title = "Rows in each level of a grouping",
              .columns = {{"grouping", "Grouping"},
                          {"levels", "Levels"},
                          {"fewest", "Fewest rows"},
                          {"median", "Median"},
                          {"most", "Most"}}};
  for (std::size_t g = 0; g < design.factors().size(); ++g) {
    const Grouping& grouping = design.groupings()[g];
    Vector sizes = Vector::Zero(std::ssize(grouping.levels));
    for (const int level : design.rows().groups[g].level) ++sizes[level];
    sheet.rows.push_back({grouping.name, sizes.size(), static_cast<Index>(sizes.minCoeff()), median(sizes),
                          static_cast<Index>(sizes.maxCoeff())});
  }
  return sheet;
}

LINDLEY_INLINE Chapter data_chapter(const AnyModel& model) {
  Section rows = rows_section(model.design());
  if (model.design().is_grouped()) rows.contents.emplace_back(grouping_sizes(model.design()));
  Chapter chapter{"Data", {std::move(rows)}};
  append_all(chapter.sections, mapped(model.each_response(), response_section));
  return chapter;
}

inline std::string response_coding(const AnyModel& model) {
  const std::vector<std::string>& labels = model.design().response_labels();
  const std::string name = plain_response_name(model.design());
  const std::vector<std::string>& decisions = model.design().family_use().decisions;
  if (has_decision_times(model)) {
    const std::string decision = decision_name(model.design());
    return model.likelihood().traits().main_names.empty()
               ? "the upper boundary is " + decision + " = " + decisions.back() + ", and the lower " +
                     decisions.front()
               : "the decisions are " + decision + " = " + in_a_series(decisions);
  }
  if (is_nominal(model))
    return "the reference category is " + name + " = " + model.design().family_use().categories.front();
  if (model.family().has_categories())
    return labels.empty() ? "" : name + " is ordered " + joined(labels, " < ");
  if (!labels.empty())
    return "a success is " + name + " = " + labels.back() + ", and a failure " + labels.front();
  if (model.design().rows().has_trials()) return name + " counts the successes among a row's trials";
  return model.family().counts_successes() ? "a success is " + name + " = 1" : "";
}

LINDLEY_INLINE Chapter model_chapter(const AnyModel& model) {
  const Design& design = model.design();
  Sheet sheet{.key = "model", .title = "The model", .rows = {{}}, .record = true};
  const auto add = [&](const std::string& heading, const std::string& text) {
    if (text.empty()) return;
    sheet.columns.push_back({lower_case(heading), heading});
    sheet.rows[0].emplace_back(text);
  };
  std::string method = structure_sentences(model);
  add("Family", family_text(model.family().spec));
  for (const AnyModel& response : model.each_response()) {
    // A typed curve stands in the formula.
    const std::string equation =
        response.family().has_stimulus
            ? PsychometricFunction(response.family().spec).equation(stimulus_name(response))
            : "";
    const std::string coding = response_coding(response);
    add("Psychometric function" + response_in_title(response.design()), equation);
    add("Response" + response_in_title(response.design()), coding);
    if (!equation.empty()) add_sentence(method, "Its psychometric function was " + equation + ".");
    if (!coding.empty()) add_sentence(method, as_sentence("in this model, " + coding));
  }
  for (std::size_t i = 0; i < design.formulas().size(); ++i) {
    add(i == 0 ? "Formula" : "Formula " + std::to_string(i + 1), design.formulas()[i]);
  }
  for (const auto& [name, value] : design.options().state.start) add("Start of " + name, value);
  for (const auto& [name, value] : design.options().state.update) add("Update of " + name, value);
  for (int p = 0; p < std::ssize(design.predictors()); ++p) {
    if (design.predictors()[p].threshold == 0)
      add("Scale of " + predictor_title(design, p), predictor_unit(model, p));
  }
  for (const DataVariable& variable : design.variables()) {
    if (variable.role != DataVariable::Role::factor) continue;
    const std::string coding = coding_phrase(design, variable);
    add("Levels of " + variable.name, in_a_series(variable.levels) + (coding.empty() ? "" : "; " + coding));
  }
  add_sentence(method, coding_sentences(design));
  return {"Model", {{.contents = {sheet}, .method = std::move(method)}}};
}

// Readers need no classes or targets, which are for writing priors.
inline Sheet priors_for_readers(PriorTable table) {
  for (PriorTable::Row& row : table.rows) {
    if (!has_own_source(row.prior)) row.prior.source = "stated";
    if (row.prior.target.class_name == "cor") row.parameter = "correlations across " + row.prior.target.group;
    if (row.prior.target.class_name == "rescor") row.parameter = "residual correlations";
  }
  Sheet sheet = tabulate(table);
  const auto at = static_cast<Index>(
      first_in(sheet.columns, [](const SheetColumn& column) { return column.key == "class"; }));
  sheet.columns.erase(sheet.columns.begin() + at);
  for (auto& row : sheet.rows) row.erase(row.begin() + at);
  return sheet;
}

LINDLEY_INLINE Figure prior_predictions_figure(const AnyModel& model, const std::string& response) {
  constexpr int data_sets = 30;
  if (is_psychometric(model.response(response))) return plot_prior_curves(model.response(response));
  ReplicatedData data = replicated_data(prior_draws(model, {.draws = data_sets}).response(response),
                                        {.draws = data_sets, .most_rows = rows_of_a_density});
  data.observed = Vector();
  return plot_replicates(data);
}

LINDLEY_INLINE bool has_total_effects(const AnyModel& model, const std::string& grouping) {
  const Index g = grouping_position(model.design(), grouping);
  const std::vector<Index> effects = plain_effects(model.design().groupings()[g]);
  try {
    for (const Index effect : effects) static_cast<void>(own_effect(model, g, effect));
  } catch (const Error&) {
    return false;
  }
  return !effects.empty();
}

LINDLEY_INLINE Chapter priors_chapter(const AnyModel& model) {
  const PriorTable table = prior_table(model);
  Section stated{.contents = {priors_for_readers(table)}, .method = priors_sentences(model, table)};
  add_if_possible(stated, "the priors' densities", [&] { stated.contents.emplace_back(plot_priors(model)); });

  Section implied{.title = "What the priors predict"};
  add_if_possible(implied, "prior predictions", [&] {
    implied.contents.emplace_back(
        "These use the design but not the responses. Priors that predict impossible data, or rule out "
        "plausible data, deserve another look, above all before a Bayes factor.");
    for (const Design& response : model.design().each_response())
      implied.contents.emplace_back(prior_predictions_figure(model, response.response_key()));
    if (model.design().is_grouped() && has_total_effects(model, ""))
      implied.contents.emplace_back(plot_implied_effects(model));
  });
  return {"Priors", {std::move(stated), std::move(implied)}};
}

}  // namespace lindley::detail
