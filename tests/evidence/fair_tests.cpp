// Bayes factors that would silently be about something other than what was asked.
#include "evidence/known.hpp"
#include "lindley/evidence/nested.hpp"
#include "lindley/evidence/order_constraint.hpp"
#include "lindley/evidence/sensitivity.hpp"

using namespace lindley;

namespace {

const SamplerOptions brief{.draws = 200};

// Each of 6 participants has an effect of 1 for f, beside a large intercept. Slopes are those of their labs.
Table labs() {
  Rng rng(4);
  std::vector<double> s, lab, x, y, sloped;
  std::vector<std::string> f;
  for (int row = 0; row < 120; ++row) {
    const int participant = row / 20, site = participant / 2;
    s.push_back(participant);
    lab.push_back(site);
    f.emplace_back(row % 2 == 0 ? "a" : "b");
    x.push_back(rng.normal());
    y.push_back(2 * (participant - 2.5) + row % 2 + 0.2 * rng.normal());
    sloped.push_back((3 * site - 1) * x.back() + 0.2 * rng.normal());
  }
  return {{"s", s}, {"lab", lab}, {"f", f}, {"x", x}, {"y", y}, {"sloped", sloped}};
}

AnyModel lab_model(const std::string& formula) {
  return small_model("normal", formula, labs(),
                     {prior(coefficients(), normal(0, 2)), prior(sd(), normal(0, 3))});
}

}  // namespace

TEST_CASE("a term whose columns are the intercept is not dropped") {
  const AnyModel varying = lab_model("y ~ f + (0 + f | s)");
  CHECK_THROWS_WITH(drop_term(varying, "f"), mentions("(1 + f | s)") && mentions("Savage-Dickey"));
  CHECK_THROWS_WITH(drop_term(varying, "f", {.only_variation = true}), mentions("the intercept of s"));
  CHECK_THROWS_WITH(drop_term(lab_model("y ~ 0 + f + (1 | s)"), "f"), mentions("as in 1 + f"));
  CHECK(drop_term(lab_model("y ~ 0 + f + x + (1 | s)"), "x").design().coefficients().size() == 2);
  CHECK(drop_term(lab_model("y ~ f + (1 | s) + (0 + f | s)"), "f").design().formulas()[0] == "y ~ (1 | s)");
}

TEST_CASE("shared default priors that differ between models are refused") {
  Table table = experiment(10, 8);
  std::vector<double> age;
  for (const double x : table["x"].numbers()) age.push_back(21 + x);
  table = table.with({"age", age});
  const Prior tested = prior(coefficient("age:condb"), normal(0, 0.1));
  const auto compare = [](const AnyModel& a, const AnyModel& b) {
    detail::require_comparable_evidence(std::vector<detail::NamedModel>{{"a", a}, {"b", b}});
  };
  const AnyModel full = small_model("normal", "y ~ age * cond", table, {tested});
  CHECK_THROWS_WITH(compare(full, small_model("normal", "y ~ age + cond", table, {})),
                    mentions("default prior of b_condb") && mentions("drop_term") &&
                        mentions(R"(.coef = "condb")") && mentions(R"(.coef = "age")"));
  CHECK_NOTHROW(compare(full, drop_term(full, "age:cond")));
  // A covariate that is unrelated to the rest hardly moves their defaults.
  CHECK_NOTHROW(compare(small_model("normal", "y ~ cond + x", table, {prior(coefficient("x"), normal(0, 1))}),
                        small_model("normal", "y ~ cond", table, {})));
}

TEST_CASE("a claim about every participant follows the coding and the nesting") {
  const Fit cells = sample(lab_model("y ~ f + (0 + f | s)"), brief);
  CHECK(order_constraint(cells, "fb > 0", {.for_every = "s"}).posterior_probability > 0.99);
  const Fit nested = sample(lab_model("sloped ~ x + (0 + x | lab) + (0 + x | s)"), brief);
  CHECK(order_constraint(nested, "x > 0", {.for_every = "s"}).posterior_probability == 0);
  CHECK(order_constraint(nested, "x > -1.5", {.for_every = "s"}).posterior_probability > 0.99);
}

TEST_CASE("a scenario keeps a stated bound unless it has its own") {
  const AnyModel model = one_mean(0.2, prior(coefficients(), normal(0, 1), {.lb = 0}));
  const auto bound = [&](const PriorOptions& options) {
    const PriorScenario scenario{.priors = {prior(coefficients(), normal(0, 2), options)}};
    return with_scenario(model, scenario).priors().coefficients[0].stated().lb;
  };
  CHECK(bound({}) == 0.0);
  CHECK(bound({.lb = -1}) == -1.0);
  const Sensitivity result =
      prior_sensitivity(model, {{.priors = {prior(coefficients(), normal(0, 2))}}}, {.sampler = brief});
  CHECK_THAT(result.rows[0].name, mentions("from 0"));
}

TEST_CASE("a scenario must vary the priors of what it follows") {
  const AnyModel model =
      small_model("normal", "y ~ x + f", labs(),
                  {prior(coefficient("x"), normal(0, 1)), prior(coefficients(), normal(0, 1))});
  const std::vector<PriorScenario> wider{{.priors = {prior(coefficients(), normal(0, 10))}}};
  const auto check = [&](const SensitivityOptions& options) {
    detail::check_sensitivity(model, wider, options);
  };
  CHECK_THROWS_WITH(check({}), mentions("b_x") && mentions("look robust"));
  CHECK_THROWS_WITH(check({.estimates = {"fb"}, .tests = {"x"}}), mentions("look robust"));
  CHECK_THROWS_WITH(check({.estimates = {"fb"}, .drop = {"x"}}), mentions("look robust"));
  CHECK_NOTHROW(check({.estimates = {"fb"}, .tests = {"fb"}}));
}
