#pragma once

#include "lindley/study/truth.hpp"

#include <cmath>

#include "lindley/detail/design/model_formula.hpp"
#include "lindley/detail/outcome/psychometric_form.hpp"
#include "lindley/detail/study/pilot_coding.hpp"
#include "lindley/detail/study/results_file.hpp"
#include "lindley/detail/study/true_values.hpp"
#include "lindley/io/analysis_parts.hpp"
#include "lindley/model/simulate.hpp"

namespace lindley::detail {

inline bool prior_covers(const PriorTarget& wide, const PriorTarget& narrow, const Design& design) {
  const std::string parameter = narrow.dpar + narrow.nlpar;
  const auto predictor = design.predictor_of(parameter);
  const bool takes_main = predictor && design.predictors()[*predictor].shares_main;
  return wide.class_name == narrow.class_name &&
         (wide.dpar + wide.nlpar == parameter || (takes_main && (wide.dpar + wide.nlpar).empty())) &&
         (wide.coef.empty() || wide.coef == narrow.coef) &&
         (wide.group.empty() || wide.group == narrow.group) &&
         (wide.resp.empty() || design.responses().empty() ||
          response_key(wide.resp) == response_key(narrow.resp));
}

inline AnyModel with_replaced_priors(const AnyModel& model, const std::vector<Prior>& replacements) {
  std::vector<Prior> priors = model.stated_priors();
  for (const Prior& replacement : replacements)
    std::erase_if(priors, [&](const Prior& old) {
      return prior_covers(replacement.target, old.target, model.design());
    });
  append_all(priors, replacements);
  return model.with_priors(std::move(priors));
}

// The priors whose defaults may follow the responses, by the position of their variable.
inline std::map<Index, const ScalarPrior*> scalar_priors_by_variable(const AnyModel& model) {
  using Use = ModelParameter::Use;
  const Priors& priors = model.priors();
  const Variables& variables = model.variables();
  std::map<Index, const ScalarPrior*> result;
  for (Index c = 0; c < std::ssize(priors.coefficients); ++c) result[c] = &priors.coefficients[c];
  for (std::size_t g = 0; g < priors.groups.size(); ++g) {
    for (Index e = 0; e < variables.groups[g].size; ++e)
      result[variables.groups[g].sd(e)] = &priors.groups[g].sds[e];
  }
  for (Index s = 0; s < std::ssize(priors.scalars); ++s) {
    const ModelParameter& parameter = priors.parameter_of(s);
    if (!parameter.is_in_series() && parameter.use != Use::autoregression && parameter.use != Use::degrees)
      result[variables.scalars + s] = &priors.scalars[s].prior;
  }
  for (const Index hidden : variables.hidden) result.erase(hidden);
  return result;
}

LINDLEY_INLINE bool lacks_responses(const Design& design) {
  return std::ranges::any_of(design.each_response(),
                             [](const Design& one) { return one.rows().response.size() == 0; });
}

LINDLEY_INLINE TruthSampler::TruthSampler(AnyModel model, const Truth& truth)
    : model_(std::move(model)), chance_(truth.chance) {
  if (truth.priors && truth.pilot) throw Error("the truth comes from a prior or from a pilot, not from both");
  if (!(chance_ >= 0 && chance_ <= 1)) throw Error("the truth's chance must be from 0 to 1");
  if (chance_ != 1 && (truth.values.empty() || !(truth.priors || truth.pilot)))
    throw Error("the truth's chance needs values, and a prior or a pilot for them to override");
  for (const auto& [name, value] : truth.values) {
    const Index position = position_of_variable(model_.variables(), name);
    if (position >= model_.variables().population)
      throw Error(name + " is a group effect, which is drawn afresh; give the truth its SD");
    if (has_item(model_.variables().hidden, position))
      throw Error(name + " follows from other variables; give the truth those");
    if (!std::isfinite(value)) throw Error("the true " + name + " is not finite");
    if (!values_.emplace(position, value).second)
      throw Error("the truth gives " + model_.variables().names[position] + " twice");
  }
  if (truth.priors) {
    prepare_priors(*truth.priors);
  } else if (truth.pilot) {
    prepare_pilot(truth.pilot_model ? recoded_pilot(*truth.pilot_model, *truth.pilot, model_) : *truth.pilot);
  } else {
    require_all_true_values(model_, values_);
  }
  // One draw with the values in it, so that what is impossible is refused now.
  const double chance = std::exchange(chance_, 1);
  Rng rng(0);
  const Vector draw = (*this)(rng);
  if (!truth.priors && !truth.pilot) require_ordered_components(model_, draw);
  chance_ = chance;
}

LINDLEY_INLINE void TruthSampler::prepare_priors(const std::vector<Prior>& replacements) {
  prior_ = with_replaced_priors(model_, replacements);
  std::vector<Prior> constants;
  for (const auto& [position, own] : scalar_priors_by_variable(*prior_)) {
    const auto given = values_.find(position);
    const bool always_given = given != values_.end() && chance_ == 1;
    if (own->is_default() && !always_given && lacks_responses(model_.design())) {
      throw Error(
          "the truth is drawn from the prior, but " + model_.variables().names[position] +
          " has only a default one, which is scaled to responses that don't exist yet; state its prior");
    }
    // Fixed through its prior, a slope leaves the centred intercept with the prior that the model gives it.
    if (given != values_.end() && position < std::ssize(model_.priors().coefficients))
      constants.push_back(prior(own->stated().target, constant(given->second)));
  }
  prior_given_values_ = with_replaced_priors(*prior_, constants);
  if (chance_ < 1) draw_from_prior(*prior_, {.draws = 1});
}

LINDLEY_INLINE void TruthSampler::prepare_pilot(const Draws& pilot) {
  if (pilot.size() == 0) throw Error("the pilot has no draws");
  const Variables& variables = model_.variables();
  std::vector<Index> columns;
  for (const Index v : population_and_smooths(model_)) {
    if (const auto found = pilot.find(variables.names[v])) {
      from_pilot_.push_back(v);
      columns.push_back(*found);
    } else if (v < variables.population && !has_item(variables.hidden, v) &&
               (!values_.contains(v) || chance_ < 1)) {
      throw Error("the pilot has no " + variables.names[v] + "; give it among the truth's values");
    }
  }
  pilot_.resize(pilot.size(), std::ssize(columns));
  for (Index c = 0; c < pilot_.cols(); ++c) pilot_.col(c) = pilot.values().col(columns[c]);
}

LINDLEY_INLINE Vector TruthSampler::operator()(Rng& rng) const {
  const bool overridden = rng.uniform() < chance_;
  Vector draw = Vector::Zero(std::ssize(model_.variables().names));
  if (prior_) {
    const Draws one =
        draw_from_prior(overridden ? *prior_given_values_ : *prior_, {.draws = 1, .seed = rng()});
    for (Index v = 0; v < draw.size(); ++v) draw[v] = one.values()(0, v);
    if (!overridden || values_.empty()) return draw;
  } else if (pilot_.rows() > 0) {
    const Index row = rng.below(pilot_.rows());
    for (Index c = 0; c < pilot_.cols(); ++c) draw[from_pilot_[c]] = pilot_(row, c);
  }
  if (overridden) override_values(prior_ ? *prior_ : model_, values_, draw);
  require_possible_scalars(model_, draw);
  fill_hidden_variables(model_, draw);
  for (Index g = 0; g < std::ssize(model_.variables().groups); ++g) {
    const Variables::Group& group = model_.variables().groups[g];
    const bool is_pilots_smooth = std::ranges::binary_search(from_pilot_, group.effects);
    if (!is_pilots_smooth || (overridden && values_.contains(group.sds)))
      draw_group_effects(model_, g, rng, draw);
  }
  return draw;
}

LINDLEY_INLINE std::string priors_identity(const std::vector<Prior>& priors) {
  std::string text;
  for (const Prior& each : priors) text += to_json_text(to_json_value(each));
  return text;
}

LINDLEY_INLINE FamilySpec with_pilot_direction(FamilySpec family, const Truth& truth) {
  if (family.curve.empty() || !truth.pilot_model) return family;
  for (const AnyModel& response : truth.pilot_model->each_response()) {
    const auto form = psychometric_form(response);
    if (form && form->function.falls()) family.constants.try_emplace("falling", 1);
  }
  return family;
}

LINDLEY_INLINE std::string truth_identity(const Truth& truth) {
  std::string text = exact_text(truth.chance);
  for (const auto& [name, value] : truth.values) text += " " + name + " " + exact_text(value);
  if (truth.priors) text += " priors " + priors_identity(*truth.priors);
  if (!truth.pilot) return text;
  const Matrix& values = truth.pilot->values();
  return text + " pilot " + joined(truth.pilot->names(), " ") +
         study_digest({reinterpret_cast<const char*>(values.data()), values.size() * sizeof(double)});
}

}  // namespace lindley::detail
