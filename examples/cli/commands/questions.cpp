// lindley predict, means, rope, evidence, ...: each asks one question of the kind that has its name.
#include "lindley/ask/questions.hpp"

#include <algorithm>
#include <deque>
#include <utility>

#include "command.hpp"
#include "lindley/detail/lists/lists.hpp"
#include "lindley/family/catalogue.hpp"
#include "lindley/io/analysis_file.hpp"
#include "lindley/io/fit_file.hpp"
#include "output.hpp"
#include "question_options.hpp"

namespace cli {
namespace {

namespace ly = lindley;

ly::AnyModel planned_model(const ly::Analysis& analysis) {
  const ly::AnyFamily family = ly::family_from(analysis.family);
  return {family,
          ly::Design::planned(analysis.formulas, ly::data_of(analysis), family, analysis.options.of_design()),
          ly::priors_of(analysis)};
}

// Standardised priors give their Bayes factors from the data alone.
bool needs_no_fit(const ly::JsonValue& question) {
  return question.find("priors") != nullptr || question.find("scales") != nullptr;
}

class QuestionCommand : public Command {
 public:
  explicit QuestionCommand(ly::QuestionKind kind) : kind_(std::move(kind)), question_(kind_) {}

  Description describe() override {
    std::vector<Option> options{
        {"FIT", "", takes_prior() ? "A fit file; or an analysis file, to ask its prior" : "A fit file",
         &file_, true}};
    if (is_comparison()) {
      options.push_back({"OTHERS", "", "The fits to compare it with", &rivals_});
      options.push_back({"--other-names", "NAME", "One for each of those (their paths)", &rival_names_});
    }
    for (const Option& option : question_.options()) options.push_back(option);
    if (takes_prior())
      options.push_back({"--planned", "", "The analysis file's data have no responses yet", &planned_});
    options.push_back({"--figures", "", "With --format binary, also the figures, as SVG", &figures_});
    options.push_back({"--threads", "N", "Threads (all cores)", &threads_});
    std::vector<std::string> examples = kind_.examples;
    for (std::string& example : examples) example.insert(0, "lindley " + kind_.name + " ");
    return {kind_.name, kind_.summary, printer_.after(options), examples, true};
  }

  Status run() override {
    printer_.check();
    if (figures_ && !printer_.is_binary()) throw ly::Error("--figures needs --format binary");
    ly::JsonValue question = question_.question();
    ly::AnswerOptions options{.threads = threads_, .figures = figures_};
    if ((takes_prior() || needs_no_fit(question)) && std::filesystem::exists(file_) &&
        !ly::is_fit_file(file_))
      return ask_prior(question, options);
    const ly::Fit fit = ly::load_fit(file_, {.threads = threads_});
    if (planned_) throw ly::Error("--planned is for an analysis file, not a fit");
    bool failed = fit.failed();
    const std::vector<std::string> names =
        rival_names_.empty() ? ly::detail::mapped(rivals_, [](const Path& rival) { return rival.string(); })
                             : rival_names_;
    if (names.size() != rivals_.size()) throw ly::Error("--other-names takes one name for each other fit");
    for (std::size_t i = 0; i < rivals_.size(); ++i) {
      options.rivals.push_back({names[i], ly::load_fit(rivals_[i], {.threads = threads_})});
      failed = failed || options.rivals.back().fit.failed();
    }
    if (is_comparison() && question.find("name") == nullptr)
      question.add("name", ly::JsonValue::text(file_.string()));
    const ly::Answer answer = ly::answer_questions(fit, {&question, 1}, options).front();
    print(answer);
    return verdict(failed || ly::rests_on_failed_fit(answer.sheets));
  }

 private:
  [[nodiscard]] bool is_comparison() const { return kind_.name == "compare"; }

  [[nodiscard]] bool takes_prior() const {
    return std::any_of(kind_.keys.begin(), kind_.keys.end(),
                       [](const auto& key) { return key.name == "prior"; });
  }

  [[nodiscard]] Status ask_prior(const ly::JsonValue& question, const ly::AnswerOptions& options) const {
    // A slip of the file's name must not pass the prior off as a result.
    if (kind_.name != "check" && question.find("prior") == nullptr && !needs_no_fit(question))
      throw ly::Error(
          file_.string() +
          " is not a fit file; if it is an analysis file, fit it first, or add --prior to ask its prior");
    const ly::Analysis analysis = ly::read_analysis(file_);
    print(ly::answer_from_prior(planned_ ? planned_model(analysis) : ly::model_of(analysis), {&question, 1},
                                options)
              .front());
    return Status::success;
  }

  void print(const ly::Answer& answer) const {
    if (!printer_.is_binary()) return printer_.print(answer.sheets, [&] { return ly::result_json(answer); });
    ly::detail::TableFileWriter& tables = binary_output();
    for (const ly::Sheet& sheet : answer.sheets) tables.add(sheet);
    tables.add({.key = "finding", .columns = {{"sentence", "Finding"}}, .rows = {{answer.sentence}}});
    ly::Sheet figures{.key = "figures",
                      .columns = {{"title", "Title"}, {"caption", "Caption"}, {"svg", "SVG"}}};
    for (const ly::Figure& figure : answer.figures)
      figures.rows.push_back({figure.title, figure.caption, figure.svg()});
    tables.add(figures);
  }

  ly::QuestionKind kind_;
  QuestionOptions question_;
  Path file_;
  std::vector<Path> rivals_;
  std::vector<std::string> rival_names_;
  bool planned_ = false, figures_ = false;
  int threads_ = 0;
  Printer printer_;
};

struct RegisteredQuestions {
  RegisteredQuestions() noexcept {
    for (const ly::QuestionKind& kind : ly::question_kinds()) {
      if (kind.answer != nullptr) commands().push_back(&all.emplace_back(kind));
    }
  }

  std::deque<QuestionCommand> all;  // which never moves them
};

RegisteredQuestions registered;

}  // namespace
}  // namespace cli
