#include <boost/math/distributions/gamma.hpp>
#include <boost/math/distributions/normal.hpp>
#include <boost/math/distributions/poisson.hpp>
#include <boost/math/distributions/students_t.hpp>

#include "family/evaluate.hpp"
#include "lindley/detail/lists/lists.hpp"
#include "lindley/family/response_terms.hpp"

using namespace lindley;
using namespace lindley::test;

namespace {

AnyFamily used(const std::string& name, const FamilyUse& use) {
  return family_for(family_from({.name = name}), use);
}

// The normal family with tails of its own, whatever the shipped one has.
struct NormalWithTails : Normal {
  template <LaneNumber T>
  static LogCdf<T> log_tails(const std::array<T, 2>& parameters, Lanes response, Lanes /*trials*/) {
    const T z = (response - parameters[0]) * exp(-parameters[1]);
    const LogTails tails = normal_log_tails(value_of(z));
    return {chain(z, tails.lower), chain(z, tails.upper)};
  }
};

// An exponential time whose rate is multiplied by a column.
struct Exposure {
  static constexpr auto name = "exposure";
  static constexpr std::array row_columns{"dose"};
  inline static const std::array<FamilyParameter, 1> parameters{{{.name = "rate", .link = Link::log}}};

  static auto log_density(auto y, auto dose, auto rate) { return log(dose * rate) - dose * rate * y; }
  static double cdf(double y, double dose, double rate) { return y < 0 ? 0 : -expm1(-dose * rate * y); }
  static double mean(double dose, double rate) { return 1 / (dose * rate); }
  static double simulate(Rng& rng, double dose, double rate) { return rng.exponential() / (dose * rate); }
};

struct WithoutCdf {
  static constexpr auto name = "bare";
  inline static const std::array<FamilyParameter, 1> parameters{{{.name = "mu"}}};

  static auto log_density(auto y, auto mu) { return -abs(y - mu) - std::numbers::ln2; }
  static double mean(double mu) { return mu; }
  static double simulate(Rng& rng, double mu) { return mu + rng.exponential() - rng.exponential(); }
};

// Of (from, to], in long double.
template <class Distribution>
double log_between(const Distribution& d, long double from, long double to) {
  const auto above = [&](long double y) {
    return std::isinf(y) ? (y < 0 ? 1.0L : 0.0L) : cdf(complement(d, y));
  };
  const auto below = [&](long double y) { return std::isinf(y) ? (y < 0 ? 0.0L : 1.0L) : cdf(d, y); };
  return static_cast<double>(std::log(below(from) > 0.5 ? above(from) - above(to) : below(to) - below(from)));
}

std::size_t cell_count(const AnyFamily& family, const std::vector<Observation>& rows) {
  const auto likelihood = family.bind(rows);
  std::vector<double> cells;
  likelihood->append_cells(rows, cells);
  return cells.size() / likelihood->cell_size();
}

void check_derivatives(const AnyFamily& family, const std::vector<Observation>& rows,
                       const std::vector<double>& natural) {
  const FamilyCheck check = check_gradient(family, rows, natural);
  INFO(check);
  CHECK(check.passed);
}

}  // namespace

TEST_CASE("weights multiply the log density of every family") {
  for (const std::string& name : family_names()) {
    FamilySpec spec{.name = name};
    if (name == "custom")
      spec = {.name = name, .parameters = {{"mu", "identity"}}, .log_density = "normal_lpdf(y, mu, 1)"};
    if (name == "ordered_beta") spec.bounds = {0, 10};
    if (name == "psychometric") spec = Psychometric<GumbelCurve>{.alternatives = 3}.spec();
    const AnyFamily stated = family_from(spec);
    if (stated.adapt || stated.has_categories()) continue;
    CAPTURE(name);
    const auto likelihood = stated.bind({});
    const FamilyAt plain{stated, detail::mapped(likelihood->parameters(), &FamilyParameter::centre)};
    const FamilyAt weighted{family_for(stated, {.weighted = true}), plain.predictors};
    Rng rng(3);
    std::vector<Observation> rows(12);
    double truth = 0;
    for (std::size_t i = 0; i < rows.size(); ++i) {
      rows[i].weight = 0.7 * static_cast<double>(i % 4);
      rows[i].response = plain.simulate(rows[i], rng);
      truth += rows[i].weight * plain.log_density(rows[i]);
    }
    CHECK_THAT(detail::sum_log_densities(*weighted.likelihood, rows, plain.predictors),
               WithinRel(truth, 1e-12));
    CHECK_THAT(detail::differentiate_rows(*weighted.likelihood, rows, plain.predictors).value,
               WithinRel(truth, 1e-10));
    check_muted_runs(weighted, rows);
  }
  check_derivatives(used("cumulative", {.categories = {"1", "2", "3", "4"}, .weighted = true}),
                    {{.response = 1, .weight = 2}, {.response = 4, .weight = 0.5}, {.response = 3}},
                    {0.6, -1, 0, 1});
  const std::vector<Observation> times{{.response = 0.1, .weight = 0}, {.response = 0.5}};
  const FamilyAt shifted{used("shifted_lognormal", {.weighted = true}), {0, 0, log(0.3)}};
  CHECK(shifted.family.bind(times)->parameters()[2].limit == 0.5);
  CHECK(shifted.log_density(times[0]) == 0);
}

