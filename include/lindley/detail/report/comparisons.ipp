#pragma once

#include "lindley/detail/report/comparisons.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <optional>
#include <set>
#include <utility>

#include "lindley/detail/design/variables.hpp"
#include "lindley/detail/outcome/outcome_function.hpp"
#include "lindley/detail/predict/nesting.hpp"
#include "lindley/detail/predict/source_columns.hpp"
#include "lindley/detail/text/positions.hpp"
#include "lindley/detail/wording/findings.hpp"
#include "lindley/predict/contrasts.hpp"
#include "lindley/predict/grid.hpp"
#include "lindley/predict/marginal_means.hpp"
#include "lindley/predict/scales.hpp"

namespace lindley::detail {

inline constexpr std::size_t most_compared_levels = 8;
inline constexpr std::size_t most_levels_in_pairs = 4;
inline constexpr std::size_t most_interaction_contrasts = 49;

// A variable with the values at which it is compared.
struct ComparedVariable {
  Column values;
  bool is_discrete = true;
  std::string increase{};

  [[nodiscard]] const std::string& name() const { return values.name(); }
  [[nodiscard]] std::size_t size() const { return static_cast<std::size_t>(values.size()); }

  // Each level against the first, or all pairs of a few.
  [[nodiscard]] std::vector<Step> steps(bool all_pairs) const {
    std::vector<Step> all;
    for (Index from = 0; from < (all_pairs && size() <= most_levels_in_pairs ? values.size() : 1); ++from) {
      for (Index to = from + 1; to < values.size(); ++to)
        all.push_back({name(), values.text(from), values.text(to), increase});
    }
    return all;
  }
};

// A straight line is followed for a round step near the SD, and a curve across the bulk of the trials.
inline ComparedVariable compared_variable(const Design& design, const DataVariable& variable,
                                          bool is_straight) {
  if (!variable.levels.empty()) return {{variable.name, variable.levels}};
  const auto numbers = design.data()[variable.name].numbers();
  const Vector trials = row_counts(design, design.data());
  std::map<double, double> trials_at;
  double all_trials = 0;
  for (Index row = 0; row < trials.size(); ++row) {
    if (std::isnan(numbers[row])) continue;
    trials_at[numbers[row]] += trials[row];
    all_trials += trials[row];
  }
  const std::vector<double> ends{trials_at.begin()->first, trials_at.rbegin()->first};
  if (trials_at.size() <= 2) return {{variable.name, ends}};
  if (is_straight) {
    const auto [centre, spread] = mean_and_sd_over_trials(numbers, trials);
    const double step =
        parse_number(rounded_text(std::pow(10.0, std::floor(std::log10(1.5 * spread))))).value_or(1);
    return {{variable.name, std::vector{centre, centre + step}}, false, exact_text(step)};
  }
  const auto observed_at = [&](double share) {
    double earlier = std::floor(share * (all_trials - 1));  // the trials before the one that is sought
    for (const auto& [value, count] : trials_at) {
      earlier -= count;
      if (earlier < 0) return std::clamp(parse_number(rounded_text(value)).value_or(value), ends[0], ends[1]);
    }
    return ends[1];
  };
  const std::vector<double> bulk{observed_at(0.1), observed_at(0.9)};
  return {{variable.name, bulk[0] < bulk[1] ? bulk : ends}, false};
}

// The marginal means of some variables, and comparisons among them.
class ComparedMeans {
 public:
  explicit ComparedMeans(Estimates means) : means_(std::move(means)) {}

  // None where a cell does not exist. `fixed` gives the levels of the variables that take no step.
  [[nodiscard]] std::optional<Estimates> across(const std::vector<Step>& steps,
                                                const std::map<std::string, std::string>& fixed,
                                                bool ratio) const {
    std::vector<double> weights;
    for (const Estimate& row : means_.rows) {
      double& weight = weights.emplace_back(1);
      const auto label = [&](const std::string& name) { return row.labels[find_name(means_.factors, name)]; };
      for (const Step& step : steps)
        weight *= label(step.variable) == step.to ? 1 : (label(step.variable) == step.from ? -1 : 0);
      for (const auto& [name, level] : fixed) weight *= label(name) == level ? 1 : 0;
    }
    if (std::ranges::count_if(weights, [](double weight) { return weight != 0; }) != Index{1} << steps.size())
      return std::nullopt;
    return contrast(means_, {.weights = {{"comparison", weights}}, .ratio = ratio});
  }

