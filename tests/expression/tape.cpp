#include "lindley/detail/tape/tape.hpp"

#include <cmath>
#include <functional>
#include <numbers>

#include "lindley/core/error.hpp"
#include "lindley/expression/curve.hpp"
#include "lindley/expression/evaluate.hpp"
#include "support/catch.hpp"

using namespace lindley;

namespace {

using Truth = std::function<double(double a, double b, double c, double x)>;

detail::Tape compile(const std::string& formula) {
  return {parse_expression(formula), std::vector<std::string>{"a", "b", "c"}, std::vector<std::string>{"x"}};
}

double data_term_at(const Expression& term, double x) {
  return evaluate(term, {.find = [&](const std::string&) { return Values{{x}}; }}).numbers.at(0);
}

// Runs of unequal lengths, with other parameters in each run and lane, against finite differences of `truth`.
void check_tape(const std::string& formula, const Truth& truth,
                std::vector<double> x = {0.3, 0.9, 1.7, 2.2}) {
  CAPTURE(formula);
  const detail::Tape tape = compile(formula);
  const std::vector<int> run_lengths{3, 1};
  const auto parameter = [](int p, int run, int lane) { return 0.41 + 0.3 * p + 0.13 * run + 0.01 * lane; };
  std::array<std::array<Lanes, 2>, 3> parameters{};
  std::array<std::array<Lanes, 2>, 3> derivatives{};
  for (int p = 0; p < 3; ++p) {
    derivatives[p].fill(not_a_number);
    for (int i = 0; i < 2 * lane_count; ++i) parameters[p][i % 2].set(i / 2, parameter(p, i % 2, i / 2));
  }
  std::vector<std::array<Lanes, 4>> data(tape.data_terms().size());
  std::vector<const Lanes*> columns;
  for (std::size_t term = 0; term < data.size(); ++term) {
    for (int cell = 0; cell < 4; ++cell) data[term][cell] = data_term_at(tape.data_terms()[term], x[cell]);
    columns.push_back(data[term].data());
  }

  auto scratch = tape.scratch(3, 5);
  const std::array<Lanes, 4> adjoints{1.5, -2, 0.7, 3};
  const Lanes* values = nullptr;
  for (int repeat = 0; repeat < 2; ++repeat) {
    const std::array<const Lanes*, 3> inputs{parameters[0].data(), parameters[1].data(),
                                             parameters[2].data()};
    values = tape.forward(run_lengths, inputs, columns, scratch);
    const std::array outputs{derivatives[0].data(), derivatives[1].data(), derivatives[2].data()};
    tape.reverse(run_lengths, adjoints.data(), outputs, scratch);
  }

  for (const int lane : {0, lane_count - 1}) {
    std::array<std::array<double, 2>, 3> expected{};
    for (int cell = 0; cell < 4; ++cell) {
      const int run = cell / 3;
      const auto moved = [&](int which, double step) {
        const auto at = [&](int p) { return parameter(p, run, lane) + (p == which ? step : 0); };
        return truth(at(0), at(1), at(2), x[cell]);
      };
      CHECK_THAT(values[cell][lane], WithinRel(moved(0, 0), 1e-12) || WithinAbs(moved(0, 0), 1e-15));
      for (int p = 0; p < 3; ++p)
        expected[p][run] += adjoints[cell][0] * (moved(p, 1e-6) - moved(p, -1e-6)) / 2e-6;
    }
    for (int i = 0; i < 6; ++i) {
      const double slope = expected[i / 2][i % 2];
      CHECK_THAT(derivatives[i / 2][i % 2][lane], WithinAbs(slope, 1e-7 * (1 + std::abs(slope))));
    }
  }
}

double logistic_of(double x) { return 1 / (1 + std::exp(-x)); }

const std::string heart_rate =
    "inv_logit(c) / 2 + (1 - inv_logit(c)) * (0.5 + 0.5 * erf(exp(b) * (x - a) / sqrt(2)))";
const std::string breathing = "0.5 + (0.5 - inv_logit(c) / 2) * (1 - exp(-(x / exp(a))^exp(b)))";

}  // namespace

// The compiler's reading of the same text is the truth.
#define TRUTH(...)                                                                    \
  []([[maybe_unused]] double a, [[maybe_unused]] double b, [[maybe_unused]] double c, \
     [[maybe_unused]] double x) -> double {                                           \
    using namespace std;                                                              \
    return __VA_ARGS__;                                                               \
  }
#define CHECK_TAPE(...) check_tape(#__VA_ARGS__, TRUTH(__VA_ARGS__))

TEST_CASE("a tape's arithmetic has the values and derivatives of the formula") {
  CHECK_TAPE(a + b * x - (c - x) / a * 2 + 3 * (x / 4 - b));
  CHECK_TAPE(a * x / (b + x) + c / x - (x - a) * (x - b) + (a * x) * (b * x));
  CHECK_TAPE(a * exp(-b * x) + c * exp(-a * x) - exp(-b * x) * exp(-b * x));
  CHECK_TAPE(a * a + a * x + a / (a - x));
  CHECK_TAPE(a / b - 2 / c + b / 4);
  CHECK_TAPE(b);
  CHECK_TAPE(x);
  CHECK_TAPE(1.2 + 0 * a);
  CHECK_TAPE(log(exp(a)) * x / exp(b));
}

