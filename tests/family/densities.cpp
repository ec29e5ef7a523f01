#include "family/evaluate.hpp"

using namespace lindley;
using namespace lindley::test;

namespace {

constexpr double pi = std::numbers::pi;

double normal_density(double y, double mean, double sd) {
  return std::exp(-0.5 * square((y - mean) / sd)) / (sd * std::sqrt(2 * pi));
}

double sigmoid(Link link, double x) {
  if (link == Link::logit) return 1 / (1 + std::exp(-x));
  if (link == Link::probit) return std::erfc(-x / std::sqrt(2)) / 2;
  return link == Link::cloglog ? 1 - std::exp(-std::exp(x)) : x;
}

struct Laplace {
  std::string name = "laplace";
  std::array<FamilyParameter, 2> parameters{{{"mu"}, {"b", Link::log}}};

  static auto log_density(auto y, auto mu, auto b) { return -abs(y - mu) / b - log(2 * b); }
  static double mean(double mu, double /*b*/) { return mu; }
  static double simulate(Rng& rng, double mu, double b) {
    return mu + b * rng.exponential() * (rng.uniform() < 0.5 ? -1 : 1);
  }
};

struct OwnBetaBinomial {
  static constexpr auto response = AnyFamily::Response::count;
  std::string name = "beta_binomial";
  std::array<FamilyParameter, 2> parameters{{{"mu", Link::logit}, {"phi", Link::log}}};

  static auto log_density(auto y, auto n, auto mu, auto phi) {
    const auto rising = [](auto x, auto steps) { return log_gamma(x + steps) - log_gamma(x); };
    return rising(n - y + 1, y) - log_gamma(y + 1) + rising(mu * phi, y) + rising((1 - mu) * phi, n - y) -
           rising(phi, n);
  }
  static bool supports(double y) { return y != 99; }
  static double mean(double n, double mu, double /*phi*/) { return n * mu; }
  static double cdf(double y, double n, double /*mu*/, double /*phi*/) {
    return (y + 1) / (n + 1);
  }                                                                                // only if flat
  static double median(double n, double /*mu*/, double /*phi*/) { return n / 2; }  // only if symmetric
  static double simulate(Rng& rng, double n, double mu, double phi) {
    return rng.binomial(n, rng.beta(mu * phi, (1 - mu) * phi));
  }
};

}  // namespace

TEST_CASE("continuous families agree with their formulas, their simulation and their derivatives") {
  check_family({erase_family<Normal>(), {3, log(2)}}, midpoints(-17, 23),
               [](double y) { return normal_density(y, 3, 2); });
  check_family({erase_family<LogNormal>(), {1, log(0.4)}}, midpoints(0, 40),
               [](double y) { return normal_density(log(y), 1, 0.4) / y; });
  check_family({erase_family<ShiftedLogNormal>(), {-1, log(0.4), log(0.2)}}, midpoints(0.1, 6),
               [](double y) { return normal_density(log(y - 0.2), -1, 0.4) / (y - 0.2); });
  check_family({erase_family<StudentT>(), {1, log(2), log(4)}}, midpoints(-99, 101),
               [](double y) { return 8 / (3 * pi * sqrt(5) * 2) * pow(1 + square((y - 1) / 2) / 5, -3); });
  check_family({erase_family<ExGaussian>(), {500, log(40), log(100)}}, midpoints(0, 3000),
               [](double y) { return exp(0.08 - (y - 400) / 100) * erfc((416 - y) / (40 * sqrt(2))) / 200; });
}

