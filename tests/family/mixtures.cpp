#include <boost/math/distributions/binomial.hpp>
#include <boost/math/distributions/lognormal.hpp>
#include <boost/math/distributions/negative_binomial.hpp>
#include <boost/math/distributions/normal.hpp>
#include <boost/math/distributions/poisson.hpp>
#include <boost/math/special_functions/bessel.hpp>

#include "family/evaluate.hpp"
#include "lindley/detail/lists/lists.hpp"
#include "lindley/family/response_terms.hpp"

using namespace lindley;
using namespace lindley::test;

namespace {

using Names = std::vector<std::string>;

AnyFamily named(const std::string& name, const FamilyUse& use = {}, const std::vector<double>& bounds = {}) {
  return family_for(family_from({.name = name, .bounds = bounds}), use);
}

Names parameter_names(const AnyFamily& family) {
  return detail::mapped(family.bind({})->parameters(), &FamilyParameter::name);
}

double normal_density(double y, double mu, double sigma) { return pdf(boost::math::normal(mu, sigma), y); }

// The density a y^(a - 1), between 0 and 1.
struct Power {
  static constexpr auto name = "power";
  static constexpr bool discrete = false;
  inline static const std::array<FamilyParameter, 1> parameters{{{.name = "a", .link = Link::log}}};

  static auto log_density(auto y, auto a) { return log(a) + (a - 1) * log(y); }
  static bool supports(double y) { return y > 0 && y < 1; }
  static double cdf(double y, double a) { return std::pow(std::clamp(y, 0.0, 1.0), a); }
  static double mean(double a) { return a / (a + 1); }
  static double simulate(Rng& rng, double a) { return std::pow(rng.uniform(), 1 / a); }
};

}  // namespace

TEST_CASE("zero-inflated and hurdle counts agree with their formulas") {
  const auto check = [](const std::string& name, std::vector<double> predictors, const auto& count,
                        int last) {
    predictors.push_back(logit(0.3));
    const Observation row{.trials = static_cast<double>(last)};
    check_family(
        {named("zero_inflated_" + name), predictors}, whole_numbers(0, last),
        [&](double y) { return (y == 0 ? 0.3 : 0) + 0.7 * pdf(count, y); }, row);
    check_family(
        {named("hurdle_" + name), predictors}, whole_numbers(0, last),
        [&](double y) { return y == 0 ? 0.3 : 0.7 * pdf(count, y) / (1 - pdf(count, 0)); }, row);
  };
  check("poisson", {log(1.5)}, boost::math::poisson(1.5), 30);
  check("negbinomial", {log(3), log(2)}, boost::math::negative_binomial(2, 0.4), 70);
  check("binomial", {logit(0.25)}, boost::math::binomial(8, 0.25), 8);

  const std::vector<Observation> rows{{0, 3}, {0, 9}, {2, 9}, {0, 3}, {5, 5}};
  for (const std::string name : {"zero_inflated_binomial", "hurdle_binomial"}) {
    CHECK(check_gradient(named(name), rows, {0.3, 0.2}).passed);
  }
}

TEST_CASE("inflated densities keep their digits far into the tails") {
  const FamilyAt inflated{erase_family<ZeroInflated<Poisson>>(), {log(900), -800}};
  CHECK_THAT(inflated.log_density({0}), WithinRel(-800, 1e-14));
  CHECK_THAT(inflated.gradient({0}).value, WithinRel(-800, 1e-14));
  CHECK_THAT(inflated.gradient({0}).derivatives[1], WithinRel(1, 1e-14));
  // With a tiny mean, a count that is not zero is 2 with probability mu / 2.
  const FamilyAt hurdle{erase_family<Hurdle<Poisson>>(), {-200, 50}};
  CHECK_THAT(hurdle.log_density({2}), WithinRel(-250 - log(2), 1e-14));
  CHECK_THAT(hurdle.gradient({2}).value, WithinRel(-250 - log(2), 1e-14));
  CHECK_THAT(hurdle.gradient({2}).derivatives[0], WithinRel(1, 1e-12));
}

