// Categories, decisions, mixtures, angles and response terms, against closed forms.
#include <boost/math/special_functions/bessel.hpp>
#include <cmath>

#include "known_draws.hpp"
#include "lindley/data/transform.hpp"
#include "lindley/predict/average_effects.hpp"
#include "lindley/predict/checks.hpp"
#include "lindley/predict/coefficient_rope.hpp"
#include "lindley/predict/decision_checks.hpp"
#include "lindley/predict/marginal_means.hpp"
#include "lindley/predict/membership.hpp"
#include "lindley/predict/replicates.hpp"
#include "lindley/predict/study_effects.hpp"
#include "support/experiment.hpp"

using namespace lindley;

namespace {

AnyModel model_of(const std::string& family, Formulas formulas, const Table& table) {
  return {family_from({family}), std::move(formulas), table};
}

double overall(const ModelDraws& source, const std::string& outcome, For target = For::typical) {
  return marginal_means(source, {}, {.outcome = outcome_from(outcome), .target = target}).rows.at(0).estimate;
}

}  // namespace

TEST_CASE("unordered categories have probabilities and shares, but no mean") {
  const Table table = small_study().with({"pick", {"u", "v", "w", "u", "v", "w", "u", "u", "w"}});
  const auto source =
      known_draws(model_of("categorical", "pick ~ f", table), {{"muv_Intercept", 1}, {"muw_fb", 2}}, 400);
  const double e = std::numbers::e;
  const Estimates means = marginal_means(source, "f");
  CHECK_THAT(means.row("a v").estimate, WithinAbs(e / (2 + e), 1e-12));
  CHECK_THAT(means.row("b w").estimate, WithinAbs(e * e / (1 + e + e * e), 1e-12));
  CHECK(predict(source).mean.size() == 27);
  CHECK_THAT(overall(source, "muw"), WithinAbs(1, 1e-12));
  CHECK_THAT(
      pairs(marginal_means(source, "f", {.outcome = Outcome::link("muw")}), {.ratio = true}).rows[0].estimate,
      WithinRel(std::exp(-2), 1e-12));
  CHECK_THROWS_WITH(overall(source, "median"), mentions("no order"));
  CHECK_THROWS_WITH(overall(source, "link"), mentions("link(muw)"));
  CHECK_THROWS_WITH(predictive_check(source, {.statistics = {"mean"}}), mentions("shares"));
  const PredictiveCheck check = predictive_check(source);
  CHECK(check.rows[0].statistic == "share(u)");
  CHECK_THAT(check.rows[0].observed, WithinAbs(4.0 / 9, 1e-12));
  const double share = (2 / (2 + e) + 1 / (1 + e + e * e)) / 3;
  CHECK_THAT(mean(check.draws().column(0)), WithinAbs(share, 4 * std::sqrt(0.25 / 3600)));
}

TEST_CASE("ratings follow their disc, their group's cutpoints and cs(), whatever their weights") {
  const Table table = small_study().with({"r", {1, 2, 1, 2, 1, 2, 1, 2, 3}});
  const auto unequal =
      known_draws(model_of("cumulative", {"r | weights(x) ~ f", "disc ~ 0 + hit"}, table),
                  {{"Intercept[1]", -1}, {"Intercept[2]", 1}, {"fb", 0.5}, {"disc_hit", 0.7}});
  CHECK_THAT(predict(unequal, {.outcome = Outcome::probability(1)}).mean[2],
             WithinAbs(inv_logit(-1.5 * std::exp(0.7)), 1e-12));
  CHECK_THAT(predict(unequal, {.outcome = Outcome::parameter("disc")}).mean[2],
             WithinRel(std::exp(0.7), 1e-12));

  const auto grouped = known_draws(model_of("cumulative", "r | thres(gr = g) ~ f", table),
                                   {{"Intercept[p,1]", 0}, {"Intercept[q,1]", -1}, {"Intercept[q,2]", 2}});
  CHECK_THAT(overall(grouped, "probability(3)"), WithinAbs(inv_logit(-2.0) / 2, 1e-12));
  CHECK_THROWS_WITH(predict(grouped, {.rows = table.select({"f"})}), mentions("own cutpoints"));

  const auto specific =
      known_draws(model_of("sratio", "r ~ cs(hit)", table), {{"Intercept[1]", 0.3}, {"bcs_hit[2]", 1}});
  CHECK_THAT(marginal_means(specific, "hit").row("hit=1 r=2").estimate,
             WithinAbs(inv_logit(-0.3) * inv_logit(-1.0), 1e-12));
}

