#include <cmath>

#include "known_draws.hpp"
#include "lindley/predict/coefficient_rope.hpp"
#include "lindley/predict/psychometric_summary.hpp"
#include "lindley/predict/shrinkage.hpp"

TEST_CASE("participants' effects are deviations or totals") {
  const auto source = small_study_draws(10'000);
  CHECK(ly::group_effects(source).row("r_s[10,fb]").estimate == -0.9);
  const auto totals = ly::group_effects(source, {.effects = {"fb"}, .totals = true});
  CHECK(totals.rows.size() == 3);
  CHECK_THAT(totals.row("s[10,fb]").estimate, WithinAbs(1.1, 1e-12));
  CHECK_THROWS_WITH(ly::group_effects(source, {.effects = {"fB"}}), mentions("\"fb\"?"));

  const auto anyone = ly::individual_effects(source);
  CHECK_THAT(ly::mean(anyone["fb"]), WithinAbs(2, 4 * 0.8 / 100));
  CHECK_THAT(ly::sd(anyone["fb"] + anyone["Intercept"]), WithinRel(std::sqrt(1.48), 4 / std::sqrt(20'000)));
}

TEST_CASE("the prior implied for an individual adds the spread of the effect to that of its mean") {
  const auto prior = ly::prior_draws(ly::Model<ly::Normal>(
      "y ~ f + (f | s)", small_study(),
      {ly::prior(ly::coefficients(), ly::normal(0, 0.3)), ly::prior(ly::sd("s"), ly::constant(0.4))}));
  CHECK_THAT(ly::individual_effects(prior).row("fb").sd, WithinRel(0.5, 4 / std::sqrt(8000)));
  CHECK_THROWS_AS(ly::shrinkage(prior), ly::Error);
}

TEST_CASE("without pooling, a normal model gives each participant's own means") {
  const auto source =
      known_draws(ly::Model<ly::Normal>("y ~ f + (f | s)", small_study()), {{"Intercept", 2},
                                                                            {"fb", 2},
                                                                            {"sigma", 0.5},
                                                                            {"sd_s__Intercept", 0.3},
                                                                            {"sd_s__fb", 0.4},
                                                                            {"r_s[2,Intercept]", 0.26}});
  const auto result = ly::shrinkage(source);
  CHECK_THAT(result.rows[0].no_pooling, WithinAbs(2.65, 1e-4));
  CHECK_THAT(result.rows[0].no_pooling_se, WithinAbs(0.5 / std::sqrt(2), 1e-4));
  CHECK_THAT(result.rows[0].shrinkage, WithinAbs(0.6, 1e-4));
  CHECK_THAT(result.rows[4].no_pooling, WithinAbs(4, 1e-4));
  CHECK_THAT(result.effects[0].no_pooling_sd, WithinAbs(ly::sd(std::vector{2.65, 2.0, 2.75}), 1e-4));
  CHECK(ly::tabulate(result)[1].rows.size() == 6);
}

TEST_CASE("a participant who is always right has no estimate without pooling") {
  const ly::Table table = small_study().with({"hit", {0, 1, 1, 0, 0, 1, 1, 1, 1}});
  for (const ly::Link link : {ly::Link::logit, ly::Link::probit}) {
    const auto result =
        ly::shrinkage(known_draws(ly::Model<ly::Bernoulli>({link}, "hit ~ 1 + (1 | s)", table),
                                  {{"Intercept", 0.2}, {"sd_s__Intercept", 1}}));
    CHECK_THAT(result.rows[0].no_pooling, WithinAbs(ly::to_link_scale(link, 2.0 / 3), 1e-4));
    CHECK(std::isnan(result.rows[2].no_pooling));
    CHECK(result.effects[0].undetermined == 1);
  }
}

TEST_CASE("without pooling, a participant's mean and sigma are found together") {
  const auto result = ly::shrinkage(
      known_draws(ly::Model<ly::Normal>({"y ~ 1 + (1 | p | s)", "sigma ~ 1 + (1 | p | s)"}, small_study()),
                  {{"Intercept", 1}, {"sd_s__Intercept", 1}, {"sd_s__sigma_Intercept", 0.3}}));
  CHECK_THAT(result.rows[2].no_pooling, WithinAbs(3.5, 1e-4));
  CHECK_THAT(result.rows[5].no_pooling, WithinAbs(std::log(1.5) / 2, 1e-4));
}

TEST_CASE("a coefficient on a log scale is also a percentage and a change in the response") {
  const auto source = known_draws(ly::Model<ly::LogNormal>({"y ~ f + x", "sigma ~ f"}, small_study()),
                                  {{"Intercept", 5}, {"x", 0.2}, {"fb", 0.1}, {"sigma_fb", 0.3}}, 100, 1e-9);
  const auto table = ly::coefficient_rope(source, {-0.05, 0.05});
  REQUIRE(table.rows.size() == 5);
  CHECK(!table.rows[0].percent_change);
  CHECK_THAT(table.rows[1].percent_change->median, WithinAbs(100 * std::expm1(0.1), 1e-5));
  CHECK_THAT(table.rows[1].response_change->median, WithinAbs(std::exp(6) * std::expm1(0.1), 1e-4));
  CHECK((table.rows[4].percent_change && !table.rows[4].response_change));
  CHECK(ly::coefficient_rope(source, {-0.05, 0.05}, {.parameter = "sigma"}).rows.size() == 2);
  CHECK(!ly::coefficient_rope(small_study_draws(100, 0.01), {-1, 1}).rows[1].percent_change);
}

TEST_CASE("the pooled SD is on the scale of the coefficients") {
  const ly::Table table{{"f", {"a", "a", "b", "b"}}, {"y", {1, std::exp(2), 1, std::exp(4)}}};
  CHECK_THAT(ly::pooled_sd(known_draws(ly::Model<ly::LogNormal>("y ~ f", table), {}), "f"),
             WithinAbs(std::sqrt(5), 1e-12));
  CHECK_THROWS_AS(ly::pooled_sd(known_draws(ly::Model<ly::Bernoulli>("hit ~ f", small_study()), {}), "f"),
                  ly::Error);
}

TEST_CASE("psychometric functions are reported on their natural scales, built in or typed") {
  const auto model = [](const std::string& curve) -> ly::AnyModel {
    const ly::Formulas formulas{"hit ~ " + curve, "alpha ~ f + (1 | s)", "beta ~ 1", "lambda ~ 1"};
    if (curve == "x")
      return ly::Model<ly::Psychometric<ly::WeibullCurve>>({.alternatives = 2}, formulas, small_study());
    std::vector<ly::Prior> priors;
    for (const auto* name : {"alpha", "beta", "lambda"})
      priors.push_back(ly::prior(ly::coefficients().of(name), ly::normal(0, 1)));
    return ly::Model<ly::Bernoulli>({ly::Link::identity}, formulas, small_study(), priors,
                                    {.nonlinear = true});
  };
  for (const std::string curve :
       {"x", "0.5 + (0.5 - inv_logit(lambda) / 2) * (1 - exp(-(x / exp(alpha))^exp(beta)))"}) {
    const auto source = known_draws(model(curve), {{"alpha_Intercept", 1},
                                                   {"alpha_fb", 0.5},
                                                   {"r_s__alpha[10,Intercept]", 0.2},
                                                   {"beta_Intercept", std::log(2)},
                                                   {"lambda_Intercept", ly::logit(0.1)}});
    const auto summary = ly::psychometric_summary(source, {.proportions = {0.75, 0.99}});
    CHECK_THAT(summary["threshold"].population.row("b").estimate, WithinRel(std::exp(1.5), 1e-12));
    CHECK_THAT(summary["threshold"].participants->row("a s=10").estimate, WithinRel(std::exp(1.2), 1e-12));
    CHECK_THAT(summary["sigma"].population.row("a").estimate, WithinRel(0.5, 1e-12));
    CHECK_THAT(summary["lapse"].population.row("a").estimate, WithinRel(0.1, 1e-12));
    CHECK_THAT(summary["level(0.75)"].population.row("a").estimate,
               WithinRel(std::exp(1) * std::sqrt(-std::log(1 - 0.25 / 0.45)), 1e-12));
    CHECK(summary["level(0.99)"].population.row("a").estimate == ly::infinity);
    CHECK_THAT(ly::tabulate(summary).at(0).warnings.at(0), mentions("level(0.99)"));
  }
  CHECK(!ly::is_psychometric(model("inv_logit(lambda) * inv_logit(alpha + beta * x)")));
  CHECK_THROWS_WITH(ly::psychometric_summary(small_study_draws()), mentions("no psychometric function"));
}