TEST_CASE("counts agree with their formulas, their simulation and their derivatives") {
  check_family({erase_family<Poisson>(), {log(3.7)}}, whole_numbers(0, 60),
               [](double y) { return pow(3.7, y) * exp(-3.7) / std::tgamma(y + 1); });
  check_family({erase_family<Geometric>(), {log(3)}}, whole_numbers(0, 150),
               [](double y) { return pow(0.75, y) / 4; });
  for (const double shape : {1.5, 30.0}) {
    check_family({erase_family<NegativeBinomial>(), {log(6), log(shape)}}, whole_numbers(0, 400),
                 [&](double y) {
                   return std::tgamma(y + shape) / std::tgamma(shape) / std::tgamma(y + 1) *
                          pow(shape / (shape + 6), shape) * pow(6 / (shape + 6), y);
                 });
  }
  for (const Link link : {Link::logit, Link::probit, Link::cloglog, Link::identity}) {
    const double p = sigmoid(link, 0.3);
    const auto binomial = [&](double y) {
      return std::tgamma(10) / std::tgamma(y + 1) / std::tgamma(10 - y) * pow(p, y) * pow(1 - p, 9 - y);
    };
    check_family({erase_family(Binomial{link}), {0.3}}, whole_numbers(0, 9), binomial, {.trials = 9});
    check_family({erase_family(Bernoulli{link}), {0.3}}, whole_numbers(0, 1),
                 [&](double y) { return y == 1 ? p : 1 - p; });
  }
}

TEST_CASE("ordered responses agree with their formulas, their simulation and their derivatives") {
  for (const Link link : {Link::logit, Link::probit, Link::cloglog}) {
    const std::vector cuts{-infinity, -1.0, 0.6, 1.1, infinity};
    check_family({erase_family(Cumulative{link, 4}), {0.4, -1, 0.6, 1.1}}, whole_numbers(1, 4),
                 [&](double y) {
                   return sigmoid(link, cuts[static_cast<int>(y)] - 0.4) -
                          sigmoid(link, cuts[static_cast<int>(y) - 1] - 0.4);
                 });
  }

  auto scale = midpoints(-50, 50);
  for (SupportPoint& point : scale) point.width /= 100;
  scale.insert(scale.begin(), {-50, 1});
  scale.push_back({50, 1});
  check_family({erase_family(OrderedBeta{-50, 50}), {0.5, log(6), -1, 1.5}}, scale, [](double response) {
    const double y = (response + 50) / 100;
    const double a = 6 * sigmoid(Link::logit, 0.5);
    if (y == 0 || y == 1) return sigmoid(Link::logit, y == 0 ? -1.5 : -1);
    return (sigmoid(Link::logit, 1.5) - sigmoid(Link::logit, -1)) * pow(y, a - 1) * pow(1 - y, 5 - a) * 120 /
           std::tgamma(a) / std::tgamma(6 - a);
  });
}

TEST_CASE("an ordered beta's ends are its bounds, never the data's extremes") {
  const FamilyAt at{erase_family(OrderedBeta{0, 100}), {0.5, log(4), -1, 1.5}};
  CHECK_THAT(at.log_density({0}), WithinAbs(-1.701413, 1e-6));
  CHECK_THAT(at.log_density({30}), WithinAbs(-0.941451, 1e-6));
  CHECK_THAT(at.log_density({100}), WithinAbs(-1.313262, 1e-6));
  const FamilyAt unit{erase_family(OrderedBeta{0, 1}), at.predictors};
  const FamilyAt narrow{at.family, at.predictors, at.family.bind(rows_of({0, 1}))};
  CHECK_THAT(narrow.log_density({1}), WithinAbs(unit.log_density({0.01}), 1e-12));
  const FamilyAt inner{at.family, at.predictors, at.family.bind(rows_of({20, 50, 90}))};
  for (const double y : {20, 50, 90})
    CHECK_THAT(inner.log_density({y}), WithinAbs(unit.log_density({y / 100}), 1e-12));
  CHECK_THAT(at.likelihood->objection({101}).value_or(""), mentions("bounds 0 and 100"));
  CHECK_THROWS_WITH(erase_family<OrderedBeta>(), mentions("needs bounds"));

  // With so little precision, beta draws round to the ends; the cutpoints leave the ends no mass.
  const FamilyAt piled{at.family, {0, log(0.001), -50, 50}};
  Rng rng(1);
  for (int i = 0; i < 50; ++i) CHECK(piled.log_density({piled.simulate({}, rng)}) > -45);
}