TEST_CASE("a diffusion gives its decisions' probabilities, its mean time, and rows that carry a decision") {
  const Table table = experiment(6, 20);
  const double v = 1, a = 1.5, upper = inv_logit(v * a), time = 0.1 + a / (2 * v) * std::tanh(v * a / 2);
  const auto source = known_draws(model_of("wiener", "rt | dec(hit) ~ cond", table),
                                  {{"Intercept", v}, {"bs", a}, {"ndt", 0.1}, {"bias", 0.5}}, 200);
  CHECK_THAT(overall(source, "probability(1)"), WithinAbs(upper, 1e-9));
  CHECK_THAT(overall(source, "mean"), WithinAbs(time, 1e-9));
  CHECK_THAT(overall(source, "bs"), WithinAbs(a, 1e-12));
  CHECK_THAT(average_predictions(source, {}, {.outcome = Outcome::probabilities()}).row("hit=0").estimate,
             WithinAbs(1 - upper, 1e-9));
  CHECK(marginal_means(source, "cond").scale.units == "mu");
  CHECK_THROWS_WITH(pooled_sd(source, "cond"), mentions("not in the response's units"));

  const DecisionCheck check = check_decisions(source, {.by = {"cond"}, .quantiles = {0.5}});
  CHECK(check.rows[0].rows + check.rows[1].rows + check.rows[2].rows + check.rows[3].rows == table.rows());
  CHECK_THAT(check.rows[1].proportion.predicted, WithinAbs(upper, 0.03));
  CHECK_THAT(check.rows[1].times[0].predicted, WithinAbs(overall(source, "median"), 0.03));
  CHECK(tabulate(check).rows.size() == 8);
  CHECK(tabulate(replicated_data(source, {.draws = 2})).columns.size() == 6);

  // From a start near the upper boundary, its times are the short ones.
  const auto biased = known_draws(source.model(), {{"bs", 2}, {"ndt", 0.1}, {"bias", 0.8}}, 100);
  const PredictedDraws rows = predict_draws(biased, {.outcome = Outcome::observation()});
  const auto decisions = rows.decisions.values().array();
  CHECK_THAT(decisions.mean(), WithinAbs(0.8, 4 * std::sqrt(0.16 / static_cast<double>(decisions.size()))));
  CHECK_THAT((decisions * rows.values.values().array()).sum() / decisions.sum(),
             WithinAbs(0.1 + 4 * (1 - 0.64) / 3, 4 * 0.6 / std::sqrt(decisions.sum())));
}

TEST_CASE("meta-d' has probabilities of its choices and of its levels of confidence") {
  const Table table = derive(experiment(4, 12), "old", "item %% 2");
  const auto source =
      known_draws(model_of("meta_d", "rating | dec(hit) + vreal(old) ~ 1", table), {{"dprime", 2},
                                                                                    {"below1", 0.5},
                                                                                    {"below2", 0.5},
                                                                                    {"below3", 0.5},
                                                                                    {"above1", 0.5},
                                                                                    {"above2", 0.5},
                                                                                    {"above3", 0.5}});
  CHECK_THAT(
      marginal_means(source, "old", {.outcome = outcome_from("probability(hit == 1)")}).rows[1].estimate,
      WithinAbs(normal_cdf(1.0), 1e-12));
  CHECK_THAT(overall(source, "probability(1)"), WithinAbs(normal_cdf(-0.5) - normal_cdf(-1.5), 1e-12));
  CHECK_THAT(overall(source, "probability(hit == 1)"), WithinAbs(0.5, 1e-12));
}

