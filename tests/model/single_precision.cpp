#include <cmath>
#include <string>
#include <vector>

#include "lindley/family/catalogue.hpp"
#include "lindley/model/sample.hpp"
#include "support/experiment.hpp"
#include "support/targets.hpp"

using namespace lindley;

namespace {

// Each observer has one more stimulus than the last, from `lowest` on. They fill long runs at any width.
Table observers(double lowest = 0, double trials = 9) {
  Rng rng(5);
  std::vector<double> id, x, n, y;
  for (int person = 0; person < 12; ++person) {
    const double threshold = 4 + 0.5 * rng.normal();
    const int stimuli = 33 + person;
    for (int step = 0; step < stimuli; ++step) {
      const double strength = 8.0 * step / stimuli;
      id.push_back(person);
      x.push_back(lowest + strength);
      n.push_back(trials);
      y.push_back(rng.binomial(trials, 0.05 + 0.9 * inv_logit(1.5 * (strength - threshold))));
    }
  }
  return Table({{"id", id}, {"x", x}, {"n", n}, {"y", y}});
}

AnyModel curve_model(const std::string& curve, const Table& table, double centre = 4) {
  return {family_from({.name = "binomial", .link = "identity"}),
          {"y | trials(n) ~ " + curve, "a + b ~ 1 + (1 | id)"},
          table,
          {prior({.class_name = "b", .nlpar = "a"}, normal(centre, 1)),
           prior({.class_name = "b", .nlpar = "b"}, normal(0, 1))},
          {.nonlinear = true}};
}

struct Errors {
  double of_density, of_gradient;
};

Errors errors_of_singles(const AnyModel& model) {
  detail::PosteriorTarget target = target_of(model);
  REQUIRE(target.has_single_precision());
  Rng rng(2);
  const Vector position = target.start(target.seek_optimum(0, {}, rng), false, rng);
  Vector exact(position.size()), quick(position.size());
  const double density = target.log_density(position, exact);
  target.set_precision(detail::Precision::single);
  const double error = std::abs(target.log_density(position, quick) - density);
  return {error, (quick - exact).norm() / exact.norm()};
}

void check_singles_serve(const AnyModel& model) {
  const auto [of_density, of_gradient] = errors_of_singles(model);
  CHECK(of_density > 0);
  CHECK(of_density < 2e-3);
  CHECK(of_gradient < 1e-3);
}

}  // namespace

TEST_CASE("single precision follows the exact density of any sigmoid in a formula") {
  const std::string curve = GENERATE(as<std::string>(), "inv_logit(exp(b) * (x - a))",
                                     "inv_logit(b - 3) + (0.95 - inv_logit(b - 3)) * Phi((x - a) / exp(b))",
                                     "0.98 - 0.9 * (0.5 + 0.5 * erf(exp(b) * (a - x)))",
                                     "0.04 + 0.92 * (1 - exp(-(x / exp(a - 3))^exp(b)))");
  INFO(curve);
  check_singles_serve(curve_model(curve, observers()));
}

TEST_CASE("single precision follows the psychometric family, also with stimuli far from zero") {
  const std::string curve = GENERATE(as<std::string>(), "normal", "logistic", "gumbel", "weibull");
  const double falling = GENERATE(0, 1), lowest = GENERATE(0, 1e6);
  if (curve == "weibull" && lowest > 0) return;
  INFO(curve << ", falling " << falling << ", from " << lowest);
  const FamilySpec spec{.name = "psychometric", .curve = curve, .constants = {{"falling", falling}}};
  check_singles_serve(
      AnyModel(family_from(spec), {"y | trials(n) ~ x", "alpha ~ 1 + (1 | id)"}, observers(lowest)));
}

TEST_CASE("where floats can't serve, the exact density does") {
  // An asymptote above 1 that the stimuli never reach, and errors that a steep curve makes all but
  // impossible.
  const std::string curve =
      GENERATE(as<std::string>(), "1.5 * inv_logit(0.05 * inv_logit(b) * x - exp(a - 4))",
               "inv_logit((9 + exp(b)) * (x - a) - 15 * (1 - inv_logit(b) / 100))");
  INFO(curve);
  CHECK(errors_of_singles(curve_model(curve, observers())).of_density < 1e-3);
  CHECK_FALSE(target_of(curve_model("inv_logit(b * (x - a))", observers(0, 1e6))).has_single_precision());
  CHECK_FALSE(target_of(curve_model("inv_logit(b * sin(x - a))", observers())).has_single_precision());
}

TEST_CASE("a curve that single precision steers has the posterior of quadrature") {
  const Table table = observers(0, 2);
  const AnyModel model(family_from({.name = "binomial", .link = "identity"}),
                       {"y | trials(n) ~ 0.05 + 0.9 * Phi(exp(b) * (x - a))", "a + b ~ 1"}, table,
                       {prior({.class_name = "b", .nlpar = "a"}, normal(4, 1)),
                        prior({.class_name = "b", .nlpar = "b"}, normal(0, 1))},
                       {.nonlinear = true});
  REQUIRE(target_of(model).has_single_precision());
  const auto x = table["x"].numbers(), y = table["y"].numbers();
  double mass = 0, first = 0, second = 0;
  for (int i = 0; i < 80; ++i) {
    for (int j = 0; j < 80; ++j) {
      const double a = 3 + 0.025 * i, b = -1.2 + 0.025 * j;
      double log_density = -(square(a - 4) + b * b) / 2;
      for (Index row = 0; row < std::ssize(x); ++row) {
        const double p = 0.05 + 0.9 * normal_cdf(std::exp(b) * (x[row] - a));
        log_density += y[row] * std::log(p) + (2 - y[row]) * std::log1p(-p);
      }
      mass += std::exp(log_density);
      first += b * std::exp(log_density);
      second += b * b * std::exp(log_density);
    }
  }
  check_moments(sample(model)["b_b_Intercept"], first / mass,
                std::sqrt(second / mass - square(first / mass)));
}
