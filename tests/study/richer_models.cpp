// Studies of models with several responses, states, limits, shares and latent values.
#include <cmath>
#include <string>
#include <vector>

#include "lindley/data/transform.hpp"
#include "lindley/study/plan.hpp"
#include "lindley/study/questions.hpp"
#include "lindley/study/run.hpp"
#include "lindley/study/summary.hpp"
#include "support/calibration_cases.hpp"
#include "support/experiment.hpp"
#include "support/learners.hpp"

using namespace lindley;

namespace {

void check_mean(const Table& table, const std::string& expression, double expected) {
  INFO(expression);
  const Column column = evaluate(table, parse_expression(expression));
  const QuantityView values(column.numbers());
  CHECK_THAT(mean(values),
             WithinAbs(expected, 4 * sd(values) / std::sqrt(static_cast<double>(table.rows()))));
}

const Experiment groups{.participants = 4000, .between = {{"x", {0, 1}}}};

StudyQuestion looking_at(const std::function<double(Replicate&)>& measure) {
  return {"look", [measure](Replicate& replicate) { return Measures{{"seen", measure(replicate)}}; }};
}

double first_measure(const Study& study) {
  const ReplicateResult result = run_replicate(study, 0, 0);
  INFO(result.message);
  REQUIRE(result.measures.size() == 1);
  return result.measures[0].value;
}

}  // namespace

TEST_CASE("a mediator is simulated before what it predicts, and each fit learns its scale") {
  const ModelPlan model{.formulas = {"y ~ m + x", "m ~ x"}};
  const Truth truth = fixed_truth({{"y_Intercept", 0},
                                   {"y_m", 0.02},
                                   {"y_x", 1},
                                   {"sigma_y", 1},
                                   {"m_Intercept", 500},
                                   {"m_x", 50},
                                   {"sigma_m", 100}});
  const Table data = simulate(model, groups, truth).data;
  check_mean(data, "m - 50 * x", 500);
  check_mean(data, "(y - 0.02 * m - x)^2", 1);
  const auto spread_of_m = [](Replicate& replicate) {
    return replicate.model().design().coefficients()[1].spread;
  };
  CHECK_THAT(
      first_measure(make_study(model, groups, {.truth = truth, .questions = {looking_at(spread_of_m)}})),
      WithinAbs(100, 5));
  CHECK_THROWS_WITH(simulate({.formulas = {"y ~ scale(m)", "m ~ x"}}, groups, truth),
                    mentions("yet to be simulated"));

  const auto slope = [](Replicate& replicate) { return mean(replicate.fit()["x"]); };
  const Study total = make_study({.formulas = {"y ~ x"}}, groups,
                                 {.truth = truth, .questions = {looking_at(slope)}, .generator = model});
  CHECK_THAT(first_measure(total), WithinAbs(2, 4 * std::sqrt(5.0 / 1000)));
}

TEST_CASE("residuals are correlated only if the truth says so") {
  const ModelPlan model{.formulas = {"mvbind(a, b) ~ 1"}};
  Truth truth = fixed_truth({{"a_Intercept", 0}, {"b_b_Intercept", 0}, {"sigma_a", 1}, {"sigma_b", 2}});
  check_mean(simulate(model, groups, truth).data, "a * b", 0);
  truth.values["rescor__a__b"] = -0.5;
  check_mean(simulate(model, groups, truth).data, "a * b", -1);
  truth.values["rescor__a__b"] = 1.5;
  CHECK_THROWS_WITH(simulate(model, groups, truth), mentions("rescor__a__b cannot be 1.5"));
}

TEST_CASE("a design's limits censor its responses") {
  const ModelPlan model{erase_family<Exponential>(), {"rt | cens(late) ~ 1"}};
  const Truth truth = fixed_truth({{"Intercept", 0}});
  CHECK_THROWS_WITH(simulate(model, groups, truth), mentions("\"limits\""));
  Experiment timed = groups;
  timed.limits = {{"rt", 0.1, 2}};
  const Table data = simulate(model, timed, truth).data;
  check_mean(data, "late == 1 & rt == 2", std::exp(-2));
  check_mean(data, "late == -1 & rt == 0.1", 1 - std::exp(-0.1));
  CHECK(filter(data, "late == 0 & rt > 0.1 & rt < 2").rows() == filter(data, "late == 0").rows());
  CHECK_THROWS_WITH(simulate({model.family, {"rt ~ 1"}}, timed, truth), mentions("no response with cens()"));
}

