#include <boost/math/quadrature/gauss.hpp>
#include <boost/math/special_functions/beta.hpp>
#include <boost/math/special_functions/gamma.hpp>

#include "family/evaluate.hpp"

using namespace lindley;
using namespace lindley::test;

namespace {

// References are in long double, whose range reaches exp(-11000).
using Wide = long double;
using Point = std::vector<Wide>;
using BothTails = std::pair<Wide, Wide>;

Wide below(Wide z) { return std::erfc(-z / std::sqrt(2.0L)) / 2; }
BothTails normal_at(Wide z) { return {below(z), below(-z)}; }
BothTails hazard_at(Wide hazard) { return {-std::expm1(-hazard), std::exp(-hazard)}; }
BothTails gamma_at(Wide a, Wide x) { return {boost::math::gamma_p(a, x), boost::math::gamma_q(a, x)}; }
BothTails mirrored(const BothTails& tails) { return {tails.second, tails.first}; }

BothTails beta_at(Wide a, Wide b, Wide odds) {
  if (odds > 1) return mirrored(beta_at(b, a, 1 / odds));
  return {boost::math::ibeta(a, b, odds / (1 + odds)), boost::math::ibetac(a, b, odds / (1 + odds))};
}

BothTails wald_at(Wide y, const Point& p) {
  const Wide mu = exp(p[0]), shape = exp(p[1]), root = sqrt(shape / y);
  const Wide reflected = exp(2 * shape / mu) * below(-root * (y / mu + 1));
  return {below(root * (y / mu - 1)) + reflected, below(root * (1 - y / mu)) - reflected};
}

// By quadrature of the density, in panels that widen away from z, which must not be positive.
Wide skew_normal_below(Wide z, Wide alpha) {
  const auto density = [&](Wide x) { return exp(-x * x / 2) * below(alpha * x); };
  Wide total = 0;
  for (Wide width = 1e-4L; width < 10; z -= width, width *= 2)
    total += boost::math::quadrature::gauss<Wide, 20>::integrate(density, z - width, z);
  return total * sqrt(2 / std::numbers::pi_v<Wide>);
}

// Values and derivatives, with a different response in each lane.
template <class K>
void check_tails(const K& kernel, const Point& point, const std::vector<double>& responses,
                 const std::function<BothTails(Wide, const Point&)>& truth, double trials = 1) {
  constexpr int count = K::parameter_count;
  std::array<Dual<Lanes, count>, count> parameters;
  std::array<Lanes, count> values;
  for (int i = 0; i < count; ++i) {
    values[i] = static_cast<double>(point[i]);
    parameters[i] = Dual<Lanes, count>::variable(values[i], i);
  }
  for (std::size_t r = 0; r < responses.size(); ++r) {
    const Lanes y = detail::load_padded(responses.data(), r, responses.size());
    const auto tails = kernel.log_tails(parameters, y, trials);
    const auto plain = kernel.log_tails(values, y, trials);
    for (const bool lower : {true, false}) {
      const auto log_truth = [&](int moved, Wide step) {
        Point at = point;
        at[moved] += step;
        const BothTails both = truth(responses[r], at);
        const auto [own, other] = lower ? both : mirrored(both);
        return own < 0.5L ? std::log(own) : std::log1p(-other);
      };
      const auto expected = static_cast<double>(log_truth(0, 0));
      const auto& tail = lower ? tails.lower : tails.upper;
      CAPTURE(typeid(K).name(), point, responses[r], lower);
      REQUIRE(std::isfinite(expected));
      CHECK_THAT(tail.value[0], WithinAbs(expected, 1e-9 * std::abs(expected) + 1e-300));
      CHECK_THAT((lower ? plain.lower : plain.upper)[0],
                 WithinAbs(expected, 1e-9 * std::abs(expected) + 1e-300));
      for (int i = 0; i < count; ++i) {
        const auto difference = [&](Wide h) { return (log_truth(i, h) - log_truth(i, -h)) / (2 * h); };
        const auto slope = static_cast<double>((4 * difference(1e-6L) - difference(2e-6L)) / 3);
        CAPTURE(i);
        CHECK_THAT(tail.partials[i][0],
                   WithinAbs(slope, 1e-7 * (std::abs(slope) + std::abs(expected)) + 1e-300));
      }
    }
  }
}

}  // namespace

TEST_CASE("normal and extreme-value tails keep their digits and derivatives") {
  check_tails(Normal{}, {1, 0.5}, {-150, -9, 1, 2, 30, 150},
              [](Wide y, const Point& p) { return normal_at((y - p[0]) / exp(p[1])); });
  check_tails(LogNormal{}, {1, -1}, {1e-12, 0.5, 3, 40, 1e12},
              [](Wide y, const Point& p) { return normal_at((log(y) - p[0]) / exp(p[1])); });
  check_tails(ShiftedLogNormal{}, {-1, -1.5, -1.5}, {0.23, 0.5, 1, 1e6},
              [](Wide y, const Point& p) { return normal_at((log(y - exp(p[2])) - p[0]) / exp(p[1])); });
  check_tails(Exponential{}, {1}, {1e-200, 0.1, 3, 100, 1e4},
              [](Wide y, const Point& p) { return hazard_at(y / exp(p[0])); });
  check_tails(Weibull{}, {1, 1}, {1e-200, 0.1, 3, 10, 60}, [](Wide y, const Point& p) {
    return hazard_at(std::pow(y * std::tgamma(1 + exp(-p[1])) / exp(p[0]), exp(p[1])));
  });
}

