#include "lindley/study/simulator.hpp"

#include <cmath>

#include "lindley/data/transform.hpp"
#include "lindley/family/catalogue.hpp"
#include "lindley/study/plan.hpp"
#include "lindley/study/questions.hpp"
#include "lindley/study/run.hpp"
#include "lindley/study/summary.hpp"
#include "support/catch.hpp"

using namespace lindley;

namespace {

const ModelPlan slopes{.formulas = {"y ~ cond + (1 + cond | subject)"}};
const Experiment paired{.participants = 4, .within = {{"cond", {"a", "b"}}}};
const std::map<std::string, double> values{
    {"Intercept", 10},        {"condb", 2}, {"sd_subject__Intercept", 3},
    {"sd_subject__condb", 2}, {"sigma", 1}, {"cor_subject__Intercept__condb", -0.5}};

Truth changed(const std::string& name, double value) {
  Truth truth = fixed_truth(values);
  truth.values[name] = value;
  return truth;
}

}  // namespace

TEST_CASE("a Latin square is balanced within every group of participants and of items") {
  const Table trials = trials_of(
      {.participants = 8,
       .items = 12,
       .trials = 2,
       .within = {{"load", {1, 4}}},
       .between = {{"group", {"young", "old"}}},
       .between_items = {{"length", {"short", "long"}}},
       .counterbalanced = {{"prime", {"yes", "no"}}},
       .covariates = {{"age", uniform(20, 60)}, {"frequency", normal(0, 1), Covariate::Unit::item}}});
  CHECK(trials.rows() == 8 * 12 * 2 * 2);
  CHECK(trials["group"].factor().levels == std::vector<std::string>{"young", "old"});
  CHECK(trials["load"].is_numeric());
  const auto count = [&](const std::string& condition) { return filter(trials, condition).rows(); };
  for (int i = 1; i <= 8; ++i) {
    const std::string own = std::to_string(i);
    CHECK(count("subject == " + own + " & length == 'long' & prime == 'yes' & load == 4") == 3 * 2);
    CHECK(count("item == " + own + " & group == 'old' & prime == 'yes' & load == 4") == 2 * 2);
    CHECK(count("subject == 3 & prime == 'no' & item == " + own) % 4 == 0);
    CHECK(count("abs(age - 17.5 - 5 * " + own + ") < 1e-9") == 48);
  }
  CHECK(filter(trials, "item == 5")["frequency"].factor().levels.size() == 1);
}

TEST_CASE("impossible experiments are refused") {
  CHECK_THROWS_WITH(trials_of({}), mentions("participants is 0"));
  CHECK_THROWS_WITH(trials_of({.participants = 1, .between = {{"g", {"a", "b"}}}}), mentions("at least 2"));
  CHECK_THROWS_WITH(trials_of({.participants = 4, .counterbalanced = {{"c", {"a", "b"}}}}),
                    mentions("items is 0"));
  CHECK_THROWS_WITH(trials_of({.participants = 4, .within = {{"c", {"a", "a"}}}}),
                    mentions("repeated level"));
  CHECK_THROWS_WITH(trials_of({.participants = 4, .within = {{"trial", {1, 2}}}}), mentions("trial"));
  CHECK_THROWS_WITH(trials_of({.participants = 1'000'000, .items = 1'000'000}), mentions("the limit"));
}

TEST_CASE("fixed values give responses with the means and covariances that they imply") {
  constexpr int people = 20'000;
  Experiment many = paired;
  many.participants = people;
  const Vector y = simulate(slopes, many, fixed_truth(values)).responses;
  std::vector<double> first, second, difference;
  for (Index i = 0; i < people; ++i) {
    first.push_back(y[2 * i]);
    second.push_back(y[2 * i + 1]);
    difference.push_back(second.back() - first.back());
  }
  const auto check_normal = [](const std::vector<double>& x, double centre, double variance) {
    CHECK_THAT(mean(x), WithinAbs(centre, 4 * std::sqrt(variance / people)));
    CHECK_THAT(sd(x), WithinAbs(std::sqrt(variance), 4 * std::sqrt(variance / (2 * people))));
  };
  check_normal(first, 10, 9 + 1);
  check_normal(second, 12, 9 + 4 - 6 + 1);
  check_normal(difference, 2, 4 + 2);
}

