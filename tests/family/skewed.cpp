#include "family/evaluate.hpp"

using namespace lindley;
using namespace lindley::test;

namespace {

constexpr double pi = std::numbers::pi;

double wald_density(double y, double mu, double shape) {
  return sqrt(shape / (2 * pi * y * y * y)) * exp(-shape * square(y - mu) / (2 * mu * mu * y));
}

void check_far_out(const FamilyAt& at, double y, long double density) {
  CAPTURE(at.family.spec.name, y);
  CHECK_THAT(at.log_density({y}), WithinRel(static_cast<double>(log(density)), 1e-12));
  CHECK_THAT(at.gradient({y}).value, WithinRel(static_cast<double>(log(density)), 1e-12));
}

}  // namespace

TEST_CASE("skewed families agree with their formulas, their simulation and their derivatives") {
  const double scale = 3 / std::tgamma(1.4);
  check_family({erase_family<Weibull>(), {log(3), log(2.5)}}, midpoints(0, 14, 5000),
               [&](double y) { return 2.5 / scale * pow(y / scale, 1.5) * exp(-pow(y / scale, 2.5)); });
  check_family({erase_family<Exponential>(), {log(2)}}, midpoints(0, 40, 10000),
               [](double y) { return exp(-y / 2) / 2; });
  for (const Link link : {Link::log, Link::identity}) {
    check_family({erase_family(InverseGaussian{link}), {to_link_scale(link, 2), log(15)}},
                 midpoints(0, 14, 5000), [](double y) { return wald_density(y, 2, 15); });
  }
  check_family({erase_family<ShiftedInverseGaussian>(), {log(0.4), log(3), log(0.2)}},
               midpoints(0.1, 3, 5000), [](double y) { return wald_density(y - 0.2, 0.4, 3); });
  const double delta = -3 / sqrt(10), omega = 2 / sqrt(1 - 2 * delta * delta / pi);
  const double xi = 1 - omega * delta * sqrt(2 / pi);
  check_family({erase_family<SkewNormal>(), {1, log(2), -3}}, midpoints(-16, 10, 5000), [&](double y) {
    const double z = (y - xi) / omega;
    return exp(-z * z / 2) * erfc(3 * z / sqrt(2)) / (omega * sqrt(2 * pi));
  });
}

TEST_CASE("skewed densities are right far into their tails") {
  const long double wide_pi = std::numbers::pi_v<long double>;
  for (const long double y : {1e-3, 60.0}) {
    const auto at = static_cast<double>(y);
    check_far_out({erase_family<Weibull>(), {0, log(2)}}, at, wide_pi / 2 * y * exp(-wide_pi / 4 * y * y));
    check_far_out({erase_family<Exponential>(), {-4}}, at, exp(4 - y * exp(4.0L)));
    check_far_out({erase_family<InverseGaussian>(), {0, log(8)}}, at,
                  sqrt(4 / (wide_pi * y * y * y)) * exp(-4 * (y - 1) * (y - 1) / y));
  }
  for (const long double y : {-70.0, 90.0}) {
    const long double inverse_scale = sqrt(1 - 1 / wide_pi), z = 1 / sqrt(wide_pi) + inverse_scale * y;
    check_far_out({erase_family<SkewNormal>(), {0, 0, 1}}, static_cast<double>(y),
                  inverse_scale * exp(-z * z / 2) * erfc(-z / sqrt(2.0L)) / sqrt(2 * wide_pi));
  }
  CHECK(FamilyAt{erase_family<ShiftedInverseGaussian>(), {0, 0, 0}}.gradient({1}).value == -infinity);
  CHECK(FamilyAt{erase_family(InverseGaussian{Link::identity}), {-1, 0}}.gradient({1}).value == -infinity);
}

TEST_CASE("medians without a closed form are found at any shape") {
  for (const double shape : {-300.0, -20.0, -3.0, -1.0, 0.0, 0.5, 2.0, 8.0, 20.0}) {
    for (const FamilyAt& at : {FamilyAt{erase_family<InverseGaussian>(), {1, shape}},
                               FamilyAt{erase_family<SkewNormal>(), {1, 0, shape}}}) {
      CAPTURE(at.family.spec.name, shape);
      CHECK_THAT(at.cdf({at.median()}), WithinAbs(0.5, 1e-10));
    }
  }
}

TEST_CASE("extreme parameters give no NaN, and default centres suit every row") {
  for (const char* name :
       {"weibull", "exponential", "inverse_gaussian", "shifted_inverse_gaussian", "skew_normal", "beta",
        "beta_binomial", "geometric", "von_mises", "swap_mixture"}) {
    const AnyFamily family = family_from({.name = name});
    const std::array columns{1.0};
    std::vector<Observation> rows =
        rows_of(family.is_discrete() ? std::vector{0.0, 3.0, 90.0} : std::vector{1e-6, 0.3, 0.99});
    for (Observation& row : rows) row = {.response = row.response, .trials = 90, .columns = columns};
    const auto likelihood = family.bind(rows);
    std::vector<double> point;
    for (const FamilyParameter& parameter : likelihood->parameters()) point.push_back(parameter.centre);
    CAPTURE(name);
    CHECK(std::isfinite(detail::sum_log_densities(*likelihood, rows, point)));

    const std::array extremes{-1e300, -800.0, -300.0, -40.0, 0.0, 40.0, 300.0, 800.0, 1e300};
    Rng rng(3);
    for (int attempt = 0; attempt < 200; ++attempt) {
      for (double& value : point) value = extremes[rng.below(std::ssize(extremes))];
      CAPTURE(point);
      CHECK(detail::differentiate_rows(*likelihood, rows, point).value < infinity);
    }
  }
}