TEST_CASE("a tape's functions are right per run and per cell") {
  CHECK_TAPE(sqrt(a * x) + log(b + x) * log1p(c * x) + expm1(a - x) + log2(a * x) - log10(b));
  CHECK_TAPE(sin(a * x) * cos(b + x) + tanh(c - x) + lgamma(a + x) + lgamma(b) + fabs(a - x));
  CHECK_TAPE(atan(a - x) * atan(b));
  CHECK_TAPE(erf(a - x) * erfc(b * x) + (1 - erf(c * x)) + erf(a));
  CHECK_TAPE(fmin(a * x, b) + 2 * fmax(c, x) + fmax(a, b));
  CHECK_TAPE(c * (1 - exp(-a * x)) + (exp(b * x) - 1) + (1 + exp(c * x)));
  CHECK_TAPE(pow(a * x, b) + pow(a, x) + pow(a - x, 3) + pow(b + x, -2) + pow(a, c) + pow(10, b * x));
  CHECK_TAPE(pow(x - a, 17) + pow(x, a) + pow(2 * x / exp(a), 0.3) + pow(a + x, b * x) + pow(a * x, 0));
  check_tape("Phi(a - x) + plogis(b * x) * logit(a / (1 + x)) + inv(b + x) + square(c * x) * pi",
             TRUTH(erfc((x - a) / sqrt(2)) / 2 + logistic_of(b * x) * log(a / (1 + x - a)) + 1 / (b + x) +
                   c * x * c * x * numbers::pi));
  check_tape("qnorm(Phi(a * x)) + Phi(qnorm(0.75)) * b + log1p_exp(x)",
             TRUTH(a * x + 0.75 * b + log1p(exp(x))));
  check_tape("inv_cloglog(a - x) + log1p_exp(b * x)", TRUTH(1 - exp(-exp(a - x)) + log1p(exp(b * x))));
}

TEST_CASE("a tape's conditions keep out the branch not taken") {
  check_tape("ifelse(x > a, log(x - a), b * x)", TRUTH(x > a ? log(x - a) : b * x));
  check_tape("ifelse(x > 1, a, sqrt(b * (1 - a) - b * (1 - a) * x))",
             TRUTH(x > 1 ? a : sqrt(b * (1 - a) * (1 - x))), {0.3, 0.9, 1.7, 2.2});
  check_tape("step(x - a) * b + (x <= b) + (a != b) + (x < c & x >= a) * c + (x == a | !(x > b))",
             TRUTH((x >= a) * b + (x <= b) + 1 + (x < c && x >= a) * c + (x <= b)));
}

TEST_CASE("typed psychometric curves take two passes over the cells") {
  check_tape(heart_rate,
             TRUTH(logistic_of(c) / 2 + (1 - logistic_of(c)) * erfc(exp(b) * (a - x) / sqrt(2)) / 2));
  CHECK(compile(heart_rate).cell_passes() == 2);
  CHECK(compile(breathing).cell_passes() == 2);
  REQUIRE(compile(breathing).data_terms().size() == 1);
  CHECK(to_text(compile(breathing).data_terms()[0]) == "log(x)");
  CHECK(to_text(compile("a * sqrt(x + 1) + b / sqrt(x + 1)").data_terms().at(0)) == "sqrt(x + 1)");
}

TEST_CASE("powers have finite derivatives at zero and where they overflow") {
  const std::vector<double> x{0, 1.5, 1e300, 0};
  check_tape(breathing, TRUTH(0.5 + (0.5 - logistic_of(c) / 2) * (1 - exp(-pow(x / exp(a), exp(b))))), x);
  check_tape("exp(-(x / a)^b)", TRUTH(exp(-pow(x / a, b))), x);
  check_tape("exp(-c * x^(4 * b))", TRUTH(exp(-c * pow(x, 4 * b))), x);
  check_tape("sqrt(a * x)", TRUTH(sqrt(a * x)), {0, 1, 2, 0});
  check_tape("(x / -a)^b", TRUTH(pow(x / -a, b)), {-1, -2, 0, -3});
}

TEST_CASE("a tape refuses what it cannot compute, with a suggestion") {
  CHECK_THROWS_WITH(compile("inv_logt(a * x)"), mentions("inv_logit"));
  CHECK_THROWS_WITH(compile("a * log(xx)"), mentions("\"xx\""));
  CHECK_THROWS_WITH(compile("exp(a, b)"), mentions("2 arguments"));
  CHECK_THROWS_WITH(compile("pnorm(q = a)"), mentions("by position"));
  CHECK_THROWS_AS(compile("a * 'b'"), Error);
}

TEST_CASE("a lambda traces to the formula that it spells") {
  const Expression traced = curve({"a", "b", "x"}, [](auto a, auto b, auto x) {
    auto z = (x - a) / exp(b);
    z *= -2.5;
    return select(x > 1, normal_cdf(z), 1 - pow(a, 2) * pow(-0.5, 2));
  });
  check_tape(to_text(traced), TRUTH(x > 1 ? erfc(2.5 * (x - a) / exp(b) / sqrt(2)) / 2 : 1 - a * a / 4));
  CHECK(to_text(curve({"a", "x"}, [](auto a, auto x) { return a * (x + 1); })) ==
        to_text(parse_expression("a * (x + 1)")));
  CHECK_THROWS_AS(curve({"a"}, [](auto a) { return a * infinity; }), Error);
}