TEST_CASE("decisions, categories and choices take the design's labels") {
  Experiment labelled = groups;
  labelled.labels = {{"key", {"red", "green", "blue"}}};
  const Table nominal = simulate({erase_family<Categorical>(), {"key ~ 1"}}, labelled,
                                 fixed_truth({{"mugreen_Intercept", std::log(2)}, {"mublue_Intercept", 0}}))
                            .data;
  check_mean(nominal, "key == 'green'", 0.5);
  CHECK_THROWS_WITH(simulate({erase_family<Categorical>(), {"key ~ 1"}}, groups, {}), mentions("\"labels\""));
  CHECK_THROWS_WITH(
      simulate({.formulas = {"y ~ 1"}}, labelled, fixed_truth({{"Intercept", 0}, {"sigma", 1}})),
      mentions("has labels"));

  // A diffusion from the middle ends at the upper boundary with the probability inv_logit(drift * bs).
  labelled.labels = {{"key", {"word", "nonword"}}};
  const Table timed = simulate({erase_family<Wiener>(), {"rt | dec(key) ~ 1"}}, labelled,
                               fixed_truth({{"Intercept", 1}, {"bs", 1.5}, {"ndt", 0.3}, {"bias", 0.5}}))
                          .data;
  check_mean(timed, "key == 'nonword'", inv_logit(1.5));

  const ModelPlan learner{erase_family<Bernoulli>(),
                          {"choice ~ 4 * (q1 - q0)", "rate ~ 1"},
                          {prior(coefficients().of("rate"), normal(0, 1))},
                          {.state = delta_rule()}};
  const Table choices = simulate(learner,
                                 {.participants = 50,
                                  .trials = 40,
                                  .participant_column = "subj",
                                  .labels = {{"choice", {"left", "right"}}}},
                                 fixed_truth({{"rate_Intercept", -1}}))
                            .data;
  check_mean(filter(choices, "choice == 'right'"), "reward", 0.8);
  check_mean(filter(choices, "choice == 'left'"), "reward", 0.2);
  CHECK(filter(choices, "choice == 'right'").rows() > 1400);
}

TEST_CASE("a truth gives shares, and the steps follow from them") {
  const ModelPlan model{.formulas = {"y ~ mo(dose)"}};
  const Experiment doses{.participants = 1, .within = {{"dose", {0, 1, 2, 3}}}};
  Truth truth = fixed_truth({{"Intercept", 1}, {"bsp_modose", 2}, {"sigma", 1e-9}, {"simo_modose1[1]", 0.5}});
  CHECK_THROWS_WITH(simulate(model, doses, truth), mentions("lacks a value for simo_modose1[2]"));
  truth.values["simo_modose1[3]"] = 0.4;
  CHECK(simulate(model, doses, truth).responses.isApprox(Eigen::Vector4d(1, 4, 4.6, 7), 1e-6));
  truth.values["simo_modose1[2]"] = 0.4;
  CHECK_THROWS_WITH(simulate(model, doses, truth), mentions("must sum to 1"));
  truth.values["step_modose[1]"] = 0;
  CHECK_THROWS_WITH(simulate(model, doses, truth), mentions("follows from other variables"));

  const ModelPlan mixture{
      family_from({"mixture(normal, normal)"}), {"y ~ 1"}, {prior(intercept(), normal(0, 5))}};
  Truth two = fixed_truth(
      {{"mu1_Intercept", -5}, {"mu2_Intercept", 5}, {"sigma1", 1}, {"sigma2", 1}, {"theta1", 0.2}});
  check_mean(simulate(mixture, groups, two).data, "y > 0", 0.8);
  two.values["mu1_Intercept"] = 6;
  CHECK_THROWS_WITH(simulate(mixture, groups, two), mentions("increasing order"));
}

TEST_CASE("true effects have the t distribution that they are given") {
  const Truth truth =
      fixed_truth({{"Intercept", 0}, {"sd_subject__Intercept", 2}, {"df_subject", 2}, {"sigma", 1e-9}});
  const Table data = simulate({.formulas = {"y ~ (1 | gr(subject, dist = 'student'))"}}, groups, truth).data;
  check_mean(data, "abs(y) > 6", 1 - 3 / std::sqrt(11.0));
}

