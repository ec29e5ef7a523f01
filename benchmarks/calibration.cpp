// Simulation-based calibration of every family and structure, and of designs that are hard to sample.
//
//   calibration [REPLICATES [PART]]   500 replicates of each case whose name contains PART
//
// A hard design is calibrated under priors that keep it hard. Then it is simulated from fixed values and
// fitted with default priors and settings, a fifth as often, to count the fits that fail their checks.
#include <cmath>
#include <cstdio>
#include <ctime>
#include <exception>
#include <map>
#include <string>
#include <vector>

#include "../tests/support/calibration_cases.hpp"
#include "lindley/data/transform.hpp"
#include "lindley/study/calibration.hpp"
#include "lindley/study/plan.hpp"
#include "lindley/study/questions.hpp"
#include "measure.hpp"

namespace {

using namespace lindley;
using calibration_cases::two_conditions;

struct HardDesign {
  std::string name;
  ModelPlan model;
  Table rows;
  std::map<std::string, double> values;
};

std::vector<Prior> normal_priors(double centre, double unit, const Distribution& sds) {
  return {prior(intercept(), normal(centre, unit)), prior(coefficients(), normal(0, unit / 2)),
          prior(sd(), sds), prior(sigma(), lognormal(std::log(unit), 0.3))};
}

std::vector<HardDesign> hard_designs() {
  const std::string intercepts = "y ~ cond + (1 | subject)";
  const Table usual = trials_of(two_conditions(10, 4));
  const auto values = [](double centre, double unit, double sd) {
    return std::map<std::string, double>{
        {"Intercept", centre}, {"condb", unit / 2}, {"sd_subject__Intercept", sd * unit}, {"sigma", unit}};
  };
  const ModelPlan plain{.formulas = {intercepts}, .priors = normal_priors(0, 1, student_t(3, 0, 1))};
  std::vector<HardDesign> designs{
      {"3 groups", plain, trials_of(two_conditions(3, 6)), values(0, 1, 1)},
      {"SD near zero",
       {.formulas = {intercepts}, .priors = normal_priors(0, 1, lognormal(-4, 2))},
       usual,
       values(0, 1, 0)},
      {"one row per group", plain, trials_of({.participants = 40, .between = {{"cond", {"a", "b"}}}}),
       values(0, 1, 1)},
      {"very unequal groups", plain,
       filter(trials_of(two_conditions(10, 100)),
              "subject == 1 | (trial == 1 & (subject < 5 | cond == 'a'))"),
       values(0, 1, 1)},
      {"responses near 1e9",
       {.formulas = {intercepts}, .priors = normal_priors(1e9, 1, normal(0, 1))},
       usual,
       values(1e9, 1, 1)},
      {"responses of size 1e9",
       {.formulas = {intercepts}, .priors = normal_priors(0, 1e9, normal(0, 1e9))},
       usual,
       values(0, 1e9, 1)},
      {"responses near 1e-9",
       {.formulas = {intercepts}, .priors = normal_priors(1e-9, 1e-10, normal(0, 1e-10))},
       usual,
       values(1e-9, 1e-10, 1)}};

  HardDesign& correlated = designs.emplace_back(HardDesign{
      "correlation near 1",
      {.formulas = {"y ~ cond + (1 + cond | subject)"}, .priors = normal_priors(0, 1, lognormal(0.7, 0.3))},
      usual,
      values(0, 1, 2)});
  correlated.model.priors.push_back(prior(cor(), lkj(0.3)));
  correlated.values.insert({{"sd_subject__condb", 2}, {"cor_subject__Intercept__condb", 0.99}});

  const Table years = trials_of({.participants = 10, .within = {{"year", evenly_spaced(2015, 2022, 8)}}});
  designs.push_back({"year as covariate",
                     {.formulas = {"y ~ year + (1 | subject)"}, .priors = plain.priors},
                     years,
                     {{"Intercept", -400}, {"year", 0.2}, {"sd_subject__Intercept", 1}, {"sigma", 1}}});
  designs.push_back(
      {"year with varying slopes",
       {.formulas = {"y ~ year + (1 + year | subject)"}, .priors = normal_priors(0, 1, normal(0, 1))},
       years,
       {{"Intercept", -400},
        {"year", 0.2},
        {"sd_subject__Intercept", 200},
        {"sd_subject__year", 0.1},
        {"cor_subject__Intercept__year", -0.99999},
        {"sigma", 1}}});

  const auto binary = [&](const std::string& name, const Table& rows, double slope, double sd_size) {
    designs.push_back({name,
                       {erase_family<Bernoulli>(),
                        {intercepts},
                        {prior(intercept(), normal(0, 1.5)), prior(coefficients(), normal(0, slope)),
                         prior(sd(), normal(sd_size, 0.5 + sd_size / 4))}},
                       rows,
                       {{"Intercept", -slope / 2}, {"condb", slope}, {"sd_subject__Intercept", sd_size}}});
  };
  binary("separation", usual, 15, 0.5);
  binary("participants with one answer", trials_of(two_conditions(10, 10)), 1, 4);
  binary("binary, 3 groups", trials_of(two_conditions(3, 10)), 1, 1);
  binary("binary, SD near zero", trials_of(two_conditions(10, 10)), 1, 0);
  binary("binary, one row per group", trials_of({.participants = 40, .between = {{"cond", {"a", "b"}}}}), 1,
         1);
  return designs;
}

void print_first_failure(const ReplicateTally& tally) {
  if (tally.examples.empty()) return;
  std::printf("    replicate %td: %s\n", tally.examples[0].number, tally.examples[0].message.c_str());
}

bool report_calibration(const std::string& name, const AnyModel& model, Index replicates, double alpha) {
  const double start = cpu_seconds();
  const Calibration result =
      calibrate(model, {.replicates = replicates, .sampler = {.chains = 2, .draws = 500}, .alpha = alpha});
  const ReplicateTally::Row& counts = result.replicates.rows.front();
  std::printf("%-32s %-14s p %-8.2g %-30s %3td failed checks, %td errors, %.1f s\n", name.c_str(),
              result.calibrated ? "calibrated" : "MISCALIBRATED", result.worst().adjusted_p_value,
              result.worst().name.c_str(), counts.failed_checks, counts.errors, cpu_seconds() - start);
  print_first_failure(result.replicates);
  return result.calibrated;
}

void report_default_fits(const HardDesign& design, Index replicates) {
  const double start = cpu_seconds();
  const AnyModel model = detail::planned_model({design.model.family, design.model.formulas}, design.rows);
  const StudyResults results = run_study(make_study(
      model, {.truth = fixed_truth(design.values), .questions = {ask_recovery()}, .replicates = replicates}));
  std::printf("  %td of %td default fits failed, %.1f s\n", results.failed(), replicates,
              cpu_seconds() - start);
  print_first_failure(tally(results));
}

}  // namespace

int main(int count, char** arguments) try {
  const Index replicates = count > 1 ? std::stoi(arguments[1]) : 500;
  const std::string part = count > 2 ? arguments[2] : "";
  const std::vector<calibration_cases::Case> cases = calibration_cases::all_cases();
  const std::vector<HardDesign> designs = hard_designs();
  const double alpha = 0.05 / static_cast<double>(cases.size() + designs.size());
  std::setvbuf(stdout, nullptr, _IOLBF, 0);
  bool calibrated = true;
  for (const auto& [name, model] : cases) {
    if (name.find(part) != std::string::npos)
      calibrated &= report_calibration(name, model, replicates, alpha);
  }
  for (const HardDesign& design : designs) {
    const std::string name = "hard: " + design.name;
    if (name.find(part) == std::string::npos) continue;
    calibrated &=
        report_calibration(name, detail::planned_model(design.model, design.rows), replicates, alpha);
    report_default_fits(design, (replicates + 4) / 5);
  }
  return calibrated ? 0 : 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 2;
}