TEST_CASE("standard errors replace sigma or add to it") {
  const Observation row{.standard_error = 0.6};
  const auto normal = [](double sd) { return [sd](double y) { return pdf(boost::math::normal(1, sd), y); }; };
  check_family({used("normal", {.has_standard_errors = true}), {1}}, midpoints(-4, 6, 4000), normal(0.6),
               row);
  check_family({used("normal", {.has_standard_errors = true, .keeps_sigma = true}), {1, log(0.8)}},
               midpoints(-6, 8, 4000), normal(1), row);
  const AnyFamily student = used("student", {.has_standard_errors = true});
  CHECK(student.formula_names == std::vector<std::string>{"mu", "nu"});
  CHECK_THAT((FamilyAt{student, {1, log(3)}}.log_density({.response = 61, .standard_error = 0.6})),
             WithinRel(log(pdf(boost::math::students_t(4), 100) / 0.6), 1e-12));
  const std::vector<Observation> rows{{.response = 2, .standard_error = 0.5},
                                      {.response = 1, .weight = 2, .standard_error = 0},
                                      {.response = 0, .standard_error = 1.5, .censoring = 1, .lower = -1}};
  const FamilyUse all{.weighted = true,
                      .censored = true,
                      .truncated = true,
                      .has_standard_errors = true,
                      .keeps_sigma = true};
  check_derivatives(used("student", all), rows, {0.5, 0.8, 4});
  AnyFamily with_tails = detail::erase_kernel(NormalWithTails{}, Normal::traits());
  with_tails.takes_standard_errors = true;
  check_derivatives(family_for(with_tails, all), rows, {0.5, 0.8});
}

TEST_CASE("only weights, or only standard errors, leave a family Gaussian") {
  using Gaussian = Likelihood::Gaussian;
  const auto check = [](const std::string& name, const FamilyUse& use, Gaussian expected) {
    const auto likelihood = used(name, use).bind({});
    CHECK(likelihood->gaussian() == Gaussian::no);
    CHECK(likelihood->weighted_gaussian() == expected);
  };
  check("normal", {.weighted = true}, Gaussian::response);
  check("lognormal", {.weighted = true}, Gaussian::log_response);
  check("normal", {.has_standard_errors = true}, Gaussian::response);
  check("normal", {.has_standard_errors = true, .keeps_sigma = true}, Gaussian::no);
  check("normal", {.weighted = true, .censored = true}, Gaussian::no);
  check("student", {.has_standard_errors = true}, Gaussian::no);
}

TEST_CASE("a truncated family is the distribution within its bounds") {
  const FamilyUse use{.truncated = true};
  const boost::math::normal_distribution<long double> normal(0, 1);
  for (const AnyFamily& family :
       {detail::erase_kernel(NormalWithTails{}, Normal::traits()), erase_family<Normal>()}) {
    for (const double lower : {-0.5, 2.0}) {
      const double log_mass = log_between(normal, lower, 3);
      check_family({family_for(family, use), {0, 0}}, midpoints(lower, 3, 1500),
                   [&](double y) { return static_cast<double>(pdf(normal, y)) / exp(log_mass); },
                   {.lower = lower, .upper = 3});
    }
    // Where the family itself would never go.
    const FamilyAt far{family_for(family, use), {0, 0}};
    const double mean = static_cast<double>(pdf(normal, 30) / cdf(complement(normal, 30)));
    CHECK_THAT(far.mean({.lower = 30}), WithinRel(mean, 1e-10));
    CHECK_THAT(far.mean({.upper = -30}), WithinRel(-mean, 1e-10));
    CHECK_THAT(log_between(normal, far.median({.lower = 30}), infinity) - log_between(normal, 30, infinity),
               WithinAbs(log(0.5), 1e-9));
    Rng rng(5);
    double total = 0;
    for (int i = 0; i < 400; ++i) total += far.simulate({.lower = 30}, rng);
    CHECK_THAT(total / 400, WithinAbs(mean, 4 / 30.0 / 20));
  }
  // Both bounds of a count are possible responses.
  const boost::math::poisson poisson(2.5);
  check_family({used("poisson", use), {log(2.5)}}, whole_numbers(1, 6),
               [&](double y) { return pdf(poisson, y) / (cdf(poisson, 6) - cdf(poisson, 0)); },
               {.lower = 1, .upper = 6});
  // With a density that is infinite at zero, and with a heavy tail.
  CHECK_THAT((FamilyAt{used("gamma", use), {log(0.2), log(0.2)}}.mean({.upper = 1})),
             WithinRel(0.2 * boost::math::gamma_p(1.2, 1) / boost::math::gamma_p(0.2, 1), 1e-6));
  CHECK_THAT((FamilyAt{used("student", use), {0, 0, 0}}.mean({.lower = 0})),
             WithinRel(std::numbers::sqrt2, 1e-9));
}

