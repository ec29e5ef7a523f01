// Times a design analysis of a reading experiment with 30 participants and 24 items, and checks that its
// Bayes factors are calibrated.
//
//   study [REPLICATES]   1,000 of each
#include <algorithm>
#include <ctime>
#include <exception>
#include <iostream>
#include <string>
#include <vector>

#include "lindley/study/plan.hpp"
#include "lindley/study/questions.hpp"
#include "lindley/study/reliability.hpp"
#include "lindley/study/run.hpp"
#include "lindley/study/summary.hpp"
#include "measure.hpp"

namespace ly = lindley;

namespace {

ly::StudyResults timed_run(const ly::Truth& truth, const std::vector<ly::StudyQuestion>& questions,
                           ly::Index replicates) {
  const std::clock_t start = std::clock();
  const ly::ModelPlan model{
      .formulas = {"log_rt ~ condition + (1 + condition | subject) + (1 | item)"},
      .priors = {ly::prior(ly::intercept(), ly::normal(6, 1)),
                 ly::prior(ly::coefficients(), ly::normal(0, 0.5)), ly::prior(ly::sd(), ly::exponential(1)),
                 ly::prior(ly::sigma(), ly::exponential(2)), ly::prior(ly::cor(), ly::lkj(2))}};
  const ly::Experiment reading{.participants = 30, .items = 24, .within = {{"condition", {"A", "B"}}}};
  ly::StudyResults results = ly::run_study(ly::make_study(model, reading,
                                                          {.truth = truth,
                                                           .questions = questions,
                                                           .replicates = replicates,
                                                           .sampler = {.chains = 2, .draws = 500}}));
  std::cout << replicates << " replicates: " << static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC
            << " CPU s, peak memory " << peak_megabytes() << " MB\n\n";
  return results;
}

}  // namespace

int main(int count, char** arguments) try {
  const ly::Index replicates = count > 1 ? std::stoi(arguments[1]) : 1000;
  const ly::Truth tutorial = ly::fixed_truth({{"Intercept", 6},
                                              {"conditionB", 0.12},
                                              {"sd_subject__Intercept", 0.15},
                                              {"sd_subject__conditionB", 0.08},
                                              {"sd_item__Intercept", 0.1},
                                              {"sigma", 0.2}});
  const ly::StudyResults results =
      timed_run(tutorial,
                {ly::ask_rope("conditionB", {-0.05, 0.05}), ly::ask_bayes_factor("conditionB"),
                 ly::ask_precision("conditionB")},
                replicates);
  double least_ess = ly::infinity;
  for (const auto& each : results.replicates)
    least_ess = std::min(least_ess, each.find("ess(conditionB)").value_or(0));
  std::cout << ly::summary(results) << "\nLeast ESS of the effect: " << least_ess << "\n\n";

  const ly::StudyQuestion null_is_true{"null", [](ly::Replicate& replicate) {
                                         return ly::Measures{{"null", replicate.truth("conditionB == 0")}};
                                       }};
  ly::Truth either = ly::prior_truth();
  either.values = {{"conditionB", 0}};
  either.chance = 0.5;
  std::cout << ly::reliability(
      timed_run(either, {ly::ask_bayes_factor("conditionB"), null_is_true}, replicates),
      "null_probability(conditionB)", "null");
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 2;
}
