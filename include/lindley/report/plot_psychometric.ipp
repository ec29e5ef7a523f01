#pragma once

#include "lindley/report/plot_psychometric.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <set>
#include <span>
#include <utility>

#include "lindley/core/error.hpp"
#include "lindley/core/text.hpp"
#include "lindley/data/transform.hpp"
#include "lindley/evidence/fitted_posterior.hpp"
#include "lindley/predict/grid.hpp"
#include "lindley/predict/group_effects.hpp"
#include "lindley/predict/marginal_means.hpp"
#include "lindley/predict/psychometric_form.hpp"
#include "lindley/predict/row_classes.hpp"
#include "lindley/predict/row_engine.hpp"
#include "lindley/report/draws_marks.hpp"
#include "lindley/report/model_units.hpp"
#include "lindley/report/plot_estimates.hpp"

namespace lindley {
namespace detail {

inline constexpr Index curve_points = 61;

// The stimulus's column of the data, from its least value to its greatest.
inline Column stimulus_grid(const AnyModel& model) {
  static_cast<void>(required_psychometric_form(model));
  const Design& design = model.design();
  const std::vector<std::string> columns =
      model.likelihood().has_stimulus() ? columns_in(design.data(), design.curve().value_or(Expression()))
                                        : design.covariates();
  if (columns.size() != 1) {
    throw Error("curves are drawn over one column; derive " + in_quotes(stimulus_name(model)) +
                " as a column of its own");
  }
  return values_across(design.data()[columns[0]], curve_points);
}

inline Facet curve_facet(const Design& design, const Column& stimuli, std::string title) {
  const std::vector<std::string>& labels = design.response_labels();
  return {.title = std::move(title),
          .x = {.title = stimuli.name(), .unit = stimuli.name()},
          .y = {.title = "P(" + (labels.empty() ? design.response_name() : labels.back()) + ")",
                .limits = {0, 1}}};
}

inline ModelDraws with_fewer_draws(const ModelDraws& source, Index count) {
  const Matrix& all = source.draws().values();
  const std::vector<Index> rows = spaced_rows(source.draws(), count);
  Matrix kept(std::ssize(rows), all.cols());
  for (Index column = 0; column < all.cols(); ++column) {
    for (Index i = 0; i < kept.rows(); ++i) kept(i, column) = all(rows[i], column);
  }
  return {source.model(), Draws(source.draws().names(), std::move(kept), 1)};
}

// The fitted rows of each participant in each condition, and the curves that the model gives them.
class ParticipantCurves {
 public:
  struct Cell {
    Index participant = 0;
    Index condition = 0;
    std::vector<Index> rows{};
  };

  ParticipantCurves(const ModelDraws& source, const CurvePlotOptions& options)
      : source_(source),
        stimuli_(stimulus_grid(source.model())),
        group_(grouping_position(source.design(), options.grouping)),
        by_(options.by ? *options.by : first_factor_within()),
        classes_(rows().size) {
    require_interval_level(options.level);
    if (!by_.empty() && variable_named(source.design(), by_).role != DataVariable::Role::factor) {
      throw Error(in_quotes(by_) + " is not a factor, so it can't tell curves apart");
    }
    conditions_ =
        cells_by(source.design().data(), by_.empty() ? std::vector<std::string>() : std::vector{by_});
    for (const std::string& name : options.participants)
      named_.push_back(position_of(name, grouping().levels, grouping().name));
    classes_.split(rows().x);
    classes_.split(rows().groups[group_].z);
    for (const Vector& offset : rows().offsets) classes_.split(offset);
  }

  [[nodiscard]] const Grouping& grouping() const { return source_.design().groupings()[group_]; }
  [[nodiscard]] const Column& stimuli() const { return stimuli_; }
  [[nodiscard]] const std::string& by() const { return by_; }
  [[nodiscard]] Index conditions() const { return std::ssize(conditions_.labels); }
  [[nodiscard]] std::string condition_name(Index k) const {
    return by_.empty() ? "" : by_ + ": " + conditions_.labels[k][0];
  }

