#include "lindley/predict/predictions.hpp"

#include <cmath>

#include "known_draws.hpp"
#include "lindley/predict/checks.hpp"
#include "lindley/predict/contrasts.hpp"
#include "lindley/predict/replicates.hpp"

using ly::For;
using ly::Outcome;

namespace {

// A family of the user's own.
struct Exponential {
  static constexpr auto name = "exponential";
  static inline const std::array<ly::FamilyParameter, 1> parameters{{{.name = "mu", .link = ly::Link::log}}};

  template <class Y, class T>
  T log_density(const Y& y, const T& mu) const {
    return -log(mu) - y / mu;
  }
  double mean(double mu) const { return mu; }
  double simulate(ly::Rng& rng, double mu) const { return mu * rng.exponential(); }
};

}  // namespace

TEST_CASE("a summary of predictions is that of their draws") {
  const auto source = small_study_draws(4000, 0.01);
  const ly::PredictOptions options{.outcome = Outcome::observation(), .level = 0.8};
  const auto summary = ly::predict(source, options);
  const auto draws = ly::predict_draws(source, options);
  const ly::Quantity third = draws.draws()["row[3]"];
  CHECK(summary.mean[2] == ly::mean(third));
  CHECK_THAT(summary.upper[2], WithinAbs(ly::quantile(third, 0.9), 1e-12));
  CHECK_THAT(summary.mean[2], WithinAbs(4.8, 4 * 0.7 / std::sqrt(4000)));
  CHECK_THAT(summary.sd[2], WithinRel(0.7, 4 / std::sqrt(8000)));
  CHECK(ly::to_text(ly::tabulate(summary)) == ly::to_text(ly::tabulate(draws)));
  CHECK_THAT(ly::to_text(ly::tabulate(summary)), mentions("100000") && mentions("these levels of s"));
}

TEST_CASE("a grid crosses the factors, and is for the typical participant unless it names one") {
  const auto source = small_study_draws();
  const auto typical = ly::predict(source, {.grid = {{"x", {0, 2}}}});
  CHECK((typical.mean == ly::Vector{{1.0, 2.0, 3.0, 4.0}}));
  CHECK(typical.rows["f"].text(2) == "b");
  CHECK_THAT(ly::predict(source, {.grid = {{"s", {10}}}}).mean[1], WithinAbs(5.2, 1e-12));
  CHECK_THROWS_WITH(ly::predict(source, {.grid = {{"z", {1}}}}), mentions("no predictor \"z\""));
  CHECK_THROWS_AS(ly::predict(source, {.rows = small_study(), .grid = {{"x", {1}}}}), ly::Error);
}

TEST_CASE("a user's own family predicts with nothing more") {
  const auto source = known_draws(ly::Model<Exponential>("y ~ 1 + (1 | s)", small_study()),
                                  {{"Intercept", 1}, {"sd_s__Intercept", 1.5}});
  CHECK_THAT(ly::predict(source, {.target = For::population}).mean[0], WithinRel(std::exp(1 + 1.125), 5e-5));
  CHECK_THAT(ly::predict(source, {Outcome::log_likelihood()}).mean[0],
             WithinAbs(-1 - 3.1 / std::exp(1), 1e-12));
  CHECK_THROWS_WITH(ly::predict(source, {Outcome::median()}), mentions("no median"));
}

TEST_CASE("a check compares each statistic with its replicates") {
  const ly::Index draws = 4000;
  const auto source =
      known_draws(ly::Model<ly::Normal>("y ~ f + (1 | s)", small_study()),
                  {{"Intercept", 3}, {"sigma", 1.5}, {"sd_s__Intercept", 2}, {"r_s[2,Intercept]", 1}}, draws);
  const double share_error = 4 * 0.5 / std::sqrt(draws), sd_error = 4 / std::sqrt(2.0 * draws);
  const auto each = ly::participant_check(source);
  REQUIRE(each.rows.size() == 3);
  CHECK_THAT(each.rows[0].observed, WithinAbs(9.8 / 3, 1e-12));
  CHECK_THAT(each.rows[0].p_value, WithinAbs(ly::normal_cdf((4 - 9.8 / 3) / std::sqrt(0.75)), share_error));
  CHECK_THAT(ly::predictive_check(source, {.target = For::new_level}).replicated.row("mean").sd,
             WithinRel(std::sqrt(4.0 / 3 + 0.25), sd_error));

  const ly::Statistic last("last", [](std::span<const double> y) { return y.back(); });
  const auto check =
      ly::predictive_check(source, {.statistics = {"mean(y > 3)", "quantile(0.25)", "max", last}});
  CHECK_THAT(check.rows[0].observed, WithinAbs(5.0 / 9, 1e-12));
  CHECK(check.rows[1].observed == 2.2);
  CHECK(check.rows[2].observed == 6);
  CHECK_THAT(check.rows[3].p_value, WithinAbs(ly::normal_cdf(-2 / 1.5), share_error));
  CHECK_THROWS_WITH(ly::Statistic("maen"), mentions("\"mean\"?"));
  CHECK_THROWS_WITH(ly::Statistic("y > 3"), mentions("one number"));
  CHECK_THROWS_AS(ly::scale_ends(source.model()), ly::Error);

  const auto data = ly::replicated_data(source, {.draws = 20, .threads = 1});
  CHECK(data.replicates.cols() == 20);
  CHECK(data.observed[0] == 3.1);
  for (const int threads : {2, 5}) {
    CHECK((ly::replicated_data(source, {.draws = 20, .threads = threads}).replicates == data.replicates));
  }

  const auto some = ly::replicated_data(source, {.draws = 20, .most_rows = 3});
  REQUIRE(some.replicates.rows() == 3);
  for (ly::Index third = 0; third < 3; ++third) {
    CHECK(some.rows[third] / 3 == third);
    CHECK(some.observed[third] == data.observed[some.rows[third]]);
  }
}

