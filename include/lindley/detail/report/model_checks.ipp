#pragma once

#include "lindley/detail/report/model_checks.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <string>
#include <utility>

#include "lindley/core/special.hpp"
#include "lindley/detail/outcome/response_scale.hpp"
#include "lindley/detail/plot/model_units.hpp"
#include "lindley/detail/report/method_words.hpp"
#include "lindley/detail/report/references.hpp"
#include "lindley/detail/report/term_names.hpp"
#include "lindley/detail/report/term_words.hpp"
#include "lindley/detail/wording/findings.hpp"
#include "lindley/evidence/power_scaling.hpp"
#include "lindley/plot/checks.hpp"
#include "lindley/plot/decision_checks.hpp"
#include "lindley/plot/psychometric.hpp"
#include "lindley/predict/psychometric_summary.hpp"
#include "lindley/predict/replicates.hpp"

namespace lindley::detail {

// Fewer data sets where they are large, but enough for a 95% interval.
inline CheckOptions report_check_options(const ModelDraws& source, double level, int threads) {
  constexpr Index simulated_rows = 10'000'000;
  const Index draws = std::clamp<Index>(simulated_rows / source.design().rows().size, 200, 1000);
  return {.draws = std::min(draws, source.draws().size()), .level = level, .threads = threads};
}

// The mean is fitted, so it is the tails and the ends of the scale that show a wrong family.
inline std::vector<Statistic> telling_statistics(const AnyModel& model) {
  const AnyFamily& family = model.likelihood().traits();
  if (family.counts_successes()) return {"proportion"};
  if (is_nominal(model) || is_circular(model)) return {};  // their own defaults
  std::vector<Statistic> statistics{"mean", "sd"};
  const Support& support = model.likelihood().support();
  Observation between = model.design().rows().observation(0);
  between.response += 0.5;
  const bool is_whole =
      family.measure ? family.is_discrete() : model.likelihood().objection(between).has_value();
  if (support.upper < infinity && (is_whole || family.has_point_mass(support.lower))) {
    for (Statistic& end : scale_ends(model)) statistics.push_back(std::move(end));
  } else if (is_whole || family.has_point_mass(0)) {
    statistics.insert(statistics.end(), {"mean(y == 0)", "max"});
  } else {
    statistics.insert(statistics.end(), {"quantile(0.05)", "quantile(0.95)"});
  }
  return statistics;
}

LINDLEY_INLINE Figure replicates_figure(const ModelDraws& source, int threads) {
  return plot_replicates(replicated_data(source, {.draws = std::min<Index>(30, source.draws().size()),
                                                  .threads = threads,
                                                  .most_rows = rows_of_a_density}));
}

LINDLEY_INLINE PredictiveCheck overall_check(const ModelDraws& source, double level, int threads) {
  CheckOptions options = report_check_options(source, level, threads);
  options.statistics = telling_statistics(source.model());
  return predictive_check(source, options);
}

LINDLEY_INLINE std::optional<PredictiveCheck> condition_check(const ModelDraws& source, double level,
                                                              int threads) {
  const AnyModel& model = source.model();
  CheckOptions options = report_check_options(source, level, threads);
  options.by = leading_factors(model.design(), 12);
  if (is_psychometric(model) && model.design().data().has(stimulus_name(model))) {
    options.by.resize(std::min<std::size_t>(options.by.size(), 1));
    options.binned = stimulus_name(model);
  }
  if (options.by.empty() && options.binned.empty()) return std::nullopt;
  return predictive_check(source, options);
}

LINDLEY_INLINE PredictiveCheck each_participant_check(const ModelDraws& source, double level, int threads) {
  const Design& design = source.design();
  std::map<int, Index> sizes;
  for (const int member : design.rows().groups[grouping_position(design, "")].level) ++sizes[member];
  CheckOptions options = report_check_options(source, level, threads);
  if (!source.model().family().counts_successes() && !is_nominal(source.model()) &&
      !is_circular(source.model()) &&
      std::ranges::all_of(sizes, [](const auto& entry) { return entry.second > 1; }))
    options.statistics = {"mean", "sd"};
  return participant_check(source, options);
}

LINDLEY_INLINE DecisionCheck decisions_check(const ModelDraws& source, double level, int threads) {
  return check_decisions(source, {.by = leading_factors(source.design(), 12),
                                  .draws = report_check_options(source, level, threads).draws,
                                  .level = level,
                                  .threads = threads});
}

// A miss counts if chance would hardly give one so large among this many, and if it is large enough to
// matter: with many rows, the slightest departure leaves the interval.
class MissJudge {
 public:
  MissJudge(const AnyModel& model, std::size_t comparisons)
      : least_z_(std::sqrt(2 * std::log(25.0 * static_cast<double>(comparisons + 3)))),
        spread_(sd(observed_responses(model))) {}