TEST_CASE("continuous families gain point masses, a user's too") {
  const auto with_zero = [](std::vector<SupportPoint> points) {
    points.insert(points.begin(), {0, 1});
    return points;
  };
  const AnyFamily hurdle = named("hurdle_lognormal");
  check_family({hurdle, {0.2, log(0.4), logit(0.3)}}, with_zero(midpoints(0, 15, 10000)),
               [](double y) { return y == 0 ? 0.3 : 0.7 * pdf(boost::math::lognormal(0.2, 0.4), y); });
  CHECK(hurdle.measure == BaseMeasure{.point_masses = {0}});
  CHECK(hurdle.bind(rows_of({0, 2, 0, 8}))->parameters()[0].centre ==
        erase_family<LogNormal>().bind(rows_of({2, 8}))->parameters()[0].centre);
  CHECK_THAT(hurdle.bind({})->objection({-1}).value_or(""), mentions("is negative"));
  CHECK((FamilyAt{hurdle, {0, 0, 1}}.median()) == 0);
  // A bound at zero keeps the zeros.
  CHECK_THAT((FamilyAt{named("hurdle_lognormal", {.truncated = true}), {0, 0, 0}}.log_density(
                 {.lower = 0, .upper = 1})),
             WithinRel(log(2.0 / 3), 1e-12));

  std::vector<SupportPoint> points = with_zero(midpoints(0, 1, 2000));
  points.push_back({1, 1});
  const AnyFamily both = erase_family<ZeroOneInflated<Power>>();
  check_family({both, {log(2), logit(0.4), logit(0.25)}}, points, [](double y) {
    return y == 0 ? 0.3 : y == 1 ? 0.1 : 1.2 * y;
  });
  CHECK(both.formula_names == Names{"a", "zoi", "coi"});
  CHECK(!is_shipped_family(both.spec.name));
}

TEST_CASE("a mixture agrees with its formula, with shares or with predicted weights") {
  const AnyFamily shares = erase_family(Mixture{Normal{}, Normal{}});
  check_family({shares, {-1, log(0.5), 2, 0, log(0.3), log(0.7)}}, midpoints(-6, 9, 5000),
               [](double y) { return 0.3 * normal_density(y, -1, 0.5) + 0.7 * normal_density(y, 2, 1); });
  CHECK(parameter_names(shares) == Names{"mu1", "sigma1", "mu2", "sigma2", "theta1", "theta2"});
  CHECK(shares.main_names == Names{"mu1", "mu2"});
  CHECK(shares.exchangeable == std::vector<Names>{{"mu1", "mu2"}});
  const auto likelihood = shares.bind(rows_of({1, 2, 5}));
  CHECK(likelihood->parameters()[0].centre < likelihood->parameters()[2].centre);
  CHECK(likelihood->parameters()[5].role == FamilyParameter::Role::share);
  CHECK_THAT((FamilyAt{shares, {-1, 0, 2, 0, log(0.3), log(0.7)}}.gradient({102}).value),
             WithinRel(log(0.7) - 5000 - log_sqrt_two_pi, 1e-14));

  // Negative responses are outside the second component, and those above 4 outside the third.
  const AnyFamily three = named("mixture(gaussian, lognormal, uniform)", {.modelled = {"theta3"}}, {-2, 4});
  CHECK(parameter_names(three) == Names{"mu1", "sigma1", "mu2", "sigma2", "theta1", "theta3"});
  CHECK(three.exchangeable.empty());
  check_family({three, {0, 0, 0.5, log(0.3), log(0.6), log(0.4)}}, midpoints(-8, 12, 10000), [](double y) {
    return 0.3 * normal_density(y, 0, 1) + (y > 0 ? 0.5 * pdf(boost::math::lognormal(0.5, 0.3), y) : 0) +
           (y > -2 && y < 4 ? 0.2 / 6 : 0);
  });
}