TEST_CASE("a bin is predicted for the participants and trials that produced it") {
  const ly::Table table = small_study().with({"n", {2, 2, 6, 1, 1, 1, 1, 1, 1}});
  const auto source = known_draws(ly::Model<ly::Binomial>("hit | trials(n) ~ x + (1 | s)", table),
                                  {{"r_s[2,Intercept]", ly::logit(0.9)}}, 4000);
  const auto check = ly::predictive_check(source, {.binned = "x", .bins = 3});
  REQUIRE(check.rows.size() == 3);
  CHECK(check.replicated.rows[0].name == "[1, 3]");
  CHECK(check.rows[0].participants == std::vector<std::string>{"2"});
  CHECK(check.rows[0].position == 2);
  CHECK(check.rows[0].observed == 0.2);
  CHECK_THAT(ly::mean(check.draws().column(0)), WithinAbs(0.9, 4 * std::sqrt(0.009 / 4000)));
  CHECK_THAT(check.rows[2].p_value,
             WithinAbs(1.0 / 8 + 3.0 / 16, 4 * 0.5 / std::sqrt(4000)));  // ties count half
  CHECK(ly::tabulate(check).rows[0].size() == ly::tabulate(check).columns.size());
  CHECK_THAT(ly::predict(source).mean[2], WithinAbs(5.4, 1e-12));
  CHECK_THAT(ly::predict(source, {.per_trial = true}).mean[2], WithinAbs(0.9, 1e-12));
}

TEST_CASE("the mass at the ends of a slider is checked") {
  const ly::Table table{{"y", {0, 0, 30, 100, 55, 70, 20, 90}}};
  const auto source = known_draws(ly::Model<ly::OrderedBeta>({0, 100}, "y ~ 1", table),
                                  {{"Intercept", 0.5}, {"phi", 4}, {"cut_low", -1}, {"cut_high", 1.5}}, 4000);
  const auto check = ly::predictive_check(source, {.statistics = ly::scale_ends(source.model())});
  CHECK(check.rows[0].observed == 0.25);
  CHECK(check.rows[1].observed == 0.125);
  const double error = 4 * 0.5 / std::sqrt(8 * 4000);
  CHECK_THAT(ly::mean(check.replicated["lower_end"]), WithinAbs(ly::inv_logit(-1.5), error));
  CHECK_THAT(ly::mean(check.replicated["upper_end"]), WithinAbs(ly::inv_logit(-1), error));
}

TEST_CASE("a planned design has prior predictions of any statistic and its contrasts") {
  const ly::Table plan = small_study().select({"s", "f", "x"});
  const ly::AnyFamily normal = ly::erase_family<ly::Normal>();
  const auto prior = ly::prior_draws(ly::AnyModel(
      normal, ly::Design::planned({"y ~ f"}, plan, normal),
      {ly::prior(ly::intercept(), ly::normal(0, 1)), ly::prior(ly::coefficients(), ly::normal(0, 2)),
       ly::prior(ly::sigma(), ly::constant(3))}));
  const auto difference = ly::pairs(ly::predictive_statistics(prior, {.by = {"f"}}));
  CHECK_THAT(difference.row("a - b").sd, WithinRel(std::sqrt(4 + 9.0 / 6 + 9.0 / 3), 4 / std::sqrt(8000)));
  CHECK_THAT(difference.notes[0], mentions("prior"));
  CHECK_THROWS_WITH(ly::predictive_check(prior), mentions("planned"));

  const ly::AnyFamily curve = ly::Psychometric<ly::NormalCurve>{}.erase();
  const auto thresholds =
      ly::prior_draws(ly::AnyModel(curve, ly::Design::planned({"y ~ x", "alpha ~ 1 + (1 | s)"}, plan, curve),
                                   {ly::prior(ly::coefficients().of("alpha"), ly::normal(5, 3)),
                                    ly::prior(ly::sd("s").of("alpha"), ly::constant(4))}));
  const auto missed = ly::predictive_statistics(thresholds, {.statistics = {ly::share_outside({1, 9})}},
                                                Outcome::parameter("threshold"));
  CHECK_THAT(ly::mean(missed.draws().column(0)),
             WithinAbs(2 * ly::normal_cdf(-0.8), 4 * 0.5 / std::sqrt(4000)));
}

TEST_CASE("a statistic's quantile of many values is that of a full sort") {
  ly::Rng rng(1);
  std::vector<double> values(GENERATE(20000, 20001));
  for (double& value : values) value = std::round(1000 * rng.normal());
  for (const double p : {0.0, 0.05, 0.333, 0.5, 1.0}) {
    CHECK_THAT(ly::Statistic("quantile(" + std::to_string(p) + ")").of(values, values),
               WithinAbs(ly::quantile(values, p), 1e-9));
  }
}
