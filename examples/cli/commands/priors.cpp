// lindley priors: each parameter's prior and where it came from.
#include "command.hpp"
#include "lindley/io/analysis_file.hpp"
#include "lindley/io/fit_file.hpp"
#include "lindley/model/summary.hpp"
#include "output.hpp"

namespace cli {
namespace {

namespace ly = lindley;

class PriorsCommand : public Command {
 public:
  Description describe() override {
    return {"priors",
            "List each parameter's prior and where it came from",
            printer_.after({{"FILE", "", "An analysis file or a fit file", &file_, true}}),
            {"lindley priors analysis.json", "lindley priors model.fit --format markdown"}};
  }

  Status run() override {
    if (!ly::is_fit_file(file_)) {
      printer_.print(ly::prior_table(ly::model_of(ly::read_analysis(file_))));
      return Status::success;
    }
    const ly::Fit fit = ly::load_fit(file_);
    ly::Sheet sheet = tabulate(ly::prior_table(fit.model()));
    ly::detail::merge_warnings(sheet.warnings, fit.draws().warnings());
    printer_.print(sheet);
    return verdict(fit.failed());
  }

 private:
  Path file_;
  Printer printer_;
};

const Registered<PriorsCommand> registered;

}  // namespace
}  // namespace cli
