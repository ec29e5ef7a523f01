#include "lindley/prior/priors.hpp"

#include <cmath>
#include <numbers>

#include "formula/examples.hpp"
#include "lindley/core/error.hpp"
#include "lindley/prior/prior_conversion.hpp"
#include "lindley/prior/prior_table.hpp"
#include "lindley/prior/published_priors.hpp"

using Role = ly::FamilyParameter::Role;

namespace {

// Priors need only a family's list of parameters.
class ParametersOnly : public ly::Likelihood {
 public:
  explicit ParametersOnly(std::vector<ly::FamilyParameter> parameters)
      : Likelihood({}, std::move(parameters), 0, 0) {}
  ly::Lanes write_cell(const ly::RowLanes&, ly::Lanes*) const override { return 0; }
  void cdf(const ly::RowBlock&, double*) const override {}
  void differentiate(const ly::CellBlock&) const override {}
  void log_density(const ly::RowBlock&, double*) const override {}
  void mean(const ly::RowBlock&, double*) const override {}
  void median(const ly::RowBlock&, double*) const override {}
  void simulate(const ly::RowBlock&, ly::Rng&, double*) const override {}
};

ParametersOnly normal_parameters(double unit = 1) {
  return ParametersOnly({{.name = "mu", .role = Role::predictor, .centre = 4 * unit, .spread = 2 * unit},
                         {.name = "sigma", .link = ly::Link::log, .default_prior = "exponential(1)"}});
}

ly::Priors resolved(const Names& formulas, const std::vector<ly::Prior>& stated = {}) {
  return resolve_priors(design_of(formulas), normal_parameters(), stated);
}

}  // namespace

TEST_CASE("Distributions are read from text and print back exactly") {
  const ly::Distribution read = ly::parse_distribution("normal(-1/3, sqrt(0.005))");
  CHECK(read == ly::normal(-1.0 / 3, std::sqrt(0.005)));
  for (const auto& each : {read, ly::flat(), ly::dirichlet({1, 2, 3}), ly::constant(-1e-300)}) {
    CHECK(ly::parse_distribution(to_text(each)) == each);
  }
  CHECK_THROWS_WITH(ly::parse_distribution("normal(0, s)"), mentions("normal(0, s)"));
  CHECK_THROWS_WITH(ly::parse_distribution("normal(sd = 1, mean = 2)"), mentions("in order"));
}

TEST_CASE("Truncated priors keep their constants") {
  const ly::ScalarPrior cut(ly::prior(ly::coefficients(), ly::normal(0, 1), {.lb = 1}));
  CHECK_THAT(cut.at(2).log_density, WithinAbs(-1.077917, 1e-6));
  CHECK(cut.at(0.5).log_density == -ly::infinity);
  CHECK_FALSE(cut.unbounded_normal());
  const ly::ScalarPrior half(ly::prior(ly::sd(), "student_t(3, 0, 2.5)"), 0);
  CHECK_THAT(half.at(1).log_density, WithinAbs(-1.327952, 1e-6));
  const ly::ScalarPrior box(ly::prior(ly::coefficients(), ly::flat(), {.lb = 1, .ub = 5}));
  CHECK_THAT(box.at(2).log_density, WithinAbs(-std::log(4), 1e-14));
}

