#pragma once

#include "lindley/study/questions.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <utility>

#include "lindley/decision/derive.hpp"
#include "lindley/decision/rope.hpp"
#include "lindley/detail/evidence/point_null.hpp"
#include "lindley/detail/lists/lists.hpp"
#include "lindley/detail/text/positions.hpp"
#include "lindley/draws/diagnostics.hpp"
#include "lindley/evidence/savage_dickey.hpp"

namespace lindley {
namespace detail {

struct QuestionHeading {
  std::string subject;
  std::string label;
  std::vector<std::string> kinds;  // of its measures
  std::vector<double> settings;
};

// `values` gives at least one for each kind, in their order.
inline StudyQuestion headed_question(const QuestionHeading& heading,
                                     std::function<std::vector<double>(Replicate&)> values) {
  StudyQuestion question;
  for (const std::string& kind : heading.kinds)
    question.names.push_back(measure_name(kind, heading.label.empty() ? heading.subject : heading.label));
  question.description = joined(question.names, " ") + " of " + heading.subject;
  for (const double setting : heading.settings) question.description += " " + exact_text(setting);
  question.measure = [names = question.names, values = std::move(values)](Replicate& replicate) {
    const std::vector<double> found = values(replicate);
    Measures measures;
    for (std::size_t i = 0; i < names.size(); ++i) measures.push_back({names[i], found[i]});
    return measures;
  };
  question.check = [effect = heading.subject](const Replicate& replicate) {
    require_variables_of(replicate.model().variables().names, effect);
  };
  return question;
}

inline double one_if(bool condition) { return condition ? 1 : 0; }

inline std::string participant_column_of(const Replicate& replicate, const BayesFactorQuestion& options) {
  return options.participant_column.empty() ? replicate.data().columns().front().name()
                                            : options.participant_column;
}

inline void require_sound_looks(const Replicate& replicate, const BayesFactorQuestion& options) {
  const std::string column = participant_column_of(replicate, options);
  const Index participants = std::ssize(replicate.data()[column].factor().levels);
  if (options.looks.back() <= participants) return;
  throw Error("the last look is at " + std::to_string(options.looks.back()) + ", but " + in_quotes(column) +
              " has " + counted(participants, "level"));
}

inline std::vector<double> bayes_factor_values(Replicate& replicate, const std::string& claim,
                                               const BayesFactorQuestion& options) {
  const auto log_bf10_of = [&](const Fit& fit) {
    const SavageDickey test = savage_dickey(
        fit, claim, {.target_mcse = options.target_mcse, .seed = replicate.rng()(), .threads = 1});
    if (!test.reliable) replicate.distrust("The Bayes factor is unreliable. " + joined(test.warnings, " "));
    return -test.log_bf01;
  };
  const double compelling = std::log(options.threshold);
  double log_bf10 = options.looks.empty() ? log_bf10_of(replicate.fit()) : 0;
  int stopped_at = 0;
  for (const int look : options.looks) {
    stopped_at = look;
    log_bf10 = log_bf10_of(replicate.fit_first(look, participant_column_of(replicate, options)));
    if (std::abs(log_bf10) >= compelling) break;
  }
  return {log_bf10,
          inv_logit(-log_bf10),
          one_if(log_bf10 >= compelling),
          one_if(log_bf10 <= -compelling),
          one_if(!(std::abs(log_bf10) >= compelling)),
          static_cast<double>(stopped_at)};
}

LINDLEY_INLINE std::string measure_name(std::string_view kind, std::string_view subject) {
  return std::string(kind) + "(" + std::string(subject) + ")";
}

LINDLEY_INLINE void require_variables_of(const std::vector<std::string>& variables,
                                         const std::string& expression) {
  const Draws named(variables, Matrix::Zero(1, std::ssize(variables)), 1);
  if (named.find(expression)) return;
  for (const std::string& name : names_in(parse_expression(expression, syntax_of_draws))) {
    if (name != "pi") static_cast<void>(named.position(name));
  }
}

LINDLEY_INLINE std::vector<std::string> free_population_variables(const Replicate& replicate) {
  const Variables& variables = replicate.model().variables();
  std::vector<std::string> names;
  for (Index v = 0; v < variables.population; ++v) {
    const std::string& name = variables.names[v];
    if (replicate.truth().find(name) && !has_name(variables.constants, name) &&
        !has_item(variables.hidden, v))
      names.push_back(name);
  }
  return names;
}

}  // namespace detail

LINDLEY_INLINE StudyQuestion ask_power(const std::string& effect, const PowerQuestion& options) {
  using Side = PowerQuestion::Side;
  detail::require_interval_level(options.level);
  if (!std::isfinite(options.value)) throw Error("the value to exclude must be finite");
  std::vector<std::string> kinds{"power"};
  if (options.side == Side::either) kinds.insert(kinds.end(), {"above", "below"});
  return detail::headed_question(
      {effect, options.label, kinds, {options.level, options.value, static_cast<double>(options.side)}},
      [=](Replicate& replicate) -> std::vector<double> {
        const Quantity draws = derive(replicate.fit(), effect);
        const double tail = (1 - options.level) / (options.side == Side::either ? 2 : 1);
        const bool above = options.side != Side::below && quantile(draws, tail) > options.value;
        const bool below = options.side != Side::above && quantile(draws, 1 - tail) < options.value;
        return {detail::one_if(above || below), detail::one_if(above), detail::one_if(below)};
      });
}

LINDLEY_INLINE StudyQuestion ask_precision(const std::string& effect, const PrecisionQuestion& options) {
  detail::require_interval_level(options.level);
  if (options.width && !(*options.width > 0)) throw Error("the width to aim for must be positive");
  std::vector<std::string> kinds{"sd", "width", "ess"};
  if (options.width) kinds.emplace_back("precise");
  const double goal = options.width.value_or(0);
  return detail::headed_question({effect, options.label, kinds, {options.level, goal}},
                                 [=](Replicate& replicate) -> std::vector<double> {
                                   const Quantity draws = derive(replicate.fit(), effect);
                                   const double width = hdi(draws, options.level).width();
                                   return {sd(draws), width, ess_bulk(draws), detail::one_if(width <= goal)};
                                 });
}

LINDLEY_INLINE StudyQuestion ask_rope(const std::string& effect, Interval region,
                                      const RopeQuestion& options) {
  detail::require_rope(region);
  detail::require_interval_level(options.level);
  return detail::headed_question(
      {effect,
       options.label,
       {"rope_rejected", "rope_accepted", "rope_undecided"},
       {region.lower, region.upper, options.level}},
      [=](Replicate& replicate) -> std::vector<double> {
        const Equivalence decision =
            rope(derive(replicate.fit(), effect), region, {.level = options.level}).decision;
        return {detail::one_if(decision == Equivalence::rejected),
                detail::one_if(decision == Equivalence::accepted),
                detail::one_if(decision == Equivalence::undecided)};
      });
}

LINDLEY_INLINE StudyQuestion ask_bayes_factor(const std::string& claim, const BayesFactorQuestion& options) {
  const std::vector<int>& looks = options.looks;
  if (!(options.threshold > 1)) throw Error("the threshold of a Bayes factor must be above 1");
  if (!(options.target_mcse > 0)) throw Error("target_mcse must be positive");
  if (looks.empty() && !options.participant_column.empty())
    throw Error("participant_column is only for looks");
  if (!looks.empty() &&
      (looks[0] < 1 || std::adjacent_find(looks.begin(), looks.end(), std::greater_equal()) != looks.end()))
    throw Error("the looks must be numbers of participants that rise from 1 or more");
  detail::QuestionHeading heading{
      claim,
      options.label,
      {"log_bf10", "null_probability", "bf_for_effect", "bf_for_null", "bf_undecided"},
      {options.threshold, options.target_mcse}};
  if (!looks.empty()) heading.kinds.emplace_back("stopped_at");
  heading.settings.insert(heading.settings.end(), looks.begin(), looks.end());
  StudyQuestion question = detail::headed_question(
      heading, [=](Replicate& replicate) { return detail::bayes_factor_values(replicate, claim, options); });
  question.description += " " + options.participant_column;
  question.check = [=](const Replicate& replicate) {
    const AnyModel& model = replicate.model();
    detail::log_prior_density(model, detail::read_point_null(model, claim, 0), Rng(0));
    if (!options.looks.empty()) detail::require_sound_looks(replicate, options);
  };
  return question;
}

LINDLEY_INLINE StudyQuestion ask_recovery(const RecoveryQuestion& options) {
  detail::require_interval_level(options.level);
  StudyQuestion question{.description = "recovery of " + detail::joined(options.variables, ", ") + " " +
                                        detail::exact_text(options.level)};
  for (const std::string& name : options.variables)
    question.names.push_back(detail::measure_name("true", name));
  if (options.variables.empty()) question.names.emplace_back("the recovery of all variables");
  question.measure = [=](Replicate& replicate) {
    Measures measures;
    for (const std::string& name :
         options.variables.empty() ? detail::free_population_variables(replicate) : options.variables) {
      const Quantity draws = derive(replicate.fit(), name);
      const double truth = replicate.truth(name);
      const bool covered = equal_tailed_interval(draws, options.level).contains(truth);
      measures.push_back({detail::measure_name("true", name), truth});
      measures.push_back({detail::measure_name("estimate", name), mean(draws)});
      measures.push_back({detail::measure_name("covered", name), detail::one_if(covered)});
    }
    return measures;
  };
  question.check = [=](const Replicate& replicate) {
    for (const std::string& name : options.variables) {
      detail::require_variables_of(replicate.model().variables().names, name);
      detail::require_variables_of(replicate.truth().names(), name);
    }
  };
  return question;
}

}  // namespace lindley