 private:
  Estimates means_;
};

inline std::string step_label(const Step& step) {
  return step.increase.empty() ? step.to + " vs " + step.from : "+" + step.increase;
}

// Gathers comparisons with their draws.
class ComparisonList {
 public:
  explicit ComparisonList(Reading::Measure measure) : measure_(measure) {}

  [[nodiscard]] bool of_ratios() const { return measure_ != Reading::Measure::difference; }

  void add(Comparison comparison, const std::optional<Estimates>& found) {
    if (!found || !(found->rows[0].sd > 1e-12 * std::abs(found->rows[0].estimate))) return;
    Vector draws = found->draws().values().col(0);
    Step& last = comparison.steps.back();
    if (last.increase.empty() && found->rows[0].estimate < (of_ratios() ? 1 : 0)) {
      std::swap(last.from, last.to);
      for (double& value : draws) value = of_ratios() ? 1 / value : -value;
    }
    if (measure_ == Reading::Measure::percent) {
      for (double& value : draws) value = 100 * (value - 1);
    }
    std::vector<std::string> names, labels;
    for (const Step& step : comparison.steps) {
      names.push_back(step.variable);
      labels.push_back(comparison.steps.size() > 1 ? "(" + step_label(step) + ")" : step_label(step));
    }
    const std::string term = joined(names, " × "), steps = joined(labels, " × ");
    result_.estimates.rows.push_back(
        {.name = term + ": " + steps + (comparison.within.empty() ? "" : ", for " + comparison.within),
         .labels = {term, steps, comparison.within},
         .rests_on_prior = found->rows[0].rests_on_prior});
    result_.rows.push_back(std::move(comparison));
    draws_.push_back(std::move(draws));
  }

  // `heading` has no rows.
  Comparisons finish(Estimates heading, const Draws& source) && {
    if (draws_.empty()) return {};
    heading.rows = std::move(result_.estimates.rows);
    heading.factors = {"Term", "Comparison", "Within"};
    if (std::ranges::all_of(result_.rows, [](const Comparison& row) { return row.within.empty(); })) {
      heading.factors.pop_back();
      for (Estimate& row : heading.rows) row.labels.pop_back();
    }
    Matrix values(source.size(), std::ssize(draws_));
    for (Index i = 0; i < values.cols(); ++i) values.col(i) = draws_[i];
    return {std::move(result_.rows),
            summarised(std::move(heading), std::move(values), source.chains(), source.warnings())};
  }

 private:
  Reading::Measure measure_;
  Comparisons result_;
  std::vector<Vector> draws_;
};

class EffectFinder {
 public:
  EffectFinder(const ModelDraws& source, int predictor, double level, int threads)
      : source_(in_source_columns(source, {})),
        predictor_(predictor),
        reading_(reading_of(source.model(), predictor)),
        level_(level),
        threads_(threads),
        levels_(reading_.measure) {
    std::set<std::string> curved;
    for (const DesignColumn& column : design().coefficients()) {
      // The terms in cs() belong to the main formula.
      const bool is_by_category =
          design().predictors()[column.predictor].threshold > 0 && reading_.is_response;
      if (column.predictor == predictor || is_by_category) add_term(column, curved);
    }
    for (const std::vector<std::string>& term : terms_) {
      for (const std::string& name : term) {
        if (has_name(names_, name)) continue;
        names_.push_back(name);
        variables_.emplace(
            name, compared_variable(design(), variable_named(design(), name), !curved.contains(name)));
      }
    }
    for (const Nest& nest : nests_among(design(), names_)) nested_.insert(nest.inner);
  }

