#include "lindley/detail/expression/definitions.hpp"

#include <array>
#include <boost/math/special_functions/bessel.hpp>
#include <cmath>
#include <numbers>

#include "lindley/core/error.hpp"
#include "lindley/detail/tape/tape.hpp"
#include "lindley/expression/evaluate.hpp"
#include "support/catch.hpp"

using namespace lindley;

namespace {

constexpr double pi = std::numbers::pi;

double value_with(const Expression& expression, double y, double a, double b) {
  const Scope scope{
      .find = [=](const std::string& name) { return Values{{name == "y" ? y : (name == "a" ? a : b)}}; }};
  return evaluate(expression, scope).numbers.at(0);
}

// The value and its slopes in a and b.
std::array<double, 3> on_tape(const Expression& expression, double y, double a, double b) {
  const detail::Tape tape(expression, std::vector<std::string>{"a", "b"}, std::vector<std::string>{"y"});
  std::vector<Lanes> terms(tape.data_terms().size());
  std::vector<const Lanes*> columns(terms.size());
  for (std::size_t i = 0; i < terms.size(); ++i)
    columns[i] = &(terms[i] = value_with(tape.data_terms()[i], y, a, b));
  auto scratch = tape.scratch(1, 1);
  const std::array<Lanes, 3> in{a, b, 1};
  std::array<Lanes, 2> slopes{};
  const Lanes value = *tape.forward(std::array{1}, std::array{&in[0], &in[1]}, columns, scratch);
  tape.reverse(std::array{1}, &in[2], std::array{&slopes[0], &slopes[1]}, scratch);
  return {value[0], slopes[0][0], slopes[1][0]};
}

// For data and on a tape, at a = 0.3 and b = 1.7.
void check(const std::string& text, double y, double truth) {
  CAPTURE(text, y);
  const Expression expression = parse_expression(text);
  const auto moved = [&](double by_a, double by_b) {
    return value_with(expression, y, 0.3 + by_a, 1.7 + by_b);
  };
  const auto [value, by_a, by_b] = on_tape(expression, y, 0.3, 1.7);
  CHECK_THAT(moved(0, 0), WithinRel(truth, 1e-12));
  CHECK_THAT(value, WithinRel(truth, 1e-12));
  if (std::isinf(truth)) return;
  const double tolerance = 1e-7 * (1 + std::abs(truth));
  CHECK_THAT(by_a, WithinAbs((moved(1e-6, 0) - moved(-1e-6, 0)) / 2e-6, tolerance));
  CHECK_THAT(by_b, WithinAbs((moved(0, 1e-6) - moved(0, -1e-6)) / 2e-6, tolerance));
}

double bell(double z) { return std::exp(-z * z / 2) / std::sqrt(2 * pi); }
double below(double z) { return std::erfc(-z / std::sqrt(2)) / 2; }
double beta_function(double a, double b) { return std::tgamma(a) * std::tgamma(b) / std::tgamma(a + b); }

}  // namespace

TEST_CASE("log densities follow their formulas, for data and on a tape") {
  using std::exp, std::log, std::pow, std::sqrt, std::tgamma;
  const double a = 0.3, b = 1.7;
  for (const double y : {0.6, 25.0}) {
    const double z = (y - a) / b;
    check("normal_lpdf(y | a, b)", y, log(bell(z) / b));
    check("lognormal_lpdf(y, a, b)", y, log(bell((log(y) - a) / b) / b / y));
    check("skew_normal_lpdf(y, a, b, -2)", y, log(2 * bell(z) / b * below(-2 * z)));
    check("exp_mod_normal_lpdf(y, a, b, 2)", y,
          log(exp(2 * a + 2 * b * b - 2 * y) * std::erfc((2 * b - z) / sqrt(2))));
    check("student_t_lpdf(y, 3, a, b)", y, log(6 * sqrt(3) / (pi * pow(3 + z * z, 2)) / b));
    check("student_t_lpdf(y, b, 0, 1)", y,
          log(pow(1 + y * y / b, -(b + 1) / 2) / sqrt(b) / beta_function(b / 2, 0.5)));
    check("cauchy_lpdf(y, a, b)", y, -log(pi * b * (1 + z * z)));
    check("logistic_lpdf(y, a, b)", y, log(exp(-z) / pow(1 + exp(-z), 2) / b));
    check("double_exponential_lpdf(y, a, b)", y, log(exp(-z) / (2 * b)));
    check("uniform_lpdf(y, a, b)", y, y < b ? -log(b - a) : -infinity);
    check("exponential_lpdf(y, b)", y, log(b * exp(-b * y)));
    check("gamma_lpdf(y, a, b)", y, log(pow(b, a) * pow(y, a - 1) * exp(-b * y) / tgamma(a)));
    check("inv_gamma_lpdf(y, a, b)", y, log(pow(b, a) * pow(y, -a - 1) * exp(-b / y) / tgamma(a)));
    check("weibull_lpdf(y, a, b)", y, log(a / b * pow(y / b, a - 1) * exp(-pow(y / b, a))));
    check("beta_lpdf(y, a, b)", y,
          y < 1 ? log(pow(y, a - 1) * pow(1 - y, b - 1) / beta_function(a, b)) : -infinity);
    check("von_mises_lpdf(y, a, b)", y,
          log(exp(b * std::cos(y - a)) / (2 * pi * boost::math::cyl_bessel_i(0, b))));
    check("normal_lcdf(-y, a, b) + 2 * normal_lccdf(y, a, b)", y,
          log(below((-y - a) / b)) + 2 * log(below(-z)));
    check("lognormal_lcdf(y, a, b) + 2 * lognormal_lccdf(y, a, b)", y,
          log(below((log(y) - a) / b)) + 2 * log(below((a - log(y)) / b)));
  }
  for (const double y : {0.0, 1.0, 4.0}) {
    const double ways = 24 / tgamma(y + 1) / tgamma(5 - y);
    check("bernoulli_lpmf(y, a)", y, log(y > 1 ? 0 : (y == 1 ? a : 1 - a)));
    check("bernoulli_logit_lpmf(y, b)", y, log(y > 1 ? 0 : exp(y * b) / (1 + exp(b))));
    check("binomial_lpmf(y, 4, a)", y, log(ways * pow(a, y) * pow(1 - a, 4 - y)));
    check("beta_binomial_lpmf(y, 4, a, b)", y,
          log(ways * beta_function(y + a, 4 - y + b) / beta_function(a, b)));
    check("poisson_lpmf(y, b)", y, log(pow(b, y) * exp(-b) / tgamma(y + 1)));
    check("neg_binomial_2_lpmf(y, a, b)", y,
          log(tgamma(y + b) / tgamma(b) / tgamma(y + 1) * pow(a / (a + b), y) * pow(b / (a + b), b)));
  }
}