TEST_CASE("population means of truncated, inflated and mixed log-normals are those of quadrature") {
  const Table table = derive(small_study(), "top", "7");
  const auto truncated = known_draws(model_of("lognormal", "y | trunc(lb = 1, ub = top) ~ (1 | s)", table),
                                     {{"Intercept", 1.2}, {"sigma", 0.5}, {"sd_s__Intercept", 0.6}});
  const auto within = [](double z) {
    const double mu = 1.2 + 0.6 * z, low = -mu / 0.5, high = (std::log(7) - mu) / 0.5;
    return std::exp(mu + 0.125) * (normal_cdf(high - 0.5) - normal_cdf(low - 0.5)) /
           (normal_cdf(high) - normal_cdf(low));
  };
  CHECK_THAT(overall(truncated, "mean", For::population), WithinRel(normal_expectation(within), 1e-4));

  const auto hurdle = known_draws(model_of("hurdle_lognormal", "y ~ (1 | s)", table),
                                  {{"sigma", 0.5}, {"hu", 0.3}, {"sd_s__Intercept", 0.6}});
  CHECK_THAT(overall(hurdle, "mean", For::population), WithinRel(0.7 * std::exp(0.125 + 0.18), 1e-9));
  CHECK_THAT(overall(hurdle, "probability(0)"), WithinAbs(0.3, 1e-12));

  const auto mixed = known_draws(model_of("mixture(lognormal, lognormal)", {"y ~ (1 | s)", "mu2 ~ 1"}, table),
                                 {{"mu2_Intercept", 1},
                                  {"sigma1", 0.5},
                                  {"sigma2", 0.2},
                                  {"theta1", 0.4},
                                  {"theta2", 0.6},
                                  {"sd_s__mu1_Intercept", 0.6}});
  CHECK_THAT(overall(mixed, "mean", For::population),
             WithinRel(0.4 * std::exp(0.305) + 0.6 * std::exp(1.02), 1e-4));
}

TEST_CASE("a mixture's weights are probabilities, and membership follows Bayes's rule") {
  const auto source =
      known_draws(model_of("mixture(normal, normal, normal)", {"y ~ 1", "theta1 ~ 1"}, small_study()),
                  {{"mu1_Intercept", 2},
                   {"mu2_Intercept", 3},
                   {"mu3_Intercept", 5},
                   {"sigma1", 1},
                   {"sigma2", 1},
                   {"sigma3", 1},
                   {"theta1_Intercept", std::log(2)}});
  CHECK_THAT(overall(source, "theta1"), WithinAbs(0.5, 1e-12));
  CHECK_THAT(overall(source, "theta3"), WithinAbs(0.25, 1e-12));
  CHECK_THAT(marginal_means(source, {}).rows[0].estimate, WithinAbs(3, 1e-12));
  const Membership result = membership(source);
  const auto height = [](double mu) { return std::exp(-square(3.1 - mu) / 2); };
  CHECK_THAT(result.probability(0, 0),
             WithinAbs(2 * height(2) / (2 * height(2) + height(3) + height(5)), 1e-12));
  CHECK(result.components[2] == "normal3");
  CHECK(tabulate(result).rows.size() == 27);
  CHECK_THROWS_WITH(membership(small_study_draws()), mentions("no mixture"));
}

TEST_CASE("angles are averaged and subtracted on the circle") {
  const Table table = derive(small_study(), "angle", "y - 3");
  const double pi = std::numbers::pi, t = std::tan(1.5);
  const auto source =
      known_draws(model_of("von_mises", "angle ~ 0 + f", table), {{"fa", t}, {"fb", -t}, {"kappa", 2}});
  CHECK_THAT(std::abs(overall(source, "mean")), WithinAbs(pi, 1e-9));
  const Estimates means = marginal_means(source, "f", {.outcome = Outcome::mean()});
  CHECK_THAT(pairs(means).rows[0].estimate, WithinAbs(6 - 2 * pi, 1e-9));
  CHECK_THROWS_WITH(pairs(means, {.ratio = true}), mentions("means nothing"));
  CHECK(predictive_check(source).rows[1].statistic == "circular_sd");

  const AnyModel unlinked(family_from({"von_mises", "identity"}), "angle ~ 1", table);
  const Predictions across = predict(known_draws(unlinked, {{"Intercept", pi}, {"kappa", 2}}, 400, 0.1));
  CHECK_THAT(across.sd[0], WithinRel(0.1, 4 / std::sqrt(800)));

  const auto mixed =
      known_draws(model_of("mixture(von_mises, von_mises)", "angle ~ 1", table), {{"mu1_Intercept", -t},
                                                                                  {"mu2_Intercept", 1},
                                                                                  {"kappa1", 2},
                                                                                  {"kappa2", 30},
                                                                                  {"theta1", 0.6},
                                                                                  {"theta2", 0.4}});
  const auto length = [](double kappa) {
    return boost::math::cyl_bessel_i(1, kappa) / boost::math::cyl_bessel_i(0, kappa);
  };
  CHECK_THAT(overall(mixed, "mean"), WithinAbs(std::atan2(0.6 * length(2) * std::sin(-3) + 0.4 * length(30),
                                                          0.6 * length(2) * std::cos(3)),
                                               1e-9));
}

