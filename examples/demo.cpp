// A whole analysis of a reading experiment. The data are simulated here, so the true values are known.

#include <cmath>
#include <exception>
#include <filesystem>
#include <iostream>
#include <string>
#include <vector>

#include <lindley/lindley.hpp>

namespace ly = lindley;

constexpr int subject_count = 30;
constexpr int item_count = 24;
constexpr double true_effect = 0.12;  // of condition B, on the log of the reading time

// Each subject reads each item in both conditions. Subjects differ in speed and in the effect.
ly::Table simulated_trials() {
  ly::Rng rng(2024);
  std::vector<double> item_effects(item_count), subject, item, rt;
  std::vector<std::string> condition;
  for (double& effect : item_effects) effect = 0.1 * rng.normal();
  for (int s = 0; s < subject_count; ++s) {
    const double speed = 6 + 0.15 * rng.normal();
    const double effect = true_effect + 0.06 * rng.normal();
    for (int i = 0; i < item_count; ++i) {
      for (const bool in_b : {false, true}) {
        subject.push_back(s + 1);
        item.push_back(i + 1);
        condition.emplace_back(in_b ? "B" : "A");
        rt.push_back(
            std::round(std::exp(speed + item_effects[i] + (in_b ? effect : 0) + 0.2 * rng.normal())));
      }
    }
  }
  return {{"subject", subject}, {"item", item}, {"condition", condition}, {"rt", rt}};
}

int main() try {
  const ly::Table trials = simulated_trials();
  std::cout << "Simulated reading times of " << subject_count << " subjects on " << item_count
            << " items. The true b_conditionB is " << true_effect << ".\n\n"
            << trials.head() << '\n';

  const ly::Model<ly::LogNormal> model(
      "rt ~ condition + (1 + condition | subject) + (1 | item)", trials,
      {ly::prior(ly::intercept(), ly::normal(6, 1)), ly::prior(ly::coefficients(), ly::normal(0, 0.5))});
  const ly::Fit fit = ly::sample(model, {.seed = 1});

  const ly::Interval negligible{-0.05, 0.05};
  const ly::RopeResult size = ly::rope(fit["b_conditionB"], negligible);
  const ly::SavageDickey test = ly::savage_dickey(fit, "conditionB");
  const ly::Estimates difference = ly::pairs(ly::marginal_means(fit, "condition"));
  std::cout << ly::prior_table(model) << '\n'
            << ly::summary(fit) << '\n'
            << size << '\n'
            << test << '\n'
            << difference << '\n';

  const std::filesystem::path report = std::filesystem::absolute("demo.html");
  ly::write_report(
      fit, report,
      {.title = "Reading times (simulated data)",
       .sections = {{"Is there an effect?", {difference, test, ly::plot_savage_dickey(fit, test)}},
                    {"Does it matter?", {size, ly::plot_rope(fit["b_conditionB"], negligible)}}},
       .units = {{"rt", "ms"}}});
  std::cout << "Open the report: " << report.string() << '\n';
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