  PredictorEffects find() && {
    PredictorEffects effects{.reading = reading_};
    for (const std::string& name : names_) {
      if (is_crowded(name)) {
        effects.crowded.push_back(name);
      } else if (!nested_.contains(name)) {
        add_main_effect(variables_.at(name));
      }
    }
    for (const std::vector<std::string>& term : terms_) {
      if (term.size() < 2 ||
          std::ranges::any_of(term, [&](const std::string& name) { return is_crowded(name); }))
        continue;
      if (term.size() == 2) add_simple_effects(term);
      if (!std::ranges::any_of(term, [&](const std::string& name) { return nested_.contains(name); }))
        add_interaction(term);
    }
    effects.levels = std::move(levels_).finish(levels_heading(), source_.draws());
    effects.interactions = std::move(interactions_).finish(interactions_heading(), source_.draws());
    return effects;
  }

 private:
  [[nodiscard]] const Design& design() const { return source_.design(); }
  [[nodiscard]] bool is_crowded(const std::string& name) const {
    return variables_.at(name).size() > most_compared_levels;
  }

  [[nodiscard]] bool is_straight_in(const std::string& variable, const std::string& column) const {
    const bool is_column = design().data().has(variable) || design().definitions().contains(variable);
    Expression expression = is_column || !variable.ends_with(')')
                                ? Expression{.kind = Expression::Kind::name, .text = variable}
                                : parse_expression(variable);
    if (expression.is_call("scale") || expression.is_call("mi") || expression.is_call("me"))
      expression = Expression(expression.arguments.at(0));
    const Scale scale = scale_of(substituted(std::move(expression), design().definitions()));
    return scale.transform == Scale::Transform::identity && lower_case(scale.units) == lower_case(column);
  }

  void add_term(const DesignColumn& column, std::set<std::string>& curved) {
    // A smooth is shown as a curve, of which two points would tell little.
    if (column.kind == DesignColumn::Kind::smooth) {
      curved.insert(column.variables.front().columns.begin(), column.variables.front().columns.end());
      return;
    }
    std::vector<std::string> names;
    for (const TermVariable& variable : column.variables) {
      for (const std::string& name : variable.columns) {
        if (variable.name.starts_with("me(") && name != variable.columns.front()) continue;  // its error
        if (!has_name(names, name)) names.push_back(name);
        if (!is_straight_in(variable.name, name)) curved.insert(name);
      }
    }
    const auto is_same = [&](const std::vector<std::string>& term) {
      return std::is_permutation(term.begin(), term.end(), names.begin(), names.end());
    };
    if (!names.empty() && !std::ranges::any_of(terms_, is_same)) terms_.push_back(std::move(names));
  }

  [[nodiscard]] std::vector<std::string> partners_of(const std::vector<std::string>& names) const {
    std::vector<std::string> partners;
    for (const std::vector<std::string>& term : terms_) {
      if (!std::ranges::all_of(names, [&](const std::string& name) { return has_name(term, name); }))
        continue;
      for (const std::string& other : term) {
        if (!has_name(names, other) && !has_name(partners, other)) partners.push_back(other);
      }
    }
    return partners;
  }

  [[nodiscard]] std::string setting_of(const std::vector<std::string>& names) const {
    std::vector<std::string> averaged, held, parts;
    for (const std::string& other : partners_of(names))
      (variables_.at(other).is_discrete ? averaged : held).push_back(other);
    if (!averaged.empty()) parts.push_back("averaged over " + in_a_series(averaged));
    if (!held.empty()) parts.push_back("at the mean of " + in_a_series(held));
    return joined(parts, " and ");
  }

  // On the linear predictor's scale the variables that share no term cancel, so a large grid can do without.
  [[nodiscard]] ComparedMeans means_by(const std::vector<std::string>& names, const Outcome& outcome) const {
    constexpr double largest_grid = 2000;
    MeansOptions options{
        .outcome = outcome, .level = level_, .hdi = false, .threads = threads_, .derived = true};
    double cells = 1;
    for (const auto& [name, variable] : variables_)
      cells *= variable.is_discrete ? static_cast<double>(variable.size()) : 1;
    for (const auto& [name, variable] : variables_) {
      const auto interacts = [&, &other = name](const std::string& own) {
        return has_name(partners_of({own}), other);
      };
      if (has_name(names, name)) {
        options.at.push_back(variable.values);
      } else if (cells > largest_grid && reading_.is_constant && variable.is_discrete && nested_.empty() &&
                 !std::ranges::any_of(names, interacts)) {
        options.at.push_back(variable.values.take(std::vector<Index>{0}));
      }
    }
    return ComparedMeans(marginal_means(source_, names, options));
  }