  // Those that were named, or else at most so many, evenly spread over the order of their thresholds.
  [[nodiscard]] std::vector<Index> participants(Index most) const {
    if (!named_.empty()) return named_;
    const Variables::Group& group = source_.model().variables().groups[group_];
    std::vector<Index> all(group.levels);
    std::iota(all.begin(), all.end(), 0);
    if (group.levels <= most) return all;
    std::vector<double> thresholds(group.levels);
    for (const Index j : all) thresholds[j] = mean(source_.draws().column(group.effect(j, 0)));
    std::stable_sort(all.begin(), all.end(), [&](Index a, Index b) { return thresholds[a] < thresholds[b]; });
    std::vector<Index> spread(most);
    for (Index i = 0; i < most; ++i) spread[i] = all[i * (group.levels - 1) / (most - 1)];
    return spread;
  }

  [[nodiscard]] std::vector<Cell> cells(const std::vector<Index>& participants) const {
    const std::set<Index> wanted(participants.begin(), participants.end());
    std::map<std::pair<Index, Index>, std::vector<Index>> members;
    for (Index row = 0; row < rows().size; ++row) {
      const Index participant = rows().groups[group_].level[row];
      if (wanted.contains(participant)) members[{participant, conditions_.of_row[row]}].push_back(row);
    }
    std::vector<Cell> all;
    all.reserve(members.size());
    for (auto& [key, own] : members) all.push_back({key.first, key.second, std::move(own)});
    return all;
  }

  // A row for each draw, and `curve_points` columns for each cell: the average of its rows' curves.
  [[nodiscard]] Matrix curves(const std::vector<Cell>& cells, Index draws) const {
    std::vector<Index> taken, column_of_row;
    std::vector<double> stimuli, weights;
    for (Index c = 0; c < std::ssize(cells); ++c) {
      for (const auto& [row, weight] : representatives(cells[c].rows)) {
        taken.insert(taken.end(), curve_points, row);
        weights.insert(weights.end(), curve_points, weight);
        stimuli.insert(stimuli.end(), stimuli_.numbers().begin(), stimuli_.numbers().end());
        for (Index i = 0; i < curve_points; ++i) column_of_row.push_back(c * curve_points + i);
      }
    }
    const RowEngine engine(
        with_fewer_draws(source_, draws),
        {.target = {For::typical, {{grouping().name, For::these}}},
         .rows = source_.design().data().take(taken).with({stimuli_.name(), std::move(stimuli)}),
         .per_trial = true});
    return engine.weighted_sums(column_of_row, weights, std::ssize(cells) * curve_points);
  }

  // The proportions of successes in narrow bins of the stimulus, weighted by their trials.
  [[nodiscard]] std::vector<Datum> observed(const Cell& cell) const {
    const auto x = source_.design().data()[stimuli_.name()].numbers();
    const double width = 2 * (stimuli_.numbers()[1] - stimuli_.numbers()[0]);
    std::map<long, Datum> bins;
    for (const Index row : cell.rows) {
      const double trials = rows().trials.size() > 0 ? rows().trials[row] : 1;
      Datum& sums = bins.try_emplace(std::lround((x[row] - stimuli_.numbers()[0]) / width),
                                     Datum{.x = 0, .y = 0, .weight = 0})
                        .first->second;
      sums = {
          .x = sums.x + trials * x[row], .y = sums.y + rows().response[row], .weight = sums.weight + trials};
    }
    std::vector<Datum> points;
    points.reserve(bins.size());
    for (const auto& [bin, sums] : bins)
      points.push_back({.x = sums.x / sums.weight, .y = sums.y / sums.weight, .weight = sums.weight});
    return points;
  }

 private:
  [[nodiscard]] const DesignRows& rows() const { return source_.design().rows(); }

  [[nodiscard]] std::string first_factor_within() const {
    for (const DataVariable& variable : source_.design().variables()) {
      if (variable.role != DataVariable::Role::factor) continue;
      RowClasses pairs(rows().size);
      pairs.split(rows().groups[group_].level);
      pairs.split(source_.design().data()[variable.name].factor().codes);
      if (pairs.count() > std::ssize(grouping().levels)) return variable.name;
    }
    return {};
  }

