#include "lindley/study/calibration.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <set>

#include "lindley/detail/study/uniformity.hpp"
#include "lindley/study/plan.hpp"
#include "support/calibration_cases.hpp"
#include "support/catch.hpp"
#include "support/experiment.hpp"

using namespace lindley;
using calibration_cases::planned;
using calibration_cases::two_conditions;

namespace {

const SamplerOptions brief{.chains = 1, .draws = 200};

// Its simulation is twice as wide as its density says.
struct Mislabelled : calibration_cases::Logistic {
  static double simulate(Rng& rng, double mu, double s) { return Logistic::simulate(rng, mu, 2 * s); }
};

}  // namespace

TEST_CASE("the test of uniformity has the size that it states") {
  const Index size = GENERATE(7, 200);
  const detail::UniformityTest test(size);
  const auto [lowest, highest] = test.band(0.1);
  Rng rng(3);
  constexpr int repeats = 1500;
  int alarms = 0, disagreements = 0;
  double attained = 0;  // p-values are discrete, so the size is the largest that is at most 0.1
  std::vector<double> values(size);
  for (int repeat = 0; repeat < repeats; ++repeat) {
    for (double& value : values) value = rng.uniform();
    const std::vector<Index> counts = detail::UniformityTest::cumulative_counts(values);
    const double p = test.p_value(counts);
    bool outside = false;
    for (std::size_t i = 0; i < counts.size(); ++i)
      outside = outside || counts[i] < lowest[i] || counts[i] > highest[i];
    disagreements += outside == (p <= 0.1) ? 0 : 1;
    if (p > 0.1) continue;
    ++alarms;
    attained = std::max(attained, p);
  }
  CHECK(disagreements == 0);
  CHECK(attained > 0.07);
  CHECK_THAT(1.0 * alarms / repeats, WithinAbs(attained, 4 * std::sqrt(0.09 / repeats)));
}

TEST_CASE("one value's p-value is its two tails, and Holm's method steps down") {
  const std::vector<double> value{0.03};
  CHECK_THAT(detail::UniformityTest(1).p_value(detail::UniformityTest::cumulative_counts(value)),
             WithinAbs(0.08, 1e-12));
  CHECK(detail::holm_adjusted(std::vector{0.25, 0.0625, 0.5, 0.125}) == std::vector{0.5, 0.25, 0.5, 0.375});
}

TEST_CASE("every family, link, curve, structure and method is calibrated") {
  const std::vector<calibration_cases::Case> cases = calibration_cases::basic_cases();
  for (const auto& [name, model] : cases) {
    const Calibration result = calibrate(model, {.replicates = 50,
                                                 .sampler = brief,
                                                 .ranks = {.draws = 50, .levels = 1},
                                                 .alpha = 0.01 / static_cast<double>(cases.size())});
    INFO(name << '\n' << result);
    CHECK(result.calibrated);
    CHECK(result.replicates.rows[0].errors == 0);
    CHECK(result.rows.back().name == "log_likelihood");
  }
}

TEST_CASE("every further family, combinator and term is calibrated, alone and pooled") {
  const std::vector<calibration_cases::Case> cases = calibration_cases::further_cases();
  constexpr Index replicates = 25;
  std::vector<Index> pooled(detail::UniformityTest::steps);
  std::uint64_t seed = 0;
  for (const auto& [name, model] : cases) {
    const Calibration result = calibrate(model, {.replicates = replicates,
                                                 .seed = ++seed,
                                                 .sampler = brief,
                                                 .ranks = {.draws = 50, .levels = 1},
                                                 .alpha = 0.01 / static_cast<double>(cases.size())});
    INFO(name << '\n' << result);
    CHECK(result.calibrated);
    REQUIRE(result.replicates.rows[0].errors == 0);
    REQUIRE(result.rows.back().name == "log_likelihood");
    std::ranges::transform(pooled, result.rows.back().cumulative, pooled.begin(), std::plus());
  }
  CHECK(detail::UniformityTest(replicates * std::ssize(cases)).p_value(pooled) > 0.001);
}

TEST_CASE("every family has a case of calibration") {
  std::set<std::string> families;
  for (const auto& [name, model] : calibration_cases::all_cases()) families.insert(model.family().spec.name);
  for (const std::string& name : family_names()) {
    INFO(name);
    CHECK(families.contains(name));
  }
}

TEST_CASE("a family whose simulation and density disagree is caught") {
  const AnyModel model =
      planned({erase_family<Mislabelled>(),
               {"y ~ 1"},
               {prior(intercept(), normal(0, 1)), prior(family_parameter("s"), lognormal(0, 0.3))}},
              two_conditions(6, 4));
  const Calibration result = calibrate(model, {.replicates = 50, .sampler = brief, .alpha = 1e-6});
  CHECK_FALSE(result.calibrated);
  CHECK_THAT(to_text(sheets_of(result)), mentions("are not uniform"));
}

TEST_CASE("fits under a prior that is not the truth's are caught") {
  const ModelPlan model{.formulas = {"y ~ 1"},
                        .priors = {prior(intercept(), normal(0, 0.3)), prior(sigma(), constant(2))}};
  const Study study = make_study(model, {.participants = 4},
                                 {.truth = prior_truth({prior(intercept(), normal(0, 0.6))}),
                                  .questions = {ask_ranks()},
                                  .replicates = 200,
                                  .sampler = brief});
  const Calibration result = calibration_of(run_study(study));
  CHECK_FALSE(result.calibrated);
  CHECK(result.rows.front().outer_share > 0.25);
}

TEST_CASE("replicates keep the default priors and the categories of the model that they came from") {
  const Table trials = experiment(5, 6);
  const AnyModel ratings = Model<Cumulative>("rating ~ cond", trials);
  const AnyModel times = Model<Normal>("rt ~ cond", trials);
  for (const AnyModel& model : {ratings, times}) {
    const StudyQuestion same{"same", [&](Replicate& replicate) {
                               const AnyModel& fitted = replicate.model();
                               const bool kept =
                                   fitted.variables().names == model.variables().names &&
                                   explicit_priors(fitted.priors()) == explicit_priors(model.priors());
                               return Measures{{"kept", kept ? 1.0 : 0.0}};
                             }};
    const Study study = make_study(model, {.truth = prior_truth(), .questions = {same}, .replicates = 50});
    const StudyResults results = run_study(study);
    for (const ReplicateResult& result : results.replicates) CHECK(result.find("kept") == 1.0);
    CHECK(calibrate(model, {.replicates = 1000, .sampler = brief}).calibrated);
  }
}