TEST_CASE("special functions hold far in the tails") {
  using std::exp, std::log;
  for (const double y : {-2.0, 0.5, 300.0}) {
    check("log_bessel_i0(b * y)", y, log(boost::math::cyl_bessel_i(0, 1.7 * std::abs(y))));
  }
  check("bessel_i0(b)", 0, boost::math::cyl_bessel_i(0, 1.7));
  check("std_normal_lcdf(y + a - 0.3)", -40, -804.6084420137538);
  check("log_sum_exp(a * y, b * y, 1)", 1000, 1700);
  check("log_sum_exp(a * y, b, y)", 1, log(exp(0.3) + exp(1.7) + exp(1)));
  check("log1m_exp(-b * y) + log_diff_exp(b, a)", 1e-20, log(1.7e-20) + log(exp(1.7) - exp(0.3)));
  check("lchoose(b + y, a) + lbeta(a, y)", 2,
        -log(4.7 * beta_function(1.3, 4.4)) + log(beta_function(0.3, 2)));
  const auto taped = [](const std::string& text) { return on_tape(parse_expression(text), 1, -900, 40)[0]; };
  CHECK(taped("log(inv_logit(a * y))") == -900);
  CHECK(taped("bernoulli_lpmf(y - 1, inv_logit(-a))") == -900);
  CHECK_THAT(taped("log(1 - Phi(b))"), WithinRel(-804.6084420137538, 1e-12));
}

TEST_CASE("a component drops out of a mixture where it is impossible") {
  for (const std::string part :
       {"lognormal_lpdf(y - b, 0, a)", "gamma_lpdf(y - b, a, b)", "weibull_lpdf(-y, a, b)",
        "exponential_lpdf(y - b, a)", "poisson_lpmf(-y, b)", "binomial_lpmf(5 * y, 2, a)"}) {
    check("log_mix(a, " + part + ", uniform_lpdf(y, 0, 5))", 1, std::log(0.7 / 5));
  }
  check("ifelse(a > 1, exp(log(a - 1) * exp(b * y)), b)", 1, 1.7);
  check("b * (a < y < b) + (a < b < y) + max(a, y, b)", 1, 3.4);
}

TEST_CASE("a defined function checks its arguments, and keeps its own names") {
  CHECK_THROWS_WITH(evaluate_constant(parse_expression("normal_lpdf(1, 2)")),
                    mentions("3 arguments: y, mu, sigma"));
  CHECK_THROWS_WITH(evaluate_constant(parse_expression("normal_lpfd(1, 2, 3)")), mentions("\"normal_lpdf\""));
  CHECK_THROWS_WITH(on_tape(parse_expression("lbeta(a, b = 2)"), 0, 1, 1), mentions("by position"));
  const Scope with_pi{.find = [](const std::string&) { return Values{{0}}; }};
  CHECK_THAT(evaluate(parse_expression("cauchy_lpdf(pi, 0, 1)"), with_pi).numbers.at(0),
             WithinRel(-std::log(pi)));
  std::string nested = "a";
  for (int depth = 0; depth < 40; ++depth) nested.insert(0, "lbeta(").append(", 1)");
  CHECK_THROWS_WITH(on_tape(parse_expression(nested), 0, 1, 1), mentions("too many"));
}
