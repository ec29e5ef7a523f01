// lindley extend: adds draws to a saved fit.
#include "command.hpp"
#include "lindley/core/files.hpp"
#include "lindley/io/fit_file.hpp"
#include "lindley/model/sample.hpp"
#include "lindley/model/summary.hpp"
#include "output.hpp"
#include "output_files.hpp"
#include "supervisor.hpp"

namespace cli {
namespace {

namespace ly = lindley;

class ExtendCommand : public Command {
 public:
  Description describe() override {
    return {
        "extend",
        "Add draws to a fit, with no new warm-up",
        printer_.after({
            {"FIT", "", "The fit file", &fit_, true},
            {"--draws", "N", "Draws to add to each chain", &draws_, true},
            {"-o,--out", "FIT", "Where to save the longer fit (in place)", &out_},
            {"--threads", "N", "Threads (all cores)", &threads_},
            outputs_.force_option(),
        }),
        {"lindley extend model.fit --draws 4000", "lindley extend model.fit --draws 4000 --out longer.fit"}};
  }

  Status run() override {
    printer_.check();
    const ly::Fit fit = extend_and_save(out_.empty() ? fit_ : out_);
    printer_.print(ly::summary(fit, {.threads = threads_}));
    return verdict(fit.failed());
  }

 private:
  [[nodiscard]] ly::Fit extend_and_save(const Path& path) {
    const ly::FileClaim claim(path);
    const ly::SavedFit shorter = ly::load_fit_and_agenda(fit_, {.threads = threads_});
    outputs_.claim(path, Output::fit);
    Supervisor supervisor;
    ly::Fit fit =
        ly::extend(shorter.fit, draws_,
                   {.threads = threads_, .progress = supervisor.progress(), .stop = Supervisor::stop()});
    claim.check_unchanged();
    ly::save_fit(fit, path, shorter.agenda);
    return fit;
  }

  Path fit_, out_;
  int draws_ = 0, threads_ = 0;
  OutputFiles outputs_;
  Printer printer_;
};

const Registered<ExtendCommand> registered;

}  // namespace
}  // namespace cli
