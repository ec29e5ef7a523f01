// lindley answer: answers the questions that a fit's analysis file listed.
#include "command.hpp"
#include "lindley/ask/questions.hpp"
#include "output.hpp"
#include "saved_fit.hpp"

namespace cli {
namespace {

namespace ly = lindley;

class AnswerCommand : public Command {
 public:
  Description describe() override {
    return {
        "answer",
        "Answer the questions of a fit's analysis file",
        printer_.after({
            {"FIT", "", "The fit file", &fit_, true},
            {"--analysis", "FILE", "Take the questions from this file instead, with no refit", &analysis_},
            {"--seed", "N", "The seed of whatever is simulated (1)", &seed_},
            {"--threads", "N", "Threads (all cores)", &threads_},
        }),
        {"lindley answer model.fit", "lindley answer model.fit --analysis analysis.json --json"}};
  }

  Status run() override {
    printer_.check();
    const ly::SavedFit saved = load_with_agenda(fit_, analysis_, threads_);
    if (saved.agenda.questions.empty()) {
      throw ly::Error(
          (analysis_.empty() ? fit_ : analysis_).string() +
          R"( has no questions; list them under "questions" in an analysis file, and pass it as --analysis)");
    }
    const std::vector<ly::Answer> answers =
        ly::answer_questions(saved.fit, saved.agenda.questions,
                             {.threads = threads_, .seed = seed_.value_or(1), .figures = false});
    std::vector<ly::Sheet> sheets;
    for (const ly::Answer& answer : answers) {
      for (const ly::Sheet& sheet : tabulate(answer)) sheets.push_back(sheet);
    }
    printer_.print(sheets, [&] { return ly::to_json_value(answers); });
    return verdict(saved.fit.failed() || ly::rests_on_failed_fit(sheets));
  }

 private:
  Path fit_, analysis_;
  std::optional<std::uint64_t> seed_;
  int threads_ = 0;
  Printer printer_;
};

const Registered<AnswerCommand> registered;

}  // namespace
}  // namespace cli
