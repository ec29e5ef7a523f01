// lindley study: runs a study file, or a shard of it, or merges shards, and prints what it found.
#include <utility>

#include "command.hpp"
#include "lindley/ask/study_file.hpp"
#include "lindley/data/csv.hpp"
#include "lindley/detail/text/text.hpp"
#include "lindley/plot/study.hpp"
#include "lindley/study/run.hpp"
#include "lindley/study/summary.hpp"
#include "output.hpp"
#include "output_files.hpp"
#include "supervisor.hpp"

namespace cli {
namespace {

namespace ly = lindley;

class StudyCommand : public Command {
 public:
  Description describe() override {
    return {
        "study",
        "Simulate and fit many data sets, for power, precision, recovery or calibration",
        printer_.after({
            {"STUDY", "", "The study file", &study_, true},
            {"-o,--out", "RESULTS", "Append results here, and run only those that it lacks", &out_},
            {"--shard", "I/N", "Run only the Ith of N parts, counting from 1", &shard_},
            {"--merge", "RESULTS", "Run nothing, and combine these files", &merged_},
            {"--replicates", "N", "Replicates of each condition (1000)", &replicates_},
            {"--seed", "N", "The seed, which alone decides the results (1)", &seed_},
            {"--threads", "N", "Threads (all cores)", &threads_},
            {"--table", "FILE", "Write each replicate's measures here, as CSV", &table_},
            {"--figure", "FILE", "Draw the rates, or failing those the ranks or averages, as SVG", &figure_},
            outputs_.force_option(),
        }),
        {"lindley study study.json --out study.results",
         "lindley study study.json --shard 3/20 --out part-3.results",
         "lindley study study.json --merge part-*.results --json"}};
  }

  Status run() override {
    printer_.check();
    const ly::Shard shard = chosen_shard();
    if (!merged_.empty() && (!shard_.empty() || threads_))
      throw ly::Error("--merge runs nothing, so it takes no --shard or --threads");
    ly::StudyFile file = ly::read_study_file(study_);
    file.plan.seed = seed_.value_or(file.plan.seed);
    if (replicates_) file.plan.replicates = *replicates_;
    const int threads = threads_.value_or(std::exchange(file.plan.sampler.threads, 0));
    outputs_.protect_analysis(file.analysis);
    check_paths(file.inputs);

    const ly::Study study = ly::make_study(file);
    const ly::StudyResults results =
        merged_.empty() ? supervised_run(study, {.threads = threads, .file = out_, .shard = shard})
                        : ly::merge_results(study, merged_, out_);
    const ly::StudySummary summary = ly::summary(results);
    printer_.print(summary);
    if (printer_.is_binary()) binary_output().add("replicate_table", ly::replicate_table(results));
    if (!table_.empty()) {
      ly::write_csv(ly::replicate_table(results), table_);
      mark_as_written(table_, Output::replicates);
    }
    if (!figure_.empty()) ly::write_svg(ly::plot_study(summary), figure_);
    return conclusion(results, summary);
  }

 private:
  [[nodiscard]] ly::Shard chosen_shard() const {
    ly::Shard shard;
    if (shard_.empty()) return shard;
    if (out_.empty()) throw ly::Error("--shard needs --out, the file in which this shard's results are kept");
    const std::size_t slash = shard_.find('/');
    if (slash == std::string::npos) throw ly::Error("--shard: write it as 3/20, for the third of twenty");
    assign({"--shard", "", "", &shard.number}, shard_.substr(0, slash));
    assign({"--shard", "", "", &shard.of}, shard_.substr(slash + 1));
    return shard;
  }

  void check_paths(const std::vector<std::filesystem::path>& inputs) {
    outputs_.protect(inputs);
    outputs_.claim(out_, Output::resumed);
    // Results may be merged into one of the files, but nothing else may replace them.
    outputs_.protect(merged_);
    outputs_.claim(table_, Output::replicates);
    outputs_.claim(figure_, Output::figure);
  }

  static ly::StudyResults supervised_run(const ly::Study& study, ly::StudyOptions options) {
    Supervisor supervisor;
    options.stop = Supervisor::stop();
    options.progress = [&](ly::Index done, ly::Index total) {
      supervisor.show("Replicates", static_cast<double>(done) / static_cast<double>(total));
    };
    return ly::run_study(study, options);
  }

  // Among thousands of fits a few fail by chance, and the results allow for them.
  [[nodiscard]] Status conclusion(const ly::StudyResults& results, const ly::StudySummary& summary) const {
    constexpr ly::Index tolerated_one_in = 20;
    std::string trouble;
    if (tolerated_one_in * results.failed() > std::ssize(results.replicates))
      trouble = "more than 5% of the replicates failed";
    if (shard_.empty() && summary.calibration && !summary.calibration->calibrated)
      trouble = "the ranks are not uniform";
    if (!merged_.empty() && results.missing() > 0)
      trouble = "the files lack " + ly::detail::counted(results.missing(), "replicate");
    if (trouble.empty()) return Status::success;
    std::cout.flush();
    tell(trouble);
    return Status::failed_checks;
  }

  Path study_, out_, table_, figure_;
  std::string shard_;
  std::vector<Path> merged_;
  std::optional<int> replicates_, threads_;
  std::optional<std::uint64_t> seed_;
  OutputFiles outputs_;
  Printer printer_;
};

const Registered<StudyCommand> registered;

}  // namespace
}  // namespace cli
