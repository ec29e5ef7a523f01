// Several responses, smooths, latent covariates, t effects and sequences.
#include <boost/math/distributions/students_t.hpp>
#include <boost/math/quadrature/gauss_kronrod.hpp>
#include <cmath>
#include <fstream>
#include <nlohmann/json.hpp>

#include "known_draws.hpp"
#include "lindley/data/csv.hpp"
#include "lindley/data/transform.hpp"
#include "lindley/detail/engine/fitted_rows.hpp"
#include "lindley/model/sample.hpp"
#include "lindley/predict/average_effects.hpp"
#include "lindley/predict/checks.hpp"
#include "lindley/predict/coefficient_rope.hpp"
#include "lindley/predict/marginal_means.hpp"
#include "lindley/predict/replicates.hpp"
#include "lindley/predict/residuals.hpp"
#include "lindley/predict/row_engine.hpp"
#include "lindley/predict/shrinkage.hpp"
#include "lindley/predict/states.hpp"
#include "support/experiment.hpp"
#include "support/learners.hpp"
#include "support/references.hpp"

using namespace lindley;

namespace {

Table with_gaps() {
  const Table table =
      derive(derive(experiment(6, 10), "m", "x + sin(7 * subj + item) / 2"), "se", "0.3 + 0.1 * lab");
  return derive(table, "gappy", "ifelse(item == 3, NA, m)");
}

}  // namespace

TEST_CASE("each row's log likelihood is the model's own, whatever its terms") {
  const Table table = with_gaps();
  const std::vector<AnyModel> models{
      Model<Normal>("y ~ mo(rating) + s(m, k = 5) + s(m, subj, bs = 'fs', k = 4) + (1 | subj)", table),
      Model<Normal>("y ~ me(m, se) * cond + (1 | gr(subj, by = lab))", table),
      Model<Normal>({"y ~ mi(gappy) + (1 | subj)", "gappy | mi(se) ~ x"}, table),
      Model<LogNormal>("rt ~ x + ar(item, subj, p = 2) + (1 | subj)", table),
      learning_model(learners(4, 12), "rate ~ late + (1 | subj)")};
  for (const AnyModel& model : models) {
    INFO(model.design().formulas().front());
    const ModelDraws whole = prior_draws(model, {.draws = 3});
    for (const Design& design : model.design().each_response()) {
      const ModelDraws source = whole.response(design.response_key());
      const Vector draw = source.draws().values().row(2);
      const Vector expected =
          detail::FittedRows(source.model()).log_likelihoods({draw.data(), draw.data() + draw.size()});
      for (const int threads : {1, 3}) {
        const Vector found =
            RowEngine(source, {.outcome = Outcome::log_likelihood(), .threads = threads}).matrix().row(2);
        CHECK(found.isApprox(expected, 1e-10));
      }
      CHECK(replicated_data(source, {.target = For::new_level}).replicates.allFinite());
    }
  }
}

TEST_CASE("a model of several responses asks for one, and each predicts as it would alone") {
  const AnyModel model(families(LogNormal{}, Bernoulli{}), {"y ~ f + (1 | p | s)", "hit ~ f + (1 | p | s)"},
                       small_study());
  const auto whole = known_draws(model, {{"y_Intercept", 1},
                                         {"y_fb", 0.2},
                                         {"sigma_y", 0.4},
                                         {"hit_fb", 2},
                                         {"sd_s__y_Intercept", 0.3},
                                         {"sd_s__hit_Intercept", 1}});
  CHECK_THAT(predict(whole.response("y"), {.target = For::population}).mean[2],
             WithinRel(std::exp(1.2 + 0.08 + 0.045), 1e-12));
  CHECK_THAT(predict(whole.response("hit")).mean[2], WithinAbs(inv_logit(2.0), 1e-12));
  CHECK_THROWS_WITH(predict(whole), mentions("resp: y, hit"));
  CHECK_THROWS_WITH(marginal_means(whole, "f"), mentions("resp:"));
  CHECK_THROWS_WITH(average_comparisons(whole, "f"), mentions("resp:"));
  CHECK_THROWS_WITH(predictive_check(whole), mentions("resp:"));
  CHECK_THROWS_WITH(shrinkage(whole), mentions("resp:"));
  CHECK(group_effects(whole, {.totals = true}).rows.size() == 6);
  CHECK(scaled_effect(whole, "y_fb").log_baseline.has_value());
  CHECK(scaled_effect(whole, "hit_fb").scale.transform == Scale::Transform::logit);
  CHECK(coefficient_rope(whole, {-0.1, 0.1}).rows.size() == 4);
}

