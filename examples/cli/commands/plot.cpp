// lindley plot: one figure of a saved fit, as SVG or as its data.
#include "command.hpp"
#include "lindley/core/files.hpp"
#include "lindley/io/formats.hpp"
#include "lindley/report/named_figures.hpp"
#include "output.hpp"
#include "output_files.hpp"
#include "report_options.hpp"
#include "saved_fit.hpp"

namespace cli {
namespace {

namespace ly = lindley;

class PlotCommand : public Command {
 public:
  Description describe() override {
    return {
        "plot",
        "Draw one figure of a fit, or list the figures",
        shown_.after({
            {"FIT", "", "The fit file", &fit_},
            {"FIGURE", "", "Its name; without one, the names are listed", &name_},
            {"-o,--out", "FILE", "Write the SVG here, not to the standard output", &out_},
            {"--csv", "", "Print the figure's data instead", &csv_},
            {"--width", "PIXELS", "From 300 to 4000 (720)", &picture_.width},
            {"--heading", "", "Also draw the title and the caption", &picture_.heading},
            {"--variables", "NAME", "The variables, the effects of a grouping, or states",
             &choices_.variables},
            {"--by", "FACTOR", "A curve, panel or mean for each level", &choices_.by},
            {"--parameter", "NAME", "Whose comparisons (the first with a formula)", &choices_.parameter},
            {"--grouping", "NAME", "Of the participants (the first)", &choices_.grouping},
            {"--participants", "ID", "Only these", &choices_.participants},
            {"--resp", "NAME", "The response, in a model of several", &choices_.resp},
            {"--analysis", "FILE", "Take the questions from this file instead, with no refit", &analysis_},
            {"--threads", "N", "Threads (all cores)", &threads_},
            outputs_.force_option(),
        }),
        {"lindley plot model.fit", "lindley plot model.fit comparisons --out effects.svg --unit rt=ms",
         "lindley plot model.fit participant-curves --participants 3 17 --out curves.svg"}};
  }

  Status run() override {
    if (name_.empty()) {
      if (!out_.empty()) throw ly::Error("name the figure to write; lindley plot lists the names");
      std::cout << ly::figure_names();
      return Status::success;
    }
    if (!out_.empty() &&
        (csv_ || out_.extension() == ".png" || out_.extension() == ".pdf" || out_.extension() == ".csv"))
      throw ly::Error(
          "--out takes an SVG file; --csv prints the data, and rsvg-convert makes PNG or PDF of SVG");
    outputs_.protect({fit_, analysis_});
    outputs_.claim(out_, Output::figure);
    const ly::SavedFit saved = load_with_agenda(fit_, analysis_, threads_);
    const ly::Figure figure =
        ly::figure_named(saved.fit, name_, choices_, shown_.with(saved.agenda, threads_));
    if (out_.empty()) {
      std::cout << (csv_ ? ly::to_csv(figure) : figure.svg(picture_));
    } else {
      ly::write_svg(figure, out_, picture_);
      tell("wrote " + out_.string());
    }
    return verdict(saved.fit.failed() || figure.warnings.failed());
  }

 private:
  Path fit_, out_, analysis_;
  std::string name_;
  bool csv_ = false;
  int threads_ = 0;
  ly::SvgOptions picture_;
  ly::FigureChoices choices_;
  ShownOptions shown_;
  OutputFiles outputs_;
};

const Registered<PlotCommand> registered;

}  // namespace
}  // namespace cli