  // One row for each setting of the predictors, with its share; where there are many, evenly spaced rows.
  [[nodiscard]] std::map<Index, double> representatives(const std::vector<Index>& own) const {
    constexpr Index most = 16;
    const Index count = std::ssize(own);
    std::map<Index, Index> first_of_class;
    std::map<Index, double> shares;
    for (const Index row : own)
      shares[first_of_class.try_emplace(classes_.of_row()[row], row).first->second] +=
          1.0 / static_cast<double>(count);
    if (std::ssize(shares) <= most) return shares;
    shares.clear();
    for (Index i = 0; i < most; ++i) shares[own[(2 * i + 1) * count / (2 * most)]] += 1.0 / most;
    return shares;
  }

  ModelDraws source_;
  Column stimuli_;
  Index group_;
  std::string by_;
  RowClasses classes_;
  TableCells conditions_;
  std::vector<Index> named_;
};

// Both take `curve_points` columns of draws, from `first` on.
inline Mark mean_curve(const Column& stimuli, const Matrix& draws, Index first, const std::string& series) {
  Mark line{.name = "curve", .series = series};
  for (Index i = 0; i < curve_points; ++i)
    line.data.push_back({stimuli.numbers()[i], draws.col(first + i).mean()});
  return line;
}

inline Mark curve_band(const Column& stimuli, const Matrix& draws, Index first, const std::string& series,
                       double level) {
  Mark band{.kind = Mark::Kind::band, .name = "interval", .series = series};
  for (Index i = 0; i < curve_points; ++i) {
    const Interval interval = equal_tailed_interval(Vector(draws.col(first + i)), level);
    band.data.push_back({.x = stimuli.numbers()[i], .lower = interval.lower, .upper = interval.upper});
  }
  return band;
}

}  // namespace detail

LINDLEY_INLINE Figure plot_prior_curves(const AnyModel& model, const PriorCurvePlotOptions& options) {
  if (options.curves < 1 || options.curves > 1000)
    throw Error("curves must be from 1 to 1000, not " + std::to_string(options.curves));
  const Column stimuli = detail::stimulus_grid(model);
  const RowEngine engine(prior_draws(model, {.draws = options.curves, .seed = options.seed}),
                         {.target = For::new_level,
                          .rows = prediction_grid(model, {stimuli}).head(detail::curve_points),
                          .per_trial = true,
                          .seed = options.seed});
  const Matrix curves = engine.matrix();
  Facet facet = detail::curve_facet(model.design(), stimuli, "");
  Mark& lines = facet.marks.emplace_back(
      Mark{.name = "curve", .size = 0.6, .opacity = detail::crowd_opacity(options.curves)});
  for (Index draw = 0; draw < curves.rows(); ++draw) {
    for (Index i = 0; i < curves.cols(); ++i)
      lines.data.push_back(
          {.x = stimuli.numbers()[i], .y = curves(draw, i), .label = std::to_string(draw + 1)});
  }
  return {.title = "Psychometric curves under the prior",
          .caption =
              "Each curve is a new participant under another draw from the prior, at the first level of each "
              "factor and the mean of each covariate.",
          .facets = {std::move(facet)}};
}

LINDLEY_INLINE Figure plot_participant_curves(const ModelDraws& source, const CurvePlotOptions& options) {
  const detail::ParticipantCurves fitted(source, options);
  const Grouping& grouping = fitted.grouping();
  const std::vector<Index> participants = fitted.participants(12);
  Figure figure{
      .title = "Psychometric curves over the data",
      .caption = "Each " + grouping.name + "'s mean curve with its " + detail::percent_text(options.level) +
                 " interval, over the observed proportions. Larger points of a curve have more trials.",
      .warnings = source.draws().warnings()};
  if (options.participants.empty() && participants.size() < grouping.levels.size()) {
    figure.caption += " These are " + std::to_string(participants.size()) + " of " +
                      std::to_string(grouping.levels.size()) + ", evenly spread over the order of their " +
                      detail::effect_label(source.design(), grouping.effects[0]) + ".";
  }
  const auto cells = fitted.cells(participants);
  const Matrix curves = fitted.curves(cells, 1000);
  for (const Index participant : participants) {
    Facet facet = detail::curve_facet(source.design(), fitted.stimuli(),
                                      grouping.name + " " + grouping.levels[participant]);
    std::vector<Mark> points;
    for (Index c = 0; c < std::ssize(cells); ++c) {
      if (cells[c].participant != participant) continue;
      const std::string series = fitted.condition_name(cells[c].condition);
      const Index first = c * detail::curve_points;
      facet.marks.push_back(detail::curve_band(fitted.stimuli(), curves, first, series, options.level));
      facet.marks.push_back(detail::mean_curve(fitted.stimuli(), curves, first, series));
      if (source.design().rows().response.size() == 0) continue;
      points.push_back({.kind = Mark::Kind::points,
                        .name = "observed",
                        .series = series,
                        .data = fitted.observed(cells[c]),
                        .size = 0.8,
                        .opacity = 0.75});
    }
    facet.marks.insert(facet.marks.end(), points.begin(), points.end());
    figure.facets.push_back(std::move(facet));
  }
  return figure;
}

LINDLEY_INLINE Figure plot_population_curves(const ModelDraws& source, const CurvePlotOptions& options) {
  const detail::ParticipantCurves fitted(source, options);
  const Column& stimuli = fitted.stimuli();
  const std::string& name = fitted.grouping().name;
  const auto cells = fitted.cells(fitted.participants(std::ssize(fitted.grouping().levels)));
  Figure figure{
      .title = "The typical and the averaged curve",
      .caption = "The curve of the typical " + name + ", whose effects are zero, with its " +
                 detail::percent_text(options.level) +
                 " interval, and the average of all the population's curves. Both weigh other factors as the "
                 "data do, and hold covariates at their means. Grey curves are each " +
                 name + "'s own.",
      .warnings = source.draws().warnings()};
  const Mark thin{.name = "participant",
                  .series = "Each " + name,
                  .tone = Mark::Tone::grey,
                  .size = 0.4,
                  .opacity = detail::crowd_opacity(2 * std::ssize(cells) / fitted.conditions())};
  for (Index k = 0; k < fitted.conditions(); ++k) {
    figure.facets.push_back(detail::curve_facet(source.design(), stimuli, fitted.condition_name(k)));
    figure.facets.back().marks = {thin};
    figure.facets.back().height = fitted.conditions() <= 2 ? 260 : 0;
  }
  const Matrix own = fitted.curves(cells, 100);
  for (Index column = 0; column < own.cols(); ++column) {
    const auto& cell = cells[column / detail::curve_points];
    figure.facets[cell.condition].marks[0].data.push_back(
        {.x = stimuli.numbers()[column % detail::curve_points],
         .y = own.col(column).mean(),
         .label = fitted.grouping().levels[cell.participant]});
  }

  std::vector<std::string> by{stimuli.name()};
  if (!fitted.by().empty()) by.push_back(fitted.by());
  const auto means_for = [&](For target, Index draws) {
    return marginal_means(detail::with_fewer_draws(source, draws), by,
                          {.outcome = Outcome::mean(),
                           .target = {For::typical, {{name, target}}},
                           .at = {stimuli},
                           .weights = Weighting::proportional})
        .draws();
  };
  // Each draw of the average takes a quadrature, so there are enough for a mean but not for an interval.
  const Draws typical = means_for(For::typical, 1000);
  const Draws averaged = means_for(For::population, 100);
  detail::merge_warnings(figure.warnings, averaged.warnings());
  for (Index k = 0; k < fitted.conditions(); ++k) {
    const Index first = k * detail::curve_points;
    figure.facets[k].marks.insert(
        figure.facets[k].marks.end(),
        {detail::curve_band(stimuli, typical.values(), first, "Typical", options.level),
         detail::mean_curve(stimuli, typical.values(), first, "Typical"),
         detail::mean_curve(stimuli, averaged.values(), first, "Population average")});
  }
  return figure;
}

}  // namespace lindley