TEST_CASE("uniform guesses among counts and categories") {
  const AnyFamily counts = named("mixture(binomial(probit), uniform)", {.modelled = {"theta1"}});
  CHECK(counts.bind({})->parameters()[1].link == Link::logit);
  check_family({counts, {0.5, logit(0.8)}}, whole_numbers(0, 9),
               [](double y) { return 0.8 * pdf(boost::math::binomial(9, normal_cdf(0.5)), y) + 0.02; },
               {.trials = 9});

  const AnyFamily ratings = family_for(erase_family(Mixture{Cumulative{.categories = 4}, Uniform{}}),
                                       {.categories = {"1", "2", "3", "4"}});
  CHECK(parameter_names(ratings)[1] == "b_mu1_Intercept[1]");
  const std::array cuts{-infinity, -1.0, 0.2, 1.5, infinity};
  check_family({ratings, {0.4, -1, 0.2, 1.5, log(0.9), log(0.1)}}, whole_numbers(1, 4), [&](double y) {
    const auto k = static_cast<std::size_t>(y);
    return 0.9 * (inv_logit(cuts[k] - 0.4) - inv_logit(cuts[k - 1] - 0.4)) + 0.025;
  });
}

TEST_CASE("a mixture takes a long scale whose rows each read two cutpoints") {
  constexpr int categories = 40;
  std::vector<double> predictors{0.4};
  for (int k = 1; k < categories; ++k) predictors.push_back(logit(static_cast<double>(k) / categories));
  const FamilyAt alone{erase_family(Cumulative{.categories = categories}), predictors};
  REQUIRE(alone.likelihood->first_cutpoint_of({7}));
  predictors.insert(predictors.end(), {log(0.9), log(0.1)});
  check_family({erase_family(Mixture{Cumulative{.categories = categories}, Uniform{}}), predictors},
               whole_numbers(1, categories),
               [&](double y) { return 0.9 * exp(alone.log_density({y})) + 0.1 / categories; });
}

TEST_CASE("uniform spans the circle, or a range of times and each decision") {
  const double pi = std::numbers::pi;
  const FamilyAt colours{named("mixture(von_mises, uniform)", {.modelled = {"theta1"}}),
                         {0, log(4), logit(0.7)}};
  check_family(colours, midpoints(-pi, pi, 3000), [&](double y) {
    return (0.7 * exp(4 * cos(y)) / boost::math::cyl_bessel_i(0, 4) + 0.3) / (2 * pi);
  });

  const FamilyUse use{.decisions = {"left", "right"}};
  const std::vector<Observation> rows{{.response = 0.01}, {.response = 0.6, .decision = 1}, {0.9}, {3}};
  const AnyFamily mixed = named("mixture(wiener, uniform)", use, {0, 2});
  const auto centres = detail::mapped(mixed.bind(rows)->parameters(), &FamilyParameter::centre);
  const FamilyAt both{mixed, centres}, alone{named("wiener", use), {centres.begin(), centres.end() - 2}};
  for (const Observation& row : rows) {
    const double truth = log(0.5 * exp(alone.log_density(row)) + (row.response < 2 ? 0.5 / 4 : 0));
    CHECK_THAT(both.log_density(row), WithinRel(truth, 1e-12));
    CHECK_THAT(both.gradient(row).value, WithinRel(truth, 1e-9));
  }
  check_muted_runs(both, rows);
}

