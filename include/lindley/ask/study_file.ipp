#pragma once

#include "lindley/ask/study_file.hpp"

#include "lindley/ask/questions.hpp"
#include "lindley/core/files.hpp"
#include "lindley/detail/csv/files.hpp"
#include "lindley/detail/study/study_parts.hpp"
#include "lindley/family/catalogue.hpp"
#include "lindley/io/analysis_file.hpp"
#include "lindley/io/analysis_parts.hpp"
#include "lindley/io/fit_file.hpp"

namespace lindley {
namespace detail {

inline Truth truth_from_json(const JsonValue& value, StudyFile& file) {
  if (value.kind == JsonValue::Kind::text) {
    if (value.as_text() != "prior")
      value.refuse(R"(write "prior", or an object with "values", "priors" or "pilot")");
    return prior_truth();
  }
  value.allow_keys({"values", "priors", "pilot", "chance"});
  Truth truth;
  if (const JsonValue* values = value.find("values")) {
    for (const JsonValue& each : values->as_object()) truth.values[each.key] = each.as_number();
  }
  if (const JsonValue* priors = value.find("priors")) {
    truth.priors.emplace();
    for (const JsonValue& each : priors->as_one_or_list()) truth.priors->push_back(prior_from_json(each));
  }
  if (const JsonValue* pilot = value.find("pilot")) {
    file.inputs.push_back(file.inputs.front().parent_path() / utf8_path(pilot->as_text()));
    const Fit fit = pilot->blame([&] { return load_fit(file.inputs.back(), {.threads = 1}); });
    truth.pilot = fit.draws();
    truth.pilot_model = fit.model();
  }
  if (const JsonValue* chance = value.find("chance")) truth.chance = chance->as_number();
  return truth;
}

// What prepares data has nothing to act on in a design, except for a factor's contrasts.
inline void refuse_data_keys(const JsonValue& root, const StudyFile& file) {
  for (const char* key : {"data", "steps", "derive", "filter"}) {
    if (const JsonValue* value = root.find(key))
      value->refuse(R"(this is for a study on data, not on a "design")");
  }
  for (const Analysis::FactorColumn& factor : file.analysis.factors) {
    if (factor.levels.empty() && !factor.reference && file.analysis.options.contrasts.contains(factor.column))
      continue;
    root.at("factors")
        .at(factor.column)
        .refuse(R"(give only "contrasts" here; the design orders the levels)");
  }
}

inline ModelPlan model_plan_of(const Analysis& analysis) {
  return {family_from(analysis.family), analysis.formulas, priors_of(analysis), analysis.options};
}

}  // namespace detail

LINDLEY_INLINE StudyFile read_study_file(const std::filesystem::path& path) {
  return parse_study_file(detail::read_whole_file(path, most_json_bytes), path);
}

LINDLEY_INLINE StudyFile parse_study_file(std::string_view text, const std::filesystem::path& path) {
  const JsonValue root = parse_json(text, path.string());
  StudyFile file{
      .analysis = detail::analysis_from_json(root, path, {"design", "truth", "replicates", "seed"}),
      .inputs = {path}};
  if (const JsonValue* title = root.find("title")) title->refuse("a study has no report to give a title");
  if (root.find("data") != nullptr) {
    for (const auto& input : files_of(file.analysis)) file.inputs.push_back(input);
  }
  // First, since a staircase follows the direction of the family's curve.
  if (const JsonValue* truth = root.find("truth")) file.plan.truth = detail::truth_from_json(*truth, file);
  file.analysis.family = detail::with_pilot_direction(file.analysis.family, file.plan.truth);
  if (root.find("design") != nullptr || root.find("data") == nullptr) {
    file.experiment = detail::experiment_from_json(root.at("design"), file.analysis.family, file.plan.sizes);
    detail::refuse_data_keys(root, file);
  }
  static_cast<void>(root.at("truth"));
  file.plan.sampler = file.analysis.sampler;
  if (const JsonValue* replicates = root.find("replicates")) file.plan.replicates = replicates->as_int();
  if (const JsonValue* seed = root.find("seed")) file.plan.seed = seed->as_seed();
  for (const JsonValue& question : file.analysis.questions)
    file.plan.questions.push_back(study_question(question));
  return file;
}

LINDLEY_INLINE Study make_study(const StudyFile& file) {
  const JsonValue whole{.place = file.analysis.source};
  if (!file.experiment)
    return whole.blame([&, model = model_of(file.analysis)] { return make_study(model, file.plan); });
  return whole.blame(
      [&] { return make_study(detail::model_plan_of(file.analysis), *file.experiment, file.plan); });
}

LINDLEY_INLINE Simulation simulate(const StudyFile& file) {
  const JsonValue whole{.place = file.analysis.source};
  const StudyPlan& plan = file.plan;
  if (!file.experiment)
    return whole.blame(
        [&, model = model_of(file.analysis)] { return simulate(model, plan.truth, plan.seed); });
  return whole.blame([&] {
    return simulate(detail::model_plan_of(file.analysis), *file.experiment, plan.truth, plan.seed);
  });
}

}  // namespace lindley
