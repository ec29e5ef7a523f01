// Times summaries, marginal means, average comparisons and predictions in CPU seconds; peers/effects.R times
// the same in R.
//
//   effects CASES_FOLDER
#include <algorithm>
#include <cstdio>
#include <ctime>
#include <filesystem>
#include <functional>
#include <iostream>
#include <string>
#include <vector>

#include "lindley/io/analysis_file.hpp"
#include "lindley/model/sample.hpp"
#include "lindley/predict/average_effects.hpp"
#include "lindley/predict/marginal_means.hpp"
#include "lindley/predict/predictions.hpp"
#include "measure.hpp"

namespace ly = lindley;

namespace {

double cpu_seconds(const std::function<void()>& call) {
  const std::clock_t start = std::clock();
  call();
  return static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
}

// The median of five calls, after one that warms up.
void report_time(const std::string& name, const char* what, const std::function<void()>& call) {
  call();
  std::vector<double> times(5);
  std::generate(times.begin(), times.end(), [&] { return cpu_seconds(call); });
  std::printf("%-9s %-18s %9.5f s\n", name.c_str(), what, ly::median(times));
}

// New observations, since no two rows can share the work of those.
void report_memory(const ly::Fit& fit) {
  const double before = peak_megabytes();
  const ly::Table& data = fit.model().design().data();
  std::vector<ly::Index> rows(300'000);
  for (std::size_t i = 0; i < rows.size(); ++i) rows[i] = static_cast<ly::Index>(i) % data.rows();
  const double seconds = cpu_seconds([&] {
    ly::predict(fit, {.outcome = ly::Outcome::observation(), .rows = data.take(rows), .threads = 1});
  });
  std::printf("summary of 300,000 new observations: %.1f s, %.0f MB beyond the fit\n", seconds,
              peak_megabytes() - before);
}

}  // namespace

int main(int argc, char** argv) try {
  if (argc != 2) throw ly::Error("usage: effects CASES_FOLDER");
  for (const std::string name : {"reading2", "reading3"}) {
    const ly::Fit fit =
        ly::sample(ly::model_of(ly::read_analysis(std::filesystem::path(argv[1]) / (name + ".json"))));
    if (name == "reading2") report_memory(fit);  // first, while the peak is still that of the fit
    report_time(name, "summarise_draws", [&] { ly::summarise(fit.draws(), {.threads = 1}); });
    report_time(name, "emmeans + pairs",
                [&] { ly::pairs(ly::marginal_means(fit, "condition", {.threads = 1})); });
    report_time(name, "avg_comparisons", [&] { ly::average_comparisons(fit, "condition", {.threads = 1}); });
    report_time(name, "posterior_predict",
                [&] { ly::predict_draws(fit, {.outcome = ly::Outcome::observation(), .threads = 1}); });
  }
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
