#include "lindley/family/typed.hpp"

#include <future>

#include "family/category_checks.hpp"

using namespace lindley;
using namespace lindley::test;

namespace {

using Names = std::vector<std::string>;

FamilyAt typed_at(const FamilySpec::NamedTexts& parameters, const std::string& density,
                  std::vector<double> bounds, const std::vector<double>& predictors, bool discrete = false) {
  FamilySpec spec{.bounds = std::move(bounds), .parameters = parameters, .log_density = density};
  if (discrete) spec.constants["discrete"] = 1;
  return {typed_family(spec), predictors};
}

const FamilySpec::NamedTexts location_and_scale{{"mu", "identity"}, {"sigma", "log"}};
const FamilySpec::NamedTexts two_shapes{{"a", "log"}, {"b", "log"}};

// Against a shipped family, at responses drawn from the typed one.
void check_against(const FamilyAt& typed, const AnyFamily& shipped, Observation row = {}) {
  CAPTURE(typed.family.spec.log_density, typed.predictors);
  const FamilyAt truth{shipped, typed.predictors};
  CHECK_THAT(typed.mean(row), WithinRel(truth.mean(row), 1e-6));
  CHECK_THAT(typed.median(row), WithinRel(truth.median(row), 1e-6));
  RepeatedRow repeated(typed, row, 601);
  std::vector<double> draws(repeated.rows.size()), cdfs = draws, densities = draws;
  Rng rng(4), same(4);
  typed.likelihood->simulate(repeated.block(), rng, draws.data());
  for (std::size_t i = 0; i < draws.size(); ++i) repeated.rows[i].response = draws[i];
  typed.likelihood->cdf(repeated.block(), cdfs.data());
  typed.likelihood->log_density(repeated.block(), densities.data());
  double cdf_error = 0, density_error = 0, draw_error = 0;
  for (std::size_t i = 0; i < draws.size(); ++i) {
    row.response = draws[i];
    const double cdf = truth.cdf(row), density = truth.log_density(row), uniform = same.uniform();
    cdf_error = max(cdf_error, std::abs(cdfs[i] - cdf));
    density_error = max(density_error, std::abs(densities[i] - density));
    // A draw inverts the CDF at the stream's next number.
    const double jump = shipped.is_discrete() ? exp(density) : 0;
    draw_error = max(draw_error, max(uniform - cdf, cdf - jump - uniform));
  }
  CHECK(cdf_error < 1e-7);
  CHECK(density_error < 1e-7);
  CHECK(draw_error < 1e-7);
}

FamilySpec two_high_thresholds() {
  return {.parameters = {{"D", "probit"}, {"g", "logit"}},
          .probabilities = {{"hit", "(item == 'old') * (D + (1 - D) * g)"},
                            {"miss", "(item == 'old') * (1 - D) * (1 - g)"},
                            {"alarm", "ifelse(item == 'old', 0, (1 - D) * g)"},
                            {"rejection", "ifelse(item == 'old', 0, D + (1 - D) * (1 - g))"}}};
}

}  // namespace

TEST_CASE("a typed density's CDF, mean, median and draws match the closed forms, wherever its mass lies") {
  for (const auto& at :
       {std::vector{0.3, 0.2}, {612.0, log(45)}, {-3e6, 2.0}, {1.2345, log(1e-5)}, {2e7, log(1e9)}})
    check_against(typed_at(location_and_scale, "normal_lpdf(y, mu, sigma)", {}, at), erase_family<Normal>());
  for (const auto& bounds : {std::vector<double>{}, {0.0}}) {
    check_against(typed_at(location_and_scale, "lognormal_lpdf(y, mu, sigma)", bounds, {-1, log(0.3)}),
                  erase_family<LogNormal>());
  }
  check_against(typed_at(location_and_scale, "lognormal_lpdf(y, mu, sigma)", {0}, {6, log(4)}),
                erase_family<LogNormal>());
  for (const double shape : {0.05, 1.0, 300.0}) {
    check_against(typed_at(two_shapes, "gamma_lpdf(y, b, b / a)", {0}, {1, log(shape)}),
                  erase_family<Gamma>());
  }
  check_against(typed_at({{"mu", ""}, {"sigma", "log"}, {"nu", "logm1"}}, "student_t_lpdf(y, nu, mu, sigma)",
                         {}, {5, 0.5, log(0.5)}),
                erase_family<StudentT>());
  check_against(typed_at({{"mu", ""}, {"sigma", "log"}, {"ndt", "log"}}, "lognormal_lpdf(y - ndt, mu, sigma)",
                         {0}, {-1, 0, log(0.2)}),
                erase_family<ShiftedLogNormal>());
}

