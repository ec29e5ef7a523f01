#pragma once

#include "lindley/detail/report/observed_section.hpp"

#include <cmath>
#include <utility>

#include "lindley/data/describe.hpp"
#include "lindley/detail/outcome/response_scale.hpp"
#include "lindley/detail/plot/model_units.hpp"
#include "lindley/detail/predict/combinations.hpp"
#include "lindley/detail/report/term_words.hpp"
#include "lindley/plot/data.hpp"
#include "lindley/predict/replicates.hpp"

namespace lindley::detail {

// `values` stand in for the response, which may be an expression or hold labels.
inline Table with_response_column(const Design& design, const Vector& values) {
  return design.data().with({design.response_name(), std::vector<double>(values.begin(), values.end())});
}

// Without the values that mi() fills in.
inline Table observed_table(const AnyModel& model) {
  const std::vector<Index> rows = replicated_rows(model.design());
  return with_response_column(model.design(), observed_responses(model)).take(rows);
}

inline Sheet observed_successes(const Design& design, const std::string& response,
                                const std::vector<std::string>& by) {
  const DesignRows& rows = design.rows();
  const Descriptives successes = describe(with_response_column(design, rows.response), response, by);
  const Descriptives trials =
      describe(with_response_column(design, design.trials_of(design.data())), response, by);
  Sheet sheet{.key = "descriptives", .title = "Observed " + plain_response_name(design)};
  for (const std::string& factor : by) sheet.columns.push_back({factor, factor});
  sheet.columns.insert(sheet.columns.end(),
                       {{"rows", "Rows"}, {"trials", "Trials"}, {"proportion", "Successes", Style::share}});
  for (std::size_t i = 0; i < trials.groups.size(); ++i) {
    const Descriptives::Group& group = trials.groups[i];
    auto& row = sheet.rows.emplace_back(group.labels.begin(), group.labels.end());
    row.insert(row.end(), {group.n, Index{std::lround(group.mean * static_cast<double>(group.n))},
                           successes.groups[i].mean / group.mean});
  }
  return sheet;
}

// Of codes that count from 0, among the rows of each combination of `by`.
inline Sheet observed_shares(const Design& design, const std::string& name,
                             const std::vector<std::string>& labels, const Vector& codes,
                             const std::vector<std::string>& by) {
  const Combinations groups = combinations_of(design.data(), by);
  Matrix counts = Matrix::Zero(std::ssize(groups.labels), std::ssize(labels));
  for (Index row = 0; row < codes.size(); ++row) ++counts(groups.of_row[row], std::lround(codes[row]));
  Sheet sheet{.key = "shares", .title = "Observed shares of " + name};
  for (const std::string& factor : by) sheet.columns.push_back({factor, factor});
  sheet.columns.push_back({"rows", "Rows"});
  for (const std::string& label : labels) sheet.columns.push_back({"share_" + label, label, Style::share});
  for (Index i = 0; i < counts.rows(); ++i) {
    auto& row = sheet.rows.emplace_back(groups.labels[i].begin(), groups.labels[i].end());
    const double total = counts.row(i).sum();
    row.emplace_back(Index{std::lround(total)});
    for (const double count : counts.row(i)) row.emplace_back(count / total);
  }
  return sheet;
}

// The mean of angles is the direction of the mean of their unit vectors.
inline Sheet observed_directions(const Design& design, const std::string& response,
                                 const std::vector<std::string>& by) {
  const auto angles = design.rows().response.array();
  const Descriptives cosines = describe(with_response_column(design, angles.cos()), response, by);
  const Descriptives sines = describe(with_response_column(design, angles.sin()), response, by);
  Sheet sheet{.key = "descriptives",
              .title = "Observed " + plain_response_name(design),
              .notes = {"The resultant length is 1 if all angles agree, and 0 if they spread evenly."}};
  for (const std::string& factor : by) sheet.columns.push_back({factor, factor});
  sheet.columns.insert(sheet.columns.end(), {{"rows", "Rows"},
                                             {"direction", "Mean direction", Style::three_decimals},
                                             {"resultant", "Resultant length", Style::three_decimals}});
  for (std::size_t i = 0; i < sines.groups.size(); ++i) {
    const Descriptives::Group& group = sines.groups[i];
    const double x = cosines.groups[i].mean;
    auto& row = sheet.rows.emplace_back(group.labels.begin(), group.labels.end());
    row.insert(row.end(), {group.n, std::atan2(group.mean, x), std::hypot(group.mean, x)});
  }
  return sheet;
}

// In back-quotes only if it must be.
inline std::string quoted_response(const Design& design) {
  return to_text(parse_expression("`" + design.response_name() + "`"));
}

LINDLEY_INLINE Figure distribution_figure(const AnyModel& model, std::vector<std::string> by) {
  const Design& design = model.design();
  if (by.empty()) by = leading_factors(design, 9);
  const DistributionPlotOptions options{.by = by.empty() ? "" : by[0]};
  if (!is_nominal(model)) return plot_distribution(observed_table(model), quoted_response(design), options);
  Factor categories{.levels = design.family_use().categories};
  for (const double code : design.rows().response) categories.codes.push_back(static_cast<int>(code) - 1);
  return plot_distribution(design.data().with({design.response_name(), std::move(categories)}),
                           design.response_name(), options);
}

LINDLEY_INLINE Figure observed_means_figure(const AnyModel& model, std::vector<std::string> by) {
  const Design& design = model.design();
  if (is_nominal(model) || is_circular(model))
    throw Error("categories and angles have no plain mean; see their distribution");
  if (by.empty()) by = leading_factors(design, 24);
  if (by.empty()) throw Error("the model has no factor by which to show means; name a column");
  const std::string participant = design.is_grouped() ? design.grouping_names()[0] : "";
  const bool has_lines = design.data().has(participant) && participant != by[0];
  return plot_observed_means(observed_table(model), quoted_response(design), by[0],
                             {.participant = has_lines ? participant : ""});
}

inline void add_observed_numbers(Section& section, const AnyModel& model,
                                 const std::vector<std::string>& by) {
  const Design& design = model.design();
  Sheet sheet = tabulate(describe(observed_table(model), quoted_response(design), by));
  sheet.title = "Observed " + response_title(model);
  if (design.family_use().censored) sheet.notes.emplace_back("A censored row counts with its limit here.");
  if (design.family_use().weighted)
    sheet.notes.emplace_back("Weights count here only if all are whole numbers.");
  if (design.family_use().has_standard_errors)
    sheet.notes.emplace_back("All rows count alike here, whatever their standard errors.");
  section.contents.insert(section.contents.end(), {sheet, distribution_figure(model, {})});
  if (!by.empty()) section.contents.emplace_back(observed_means_figure(model, {}));
}

LINDLEY_INLINE Section response_section(const AnyModel& model) {
  const Design& design = model.design();
  const FamilyUse& use = design.family_use();
  const std::vector<std::string> by = leading_factors(design, 24);
  Section section{.title = "The response" + response_in_title(design)};
  add_if_possible(section, "the observed response", [&] {
    if (model.family().counts_successes()) {
      section.contents = {observed_successes(design, quoted_response(design), by)};
    } else if (is_nominal(model)) {
      section.contents = {observed_shares(design, plain_response_name(design), use.categories,
                                          design.rows().response.array() - 1, by),
                          distribution_figure(model, {})};
    } else if (is_circular(model)) {
      section.contents = {observed_directions(design, quoted_response(design), by),
                          distribution_figure(model, {})};
    } else {
      add_observed_numbers(section, model, by);
    }
    for (const auto& [addition, values] : design.rows().additions) {
      if (addition.member == &Observation::decision)
        section.contents.emplace_back(
            observed_shares(design, decision_name(design), use.decisions, values, by));
    }
  });
  return section;
}

}  // namespace lindley::detail