TEST_CASE("replicates of censored data meet the same deadlines") {
  Rng rng(1);
  std::vector<double> y, late, hurried;
  for (int i = 0; i < 400; ++i) {
    const double value = rng.normal(), deadline = i % 2 == 0 ? 0.5 : -0.5;
    hurried.push_back(i % 2);
    y.push_back(std::min(value, deadline));
    late.push_back(value > deadline ? 1 : 0);
  }
  const Table table{{"y", y}, {"late", late}, {"hurried", hurried}};
  const auto source =
      known_draws(model_of("normal", "y | cens(late) ~ factor(hurried)", table), {{"sigma", 1}}, 100);
  const PredictiveCheck check =
      predictive_check(source, {.statistics = {"max", "mean(y == 0.5)"}, .by = {"hurried"}});
  CHECK((check.draws().column(0).values() == 0.5).all());
  CHECK((check.draws().column(1).values() == -0.5).all());
  CHECK_THAT(mean(check.draws().column(2)), WithinAbs(normal_cdf(-0.5), 4 * std::sqrt(0.25 / 20000)));
}

TEST_CASE("a whole weight is the same as repeating the row") {
  const Table table = small_study();
  const auto source = known_draws(model_of("bernoulli", "hit | weights(x) ~ f", table), {{"fb", 1}});
  CHECK_THAT(average_predictions(source).rows[0].estimate,
             WithinAbs((27 * 0.5 + 18 * inv_logit(1.0)) / 45, 1e-12));
  const PredictiveCheck check = predictive_check(source);
  CHECK(check.rows[0].rows == 45);
  CHECK_THAT(check.rows[0].observed, WithinAbs(27.0 / 45, 1e-12));
}

TEST_CASE("a meta-analysis gives each study's effect, the pooled one and a new study's") {
  const Table table{{"study", {"A", "B", "C"}}, {"y", {0.2, 0.9, -0.1}}, {"se", {0.1, 0.4, 0.2}}};
  const auto levels =
      known_draws(model_of("normal", "y | se(se) ~ (1 | study)", table),
                  {{"Intercept", 0.3}, {"sd_study__Intercept", 0.5}, {"r_study[B,Intercept]", 0.25}}, 2000);
  const StudyEffects effects = study_effects(levels);
  CHECK(effects.studies[1].name == "B");
  CHECK_THAT(effects.studies[1].effect.estimate, WithinAbs(0.55, 1e-12));
  CHECK_THAT(effects.studies[1].observed_interval.upper, WithinAbs(0.9 + 1.959964 * 0.4, 1e-6));
  CHECK_THAT(effects.pooled.estimate, WithinAbs(0.3, 1e-12));
  check_moments(effects.values["new study"], 0.3, 0.5);
  CHECK(tabulate(effects).rows.size() == 5);
  CHECK(
      predict(levels, {.outcome = Outcome::observation(), .rows = table.select({"study"})}).mean.allFinite());

  const StudyEffects beside = study_effects(known_draws(
      model_of("normal", "y | se(se, sigma = TRUE) ~ 1", table), {{"Intercept", 0.3}, {"sigma", 0.3}}, 2000));
  check_moments(beside.values["2"], 0.3 + 0.36 * 0.6, 0.24);
  check_moments(beside.values["new study"], 0.3, 0.3);
  CHECK_THROWS_WITH(study_effects(small_study_draws()), mentions("se("));
}
