#include "lindley/core/reverse.hpp"

#include <array>
#include <vector>

#include "support/catch.hpp"

using namespace lindley;

namespace {

template <class Function>
std::array<double, 2> taped_gradient(const Function& function, double a, double b) {
  detail::AdjointTape tape;
  tape.begin(2);
  std::array<double, 2> gradient{not_a_number, not_a_number};
  Reverse(function(Reverse::variable(a, tape, 0), Reverse::variable(b, tape, 1))).gradient(gradient);
  return gradient;
}

// The value is that of doubles, and the gradient that of forward Duals.
template <class Function>
void check_against_forward(const Function& function, double a, double b) {
  using Forward = Dual<double, 2>;
  CAPTURE(a, b);
  const Forward expected = function(Forward::variable(a, 0), Forward::variable(b, 1));
  const std::array gradient = taped_gradient(function, a, b);
  CHECK_THAT(function(Reverse(a), Reverse(b)).value, WithinRel(function(a, b), 1e-14));
  CHECK_THAT(gradient[0], WithinRel(expected.partials[0], 1e-12));
  CHECK_THAT(gradient[1], WithinRel(expected.partials[1], 1e-12));
}

}  // namespace

TEST_CASE("a tape gives the gradients of forward differentiation") {
  const auto arithmetic = [](auto a, auto b) {
    auto x = (2 - a) * b / (a * a + 1.5) - 3 / b;
    x *= x;
    x -= -a;
    return x /= b;
  };
  const auto functions = [](auto a, auto b) {
    return pow(a, b) + pow(2.0, a) * pow(b, 3) + log_sum_exp(a, b) * log_sum_exp(1.0, b) +
           max(a, b) * abs(b) + min(a, 1.0) + sqrt(a) * tanh(b) + log1p(a) * expm1(b);
  };
  for (const auto& [a, b] : {std::pair(0.3, 1.7), std::pair(2.5, -0.8), std::pair(0.9, 0.9)}) {
    check_against_forward(arithmetic, a, b);
    check_against_forward(functions, a, b);
  }
  for (const double x : {-700.0, -40.0, -1e-9, 0.0, 3.0, 40.0, 700.0}) {
    check_against_forward([](auto a, auto b) { return inv_logit(a) * b; }, x, 2);
    check_against_forward([](auto a, auto b) { return log1p_exp(a) * b; }, x, 2);
  }
}

TEST_CASE("what a result doesn't depend on adds nothing to its gradient") {
  using Gradient = std::array<double, 2>;
  const auto branch = [](auto a, auto b) { return select(a > 0, sqrt(a) * b, a * b); };
  const auto absent_term = [](auto a, auto b) { return log_sum_exp(log(a) + b, 3 * b); };
  const auto zero_stimulus = [](auto a, auto b) { return pow(0.0 * a / b, b) + a; };
  CHECK(taped_gradient(branch, -2, 3) == Gradient{3, -2});
  CHECK(taped_gradient(absent_term, 0, 1) == Gradient{0, 3});
  CHECK(taped_gradient(zero_stimulus, 1, 0.5) == Gradient{1, 0});
  CHECK(taped_gradient([](auto, auto) { return 4.0; }, 1, 1) == Gradient{0, 0});
  CHECK(taped_gradient([](auto, auto b) { return 2 * b; }, 1, 1) == Gradient{0, 2});
}

TEST_CASE("a tape grows, begins again, and records only where two numbers meet") {
  detail::AdjointTape tape;
  for (const std::size_t size : {3, 2000, 10}) {
    tape.begin(size);
    Reverse total;
    for (std::size_t i = 0; i < size; ++i)
      total += 1 - log(exp(Reverse::variable(0.0, tape, static_cast<Index>(i)) * i)) / 2;
    CHECK(tape.size() == 2 * size - 1);
    std::vector<double> gradient(size), expected(size);
    total.gradient(gradient);
    for (std::size_t i = 0; i < size; ++i) expected[i] = -static_cast<double>(i) / 2;
    CHECK(gradient == expected);
  }
}
