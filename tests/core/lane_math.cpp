#include "lindley/core/dual.hpp"

#include <cmath>
#include <limits>
#include <vector>

#include "lindley/core/random.hpp"
#include "support/catch.hpp"

using namespace lindley;

namespace {

// Every magnitude of either sign, the edges of the number line, and a dense cover of the middle.
const std::vector<double>& arguments() {
  static const std::vector<double> values = [] {
    std::vector<double> result{not_a_number};
    for (const double x :
         {0.0, 5e-324, 1e-310, 0.5, 1.0, 2.0, 709.7, 709.8, 745.0, 746.0, 1.7e308, infinity}) {
      result.insert(result.end(), {x, -x});
    }
    Rng rng(1);
    for (int i = 0; i < 2000; ++i) {
      const double size = std::exp(1450 * rng.uniform() - 742);
      result.insert(result.end(), {size, -size, 1 + rng.normal() * std::exp(-30 * rng.uniform())});
      for (const double spread : {0.5, 3.0, 20.0, 400.0}) result.push_back(spread * rng.normal());
    }
    return result;
  }();
  return values;
}

// In units of the last place of the truth, or of `floor` if that is larger.
double ulps(double value, long double truth, double floor = 0) {
  const auto rounded = static_cast<double>(truth);
  if (value == rounded || (std::isnan(value) && std::isnan(rounded))) return 0;
  if (!std::isfinite(value) || !std::isfinite(rounded)) return infinity;
  const double size = std::max(std::abs(rounded), floor);
  return static_cast<double>(std::abs(value - truth) / (size - std::nextafter(size, -1.0)));
}

void check_accuracy(Lanes (*function)(Lanes), long double (*truth)(long double), double allowed,
                    double floor = 0) {
  const auto& x = arguments();
  double worst = 0;
  double worst_at = 0;
  for (std::size_t first = 0; first + lane_count <= x.size(); first += lane_count) {
    const Lanes values = function(Lanes::load(&x[first]));
    for (int lane = 0; lane < lane_count; ++lane) {
      const double error = ulps(values[lane], truth(x[first + lane]), floor);
      if (error > worst) worst_at = x[first + lane];
      worst = std::max(worst, error);
    }
  }
  CAPTURE(worst_at);
  CHECK(worst <= allowed);
}

long double long_normal_cdf(long double z) { return std::erfc(-z / std::sqrt(2.0L)) / 2; }

template <class Function>
void check_derivatives(Function function) {
  const double a = 0.37;
  const double b = 1.9;
  const double step = 1e-6;
  const auto scalar = function(Dual<double, 2>::variable(a, 0), Dual<double, 2>::variable(b, 1));
  const auto vector = function(Dual<Lanes, 2>::variable(a, 0), Dual<Lanes, 2>::variable(b, 1));
  CHECK_THAT(scalar.value, WithinRel(function(a, b), 1e-13));
  CHECK_THAT(vector.value[1], WithinRel(function(a, b), 1e-13));
  CHECK_THAT(function(Lanes(a), Lanes(b))[0], WithinRel(function(a, b), 1e-13));
  CHECK_THAT(scalar.partials[0],
             WithinRel((function(a + step, b) - function(a - step, b)) / (2 * step), 1e-7));
  CHECK_THAT(scalar.partials[1],
             WithinRel((function(a, b + step) - function(a, b - step)) / (2 * step), 1e-7));
  for (const int i : {0, 1}) CHECK_THAT(vector.partials[i][0], WithinRel(scalar.partials[i], 1e-13));
}

}  // namespace

TEST_CASE("elementary functions of lanes are right to a few units in the last place") {
  check_accuracy(sqrt, sqrtl, 1);
  check_accuracy(abs, fabsl, 0);
  check_accuracy(exp, expl, 2);
  check_accuracy(expm1, expm1l, 3);
  check_accuracy(log, logl, 3);
  check_accuracy(log1p, log1pl, 4);
  check_accuracy(tanh, tanhl, 4);
  check_accuracy(
      inv_logit, [](long double x) { return 1 / (1 + std::exp(-x)); }, 4);
  check_accuracy(
      log1p_exp, [](long double x) { return x > 50 ? x : std::log1p(std::exp(x)); }, 4);
  for (Lanes (*odd)(Lanes) : std::array<Lanes (*)(Lanes), 4>{expm1, log1p, tanh, erf}) {
    CHECK(std::signbit(odd(-0.0)[0]));
  }
}

