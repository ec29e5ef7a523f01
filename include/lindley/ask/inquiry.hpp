// What a kind of question declares, and what it works with while it is being answered.
#pragma once

#include <cstdint>
#include <functional>
#include <initializer_list>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "lindley/core/sheet.hpp"
#include "lindley/evidence/bayes_factor.hpp"
#include "lindley/io/json_value.hpp"
#include "lindley/plot/figure.hpp"
#include "lindley/predict/model_draws.hpp"
#include "lindley/study/replicate.hpp"

namespace lindley {

struct Answer {
  std::string kind{};  // the question's "ask": "means", "rope", ...
  std::string title{};
  std::vector<Sheet> sheets{};
  std::vector<Figure> figures{};
  std::string sentence{};  // the finding with its numbers, fit for a results paragraph
};

struct AnswerOptions {
  int threads = 0;
  std::uint64_t seed = 1;  // for questions that have none of their own
  bool figures = true;
  std::vector<NamedFit> rivals{};  // further fits for each "compare" question
};

// A key of a question, which is also an option of its command.
struct QuestionKey {
  enum class Form { flag, number, numbers, text, texts, named_text, named_values, json };

  std::string name;
  Form form;
  std::string value;  // what a help page calls the value
  std::string help;
};

namespace detail {

// One question on its way to an answer. It notes which keys are read, so that none is silently ignored.
class Inquiry {
 public:
  enum class Stage {
    rehearsal,  // before sampling: the draws are stand-ins, and only refusals matter
    prior,      // there is no fit, and none will come
    fitted,
  };

  // `fit` is null before the last stage. The inquiry keeps references to all of these.
  LINDLEY_INLINE Inquiry(const JsonValue& question, const AnyModel& model, const Fit* fit, Stage stage,
                         const AnswerOptions& options);

  [[nodiscard]] bool has(std::string_view key) const { return question_.find(key) != nullptr; }
  LINDLEY_INLINE const JsonValue* find(const std::string& key);
  LINDLEY_INLINE const JsonValue& at(const std::string& key);
  LINDLEY_INLINE bool flag(const std::string& key);
  LINDLEY_INLINE double number(const std::string& key, double otherwise);
  LINDLEY_INLINE int whole(const std::string& key, int otherwise);
  LINDLEY_INLINE std::vector<double> numbers(const std::string& key);
  LINDLEY_INLINE std::string text(const std::string& key, const std::string& otherwise = {});
  LINDLEY_INLINE std::vector<std::string> texts(const std::string& key);
  LINDLEY_INLINE std::uint64_t seed();
  double level() { return number("level", 0.95); }

  [[nodiscard]] const AnyModel& model() const { return model_; }
  [[nodiscard]] const AnswerOptions& options() const { return options_; }
  [[nodiscard]] int threads() const { return options_.threads; }
  [[nodiscard]] bool is_rehearsal() const { return stage_ == Stage::rehearsal; }
  // The posterior's draws, or the prior's if the question has "prior" or there is no fit.
  LINDLEY_INLINE const ModelDraws& source();
  // Those of the response that "resp" names. A model of one response needs no name.
  LINDLEY_INLINE const ModelDraws& response();
  // The same, but without "resp" they are all of `source`.
  const ModelDraws& response_or_all() { return has("resp") ? response() : source(); }
  // Answers for the response that "resp" names, or else for each. Of several, a table's key ends in its
  // response.
  LINDLEY_INLINE void for_each_response(const std::function<void(const ModelDraws&)>& answer);
  // Comes between reading the keys and any long work. Null in a rehearsal.
  [[nodiscard]] LINDLEY_INLINE const Fit* fit_to_work_on() const;

  template <Tabular Result>
  void show(const Result& result) {
    for (Sheet& sheet : sheets_of(result)) answer_.sheets.push_back(std::move(sheet));
  }
  // Where a result can't be drawn, a note says why.
  LINDLEY_INLINE void draw(const std::function<Figure()>& plot);
  LINDLEY_INLINE void say(std::string sentence);  // it gets its capital and its full stop
  LINDLEY_INLINE Answer finish();

 private:
  LINDLEY_INLINE void refuse_unread_keys() const;

  const JsonValue& question_;
  const AnyModel& model_;
  const Fit* fit_;
  Stage stage_;
  const AnswerOptions& options_;
  std::set<std::string> read_{"ask", "title"};
  std::optional<ModelDraws> source_, response_;
  std::string lead_;  // of sentences: the response that they are about
  Answer answer_;
};

using QuestionKeys = std::vector<QuestionKey>;

LINDLEY_INLINE QuestionKeys all_keys(std::initializer_list<QuestionKeys> lists);

}  // namespace detail

// All that the program, analysis files, study files and the report know of a question.
struct QuestionKind {
  std::string name{};

  // Of a fit, if it has an `answer`.
  std::string summary{};
  std::vector<QuestionKey> keys{};
  std::string subject{};                // the key that a command line gives without its name
  std::vector<std::string> examples{};  // of a command line, after the question's name
  void (*answer)(detail::Inquiry&) = nullptr;

  // Of each replicate of a study, if it has a `measure`.
  std::vector<std::string> study_keys{};
  StudyQuestion (*measure)(const JsonValue& question) = nullptr;
};

}  // namespace lindley

#ifndef LINDLEY_PRECOMPILED
#include "lindley/ask/inquiry.ipp"
#endif
