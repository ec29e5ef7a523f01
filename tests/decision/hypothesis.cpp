#include "lindley/decision/hypothesis.hpp"

#include "lindley/core/special.hpp"
#include "lindley/decision/derive.hpp"
#include "support/catch.hpp"
#include "support/quantities.hpp"

using namespace lindley;

namespace {

// Independent standard normals.
Draws draws_named(const std::vector<std::string>& names) {
  std::vector<Quantity> quantities;
  quantities.reserve(names.size());
  for (const auto& name : names) quantities.push_back(renamed(normal_chains(quantities.size() + 1), name));
  return Draws(quantities);
}

}  // namespace

TEST_CASE("a hypothesis gives posterior odds, and doesn't call them a Bayes factor") {
  const Draws draws = Draws(std::vector{counting("b", -9, 90)}).with_warnings({"3 divergences"});
  const Hypothesis result = hypothesis(draws, "b > 0", {.level = 0.9});
  CHECK(result.estimate == 40.5);
  CHECK(result.probability == 0.9);
  CHECK(result.posterior_odds == 9);
  CHECK(result.probability_of_direction == 0.9);
  CHECK_THAT(result.interval.lower, WithinAbs(-4.05, 1e-12));
  CHECK(hypothesis(draws, "b >= 0").probability == 0.91);
  CHECK(hypothesis(draws, "b < 10").estimate == 30.5);
  CHECK(hypothesis(draws, "b > 0", {.hdi = true}).interval.width() == 95);
  CHECK_THAT(to_text(tabulate(result)), mentions("l-90% CI") && mentions("Posterior odds") &&
                                            mentions("3 divergences") && !mentions("Bayes"));
  CHECK_THAT(to_text(tabulate(hypothesis(draws, "b > -10"))), mentions("not impossible"));
}

TEST_CASE("the names of draws parse, with or without the coefficient's prefix") {
  const Draws draws = draws_named(
      {"b_x2", "b_x", "b_x:gB", "sd_s__Intercept", "sigma", "r_s[7,x]", "b_typesubj-ext", "b_größer"});
  const std::vector<std::pair<std::string, double>> claims{
      {"x + x:gB > 1e-3", normal_cdf(-1e-3 / std::sqrt(2))},
      {"b_x >= -.5", normal_cdf(0.5)},
      {"sd_s__Intercept > sigma", 0.5},
      {"r_s[7,x] < 0", 0.5},
      {"`typesubj-ext` < 1", normal_cdf(1)},
      {"exp(größer) > 1", 0.5},
      {"x2 > x > 0", 0.125},
      {"x2 > x > sigma", 1.0 / 6},
      {"x > 0 & x2 > 0", 0.25},
      {"x > 0 | !(x2 > 0)", 0.75},
      {"-1 < x < 1", 1 - 2 * normal_cdf(-1)}};
  for (const auto& [claim, probability] : claims) {
    INFO(claim);
    const Hypothesis result = hypothesis(draws, claim);
    CHECK_THAT(result.probability, WithinAbs(probability, 4 * result.mcse));
    CHECK_THAT(result.mcse, WithinRel(std::sqrt(probability * (1 - probability) / 4000), 0.15));
  }
  CHECK(derive(draws, "x + x:gB - x2").values == (draws["b_x"] + draws["b_x:gB"] - draws["b_x2"]).values);
  CHECK(derive(draws, "2").values == Vector::Constant(4000, 2));
  CHECK(derive(draws, "x / 2").chains == 4);
  CHECK(derive(draws, "typesubj-ext").name == "b_typesubj-ext");
  CHECK_THROWS_WITH(derive(draws, "c(1, 2)"), mentions("one number for each draw"));
}

TEST_CASE("an equality has an estimate but no probability, and a chain the reverse") {
  const Draws draws = draws_named({"b_a", "b_c"});
  const HypothesisTable table = hypotheses(draws, {"a = c", "a > c > 0"});
  CHECK(table.rows[0].estimate == mean(draws["a"] - draws["c"]));
  CHECK(std::isnan(table.rows[0].probability));
  CHECK_FALSE(table.rows[1].difference);
  CHECK_THAT(to_text(tabulate(table)), mentions("use a ROPE") && !mentions("NaN"));
}

TEST_CASE("faulty hypotheses are explained") {
  const Draws draws = draws_named({"b_condB", "sigma"});
  CHECK_THROWS_WITH(hypothesis(draws, "condb > 0"), mentions("did you mean \"condB\""));
  CHECK_THROWS_WITH(hypothesis(draws, "condB - sigma"), mentions("makes no claim"));
  CHECK_THROWS_WITH(hypothesis(draws, "condB > 0 & sigma"), mentions("makes no claim"));
  CHECK_THROWS_WITH(hypothesis(draws, "condB = 0 & sigma > 1"), mentions("test it alone"));
  CHECK_THROWS_WITH(hypothesis(draws, "1 > 0"), mentions("names no variable"));
  CHECK_THROWS_WITH(hypothesis(draws, "log(condB) > 0"), mentions("of 4000 draws"));
  CHECK_THROWS_WITH(hypothesis(draws, "log(condB) > sigma > 0"), mentions("of 4000 draws"));
  CHECK_THROWS_WITH(hypothesis(draws, "condB > 0", {.level = 95}), mentions("such as 0.95"));
}