TEST_CASE("powers of lanes agree with the standard library's") {
  double worst = 0;
  for (const double exponent : {0.0, 1.0, -1.0, 2.0, 3.0, 0.5, 0.3, -2.7, 41.9, infinity, not_a_number}) {
    for (const double base : arguments()) {
      worst = std::max(worst, ulps(pow(Lanes(base), exponent)[0], powl(base, exponent)));
    }
  }
  CHECK(worst <= 4);
}

TEST_CASE("the normal distribution keeps its relative accuracy in the tails") {
  check_accuracy(erf, erfl, 4);
  check_accuracy(erfc, erfcl, 8);
  check_accuracy(normal_cdf, long_normal_cdf, 8);
  const auto log_cdf = [](long double z) {
    if (z < -140) return -z * z / 2 - std::log(-z) - log_sqrt_two_pi + std::log1p((3 / z / z - 1) / z / z);
    return z > 0 ? std::log1p(-long_normal_cdf(-z)) : std::log(long_normal_cdf(z));
  };
  const double far = -1e5;
  CHECK(ulps(normal_log_cdf(Lanes(far))[0], log_cdf(far)) <= 4);
  for (double z = -100; z < 38; z += 0.37) {
    CHECK(ulps(normal_log_cdf(Lanes(z))[0], log_cdf(z)) <= 8);
    CHECK_THAT(normal_log_cdf(z), WithinRel(static_cast<double>(log_cdf(z)), 1e-12));
  }
  CHECK(normal_log_cdf(Lanes(-infinity))[0] == -infinity);
  CHECK(normal_log_cdf(Lanes(infinity))[0] == 0);
}

TEST_CASE("the gamma function of lanes agrees with scalar references") {
  check_accuracy(log_gamma, lgammal, 11, 8);  // the promised 1e-14, for values under 8
  const auto scalar = [](long double x) -> long double {
    return x == 0 ? -1 / x : digamma(static_cast<double>(x));
  };
  check_accuracy(digamma, scalar, 8, 2);
  CHECK_THAT(stirling_error(1).value[0], WithinAbs(1 - log_sqrt_two_pi, 1e-14));
  CHECK_THAT(stirling_error(1e12).value[0], WithinRel(1 / 12e12, 1e-14));
}

TEST_CASE("masks reduce, and the extremes keep a NaN") {
  Lanes x = 1;
  x.set(lane_count - 1, -1);
  CHECK((any(x < 0) && !all(x < 0) && all(x < 2) && !any(x > 2)));
  CHECK(sum(max(x, 0)) == lane_count - 1);
  CHECK(sum(min(x, 0)) == -1);
  CHECK((all(is_nan(min(x, not_a_number))) && all(is_nan(max(not_a_number, x)))));
}

TEST_CASE("one generic body gives values and derivatives for every kind of number") {
  check_derivatives([](auto a, auto b) { return (2 - a) * b / (a + 3) - 1 / b + b / 4 - a * 2.5; });
  check_derivatives([](auto a, auto b) { return exp(a) * log(b) + sqrt(a * b) + expm1(a) * log1p(b); });
  check_derivatives([](auto a, auto b) { return pow(a, b) + pow(a - b, 2) + pow(2, b) + square(a); });
  check_derivatives([](auto a, auto b) { return erf(a) * erfc(b) + normal_cdf(a) * normal_log_cdf(-b); });
  check_derivatives([](auto a, auto b) { return inv_logit(b) * logit(a) + log1p_exp(b) * log1m_exp(-a); });
  check_derivatives([](auto a, auto b) { return log_gamma(a * b) + log_sum_exp(a, b); });
  check_derivatives([](auto a, auto b) { return sin(a) * cos(b) + tanh(a - b); });
  check_derivatives(
      [](auto a, auto b) { return abs(a - b) * min(a, b) + max(a, b) + select(a > b, log(-a), a); });
}

TEST_CASE("a power of zero has a finite derivative") {
  const auto scale = Dual<double, 2>::variable(2, 0);
  const auto result = pow(0 / scale, Dual<double, 2>::variable(0.5, 1));
  CHECK((result.value == 0 && result.partials[0] == 0 && result.partials[1] == 0));
}
