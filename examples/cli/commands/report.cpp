// lindley report: one HTML file about a saved fit, or about an analysis file, which is fitted first.
#include "lindley/report/report.hpp"

#include "command.hpp"
#include "lindley/detail/report/export_folder.hpp"
#include "lindley/io/analysis_file.hpp"
#include "lindley/io/fit_file.hpp"
#include "lindley/model/sample.hpp"
#include "lindley/report/report_folder.hpp"
#include "output.hpp"
#include "output_files.hpp"
#include "report_options.hpp"
#include "saved_fit.hpp"
#include "supervisor.hpp"

namespace cli {
namespace {

namespace ly = lindley;

class ReportCommand : public Command {
 public:
  Description describe() override {
    return {
        "report",
        "Write the HTML report of a fit, or fit an analysis file and write its report",
        shown_.after({
            {"FILE", "", "A fit file or an analysis file", &file_, true},
            {"-o,--out", "FILE", "Where to write the report", &out_, true},
            {"--export", "FOLDER", "Also write each table (Markdown, LaTeX, CSV) and figure (SVG, CSV) here",
             &exports_},
            {"--analysis", "FILE", "With a fit file: take the questions from this file instead", &analysis_},
            {"--title", "TEXT", "The title (that of the analysis file)", &title_},
            {"--threads", "N", "Threads (all cores)", &threads_},
            outputs_.force_option(),
        }),
        {"lindley report model.fit --out report.html",
         "lindley report analysis.json --out report.html --unit rt=ms --export paper"}};
  }

  Status run() override {
    const ly::Fit fit = ly::is_fit_file(file_) ? loaded() : fitted();
    const ly::Report report = ly::write_report(fit, out_, options_);
    if (!exports_.empty()) ly::export_report(report, exports_, {.force = outputs_.is_forced()});
    tell("wrote " + out_.string());
    return verdict(fit.failed() || ly::rests_on_failed_fit(report));
  }

 private:
  void follow(const ly::Agenda& agenda, int threads) {
    options_ = shown_.with(agenda, threads);
    if (!title_.empty()) options_.title = title_;
  }

  ly::Fit loaded() {
    const ly::SavedFit saved = load_with_agenda(file_, analysis_, threads_.value_or(0));
    outputs_.protect({file_, analysis_});
    outputs_.claim(out_, Output::report);
    if (!exports_.empty()) ly::detail::make_export_folder(exports_);
    follow(saved.agenda, threads_.value_or(0));
    return saved.fit;
  }

  ly::Fit fitted() {
    if (!analysis_.empty())
      throw ly::Error("--analysis goes with a fit file, and " + file_.string() + " is none");
    const ly::Analysis analysis = ly::read_analysis(file_);
    outputs_.protect_analysis(analysis);
    outputs_.claim(out_, Output::report);
    const ly::AnyModel model = ly::model_of(analysis);
    ly::SamplerOptions settings = analysis.sampler;
    settings.threads = threads_.value_or(settings.threads);
    follow(ly::agenda_of(analysis), settings.threads);
    ly::check_report_options(model, options_);
    if (!exports_.empty()) {
      ly::detail::make_export_folder(exports_);
      outputs_.refuse_future_input(exports_ / "table-01.csv");
    }
    tell_problems(model);
    Supervisor supervisor;
    supervisor.watch(settings);
    return ly::sample(model, settings);
  }

  Path file_, analysis_, out_, exports_;
  std::string title_;
  ShownOptions shown_;
  std::optional<int> threads_;
  OutputFiles outputs_;
  ly::ReportOptions options_;
};

const Registered<ReportCommand> registered;

}  // namespace
}  // namespace cli
