#include <array>

#include "evidence/known.hpp"
#include "lindley/data/transform.hpp"
#include "lindley/detail/design/design_terms.hpp"
#include "lindley/evidence/bayes_factor.hpp"
#include "lindley/evidence/loo.hpp"
#include "lindley/evidence/nested.hpp"
#include "lindley/evidence/r_squared.hpp"
#include "lindley/evidence/sensitivity.hpp"

using namespace lindley;

namespace {

using Texts = std::vector<std::string>;

AnyModel model_of(const std::string& family, Formulas formulas) {
  Table table = derive(experiment(6, 10), "se", "0.3 + 0.1 * lab");
  table = derive(table, "m", "x + sin(7 * subj + item) / 2");
  return {family_from({family}), std::move(formulas), table};
}

void compare(const AnyModel& a, const AnyModel& b) {
  detail::require_same_observations(std::array<detail::NamedModel, 2>{{{"a", a}, {"b", b}}});
}

std::string without(const std::string& formula, const std::string& term, const DropOptions& options = {}) {
  return drop_term(Texts{formula}, term, options).front();
}

}  // namespace

TEST_CASE("models are comparable if they explain the same data, however they explain it") {
  const AnyModel plain = model_of("lognormal", "rt ~ x");
  CHECK_NOTHROW(compare(plain, model_of("lognormal", "rt | trunc(lb = 0.2) ~ x")));
  CHECK_NOTHROW(compare(plain, model_of("normal", "rt | se(se) ~ s(m)")));
  CHECK_NOTHROW(compare(plain, model_of("mixture(lognormal, lognormal)", "rt ~ 1")));
  CHECK_NOTHROW(
      compare(model_of("categorical", "rating ~ x"), model_of("cumulative", "rating | thres(gr = lab) ~ x")));
  CHECK_NOTHROW(compare(model_of("categorical", "hit ~ x"), model_of("bernoulli", "hit ~ x")));
  CHECK_NOTHROW(compare(model_of("normal", "mvbind(y, m) ~ x"), model_of("normal", {"m ~ y", "y ~ x"})));
  CHECK_NOTHROW(compare(model_of("wiener", "rt | dec(hit) ~ x"), model_of("lba", "rt | dec(hit) ~ x")));

  CHECK_THROWS_WITH(compare(plain, model_of("lognormal", "rt | weights(se) ~ x")),
                    mentions("different weights"));
  CHECK_THROWS_WITH(compare(plain, model_of("lognormal", "rt | cens(hit) ~ x")),
                    mentions("different censoring"));
  CHECK_THROWS_WITH(compare(plain, model_of("wiener", "rt | dec(hit) ~ x")),
                    mentions("explains the decisions"));
  CHECK_THROWS_WITH(
      compare(model_of("wiener", "rt | dec(x > 0) ~ 1"), model_of("wiener", "rt | dec(hit) ~ 1")),
      mentions("different decisions"));
  CHECK_THROWS_WITH(compare(plain, model_of("lognormal", "rt ~ me(x, se)")), mentions("different data"));
  CHECK_THROWS_WITH(compare(plain, model_of("normal", "mvbind(rt, y) ~ x")), mentions("different data"));
  CHECK_THROWS_WITH(compare(plain, model_of("hurdle_lognormal", "rt ~ x")), mentions("point masses"));
}

TEST_CASE("a model that is no distribution gives no evidence") {
  CHECK_THROWS_WITH(detail::require_proper_priors(model_of("cumulative", "rating ~ cs(x)"), "it"),
                    mentions("acat"));
  CHECK_THROWS_WITH(detail::require_proper_priors(model_of("normal", {"y ~ m", "m ~ y"}), "it"),
                    mentions("circle"));
}