TEST_CASE("A prior's density, CDF, quantiles and draws agree, far in a tail and on a variance too") {
  ly::Rng rng(3);
  for (const ly::ScalarPrior& prior :
       {ly::ScalarPrior(ly::prior(ly::coefficients(), "normal(0, 1)", {.lb = 50})),
        ly::ScalarPrior(ly::prior(ly::coefficients(), "normal(0, 1)", {.lb = -60.02, .ub = -60})),
        ly::ScalarPrior(ly::prior(ly::coefficients(), "student_t(4, 1, 2)", {.lb = 0, .ub = 2})),
        ly::ScalarPrior(ly::prior(ly::sd(), "exponential(1)", {.lb = 900}), 0),
        ly::ScalarPrior(ly::prior(ly::sd(), "normal(1, 2)", {.on_variance = true}), 0),
        ly::ScalarPrior(ly::prior(ly::sd(), "inv_gamma(3, 0.7)", {.ub = 0.25, .on_variance = true}), 0)}) {
    CAPTURE(prior.text(), prior.lower());
    const double from = prior.quantile(0.1);
    const double to = prior.quantile(0.7);
    const double step = (to - from) / 5000;
    double mass = 0, share = 0;
    for (int i = 0; i < 5000; ++i) {
      mass += step * std::exp(prior.at(from + (i + 0.5) * step).log_density);
      share += prior.draw(rng) < to ? 1.0 / 5000 : 0;
    }
    CHECK_THAT(mass, WithinAbs(0.6, 1e-7));
    CHECK_THAT(share, WithinAbs(0.7, 4 * std::sqrt(0.21 / 5000)));
    const double slope = (prior.at(to + step).log_density - prior.at(to - step).log_density) / (2 * step);
    CHECK_THAT(prior.at(to).derivative, WithinAbs(slope, 1e-5));
  }
  CHECK(ly::ScalarPrior(ly::prior(ly::sd(), "gamma(2, 1)", {.ub = 0.25, .on_variance = true}), 0).upper() ==
        0.5);
}

TEST_CASE("The most specific prior wins, and bounds bind what they select") {
  const ly::Priors priors =
      resolved({"y ~ x + g + (x | s) + (1 | f)", "sigma ~ 1"},
               {ly::prior(ly::coefficient("x"), ly::normal(0, 2), {.lb = 0}), ly::set_prior("normal(0, 1)"),
                ly::prior(ly::sd(), ly::exponential(1), {.ub = 9}),
                ly::prior(ly::sd("s", "x"), ly::exponential(3)), ly::prior(ly::sd("s"), ly::exponential(2)),
                ly::prior(ly::cor(), ly::lkj(2)), ly::prior(ly::intercept().of("sigma"), ly::constant(0.5))});
  CHECK(priors.coefficients[0].is_default());
  CHECK(priors.coefficients[1].lower() == 0);
  CHECK(priors.coefficients[2].unbounded_normal().value().sd == 1);
  CHECK(priors.coefficients[3].constant() == 0.5);
  CHECK(priors.groups[0].sds[0].distribution() == ly::exponential(2));
  CHECK(priors.groups[0].sds[1].distribution() == ly::exponential(3));
  CHECK(priors.groups[0].sds[1].upper() == 9);
  CHECK(priors.groups[1].sds[0].distribution() == ly::exponential(1));
  CHECK(priors.groups[0].lkj[0] == 2);
  CHECK(priors.scalars.empty());
}

TEST_CASE("No prior is accepted and ignored") {
  const auto refusal = [](const Names& formulas, const std::vector<ly::Prior>& stated) -> std::string {
    try {
      resolved(formulas, stated);
    } catch (const ly::Error& error) {
      return error.what();
    }
    return "accepted";
  };
  const auto on = [](ly::PriorTarget target) { return ly::prior(std::move(target), ly::normal(0, 1)); };
  const Names linear{"y ~ g + (x | s)"}, curve{"y ~ a * x", "a ~ 1"};
  CHECK_THAT(refusal(linear, {on(ly::coefficient("gV"))}), mentions("did you mean \"gv\""));
  CHECK_THAT(refusal(linear, {on(ly::sd("S"))}), mentions("did you mean \"s\""));
  CHECK_THAT(refusal(linear, {on(ly::family_parameter("sigam"))}), mentions("did you mean \"sigma\""));
  CHECK_THAT(refusal(linear, {on(ly::coefficient("Intercept"))}), mentions("class Intercept"));
  CHECK_THAT(refusal(linear, {on(ly::sd()), on(ly::sd())}), mentions("two priors"));
  CHECK_THAT(refusal(linear, {on(ly::cor())}), mentions("lkj"));
  CHECK_THAT(refusal(linear, {ly::prior(ly::cor(), "lkj(2)", {.lb = 0})}), mentions("no bounds"));
  CHECK_THAT(refusal(linear, {ly::prior(ly::intercept(), "gamma(1, 1)", {.on_variance = true})}),
             mentions("only"));
  CHECK_THAT(refusal(linear, {ly::prior(ly::sd(), "uniform(-2, -1)")}), mentions("no probability"));
  CHECK_THAT(refusal(linear, {ly::prior(ly::sigma(), "constant(0)")}), mentions("strictly"));
  CHECK_THAT(refusal({"y ~ 0 + Intercept"}, {on(ly::intercept())}), mentions("class b, coef \"Intercept\""));
  CHECK_THAT(refusal({"y ~ 1", "sigma ~ g"}, {on(ly::sigma())}), mentions("has a formula"));
  CHECK_THAT(refusal(curve, {on(ly::coefficients())}), mentions("nlpar or dpar: a"));
  CHECK_THAT(refusal(curve, {}), mentions("nonlinear parameter \"a\" has no prior"));
}

