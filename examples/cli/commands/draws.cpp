// lindley draws: a fit's draws, for other tools.
#include "command.hpp"
#include "lindley/core/files.hpp"
#include "lindley/io/custom_fit_file.hpp"
#include "lindley/io/draws_export.hpp"
#include "lindley/io/fit_file.hpp"
#include "lindley/io/stan_export.hpp"
#include "output.hpp"
#include "output_files.hpp"

namespace cli {
namespace {

namespace ly = lindley;

class DrawsCommand : public Command {
 public:
  Description describe() override {
    return {
        "draws",
        "Export the draws of a fit",
        {{"FIT", "", "The fit file", &fit_, true},
         {"--all", "", "Also the effects of each group", &all_},
         {"--json", "", "Write JSON", &json_},
         {"--format", "NAME", "Write as", &format_, false, {"csv", "json", "stan"}},
         {"-o,--out", "FILE", "Write here; for stan, to FILE-1.csv, FILE-2.csv and so on", &out_},
         outputs_.force_option()},
        {"lindley draws model.fit > draws.csv", "lindley draws model.fit --all --format stan --out chain"}};
  }

  Status run() override {
    if (json_ && !format_.empty() && format_ != "json") {
      throw ly::Error("--json and --format " + format_ + " disagree; give one");
    }
    if (format_ == "stan" && out_.empty()) {
      throw ly::Error(
          "--format stan writes a file for each chain; name them with --out, such as --out chain");
    }
    outputs_.protect({fit_});
    if (ly::is_custom_fit_file(fit_)) {
      if (format_ == "stan") throw ly::Error("the fit of a CustomModel is exported as csv or json");
      const ly::CustomFit fit = ly::load_custom_fit(fit_);
      write(fit, {});
      return verdict(fit.failed());
    }
    const ly::Fit fit = ly::load_fit(fit_);
    if (format_ == "stan") {
      for (const auto& path : ly::stan_csv_paths(out_, fit.run().chains)) outputs_.claim(path, Output::draws);
      for (const auto& path : ly::write_stan_csv(fit, out_, {.group_effects = all_}))
        std::cout << path.string() << '\n';
    } else {
      write(all_ ? fit.draws() : fit.population_draws(),
            {all_ ? fit.draws().names() : ly::population_variables(fit.model())});
    }
    return verdict(fit.failed());
  }

 private:
  void write(const ly::Draws& draws, const ly::DrawsExportOptions& options) {
    const auto write_to = [&](std::ostream& stream) {
      if (json_ || format_ == "json") return ly::write_draws_json(stream, draws, options);
      ly::write_draws_csv(stream, draws, options);
    };
    if (out_.empty()) return write_to(std::cout);
    outputs_.claim(out_, Output::draws);
    ly::write_file(out_, write_to);
  }

  Path fit_, out_;
  std::string format_;
  bool all_ = false, json_ = false;
  OutputFiles outputs_;
};

const Registered<DrawsCommand> registered;

}  // namespace
}  // namespace cli
