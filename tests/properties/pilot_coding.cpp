// A pilot's effects reach a study as the same means and covariances, whatever the two codings.
#include "lindley/detail/study/pilot_coding.hpp"

#include <cmath>

#include "lindley/data/transform.hpp"
#include "lindley/study/simulator.hpp"
#include "predict/known_draws.hpp"

using namespace lindley;

namespace {

// In logs, a is 1 and b is 3 at x = 0. Participants' SDs are 0.6 in a and sqrt(1.48) in b, and 0.8 for b - a.
ModelDraws pilot_of(const std::string& formula = "log(y) ~ f + x + (1 + f | s)") {
  return known_draws(Model<Normal>(formula, small_study()), {{"Intercept", 1},
                                                             {"fb", 2},
                                                             {"x", 0.5},
                                                             {"sigma", 0.7},
                                                             {"sd_s__Intercept", 0.6},
                                                             {"sd_s__fb", 0.8},
                                                             {"cor_s__Intercept__fb", 0.5}});
}

void check_values(const AnyModel& study, const std::map<std::string, double>& expected,
                  const ModelDraws& pilot = pilot_of()) {
  const Draws recoded = detail::recoded_pilot(pilot.model(), pilot.draws(), study);
  for (const auto& [name, value] : expected) {
    INFO(name);
    CHECK_THAT(recoded[name].values[0], WithinAbs(value, 1e-9));
  }
}

}  // namespace

TEST_CASE("a pilot is converted to the study's levels, contrasts, scalings and base") {
  const Table table = small_study();
  check_values(Model<LogNormal>("y ~ f + x + (1 + f | s)", with_reference(table, "f", "b")),
               {{"Intercept", 3},
                {"fa", -2},
                {"sd_s__Intercept", std::sqrt(1.48)},
                {"sd_s__fa", 0.8},
                {"cor_s__Intercept__fa", -1.1 / std::sqrt(1.48)}});
  check_values(Model<LogNormal>("y ~ f + scale(x) + (1 + f | s)", table, {}, {.contrasts = {{"f", "sum"}}}),
               {{"Intercept", 4.5},
                {"f1", -1},
                {"scale(x)", 0.5 * std::sqrt(7.5)},
                {"sd_s__Intercept", std::sqrt(0.76)},
                {"sd_s__f1", 0.4}});
  check_values(Model<Normal>("log2(y) ~ 0 + f + (0 + f | s)", table),
               {{"fb", 5.5 / std::log(2)}, {"sigma", 0.7 / std::log(2)}, {"sd_s__fa", 0.6 / std::log(2)}});
  const ModelDraws ordinal =
      known_draws(Model<Cumulative>("factor(hit) ~ f", table), {{"b_Intercept[1]", 0.5}, {"fb", 2}});
  check_values(Model<Cumulative>("factor(hit) ~ f", with_reference(table, "f", "b")),
               {{"b_Intercept[1]", -1.5}, {"fa", -2}}, ordinal);
}

TEST_CASE("a pilot's steps, thresholds and responses are converted too") {
  const Table table = derive(small_study(), "dose", "floor((x - 1) / 3)"),
              reversed = with_reference(table, "f", "b");
  // The means are 1, 2.5 and 7.
  check_values(Model<Normal>("y ~ mo(dose)", table),
               {{"Intercept", 1}, {"bsp_modose", 3}, {"simo_modose1[1]", 0.25}},
               known_draws(Model<Normal>("y ~ factor(dose)", table),
                           {{"Intercept", 1}, {"factor(dose)1", 1.5}, {"factor(dose)2", 6}}));
  const Table rated = derive(table, "r", "dose + 1");
  check_values(
      Model<AdjacentCategory>("r ~ cs(f)", with_reference(rated, "f", "b")),
      {{"b_Intercept[1]", -1}, {"b_Intercept[2]", 2.5}, {"bcs_fa[2]", 0.5}},
      known_draws(Model<AdjacentCategory>("r ~ cs(f)", rated),
                  {{"b_Intercept[1]", 1}, {"b_Intercept[2]", 2}, {"bcs_fb[1]", 2}, {"bcs_fb[2]", -0.5}}));

  const AnyFamily both = families(LogNormal{}, Bernoulli{});
  const std::vector<std::string> formulas{"y ~ f + (1 | p | s)", "hit ~ f + (1 | p | s)"};
  const ModelDraws pilot =
      known_draws(AnyModel(both, formulas, table), {{"y_fb", 2},
                                                    {"hit_fb", -1},
                                                    {"sigma_y", 0.7},
                                                    {"sd_s__y_Intercept", 0.6},
                                                    {"sd_s__hit_Intercept", 0.8},
                                                    {"cor_s__y_Intercept__hit_Intercept", 0.5}});
  check_values(
      AnyModel(both, formulas, reversed),
      {{"y_Intercept", 2}, {"hit_fa", 1}, {"sigma_y", 0.7}, {"cor_s__y_Intercept__hit_Intercept", 0.5}},
      pilot);
  check_values(Model<LogNormal>("y ~ f + (1 | s)", reversed),
               {{"fa", -2}, {"sigma", 0.7}, {"sd_s__Intercept", 0.6}}, pilot);

  const ModelDraws nominal = known_draws(Model<Categorical>("f ~ x", table), {});
  CHECK_THROWS_WITH(check_values(Model<Categorical>("f ~ x", reversed), {}, nominal), mentions("same order"));
}