TEST_CASE("An intercept's prior applies at the predictors' means") {
  const ly::Design design =
      design_of({"y ~ x"}, ly::Table({numbers("y", {1, 2, 3}), numbers("x", {10, 20, 30})}));
  const std::vector stated{ly::prior(ly::intercept(), ly::constant(5)), ly::set_prior("constant(2)")};
  const ly::Priors priors = resolve_priors(design, normal_parameters(), stated);
  REQUIRE(priors.centrings.size() == 1);
  CHECK(listed(priors.centrings[0].means) == std::vector<double>{0, 20});
  CHECK_THAT(tabulate(prior_table(design, normal_parameters(), priors)).notes.at(0),
             mentions("at the means"));
  CHECK(resolved({"y ~ 0 + Intercept + x"}).centrings.empty());
}

TEST_CASE("Default priors follow the units of the response and of covariates") {
  const ly::Priors plain = resolved({"y ~ x + (x | s)"});
  const ly::Priors scaled =
      resolve_priors(design_of({"y ~ I(x * 50) + (I(x * 50) | s)"}), normal_parameters(1000), {});
  for (const std::size_t i : {0, 1}) {
    const double ratio = i == 0 ? 1000 : 20;
    CHECK_THAT(scaled.coefficients[i].quantile(0.9),
               WithinRel(ratio * plain.coefficients[i].quantile(0.9), 1e-12));
    CHECK_THAT(scaled.groups[0].sds[i].quantile(0.9),
               WithinRel(ratio * plain.groups[0].sds[i].quantile(0.9), 1e-12));
  }
}

TEST_CASE("Default priors do not widen with the number of levels") {
  const auto width = [](const std::string& formula, int levels) {
    Names ids;
    for (int row = 0; row < 3 * levels; ++row) ids.push_back(std::to_string(row % levels));
    const ly::Table table({numbers("y", std::vector<double>(ids.size())), labels("id", ids)});
    return resolve_priors(design_of({formula}, table), normal_parameters(), {})
        .coefficients.back()
        .distribution()
        .parameters()[1];
  };
  for (const int levels : {2, 7, 100}) {
    CHECK_THAT(width("y ~ 0 + id", levels), WithinRel(width("y ~ 1", levels), 1e-6));
    CHECK_THAT(width("y ~ id", levels), WithinRel(2 * width("y ~ 1", levels), 1e-6));
  }
}

TEST_CASE("Default priors stay weak with uncentred covariates") {
  // A response that moves by one spread over the years, in one group only: 4 + 2 (year - 2006.5) / 3.5 for v.
  const ly::Table table = example_table().with(
      numbers("year", {2001, 2002, 2004, 2003, 2007, 2005, 2008, 2006, 2009, 2012, 2010, 2011}));
  const double slope = 2 / 3.5, shift = -2006.5 * slope;
  const std::vector<std::pair<std::string, std::vector<double>>> truths{
      {"y ~ 0 + Intercept + year", {4 + shift, slope}},
      {"y ~ 0 + g + year", {4 + shift, 4 + shift, slope}},
      {"y ~ g * year", {4, shift, 0, slope}},
      {"y ~ 0 + year", {4 / 2006.5}}};
  for (const auto& [formula, values] : truths) {
    const ly::Priors priors = resolve_priors(design_of({formula}, table), normal_parameters(), {});
    for (std::size_t i = 0; i < values.size(); ++i) {
      const auto [mean, sd] = priors.coefficients[i].unbounded_normal().value();
      CHECK(std::abs(values[i] - mean) < 0.5 * sd);
    }
  }
}

