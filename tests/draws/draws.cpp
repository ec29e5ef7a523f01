#include "lindley/draws/draws.hpp"

#include "lindley/draws/summary.hpp"
#include "support/catch.hpp"
#include "support/quantities.hpp"

using namespace lindley;

namespace {

Draws example_draws() {
  const std::vector quantities{renamed(normal_chains(1), "b_condB"), renamed(normal_chains(2), "sigma"),
                               renamed(normal_chains(3), "b_sigma")};
  return Draws(quantities).with_warnings({"3 divergences"});
}

struct Holder {
  Draws held = example_draws();
  [[nodiscard]] const Draws& draws() const { return held; }
};

}  // namespace

TEST_CASE("variables are found by name, with or without the coefficient's prefix") {
  const Draws draws = example_draws();
  CHECK(draws["condB"].name == "b_condB");
  CHECK(draws.position("sigma") == 1);
  CHECK_FALSE(draws.find("cond"));
  CHECK_THROWS_WITH(draws["condb"], mentions("did you mean \"condB\""));
  CHECK_THROWS_WITH(draws["b_condb"], mentions("did you mean \"b_condB\""));
  CHECK(Draws().size() == 0);
}

TEST_CASE("malformed draws are refused") {
  CHECK_THROWS_WITH(Draws({"a"}, Matrix(4, 2), 1), mentions("2 columns but 1 name"));
  CHECK_THROWS_WITH(Draws({"a"}, Matrix(5, 1), 2), mentions("equal length"));
  CHECK_THROWS_WITH(Draws({"a", "a"}, Matrix(4, 2), 1), mentions("two variables"));
}

TEST_CASE("arithmetic carries names, chains and warnings") {
  const Draws draws = example_draws();
  const Quantity a = draws["condB"], b = draws["sigma"];
  const Quantity result = 2 / (exp(a) - b) * -a + 1;
  CHECK(result.name == "((2 / (exp(b_condB) - sigma)) * -b_condB) + 1");
  CHECK_THAT(result.values[5],
             WithinRel(2 / (std::exp(a.values[5]) - b.values[5]) * -a.values[5] + 1, 1e-12));
  CHECK_THAT(log(exp(a)).values[5], WithinAbs(a.values[5], 1e-14));
  CHECK(result.chains == 4);
  CHECK(result.warnings == draws.warnings());
  CHECK_THROWS_WITH(a + counting("other", 1, 10), mentions("same fit"));
}

TEST_CASE("a summary has brms's columns, follows its options and repeats warnings") {
  const Holder fit;
  const std::string text = to_text(tabulate(summarise(fit)));
  CHECK_THAT(text, mentions("Estimate  Est.Error  l-95% CI  u-95% CI   Rhat  Bulk_ESS  Tail_ESS"));
  CHECK_THAT(text, mentions("Warning: 3 divergences"));

  const auto chosen = summarise(fit, {.variables = {"condB"}, .level = 0.89, .robust = true, .hdi = true});
  const Sheet sheet = tabulate(chosen);
  REQUIRE(sheet.rows.size() == 1);
  CHECK(sheet.columns[3].heading == "l-89% HDI");
  CHECK(std::get<double>(sheet.rows[0][1]) == median(fit.held["condB"]));
  CHECK(std::get<double>(sheet.rows[0][3]) == hdi(fit.held["condB"], 0.89).lower);
  CHECK(chosen["condB"].ess_bulk == summarise(fit, {.threads = 3})["b_condB"].ess_bulk);
}
