// Practical equivalence, as a question of a fit or of a study.
#pragma once

#include <algorithm>

#include "lindley/decision/planning.hpp"
#include "lindley/detail/ask/keys.hpp"
#include "lindley/detail/study/study_parts.hpp"
#include "lindley/detail/text/text.hpp"
#include "lindley/detail/wording/findings.hpp"
#include "lindley/plot/decisions.hpp"
#include "lindley/predict/coefficient_rope.hpp"
#include "lindley/study/questions.hpp"

namespace lindley::detail {

inline void show_sample_size(Inquiry& inquiry, const Quantity& effect) {
  const Design& design = inquiry.model().design();
  const bool grouped = design.is_grouped();
  const Index fitted = grouped ? std::ssize(design.groupings().front().levels) : design.rows().size;
  const SampleSize size =
      sample_size(effect, {.current_size = inquiry.whole("current_size", static_cast<int>(fitted)),
                           .desired_width = inquiry.at("desired_width").as_number(),
                           .level = inquiry.level()});
  const std::string unit = inquiry.has("current_size") ? ""
                           : grouped                   ? " levels of " + design.groupings().front().name
                                                       : " rows";
  Sheet sheet = tabulate(size);
  if (!unit.empty()) sheet.notes.push_back("Sizes are numbers of" + unit + ".");
  inquiry.show(sheet);
  inquiry.say("an HDI of width " + rounded_text(size.desired_width) + " would take a sample of about " +
              std::to_string(size.needed) + unit + ", against the present " +
              std::to_string(size.current_size));
}

// One percentage is one region only for coefficients that share a base and have no shift.
inline void answer_rope_of_coefficients(Inquiry& inquiry, const RopeOptions& judging) {
  const ModelDraws& source = inquiry.response_or_all();
  CoefficientRopeOptions options{inquiry.text("parameter"), inquiry.flag("log_response"), judging.level,
                                 judging.min_ess};
  const std::vector<ScaledEffect> effects = chosen_coefficients(source, options);
  const auto is_log = [](const ScaledEffect& effect) { return effect.scale.is_log(); };
  Scale scale = std::ranges::all_of(effects, is_log) ? effects.front().scale : Scale{};
  const auto differs = [&](const ScaledEffect& effect) {
    return effect.scale.is_shifted() || effect.scale.factor != scale.factor;
  };
  options.log_ratios = inquiry.has("percent") && scale.is_log() && std::ranges::any_of(effects, differs);
  if (options.log_ratios) scale = {.transform = Scale::Transform::log};
  const CoefficientRope table = coefficient_rope(source, required_region(inquiry, scale), options);
  inquiry.show(table);
  inquiry.say(finding_of(table.rows));
  inquiry.draw([&] { return plot_rope(table); });
}

inline void answer_rope(Inquiry& inquiry) {
  RopeOptions options{.level = inquiry.level()};
  options.min_ess = inquiry.number("min_ess", options.min_ess);
  const std::string expression = inquiry.text("effect");
  if (expression.empty()) return answer_rope_of_coefficients(inquiry, options);
  const ScaledEffect judged = judged_effect(inquiry, inquiry.response_or_all(), expression);
  const Quantity& effect = judged.draws;
  const Interval region = required_region(inquiry, judged.scale);
  const RopeResult result = rope(judged, region, options);
  inquiry.show(result);
  inquiry.say(finding_of(std::vector{result}));
  if (const auto& change = result.percent_change) {
    const std::string measure =
        inquiry.flag("log_response") ? "the measure behind " + judged.scale.units : judged.scale.units;
    inquiry.say("that is a change in " + measure + " of " + estimate_text(change->median, change->hdi) +
                " per cent");
  }
  inquiry.draw([&] { return plot_rope(effect, region, {.level = options.level}); });
  if (inquiry.has("desired_width")) show_sample_size(inquiry, effect);
}

inline StudyQuestion measure_rope(const JsonValue& value) {
  if (value.find("low") == nullptr && value.find("high") == nullptr)
    value.refuse(R"(give the ROPE's "low" and "high")");
  RopeQuestion options;
  Interval region{-infinity, infinity};
  read_member(value, "low", region.lower);
  read_member(value, "high", region.upper);
  read_member(value, "level", options.level);
  read_member(value, "label", options.label);
  return value.blame([&, effect = value.at("of").as_text()] { return ask_rope(effect, region, options); });
}

inline QuestionKind rope_question() {
  return {.name = "rope",
          .summary = "Judge effects against a region of practical equivalence",
          .keys = all_keys(
              {{{"effect", KeyForm::text, "EXPRESSION", "A variable or an expression (every coefficient)"}},
               region_keys(),
               {{"parameter", KeyForm::text, "NAME", "Only the coefficients of this parameter"},
                response_name_key("all"),
                {"min_ess", KeyForm::number, "N", "For the check of the ESS (1000)"},
                {"desired_width", KeyForm::number, "X", "Also the sample size for an HDI of this width"},
                {"current_size", KeyForm::number, "N", "The present size (the first grouping's levels)"}},
               draws_keys()}),
          .subject = "effect",
          .examples = {"model.fit conditionB --low -0.05 --high 0.05", "model.fit --percent 5",
                       "model.fit conditionB --cohens-d 0.1 --sd-within condition --desired-width 0.03"},
          .answer = answer_rope,
          .study_keys = {"of", "low", "high", "level", "label"},
          .measure = measure_rope};
}

}  // namespace lindley::detail
