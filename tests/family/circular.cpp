#include <boost/math/special_functions/bessel.hpp>

#include "family/evaluate.hpp"

using namespace lindley;
using namespace lindley::test;

namespace {

constexpr double pi = std::numbers::pi;

double von_mises_density(double x, double kappa) {
  return exp(kappa * cos(x)) / (2 * pi * boost::math::cyl_bessel_i(0, kappa));
}

// As `check_family`, with the circular mean and median.
void check_circular(const FamilyAt& at, const std::function<double(double)>& truth, Observation row = {}) {
  Rng rng(20);
  std::vector<double> draws(10000);
  for (double& draw : draws) draw = at.simulate(row, rng);
  std::vector<Observation> rows(40, row);
  for (std::size_t i = 0; i < rows.size(); ++i) {
    rows[i].response = draws[i];
    CHECK_THAT(at.log_density(rows[i]), WithinAbs(log(truth(draws[i])), 1e-12));
  }
  std::sort(draws.begin(), draws.end());

  const double mean = at.mean(row), median = mean + std::remainder(at.median(row) - mean, 2 * pi);
  double mass = 0, sines = 0, cosines = 0, below_median = 0;
  int index = 0;
  for (const auto& [y, width] : midpoints(-pi, pi, 10000)) {
    const double probability = width * truth(y);
    mass += probability;
    sines += probability * sin(y);
    cosines += probability * cos(y);
    if (mean + std::remainder(y - mean, 2 * pi) < median) below_median += probability;
    if (++index % 250 != 0) continue;
    row.response = y + width / 2;
    CHECK_THAT(at.cdf(row), WithinAbs(mass, 1e-6));
    const auto below = std::upper_bound(draws.begin(), draws.end(), row.response) - draws.begin();
    CHECK_THAT(static_cast<double>(below) / 10000, WithinAbs(mass, 0.023));  // Kolmogorov's bound
  }
  CHECK_THAT(mass, WithinAbs(1, 1e-12));
  CHECK_THAT(mean, WithinAbs(std::atan2(sines, cosines), 1e-9));
  CHECK_THAT(below_median, WithinAbs(0.5, 3e-3));

  std::vector<double> natural = at.predictors;
  for (std::size_t i = 0; i < natural.size(); ++i)
    natural[i] = to_natural_scale(at.likelihood->parameters()[i].link, natural[i]);
  const FamilyCheck check = check_gradient(at.family, rows, natural);
  INFO(check);
  CHECK(check.passed);
  check_muted_runs(at, rows);
}

}  // namespace

TEST_CASE("log I0 and I1 / I0 are good to 1e-13 from 0 to a million") {
  std::vector<double> points{1e-150, 1e-8, 19.999999, 20, 1e6};
  for (int k = -100; k < 280; ++k) points.push_back(exp(0.05 * k));
  for (std::size_t i = 0; i < points.size(); ++i) {
    // The trapezoid rule on the integrals that define them, over the angles that count.
    const long double x = points[i], reach = std::min(std::numbers::pi_v<long double>, 14 / sqrt(x));
    long double i0 = 0, difference = 0;
    for (int k = 0; k < 200; ++k) {
      const long double versine = 2 * std::pow(sin((k + 0.5L) * reach / 400), 2);
      i0 += exp(-x * versine);
      difference += versine * exp(-x * versine);
    }
    long double scaled = log(i0 * reach / 200 / std::numbers::pi_v<long double>);
    long double plain = scaled + x, ratio = 1 - difference / i0;
    if (x < 1e-3) {
      plain = x * x / 4;
      ratio = x / 2;
      scaled = plain - x;
    }
    const auto found = detail::log_bessel_i0_forms(detail::load_padded(points.data(), i, points.size()));
    CAPTURE(x);
    CHECK_THAT(found.plain.value[0], WithinRel(static_cast<double>(plain), 1e-13));
    CHECK_THAT(found.plain.slope[0], WithinRel(static_cast<double>(ratio), 1e-13));
    CHECK_THAT(found.scaled.value[0], WithinRel(static_cast<double>(scaled), 1e-13));
    CHECK_THAT(found.scaled.slope[0], WithinRel(static_cast<double>(-difference / i0), 1e-13));
  }
  const WithSlope<Lanes> at_zero = detail::log_bessel_i0_forms(0).plain;
  CHECK(all((at_zero.value == 0) & (at_zero.slope == 0)));
}

