#include "lindley/ask/study_file.hpp"

#include "lindley/data/csv.hpp"
#include "lindley/io/fit_file.hpp"
#include "lindley/model/sample.hpp"
#include "lindley/study/calibration.hpp"
#include "lindley/study/questions.hpp"
#include "lindley/study/summary.hpp"
#include "support/catch.hpp"
#include "support/experiment.hpp"
#include "support/scratch_folder.hpp"

using namespace lindley;

TEST_CASE("a study file states labels, limits, a state and a family for each response") {
  const Table timed = simulate(parse_study_file(R"json({
    "family": ["lognormal", "categorical"], "formula": ["rt | cens(late) ~ 1", "key ~ 1"],
    "design": {"participants": 50, "labels": {"key": ["z", "m"]}, "limits": {"rt": {"upper": 1}}},
    "truth": {"values": {"rt_Intercept": 0, "sigma_rt": 1, "mum_key_Intercept": 40}}})json"))
                          .data;
  CHECK(timed.names() == std::vector<std::string>{"subject", "trial", "key", "rt", "late"});
  CHECK(std::ranges::max(timed["rt"].numbers()) == 1);
  CHECK(timed["key"].factor() == Factor{{"z", "m"}, std::vector(50, 1)});

  const Table counted = simulate(parse_study_file(R"json({
    "family": "normal", "formula": ["y ~ step * total", "step ~ 1"],
    "priors": [{"prior": "normal(0, 1)", "nlpar": "step"}],
    "state": {"by": "subject", "start": {"total": 1}, "update": {"total": "total + gain"}, "feedback": {"gain": "y"}},
    "design": {"participants": 1, "trials": 3},
    "truth": {"values": {"step_Intercept": 2, "sigma": 1e-9}}})json"))
                            .data;
  CHECK_THAT(counted["gain"].numbers()[2], WithinAbs(18, 1e-6));
}

TEST_CASE("a study file gives the study that the same plan gives in code") {
  const Study read = make_study(parse_study_file(R"json({
    "family": "normal", "formula": "y ~ cond + group + age + size + (1 | id)", "priors": [{"prior": "normal(0, 1)"}],
    "design": {"participants": [6, 8], "items": 4, "participant_column": "id",
               "between": {"group": ["young", "old"]}, "counterbalanced": {"cond": ["a", "b"]},
               "covariates": {"age": "uniform(20, 60)", "size": {"distribution": "normal(0, 2)", "per": "item"}}},
    "truth": {"values": {"Intercept": 0, "condb": 1, "groupold": 0, "age": 0, "size": 0, "sd_id__Intercept": 1, "sigma": 1}},
    "questions": [{"ask": "power", "of": "condb", "side": "above", "level": 0.9},
                  {"ask": "precision", "of": "condb", "width": 2},
                  {"ask": "rope", "of": "condb", "low": -0.1, "high": 0.1},
                  {"ask": "bayes_factor", "of": "condb", "threshold": 6, "looks": [4, 6]},
                  {"ask": "recovery", "of": "sigma"}, {"ask": "ranks", "levels": 2}],
    "replicates": 2, "seed": 9, "sampler": {"chains": 2, "draws": 200}})json"));
  const Study written =
      make_study({.formulas = {"y ~ cond + group + age + size + (1 | id)"},
                  .priors = {prior(coefficients(), normal(0, 1))}},
                 {.items = 4,
                  .between = {{"group", {"young", "old"}}},
                  .counterbalanced = {{"cond", {"a", "b"}}},
                  .covariates = {{"age", uniform(20, 60)}, {"size", normal(0, 2), Covariate::Unit::item}},
                  .participant_column = "id"},
                 {.truth = fixed_truth({{"Intercept", 0},
                                        {"condb", 1},
                                        {"groupold", 0},
                                        {"age", 0},
                                        {"size", 0},
                                        {"sd_id__Intercept", 1},
                                        {"sigma", 1}}),
                  .questions = {ask_power("condb", {.level = 0.9, .side = PowerQuestion::Side::above}),
                                ask_precision("condb", {.width = 2}), ask_rope("condb", {-0.1, 0.1}),
                                ask_bayes_factor("condb", {.threshold = 6, .looks = {4, 6}}),
                                ask_recovery({{"sigma"}}), ask_ranks({.levels = 2})},
                  .sizes = {.participants = {6, 8}},
                  .replicates = 2,
                  .seed = 9,
                  .sampler = {.chains = 2, .draws = 200}});
  CHECK(read.identity == written.identity);
  const StudyResults results = run_study(read);
  CHECK(results == run_study(written));
  CHECK(results.replicates.at(3).find("stopped_at(condb)"));
}

TEST_CASE("a study file can name a staircase, data and a pilot") {
  const Table psi = simulate(parse_study_file(R"json({
    "family": "psychometric", "curve": "weibull", "alternatives": 2, "lapse": 0.01, "formula": "y ~ level",
    "design": {"participants": 1, "trials": 80, "staircase": {"column": "level", "stimuli": {"from": 0, "to": 20, "count": 41}}},
    "truth": {"values": {"alpha_Intercept": 2.3, "beta_Intercept": 2}}})json"))
                        .data;
  CHECK_THAT(median(psi["level"].numbers().last(40)), WithinAbs(std::exp(2.3), 3));

  const ScratchFolder folder;
  write_csv(experiment(6, 6), folder / "trials.csv");
  const Fit pilot = sample(Model<Normal>("y ~ cond", read_csv(folder / "trials.csv")), {.draws = 200});
  save_fit(pilot, folder / "pilot.fit");
  const Simulation again = simulate(read_study_file(folder.write("study.json", R"json({
    "data": "trials.csv", "family": "normal", "formula": "y ~ cond", "truth": {"pilot": "pilot.fit"}})json")));
  CHECK(again.data.rows() == pilot.model().design().rows().size);
  CHECK((pilot["sigma"].values.array() == again.truth["sigma"].values[0]).any());
}

TEST_CASE("a mistake in a study file is named with its place") {
  const auto with = [](const std::string& keys) {
    return parse_study_file(R"({"family": "normal", "formula": "y ~ 1", "truth": "prior",)" + ("\n" + keys) +
                            "}");
  };
  CHECK_THROWS_WITH(with(R"("replicates": 5)"), mentions("design"));
  CHECK_THROWS_WITH(with(R"("desing": {})"), mentions("line 2") && mentions("did you mean \"design\""));
  CHECK_THROWS_WITH(with(R"("design": {"participants": 2.5})"), mentions("whole number"));
  CHECK_THROWS_WITH(with(R"("design": {"participants": 5}, "filter": "y > 0")"), mentions("a study on data"));
  CHECK_THROWS_WITH(with(R"("design": {"participants": 5}, "questions": [{"ask": "powr"}])"),
                    mentions("did you mean \"power\""));
  CHECK_THROWS_WITH(with(R"("design": {"participants": 5}, "questions": [{"ask": "rope", "of": "x"}])"),
                    mentions("\"low\""));
}