TEST_CASE("a truth that is incomplete or impossible is refused") {
  const auto from = [](const Truth& truth) { return simulate(slopes, paired, truth); };
  CHECK_THROWS_WITH(from(fixed_truth({{"Intercept", 1}})),
                    mentions("lacks a value for b_condb, sd_subject__Intercept"));
  CHECK_THROWS_WITH(from(changed("sigm", 1)), mentions("did you mean \"sigma\""));
  CHECK_THROWS_WITH(from(changed("sigma", -1)), mentions("sigma cannot be -1"));
  CHECK_THROWS_WITH(from(changed("sd_subject__condb", -1)), mentions("cannot be negative"));
  CHECK_THROWS_WITH(from(changed("cor_subject__Intercept__condb", 1.1)), mentions("not possible"));
  CHECK_THROWS_WITH(from(changed("r_subject[1,Intercept]", 1)), mentions("drawn afresh"));
  CHECK_THROWS_WITH(from(prior_truth()), mentions("state its prior"));
  CHECK_THROWS_WITH(simulate({erase_family<Cumulative>(), {"y ~ cond"}}, paired, {}),
                    mentions("number of categories"));
  const Draws perfect = from(changed("cor_subject__Intercept__condb", 1)).truth;
  CHECK_THAT(perfect["r_subject[2,condb]"].values[0] / perfect["r_subject[2,Intercept]"].values[0],
             WithinRel(2.0 / 3, 1e-3));
}

TEST_CASE("a pilot gives whole draws, which values override, and new participants") {
  Matrix rows(2, 4);
  rows << 1, 10, 0.5, 99, 2, 20, 0.5, 99;
  Truth truth = pilot_truth(
      Draws({"b_Intercept", "sigma", "sd_subject__Intercept", "r_subject[1,Intercept]"}, rows, 1));
  const ModelPlan model{.formulas = {"y ~ cond + (1 | subject)"}};
  CHECK_THROWS_WITH(simulate(model, paired, truth), mentions("the pilot has no b_condb"));
  truth.values = {{"condb", 7}};
  const Simulator simulator(model, paired, truth);
  Rng rng(1);
  std::vector<double> intercepts, effects;
  for (int i = 0; i < 400; ++i) {
    const Draws draw = simulator(rng).truth;
    intercepts.push_back(draw["Intercept"].values[0]);
    effects.push_back(draw["r_subject[1,Intercept]"].values[0]);
    REQUIRE(draw["sigma"].values[0] == 10 * intercepts.back());
    REQUIRE(draw["condb"].values[0] == 7);
  }
  CHECK_THAT(mean(intercepts), WithinAbs(1.5, 4 * 0.5 / 20));
  CHECK_THAT(sd(effects), WithinAbs(0.5, 4 * 0.5 / std::sqrt(800)));
}

TEST_CASE("overriding the slope of a year leaves the intercepts as they were at its mean") {
  const Table rows(
      {{"year", std::vector<double>{1999, 2001, 1999, 2001}}, {"subject", std::vector<double>{1, 1, 2, 2}}});
  // At the year 2000 the intercept is 5, with an SD of 3 and no correlation.
  const double at_zero = std::hypot(3, 2000 * 0.2);
  Matrix pilot(1, 6);
  pilot << 5 - 2000, 1, at_zero, 0.2, -2000 * 0.2 / at_zero, 1;
  Truth truth = pilot_truth(Draws({"b_Intercept", "b_year", "sd_subject__Intercept", "sd_subject__year",
                                   "cor_subject__Intercept__year", "sigma"},
                                  pilot, 1));
  truth.values = {{"year", 0.5}, {"sd_subject__year", 0.1}};
  const detail::TruthSampler sampler(
      detail::planned_model({.formulas = {"y ~ year + (year | subject)"}}, rows), truth);
  Rng rng(1);
  const Vector draw = sampler(rng);
  CHECK_THAT(draw[0], WithinAbs(5 - 1000, 1e-9));
  CHECK_THAT(draw[2], WithinAbs(std::hypot(3, 2000 * 0.1), 1e-6));
}