TEST_CASE("links work in log space in the tails") {
  const auto check = [](const AnyFamily& family, const std::vector<double>& at, double y, double value,
                        double slope) {
    const FamilyAt point{family, at};
    CHECK_THAT(point.log_density({y}), WithinRel(value, 1e-8));
    CHECK_THAT(point.gradient({y}).value, WithinRel(value, 1e-8));
    CHECK_THAT(point.gradient({y}).derivatives[0], WithinRel(slope, 1e-7));
  };
  check(erase_family(Bernoulli{Link::probit}), {-40}, 1, -804.608442, 40.024969);
  check(erase_family(Bernoulli{Link::logit}), {900}, 0, -900, -1);
  check(erase_family(Bernoulli{Link::cloglog}), {-900}, 1, -900, 1);
  check(erase_family(Bernoulli{Link::cloglog}), {20}, 0, -exp(20), -exp(20));
  check(erase_family(Bernoulli{Link::cloglog}), {900}, 1, 0, 0);
  check(erase_family(Cumulative{Link::probit, 3}), {-40, 0, 5}, 2, -804.608442, 40.024969);
  check(erase_family(Cumulative{Link::probit, 3}), {40, -5, 0}, 2, -804.608442, -40.024969);
  check(erase_family(Cumulative{Link::probit, 3}), {40, 0, 5}, 1, -804.608442, -40.024969);
  check(erase_family(Cumulative{Link::cloglog, 3}), {-20, -5, 0}, 3, -exp(20), exp(20));
}

TEST_CASE("a probability is never clamped") {
  const AnyFamily family = erase_family(Binomial{Link::identity});
  for (const double p : {0.0, 1.0}) {
    const FamilyAt at{family, {p}};
    CHECK(at.log_density({3 * p, 3}) == 0);
    CHECK(at.gradient({3 * p, 3}).value == 0);
    CHECK(at.gradient({3 * p, 3}).derivatives[0] == (p == 0 ? -3 : 3));
    CHECK(at.gradient({1, 3}).value == -infinity);
  }
  for (const double p : {-0.1, 1.2, not_a_number}) {
    for (const double y : {0, 1}) {
      CHECK(!std::isfinite(FamilyAt{family, {p}}.log_density({y})));
      CHECK(!std::isfinite(FamilyAt{family, {p}}.gradient({y}).value));
    }
  }
}

TEST_CASE("families stay accurate near their limits") {
  const double normal = log(normal_density(1.3, 0, 1));
  CHECK_THAT((FamilyAt{erase_family<StudentT>(), {0, 0, 35}}.log_density({1.3})), WithinAbs(normal, 1e-12));
  CHECK_THAT((FamilyAt{erase_family<ExGaussian>(), {0, 0, -20}}.log_density({1.3})),
             WithinAbs(normal, 1e-12));
  CHECK_THAT((FamilyAt{erase_family<ExGaussian>(), {2, -20, log(2)}}.median()), WithinAbs(2 * log(2), 1e-9));
  const FamilyAt poisson{erase_family<Poisson>(), {1}};
  const FamilyAt nearly{erase_family<NegativeBinomial>(), {1, 35}};
  CHECK_THAT(nearly.log_density({5}), WithinAbs(poisson.log_density({5}), 1e-12));
  CHECK_THAT(nearly.gradient({5}).derivatives[1], WithinAbs(0, 1e-12));

  const FamilyAt shifted{erase_family<ShiftedLogNormal>(), {0, 0, 0}};
  for (const double y : {0.5, 1.0})
    CHECK((shifted.log_density({y}) == -infinity && shifted.gradient({y}).value == -infinity));
}

TEST_CASE("the median of a count is the first at which the CDF reaches one half") {
  for (const double log_mu : {-40.0, -0.37, -0.36, 0.0, 2.3, 9.0}) {
    for (const FamilyAt& at : {FamilyAt{erase_family<Poisson>(), {log_mu}},
                               FamilyAt{erase_family<NegativeBinomial>(), {log_mu, -1}},
                               FamilyAt{erase_family<Binomial>(), {log_mu}}}) {
      const double median = at.median({.trials = 37});
      CAPTURE(at.family.spec.name, log_mu, median);
      CHECK(at.cdf({median, 37}) >= 0.5);
      CHECK(at.cdf({median - 1, 37}) <= 0.5);
    }
  }
  for (const double p : {-0.1, 1.2})
    CHECK(std::isnan(FamilyAt{erase_family(Binomial{Link::identity}), {p}}.median()));
}

