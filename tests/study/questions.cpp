#include "lindley/study/questions.hpp"

#include <cmath>

#include "lindley/core/special.hpp"
#include "lindley/study/plan.hpp"
#include "lindley/study/reliability.hpp"
#include "lindley/study/run.hpp"
#include "lindley/study/summary.hpp"
#include "support/catch.hpp"

using namespace lindley;

namespace {

const SamplerOptions brief{.chains = 1, .draws = 1000};
const Experiment paired{.participants = 16, .trials = 2, .within = {{"cond", {"a", "b"}}}};

// With known SDs, the effect's estimate is normal with the variance (0.5^2 + 2 / trials) / participants.
ModelPlan known_sds(double prior_sd) {
  return {.formulas = {"y ~ cond + (1 | subject) + (0 + I(1 * (cond == 'b') - 0.5) | subject)"},
          .priors = {prior(intercept(), normal(0, 10)), prior(coefficients(), normal(0, prior_sd)),
                     prior(sd(), constant(0.5)), prior(sigma(), constant(1))}};
}

Truth with_effect(double effect, double chance = 1) {
  return {.values = {{"condb", effect}}, .priors = std::vector<Prior>(), .chance = chance};
}

double standard_error(const Measures& sizes) {
  return std::sqrt((0.25 + 2 / sizes[1].value) / sizes[0].value);
}

void check_rate(const MeasureSummary& rate, double expected) {
  INFO(rate.name << " in condition " << rate.condition);
  CHECK(rate.is_rate);
  CHECK_THAT(rate.mean,
             WithinAbs(expected, 4 * std::sqrt(expected * (1 - expected) / static_cast<double>(rate.count))));
}

}  // namespace

TEST_CASE("power, precision, ROPE decisions and recovery match their closed forms over the sizes") {
  const StudyResults results = run_study(make_study(
      known_sds(100), paired,
      {.truth = with_effect(0.5),
       .questions = {ask_power("condb"),
                     ask_power("condb", {.side = PowerQuestion::Side::above, .label = "up"}),
                     ask_precision("condb"), ask_rope("condb", {-0.1, 0.1}), ask_recovery({{"condb"}})},
       .sizes = {.participants = {10, 24}, .trials = {1, 3}},
       .replicates = 250,
       .sampler = brief}));
  const StudySummary found = summary(results);
  REQUIRE(found["power(condb)"].size() == 4);
  const double z = normal_quantile(0.975);
  for (std::size_t c = 0; c < 4; ++c) {
    const double se = standard_error(results.conditions[c]);
    check_rate(found["power(condb)"][c], normal_cdf(0.5 / se - z) + normal_cdf(-0.5 / se - z));
    check_rate(found["power(up)"][c], normal_cdf(0.5 / se - normal_quantile(0.95)));
    check_rate(found["rope_rejected(condb)"][c], normal_cdf(0.4 / se - z) + normal_cdf(-0.6 / se - z));
    const MeasureSummary spread = found["sd(condb)"][c];
    CHECK_THAT(spread.mean, WithinAbs(se, 4 * spread.mcse));
    const Recovery& recovery = found.recovery.at(c);
    CHECK_THAT(recovery.bias.value, WithinAbs(0, 4 * recovery.bias.mcse));
    CHECK_THAT(recovery.rmse.value, WithinAbs(se, 4 * recovery.rmse.mcse));
    CHECK_THAT(recovery.rmse.mcse, WithinRel(se / std::sqrt(500), 0.4));
    CHECK_THAT(recovery.coverage.value, WithinAbs(0.95, 4 * std::sqrt(0.95 * 0.05 / 250)));
    CHECK(std::isnan(recovery.correlation.value));
  }
}

TEST_CASE("with sigma unknown, power is that of the t test") {
  // Flat priors on the means and on log sigma make the interval Student's. The noncentral t with 18 degrees
  // of freedom and a noncentrality of sqrt(5) lies beyond the critical values with probability 0.5620.
  const ModelPlan model{.formulas = {"y ~ group"},
                        .priors = {prior(intercept(), flat()), prior(coefficients(), flat()),
                                   prior(sigma(), lognormal(0, 20))}};
  const StudyResults results =
      run_study(make_study(model, {.participants = 20, .between = {{"group", {"a", "b"}}}},
                           {.truth = fixed_truth({{"Intercept", 0}, {"groupb", 1}, {"sigma", 1}}),
                            .questions = {ask_power("groupb")},
                            .replicates = 600,
                            .sampler = brief}));
  check_rate(summary(results)["power(groupb)"][0], 0.5620);
}