TEST_CASE("skewed tails keep their digits and derivatives") {
  for (const Wide log_beta : {-3, 0, 3, 7}) {
    check_tails(ExGaussian{}, {1 + exp(log_beta), 0, log_beta}, {-60, -5, 0.5, 1.5, 8, 100},
                [](Wide y, const Point& p) {
                  const Wide z = (y - p[0] + exp(p[2])) / exp(p[1]), ratio = exp(p[1] - p[2]);
                  const Wide delayed = exp(ratio * (ratio / 2 - z)) * below(z - ratio);
                  return BothTails{below(z) - delayed, below(-z) + delayed};
                });
  }
  check_tails(InverseGaussian{}, {0.5, 1}, {1e-3, 0.2, 1.6, 5, 100, 1e4}, wald_at);
  check_tails(InverseGaussian{}, {0, 6}, {0.1, 0.9, 1, 1.2, 9}, wald_at);
  check_tails(InverseGaussian{}, {0, -14}, {1e-9, 1e-6, 0.5, 10, 1e6}, wald_at);
  check_tails(ShiftedInverseGaussian{}, {-1, 0.5, -1.5}, {0.23, 0.5, 3, 200},
              [](Wide y, const Point& p) { return wald_at(y - exp(p[2]), p); });
  for (const Wide alpha : {-6.0, 0.0, 0.05, 2.0}) {
    check_tails(SkewNormal{}, {1, 0.5, alpha}, {-50, -6, -1, 0.9, 2, 4, 9, 40}, [](Wide y, const Point& p) {
      const Wide m = p[2] * sqrt(2 / std::numbers::pi_v<Wide> / (1 + p[2] * p[2]));
      const Wide z = m + sqrt(1 - m * m) * (y - p[0]) / exp(p[1]);
      const Wide tail = z < 0 ? skew_normal_below(z, p[2]) : skew_normal_below(-z, -p[2]);
      return z < 0 ? BothTails{tail, 1 - tail} : BothTails{1 - tail, tail};
    });
  }
}

TEST_CASE("tails from incomplete gamma and beta functions keep their digits and derivatives") {
  for (const Wide log_shape : {-4, 0, 1, 5}) {
    check_tails(Gamma{}, {1, log_shape}, {1e-20, 0.5, 2.7, 3, 40, 150},
                [](Wide y, const Point& p) { return gamma_at(exp(p[1]), y * exp(p[1] - p[0])); });
    check_tails(Beta{}, {0, log_shape}, {1e-30, 0.1, 0.5, 0.55, 1 - 1e-12}, [](Wide y, const Point& p) {
      return beta_at(exp(p[1]) / (1 + exp(-p[0])), exp(p[1]) / (1 + exp(p[0])), y / (1 - y));
    });
  }
  for (const Wide log_size : {-3, 0, 2, 14}) {
    check_tails(NegativeBinomial{}, {2, log_size}, {0, 1, 7, 30, 900},
                [](Wide y, const Point& p) { return beta_at(exp(p[1]), y + 1, exp(p[1] - p[0])); });
    check_tails(StudentT{}, {1, 0, log_size}, {-100, -1, 0.999, 1.5, 30}, [](Wide y, const Point& p) {
      const Wide nu = 1 + exp(p[2]), z = (y - p[0]) / exp(p[1]);
      const Wide far = beta_at(nu / 2, 0.5L, nu / (z * z)).first / 2;
      return z < 0 ? BothTails{far, 1 - far} : BothTails{1 - far, far};
    });
  }
  for (const Wide log_mu : {-9, 1, 7}) {
    check_tails(Poisson{}, {log_mu}, {0, 2, 20, 600},
                [](Wide y, const Point& p) { return mirrored(gamma_at(y + 1, exp(p[0]))); });
    check_tails(Geometric{}, {log_mu}, {0, 2, 20, 600},
                [](Wide y, const Point& p) { return hazard_at((y + 1) * std::log1p(exp(-p[0]))); });
    check_tails(
        Binomial{}, {log_mu}, {0, 3, 150, 199},
        [](Wide y, const Point& p) { return beta_at(200 - y, y + 1, exp(-p[0])); }, 200);
  }

  // At its centre, a t distribution with 2 degrees of freedom has the density 1 / sqrt(8).
  using Number = Dual<Lanes, 1>;
  const Number centre = StudentT::log_tails<Number>({Number::variable(1, 0), 0, 0}, 1, 1).upper;
  CHECK_THAT(centre.value[0], WithinRel(log(0.5), 1e-14));
  CHECK_THAT(centre.partials[0][0], WithinRel(2 / sqrt(8), 1e-12));
}

TEST_CASE("nothing lies below a shift, or above the number of trials") {
  using Number = Dual<Lanes, 1>;
  const Number x = Number::variable(0, 0);
  const auto check = [](const Number& none, const Number& every) {
    CHECK(all((none.value == -infinity) & (every.value == 0)));
    CHECK(all((none.partials[0] == 0) & (every.partials[0] == 0)));
  };
  for (const double y : {0.5, 1.0}) {
    for (const LogCdf<Number>& tails : {ShiftedLogNormal::log_tails<Number>({x, x, x}, y, 1),
                                        ShiftedInverseGaussian{}.log_tails<Number>({x, x, x}, y, 1)})
      check(tails.lower, tails.upper);
  }
  const LogCdf<Number> full = Binomial{}.log_tails<Number>({x}, 5, 5);
  check(full.upper, full.lower);
}
