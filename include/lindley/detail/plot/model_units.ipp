#pragma once

#include "lindley/detail/plot/model_units.hpp"

#include <algorithm>

#include "lindley/detail/outcome/psychometric_form.hpp"
#include "lindley/detail/text/positions.hpp"
#include "lindley/predict/scales.hpp"

namespace lindley::detail {

LINDLEY_INLINE std::string stimulus_name(const AnyModel& model) {
  const Design& design = model.design();
  return model.likelihood().has_stimulus() && design.curve() ? to_text(*design.curve())
                                                             : design.covariates().at(0);
}

LINDLEY_INLINE std::string predictor_unit(const AnyModel& model, int predictor) {
  const std::vector<Predictor>& predictors = model.design().predictors();
  if (!model.responses().empty()) {
    const int response = predictors[predictor].response;
    const auto first = std::ranges::find(predictors, response, &Predictor::response) - predictors.begin();
    return predictor_unit(model.responses()[response], predictor - static_cast<int>(first));
  }
  const std::vector<int>& sources = model.wiring().sources;
  const bool has_cutpoints =
      predictor >= 0 && predictor < std::ssize(predictors) && predictors[predictor].has_cutpoints;
  if (has_cutpoints || (model.design().is_ordinal() && predictor == sources[0])) return "latent scale";
  const bool is_known = psychometric_form(model) || std::count(sources.begin(), sources.end(), predictor) > 0;
  return is_known ? to_text(scale_of_predictor(model, predictor)) : "";
}

// A width has the units of the location before it: in a mixture, that of its own component.
inline std::string scalar_unit(const AnyModel& model, Index scalar) {
  const std::vector<ModelParameter>& parameters = model.priors().parameters;
  int place = model.priors().scalars[scalar].parameter;
  if (parameters[place].meaning != FamilyParameter::Meaning::width) return "";
  while (place > 0 && parameters[place].role != FamilyParameter::Role::predictor) --place;
  return parameters[place].link == Link::identity ? predictor_unit(model, model.wiring().sources[place]) : "";
}

LINDLEY_INLINE std::string variable_unit(const AnyModel& model, Index variable) {
  const Design& design = model.design();
  const Variables& variables = model.variables();
  for (const AnyModel& response : model.responses()) {
    const std::vector<std::string>& names = response.variables().names;
    if (const std::size_t own = find_name(names, variables.names[variable]); own < names.size())
      return variable_unit(response, static_cast<Index>(own));
  }
  if (variable < std::ssize(design.coefficients()))
    return predictor_unit(model, design.coefficients()[variable].predictor);
  if (variable >= variables.scalars && variable < variables.population)
    return scalar_unit(model, variable - variables.scalars);
  for (std::size_t g = 0; g < variables.groups.size(); ++g) {
    const Variables::Group& group = variables.groups[g];
    const Grouping& grouping = design.groupings()[g];
    const Index effect = variable >= group.effects
                             ? (variable - group.effects) / group.levels
                             : std::ranges::find(group.sd_of_effect, variable) - group.sd_of_effect.begin();
    if (effect < group.size && grouping.kind != Grouping::Kind::latent)
      return predictor_unit(model, grouping.effects[effect].predictor);
  }
  return "";
}

LINDLEY_INLINE std::string predictor_title(const Design& design, int predictor) {
  const Predictor& own = design.predictors()[predictor];
  const std::string& response = response_design(design, own.response).response_key();
  const std::string name = own.threshold > 0 ? "cutpoint " + std::to_string(own.threshold) : own.name;
  return response.empty() ? name : (own.is_main ? response : name + " of " + response);
}

LINDLEY_INLINE std::vector<ModelDraws> draws_of_each_response(const ModelDraws& source) {
  return mapped(source.design().each_response(),
                [&](const Design& one) { return source.response(one.response_key()); });
}

LINDLEY_INLINE bool has_decision_times(const AnyModel& model) {
  const AnyFamily& family = model.likelihood().traits();
  return family.has_decisions() && !family.has_categories();
}

LINDLEY_INLINE std::vector<std::string> leading_factors(const Design& design, std::size_t most_combinations) {
  std::vector<std::string> names;
  std::size_t combinations = 1;
  for (const DataVariable& variable : design.variables()) {
    if (variable.role != DataVariable::Role::factor ||
        combinations * variable.levels.size() > most_combinations)
      continue;
    combinations *= variable.levels.size();
    names.push_back(variable.name);
    if (names.size() == 2) break;
  }
  return names;
}

}  // namespace lindley::detail