TEST_CASE("Cutpoints take a Dirichlet or one shared distribution") {
  const ly::Design design({"factor(f) ~ g"}, example_table(),
                          family_outline(ly::AnyFamily::Response::category));
  const ParametersOnly ordinal({{.name = "mu", .role = Role::predictor},
                                {.name = "Intercept[1]", .role = Role::cutpoint},
                                {.name = "Intercept[2]", .role = Role::cutpoint}});
  CHECK(resolve_priors(design, ordinal, {}).series.at(0).numbers == std::vector<double>{1, 1, 1});
  const ly::Priors shared =
      resolve_priors(design, ordinal, std::vector{ly::prior(ly::intercept(), "normal(0, 3)")});
  CHECK(shared.series.at(0).numbers.empty());
  CHECK(shared.scalars.at(1).prior.distribution() == ly::normal(0, 3));
  CHECK(explicit_priors(resolve_priors(design, ordinal, explicit_priors(shared))) == explicit_priors(shared));
  CHECK_THROWS_WITH(
      resolve_priors(design, ordinal, std::vector{ly::prior(ly::cutpoints(), "dirichlet(1, 1)")}),
      mentions("3 categories"));
}

TEST_CASE("Explicit priors resolve to themselves, whatever the defaults") {
  const ly::Design design = design_of({"y ~ x + (x | s) + (0 + g | s)"});
  const std::vector stated{ly::set_prior("lkj(3)", {.class_name = "cor", .coef = "gv"}),
                           ly::prior(ly::sigma(), "inv_gamma(3, 1)", {.on_variance = true})};
  const std::vector<ly::Prior> saved = explicit_priors(resolve_priors(design, normal_parameters(), stated));
  const ly::Priors loaded = resolve_priors(design, normal_parameters(7), saved);
  CHECK(explicit_priors(loaded) == saved);
  CHECK(loaded.groups[0].lkj == std::vector<double>{1, 3});
  CHECK(loaded.coefficients[1].is_default());
  CHECK(matching_priors(design_of({"y ~ 1 + (1 | s)"}), normal_parameters(), saved).size() == 3);
}

TEST_CASE("A flat prior is named where a proper one is needed") {
  const ly::Design design = design_of({"y ~ x"});
  const ly::Priors priors = resolve_priors(design, normal_parameters(), std::vector{ly::set_prior("")});
  CHECK_THROWS_WITH(require_proper(prior_table(design, normal_parameters(), priors), "a Bayes factor"),
                    mentions("b_x is flat"));
}

TEST_CASE("Published priors fit a psychometric model and carry their credit") {
  const Names formulas{"y ~ alpha + beta * x + lambda", "alpha + beta + lambda ~ 1 + (1 | s)"};
  const ly::Priors priors = resolved(formulas, ly::published_priors("heart_rate"));
  CHECK(priors.coefficients[0].distribution() == ly::normal(-8.67, 11.23));
  CHECK(priors.groups[0].sds[2].source() == "Courtin et al. (2026)");
  CHECK(resolved(formulas, ly::published_priors("breathing")).groups[0].sds[1].distribution() ==
        ly::normal(0.85, 0.7));
}

TEST_CASE("A prior on a variance converts to the nearest on the SD, and back") {
  const ly::Distribution on_sd = ly::nearest_prior_on_sd(ly::inv_gamma(3, 0.7));
  CHECK_THAT(on_sd.parameters()[0], WithinAbs(10.93, 0.005));
  CHECK_THAT(on_sd.parameters()[1], WithinAbs(5.50, 0.005));

  // The nearest inverse gamma has the implied distribution's mean log and mean reciprocal.
  const ly::Distribution back = ly::nearest_prior_on_variance(on_sd);
  double log_gap = 0, reciprocal_gap = 0;
  for (double v = 0.0005; v < 200; v += 0.001) {
    const double implied = std::exp(on_sd.log_density(std::sqrt(v))) / (2 * std::sqrt(v));
    const double gap = 0.001 * (implied - std::exp(back.log_density(v)));
    log_gap += gap * std::log(v);
    reciprocal_gap += gap / v;
  }
  CHECK_THAT(log_gap, WithinAbs(0, 1e-6));
  CHECK_THAT(reciprocal_gap, WithinAbs(0, 1e-6));
  CHECK(ly::nearest_prior_on_sd(ly::lognormal(2, 1)) == ly::lognormal(1, 0.5));
}
