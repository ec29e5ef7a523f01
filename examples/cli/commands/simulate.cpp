// lindley simulate: one data set from the design and the truth of a study file.
#include "command.hpp"
#include "lindley/ask/study_file.hpp"
#include "lindley/data/csv.hpp"
#include "output.hpp"
#include "output_files.hpp"

namespace cli {
namespace {

namespace ly = lindley;

class SimulateCommand : public Command {
 public:
  Description describe() override {
    return {"simulate",
            "Simulate one data set from a study file, as CSV",
            {{"STUDY", "", "The study file", &study_, true},
             {"-o,--out", "FILE", "Write the data here", &out_},
             {"--truth", "FILE", "Write the true value of each variable here", &truth_},
             {"--format", "NAME", "Print as", &format_, false, {"csv", "binary"}},
             {"--seed", "N", "The seed, which alone decides the data (1)", &seed_},
             {"--participants", "N", "Participants (the most in the design)", &participants_},
             {"--items", "N", "Items (the most in the design)", &items_},
             {"--trials", "N", "Trials in each cell (the most in the design)", &trials_},
             outputs_.force_option()},
            {"lindley simulate study.json > trials.csv",
             "lindley simulate study.json --participants 20 --seed 7 --out trials.csv --truth truth.csv"}};
  }

  Status run() override {
    if (format_ == "binary" && !out_.empty()) throw ly::Error("--out writes CSV, and --format binary prints");
    const ly::StudyFile file = overridden(ly::read_study_file(study_));
    outputs_.protect(file.inputs);
    outputs_.protect_analysis(file.analysis);
    outputs_.claim(out_, Output::simulated_data);
    outputs_.claim(truth_, Output::true_values);
    const ly::Simulation simulation = ly::simulate(file);
    const ly::Matrix& values = simulation.truth.values();
    const ly::Table truth{{"name", simulation.truth.names()},
                          {"value", std::vector<double>(values.data(), values.data() + values.size())}};
    if (format_ == "binary") {
      binary_output().add("data", simulation.data);
      binary_output().add("truth", truth);
    } else if (out_.empty()) {
      std::cout << ly::to_csv(simulation.data);
    } else {
      ly::write_csv(simulation.data, out_);
      mark_as_written(out_, Output::simulated_data);
    }
    if (!truth_.empty()) {
      ly::write_csv(truth, truth_);
      mark_as_written(truth_, Output::true_values);
    }
    return verdict(file.plan.truth.pilot && !file.plan.truth.pilot->warnings().empty());
  }

 private:
  [[nodiscard]] ly::StudyFile overridden(ly::StudyFile file) const {
    file.plan.seed = seed_.value_or(file.plan.seed);
    if (file.experiment) {
      ly::Experiment& experiment = *file.experiment;
      experiment.participants = participants_.value_or(experiment.participants);
      experiment.items = items_.value_or(experiment.items);
      experiment.trials = trials_.value_or(experiment.trials);
    } else if (participants_ || items_ || trials_) {
      throw ly::Error(R"(--participants, --items and --trials need a study file with a "design")");
    }
    return file;
  }

  Path study_, out_, truth_;
  std::string format_;
  std::optional<std::uint64_t> seed_;
  std::optional<int> participants_, items_, trials_;
  OutputFiles outputs_;
};

const Registered<SimulateCommand> registered;

}  // namespace
}  // namespace cli