TEST_CASE("censored rows keep their digits far into both tails") {
  const FamilyUse use{.censored = true};
  const auto check = [](const FamilyAt& at, const auto& truth, const std::vector<double>& cuts) {
    for (const double y : cuts) {
      CAPTURE(at.family.spec.name, y);
      for (const Observation& row : {Observation{.response = y, .censoring = -1},
                                     {.response = y, .censoring = 1},
                                     {.response = y, .censoring = 2, .end = y + 2}}) {
        const double expected = log_between(truth, row.censoring < 0 ? -infinity : y,
                                            row.censoring < 0    ? y
                                            : row.censoring == 1 ? infinity
                                                                 : row.end);
        CHECK_THAT(at.log_density(row), WithinAbs(expected, 1e-9 * (1 - expected)));
        const detail::SharedGradient gradient = at.gradient(row);
        CHECK_THAT(gradient.value, WithinAbs(expected, 1e-9 * (1 - expected)));
        FamilyAt above = at, below = at;
        above.predictors[0] += 1e-4;
        below.predictors[0] -= 1e-4;
        const double slope = (above.log_density(row) - below.log_density(row)) / 2e-4;
        CHECK_THAT(gradient.derivatives[0], WithinAbs(slope, 1e-5 * (1 + std::abs(slope))));
      }
    }
  };
  const boost::math::normal_distribution<long double> normal(1, 2);
  const AnyFamily with_tails = family_for(detail::erase_kernel(NormalWithTails{}, Normal::traits()), use);
  check({with_tails, {1, log(2)}}, normal, {-150, -20, 0.3, 12, 150});
  check({used("normal", use), {1, log(2)}}, normal, {-150, -20, 0.3, 12, 150});
  check({used("gamma", use), {log(6), log(3)}}, boost::math::gamma_distribution<long double>(3, 2),
        {1e-120, 0.1, 5, 60, 3000});
  check({used("student", use), {0, 0, log(2)}}, boost::math::students_t_distribution<long double>(3),
        {-1e4, -2, 40, 1e4});
  check({used("poisson", use), {log(900)}}, boost::math::poisson_distribution<long double>(900),
        {0, 700, 900, 1200, 3000});
}

TEST_CASE("censoring, truncation and weights combine, and rows still merge") {
  const FamilyUse use{.weighted = true, .censored = true, .truncated = true};
  std::vector<Observation> rows;
  rows.reserve(32);
  for (int i = 0; i < 30; ++i) {
    rows.push_back({.response = i % 3 == 0 ? 2 : 1 + 0.03 * i,
                    .weight = 1.5,
                    .censoring = i % 3 == 0 ? 1.0 : 0,
                    .lower = 0.5,
                    .upper = 4});
  }
  CHECK(cell_count(used("lognormal", use), rows) == 1);
  rows.push_back({.response = 0.7, .censoring = -1, .lower = 0.2});
  rows.push_back({.response = 0, .weight = 3, .censoring = 2, .end = 1});
  for (const std::string name : {"lognormal", "gamma", "weibull"}) {
    check_derivatives(used(name, use), rows, {0.7, 1.3});
    check_muted_runs({used(name, use), {0.2, 0.1}}, rows);
  }
  // A censored value is within the bounds too.
  const boost::math::normal_distribution<long double> normal(0, 1);
  CHECK_THAT((FamilyAt{used("normal", use), {0, 0}}.log_density(rows[0])),
             WithinRel(1.5 * (log_between(normal, 2, 4) - log_between(normal, 0.5, 4)), 1e-10));
  // A family that is used twice has its terms once.
  CHECK((FamilyAt{family_for(used("normal", use), use), {0, 0}}.log_density(rows[1])) ==
        (FamilyAt{used("normal", use), {0, 0}}.log_density(rows[1])));
  const std::vector<Observation> times{
      {.response = 0.1, .censoring = 1}, {.response = 0, .censoring = 2, .end = 0.4}, {0.5}};
  CHECK(used("shifted_lognormal", use).bind(times)->parameters()[2].limit == 0.4);
}