TEST_CASE("a value within a prior leaves the centred intercept its own prior") {
  const ModelPlan model{.formulas = {"y ~ x"},
                        .priors = {prior(intercept(), constant(5)), prior(coefficients(), normal(0, 1))}};
  Truth truth = prior_truth({prior(sigma(), constant(1))});
  truth.values = {{"x", 2}};
  const Draws draw = simulate(model, {.participants = 1, .within = {{"x", {10, 20, 30}}}}, truth).truth;
  CHECK_THAT(draw["Intercept"].values[0], WithinAbs(-35, 1e-9));
}

TEST_CASE("each track of a staircase sees its own history, and the responses follow its stimuli") {
  // One up, one down settles around the median of the curve.
  const auto up_down = [level = 0.0](std::span<const StaircaseTrial> so_far) mutable {
    return so_far.empty() ? level : level += so_far.back().response == 1 ? -0.5 : 0.5;
  };
  const ModelPlan model{erase_family<Bernoulli>(), {"y ~ x + cond"}};
  const Experiment plan{.participants = 200,
                        .trials = 40,
                        .within = paired.within,
                        .staircase = Staircase{"x", {-20, 20}, up_down}};
  const Table trials = simulate(model, plan, fixed_truth({{"Intercept", -6}, {"x", 2}, {"condb", 10}})).data;
  CHECK(filter(trials, "trial == 1 & x == 0").rows() == 400);
  for (const auto& [cond, threshold] : {std::pair{"a", 3.0}, {"b", -2.0}}) {
    const Table last = filter(trials, std::string("trial == 40 & cond == '") + cond + "'");
    const QuantityView levels(last["x"].numbers());
    CHECK_THAT(mean(levels), WithinAbs(threshold, 4 * sd(levels) / std::sqrt(200)));
  }
}

TEST_CASE("Psi picks the stimulus of least expected entropy") {
  const PsiOptions options{
      .stimuli = evenly_spaced(-5, 6, 23), .alpha = {-3, -1, 0.4, 2, 4}, .beta = {-1, 0.5}};
  const PsychometricFunction curve(options.function);
  Staircase psi = psi_staircase(options);
  std::vector<StaircaseTrial> history;
  const auto expected_entropy = [&](double stimulus) {
    double total = 0;
    for (const double response : {0.0, 1.0}) {
      std::vector<StaircaseTrial> then = history;
      then.push_back({stimulus, response});
      double mass = 0, sum = 0;
      for (std::size_t i = 0; i < 10; ++i) {
        double weight = 1;
        for (const auto& [x, y] : then)
          weight *=
              std::abs(1 - y - curve.proportion(std::array{options.alpha[i / 2], options.beta[i % 2]}, x));
        mass += weight;
        sum += weight * std::log(weight);
      }
      total += mass * std::log(mass) - sum;
    }
    return total;
  };
  for (const double response : {1, 0, 0, 1, 0, 1}) {
    const double chosen = psi.next(history);
    for (const double other : options.stimuli)
      CHECK(expected_entropy(chosen) <= expected_entropy(other) + 1e-12);
    history.push_back({chosen, response});
  }
}

TEST_CASE("fits to Psi's trials are calibrated, and recover each participant's threshold") {
  const ModelPlan model{
      Psychometric<NormalCurve>{.lapse = 0.02}.erase(),
      {"y ~ stimulus", "alpha ~ 1 + (1 | subject)"},
      {prior(coefficients().of("alpha"), normal(0, 5)), prior(sd().of("alpha"), normal(8, 2)),
       prior(coefficients().of("beta"), normal(-1.5, 0.3))}};
  const Experiment plan{
      .participants = 5, .trials = 25, .staircase = psi_staircase({.stimuli = evenly_spaced(-40, 40, 41)})};
  const StudySummary found = summary(run_study(make_study(
      model, plan,
      {.truth = prior_truth(),
       .questions = {ask_ranks(), ask_recovery({{"alpha_Intercept + r_subject__alpha[1,Intercept]"}})},
       .replicates = 60,
       .sampler = {.chains = 1, .draws = 300}})));
  INFO(found);
  CHECK(found.calibration.value().calibrated);
  CHECK(found.recovery.at(0).correlation.value > 0.9);
}
