// The figures of studies, smooths, states and decisions.
#include <cmath>

#include "ask/every_model.hpp"
#include "figure_checks.hpp"
#include "lindley/model/sample.hpp"
#include "lindley/plot/decision_checks.hpp"
#include "lindley/plot/forest.hpp"
#include "lindley/plot/smooths.hpp"
#include "lindley/plot/states.hpp"

using namespace lindley;

namespace {

Fit short_fit(const AnyModel& model) {
  return sample(model, {.chains = 1, .warmup = 100, .draws = 101, .threads = 1});
}

}  // namespace

TEST_CASE("a forest plot has each study as reported and as estimated, and the pooled effect") {
  const Table studies{{"study", {"Abel", "Baker", "Cole", "Dunn"}},
                      {"d", {0.2, 0.9, -0.1, 0.5}},
                      {"se", {0.1, 0.4, 0.2, 0.3}}};
  const Fit fit = short_fit(Model<Normal>("d | se(se) ~ (1 | study)", studies));
  const Figure figure = plot_forest(study_effects(fit));
  check_picture(figure);
  const FigureRows reported(figure, {{"mark", "reported"}});
  CHECK(reported.all("x") == std::vector{0.2, 0.9, -0.1, 0.5});
  CHECK_THAT(reported.all("upper")[1], WithinAbs(0.9 + 1.959964 * 0.4, 1e-6));
  CHECK_THAT(FigureRows(figure, {{"mark", "true effect"}}).all("x")[1],
             WithinAbs(median(fit["Intercept"] + fit["r_study[Baker,Intercept]"]), 1e-10));
  CHECK_THAT(FigureRows(figure, {{"mark", "overall"}, {"y", "Pooled"}})["x"],
             WithinAbs(median(fit["Intercept"]), 1e-10));
}

TEST_CASE("a smooth's figure follows the curve behind the data") {
  const Table table = with_columns(balanced_trials(), {{"m", "x + noise / 3"}, {"wave", "sin(m) + y / 50"}});
  const Figure figure = plot_smooths(short_fit(Model<Normal>("wave ~ s(m)", table)));
  check_picture(figure);
  const FigureRows curve(figure, {{"mark", "median"}});
  // The noise has an SD of 0.017.
  for (std::size_t i = 0; i < curve.size(); ++i)
    CHECK_THAT(curve.all("y")[i], WithinAbs(std::sin(curve.all("x")[i]), 4 * 0.017));
  CHECK(curve.size() > 20);
}

TEST_CASE("the figure of states starts at their start, and moves the chosen one by the learning rate") {
  const Table table = learners(4, 14);
  const Fit fit = short_fit(learning_model(table));
  const StateTrajectories trajectories = state_trajectories(fit);
  check_picture(plot_states(trajectories));
  const Figure figure = plot_states(trajectories, {"0"});
  REQUIRE(figure.facets.size() == 1);
  const std::vector<double> chosen =
      FigureRows(figure, {{"mark", "median"}, {"series", table["choice"].text(0) == "right" ? "q1" : "q0"}})
          .all("y");
  const double rate = inv_logit(median(fit["rate_Intercept"] + fit["r_subj__rate[0,Intercept]"]));
  CHECK(chosen[0] == 0.5);
  CHECK_THAT(chosen[1], WithinAbs(0.5 + rate * (table["reward"].numbers()[0] - 0.5), 1e-10));
  CHECK_THROWS_WITH(plot_states(trajectories, {"9"}), mentions("no sequence"));
}

TEST_CASE("the figure of decisions has each one's observed proportion and median time") {
  const Table table = balanced_trials();
  const Figure figure =
      plot_check(check_decisions(short_fit(model_of_family("wiener")), {.quantiles = {0.5}, .draws = 50}));
  check_picture(figure);
  const std::vector<double> observed =
      FigureRows(figure, {{"mark", "observed"}, {"facet", "hit: 1"}}).all("y");
  REQUIRE(observed.size() == 2);
  CHECK_THAT(observed[0], WithinAbs(mean(table["hit"].numbers()), 1e-12));
  CHECK_THAT(observed[1], WithinAbs(median(filter(table, "hit == 1")["rt"].numbers()), 1e-12));
}