TEST_CASE("simulated rows are censored at their deadline, also those that met it") {
  std::vector<Observation> rows(2000, {.response = 0.5, .censoring = 1});
  std::fill_n(rows.begin(), 1500, Observation{.response = 0.1});
  const std::vector<double> zeros(rows.size());
  const std::array parameters{zeros.data(), zeros.data()};
  std::vector<Observation> simulated(rows.size());
  Rng rng(2);
  used("normal", {.censored = true}).bind(rows)->simulate_rows({rows, parameters}, rng, simulated.data());
  CHECK(std::ranges::all_of(simulated, [](const Observation& row) {
    return row.censoring == 1 ? row.response == 0.5 : row.response < 0.5;
  }));
  const double p = normal_cdf(-0.5);
  CHECK_THAT(static_cast<double>(std::ranges::count(simulated, 1.0, &Observation::censoring)),
             WithinAbs(2000 * p, 4 * std::sqrt(2000 * p * (1 - p))));
}

TEST_CASE("an own family reads its row columns, under response terms too") {
  const AnyFamily family = erase_family<Exposure>();
  CHECK(family.row_columns == std::vector<std::string>{"dose"});
  const std::array doses{2.0, 5.0};
  const std::vector<Observation> rows{{.response = 0.3, .columns = {&doses[0], 1}},
                                      {.response = 0.3, .censoring = 1, .columns = {&doses[1], 1}}};
  const FamilyAt at{family_for(family, {.censored = true}), {log(1.5)}};
  CHECK_THAT(at.log_density(rows[0]), WithinRel(log(3) - 0.9, 1e-12));
  CHECK_THAT(at.gradient(rows[1]).value, WithinRel(-2.25, 1e-12));
  CHECK_THAT(at.mean(rows[1]), WithinRel(1 / 7.5, 1e-12));
  CHECK(cell_count(family, rows) == 2);
  check_derivatives(at.family, rows, {1.5});
}

TEST_CASE("response terms name what is wrong") {
  const auto objection = [](const std::string& name, const FamilyUse& use, const Observation& row) {
    return used(name, use).bind({&row, 1})->objection(row).value_or("");
  };
  CHECK(objection("normal", {.weighted = true}, {.weight = -1}) == "the weight -1 is negative");
  CHECK(objection("normal", {.has_standard_errors = true}, {.standard_error = -2}) ==
        "the standard error -2 is negative");
  CHECK_THAT(objection("normal", {.has_standard_errors = true}, {}), mentions("sigma = TRUE"));
  CHECK_THAT(objection("normal", {.truncated = true}, {.response = 3, .upper = 2}),
             mentions("3 is outside the bounds"));
  CHECK_THAT(objection("normal", {.truncated = true}, {.lower = 0, .upper = 0}), mentions("not below"));
  CHECK_THAT(objection("normal", {.censored = true}, {.response = 1, .censoring = 2, .end = 1}),
             mentions("not above its start"));
  CHECK_THAT(objection("lognormal", {.censored = true}, {.censoring = -1}),
             mentions("no possible response lies below"));
  CHECK_THAT(objection("lognormal", {.censored = true}, {.response = -1, .censoring = 1}),
             mentions("not positive"));
  CHECK_THROWS_WITH(used("poisson", {.has_standard_errors = true}), mentions("takes no se()"));
  CHECK_THROWS_WITH(used("lognormal", {.has_standard_errors = true}), mentions("takes no se()"));
  CHECK_THROWS_WITH(used("normal", {.modelled = {"sigma"}, .has_standard_errors = true}),
                    mentions("sigma = TRUE"));
  CHECK_THROWS_WITH(used("cumulative", {.categories = {"1", "2"}, .censored = true}),
                    mentions("weights() only"));
  CHECK_THROWS_WITH(family_for(erase_family<WithoutCdf>(), {.censored = true}).bind(rows_of({0.5})),
                    mentions("has no cdf"));
}
