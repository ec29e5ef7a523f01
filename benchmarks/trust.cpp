// Fits generated designs with default settings, and judges each fit against an independent sampler's answer.
//
//   trust [OPTION VALUE]...
//     --from N --to N   the designs' numbers; all
//     --family NAME     only those of one row of the table
//     --design N        one design, in detail
//     --write FOLDER    with --design: writes its data.csv and analysis.json there, and the same with the
//                       default priors stated as all_priors.json
//     --truths FILE     where truths are kept; trust-truths.txt beside the program
//     --effort N        how often a truth may be lengthened fourfold; 2
//     --limit SECONDS   the CPU time after which a fit counts as failed; 120. With 0, only truths are found
//
// The status is 1 if a fit passed its checks with a wrong answer, or if over 1% of the fits failed.
#include <chrono>
#include <cmath>
#include <cstdio>
#include <exception>
#include <filesystem>
#include <future>
#include <optional>
#include <string>
#include <vector>

#include "lindley/data/csv.hpp"
#include "lindley/io/analysis_file.hpp"
#include "lindley/model/sample.hpp"
#include "measure.hpp"
#include "trust/designs.hpp"
#include "trust/truth_cache.hpp"

namespace {

using namespace trust;
using trust::Truth;

// The whole sweep makes about 18,000 comparisons. Of as many standard normals, one passes 4.7 in one sweep of
// 20; the rest is room for the errors being estimates. A smaller distance first earns a longer truth.
constexpr double wrong_z = 5, suspect_z = 3.5;

struct Options {
  Index from = 0;
  Index to = design_count() - 1;
  std::string family{};
  bool detailed = false;
  std::filesystem::path folder{};
  std::filesystem::path truths{};
  int effort = 2;
  double limit = 120;
};

Options parse_options(const std::vector<std::string>& words) {
  Options options{.truths = std::filesystem::path(words[0]).replace_filename("trust-truths.txt")};
  for (std::size_t i = 1; i < words.size(); i += 2) {
    if (i + 1 == words.size()) throw Error(words[i] + " needs a value");
    const std::string &name = words[i], &value = words[i + 1];
    if (name == "--from") {
      options.from = std::stoi(value);
    } else if (name == "--to") {
      options.to = std::stoi(value);
    } else if (name == "--family") {
      if (std::ranges::count(kinds(), value, &Kind::name) == 0) throw Error("no family " + value);
      options.family = value;
    } else if (name == "--design") {
      options.from = options.to = std::stoi(value);
      options.detailed = true;
    } else if (name == "--write") {
      options.folder = value;
    } else if (name == "--truths") {
      options.truths = value;
    } else if (name == "--effort") {
      options.effort = std::stoi(value);
    } else if (name == "--limit") {
      options.limit = std::stod(value);
    } else {
      throw Error("no option " + name);
    }
  }
  if (options.from < 0) throw Error("designs are numbered from 0");
  if (!options.folder.empty() && !options.detailed) throw Error("--write needs --design");
  return options;
}

struct Tally {
  int designs = 0, passed = 0, warned = 0, failed = 0, wrong = 0, unsettled = 0;
  double seconds = 0;

  void operator+=(const Tally& more) {
    for (int Tally::*count :
         {&Tally::designs, &Tally::passed, &Tally::warned, &Tally::failed, &Tally::wrong, &Tally::unsettled})
      this->*count += more.*count;
    seconds += more.seconds;
  }

