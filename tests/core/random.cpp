#include "lindley/core/random.hpp"

#include <cmath>
#include <functional>

#include "support/catch.hpp"

using namespace lindley;

TEST_CASE("streams differ from each other and repeat with the seed") {
  const Rng rng(7);
  CHECK(rng.stream(1)() == Rng(7).stream(1)());
  CHECK(rng.stream(1)() != rng.stream(2)());
  CHECK(rng.stream(1).stream(2)() != rng.stream(2).stream(1)());
  CHECK(Rng(std::uint64_t{1} << 40)() != Rng(0)());
}

TEST_CASE("random variates have their means") {
  Rng rng(1);
  const auto check_mean = [](const std::function<double()>& draw, double mean, double variance) {
    constexpr int count = 20000;
    double total = 0;
    for (int i = 0; i < count; ++i) total += draw();
    CHECK_THAT(total / count, WithinAbs(mean, 4 * std::sqrt(variance / count)));
  };
  check_mean([&] { return rng.uniform(); }, 0.5, 1.0 / 12);
  check_mean([&] { return std::pow(rng.normal(), 2); }, 1, 2);
  check_mean([&] { return rng.gamma(0.3); }, 0.3, 0.3);
  check_mean([&] { return rng.beta(0.001, 0.003); }, 0.25, 0.1875 / 1.004);
  check_mean([&] { return rng.binomial(30, 0.2); }, 6, 4.8);
  check_mean([&] { return rng.poisson(40); }, 40, 40);
}