TEST_CASE("smooths, cs() and ar() can be dropped") {
  const std::string smooth = R"(y ~ s(x, k = 5) + s(m) + s(x, g, bs = "fs"))";
  CHECK(without(smooth, "s(x)") == "y ~ s(m)");
  CHECK(without(smooth, "s(x)", {.only_variation = true}) == "y ~ s(x, k = 5) + s(m)");
  CHECK(without(smooth, "s(x)", {.keep_variation = true}) == without(smooth, "s(x, k = 5)"));
  CHECK(without("y ~ x + ar(t, g)", "ar()") == "y ~ x");
  CHECK(without("y ~ x + cs(x + m) + (cs(x) | g)", "cs(x)") == "y ~ x + cs(m) + (cs(1) | g)");
  CHECK(without("y ~ x + (1 | g) + (cs(1) | g)", "cs(1)") == "y ~ x + (1 | g)");
  CHECK(without("y ~ x + cs(m) + (x | gr(g, id = p))", "x") == "y ~ cs(m) + (1 | gr(g, id = p))");
  CHECK_THROWS_WITH(without("y ~ x + s(m)", "s(x)"), mentions("no term \"s(x)\""));
}

TEST_CASE("a term leaves one response or all, and residuals stay as they were") {
  const AnyModel both = model_of("normal", {"mvbind(y, m) ~ x + (x | p | subj)", "sigma ~ x"});
  CHECK(drop_term(both, "x", {.resp = "m"}).design().formulas() ==
        Texts{"y ~ x + (x | p | subj)", "sigma ~ x", "m ~ (1 | p | subj)", "sigma ~ x"});
  const AnyModel steady = drop_term(both, "x", {.parameter = "sigma"});
  CHECK(steady.design().coefficients().size() == 6);
  CHECK(steady.has_rescor());
  CHECK_THROWS_WITH(drop_term(both, "x", {.resp = "z"}), mentions("no response"));

  const AnyModel mediation = model_of("normal", {"y ~ m + x", "m ~ x"});
  CHECK_FALSE(drop_term(mediation, "m").has_rescor());
  const AnyModel no_path = drop_term(mediation, "x", {.resp = "m"});
  CHECK(detail::words_for_null(mediation.design(), no_path.design()) ==
        "the model without the effect of m_x");
  CHECK_NOTHROW(compare(mediation, no_path));

  const AnyModel choices = model_of("categorical", "rating ~ x");
  CHECK(drop_term(choices, "x").design().coefficients().size() == 3);
  CHECK(drop_term(choices, "x", {.parameter = "mu3"}).design().coefficients().size() == 5);
}

TEST_CASE("R-squared is of one response, counts rows by their weights, and needs residuals") {
  const SamplerOptions brief{.chains = 2, .draws = 500};
  const Fit fit = sample(model_of("normal", {"y | weights(lab) ~ x", "m ~ x"}), brief);
  const Table& table = fit.model().design().data();
  double total = 0, explained = 0, residual = 0, mean_x = 0, mean_y = 0;
  const std::span<const double> w = table["lab"].numbers(), x = table["x"].numbers(),
                                y = table["y"].numbers();
  for (std::size_t i = 0; i < w.size(); ++i) {
    total += w[i];
    mean_x += w[i] * x[i];
    mean_y += w[i] * y[i];
  }
  const double slope = fit["b_y_x"].values[0];
  for (std::size_t i = 0; i < w.size(); ++i) {
    const double fitted = slope * (x[i] - mean_x / total);
    explained += w[i] * fitted * fitted;
    residual += w[i] * std::pow(y[i] - mean_y / total - fitted, 2);
  }
  CHECK_THAT(bayes_r2(fit, {.resp = "y"}).values[0], WithinAbs(explained / (explained + residual), 1e-10));
  CHECK_THROWS_WITH(bayes_r2(fit), mentions("resp"));
  CHECK_THROWS_WITH(bayes_r2(prior_draws(model_of("categorical", "rating ~ x"))),
                    mentions("without an order"));
  CHECK_THROWS_WITH(bayes_r2(prior_draws(model_of("lognormal", "rt | cens(hit) ~ x"))), mentions("censored"));
}

TEST_CASE("a sensitivity analysis shows no steps of a monotonic effect") {
  const Sensitivity result =
      prior_sensitivity(model_of("normal", "y ~ mo(rating)"), {{}}, {.sampler = {.chains = 2}});
  CHECK(result.rows.at(0).estimates.rows.size() == 2);
}