  // `side` is the replicates' SD on the side of the observed value, since they may be skewed or have wild
  // tails.
  [[nodiscard]] bool is_grave(double gap, double side, double p_value, bool is_share) const {
    constexpr double rarest = 0.005, least_share = 0.03, least_sds = 0.1;
    return std::min(p_value, 1 - p_value) <= rarest && gap > least_z_ * side &&
           gap > (is_share ? least_share : least_sds * spread_);
  }

 private:
  double least_z_;
  double spread_;
};

inline std::vector<std::string> grave_misses(const AnyModel& model, const PredictiveCheck& check) {
  const MissJudge judge(model, check.rows.size());
  std::vector<std::string> grave;
  for (const std::size_t i : rows_outside_interval(check)) {
    const PredictiveCheck::Row& row = check.rows[i];
    const QuantityView replicates = check.draws().column(static_cast<Index>(i));
    const double centre = median(replicates);
    const double side = std::abs(quantile(replicates, row.observed > centre ? 0.975 : 0.025) - centre) / 1.96;
    if (judge.is_grave(std::abs(row.observed - centre), side, row.p_value,
                       row.units == Statistic::Units::share))
      grave.push_back(miss_words(check, i));
  }
  return grave;
}

inline std::vector<std::string> grave_misses(const AnyModel& model, const DecisionCheck& check) {
  const MissJudge judge(model, check.rows.size() * (1 + check.quantiles.size()));
  const double z = normal_quantile((1 + check.level) / 2);
  std::vector<std::string> grave;
  for (const DecisionCheck::Row& row : check.rows) {
    const auto examine = [&](const DecisionCheck::Comparison& one, const std::string& what, bool is_share) {
      const double end = one.observed > one.predicted ? one.interval.upper : one.interval.lower;
      if (!judge.is_grave(std::abs(one.observed - one.predicted), std::abs(end - one.predicted) / z,
                          one.p_value, is_share))
        return;
      grave.push_back("the observed " + what + " of " + check.decision + " = " + row.decision + " (" +
                      row.group + ") was " + estimate_words(one.observed, one.interval).estimate +
                      ", against a predicted " + estimate_text(one.predicted, one.interval));
    };
    examine(row.proportion, "proportion", true);
    for (std::size_t q = 0; q < row.times.size(); ++q)
      examine(row.times[q], percent_text(check.quantiles[q]) + " quantile of the times", false);
  }
  return grave;
}

// Recorded rewards don't belong to simulated choices, so such replicates may miss though the model is right.
inline bool can_be_replicated(const AnyModel& model) {
  return columns_without_feedback(model.design()).empty();
}

// "for rt, " in a model of several responses.
inline std::string lead_of_response(const Design& design) {
  return design.response_key().empty() ? "" : "for " + plain_response_name(design) + ", ";
}

void add_check(ModelCheck& result, const AnyModel& model, const Tabular auto& check,
               const std::string& lead) {
  constexpr std::size_t most_named = 3;
  Sheet sheet = tabulate(check);
  sheet.title = "Predictive check " + lead;
  result.section.contents.insert(result.section.contents.end(), {plot_check(check), sheet});
  add_sentence(result.section.finding,
               as_sentence(lead_of_response(model.design()) + lead + ", " + finding_of(check)));
  std::vector<std::string> grave = grave_misses(model, check);
  if (grave.empty() || !result.problems.empty() || !can_be_replicated(model)) return;
  grave.resize(std::min(grave.size(), most_named));

  result.problems.push_back({Severity::warning, "misfit",
                             "The model does not reproduce its data: " + lead_of_response(model.design()) +
                                 joined(grave, "; ") + ".",
                             "Its estimates and intervals may then mislead. See the predictive checks, and "
                             "try a family or terms that can produce such data."});
}

LINDLEY_INLINE ModelCheck check_of_whole_sample(const ModelDraws& source, const ReportOptions& options) {
  const AnyModel& model = source.model();
  const Index draws = report_check_options(source, options.level, options.threads).draws;
  ModelCheck result{
      {.title = "Predictive checks of the whole sample" + response_in_title(model.design()),
       .contents = {"A model that suits the data simulates data like them. Look for where and by how much it "
                    "departs: with many rows even a slight departure leaves the interval, and the number of "
                    "misses is no test."},
       .method = "For posterior predictive checks (" + citation(Work::predictive_checks) +
                 "), we simulated " + prose_count(draws, "data set") + " with the observed design" +
                 (model.design().is_grouped() ? " and the fitted group effects." : ".")}};
  if (!can_be_replicated(model)) {
    const std::string reused = "Simulations reused the recorded " +
                               in_a_series(columns_without_feedback(model.design())) +
                               ", whatever response they gave.";
    add_sentence(result.section.finding, reused);
    result.section.contents.emplace_back(reused);
    result.problems.push_back({Severity::note, "no_feedback", reused,
                               "The predictive checks then can't tell whether the model suits its data. Give "
                               "the state a feedback."});
  }
  add_if_possible(result.section, "the check of all rows", [&] {
    if (model.design().rows().has_trials() || !model.family().counts_successes()) {
      result.section.contents.emplace_back(replicates_figure(source, options.threads));
    }
    add_check(result, model, overall_check(source, options.level, options.threads), "over all observations");
  });
  add_if_possible(result.section, "the check by condition", [&] {
    const auto check = condition_check(source, options.level, options.threads);
    if (!check) return;
    std::vector<std::string> by = check->replicated.factors;
    std::erase(by, check->replicated.statistic_factor);
    for (std::string& name : by) name.insert(0, name == check->binned ? "bins of " : "");
    add_check(result, model, *check, "by " + in_a_series(by));
  });
  if (has_decision_times(model)) {
    add_if_possible(result.section, "the check of the decisions", [&] {
      add_check(result, model, decisions_check(source, options.level, options.threads), "by decision");
    });
  }
  return result;
}

inline std::string advice_on_spread(const AnyModel& model, const Grouping& grouping) {
  const AnyFamily& family = model.likelihood().traits();
  const std::vector<std::string>& names = family.formula_names;
  const bool has_spread = names.size() > 1 && family.main_names.empty() && !family.has_decisions() &&
                          model.likelihood().parameters()[1].link != Link::logit;
  if (!has_spread || model.design().predictor_of(names[1])) return "See their predictive checks.";
  return "Consider letting the spread vary too, with a formula such as " + names[1] + " ~ 1 + (1 | " +
         grouping.name + ").";
}

// One participant who stands out is no fault of the model's, but a fifth of them are.
inline void add_participants_problem(ModelCheck& result, const AnyModel& model, const PredictiveCheck& check,
                                     const Grouping& grouping) {
  constexpr double least_share = 0.2, rarest = 0.025;
  std::map<std::string, double> misses;
  for (const PredictiveCheck::Row& row : check.rows)
    misses[row.statistic] += std::min(row.p_value, 1 - row.p_value) < rarest ? 1 : 0;
  const auto count = static_cast<double>(grouping.levels.size());
  const double expected = 2 * rarest * count;
  for (const auto& [statistic, missed] : misses) {
    if (missed <= std::max(least_share * count, expected + 4 * std::sqrt(expected) + 1)) continue;
    result.problems.push_back(
        {Severity::warning, "misfit",
         "The model does not reproduce how the " + noun_of_levels(model.design(), grouping.name) +
             " differ: " + lead_of_response(model.design()) + "the observed " + statistic_words(statistic) +
             " of " + exact_text(missed) + " of the " + exact_text(count) +
             " lay outside its 95% predictive interval.",
         statistic == "sd" ? advice_on_spread(model, grouping) : "See their predictive checks."});
  }
}

LINDLEY_INLINE ModelCheck check_of_participants(const ModelDraws& source, const ReportOptions& options) {
  constexpr std::size_t curves_in_a_figure = 1000;
  const Grouping& grouping = source.design().groupings().at(0);
  ModelCheck result{
      {.title = "Predictive checks of each " + grouping.name + response_in_title(source.design())}};
  Section& section = result.section;
  if (is_psychometric(source.model())) {
    add_if_possible(section, "the psychometric curves", [&] {
      const std::vector<std::string>& all = grouping.levels;
      for (std::size_t first = 0; first < all.size(); first += curves_in_a_figure) {
        section.contents.emplace_back(plot_participant_curves(
            source,
            {.participants = {&all[first], all.data() + std::min(first + curves_in_a_figure, all.size())},
             .level = options.level}));
      }
      section.contents.emplace_back(plot_population_curves(source, {.level = options.level}));
    });
  }
  add_if_possible(section, "the check of each " + grouping.name, [&] {
    const PredictiveCheck check = each_participant_check(source, options.level, options.threads);
    Sheet sheet = tabulate(check);
    sheet.title = "Predictive check of each " + grouping.name;
    section.contents.insert(section.contents.end(), {plot_check(check), sheet});
    section.finding = as_sentence(lead_of_response(source.design()) + "for single " +
                                  noun_of_levels(source.design(), grouping.name) + ", " + finding_of(check));
    if (can_be_replicated(source.model())) add_participants_problem(result, source.model(), check, grouping);
  });
  return result;
}

// Any informative prior makes a parameter sensitive to both sides. They conflict where the prior also pulls
// the mean far, or where the data move a parameter that its prior all but fixes: such a prior scores about
// 0.15.
inline bool is_conflict(const PowerScaling::Row& row, double threshold) {
  constexpr double far_shift = 0.5, dominant_prior = 0.13;
  return std::abs(row.prior_shift) >= far_shift ||
         (row.prior >= dominant_prior && row.likelihood >= threshold);
}

inline std::string flagged_words(const std::vector<std::string>& phrases) {
  constexpr std::size_t most_named = 3;
  if (phrases.size() <= most_named) return in_a_series(phrases);
  return prose_count(std::ssize(phrases), "parameter") + ", most of all " + phrases.front();
}

LINDLEY_INLINE ModelCheck check_of_priors(const Fit& fit, const ReportOptions& options) {
  ModelCheck result{{.title = "Influence of the priors"}};
  Section& section = result.section;
  add_if_possible(section, "the priors' influence", [&] {
    const PowerScalingOptions how{.threads = options.threads};
    PowerScaling scaling = power_scaling(fit, how);
    section.contents.emplace_back(scaling);
    section.method =
        "We gauged the priors' influence by power-scaling (" + citation(Work::power_scaling) + ").";
    std::stable_sort(scaling.rows.begin(), scaling.rows.end(),
                     [](const auto& a, const auto& b) { return a.prior > b.prior; });
    const ReadableNames names(fit.model());
    std::vector<std::string> conflicts, sensitive;
    for (const PowerScaling::Row& row : scaling.rows) {
      if (row.prior >= how.threshold)
        (is_conflict(row, how.threshold) ? conflicts : sensitive).push_back(names.phrase(row.name));
    }
    const auto add = [&](const Problem& problem) {
      add_sentence(section.finding, problem.finding);
      result.problems.push_back(problem);
    };
    if (!conflicts.empty()) {
      add({Severity::warning, "prior_conflict",
           "Power-scaling suggested a conflict between the priors and the data for " +
               flagged_words(conflicts) + ".",
           "Check that the priors suit the data's units, and see how the results change under wider ones."});
    }
    if (!sensitive.empty()) {
      add({Severity::note, "prior_influence",
           std::string(conflicts.empty() ? "By power-scaling, the priors had some influence on "
                                         : "The priors also had some influence on ") +
               flagged_words(sensitive) + ".",
           "That is to be expected where priors are informative or the data say little."});
    }
    if (section.finding.empty())
      section.finding = "Power-scaling found no parameter sensitive to the priors.";
  });
  return result;
}

}  // namespace lindley::detail
