#pragma once

#include "lindley/study/simulator.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include "lindley/data/transform.hpp"
#include "lindley/detail/design/arguments.hpp"
#include "lindley/detail/design/plan.hpp"
#include "lindley/detail/design/variables.hpp"
#include "lindley/detail/engine/row_parameters.hpp"
#include "lindley/detail/engine/simulation.hpp"
#include "lindley/detail/lists/lists.hpp"
#include "lindley/detail/study/planned_design.hpp"
#include "lindley/detail/text/positions.hpp"
#include "lindley/family/catalogue.hpp"

namespace lindley {
namespace detail {

// For a family whose spec has no room for them, as when groups of rows have scales of different lengths.
inline AnyFamily with_top_categories_of(const AnyModel& model) {
  std::map<double, Observation> tops;
  for (const Observation& row : observations(model.design().rows())) {
    Observation& top = tops[row.threshold_group];
    if (row.response > top.response) top = row;
  }
  AnyFamily family = model.family();
  family.applies_response_terms = true;
  // The model keeps the columns that its rows point to.
  family.adapt = [model, tops](const FamilyUse& use) {
    AnyFamily used = family_for(model.family(), use);
    used.bind = [model, tops, bind = used.bind](std::span<const Observation> given) {
      std::vector<Observation> rows(given.begin(), given.end());
      for (const auto& top : tops) rows.push_back(top.second);
      return bind(rows);
    };
    return used;
  };
  return family;
}

// Of one response, if it isn't the model's own. A simulation in which no one chooses the top category must
// not lose a cutpoint.
inline std::optional<AnyFamily> simulated_family(const AnyModel& model, const Truth& truth) {
  const FamilySpec &stated = model.family().spec, directed = with_pilot_direction(stated, truth);
  if (directed != stated) return family_from(directed);
  if (model.family().response != AnyFamily::Response::category || stated.constants.contains("categories"))
    return std::nullopt;
  if (model.design().family_use().categories.empty() && lacks_responses(model.design()))
    throw Error("an ordinal model without responses needs its number of categories");
  const FamilySpec& settled = model.likelihood().spec();
  return settled != stated ? family_from(settled) : with_top_categories_of(model);
}

inline AnyModel simulated_model(const AnyModel& model, const Truth& truth) {
  std::vector<AnyFamily> families;
  bool differs = false;
  for (const AnyModel& response : model.each_response()) {
    const std::optional<AnyFamily> family = simulated_family(response, truth);
    differs = differs || family;
    families.push_back(family.value_or(response.family()));
  }
  if (!differs) return model;
  return {family_for_each_response(std::move(families)), model.design(), model.stated_priors(),
          model.method()};
}

// The names of parameters and the targets of priors show it.
inline bool speaks_of_several_responses(const ModelPlan& plan, const Truth& truth) {
  if (plan.formulas.size() < 2) return false;
  const Expression left = unbound_responses(two_sided_formula(plan.formulas.front()).arguments[0]).front();
  const std::string key = response_key(to_text(left_side(left, plan.family).response));
  const auto names_it = [&](const auto& value) {
    return value.first.starts_with(key + "_") || value.first.starts_with("b_" + key + "_");
  };
  const auto names_another = [&](const Prior& prior) {
    return !prior.target.resp.empty() && response_key(prior.target.resp) != key;
  };
  return plan.options.rescor || std::ranges::any_of(truth.values, names_it) ||
         std::ranges::any_of(plan.priors, names_another) ||
         (truth.pilot_model && !truth.pilot_model->responses().empty());
}

LINDLEY_INLINE AnyModel planned_model(const ModelPlan& plan, const Table& trials, const Truth& truth) {
  const DesignOptions options = plan.options.of_design();
  const AnyFamily family = speaks_of_several_responses(plan, truth)
                               ? family_for_each_formula(plan.formulas, trials, plan.family, options)
                               : plan.family;
  return simulated_model(
      {family, planned_design(plan.formulas, trials, family, options), plan.priors, plan.options.method},
      truth);
}

inline void require_experiment_suits(const Design& design, const Experiment& experiment,
                                     const Table& trials) {
  const auto labelled = mapped(experiment.labels, &Column::name);
  const auto limited = mapped(experiment.limits, &ResponseLimits::response);
  std::vector<std::string> censored, with_labels;
  for (const Design& response : design.each_response()) {
    const std::string& name = response.response_name();
    const bool predicts =
        !design.responses().empty() && std::ranges::count(design.variables(), name, &DataVariable::name) > 0;
    if (trials.has(name) && !predicts && !has_name(labelled, name))
      throw Error("the response " + in_quotes(name) + " is also a column of the design; rename one");
    if (!response.response_labels().empty()) with_labels.push_back(name);
    for (const AdditionCoding& coding : response.plan().additions) {
      if (coding.addition.member == &Observation::decision) with_labels.push_back(coding.name);
    }
    if (!response.family_use().censored) continue;
    censored.push_back(name);
    if (!has_name(limited, name))
      throw Error(name + " has cens(), so give the design the " + in_quotes("limits") +
                  " at which it is censored");
  }
  for (const std::string& name : limited) {
    if (!has_name(censored, name))
      throw Error(in_quotes(name) + " has limits, but is no response with cens()");
  }
  for (const std::string& name : labelled) {
    if (!has_name(with_labels, name))
      throw Error(in_quotes(name) + " has labels, but is no decision, and no response that takes them");
  }
  if (!experiment.staircase) return;
  if (!design.responses().empty() || design.is_sequential() || !design.latents().empty())
    throw Error("a staircase needs a model of one response, without a state, ar() or me()");
  if (!design.data().has(experiment.staircase->column)) {
    throw Error("no formula uses the staircase's column " + in_quotes(experiment.staircase->column) +
                "; give it the name of the model's stimulus");
  }
}

// A response's censoring is the column after its own.
inline void censor_at(const ResponseLimits& limits, const Design& design, Matrix& columns) {
  const auto response = static_cast<Index>(find_name(design.simulated_columns(), limits.response));
  for (Index row = 0; row < columns.rows(); ++row) {
    double& value = columns(row, response);
    columns(row, response + 1) = (value > limits.upper ? 1 : 0) - (value <= limits.lower ? 1 : 0);
    value = std::clamp(value, limits.lower, limits.upper);
  }
}

inline void require_finite_responses(const Design& design, const Matrix& columns, const Table& trials) {
  for (const Design& response : design.each_response()) {
    const auto column = static_cast<Index>(find_name(design.simulated_columns(), response.response_name()));
    for (Index i = 0; i < response.rows().size; ++i) {
      const Index row = design.responses().empty() ? i : response.rows_in_whole()[i];
      if (std::isfinite(columns(row, column))) continue;
      throw Error("the response simulated for " + trials.place(row) + " is " +
                  rounded_text(columns(row, column)) +
                  "; the true parameters overflow, or give no distribution");
    }
  }
}

// The failures of cbind(successes, failures) are what the new successes leave of the trials.
inline Table with_new_failures(Table data, const Design& response, const Table& simulated) {
  for (const AdditionCoding& coding : response.plan().additions) {
    const Expression& sum = coding.expression;
    if (coding.addition.member != &Observation::trials || !sum.is_call("+") ||
        !has_name(names_in(sum), response.response_name()))
      continue;
    if (sum.arguments.back().kind != Expression::Kind::name) return data.with(simulated[coding.name]);
    const Expression rest = binary_call("-", name_expression(coding.name), sum.arguments.front());
    return data.with(evaluate(simulated, rest).renamed(sum.arguments.back().text));
  }
  return data;
}

inline Table simulated_table(Table trials, const Design& simulated) {
  for (const std::string& name : simulated.simulated_columns()) trials = trials.with(simulated.data()[name]);
  for (const Design& response : simulated.each_response())
    trials = with_new_failures(std::move(trials), response, simulated.data());
  return trials.select(
      filtered(trials.names(), [](const std::string& name) { return name != row_number_column; }));
}

// They are measured from the values that were simulated.
inline void settle_latent_values(const Variables& variables, const Design& simulated, Vector& draw) {
  for (std::size_t v = 0; v < simulated.latents().size(); ++v) {
    const Variables::Group& effects = variables.groups[simulated.latents()[v].grouping];
    for (const LatentValue& value : simulated.latent_values(v))
      draw[variables.latents[v] + value.level] =
          value.origin + value.scale * draw[effects.effect(value.level, 0)];
  }
}

}  // namespace detail

LINDLEY_INLINE Simulator::Simulator(const AnyModel& model, const Truth& truth)
    : trials_(model.design().data()), model_(detail::simulated_model(model, truth)), truth_(model_, truth) {}

LINDLEY_INLINE Simulator::Simulator(const ModelPlan& model, const Experiment& experiment, const Truth& truth,
                                    std::uint64_t seed)
    : trials_(trials_of(experiment, seed)),
      model_(detail::planned_model(model, trials_, truth)),
      truth_(model_, truth),
      staircase_(experiment.staircase),
      track_length_(experiment.trials),
      limits_(experiment.limits) {
  detail::require_experiment_suits(model_.design(), experiment, trials_);
}

LINDLEY_INLINE Simulation Simulator::operator()(Rng& rng) const {
  Vector draw = truth_(rng);
  Table trials = trials_;
  Matrix columns = staircase_ ? run_staircases(draw, rng, trials)
                              : detail::simulate_columns(model_, std::span(draw.data(), draw.size()), rng);
  for (const ResponseLimits& limits : limits_) detail::censor_at(limits, model_.design(), columns);
  detail::require_finite_responses(model_.design(), columns, trials);
  Vector responses = columns.reshaped();
  const Design simulated = model_.design().with_response(responses);
  detail::settle_latent_values(model_.variables(), simulated, draw);
  return {detail::simulated_table(std::move(trials), simulated),
          Draws(model_.variables().names, Eigen::Map<const Matrix>(draw.data(), 1, draw.size()), 1),
          std::move(responses)};
}

// All tracks advance together, so that each step evaluates the model once.
LINDLEY_INLINE Matrix Simulator::run_staircases(const Vector& draw, Rng& rng, Table& trials) const {
  const Index tracks = trials.rows() / track_length_;
  std::vector procedures(tracks, staircase_->next);
  std::vector<StaircaseTrial> history(trials.rows());
  std::vector<Index> rows(tracks);
  std::vector<double> stimuli(tracks), all_stimuli(trials.rows());
  std::vector<Observation> answers(tracks);
  const bool has_decisions = model_.family().has_decisions();
  detail::FamilyParameters parameters(model_);
  Matrix responses = Matrix::Zero(trials.rows(), std::ssize(model_.design().simulated_columns()));
  for (Index step = 0; step < track_length_; ++step) {
    for (Index t = 0; t < tracks; ++t) {
      rows[t] = t * track_length_ + step;
      stimuli[t] = all_stimuli[rows[t]] = procedures[t](std::span(history).subspan(t * track_length_, step));
      if (!staircase_->range.contains(stimuli[t]))
        throw Error("the staircase chose " + detail::rounded_text(stimuli[t]) +
                    ", which is outside its range");
    }
    const Table presented = trials.take(rows).with({staircase_->column, stimuli});
    const DesignRows now = model_.design().rows_for(presented);
    const Matrix inputs = detail::inputs_at(model_, now, {draw.data(), draw.data() + draw.size()});
    model_.likelihood().simulate_rows({observations(now), parameters(inputs, model_.curve_data(now))}, rng,
                                      answers.data());
    for (Index t = 0; t < tracks; ++t) {
      responses(rows[t], 0) = answers[t].response;
      if (has_decisions) responses(rows[t], 1) = answers[t].decision;
      history[rows[t]] = {stimuli[t], has_decisions ? answers[t].decision : answers[t].response};
    }
  }
  trials = trials.with({staircase_->column, std::move(all_stimuli)});
  return responses;
}

LINDLEY_INLINE Simulation simulate(const ModelPlan& model, const Experiment& experiment, const Truth& truth,
                                   std::uint64_t seed) {
  Rng rng = Rng(seed).stream(0);
  return Simulator(model, experiment, truth, seed)(rng);
}

LINDLEY_INLINE Simulation simulate(const AnyModel& model, const Truth& truth, std::uint64_t seed) {
  Rng rng = Rng(seed).stream(0);
  return Simulator(model, truth)(rng);
}

}  // namespace lindley
