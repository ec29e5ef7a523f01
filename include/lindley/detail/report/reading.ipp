#pragma once

#include "lindley/detail/report/reading.hpp"

#include "lindley/detail/outcome/psychometric_form.hpp"
#include "lindley/detail/outcome/response_scale.hpp"
#include "lindley/detail/plot/model_units.hpp"
#include "lindley/detail/report/term_words.hpp"
#include "lindley/detail/text/positions.hpp"
#include "lindley/detail/wording/findings.hpp"
#include "lindley/predict/scales.hpp"

namespace lindley::detail {

inline std::string success_words(const Design& design) {
  const std::string label = success_label(design);
  const std::string& name = design.response_name();
  if (label == "TRUE" && name.starts_with("I(") && name.ends_with(')'))
    return name.substr(2, name.size() - 3);
  if (!label.empty()) return name + " = " + label;
  return design.rows().has_trials() ? "a success" : design.response_name() + " = 1";
}

inline std::string parameter_words(const AnyModel& model, int predictor) {
  const auto form = psychometric_form(model);
  if (form && predictor == form->inputs[0]) return "the threshold";
  if (form && predictor == form->inputs[1]) return "the steepness of the curve";
  if (form && form->function.models_lapse() && predictor == form->inputs[2]) return "the odds of a lapse";
  if (form) return "the odds of a correct guess";
  const std::string words = "the parameter " + predictor_title(model.design(), predictor);
  const Scale scale = scale_of_predictor(model, predictor);
  if (scale.transform == Scale::Transform::logit) return "the odds given by " + words;
  return scale.transform == Scale::Transform::other ? "the linear predictor of " + words : words;
}

// Odds are for events. Any other parameter that researchers have a name for is compared on its own scale.
inline void read_as_named_parameter(Reading& reading, const AnyModel& model, const FamilyParameter& parameter,
                                    const Scale& scale) {
  const ParameterWords words = parameter_gloss(model, parameter);
  if (words.noun.empty()) return;
  reading.subject = reading.noun = parameter_phrase(model, parameter);
  reading.is_log_odds = parameter.link == Link::identity && !words.event.empty();
  if (reading.measure == Reading::Measure::odds_ratio && !words.event.empty()) {
    reading.subject = "the odds of " + words.event;
  } else if (scale.is_log() && parameter.meaning == FamilyParameter::Meaning::mean_of_logs) {
    reading.subject = "the typical " + singular_words(scale.units) + " under " + parameter.name;
  } else if (!scale.is_log() && parameter.link != Link::identity) {
    reading.measure = Reading::Measure::difference;
    reading.outcome = Outcome::parameter(parameter.name);
    reading.is_constant = false;
  }
}

LINDLEY_INLINE Reading reading_of(const AnyModel& model, int predictor) {
  using Measure = Reading::Measure;
  const Design& design = model.design();
  const Scale scale = scale_of_predictor(model, predictor);
  const bool is_odds = scale.transform == Scale::Transform::logit;
  Reading reading{
      .measure = scale.is_log() ? Measure::percent : (is_odds ? Measure::odds_ratio : Measure::difference),
      .outcome = Outcome::link(design.predictors()[predictor].name),
      .measured = scale.units,
      .is_response =
          design.predictors()[predictor].is_main && locates_response(model) && !psychometric_form(model),
      .is_constant = !scale.is_log() || scale.is_proportional()};
  const std::string main_part = words_of_family(model.family()).main_part;
  const bool is_truncated = design.family_use().truncated;
  if (reading.is_response)
    reading.caveat =
        main_part +
        (is_truncated ? (main_part.empty() ? "before truncation" : " and before truncation") : "");
  if (!reading.is_response) {
    reading.subject = parameter_words(model, predictor);
    const std::size_t own = first_in(model.wiring().sources, [&](int source) { return source == predictor; });
    if (own < model.wiring().sources.size())
      read_as_named_parameter(reading, model, model.likelihood().parameters()[own], scale);
  } else if (scale.is_log()) {
    reading.subject = "the typical " + singular_words(scale.units);
  } else if (is_odds && model.family().counts_successes()) {
    reading.subject = "the odds of " + success_words(design);
  } else {
    // Neither odds nor a latent scale tell a reader much about a rating.
    reading.measure = Measure::difference;
    reading.outcome = Outcome::mean();
    reading.subject = model.family().counts_successes()
                          ? "the probability of " + success_words(design)
                          : (is_circular(model) ? "the mean direction of " + response_title(model)
                                                : "the expected " + singular_words(response_title(model)));
    reading.is_constant = model.likelihood().parameters()[0].link == Link::identity && !design.is_ordinal() &&
                          reading.caveat.empty();
    reading.caveat = is_truncated ? "within the bounds" : "";
  }
  return reading;
}

}  // namespace lindley::detail
