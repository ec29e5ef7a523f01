#pragma once

#include "lindley/ask/questions.hpp"

#include <algorithm>
#include <string_view>

#include "lindley/detail/questions/averages.hpp"
#include "lindley/detail/questions/bayes_factor.hpp"
#include "lindley/detail/questions/check.hpp"
#include "lindley/detail/questions/compare.hpp"
#include "lindley/detail/questions/decide.hpp"
#include "lindley/detail/questions/effects.hpp"
#include "lindley/detail/questions/evidence.hpp"
#include "lindley/detail/questions/forest.hpp"
#include "lindley/detail/questions/hypothesis.hpp"
#include "lindley/detail/questions/loo.hpp"
#include "lindley/detail/questions/means.hpp"
#include "lindley/detail/questions/membership.hpp"
#include "lindley/detail/questions/power.hpp"
#include "lindley/detail/questions/precision.hpp"
#include "lindley/detail/questions/predict.hpp"
#include "lindley/detail/questions/psychometric.hpp"
#include "lindley/detail/questions/ranks.hpp"
#include "lindley/detail/questions/recovery.hpp"
#include "lindley/detail/questions/rope.hpp"
#include "lindley/detail/questions/sensitivity.hpp"
#include "lindley/detail/questions/states.hpp"
#include "lindley/io/json.hpp"

namespace lindley {
namespace detail {

LINDLEY_INLINE QuestionKind kind_of_question(const JsonValue& question, bool in_study) {
  std::vector<QuestionKind> kinds = question_kinds();
  std::erase_if(kinds, [&](const QuestionKind& kind) {
    return in_study ? kind.measure == nullptr : kind.answer == nullptr;
  });
  const auto names = mapped(kinds, [](const QuestionKind& kind) { return std::string(kind.name); });
  std::vector<std::string> keys{"ask"};
  const JsonValue& ask = question.at("ask");
  const QuestionKind& kind =
      kinds[ask.blame([&, name = ask.as_text()] { return position_of(name, names, "question"); })];
  if (in_study) {
    append_all(keys, kind.study_keys);
  } else {
    keys.emplace_back("title");
    for (const QuestionKey& key : kind.keys) keys.push_back(key.name);
  }
  question.allow_keys(keys);
  return kind;
}

inline Answer answer_question(const JsonValue& question, const AnyModel& model, const Fit* fit,
                              Inquiry::Stage stage, const AnswerOptions& options) {
  const QuestionKind kind = kind_of_question(question, false);
  Inquiry inquiry(question, model, fit, stage, options);
  try {
    kind.answer(inquiry);
    return inquiry.finish();
  } catch (const UndefinedDraws& error) {
    if (inquiry.is_rehearsal()) return {};  // that says nothing of the real draws
    question.refuse(error.what());
  } catch (const Error& error) {
    // A complaint about one key already names its place.
    const std::string file = question.place.substr(0, question.place.find(", line"));
    if (std::string_view(error.what()).starts_with(file)) throw;
    question.refuse(error.what());
  }
}

inline std::vector<Answer> answer_each(std::span<const JsonValue> questions, const AnyModel& model,
                                       const Fit* fit, Inquiry::Stage stage, const AnswerOptions& options) {
  return mapped(questions, [&](const JsonValue& question) {
    return answer_question(question, model, fit, stage, options);
  });
}

}  // namespace detail

LINDLEY_INLINE void check_questions(const AnyModel& model, std::span<const JsonValue> questions) {
  detail::answer_each(questions, model, nullptr, detail::Inquiry::Stage::rehearsal, {.threads = 1});
}

LINDLEY_INLINE std::vector<Answer> answer_questions(const Fit& fit, std::span<const JsonValue> questions,
                                                    const AnswerOptions& options) {
  return detail::answer_each(questions, fit.model(), &fit, detail::Inquiry::Stage::fitted, options);
}

LINDLEY_INLINE std::vector<Answer> answer_from_prior(const AnyModel& model,
                                                     std::span<const JsonValue> questions,
                                                     const AnswerOptions& options) {
  return detail::answer_each(questions, model, nullptr, detail::Inquiry::Stage::prior, options);
}

LINDLEY_INLINE StudyQuestion study_question(const JsonValue& question) {
  return detail::kind_of_question(question, true).measure(question);
}

// The registry: a new question is a file in detail/questions/, and its entry here.
LINDLEY_INLINE std::vector<QuestionKind> question_kinds() {
  using namespace detail;
  return {predict_question(),      means_question(),      averages_question(),     effects_question(),
          psychometric_question(), membership_question(), states_question(),       forest_question(),
          hypothesis_question(),   rope_question(),       decide_question(),       check_question(),
          evidence_question(),     compare_question(),    loo_question(),          sensitivity_question(),
          power_question(),        precision_question(),  bayes_factor_question(), recovery_question(),
          ranks_question()};
}

LINDLEY_INLINE bool rests_on_failed_fit(std::span<const Sheet> sheets) {
  return std::ranges::any_of(sheets, [](const Sheet& sheet) { return sheet.warnings.failed(); });
}

LINDLEY_INLINE std::vector<Sheet> tabulate(const Answer& answer) {
  std::vector<Sheet> sheets{{.key = "finding",
                             .title = answer.title,
                             .columns = {{"kind", "Question"}, {"sentence", "Finding"}},
                             .rows = {{answer.kind, answer.sentence}},
                             .prose = true}};
  for (const Sheet& sheet : answer.sheets) {
    sheets.push_back(sheet);
    if (sheet.title == answer.title) sheets.back().title.clear();
  }
  return sheets;
}

LINDLEY_INLINE JsonValue result_json(const Answer& answer) {
  if (answer.sheets.size() == 1) return to_json_value(answer.sheets.front());
  // A leading record's fields stay at the top, whatever else was asked for.
  std::vector<Sheet> sheets = answer.sheets;
  if (!sheets.empty() && sheets.front().record) sheets.front().key.clear();
  return to_json_value(sheets);
}

LINDLEY_INLINE JsonValue to_json_value(const std::vector<Answer>& answers) {
  JsonValue list = JsonValue::list();
  for (const Answer& answer : answers) {
    JsonValue& item = list.items.emplace_back(JsonValue::object());
    item.add("kind", JsonValue::text(answer.kind));
    item.add("title", JsonValue::text(answer.title));
    item.add("sentence", JsonValue::text(answer.sentence));
    item.add("result", result_json(answer));
  }
  return list;
}

}  // namespace lindley