TEST_CASE("typed probabilities of counts are summed, wherever their mass lies") {
  for (const double mean : {3.7, 900.0, 2e5}) {
    check_against(typed_at({{"mu", "log"}}, "poisson_lpmf(y, mu)", {}, {log(mean)}, true),
                  erase_family<Poisson>());
  }
  check_against(typed_at(two_shapes, "neg_binomial_2_lpmf(y, a, b)", {}, {log(40), log(0.5)}, true),
                erase_family<NegativeBinomial>());
  const FamilyAt binomial = typed_at({{"p", "logit"}}, "binomial_lpmf(y, trials, p)", {}, {0.4});
  check_against(binomial, erase_family<Binomial>(), {.trials = 90});
  CHECK(binomial.family.additions.at(0).name == "trials");
  CHECK(binomial.likelihood->objection({3, 2}) == "3 successes in 2 trials");
  const FamilyAt inflated =
      typed_at({{"mu", "log"}}, "log_mix(0.3, log(y == 0), poisson_lpmf(y, mu))", {}, {log(500)}, true);
  CHECK_THAT(inflated.mean(), WithinRel(350, 1e-9));
}

TEST_CASE("typed densities may have poles, jumps, second peaks, point masses and no mean") {
  const FamilyAt poles = typed_at(two_shapes, "beta_lpdf(y, a, b)", {0, 1}, {log(0.02), log(0.1)});
  for (const double y : {1e-100, 0.3, 1 - 1e-12})
    CHECK_THAT(poles.cdf({y}), WithinAbs(beta_p(0.02, 0.1, y), 1e-6));
  CHECK_THAT(poles.mean(), WithinAbs(1.0 / 6, 1e-6));
  CHECK_THAT(poles.likelihood->objection({0}).value_or(""), mentions("is a bound"));

  const FamilyAt flat = typed_at(two_shapes, "uniform_lpdf(y, a, a + b)", {}, {log(3), log(0.5)});
  CHECK_THAT(flat.cdf({3.1}), WithinAbs(0.2, 1e-6));
  const FamilyAt peaks =
      typed_at(location_and_scale, "log_mix(0.2, normal_lpdf(y, mu, sigma), std_normal_lpdf(y))", {},
               {1.37, log(0.002)});
  CHECK_THAT(peaks.mean(), WithinAbs(0.2 * 1.37, 1e-6));
  const FamilyAt mirrored =
      typed_at({{"rate", "log"}}, "exponential_lpdf(5 - y, rate)", {-infinity, 5}, {log(2)});
  CHECK_THAT(mirrored.median(), WithinAbs(5 - log(2) / 2, 1e-6));
  CHECK(!mirrored.likelihood->objection({5}));

  const FamilyAt hurdle =
      typed_at({{"rate", "log"}, {"hu", "logit"}},
               "ifelse(y == 0, log(hu), log1m(hu) + gamma_lpdf(y, 1, rate))", {0}, {0, logit(0.3)});
  CHECK(hurdle.family.measure == BaseMeasure{.point_masses = {0}});
  CHECK_THAT(hurdle.cdf({0}), WithinAbs(0.3, 1e-7));
  CHECK_THAT(hurdle.mean(), WithinAbs(0.7, 1e-7));
  CHECK_THAT(hurdle.median(), WithinAbs(log(1.4), 1e-7));
  CHECK(FamilyAt{hurdle.family, {0, 1}}.median() == 0);
  check_lanes(hurdle, rows_of({0, 0.5, 2}));

  const FamilyAt cauchy = typed_at(location_and_scale, "cauchy_lpdf(y, mu, sigma)", {}, {1, 0});
  CHECK_THAT(cauchy.cdf({2}), WithinAbs(0.75, 1e-7));
  CHECK(std::isnan(cauchy.mean()));
}

TEST_CASE("a typed density reads columns, and its cells agree with its rows on any thread") {
  const FamilyAt at =
      typed_at({{"mu", ""}, {"kappa", "log"}, {"pi", "probit"}},
               "log_mix(pi, von_mises_lpdf(y, mu + lure, kappa), von_mises_lpdf(y, mu, kappa))",
               {-std::numbers::pi, std::numbers::pi}, {0.1, 1.5, -0.6});
  CHECK(at.family.row_columns == Names{"lure"});
  CHECK(at.family.formula_names == Names{"mu", "kappa", "pi"});
  CHECK(at.family.is_custom);
  Rng rng(2);
  std::vector<double> lures(150);
  std::vector<Observation> rows;
  rows.reserve(lures.size());
  for (double& lure : lures)
    rows.push_back({.response = 6 * rng.uniform() - 3, .columns = {&(lure = rng.normal()), 1}});
  check_lanes(at, rows, {1, 90});
  check_muted_runs(at, rows);
  check_never_nan(at, {rows[0]});
  CHECK_THAT(at.likelihood->objection({0}).value_or(""), mentions("\"lure\""));

  const auto repeat = [&] {
    double total = 0;
    for (int i = 0; i < 20; ++i)
      total += detail::differentiate_rows(*at.likelihood, rows, at.predictors).value;
    return total;
  };
  auto other = std::async(std::launch::async, repeat);
  const double here = repeat();
  CHECK(other.get() == here);

  const FamilyAt moved = typed_at(location_and_scale, "normal_lpdf(y, mu + x, sigma)", {}, {1, 0});
  RepeatedRow three(moved, {}, 3);
  for (const int i : {0, 1, 2}) three.rows[i].columns = {&lures[i % 2], 1};
  std::array<double, 3> means{};
  moved.likelihood->mean(three.block(), means.data());
  for (const int i : {0, 1, 2}) CHECK_THAT(means[i], WithinAbs(1 + lures[i % 2], 1e-7));
}

