// lindley fit: fits the model of an analysis file, saves it and prints its summary.
#include "command.hpp"
#include "lindley/ask/questions.hpp"
#include "lindley/detail/text/text.hpp"
#include "lindley/io/analysis_file.hpp"
#include "lindley/io/cache.hpp"
#include "lindley/io/fit_file.hpp"
#include "lindley/model/sample.hpp"
#include "lindley/model/summary.hpp"
#include "output.hpp"
#include "output_files.hpp"
#include "supervisor.hpp"

namespace cli {
namespace {

namespace ly = lindley;

class FitCommand : public Command {
 public:
  Description describe() override {
    return {"fit",
            "Fit the model of an analysis file, save it and print its summary",
            printer_.after({
                {"ANALYSIS", "", "The analysis file", &analysis_, true},
                {"-o,--out", "FIT", "Where to save the fit", &out_},
                {"--seed", "N", "The seed, which alone decides the draws (1)", &seed_},
                {"--draws", "N", "Draws kept of each chain (1000)", &draws_},
                {"--chains", "N", "Chains (4)", &chains_},
                {"--warmup", "N", "Warm-up iterations of each chain (to suit the model)", &warmup_},
                {"--threads", "N", "Threads (all cores)", &threads_},
                {"--adapt-delta", "P", "Acceptance rate to aim for, such as 0.95", &adapt_delta_},
                {"--target-ess", "N", "Sample on until each population parameter has this ESS", &target_ess_},
                {"--cache", "", "Keep the fit in --out if nothing has changed since", &cache_},
                {"--checkpoint", "FILE", "Save progress here, and resume from it", &checkpoint_},
                {"--checkpoint-seconds", "S", "Time between checkpoints (60)", &checkpoint_seconds_},
                outputs_.force_option(),
            }),
            {"lindley fit analysis.json --out model.fit",
             "lindley fit analysis.json --out model.fit --cache --seed 7",
             "lindley fit analysis.json --out model.fit --target-ess 10000 --checkpoint model.checkpoint"}};
  }

  Status run() override {
    printer_.check();
    const ly::Analysis analysis = ly::read_analysis(analysis_);
    const ly::SamplerOptions settings = overridden(analysis.sampler);
    check_paths(analysis);
    const ly::AnyModel model = ly::model_of(analysis);
    agenda_ = ly::agenda_of(analysis);
    ly::check_questions(model, agenda_.questions);
    tell_problems(model);
    const ly::Fit fit = sample_and_save(model, settings);
    printer_.print(ly::summary(fit, {.threads = settings.threads}));
    return verdict(fit.failed());
  }

 private:
  [[nodiscard]] ly::SamplerOptions overridden(ly::SamplerOptions settings) const {
    settings.seed = seed_.value_or(settings.seed);
    settings.draws = draws_.value_or(settings.draws);
    settings.chains = chains_.value_or(settings.chains);
    settings.threads = threads_.value_or(settings.threads);
    settings.target_ess = target_ess_.value_or(settings.target_ess);
    settings.checkpoint_seconds = checkpoint_seconds_.value_or(settings.checkpoint_seconds);
    if (warmup_) settings.warmup = warmup_;
    if (adapt_delta_) settings.adapt_delta = adapt_delta_;
    ly::validate(settings);
    return settings;
  }

  void check_paths(const ly::Analysis& analysis) {
    if (cache_ && out_.empty()) throw ly::Error("--cache needs --out, the file in which the fit is kept");
    if (checkpoint_seconds_ && checkpoint_.empty())
      throw ly::Error("--checkpoint-seconds needs --checkpoint");
    outputs_.protect_analysis(analysis);
    outputs_.claim(checkpoint_, Output::resumed);
    outputs_.claim(out_, cache_ ? Output::resumed : Output::fit);
  }

  [[nodiscard]] ly::Fit sample_and_save(const ly::AnyModel& model, ly::SamplerOptions settings) const {
    if (std::filesystem::exists(checkpoint_)) tell("found the checkpoint " + checkpoint_.string());
    if (cache_) return cached(model, settings);
    Supervisor supervisor;
    supervisor.watch(settings);
    ly::Fit fit = checkpoint_.empty() ? ly::sample(model, settings)
                                      : ly::checkpointed_sample(model, settings, checkpoint_);
    if (!out_.empty()) ly::save_fit(fit, out_, agenda_);
    if (!checkpoint_.empty()) std::filesystem::remove(checkpoint_);
    return fit;
  }

  [[nodiscard]] ly::Fit cached(const ly::AnyModel& model, ly::SamplerOptions settings) const {
    const ly::CachedFit result = [&] {
      Supervisor supervisor;
      supervisor.watch(settings);
      return ly::cached_sample(model, settings, out_, checkpoint_, agenda_);
    }();
    if (result.reused) tell("nothing has changed, so " + out_.string() + " is reused");
    if (!result.changes.empty()) tell("fitted again: " + ly::detail::joined(result.changes, "; "));
    return result.fit;
  }

  Path analysis_, out_, checkpoint_;
  std::optional<std::uint64_t> seed_;
  std::optional<int> draws_, chains_, warmup_, threads_;
  std::optional<double> adapt_delta_, target_ess_, checkpoint_seconds_;
  bool cache_ = false;
  ly::Agenda agenda_;
  OutputFiles outputs_;
  Printer printer_;
};

const Registered<FitCommand> registered;

}  // namespace
}  // namespace cli