TEST_CASE("merged rows keep their digits far from zero") {
  const auto rows = rows_of({1e9 - 1.5, 1e9 + 0.25, 1e9 + 2, 1e9 + 0.25});
  const auto likelihood = erase_family<Normal>().bind(rows);
  CHECK_THAT(detail::differentiate_rows(*likelihood, rows, std::array{1e9, 0.0}).value,
             WithinAbs(-2 * log(2 * pi) - 6.375 / 2, 1e-12));
  std::vector<double> cells;
  likelihood->append_cells(rows, cells);
  CHECK(std::ssize(cells) == likelihood->cell_size());
}

TEST_CASE("analytic derivatives equal those of the generic density") {
  const auto compare = [](const auto& kernel, const std::vector<Lanes>& cells, const auto& parameters) {
    const int count = static_cast<int>(cells.size()) / kernel.cell_size;
    const auto generic = differentiate_with_duals(kernel, cells.data(), count, parameters);
    auto analytic = 0 * generic;
    REQUIRE(kernel.differentiate_run(cells.data(), count, parameters, analytic));
    CHECK_THAT(analytic.value[0], WithinRel(generic.value[0], 1e-13));
    for (int i = 0; i < analytic.size; ++i)
      CHECK_THAT(analytic.partials[i][0], WithinRel(generic.partials[i][0], 1e-13));
  };
  compare(ShiftedLogNormal{}, {2, 0.5, 1, 0.9, 0, 0.1}, std::array<Lanes, 3>{-1, -0.7, -1.5});
  compare(OrderedBeta{0, 1}, {2, 3, 7, -5.1, -6.3}, std::array<Lanes, 4>{0.4, 1.2, -1, 2});
  compare(NegativeBinomial{}, {5, 0, 2, 1, 1, 7, 3, 40}, std::array<Lanes, 2>{0.8, -0.5});
  compare(Binomial{Link::identity}, {2, 5}, std::array<Lanes, 1>{0.6});
}

TEST_CASE("a user's family needs only a density, a mean and a simulation") {
  const AnyFamily family = erase_family<Laplace>();
  CHECK(family.formula_names == std::vector<std::string>{"mu", "b"});
  const FamilyAt at{family, {1, log(2)}};
  CHECK_THAT(at.log_density({4}), WithinAbs(-1.5 - log(4), 1e-14));
  CHECK(at.mean() == 1);
  CHECK_THROWS_WITH(at.median(), mentions("`median`"));
  CHECK_THROWS_WITH(at.cdf({0}), mentions("`cdf`"));
  const auto rows = rows_of({4, -2, 4, 0.5, 4});
  CHECK(check_gradient(Laplace{}, rows, {1, 2}).passed);
  CHECK(!check_gradient(Laplace{}, rows, {1, -2}).passed);
  CHECK_THROWS_WITH(check_gradient(Laplace{}, rows, {1}), mentions("2 parameters"));
  check_muted_runs(at, rows);

  const auto likelihood = family.bind(rows);
  std::vector<double> cells;
  likelihood->append_cells(rows, cells);
  CHECK(std::ssize(cells) == 3 * likelihood->cell_size());
  CHECK(likelihood->parameters()[0].role == FamilyParameter::Role::predictor);
  CHECK(!likelihood->parameters()[1].default_prior.empty());

  // With both shapes 1, every count is equally likely.
  const FamilyAt counts{erase_family<OwnBetaBinomial>(), {0, log(2)}};
  check_family(counts, whole_numbers(0, 6), [](double) { return 1.0 / 7; }, {.trials = 6});
  CHECK_THAT(counts.likelihood->objection({99, 100}).value_or(""), mentions("support"));
}