TEST_CASE("a covariate with gaps has its whole effect, and its imputed rows are not checked") {
  const Table table = with_gaps();
  const auto whole = known_draws(Model<Normal>({"y ~ mi(gappy)", "gappy | mi() ~ x"}, table),
                                 {{"bsp_y_migappy", 2}, {"gappy_x", 1}, {"sigma_y", 1}, {"sigma_gappy", 1}});
  const ModelDraws source = whole.response("y");
  CHECK_THAT(average_comparisons(source, "gappy").rows[0].estimate, WithinAbs(2, 1e-9));
  CHECK_THAT(average_slopes(source, "gappy").rows[0].estimate, WithinAbs(2, 1e-9));
  const double centre = mean(filter(table, "item != 3")["m"].numbers());
  CHECK_THAT(marginal_means(source, {}).rows[0].estimate, WithinAbs(2 * centre, 1e-9));
  CHECK_THAT(predictive_check(whole.response("gappy")).rows[0].observed, WithinAbs(centre, 1e-12));
}

TEST_CASE("t effects are drawn and averaged over as such") {
  const std::string terms = " ~ (1 | gr(s, dist = 'student'))";
  const std::map<std::string, double> values{{"Intercept", 1}, {"sd_s__Intercept", 1.5}, {"df_s", 3}};
  const boost::math::students_t t(3);
  const auto binary = known_draws(Model<Bernoulli>("hit" + terms, small_study()), values, 4);
  const double expected = boost::math::quadrature::gauss_kronrod<double, 31>::integrate(
      [&](double u) { return pdf(t, u) * inv_logit(1 + 1.5 * u); }, -infinity, infinity);
  const Predictions average = predict(binary, {.target = For::population});
  CHECK_THAT(average.mean[0], WithinAbs(expected, 5e-5));
  CHECK(average.warnings.empty());

  const auto counts = known_draws(Model<Poisson>("hit" + terms, small_study()), values, 4000);
  CHECK_THROWS_WITH(predict(counts, {.target = For::population}), mentions("infinite mean"));
  CHECK_THAT(predict(counts, {.outcome = Outcome::link(), .target = For::population}).mean[0],
             WithinAbs(1, 1e-12));
  const double tail = 2 * cdf(t, -3);
  for (const Matrix& drawn :
       {RowEngine(counts, {.outcome = Outcome::link(), .target = For::new_level}).matrix(),
        individual_effects(counts).values.values()}) {
    CHECK_THAT(((drawn.col(0).array() - 1).abs() > 4.5).cast<double>().mean(),
               WithinAbs(tail, 4 * std::sqrt(tail / 4000)));
  }
}

TEST_CASE("under gr(by = ), a participant has only the effects of their own group") {
  const auto source = known_draws(Model<Normal>("y ~ g + (1 | gr(s, by = g))", small_study()),
                                  {{"gq", 1},
                                   {"sigma", 1},
                                   {"sd_s__Intercept:gp", 0.5},
                                   {"sd_s__Intercept:gq", 2},
                                   {"r_s[2,Intercept:gp]", 0.3},
                                   {"r_s[2,Intercept:gq]", 50},
                                   {"r_s[100000,Intercept:gq]", 0.6}});
  CHECK(group_effects(source).rows.size() == 3);
  CHECK_THAT(group_effects(source, {.totals = true}).rows[2].estimate, WithinAbs(1.6, 1e-9));
  CHECK_THAT(average_comparisons(source, "g").rows[0].estimate, WithinAbs(1, 1e-12));
  CHECK_THAT(shrinkage(source).rows[2].no_pooling, WithinAbs(3.5, 1e-4));
}

TEST_CASE("ar() carries residuals forward in fitted rows and in replicates, but not on a grid") {
  const auto source =
      known_draws(Model<Normal>("y ~ f + ar(x, s) + (1 | s)", small_study()),
                  {{"Intercept", 2}, {"ar[1]", 0.5}, {"sigma", 1}, {"sd_s__Intercept", 1}}, 2000);
  const Predictions fitted = predict(source);
  CHECK_THAT(fitted.mean[1], WithinAbs(2 + 0.5 * 1.1, 1e-12));
  CHECK_THAT(fitted.mean[3], WithinAbs(2, 1e-12));
  CHECK_THAT(residuals(source).mean[1], WithinAbs(2.2 - 2.55, 1e-12));
  CHECK_THAT(average_predictions(source).rows[0].estimate, WithinAbs(2, 1e-12));
  const Matrix errors = replicated_data(source, {.draws = 0}).replicates.array() - 2;
  CHECK_THAT(errors.row(0).dot(errors.row(1)) / 2000, WithinAbs(0.5, 4 * std::sqrt(1.5 / 2000)));
  // Generalised least squares for the first participant's 3.1, 2.2 and 4.5.
  CHECK_THAT(shrinkage(source).rows[0].no_pooling,
             WithinAbs((3.1 + 0.5 * (2.2 - 1.55) + 0.5 * (4.5 - 1.1)) / 1.5, 1e-4));
}