TEST_CASE("a typed family starts where every row is possible, or says which is not") {
  const AnyFamily family =
      typed_at({{"mu", ""}, {"sigma", "log"}, {"ndt", "log"}}, "lognormal_lpdf(y - ndt, mu, sigma)", {}, {})
          .family;
  const auto rows = rows_of({0.21, 0.5, 0.9, 1.4});
  const auto likelihood = family.bind(rows);
  CHECK(exp(likelihood->parameters()[2].centre) < 0.21);
  CHECK(likelihood->parameters()[0].role == FamilyParameter::Role::predictor);
  CHECK_THAT(likelihood->parameters()[1].default_prior, mentions("lognormal("));
  const auto with_negative = family.bind(rows_of({0.5, -1, 0.9}));
  CHECK_THAT(with_negative->objection({-1}).value_or(""), mentions("no finite log density"));
  CHECK(!with_negative->objection({0.5}));
}

TEST_CASE("a processing tree gives each category its probability in each condition") {
  const FamilyAt at{typed_family(two_high_thresholds()), {normal_quantile(0.6), logit(0.25)}};
  CHECK(at.family.response == AnyFamily::Response::nominal);
  CHECK(at.family.categories == Names{"hit", "miss", "alarm", "rejection"});
  CHECK(at.family.row_columns == Names{"item == \"old\""});
  const std::array<double, 2> is_old{1, 0};
  const std::array probabilities{0.7, 0.3, 0.1, 0.9};
  std::vector<Observation> rows;
  for (int k = 0; k < 4; ++k) {
    rows.push_back({.response = k + 1.0, .columns = {&is_old[k / 2], 1}});
    CHECK_THAT(at.log_density(rows.back()), WithinAbs(log(probabilities[k]), 1e-12));
  }
  check_categories(at, rows[0], {0.7, 0.3, 0, 0});
  check_categories(at, rows[2], {0, 0, 0.1, 0.9});
  check_lanes(at, rows);
  check_muted_runs(at, rows);
  check_never_nan(at, rows);
  CHECK(at.likelihood->parameters()[1].default_prior == "uniform(0, 1)");

  rows.push_back({.response = 1, .columns = {&is_old[1], 1}});
  CHECK(at.family.bind(rows)->objection(rows.back()) ==
        "the category \"hit\" has no probability in this row");
  FamilySpec wrong = two_high_thresholds();
  wrong.probabilities[3].second = "ifelse(item == 'old', 0, D)";
  CHECK_THROWS_WITH(typed_family(wrong).bind(rows), mentions("not 1") && mentions("item == \"old\" is 0"));

  const AnyFamily rest = typed_family({.parameters = {{"a", "logit"}, {"b", "logit"}},
                                       .probabilities = {{"x", "a"}, {"y", "b"}, {"z", "1 - a - b"}}});
  CHECK_THAT((FamilyAt{rest, {-1, -1}}.log_density({1})), WithinRel(log(inv_logit(-1.0)), 1e-12));
  CHECK(FamilyAt{rest, {1, 1}}.gradient({1}).value == -infinity);
}

TEST_CASE("a typed family's mistakes are named") {
  const auto refused = [](const std::string& density, const std::string& words) {
    CHECK_THROWS_WITH(typed_at(location_and_scale, density, {}, {1, 0}).mean(), mentions(words));
  };
  refused("", "either");
  refused("normal_lpdf(y, mu, 1)", "never uses its parameter \"sigma\"");
  refused("normal_lpdf(rt, mu, sigma)", "calls y");
  refused("normal_lpdf(y - mean(y), mu, sigma)", "one row at a time");
  refused("normal_lpdf(lgo(y), mu, sigma)", "no function \"lgo\"");
  refused("normal_lpdf(y == 'a', mu, sigma)", "label");
  refused("-0.5 * ((y - mu) / sigma)^2 - log(sigma)", "not 1");
  refused("log(sigma) - sigma * (y - mu)", "\"bounds\"");
  CHECK_THROWS_WITH(typed_at({{"y", "log"}}, "y", {}, {}), mentions("is taken"));
  CHECK_THROWS_WITH(typed_at({{"a", "logg"}}, "a * y", {}, {}), mentions("did you mean"));
  CHECK_THROWS_WITH(typed_at({{"a", "log"}}, "a * y", {1, 0}, {}), mentions("bounds"));
  CHECK_THROWS_WITH(typed_family({.parameters = {{"a", "logit"}}, .probabilities = {{"x", "a"}, {"y", "a"}}}),
                    mentions("sum to"));
}
