// Are digits near 5 slower to classify as above or below it? The analysis of Veenman, Stefan and Haaf,
// "Bayesian hierarchical modeling: an introduction and reassessment".

#include <array>
#include <cmath>
#include <string>
#include <vector>

#include <lindley/lindley.hpp>

#include "../worked_example.hpp"

namespace ly = lindley;

namespace {

const worked::Example example{
    "digits", "[DATA]", 1, 54,
    "The data of Rouder, Lu, Speckman, Sun and Jiang (2005) are the file ld5.all in the folder lexDec-dist5 "
    "of\n"
    "github.com/PerceptionCognitionLab/data0. It has no header. Its columns are participant, block, trial,\n"
    "stimulus (0 to 5 for the digits 2, 3, 4, 6, 7, 8), response, time in ms, and error (1 is wrong)."};

const ly::CsvOptions raw_format{.names = {"ind", "block", "trial", "stimulus", "response", "ms", "error"}};
const std::vector<std::string> digit_terms{"d7", "d6", "d4", "d3"};
const std::vector<std::string> all_terms{"side", "d7", "d6", "d4", "d3"};

// Six blocks of 60 trials, as the text of a raw file. People differ in speed but not in the digits' effects.
std::string simulated_file(int participants) {
  constexpr std::array<double, 6> slowing{0, 0.025, 0.075, 0.07, 0.02, 0};
  ly::Rng rng(2005);
  std::string text;
  for (int ind = 0; ind < participants; ++ind) {
    const double speed = std::log(560) + 0.14 * rng.normal();
    for (int trial = 0; trial < 360; ++trial) {
      const ly::Index stimulus = rng.below(6);
      const bool error = rng.uniform() < 0.03;
      const long ms = std::lround(std::exp(speed + slowing.at(stimulus) + 0.22 * rng.normal()));
      for (const ly::Index value : std::array<ly::Index, 6>{ind, trial / 60, trial % 60, stimulus,
                                                            (stimulus > 2) != error ? 1 : 0, ms}) {
        text += std::to_string(value) + ' ';
      }
      text += error ? "1\n" : "0\n";
    }
  }
  return text;
}

// The published exclusions. The digits 2 and 8 are the baselines of their sides.
ly::Table cleaned(ly::Table trials) {
  for (const char* kept :
       {"ind != 34 & ind != 43", "error == 0", "250 <= ms <= 2000", "trial > 0", "block > 0 | trial >= 20"}) {
    trials = ly::filter(trials, kept);
  }
  trials = ly::derive(trials, "rt", "ms / 1000");
  trials = ly::derive(trials, "digit", "stimulus + ifelse(stimulus < 3, 2, 3)");
  trials = ly::derive(trials, "side", "ifelse(digit < 5, 0.5, -0.5)");
  for (const std::string& term : digit_terms) {
    trials = ly::derive(trials, term, "as.numeric(digit == " + term.substr(1) + ")");
  }
  return ly::as_factor(trials, "digit");
}

constexpr const char* full_formula =
    "rt ~ 0 + Intercept + side + d7 + d6 + d4 + d3 + (1 + side + d7 + d6 + d4 + d3 || ind)";

ly::Prior on_variance(const ly::PriorTarget& target, double scale) {
  return ly::prior(target, ly::inv_gamma(3, scale), {.on_variance = true});
}

// The paper gives its normal priors by their variances, 0.09 and 0.005; `normal` takes the SD.
ly::AnyModel normal_model(const ly::Table& trials) {
  return ly::Model<ly::Normal>(
      full_formula, trials,
      {ly::prior(ly::coefficient("Intercept"), ly::normal(0.5, 1), {.lb = 0}),
       ly::prior(ly::coefficients(), ly::normal(0, 0.3)), on_variance(ly::sigma(), 0.7),
       on_variance(ly::sd("ind", "Intercept"), 0.7), on_variance(ly::sd(), 0.5)});
}

ly::AnyModel lognormal_model(const ly::Table& trials) {
  return ly::Model<ly::LogNormal>(
      full_formula, trials,
      {ly::prior(ly::coefficient("Intercept"), ly::normal(-0.5, 1)),
       ly::prior(ly::coefficients(), ly::normal(0, std::sqrt(0.005))), on_variance(ly::sigma(), 0.3),
       on_variance(ly::sd("ind", "Intercept"), 0.3), on_variance(ly::sd(), 0.01)});
}

// The differences between digits' mean times that the priors predict.
ly::Section prior_prediction(const std::string& family, const ly::AnyModel& model, const ly::Table& trials) {
  const ly::Estimates means = ly::predictive_statistics(ly::prior_draws(model, {.draws = 1000}),
                                                        {.by = {"digit"}, .columns = {trials["digit"]}});
  const ly::Estimates effects = ly::contrast(means, {.reference = "2"});
  return {"What the " + family + " model's priors predict", {effects, ly::plot_statistics(effects)}};
}

ly::Section savage_dickey_tests(const std::string& family, const ly::Fit& fit) {
  const ly::SavageDickey side = ly::savage_dickey(fit, "side");
  ly::Sheet table{.key = "savage_dickey",
                  .title = "Bayes factors for no general effect, " + family + " model",
                  .columns = {{"term", "Term"},
                              {"bf01", "BF01"},
                              {"log_bf01", "log BF01", ly::Style::estimate},
                              {"mcse", "MCSE", ly::Style::estimate}}};
  std::string factors;
  for (const std::string& term : all_terms) {
    const ly::SavageDickey test = term == "side" ? side : ly::savage_dickey(fit, term);
    table.rows.push_back({term, std::exp(test.log_bf01), test.log_bf01, test.mcse});
    table.warnings.insert(table.warnings.end(), test.warnings.begin(), test.warnings.end());
    factors += (factors.empty()            ? ""
                : term == all_terms.back() ? " and "
                                           : ", ") +
               worked::rounded(std::exp(test.log_bf01)) + " for " + term;
  }
  return {.title = "Savage-Dickey tests in the " + family + " model",
          .contents = {table, ly::plot_savage_dickey(fit, side)},
          .finding =
              "In the " + family + " model, the Bayes factors for no general effect were " + factors + "."};
}

struct Scenario {
  std::string name;
  ly::AnyModel full;
};

// The null model, and in each scenario the side, digit and full models.
ly::ModelComparison compare(const std::vector<Scenario>& scenarios) {
  std::vector<ly::NamedFit> fits{{"null", ly::sample(ly::drop_terms(scenarios[0].full, all_terms))}};
  for (const auto& [name, full] : scenarios) {
    fits.push_back({"side, " + name, ly::sample(ly::drop_terms(full, digit_terms))});
    fits.push_back({"digit, " + name, ly::sample(ly::drop_term(full, "side"))});
    fits.push_back({"full, " + name, ly::sample(full)});
  }
  return ly::compare_models(fits);
}

ly::Section model_probabilities(const std::string& family, const ly::ModelComparison& comparison) {
  const ly::ModelComparison::Row& best = comparison[comparison.reference];
  return {.title = "Probabilities of the " + family + " models",
          .contents = {comparison, ly::plot_bayes_factors(comparison)},
          .finding = "Of " + std::to_string(comparison.rows.size()) + " " + family +
                     " models with equal prior odds, \"" + best.name + "\" was the most probable, at " +
                     worked::rounded(best.probability) + "."};
}

ly::Section family_comparison(const ly::ModelComparison& lognormal, const ly::ModelComparison& normal) {
  const ly::BayesFactor factor =
      ly::bayes_factor(lognormal[lognormal.reference].evidence, normal[normal.reference].evidence);
  return {.title = "The two families",
          .contents = {factor},
          .finding = "The log Bayes factor of the best log-normal model against the best normal one was " +
                     worked::rounded(factor.log_bf) + "."};
}

void analyse(const worked::Arguments& arguments) {
  const std::string simulated = arguments.data.empty() ? simulated_file(arguments.participants) : "";
  if (!arguments.save.empty()) return worked::save(arguments.save / "ld5.all", simulated);
  const ly::Table trials =
      cleaned(arguments.data.empty() ? ly::parse_csv(simulated, raw_format, "a simulation")
                                     : ly::read_csv(arguments.data[0], raw_format));

  const ly::AnyModel normal = normal_model(trials);
  const ly::AnyModel lognormal = lognormal_model(trials);
  const ly::Fit normal_fit = ly::sample(normal);
  const ly::Fit fit = ly::sample(lognormal);

  const auto without_differences = [](const ly::AnyModel& model) {
    return ly::drop_terms(model, all_terms, {.only_variation = true});
  };
  const ly::ModelComparison normal_models =
      compare({{"large differences", normal},
               {"small differences", ly::with_scenario(normal, {.priors = {on_variance(ly::sd(), 0.05)}})},
               {"no differences", without_differences(normal)}});
  const ly::ModelComparison lognormal_models =
      compare({{"large differences", lognormal}, {"no differences", without_differences(lognormal)}});

  // The report's own chapters are of the log-normal fit; they include each person's effects and the
  // shrinkage.
  worked::present(fit,
                  {.title = "The symbolic distance effect",
                   .sections = {{"Times by digit",
                                 {ly::describe(trials, "rt", {"digit"}),
                                  ly::plot_observed_means(trials, "rt", "digit", {.participant = "ind"})}},
                                prior_prediction("normal", normal, trials),
                                prior_prediction("log-normal", lognormal, trials),
                                {"The normal model",
                                 {ly::summary(normal_fit), ly::plot_coefficients(normal_fit),
                                  ly::plot_individual_effects(normal_fit)}},
                                {"Each person across the digits",
                                 {ly::plot_joined_effects(fit, {.effects = {"d3", "d4", "d6", "d7"}})}},
                                savage_dickey_tests("normal", normal_fit),
                                savage_dickey_tests("log-normal", fit),
                                model_probabilities("normal", normal_models),
                                model_probabilities("log-normal", lognormal_models),
                                family_comparison(lognormal_models, normal_models)},
                   .units = {{"rt", "s"}}},
                  arguments);
}

}  // namespace

int main(int count, char** arguments) { return worked::run(example, count, arguments, analyse); }