TEST_CASE("a study follows its pilot's smooth, unless it is given another wiggliness") {
  const Table table = small_study();
  const ModelDraws pilot =
      known_draws(Model<Normal>("y ~ s(x, k = 5)", table),
                  {{"Intercept", 1}, {"bs_sx_1", 1}, {"s_sx_1[1]", 2}, {"s_sx_1[3]", -1}, {"sds_sx_1", 1}});
  Truth truth{.values = {{"sigma", 1e-9}}, .pilot = pilot.draws(), .pilot_model = pilot.model()};
  const DesignRows& rows = pilot.design().rows();
  const Vector line = rows.x.rowwise().sum(),
               curve = line + 2 * rows.groups[0].z.col(0) - rows.groups[0].z.col(2);
  CHECK(simulate(pilot.model(), truth).responses.isApprox(curve, 1e-6));
  const std::vector<Index> fewer{0, 1, 2, 4, 6, 7, 8};
  CHECK(simulate(Model<Normal>("y ~ s(x, k = 5)", table.take(fewer)), truth)
            .responses.isApprox(Vector(curve(fewer)), 0.05));
  truth.values["sds_sx_1"] = 0;
  CHECK(simulate(pilot.model(), truth).responses.isApprox(line, 1e-6));
}

TEST_CASE("what a pilot did not measure must be given") {
  const ModelDraws pilot = pilot_of();
  Truth truth{.pilot = pilot.draws(), .pilot_model = pilot.model()};
  const Table more = small_study().with({"f", {"a", "c", "b", "a", "c", "b", "a", "c", "b"}});
  CHECK_THROWS_WITH(simulate(Model<LogNormal>("y ~ f + g", small_study()), truth),
                    mentions("the pilot has no b_gq"));
  CHECK_THROWS_WITH(simulate(Model<LogNormal>("y ~ f", more), truth), mentions("the pilot has no b_fc"));
  CHECK_THROWS_WITH(simulate(Model<Normal>("y ~ f", small_study()), truth),
                    mentions("the study's family and response"));
  truth.values["fc"] = 7;
  CHECK_THAT(simulate(Model<LogNormal>("y ~ f", more), truth).truth["fb"].values[0], WithinAbs(2, 1e-9));
  CHECK_THROWS_WITH(simulate(Model<LogNormal>("y ~ f", more, {}, {.contrasts = {{"f", "sum"}}}),
                             Truth{.pilot = pilot.draws(), .pilot_model = pilot.model()}),
                    mentions("the pilot has no"));
}

TEST_CASE("a study's covariates and response go through the pilot's derivations") {
  const Table table = small_study(), centred = derive(table, "x", "x - 4");
  const std::map<std::string, double> values{{"Intercept", 1}, {"x", 0.5}, {"sigma", 2}};
  const ModelDraws pilot = known_draws(Model<Normal>("y ~ x", centred), values);
  check_values(Model<Normal>("y ~ x", table), {{"Intercept", -1}, {"x", 0.5}}, pilot);
  check_values(Model<Normal>("y ~ x", centred), values, pilot);
  check_values(
      Model<Normal>("y ~ log(x)", table), {{"Intercept", 1}, {"log(x)", 0.5}},
      known_draws(Model<Normal>("y ~ z", derive(table, "z", "log(x)")), {{"Intercept", 1}, {"z", 0.5}}));
  check_values(Model<Normal>("y ~ x", table), {{"Intercept", 13}, {"x", 5}, {"sigma", 20}},
               known_draws(Model<Normal>("u ~ x", derive(table, "u", "(y - 3) / 10")), values));
}

TEST_CASE("a study takes its pilot's direction, and refuses another curve, link or guess rate") {
  const Table table = small_study();
  const auto curve = [&](const std::string& name, const std::map<std::string, double>& constants,
                         const Table& data) {
    return AnyModel(family_from({.name = "psychometric", .curve = name, .constants = constants}), "hit ~ x",
                    data);
  };
  const ModelDraws pilot = known_draws(curve("logistic", {{"falling", 1}, {"lapse", 0}}, table),
                                       {{"alpha_Intercept", 4.5}, {"beta_Intercept", 5}});
  const Truth truth{.pilot = pilot.draws(), .pilot_model = pilot.model()};
  const Vector responses = simulate(curve("logistic", {{"lapse", 0}}, table), truth).responses;
  CHECK(std::vector(responses.begin(), responses.end()) == std::vector<double>{1, 1, 1, 1, 0, 0, 0, 0, 0});
  CHECK_THROWS_WITH(simulate(curve("logistic", {{"falling", 0}}, table), truth),
                    mentions("the study a rising"));
  CHECK_THROWS_WITH(simulate(curve("normal", {}, table), truth), mentions("the study a falling normal"));
  CHECK_THROWS_WITH(simulate(curve("logistic", {{"alternatives", 2}}, table), truth),
                    mentions("guess rate of 0.5"));
  CHECK_THROWS_WITH(simulate(curve("logistic", {}, derive(table, "x", "x / 10")), truth),
                    mentions("over x/10"));

  const ModelDraws probit = known_draws(AnyModel(family_from({"bernoulli", "probit"}), "hit ~ x", table), {});
  CHECK_THROWS_WITH(
      check_values(AnyModel(family_from({"bernoulli", "cloglog"}), "hit ~ x", table), {}, probit),
      mentions("the pilot has the probit link"));
}