TEST_CASE("the von Mises family agrees with its formula, its simulation and its derivatives") {
  for (const double kappa : {0.05, 3.0, 60.0}) {
    check_circular({erase_family<VonMises>(), {tan(1.4), log(kappa)}},
                   [&](double y) { return von_mises_density(y - 2.8, kappa); });
  }
  check_circular({erase_family(VonMises{Link::identity}), {-8, log(2)}},
                 [](double y) { return von_mises_density(y + 8, 2); });

  // A large kappa gives a normal distribution.
  const FamilyAt narrow{erase_family<VonMises>(), {0, 30}};
  const double sd = exp(-15);
  CHECK_THAT(narrow.log_density({2 * sd}), WithinAbs(15 - 2 - log_sqrt_two_pi, 1e-11));
  CHECK_THAT(narrow.cdf({-2 * sd}), WithinRel(normal_cdf(-2), 1e-7));
  CHECK_THAT(narrow.log_density({pi}), WithinRel(15 - 2 * exp(30) - log_sqrt_two_pi, 1e-14));

  std::vector<double> cells;
  narrow.likelihood->append_cells(rows_of({-3, 0.1, 2}), cells);
  CHECK(std::ssize(cells) == narrow.likelihood->cell_size());
  CHECK_THAT(narrow.likelihood->objection({-135}).value_or(""), mentions("looks like degrees"));
  CHECK_THAT(narrow.likelihood->objection({5}).value_or(""), mentions("2 pi"));
}

TEST_CASE("the tan_half link inverts, with the right derivative") {
  CHECK(link_from("tan_half") == Link::tan_half);
  CHECK_THAT(to_link_scale(Link::tan_half, pi / 2), WithinAbs(1, 1e-15));
  const auto angle = detail::apply_inverse_link(Link::tan_half, Dual<Lanes, 1>::variable(sqrt(3), 0));
  CHECK_THAT(angle.value[0], WithinAbs(2 * pi / 3, 1e-15));
  CHECK_THAT(angle.partials[0][0], WithinAbs(0.5, 1e-15));
  CHECK_THAT(natural_per_link(Link::tan_half, sqrt(3)), WithinAbs(0.5, 1e-15));
}

TEST_CASE("the swap mixture agrees with its formula, its simulation and its derivatives") {
  const std::array lures{2.0, not_a_number, -4.0, -0.7};
  const auto swapped = [](double y) {
    return (von_mises_density(y - 2, 9) + von_mises_density(y + 4, 9) + von_mises_density(y + 0.7, 9)) / 3;
  };
  const auto terms = [&](double y, double memory) {
    return std::array{memory * 0.7 * von_mises_density(y - 0.2, 9), memory * 0.3 * swapped(y),
                      (1 - memory) / (2 * pi)};
  };
  const auto total = [](const std::array<double, 3>& each) { return each[0] + each[1] + each[2]; };
  const FamilyAt at{erase_family<SwapMixture>(), {tan(0.1), log(9), logit(0.8), logit(0.3)}};
  check_circular(at, [&](double y) { return total(terms(y, 0.8)); }, {.columns = lures});
  const std::array none{not_a_number};
  check_circular(at, [](double y) { return 0.8 * von_mises_density(y - 0.2, 9) + 0.1 / pi; },
                 {.columns = none});
  CHECK(at.gradient({.response = 1, .columns = none}).derivatives[3] == 0);

  // Rows with different numbers of non-targets share a register.
  const std::vector<Observation> rows{{.response = 1, .columns = none}, {.response = 1.2, .columns = lures}};
  std::vector<std::array<double, 2>> values;
  std::vector<const double*> inputs;
  values.reserve(4);
  inputs.reserve(4);
  for (const double predictor : at.predictors)
    inputs.push_back(values.emplace_back(std::array{predictor, predictor}).data());
  CHECK(at.likelihood->components() == std::vector<std::string>{"target", "swap", "guess"});
  for (int component = 0; component < 3; ++component) {
    std::array<double, 2> shares{};
    at.likelihood->membership({rows, inputs}, component, shares.data());
    CHECK((shares[0] == 0) == (component == 1));
    CHECK_THAT(shares[1], WithinRel(terms(1.2, 0.8)[component] / total(terms(1.2, 0.8)), 1e-12));
  }

  // Without guesses, the work is in log space.
  const FamilyAt certain{at.family, {tan(0.1), log(9), 600, logit(0.3)}};
  const FamilyAt nearly{at.family, {tan(0.1), log(9), 60, logit(0.3)}};
  for (const Observation& row : rows) {
    for (const int i : {0, 1, 3})
      CHECK_THAT(certain.gradient(row).derivatives[i], WithinAbs(nearly.gradient(row).derivatives[i], 1e-12));
  }
  const FamilyAt sharp{at.family, {0, 30, 900, 0}};
  CHECK_THAT(sharp.gradient(rows[1]).value, WithinRel(-900 - log(2 * pi), 1e-14));
}

TEST_CASE("the swap mixture refuses non-targets that it cannot use") {
  const AnyFamily family = erase_family<SwapMixture>();
  CHECK(family.adapt({.columns = 12}).formula_names.size() == 4);
  CHECK_THROWS_WITH(family.adapt({.columns = 13}), mentions("up to 12"));
  CHECK_THROWS_WITH(family.adapt({}), mentions("vreal"));
  const std::array degrees{120.0};
  CHECK_THAT(family.bind({})->objection({.columns = degrees}).value_or(""), mentions("degrees"));
}