  void print(const std::string& name) const {
    std::printf("| %s | %d | %d | %d | %d | %d | %d | %.1f |\n", name.c_str(), designs, passed, warned,
                failed, wrong, unsettled, seconds);
  }
};

Fit sample_within(const AnyModel& model, Index seed, double seconds) {
  StopSource cancellation;
  std::promise<void> finished;
  const auto watch =
      std::async(std::launch::async, [&, done = finished.get_future(), end = cpu_seconds() + seconds] {
        while (done.wait_for(std::chrono::milliseconds(200)) == std::future_status::timeout) {
          if (cpu_seconds() >= end) cancellation.request_stop();
        }
      });
  const std::promise<void> ends_the_watch = std::move(finished);  // however this function is left
  return sample(model,
                {.seed = static_cast<std::uint64_t>(seed), .threads = 1, .stop = cancellation.get_token()});
}

// One design's way through the sweep. It prints a line for whatever is amiss.
class Trial {
 public:
  Trial(const Kind& kind, Index number, const Options& options, TruthCache& cache)
      : options_(options),
        cache_(cache),
        number_(number),
        case_(CaseGenerator(kind, number).generate()),
        model_(model_of(case_.analysis, case_.data)),
        title_(std::to_string(number) + " " + kind.name + " (" + case_.description + ")") {}

  Tally run() {
    if (options_.detailed) describe();
    Tally tally{.designs = 1};
    std::optional<Fit> fit;
    if (options_.limit > 0) {
      tally.seconds = time_of([&] { fit = try_fit(); }).cpu;
      const auto warns = [](const Problem& each) { return each.severity == Problem::Severity::warning; };
      ++(!fit || fit->failed()                         ? tally.failed
         : std::ranges::any_of(fit->problems(), warns) ? tally.warned
                                                       : tally.passed);
    }
    if (fit && fit->failed()) report("failed", failure_kinds(*fit));

    const bool judged = fit && !fit->failed();
    const Truth truth = truth_for(judged ? &*fit : nullptr, tally.failed > 0 ? 0 : options_.effort);
    if (options_.detailed) compare(fit, truth);
    if (!truth.settled && tally.failed == 0) {
      ++tally.unsettled;
      report("unsettled", "the truth's ESS is " + detail::rounded_text(truth.least_ess(), 3) +
                              (judged ? "; " + text_of(worst_discrepancy(*fit, truth)) : ""));
    } else if (judged) {
      const Discrepancy worst = worst_discrepancy(*fit, truth);
      if (std::abs(worst.z) >= suspect_z && std::abs(worst.z) < wrong_z)
        report("right, narrowly", text_of(worst));
      tally.wrong = std::abs(worst.z) < wrong_z ? 0 : 1;
      if (tally.wrong > 0) report("WRONG", text_of(worst));
    }
    return tally;
  }

 private:
  void report(const char* verdict, const std::string& reason) const {
    std::printf("- %s: %s: %s\n", verdict, title_.c_str(), reason.c_str());
  }

  [[nodiscard]] std::optional<Fit> try_fit() const {
    try {
      return sample_within(model_, number_ + 1, options_.limit);
    } catch (const Cancelled&) {
      report("failed", "out of time");
    } catch (const Error& error) {
      report("failed", error.what());
    }
    return std::nullopt;
  }

  static std::string failure_kinds(const Fit& fit) {
    std::vector<std::string> found;
    for (const Problem& problem : fit.problems()) {
      if (problem.severity == Problem::Severity::failure) found.push_back(problem.kind);
    }
    return detail::joined(found, ", ") + ", at one draw in " + std::to_string(fit.run().thin);
  }

  // Lengthened while it is unsettled or disagrees with the fit.
  Truth truth_for(const Fit* fit, int most_effort) {
    const std::uint64_t key = fingerprint(model_);
    std::optional<Truth> truth = cache_.find(key);
    const auto suffices = [&] {
      if (truth->effort >= most_effort) return true;
      return truth->settled && (fit == nullptr || std::abs(worst_discrepancy(*fit, *truth).z) < suspect_z);
    };
    while (!truth || !suffices()) {
      const double start = cpu_seconds();
      truth = find_truth(model_, case_.generating, case_.images, truth ? truth->effort + 1 : 0, number_);
      cache_.keep(key, *truth);
      std::fprintf(stderr, "truth of %s: effort %d, ESS %.0f, %.2f s\n", title_.c_str(), truth->effort,
                   truth->least_ess(), cpu_seconds() - start);
    }
    return *truth;
  }

