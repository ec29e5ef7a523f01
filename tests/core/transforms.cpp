#include "lindley/core/transforms.hpp"

#include <utility>

#include "support/catch.hpp"

using namespace lindley;

TEST_CASE("each kind of bound has the right inverse, derivatives and Jacobian") {
  const double h = 1e-5;
  for (const auto& [lower, upper] :
       {std::pair{-infinity, infinity}, {1, infinity}, {-infinity, 2}, {-1, 3}}) {
    for (const double free : {-3.0, 0.0, 0.7}) {
      const Bounded at = constrain(free, lower, upper);
      const Bounded below = constrain(free - h, lower, upper);
      const Bounded above = constrain(free + h, lower, upper);
      CHECK_THAT(unconstrain(at.value, lower, upper), WithinAbs(free, 1e-12));
      CHECK_THAT(at.derivative, WithinAbs((above.value - below.value) / (2 * h), 1e-8));
      CHECK_THAT(at.log_jacobian, WithinAbs(std::log(std::abs(at.derivative)), 1e-12));
      CHECK_THAT(at.log_jacobian_derivative,
                 WithinAbs((above.log_jacobian - below.log_jacobian) / (2 * h), 1e-8));
    }
  }
}

TEST_CASE("an interval keeps its digits far in the tails") {
  CHECK_THAT(constrain(-100, 0, 1).value, WithinRel(std::exp(-100.0), 1e-14));
  CHECK(constrain(1000, 0, 1).log_jacobian == -1000);
}
