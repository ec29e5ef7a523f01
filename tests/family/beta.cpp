#include "family/evaluate.hpp"

using namespace lindley;
using namespace lindley::test;

namespace {

using Wide = long double;

Wide wide_log_beta(Wide a, Wide b) { return std::lgamma(a) + std::lgamma(b) - std::lgamma(a + b); }

double log_beta_binomial(Wide y, Wide n, Wide mu, Wide phi) {
  return static_cast<double>(wide_log_beta(y + mu * phi, n - y + (1 - mu) * phi) -
                             wide_log_beta(mu * phi, (1 - mu) * phi) - wide_log_beta(y + 1, n - y + 1) -
                             log(n + 1));
}

}  // namespace

TEST_CASE("beta families agree with their formulas, their simulation and their derivatives") {
  for (const Link link : {Link::logit, Link::cloglog, Link::identity}) {
    const double eta = to_link_scale(link, 0.375);
    check_family({erase_family(Beta{link}), {eta, log(8)}}, midpoints(0, 1, 3000),
                 [](double y) { return 105 * y * y * pow(1 - y, 4); });
    for (const int trials : {12, 70}) {
      check_family({erase_family(BetaBinomial{link}), {eta, log(5)}}, whole_numbers(0, trials),
                   [&](double y) { return exp(log_beta_binomial(y, trials, 0.375, 5)); },
                   {.trials = 1.0 * trials});
    }
  }
  CHECK_THAT(erase_family<Beta>().bind({})->objection({1}).value_or(""), mentions("ordered_beta"));
  CHECK_THAT(erase_family<Beta>().bind({})->objection({40}).value_or(""), mentions("bounds 0 and 1"));
}

TEST_CASE("beta families are right far into their tails, and at their limits") {
  const double eta = GENERATE(-300.0, -6.0, 0.4), log_phi = GENERATE(-12.0, 0.0, 9.0);
  const Wide mu = 1 / (1 + exp(-Wide{eta})), phi = exp(Wide{log_phi});
  CAPTURE(eta, log_phi);
  for (const double y : {1e-250, 0.6, 1 - 1e-15}) {
    const Wide truth = (mu * phi - 1) * log(Wide{y}) + ((1 - mu) * phi - 1) * log1p(-Wide{y}) -
                       wide_log_beta(mu * phi, (1 - mu) * phi);
    CHECK_THAT((FamilyAt{erase_family<Beta>(), {eta, log_phi}}.log_density({y})),
               WithinRel(static_cast<double>(truth), 1e-10));
  }
  for (const double y : {0, 1, 30, 5000}) {
    CHECK_THAT((FamilyAt{erase_family<BetaBinomial>(), {eta, log_phi}}.gradient({y, 5000}).value),
               WithinAbs(log_beta_binomial(y, 5000, mu, phi), 1e-9));
  }
  CHECK_THAT((FamilyAt{erase_family<BetaBinomial>(), {0.4, 40}}.log_density({30, 90})),
             WithinAbs(FamilyAt{erase_family<Binomial>(), {0.4}}.log_density({30, 90}), 1e-10));
}

TEST_CASE("an overdispersed psychometric curve gives the mean of a beta-binomial") {
  const auto check = [](const AnyFamily& family, const std::vector<double>& predictors, double mu) {
    CHECK(family.formula_names.back() == "phi");
    check_family({family_from(family.spec), predictors}, whole_numbers(0, 15),
                 [&](double y) { return exp(log_beta_binomial(y, 15, mu, 7)); },
                 {.trials = 15, .stimulus = 2});
  };
  const double height = inv_logit(0.8), lapse = inv_logit(-2);
  check(erase_family(Psychometric<LogisticCurve>{.lapse = 0, .overdispersed = true}), {1.2, 0, log(7)},
        height);
  check(erase_family(Psychometric<LogisticCurve>{.overdispersed = true}), {1.2, 0, -2, log(7)},
        lapse / 2 + (1 - lapse) * height);
  check(
      erase_family(Psychometric<LogisticCurve>{.model_guess = true, .falling = true, .overdispersed = true}),
      {1.2, 0, -2, 0, log(7)}, 0.5 + 0.5 * (1 - lapse) * (1 - height));

  // At a stimulus of zero, this curve gives no successes.
  CHECK(check_gradient(Psychometric<WeibullCurve>{.lapse = 0, .overdispersed = true}, {{0, 9, 0}, {4, 9, 3}},
                       {2, 0.5, 7})
            .passed);
}