  [[nodiscard]] std::string text_of(const Discrepancy& each) const {
    return model_.variables().names[each.variable] + " has " + Marginal::statistics[each.statistic] + " " +
           detail::rounded_text(each.fitted) + " for " + detail::rounded_text(each.truth) +
           ", z = " + detail::rounded_text(each.z, 2);
  }

  void describe() const {
    std::printf("%s\n%s\n", title_.c_str(), detail::joined(case_.analysis.formulas, "\n").c_str());
    for (const PriorTable::Row& row : prior_table(model_.design(), model_.likelihood(), model_.priors()).rows)
      std::printf("  %s ~ %s\n", row.parameter.c_str(), row.text.c_str());
    if (options_.folder.empty()) return;
    std::filesystem::create_directories(options_.folder);
    Analysis analysis = case_.analysis;
    analysis.data.files = {options_.folder / "data.csv"};
    analysis.sampler.seed = number_ + 1;
    write_csv(case_.data, analysis.data.files[0]);
    write_analysis(analysis, options_.folder / "analysis.json");
    analysis.priors = explicit_priors(model_.priors());
    write_analysis(analysis, options_.folder / "all_priors.json");
  }

  void compare(const std::optional<Fit>& fit, const Truth& truth) const {
    for (const Problem& problem : fit ? fit->problems() : std::vector<Problem>())
      std::printf("%s: %s\n", severity_name(problem.severity).c_str(), problem.finding.c_str());
    std::printf("%-32s %10s | %10s %10s %10s | %10s %10s %10s | z of each\n", "", "generating", "true mean",
                "5%", "95%", "fit's mean", "5%", "95%");
    const std::vector<Discrepancy> all = fit ? discrepancies(*fit, truth) : std::vector<Discrepancy>();
    for (Index v = 0; v < std::ssize(truth.marginals); ++v) {
      const Marginal& known = truth.marginals[v];
      std::printf("%-32s %10.4g | %10.4g %10.4g %10.4g |", model_.variables().names[v].c_str(),
                  case_.generating[v], known.averages[0].mean, known.quantiles[1], known.quantiles[2]);
      if (fit) {
        const Discrepancy* own = &all[v * known.averages.size()];
        std::printf(" %10.4g %10.4g %10.4g | %.1f %.1f %.1f", own[0].fitted,
                    quantile(fit->draws().column(v), 0.05), quantile(fit->draws().column(v), 0.95), own[0].z,
                    own[1].z, own[2].z);
      }
      std::printf("\n");
    }
    std::printf("The truth has effort %d and an ESS of %.0f.\n", truth.effort, truth.least_ess());
  }

  const Options& options_;
  TruthCache& cache_;
  Index number_;
  Case case_;
  AnyModel model_;
  std::string title_;
};

}  // namespace

int main(int count, char** arguments) try {
  const Options options = parse_options({arguments, arguments + count});
  std::setvbuf(stdout, nullptr, _IOLBF, 0);
  TruthCache cache(options.truths);
  const std::vector<Kind> all = kinds();
  std::vector<Tally> tallies(all.size());
  for (Index number = options.from; number <= options.to; ++number) {
    const std::size_t k = kind_of_design(number);
    if (options.family.empty() || options.family == all[k].name)
      tallies[k] += Trial(all[k], number, options, cache).run();
  }

  std::printf("\n| Family | Designs | Passed | Warned | Failed | Wrong | Unsettled | CPU s |\n");
  std::printf("|---|--:|--:|--:|--:|--:|--:|--:|\n");
  Tally total;
  for (std::size_t k = 0; k < all.size(); ++k) {
    if (tallies[k].designs > 0) tallies[k].print(all[k].name);
    total += tallies[k];
  }
  total.print("all");
  return total.wrong == 0 && 100 * total.failed <= total.designs ? 0 : 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 2;
}