TEST_CASE("membership follows Bayes's rule, and contaminants free a shift") {
  const std::vector<Observation> rows = rows_of({0.05, 0.5, 0.7, 4});
  const AnyFamily family = named("mixture(shifted_lognormal, uniform)", {}, {0, 2});
  const auto likelihood = family.bind(rows);
  CHECK(likelihood->components() == Names{"shifted_lognormal", "uniform"});
  CHECK(likelihood->parameters()[2].limit == infinity);
  std::vector<std::vector<double>> values;
  for (const double value : {-1.0, log(0.5), log(0.2), log(0.9), log(0.1)})
    values.emplace_back(rows.size(), value);
  const auto columns =
      detail::mapped(values, [](const std::vector<double>& column) { return column.data(); });
  std::vector<double> shares(rows.size());
  likelihood->membership({rows, columns}, 1, shares.data());
  CHECK(shares[0] == 1);
  CHECK_THAT(shares[1], WithinRel(0.05 / (0.05 + 0.9 * pdf(boost::math::lognormal(-1, 0.5), 0.3)), 1e-12));
  CHECK(shares[3] == 0);
  CHECK(check_gradient(family, rows, {-1, 0.5, 0.2, 0.9, 0.1}).passed);
}

TEST_CASE("each component of a mixture is truncated and censored by itself") {
  const AnyFamily family =
      named("mixture(normal, uniform)", {.weighted = true, .censored = true, .truncated = true}, {0, 4});
  const FamilyAt at{family, {0, 0, log(0.6), log(0.4)}};
  const std::vector<Observation> rows{{.response = 2, .weight = 2, .lower = 1},
                                      {.response = 3, .censoring = 1, .lower = 1},
                                      {.response = 5, .censoring = -1},
                                      {.response = 6, .censoring = 1},
                                      {-1}};
  CHECK_THAT(at.log_density(rows[0]),
             WithinRel(2 * log(0.6 * normal_density(2, 0, 1) / normal_cdf(-1) + 0.4 / 3), 1e-10));
  CHECK_THAT(at.log_density(rows[1]), WithinRel(log(0.6 * normal_cdf(-3) / normal_cdf(-1) + 0.4 / 3), 1e-10));
  CHECK_THAT(at.log_density(rows[2]), WithinAbs(log(0.6 * normal_cdf(5) + 0.4), 1e-12));
  CHECK_THAT(at.log_density(rows[3]), WithinRel(log(0.6 * normal_cdf(-6)), 1e-10));
  CHECK(check_gradient(family, rows, {0.3, 1.2, 0.6, 0.4}).passed);
  check_muted_runs(at, rows);
}

TEST_CASE("combined families are named as in brms, and unsuitable ones are refused") {
  for (const auto& [given, own] : std::vector<std::pair<std::string, std::string>>{
           {"zi_poisson", "zero_inflated_poisson"},
           {"hu_Gamma", "hurdle_gamma"},
           {"Gaussian()", "normal"},
           {"mixture(gaussian, nmix = 3)", "mixture(normal, normal, normal)"},
           {"mixture(bernoulli(\"probit\"),uniform)", "mixture(bernoulli(probit), uniform)"}}) {
    const FamilySpec spec = family_from({.name = given}).spec;
    CHECK(spec.name == own);
    CHECK(is_shipped_family(own));
    CHECK(family_from(spec).spec == spec);
  }
  const auto refused = [](const std::string& name, const std::string& words) {
    CHECK_THROWS_WITH(named(name), mentions(words));
  };
  refused("cox", "not supported");
  refused("hurdle_cumulative", "not supported");
  refused("mixture(normal, asym_laplace)", "not supported");
  refused("zero_inflated_poison", "did you mean \"zero_inflated_poisson\"");
  refused("zero_inflated_bernoulli", "a number or a count");
  refused("zero_one_inflated_gamma", "between 0 and 1");
  refused("uniform", "another family beside it");
  refused("mixture(normal)", "at least two");
  refused("mixture(normal, poisson)", "can't be mixed");
  refused("mixture(normal, uniform)", "needs bounds");
  CHECK_THROWS_WITH(named("mixture(normal, normal)", {}, {0, 1}), mentions("bounds"));
  CHECK_THROWS_WITH(named("mixture(normal, normal)", {.modelled = {"theta1", "theta2"}}),
                    mentions("remove that of theta2"));
}
