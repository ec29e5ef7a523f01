// Finds the psychometric function of a model, whether its family is one or its formula spells one out.
#pragma once

#include <cmath>
#include <optional>
#include <string>
#include <vector>

#include "lindley/detail/engine/row_parameters.hpp"
#include "lindley/detail/outcome/response_scale.hpp"
#include "lindley/family/psychometric.hpp"
#include "lindley/model/model.hpp"

namespace lindley::detail {

struct PsychometricForm {
  PsychometricFunction function;
  std::vector<int> inputs;  // the likelihood's input for each of the function's parameters
};

// Cases that cover both tails and the slope of any of the curves.
struct CurveProbe {
  static constexpr Index cases = 64;

  Matrix parameters;  // a column for each case
  Vector stimuli;
  Vector proportions;

  CurveProbe(const AnyModel& model, const std::vector<int>& inputs)
      : parameters(std::ssize(inputs), cases), stimuli(cases), proportions(cases) {
    Rng rng(1);
    Matrix values = Matrix::Zero(cases, model.wiring().inputs);
    for (Index c = 0; c < cases; ++c) {
      stimuli[c] = std::exp(rng.normal());
      for (Index p = 0; p < parameters.rows(); ++p) values(c, inputs[p]) = parameters(p, c) = rng.normal();
    }
    FamilyParameters convert(model);
    const double* const curve = convert(values, model.curve_data({.size = cases, .covariates = stimuli}))[0];
    const Link link = model.likelihood().parameters()[0].link;
    for (Index c = 0; c < cases; ++c) proportions[c] = to_natural_scale(link, curve[c]);
  }

  [[nodiscard]] bool matches(const PsychometricFunction& function) const {
    for (Index c = 0; c < cases; ++c) {
      const std::span values(parameters.col(c).data(), static_cast<std::size_t>(parameters.rows()));
      if (!(std::abs(function.proportion(values, stimuli[c]) - proportions[c]) < 1e-9)) return false;
    }
    return true;
  }
};

inline std::optional<PsychometricForm> typed_psychometric_form(const AnyModel& model) {
  const Design& design = model.design();
  if (!model.wiring().curve || design.has_state() || design.covariates().size() != 1) return std::nullopt;
  // The curve's parameters must be the first two or three of the family's.
  const AnyFamily family = Psychometric<NormalCurve>{}.erase();
  std::vector<int> inputs;
  for (const std::string& name : family.formula_names) {
    const auto predictor = design.predictor_of(name);
    if (!predictor) break;
    inputs.push_back(static_cast<int>(*predictor));
  }
  if (inputs.size() < 2 || inputs.size() != model.wiring().curve_inputs.size()) return std::nullopt;

  const CurveProbe probe(model, inputs);
  for (const PsychometricFunction& function : PsychometricFunction::common_forms(inputs.size() == 3)) {
    if (probe.matches(function)) return PsychometricForm{function, inputs};
  }
  return std::nullopt;
}

// A typed curve counts if it has one covariate and the parameters alpha, beta and perhaps lambda, and agrees
// to rounding with a shipped curve, yes/no or with up to eight alternatives.
inline std::optional<PsychometricForm> psychometric_form(const AnyModel& model) {
  if (!model.responses().empty() || !model.likelihood().components().empty()) return std::nullopt;
  if (!model.family().has_stimulus) return typed_psychometric_form(model);
  FamilySpec spec = model.family().spec;
  if (spec.curve.empty()) return std::nullopt;
  spec.name = "psychometric";  // also under a prefix such as zero_inflated_
  PsychometricForm form{PsychometricFunction(spec), model.wiring().sources};
  // Overdispersion and inflation come last, and are no part of the curve.
  form.inputs.resize(2 + (form.function.models_lapse() ? 1 : 0) + (form.function.models_guess() ? 1 : 0));
  return form;
}

// The same, or an Error that says what would count.
inline PsychometricForm required_psychometric_form(const AnyModel& model) {
  require_one_response(model);
  if (auto form = psychometric_form(model)) return *form;
  throw Error(
      "the model has no psychometric function: use the psychometric family, or ask for an expression in the "
      "curve's parameters, such as \"exp(-beta)\"");
}

}  // namespace lindley::detail
