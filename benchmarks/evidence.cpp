// Times marginal likelihoods and Savage-Dickey ratios, and holds them to independent results.
//
//   evidence FOLDER                  the 17 models of the digit task, fits included
//   evidence FOLDER CASE [REPEATS]   one analysis file of FOLDER/cases, fitted with several seeds
#include <cmath>
#include <cstdio>
#include <ctime>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <nlohmann/json.hpp>
#include <string>
#include <vector>

#include "lindley/data/csv.hpp"
#include "lindley/evidence/marginal_likelihood.hpp"
#include "lindley/evidence/savage_dickey.hpp"
#include "lindley/family/catalogue.hpp"
#include "lindley/io/analysis_file.hpp"
#include "lindley/model/sample.hpp"
#include "measure.hpp"

namespace ly = lindley;
namespace fs = std::filesystem;
using Json = nlohmann::json;

namespace {

Json read_json(const fs::path& path) { return Json::parse(std::ifstream(path)); }

// A name is family/effects/variation, such as "normal/digit/small".
ly::AnyModel digit_model(const std::string& name, const ly::Table& trials) {
  const auto has = [&](const char* part) { return name.find(part) != std::string::npos; };
  const bool logged = has("lognormal");
  std::string effects;
  if (has("side") || has("full")) effects += " + side";
  if (has("digit") || has("full")) effects += " + d7 + d6 + d4 + d3";
  const bool varies = has("large") || has("small");

  const auto on_variance = [](const ly::PriorTarget& target, double scale) {
    return ly::prior(target, ly::inv_gamma(3, scale), {.on_variance = true});
  };
  std::vector priors{on_variance(ly::sigma(), logged ? 0.3 : 0.7),
                     on_variance(ly::sd("ind", "Intercept"), logged ? 0.3 : 0.7),
                     logged ? ly::prior(ly::coefficient("Intercept"), ly::normal(-0.5, 1))
                            : ly::prior(ly::coefficient("Intercept"), ly::normal(0.5, 1), {.lb = 0})};
  if (!effects.empty())
    priors.push_back(ly::prior(ly::coefficients(), ly::normal(0, logged ? std::sqrt(0.005) : 0.3)));
  if (varies) priors.push_back(on_variance(ly::sd(), logged ? 0.01 : has("small") ? 0.05 : 0.5));
  return {ly::family_from({logged ? "lognormal" : "normal"}),
          "rt ~ 0 + Intercept" + effects + " + (1" + (varies ? effects : "") + " || ind)", trials, priors};
}

bool run_digits(const fs::path& folder) {
  const Json references = read_json(folder / "references/digits_evidence.json").at("models");
  const ly::Table trials = ly::read_csv(folder / "data/digits.csv");
  double fitting = 0, integrating = 0, testing = 0;
  bool agrees = true;
  for (const auto& [name, reference] : references.items()) {
    const double start = cpu_seconds();
    const ly::Fit fit = ly::sample(digit_model(name, trials), {.threads = 1});
    const double fitted = cpu_seconds();
    const ly::Evidence evidence = ly::marginal_likelihood(fit, {.threads = 1});
    const double integrated = cpu_seconds(), miss = evidence.log_ml - reference.at("log_ml").get<double>();
    std::printf("%-22s log ML %10.3f +- %.4f, off by %+.4f; fit %.3f s, evidence %.3f s\n", name.c_str(),
                evidence.log_ml, evidence.mcse, miss, fitted - start, integrated - fitted);
    agrees = agrees && evidence.reliable && std::abs(miss) < 0.03;
    for (const auto& [coefficient, expected] : reference.at("log_bf01").items()) {
      const ly::SavageDickey test = ly::savage_dickey(fit, coefficient, {.threads = 1});
      constexpr double reference_error = 0.005;
      const double errors = (test.log_bf01 - expected.get<double>()) / std::hypot(test.mcse, reference_error);
      std::printf("  %-5s log BF01 %9.3f +- %.4f, off by %+.1f errors (%s)\n", coefficient.c_str(),
                  test.log_bf01, test.mcse, errors, ly::density_method_name(test.method).c_str());
      agrees = agrees && test.reliable && std::abs(errors) < 4;
    }
    fitting += fitted - start;
    integrating += integrated - fitted;
    testing += cpu_seconds() - integrated;
  }
  std::printf("CPU seconds: fits %.2f, marginal likelihoods %.2f, Savage-Dickey ratios %.2f\n", fitting,
              integrating, testing);
  return agrees;
}

bool run_case(const fs::path& folder, const std::string& name, int repeats) {
  const ly::AnyModel model = ly::model_of(ly::read_analysis(folder / "cases" / (name + ".json")));
  const Json reference = read_json(folder / "references" / (name + ".json")).value("log_ml", Json());
  std::vector<double> estimates;
  double variances = 0;
  bool agrees = true;
  for (int seed = 1; seed <= repeats; ++seed) {
    const double start = cpu_seconds();
    const ly::Fit fit = ly::sample(model, {.seed = static_cast<std::uint64_t>(seed), .threads = 1});
    const double fitted = cpu_seconds();
    const ly::Evidence evidence = ly::marginal_likelihood(fit, {.threads = 1});
    std::printf("%s: log ML %.3f +- %.4f by %s; fit %.2f s, evidence %.2f s\n", name.c_str(), evidence.log_ml,
                evidence.mcse, ly::evidence_method_name(evidence.method).c_str(), fitted - start,
                cpu_seconds() - fitted);
    for (const std::string& warning : evidence.warnings) std::printf("  %s\n", warning.c_str());
    estimates.push_back(evidence.log_ml);
    variances += evidence.mcse * evidence.mcse;
    if (reference.is_null()) continue;
    const double miss = evidence.log_ml - reference.at("value").get<double>();
    agrees = agrees && std::abs(miss) < 4 * std::hypot(evidence.mcse, reference.at("se").get<double>());
  }
  if (repeats > 1) {
    std::printf("mean %.4f, SD over fits %.4f, reported MCSE %.4f\n", ly::mean(estimates), ly::sd(estimates),
                std::sqrt(variances / repeats));
  }
  if (!reference.is_null()) std::printf("reference %.3f\n", reference.at("value").get<double>());
  return agrees;
}

}  // namespace

int main(int count, char** words) {
  try {
    if (count < 2 || count > 4) throw ly::Error("usage: evidence FOLDER [CASE [REPEATS]]");
    const bool agrees = count == 2 ? run_digits(words[1])
                                   : run_case(words[1], words[2], count == 4 ? std::stoi(words[3]) : 1);
    if (!agrees) std::cerr << "some results disagree with their references\n";
    return agrees ? 0 : 1;
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 2;
  }
}
