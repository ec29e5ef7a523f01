#pragma once

#include "lindley/study/plan.hpp"

#include <memory>
#include <set>
#include <string>
#include <utility>

#include "lindley/detail/design/plan.hpp"
#include "lindley/detail/lists/lists.hpp"
#include "lindley/detail/study/planned_design.hpp"
#include "lindley/detail/study/results_file.hpp"
#include "lindley/detail/text/positions.hpp"
#include "lindley/io/analysis_file.hpp"
#include "lindley/io/analysis_parts.hpp"

namespace lindley {
namespace detail {

struct PreparedCondition {
  Simulator simulator;
  AnyModel analysis;
  bool learns_design = false;  // from each data set, whose predictors are not those that were planned

  [[nodiscard]] Replicate replicate(SamplerOptions sampler, Rng rng) const {
    Simulation simulation = simulator(rng);
    const Design& planned = analysis.design();
    const Design design =
        learns_design ? Design(planned.formulas(), simulation.data, analysis.family(), planned.options())
                      : planned.with_response(simulation.responses);
    AnyModel model(analysis.family(), design, analysis.stated_priors(), analysis.method());
    return {std::move(simulation), std::move(model), std::move(sampler), rng};
  }
};

// What only later kinds of model have comes last and only if it is there, so that older results stay usable.
inline std::string option_identity(const FamilySpec& family, const DesignOptions& options) {
  std::string text;
  if (!family.parts.empty() || !family.parameters.empty()) text = to_json_text(Analysis{.family = family});
  if (!options.state.empty()) text += to_json_text(to_json_value(options.state));
  if (options.rescor) text += *options.rescor ? "rescor" : "no rescor";
  return text;
}

inline std::string model_identity(const AnyModel& model) {
  const FamilySpec& family = model.family().spec;
  const DesignOptions& options = model.design().options();
  std::vector<std::string> parts = model.design().formulas();
  parts.insert(parts.end(), {family.name, family.link, family.curve, method_name(model.method()),
                             options.nonlinear ? "nonlinear" : ""});
  for (const double bound : family.bounds) parts.push_back(exact_text(bound));
  for (const auto& [name, value] : family.constants) parts.insert(parts.end(), {name, exact_text(value)});
  for (const auto& [factor, coding] : options.contrasts) {
    parts.insert(parts.end(), {factor, coding.name});
    for (const std::vector<double>& row : coding.matrix)
      parts.push_back(to_json_text(JsonValue::numbers(row)));
  }
  for (const Priors::Group& group : model.priors().groups) {
    if (!group.centrings.empty()) parts.emplace_back("centred");
  }
  // These carry the order of the levels.
  parts.insert(parts.end(), model.variables().names.begin(), model.variables().names.end());
  return joined(parts, "\n") + option_identity(family, options);
}

// To a few digits, since computed numbers can differ in their last ones between a cluster's processors.
inline std::string rows_identity(const Table& table) {
  std::string text;
  for (const Column& column : table.columns()) {
    std::string cells;
    for (Index row = 0; row < column.size(); ++row)
      cells +=
          (column.is_numeric() ? rounded_text(column.cells().numbers[row], 11) : column.text(row)) + "\n";
    text += column.name() + study_digest(cells);
  }
  return text;
}

inline void require_sound_plan(const StudyPlan& plan) {
  const SamplerOptions& sampler = plan.sampler;
  validate(sampler);
  if (sampler.seed != SamplerOptions{}.seed)
    throw Error("each fit takes its seed from the study; set the study's seed, not the sampler's");
  if (sampler.threads > 1 || sampler.progress || sampler.checkpoint || sampler.stop.stop_possible())
    throw Error("give threads, progress and stop to the run of the study, not to its sampler");
  if (plan.questions.empty()) throw Error("the study asks no question");
  std::set<std::string> names;
  for (const StudyQuestion& question : plan.questions) {
    if (!question.measure)
      throw Error("the question " + in_quotes(question.description) + " has no function");
    for (const std::string& name : question.names) {
      if (!names.insert(name).second)
        throw Error("two questions measure " + name + "; give one of them a label");
    }
  }
}

// A wide prior can give data that overflow now and then, but a plan whose simulations all fail is at fault.
inline Replicate first_usable_replicate(const PreparedCondition& condition, const StudyPlan& plan) {
  constexpr int attempts = 20;
  for (int attempt = 1;; ++attempt) {
    try {
      return condition.replicate(plan.sampler, Rng(plan.seed).stream(attempt));
    } catch (const Error&) {
      if (attempt == attempts) throw;
    }
  }
}

// Where a simulation may not do what its reader assumes.
inline std::vector<std::string> simulation_warnings(const Design& design) {
  std::vector<std::string> warnings;
  const auto is_uneven = [](const Observation& row) { return row.weight != 0 && row.weight != 1; };
  for (const Design& response : design.each_response()) {
    if (!response.family_use().weighted || std::ranges::none_of(observations(response.rows()), is_uneven))
      continue;
    warnings.emplace_back(
        "Each row is simulated once, whatever its weight, so the fits' intervals need not have their stated "
        "coverage.");
  }
  const std::optional<StatePlan>& state = design.plan().state;
  if (state && state->feedback.empty() && std::ssize(state->inputs) > StatePlan::decision + 1 &&
      !lacks_responses(design)) {
    warnings.emplace_back(
        "The state has no feedback, so a simulated trial keeps the outcome that it had in the data, whatever "
        "is chosen.");
  }
  return warnings;
}

inline void check_condition(const PreparedCondition& condition, const StudyPlan& plan,
                            std::vector<std::string>& warnings) {
  append_new(warnings, simulation_warnings(condition.simulator.model().design()));
  const Replicate example = first_usable_replicate(condition, plan);
  for (const auto& start : plan.sampler.init) position_of_variable(example.model().variables(), start.first);
  for (const StudyQuestion& question : plan.questions) {
    if (question.check) question.check(example);
  }
  for (const Problem& problem : example.model().design().problems()) {
    if (problem.severity != Problem::Severity::note) append_new(warnings, std::span(&problem.finding, 1));
  }
}

inline Study assemble_study(std::vector<Measures> labels, std::vector<PreparedCondition> conditions,
                            const StudyPlan& plan) {
  Study study{.conditions = std::move(labels), .replicates = plan.replicates, .seed = plan.seed};
  if (plan.truth.pilot) {
    for (const std::string& warning : plan.truth.pilot->warnings())
      study.warnings.push_back("The pilot: " + warning);
  }
  for (const PreparedCondition& condition : conditions) {
    check_condition(condition, plan, study.warnings);
    study.identity["design"] += rows_identity(condition.simulator.trials());
    study.identity["model"] += study_digest(model_identity(condition.analysis));
    if (plan.generator)
      study.identity["generator"] += study_digest(model_identity(condition.simulator.model()));
  }
  if (plan.generator) study.identity["generator"] += priors_identity(plan.generator->priors);
  SamplerOptions sampler = plan.sampler;
  sampler.threads = 1;
  study.identity["truth"] = truth_identity(plan.truth);
  study.identity["sampler"] = to_json_text(to_json_value(sampler));
  for (const StudyQuestion& question : plan.questions)
    study.identity["questions"] += question.description + "\n";

  study.replicate = [prepared = std::make_shared<const std::vector<PreparedCondition>>(std::move(conditions)),
                     questions = plan.questions, sampler](Index condition, Rng rng, const StopToken& stop) {
    SamplerOptions settings = sampler;
    settings.stop = stop;
    Replicate replicate = (*prepared)[condition].replicate(std::move(settings), rng);
    ReplicateResult result;
    for (const StudyQuestion& question : questions) {
      for (StudyMeasure& measure : question.measure(replicate)) result.measures.push_back(std::move(measure));
    }
    if (replicate.failure()) {
      result.status = ReplicateResult::Status::failed_checks;
      result.message = *replicate.failure();
    }
    return result;
  };
  require_runnable(study);
  return study;
}

// What the generator simulates and the model reads gets a stand-in.
inline AnyModel analysis_of_generator(const ModelPlan& model, const Simulator& generator,
                                      const Truth& truth) {
  const std::vector<std::string> simulated = generator.model().design().simulated_columns();
  std::vector<std::string> read;
  for (const auto& update : model.options.state.update)
    append_all(read, names_in(parse_expression(update.second)));
  for (const std::string& formula : model.formulas) {
    const std::vector<Expression> sides = two_sided_formula(formula).arguments;
    if (&formula == &model.formulas.front())
      std::erase_if(read,
                    [own = names_in(sides[0])](const std::string& name) { return has_name(own, name); });
    append_all(read, names_in(sides[1]));
  }
  Table trials = generator.trials();
  for (const std::string& name : simulated) {
    const auto is_it = [&](const AnyModel& one) { return one.design().response_name() == name; };
    const std::vector<AnyModel> responses = filtered(generator.model().each_response(), is_it);
    if (has_name(read, name))
      trials = with_stand_in(trials, name, responses.empty() ? AnyFamily() : responses.front().family());
  }
  AnyModel analysis = planned_model(model, trials, truth);
  for (const Design& response : analysis.design().each_response()) {
    if (has_name(simulated, response.response_name())) continue;
    throw Error("the generator simulates " + joined(simulated, ", ") + ", but the model's response is " +
                response.response_name());
  }
  return analysis;
}

// Default priors are scaled by the predictors, so a stand-in must not set them. A truth from the model's own
// priors needs none, and is calibrated only if every fit centres its predictors as the simulation did.
inline bool must_learn_design(const Simulator& simulator, const Design& analysis, const Truth& truth) {
  const std::vector<std::string> simulated = simulator.model().design().simulated_columns();
  if (simulator.is_adaptive() || simulated != analysis.simulated_columns()) return true;
  const bool is_own_prior =
      truth.priors && truth.priors->empty() && (truth.values.empty() || truth.chance < 1);
  return !is_own_prior && std::ranges::any_of(simulated, [&](const std::string& name) {
    return analysis.data().has(name) && !simulator.trials().has(name);
  });
}

inline std::vector<Experiment> sized_experiments(const Experiment& experiment, const StudySizes& sizes) {
  std::vector<Experiment> all{experiment};
  const auto cross = [&](const std::vector<int>& values, int Experiment::*field) {
    if (values.empty()) return;
    if (std::set(values.begin(), values.end()).size() != values.size()) throw Error("a size is given twice");
    if (std::ssize(all) * std::ssize(values) > most_study_conditions)
      throw Error("the sizes make more than " + std::to_string(most_study_conditions) + " conditions");
    for (const Experiment& each : std::exchange(all, {})) {
      for (const int value : values) all.emplace_back(each).*field = value;
    }
  };
  cross(sizes.trials, &Experiment::trials);
  cross(sizes.items, &Experiment::items);
  cross(sizes.participants, &Experiment::participants);
  return all;
}

}  // namespace detail

LINDLEY_INLINE Study make_study(const ModelPlan& model, const Experiment& experiment, const StudyPlan& plan) {
  detail::require_sound_plan(plan);
  const std::vector<Experiment> experiments = detail::sized_experiments(experiment, plan.sizes);
  const bool has_items = experiment.items > 0 || !plan.sizes.items.empty();
  std::vector<Measures> labels;
  std::vector<detail::PreparedCondition> conditions;
  for (const Experiment& sized : experiments) {
    Measures& label =
        labels.emplace_back(Measures{{"participants", static_cast<double>(sized.participants)}});
    if (has_items) label.push_back({"items", static_cast<double>(sized.items)});
    label.push_back({"trials", static_cast<double>(sized.trials)});
    Simulator simulator(plan.generator.value_or(model), sized, plan.truth, plan.seed);
    AnyModel analysis =
        plan.generator ? detail::analysis_of_generator(model, simulator, plan.truth) : simulator.model();
    const bool learns_design = detail::must_learn_design(simulator, analysis.design(), plan.truth);
    conditions.push_back({std::move(simulator), std::move(analysis), learns_design});
  }
  Study study = detail::assemble_study(std::move(labels), std::move(conditions), plan);
  study.identity["priors"] = detail::priors_identity(model.priors);
  for (const auto& [response, lower, upper] : experiment.limits)
    study.identity["limits"] +=
        response + to_json_text(JsonValue::texts({detail::exact_text(lower), detail::exact_text(upper)}));
  if (experiment.staircase) study.identity["staircase"] = experiment.staircase->description;
  return study;
}

LINDLEY_INLINE Study make_study(const AnyModel& model, const StudyPlan& plan) {
  detail::require_sound_plan(plan);
  if (!plan.sizes.participants.empty() || !plan.sizes.items.empty() || !plan.sizes.trials.empty())
    throw Error("the rows of a model have one size; to vary it, describe the experiment's design");
  if (plan.generator) throw Error("a generator needs an experiment's design, not the rows of a model");
  const bool keeps_defaults = plan.truth.priors && !detail::lacks_responses(model.design());
  Simulator simulator(model, plan.truth);
  AnyModel analysis = simulator.model();
  if (keeps_defaults) analysis = analysis.with_priors(explicit_priors(analysis.priors()));
  Study study = detail::assemble_study({Measures{}}, {{std::move(simulator), std::move(analysis)}}, plan);
  study.identity["priors"] = detail::priors_identity(model.stated_priors());
  return study;
}

}  // namespace lindley
