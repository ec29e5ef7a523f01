// Results in the user's terms, however the effects and the response are coded.
#include <cmath>

#include "known_draws.hpp"
#include "lindley/predict/checks.hpp"
#include "lindley/predict/predictions.hpp"
#include "lindley/predict/shrinkage.hpp"

using ly::Outcome;

TEST_CASE("totals add the effects of the groupings that enclose a participant") {
  const ly::Model<ly::Normal> model("y ~ 1 + (1 | g) + (1 | s) + (1 | f)", small_study());
  const auto source = known_draws(model,
                                  {{"Intercept", 1},
                                   {"sigma", 1},
                                   {"sd_g__Intercept", 0.4},
                                   {"sd_s__Intercept", 0.3},
                                   {"sd_f__Intercept", 5},
                                   {"r_g[p,Intercept]", 2},
                                   {"r_g[q,Intercept]", -3},
                                   {"r_s[10,Intercept]", 0.5}},
                                  10'000);
  const auto totals = ly::group_effects(source, {.grouping = "s", .totals = true});
  CHECK_THAT(totals.row("s[10,Intercept]").estimate, WithinAbs(3.5, 1e-12));
  CHECK_THAT(totals.row("s[100000,Intercept]").estimate, WithinAbs(-2, 1e-12));
  CHECK(ly::group_effects(source, {.grouping = "g", .totals = true}).rows[0].estimate == 3);
  CHECK_THAT(ly::individual_effects(source, {.grouping = "s"}).rows[0].sd,
             WithinRel(0.5, 4 / std::sqrt(20'000)));
  const auto shrunk = ly::shrinkage(source, {.grouping = "s"});
  CHECK_THAT(shrunk.rows[2].no_pooling, WithinAbs(3.5, 1e-4));  // the mean of that participant's rows
  CHECK_THAT(shrunk.rows[2].pooled, WithinAbs(-2, 1e-9));
}

TEST_CASE("totals are in the coding of their effects, or refused") {
  const auto totals = [](const char* formula, const std::map<std::string, double>& values) {
    return ly::group_effects(known_draws(ly::Model<ly::Normal>(formula, small_study()), values),
                             {.totals = true});
  };
  const auto cells =
      totals("y ~ f + x + (0 + f | s)", {{"Intercept", 10}, {"fb", 1}, {"x", 7}, {"r_s[2,fb]", 0.5}});
  CHECK_THAT(cells.row("s[2,fa]").estimate, WithinAbs(10, 1e-9));
  CHECK_THAT(cells.row("s[2,fb]").estimate, WithinAbs(11.5, 1e-9));
  const auto slopes = totals("y ~ 0 + f + (1 + f | s)", {{"fa", 10}, {"fb", 11}, {"r_s[2,fb]", 0.5}});
  CHECK_THAT(slopes.row("s[2,Intercept]").estimate, WithinAbs(10, 1e-9));
  CHECK_THAT(slopes.row("s[2,fb]").estimate, WithinAbs(1.5, 1e-9));
  CHECK_THROWS_WITH(totals("y ~ 0 + f + (1 | s)", {}), mentions("no single value of Intercept"));
}

TEST_CASE("ordered categories that are numbers give outcomes and checks in those numbers") {
  const ly::Table table = small_study().with({"rating", {0, 0, 0, 0, 1, 1, 1, 10, 10}});
  const auto source =
      known_draws(ly::Model<ly::Cumulative>("factor(rating) ~ x", table),
                  {{"b_Intercept[1]", ly::logit(0.2)}, {"b_Intercept[2]", ly::logit(0.7)}}, 2000);
  const auto first = [&](const Outcome& outcome) {
    return ly::predict(source, {.outcome = outcome}).mean[0];
  };
  CHECK_THAT(first(Outcome::probability(0)), WithinAbs(0.2, 1e-9));
  CHECK_THAT(first(Outcome::probability(10)), WithinAbs(0.3, 1e-9));
  CHECK_THROWS_WITH(first(Outcome::probability(2)), mentions("it has 0, 1, 10"));
  CHECK_THAT(first(Outcome::mean()), WithinAbs(3.5, 1e-9));
  CHECK_THAT(first(Outcome::median()), WithinAbs(1, 1e-9));

  ly::CheckOptions options{.statistics = ly::scale_ends(source.model())};
  options.statistics.emplace_back("mean");
  const auto check = ly::predictive_check(source, options);
  CHECK_THAT(check.rows[0].observed, WithinAbs(4.0 / 9, 1e-12));
  CHECK_THAT(check.rows[1].observed, WithinAbs(2.0 / 9, 1e-12));
  CHECK_THAT(check.rows[2].observed, WithinAbs(23.0 / 9, 1e-12));
  const double error =
      std::sqrt(30.5 - 3.5 * 3.5) / std::sqrt(9.0 * static_cast<double>(check.draws().size()));
  CHECK_THAT(ly::mean(check.draws().column(2)), WithinAbs(3.5, 4 * error));
}

TEST_CASE("outcomes of a response with text labels say what their numbers mean") {
  const auto name = [](const ly::ModelDraws& source, const Outcome& outcome) {
    return ly::predict(source, {.outcome = outcome}).outcome;
  };
  const auto binary = known_draws(ly::Model<ly::Bernoulli>("g ~ x", small_study()), {});
  CHECK(name(binary, Outcome::mean()) == "the probability that g is q");
  CHECK(name(binary, Outcome::probability(0)) == "the probability that g is p");
  CHECK_THAT(name(binary, Outcome::link()), mentions("P(g = q)"));
  CHECK_THAT(name(binary, Outcome::parameter("mu")), mentions("P(g = q)"));
  CHECK_THAT(name(binary, Outcome::observation()), mentions("g (1 = q)"));

  const ly::Factor often{{"never", "sometimes", "always"}, {0, 1, 2, 0, 1, 2, 0, 1, 2}};
  const auto ordinal = known_draws(
      ly::Model<ly::Cumulative>("often ~ x", small_study().with({"often", often})), {{"b_Intercept[2]", 1}});
  CHECK_THAT(name(ordinal, Outcome::mean()), mentions("positions, from 1 = never to 3 = always"));
  CHECK(name(ordinal, Outcome::probability(2)) == "the probability that often is sometimes");
}

TEST_CASE("responses in another coding are told the fix") {
  const ly::Table table = small_study()
                              .with({"two", {1, 2, 2, 1, 1, 2, 2, 1, 2}})
                              .with({"tens", {10, 20, 30, 10, 20, 30, 10, 20, 30}});
  CHECK_THROWS_WITH(ly::Model<ly::Bernoulli>("two ~ x", table), mentions("factor(two)"));
  CHECK_THROWS_WITH(ly::Model<ly::Cumulative>("hit ~ x", table), mentions("factor(hit)"));
  CHECK(ly::Model<ly::Binomial>("cbind(hit, two - hit) ~ x", table).design().rows().has_trials());
  const ly::Model<ly::Cumulative> sparse("tens ~ x", table);
  CHECK(sparse.design().problems().at(0).severity == ly::Problem::Severity::warning);
  CHECK_THAT(sparse.design().problems().at(0).advice, mentions("factor(tens)"));
}

TEST_CASE("priors take brms's spellings of names") {
  const ly::Table table =
      small_study().with({"f", {"a", "a", "b-c d", "a", "a", "b-c d", "a", "a", "b-c d"}});
  const auto width = [](double sd) { return ly::normal(0, sd); };
  const ly::Model<ly::Normal> model(
      "y ~ scale(x) + I(x^2) + f + (0 + scale(x) | s)", table,
      {ly::prior(ly::coefficient("scalex"), width(1)), ly::prior(ly::coefficient("IxE2"), width(2)),
       ly::prior(ly::coefficient("fbMcd"), width(3)), ly::prior(ly::sd("s", "scalex"), width(4))});
  for (const int c : {1, 2, 3}) CHECK(model.priors().coefficients[c].distribution() == width(c));
  CHECK(model.priors().groups[0].sds[0].distribution() == width(4));
}
