// lindley summary: the estimates and diagnostics of a saved fit, or of another sampler's Stan CSV files.
#include "lindley/model/summary.hpp"

#include "command.hpp"
#include "lindley/io/custom_fit_file.hpp"
#include "lindley/io/fit_file.hpp"
#include "lindley/io/stan_import.hpp"
#include "output.hpp"

namespace cli {
namespace {

namespace ly = lindley;

class SummaryCommand : public Command {
 public:
  Description describe() override {
    return {"summary",
            "Print the estimates and diagnostics of a fit, or of Stan CSV files",
            printer_.after({
                {"FIT", "", "A fit file, or a Stan CSV file for each chain", &files_, true},
                {"--level", "P", "The probability of the intervals (0.95)", &options_.level},
                {"--robust", "", "Medians and MADs, not means and SDs", &options_.robust},
                {"--hdi", "", "Highest-density intervals, not equal-tailed ones", &options_.hdi},
                {"--all", "", "Also the effects of each group", &options_.group_effects},
                {"--threads", "N", "Threads (all cores)", &options_.threads},
            }),
            {"lindley summary model.fit --level 0.89 --hdi", "lindley summary model.fit --format latex",
             "lindley summary output-*.csv"}};
  }

  Status run() override {
    if (files_.front().extension() == ".csv" && !ly::is_fit_file(files_.front())) {
      return summarise_stan_csv();
    }
    if (files_.size() > 1) throw ly::Error("give one fit file, or Stan CSV files whose names end in .csv");
    if (ly::is_custom_fit_file(files_.front())) return summarise_custom_fit();
    const ly::Fit fit = ly::load_fit(files_.front(), {.threads = options_.threads});
    printer_.print(ly::summary(fit, options_));
    return verdict(fit.failed());
  }

 private:
  [[nodiscard]] Status summarise_custom_fit() const {
    const ly::CustomFit fit = ly::load_custom_fit(files_.front(), options_.threads);
    ly::DrawsSummary shown = ly::summarise(fit, {.level = options_.level,
                                                 .robust = options_.robust,
                                                 .hdi = options_.hdi,
                                                 .threads = options_.threads});
    shown.warnings = fit.summary().warnings;
    printer_.print(shown);
    return verdict(fit.failed());
  }

  [[nodiscard]] Status summarise_stan_csv() const {
    if (options_.group_effects)
      throw ly::Error("--all is for fit files; all that Stan CSV files hold is shown anyway");
    const ly::StanFit fit = ly::read_stan_csv(files_, {.threads = options_.threads});
    printer_.print(ly::summary(fit, {.level = options_.level,
                                     .robust = options_.robust,
                                     .hdi = options_.hdi,
                                     .threads = options_.threads}));
    return verdict(fit.failed());
  }

  std::vector<Path> files_;
  ly::SummaryOptions options_;
  Printer printer_;
};

const Registered<SummaryCommand> registered;

}  // namespace
}  // namespace cli
