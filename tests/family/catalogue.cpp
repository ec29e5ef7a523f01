#include "family/evaluate.hpp"

#include "lindley/detail/text/text.hpp"

using namespace lindley;
using namespace lindley::test;

namespace {

double last_argument(const std::string& prior) {
  const std::size_t start = prior.rfind(' ') + 1;
  return detail::parse_number(prior.substr(start, prior.size() - 1 - start)).value_or(not_a_number);
}

}  // namespace

TEST_CASE("every family can be named, and its spec gives it again") {
  for (const std::string& name : family_names()) {
    FamilySpec spec{.name = name};
    if (name == "ordered_beta") spec.bounds = {0, 10};
    if (name == "custom") spec = {.name = name, .parameters = {{"mu", ""}}, .log_density = "-abs(y - mu)"};
    if (name == "psychometric") spec = Psychometric<GumbelCurve>{.alternatives = 3}.spec();
    const AnyFamily family = family_from(spec);
    CHECK(family.spec.name == name);
    CHECK(family_from(family.spec).formula_names == family.formula_names);
    // Binding tolerates impossible rows, so that they can be objected to.
    const auto likelihood = family.bind(rows_of({1, not_a_number, -infinity, -3, 1e300}));
    CHECK(likelihood->objection({not_a_number}));
    const std::array columns{1.0};
    const double possible = family.support.upper == 1 ? 0.5 : 1;
    CHECK(!likelihood->objection({.response = possible, .stimulus = 1, .columns = columns}));
    CHECK(likelihood->has_stimulus() == (name == "psychometric"));
    CHECK((likelihood->gaussian() != Likelihood::Gaussian::no) == (name == "normal" || name == "lognormal"));
  }
  CHECK(family_from({.name = "gaussian", .link = "identity"}).spec.name == "normal");
  CHECK(family_from({.name = "bernoulli", .link = "probit"}).bind({})->parameters()[0].link == Link::probit);
}

TEST_CASE("a field that a family would ignore is refused") {
  const auto refused = [](const FamilySpec& spec, const std::string& words) {
    CHECK_THROWS_WITH(family_from(spec), mentions(words));
  };
  refused({.name = "lognormall"}, "did you mean \"lognormal\"");
  refused({.name = "normal", .link = "log"}, "no log link");
  refused({.name = "binomial", .link = "probitt"}, "probit");
  refused({.name = "cumulative", .link = "identity"}, "no identity link");
  refused({.name = "poisson", .bounds = {0, 1}}, "bounds");
  refused({.name = "binomial", .curve = "normal"}, "curve");
  refused({.name = "binomial", .constants = {{"lapse", 0.1}}}, "lapse");
  refused({.name = "ordered_beta", .bounds = {1, 0}}, "lower first");
  refused({.name = "cumulative", .constants = {{"categories", 2.5}}}, "whole number");
  refused({.name = "psychometric"}, "needs a curve");
  refused({.name = "psychometric", .link = "logit", .curve = "normal"}, "no link");
  refused({.name = "psychometric", .curve = "normal", .constants = {{"laps", 0}}}, "did you mean \"lapse\"");
  refused(Psychometric<NormalCurve>{.lapse = 1}.spec(), "below 1");
  refused(Psychometric<NormalCurve>{.alternatives = 1}.spec(), "from 2");
  refused(Psychometric<NormalCurve>{.alternatives = 2, .guess = 0.5}.spec(), "only one");
}

TEST_CASE("impossible rows are described") {
  const auto objection = [](const std::string& name, const Observation& row) {
    return family_from({.name = name}).bind({&row, 1})->objection(row).value_or("");
  };
  CHECK(objection("binomial", {3, 2}) == "3 successes in 2 trials");
  CHECK_THAT(objection("binomial", {1, 2.5}), mentions("trials, 2.5"));
  CHECK_THAT(objection("lognormal", {0}), mentions("not positive"));
  CHECK_THAT(objection("negbinomial", {1.5}), mentions("not a count"));
  CHECK_THAT(objection("cumulative", {0}), mentions("not a category"));
  CHECK_THAT(objection("cumulative", {1e9}), mentions("1 to 200"));
}

TEST_CASE("the data set an ordinal family's cutpoints and a shift's limit") {
  const auto ordinal = erase_family<Cumulative>().bind(rows_of({1, 4, 4, 2}));
  REQUIRE(ordinal->parameters().size() == 4);
  CHECK(ordinal->parameters()[3].name == "b_Intercept[3]");
  CHECK(ordinal->parameters()[1].default_prior == "dirichlet(1, 1, 1, 1)");
  CHECK(ordinal->parameters()[2].centre < ordinal->parameters()[3].centre);
  CHECK(erase_family<ShiftedLogNormal>().bind(rows_of({0.5, 0.31, 0.9}))->parameters()[2].limit == 0.31);
}

TEST_CASE("default scales follow the data's units") {
  for (const std::vector<double>& seconds : {std::vector{0.4, 0.9, 0.55, 1.7}, std::vector{0.4, 0.4}}) {
    std::vector<Observation> rows = rows_of(seconds);
    for (Observation& row : rows) row.stimulus = row.response;
    std::vector<Observation> scaled = rows;
    for (Observation& row : scaled) row.stimulus = row.response *= 1000;

    // The power of the unit that each parameter carries, or that its exponential does.
    const auto check = [&](const AnyFamily& family, bool on_logs, const std::vector<int>& powers) {
      CAPTURE(family.spec.name);
      const auto before = family.bind(rows)->parameters();
      const auto after = family.bind(scaled)->parameters();
      for (std::size_t i = 0; i < powers.size(); ++i) {
        const double factor = pow(1000, powers[i]);
        const bool linear = before[i].link == Link::identity && !on_logs;
        CHECK_THAT(after[i].centre,
                   WithinAbs(linear ? before[i].centre * factor : before[i].centre + log(factor), 1e-9));
        CHECK_THAT(after[i].spread, WithinRel(before[i].spread * (linear ? factor : 1), 1e-9));
        if (before[i].default_prior.empty()) continue;
        CHECK_THAT(last_argument(after[i].default_prior),
                   WithinRel(last_argument(before[i].default_prior) * factor, 1e-9));
      }
    };
    check(erase_family<Normal>(), false, {1, 1});
    check(erase_family<StudentT>(), false, {1, 1, 0});
    check(erase_family<ExGaussian>(), false, {1, 1, 1});
    check(erase_family<LogNormal>(), true, {1, 0});
    check(erase_family<Gamma>(), true, {1, 0});
    check(erase_family<ShiftedLogNormal>(), true, {1, 0, 1});
    check(erase_family<Psychometric<NormalCurve>>(), false, {1, -1, 0});
    check(erase_family<Psychometric<WeibullCurve>>(), true, {1, 0, 0});
  }
}

TEST_CASE("links invert, with the right derivative") {
  for (const Link link :
       {Link::identity, Link::log, Link::log_minus_one, Link::logit, Link::probit, Link::cloglog}) {
    CHECK(link_from(link_name(link)) == link);
    CHECK_THAT(to_link_scale(link, to_natural_scale(link, -0.7)), WithinAbs(-0.7, 1e-14));
    const double slope = (to_natural_scale(link, 0.3 + 1e-6) - to_natural_scale(link, 0.3 - 1e-6)) / 2e-6;
    CHECK_THAT(natural_per_link(link, 0.3), WithinRel(slope, 1e-8));
  }
}