TEST_CASE("states follow the recorded trials, and replicates their own") {
  const Table table = learners(4, 40);
  const std::map<std::string, double> values{{"rate_Intercept", -1}, {"gain_Intercept", 1.5}};
  const auto source = known_draws(learning_model(table), values, 50);
  const StateTrajectories states = state_trajectories(source, {.states = {"q0", "q1 - q0"}});
  const Predictions fitted = predict(source);
  REQUIRE(states.sequences.size() == 4);
  std::array q{0.5, 0.5};
  for (const Index row : states.sequences[2].rows) {
    CHECK_THAT(states["q1 - q0"].mean[row], WithinAbs(q[1] - q[0], 1e-12));
    CHECK_THAT(fitted.mean[row], WithinAbs(inv_logit(std::exp(1.5) * (q[1] - q[0])), 1e-12));
    double& chosen = q[table["choice"].text(row) == "right" ? 1 : 0];
    chosen += inv_logit(-1.0) * (table["reward"].numbers()[row] - chosen);
  }
  CHECK(std::ssize(tabulate(states).rows) == 2 * table.rows());
  CHECK_THAT(average_predictions(source).rows[0].estimate, WithinAbs(fitted.mean.mean(), 1e-12));
  CHECK_THAT(marginal_means(source, {}, {.outcome = outcome_from("inv_logit(rate)")}).rows[0].estimate,
             WithinAbs(inv_logit(-1.0), 1e-12));
  CHECK_THROWS_WITH(marginal_means(source, {}), mentions("depends on a state"));
  CHECK_THROWS_WITH(predict(source, {.target = For::population}), mentions("earlier trials"));

  // Simulated learners earn their own rewards, so they learn even if the recorded ones never paid.
  const Table unpaid = derive(table, "reward", "0");
  CHECK(predictive_check(known_draws(learning_model(unpaid), values, 50)).replicated.rows[0].estimate > 0.7);
  State open = delta_rule();
  open.feedback.clear();
  const PredictiveCheck reused =
      predictive_check(known_draws(learning_model(unpaid, "rate ~ (1 | subj)", open), values, 50));
  CHECK_THAT(reused.replicated.rows[0].estimate, WithinAbs(0.5, 0.03));
  CHECK_THAT(reused.replicated.notes.back(), mentions("reuse the recorded reward"));
}

TEST_CASE("a smooth follows the curve of brms", "[reference]") {
  const auto path = reference_file("data/ovary.csv");
  if (!path) return;
  const Fit fit = sample(Model<Normal>(
      "follicles ~ s(time) + (1 | mare)", read_csv(*path),
      {prior(intercept(), normal(12, 5)), prior(coefficients(), normal(0, 20)), prior(sd(), normal(0, 5)),
       prior(sigma(), normal(0, 5)), prior({.class_name = "sds"}, normal(0, 10))}));
  const auto curve =
      nlohmann::json::parse(std::ifstream(reference_file("references/ovary_smooth.json").value()))["curve"];
  const auto times = curve["time"].get<std::vector<double>>();
  const Predictions ours = predict(fit, {.grid = {{"time", times}}});
  for (Index i = 0; i < std::ssize(times); ++i) {
    const double spread = curve["sd"][i];
    CHECK_THAT(ours.mean[i], WithinAbs(curve["mean"][i].get<double>(), spread / 4));
    CHECK_THAT(ours.sd[i], WithinRel(spread, 0.15));
  }
  const double rise = predict(fit, {.grid = {{"time", {0.5001}}}}).mean[0] -
                      predict(fit, {.grid = {{"time", {0.4999}}}}).mean[0];
  CHECK_THAT(mean(marginal_slopes(fit, "time", {}, {.at = {{"time", {0.5}}}}).values.column(0)),
             WithinRel(rise / 2e-4, 1e-5));
}