  void add_main_effect(const ComparedVariable& variable) {
    const ComparedMeans means = means_by({variable.name()}, reading_.outcome);
    for (const Step& step : variable.steps(true))
      levels_.add({{step}, "", setting_of({variable.name()})}, means.across({step}, {}, levels_.of_ratios()));
  }

  void add_simple_effects(const std::vector<std::string>& term) {
    const ComparedMeans means = means_by(term, reading_.outcome);
    for (const std::size_t which : {0, 1}) {
      const ComparedVariable& effect = variables_.at(term[which]);
      const ComparedVariable& within = variables_.at(term[1 - which]);
      if (!within.is_discrete || nested_.contains(within.name())) continue;
      for (Index i = 0; i < within.values.size(); ++i) {
        const std::string level = within.values.text(i);
        for (const Step& step : effect.steps(true)) {
          levels_.add({{step}, setting_words(within.name(), level), setting_of(term), within.name()},
                      means.across({step}, {{within.name(), level}}, levels_.of_ratios()));
        }
      }
    }
  }

  // Covariates come first, so that the last step, which gets its direction, is between two levels.
  void add_interaction(std::vector<std::string> term) {
    std::stable_partition(term.begin(), term.end(),
                          [&](const std::string& name) { return !variables_.at(name).is_discrete; });
    std::vector<std::vector<Step>> products(1);
    for (const std::string& name : term) {
      std::vector<std::vector<Step>> longer;
      for (const std::vector<Step>& steps : products) {
        for (const Step& step : variables_.at(name).steps(false)) longer.emplace_back(steps).push_back(step);
      }
      if (longer.size() > most_interaction_contrasts) return;
      products = std::move(longer);
    }
    const ComparedMeans means = means_by(term, Outcome::link(design().predictors()[predictor_].name));
    for (const std::vector<Step>& steps : products)
      interactions_.add({steps, "", setting_of(term)}, means.across(steps, {}, false));
  }

  [[nodiscard]] Estimates heading(std::string key, std::string title, std::string outcome,
                                  Scale scale) const {
    return {
        .key = std::move(key),
        .title = std::move(title),
        .outcome = std::move(outcome),
        .scale = std::move(scale),
        .level = level_,
        .hdi = false,
        .notes = {
            "Other factors are averaged over with equal weights, and other covariates are at their means." +
            std::string(design().is_grouped() ? " Group effects are zero." : "")}};
  }

  [[nodiscard]] Estimates levels_heading() const {
    const std::string subject =
        reading_.subject + (reading_.caveat.empty() ? "" : " (" + reading_.caveat + ")");
    if (reading_.measure == Reading::Measure::percent)
      return heading("comparisons", "Differences in " + subject + ", in per cent", "Difference",
                     {.units = "%", .form = Scale::Form::difference});
    if (reading_.measure == Reading::Measure::odds_ratio)
      return heading("comparisons", "Ratios of " + subject, "Odds ratio",
                     {.units = "odds", .form = Scale::Form::ratio});
    return heading("comparisons", "Differences in " + subject, "Difference",
                   outcome_function(source_.model(), reading_.outcome).scale.differenced());
  }

  [[nodiscard]] Estimates interactions_heading() const {
    return heading("interactions", "Interactions in " + reading_.subject + ", as differences of differences",
                   "Difference of differences",
                   scale_of_predictor(source_.model(), predictor_).differenced().differenced());
  }

  ModelDraws source_;  // in the columns of the raw data
  int predictor_;
  Reading reading_;
  double level_;
  int threads_;
  std::vector<std::vector<std::string>> terms_;  // the data's columns in each
  std::vector<std::string> names_;               // of all those columns, in order
  std::map<std::string, ComparedVariable> variables_;
  std::set<std::string> nested_;
  ComparisonList levels_;
  ComparisonList interactions_{Reading::Measure::difference};
};

LINDLEY_INLINE PredictorEffects effects_of_predictor(const ModelDraws& source, int predictor, double level,
                                                     int threads) {
  return EffectFinder(source, predictor, level, threads).find();
}

}  // namespace lindley::detail