TEST_CASE("the true values of latent covariates are those that gave the responses") {
  const auto check_latent = [](const Simulation& simulation, const std::string& stem,
                               const std::vector<Index>& rows) {
    for (const Index row : rows) {
      CHECK_THAT(simulation.truth[stem + "[" + std::to_string(row + 1) + "]"].values[0],
                 WithinAbs(simulation.data["y"].numbers()[row] / 3, 1e-6));
    }
  };
  const Simulation measured =
      simulate({.formulas = {"y ~ 0 + me(x, se)"}}, {.participants = 2000, .within = {{"se", {0.5}}}},
               fixed_truth({{"bsp_mexse", 3}, {"sigma", 1e-9}, {"meanme_mex", 10}, {"sdme_mex", 2}}));
  check_latent(measured, "Xme_x", {0, 1999});
  check_mean(measured.data, "(x - y / 3)^2", 0.25);
  check_mean(measured.data, "(y / 3 - 10)^2", 4);

  const Table gappy{{"y", {1, 2, 3, 4}}, {"x", {1.0, not_a_number, 5.0, 2.0}}};
  const Simulation imputed =
      simulate(Model<Normal>({"y ~ 0 + mi(x)", "x | mi() ~ 1"}, gappy),
               fixed_truth({{"bsp_y_mix", 3}, {"sigma_y", 1e-9}, {"x_Intercept", 100}, {"sigma_x", 1}}));
  check_latent(imputed, "Ymi_x", {1});
  CHECK(imputed.data["y"].numbers()[1] > 280);
  CHECK(imputed.data["x"].is_missing(1));
  CHECK(imputed.data.columns().size() == 2);
}

TEST_CASE("simulated failures leave the trials as they were, and each scale keeps its categories") {
  const Table table = experiment(5, 8);
  const Table counts =
      simulate(Model<Binomial>("cbind(hit, count) ~ 1", table), fixed_truth({{"Intercept", 1}})).data;
  CHECK(derive(counts, "n", "hit + count")["n"].cells().numbers ==
        derive(table, "n", "hit + count")["n"].cells().numbers);

  const Model<Cumulative> uneven("r | thres(gr = cond) ~ 1",
                                 derive(table, "r", "ifelse(cond == 'a', pmin(rating, 2), rating)"));
  const auto cutpoints = [](Replicate& replicate) {
    return static_cast<double>(replicate.model().variables().population);
  };
  const Truth low = fixed_truth(
      {{"Intercept[a,1]", 0}, {"Intercept[b,1]", 0}, {"Intercept[b,2]", 50}, {"Intercept[b,3]", 60}});
  CHECK(first_measure(make_study(uneven, {.truth = low, .questions = {looking_at(cutpoints)}})) == 4);
}

TEST_CASE("a study's identity has its state, rescor, limits and each response's family") {
  const auto identity = [](const ModelPlan& model,
                           const Experiment& experiment = {.participants = 4, .trials = 5}) {
    return make_study(model, experiment, {.truth = prior_truth(), .questions = {ask_recovery()}}).identity;
  };
  ModelPlan other = calibration_cases::learner();
  other.options.state.feedback[0].second = "bernoulli(0.5)";
  CHECK(identity(other).at("model") != identity(calibration_cases::learner()).at("model"));

  const std::vector priors{calibration_cases::centred_at(0, 1), calibration_cases::usual_sigma()};
  const auto pair = [&](Link link) {
    return ModelPlan{families(Normal{}, Bernoulli{.link = link}), {"a ~ 1", "b ~ 1"}, priors};
  };
  CHECK(identity(pair(Link::logit)).at("model") != identity(pair(Link::probit)).at("model"));
  CHECK(identity({.formulas = {"mvbind(a, b) ~ 1"}, .priors = priors}).at("model") !=
        identity({.formulas = {"mvbind(a, b) ~ 1"}, .priors = priors, .options = {.rescor = false}})
            .at("model"));
  const ModelPlan censored{.formulas = {"y | cens(c) ~ 1"}, .priors = priors};
  CHECK(identity(censored, {.participants = 9, .limits = {{.response = "y", .upper = 1}}}) !=
        identity(censored, {.participants = 9, .limits = {{.response = "y", .upper = 2}}}));
}

TEST_CASE("a study warns of weights, and of a state that gets no feedback") {
  const auto warnings = [](const AnyModel& model) {
    return detail::joined(make_study(model, {.truth = prior_truth(), .questions = {ask_recovery()}}).warnings,
                          " ");
  };
  CHECK_THAT(warnings(Model<Normal>("y | weights(lab) ~ x", experiment(5, 8))),
             mentions("whatever its weight"));
  State replayed = delta_rule();
  replayed.feedback.clear();
  CHECK_THAT(warnings(learning_model(learners(4, 12), "rate ~ 1 + (1 | subj)", replayed)),
             mentions("no feedback"));
  CHECK(warnings(learning_model(learners(4, 12))).empty());
}