TEST_CASE("Bayes factors are as often compelling as the closed form says, and stop a sequential design") {
  const BayesFactorQuestion looks{.threshold = 3, .looks = {6, 16}, .label = "sequential"};
  const StudyResults results = run_study(make_study(
      known_sds(1), paired,
      {.truth = with_effect(0.4),
       .questions = {ask_bayes_factor("condb", {.threshold = 3}), ask_bayes_factor("condb", looks)},
       .replicates = 400,
       .sampler = {.chains = 1, .draws = 300}}));
  // The chance that the log of BF10 passes a bound, which it does where the estimate is far enough from zero.
  const auto beyond = [](double log_bound, double participants) {
    const double v = 1.25 / participants;
    const double far = std::sqrt(std::max(0.0, (2 * log_bound + std::log1p(1 / v)) * v * (1 + v)));
    return normal_cdf((0.4 - far) / std::sqrt(v)) + normal_cdf((-0.4 - far) / std::sqrt(v));
  };
  const StudySummary found = summary(results);
  const double bound = std::log(3);
  check_rate(found["bf_for_effect(condb)"][0], beyond(bound, 16));
  check_rate(found["bf_for_null(condb)"][0], 1 - beyond(-bound, 16));
  const double early = beyond(bound, 6) + 1 - beyond(-bound, 6);
  const MeasureSummary stopped = found["stopped_at(sequential)"][0];
  CHECK_THAT(stopped.mean, WithinAbs(16 - 10 * early, 4 * stopped.mcse));
  for (const ReplicateResult& each : results.replicates) {
    if (each.find("stopped_at(sequential)") == 6.0) REQUIRE(each.find("bf_undecided(sequential)") == 0.0);
  }
}

TEST_CASE("with models drawn from the prior, their posterior probabilities match how often each is true") {
  const ModelPlan model{.formulas = {"y ~ cond + (1 + cond | subject)"},
                        .priors = {prior(intercept(), normal(0, 1)), prior(coefficients(), normal(0, 1)),
                                   prior(sd(), normal(0, 0.5)), prior(sigma(), lognormal(0, 0.3))}};
  const StudyQuestion null_is_true{"null", [](Replicate& replicate) {
                                     return Measures{{"null", replicate.truth("condb == 0")}};
                                   }};
  const StudyResults results = run_study(make_study(model, paired,
                                                    {.truth = with_effect(0, 0.5),
                                                     .questions = {ask_bayes_factor("condb"), null_is_true},
                                                     .replicates = 400,
                                                     .sampler = {.chains = 1, .draws = 300}}));
  const Reliability found = reliability(results, "null_probability(condb)", "null");
  INFO(found);
  REQUIRE(found.bins.size() == 5);
  CHECK(found.overall.count == 400);
  CHECK_THAT(found.overall.observed, WithinAbs(0.5, 4 * 0.025));
  CHECK_THAT(found.overall.observed, WithinAbs(found.overall.expected, 4 * found.overall.mcse));
  for (const Reliability::Bin& bin : found.bins)
    CHECK_THAT(bin.observed, WithinAbs(bin.expected, 4 * bin.mcse));
}

TEST_CASE("the correlation of estimate and truth is that of the shrinkage") {
  const StudyResults results = run_study(make_study(known_sds(0.3), paired,
                                                    {.truth = prior_truth(),
                                                     .questions = {ask_recovery({{"condb"}})},
                                                     .replicates = 300,
                                                     .sampler = brief}));
  const StudyEstimate correlation = summary(results).recovery.at(0).correlation;
  const double expected = std::sqrt(0.09 / (0.09 + 1.25 / 16));
  CHECK_THAT(correlation.value, WithinAbs(expected, 4 * correlation.mcse));
  CHECK_THAT(correlation.mcse, WithinRel((1 - expected * expected) / std::sqrt(300), 0.4));
}

TEST_CASE("leaving out slopes that the generator has raises false alarms by the closed form") {
  ModelPlan without = known_sds(100);
  without.formulas = {"y ~ cond + (1 | subject)"};
  const StudyResults results = run_study(make_study(without, paired,
                                                    {.truth = with_effect(0),
                                                     .questions = {ask_power("condb")},
                                                     .sizes = {.trials = {24}},
                                                     .replicates = 200,
                                                     .sampler = brief,
                                                     .generator = known_sds(100)}));
  check_rate(summary(results)["power(condb)"][0], 2 * normal_cdf(-normal_quantile(0.975) / 2));
}

TEST_CASE("a plan that could never work is refused before any sampling") {
  const auto asking = [](std::vector<StudyQuestion> questions, const SamplerOptions& sampler = {}) {
    return make_study(known_sds(1), paired,
                      {.truth = with_effect(0), .questions = std::move(questions), .sampler = sampler});
  };
  CHECK_THROWS_WITH(asking({}), mentions("no question"));
  CHECK_THROWS_WITH(asking({ask_power("2 * condB")}), mentions("did you mean"));
  CHECK_THROWS_WITH(asking({ask_bayes_factor("condB")}), mentions("did you mean"));
  CHECK_THROWS_WITH(asking({ask_bayes_factor("condb", {.looks = {8, 20}})}), mentions("has 16 levels"));
  CHECK_THROWS_WITH(asking({ask_rope("condb", {-1, 1}), ask_rope("condb", {-2, 2})}), mentions("label"));
  CHECK_THROWS_WITH(asking({ask_power("condb")}, {.seed = 4}), mentions("the study's seed"));
  ModelPlan vague = known_sds(1);
  vague.priors[1].distribution = flat();
  CHECK_THROWS_WITH(
      make_study(vague, paired, {.truth = with_effect(0), .questions = {ask_bayes_factor("condb")}}),
      mentions("flat"));
}
