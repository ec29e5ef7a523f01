#include "family/decisions.hpp"
#include "lindley/family/race.hpp"
#include "lindley/family/response_terms.hpp"
#include "lindley/family/wiener.hpp"

using namespace lindley;
using namespace lindley::test;

namespace {

const Precise& precise_pi() {
  static const Precise pi = 4 * atan(Precise(1));
  return pi;
}

// Of the lower boundary, without drift. The series change at another time than the library's, so that each of
// the library's is also held against the other kind.
Precise standard_wiener(const Precise& u, const Precise& w) {
  const Precise& pi = precise_pi();
  Precise total = 0;
  if (u < 0.01 || (u > 0.15 && u < 2)) {
    for (int k = -8; k <= 8; ++k) total += (w + 2 * k) * exp(-(w + 2 * k) * (w + 2 * k) / (2 * u));
    return total / sqrt(2 * pi * u * u * u);
  }
  for (int k = 1; k == 1 || (k * k - 1) * u < 30; ++k)
    total += k * sin(k * pi * w) * exp(-k * k * pi * pi * u / 2);
  return pi * total;
}

Precise phi(const Precise& z) { return exp(-z * z / 2) / sqrt(2 * precise_pi()); }

// The probability above z, by a Taylor series or Laplace's continued fraction.
Precise above(const Precise& z) {
  if (z < 0) return 1 - above(-z);
  if (z > 8) {
    Precise fraction = z;
    for (int k = 250; k > 0; --k) fraction = z + k / fraction;
    return phi(z) / fraction;
  }
  Precise total = 0, term = z;
  for (int k = 3; term > 1e-95; k += 2) {
    total += term;
    term *= z * z / k;
  }
  return 0.5 - phi(z) * total;
}

struct Finish {
  Precise density, survivor;
};

// The textbook formulas, with the predictors of the rate and of the shared parameters.
Finish lognormal_finish(const Precise& t, double rate, const double* shared) {
  const Precise sigma = exp(Precise(shared[0])), z = (log(t) + rate) / sigma;
  return {phi(z) / (sigma * t), above(z)};
}

Finish wald_finish(const Precise& t, double rate, const double* shared) {
  const Precise v = exp(Precise(rate)), b = exp(Precise(shared[0])), root = sqrt(t);
  return {b / (t * root) * phi((v * t - b) / root),
          above((v * t - b) / root) - exp(2 * v * b) * above((v * t + b) / root)};
}

// Brown and Heathcote (2008), less the drifts below zero. Each side of zero takes its own small tails.
Finish ballistic_finish(const Precise& t, double v, const double* shared) {
  const Precise start = exp(Precise(shared[0])), gap = exp(Precise(shared[1]));
  const Precise low = gap / t - v, high = (gap + start) / t - v, positive = above(-v);
  const int side = high < 0 ? -1 : 1;
  const Precise at_low = above(side * low), at_high = above(side * high), change = phi(low) - phi(high);
  const Precise tail = (high * at_high - low * at_low + side * change) * t / start;
  return {(v * side * (at_low - at_high) + change) / (start * positive),
          (side < 0 ? tail - above(v) : positive - tail) / positive};
}

AnyFamily with_responses(const AnyFamily& family, std::vector<std::string> labels) {
  return family_for(family, {.decisions = std::move(labels)});
}

// Each setting has two rates and the shared parameters. The non-decision time is too small to round the
// times.
void check_race(const AnyFamily& family, Finish (*finish)(const Precise&, double, const double*),
                const std::vector<std::vector<double>>& settings) {
  for (std::vector<double> predictors : settings) {
    predictors.push_back(-80);
    const FamilyAt at{family, predictors};
    for (const double time : {1e-3, 0.04, 0.3, 1.1, 9.0, 400.0, 1e6}) {
      const std::array both{finish(time, predictors[0], &predictors[2]),
                            finish(time, predictors[1], &predictors[2])};
      for (const int decision : {0, 1}) {
        const Precise density = both[decision].density * both[1 - decision].survivor;
        check_precisely(at, {.response = time, .decision = 1.0 * decision},
                        static_cast<double>(log(density)));
      }
    }
  }
}

}  // namespace

TEST_CASE("the Wiener density matches long series in 100 digits, at any time, drift and bias") {
  const AnyFamily fixed = Wiener{}.erase(), variable = Wiener{.drift_variability = true}.erase();
  const double log_a = 0.5;
  const Precise a = exp(Precise(log_a));
  for (const double bias : {-30.0, -9.0, -6.9, -1.0, 0.0, 0.4, 6.9, 7.0, 30.0}) {
    const Precise w = 1 / (1 + exp(Precise(-bias)));
    for (const double u : {1e-7, 1e-3, 0.03, 0.0999, 0.1001, 0.199, 0.3, 1.0, 3.1, 500.0}) {
      const double time = u * std::exp(2 * log_a);
      const Precise t = time, driftless = log(standard_wiener(t / (a * a), w) / (a * a));
      for (const double v : {-40.0, 0.0, 1.3}) {
        const auto truth = static_cast<double>(driftless - v * a * w - v * t * v / 2);
        check_precisely({fixed, {v, log_a, -80, bias}}, {.response = time}, truth);
        check_precisely({fixed, {-v, log_a, -80, -bias}}, {.response = time, .decision = 1}, truth);
      }
      const Precise s2 = exp(Precise(2)), d = 1 + s2 * t, v = -2.5;
      const Precise exponent = (s2 * a * a * w * w - 2 * a * v * w - v * v * t) / (2 * d);
      check_precisely({variable, {2.5, log_a, -80, -bias, 1}}, {.response = time, .decision = 1},
                      static_cast<double>(driftless + exponent - log(d) / 2));
    }
  }
}

TEST_CASE("the races' densities match their formulas in 100 digits, far into both tails") {
  check_race(LogNormalRace{}.erase(), lognormal_finish, {{0.7, -0.2, -0.6}, {6, -5, -3}, {0, 1, 2}});
  check_race(RacingDiffusion{}.erase(), wald_finish,
             {{1, 0.2, 0.1}, {3, -12, 1.5}, {-3, 0.5, -7}, {2, -9, -20}});
  check_race(
      LinearBallistic{}.erase(), ballistic_finish,
      {{2.5, 1, -0.5, -0.3}, {25, -12, 0.5, -1}, {3, -1, -18, 0}, {0, 6, 1, -15}, {9, 0.3, -2.6, -2.5}});
}

TEST_CASE("the Wiener density adds up to one, and its other functions follow from it") {
  const double ndt = std::log(0.3);
  check_against_density({Wiener{}.erase(), {0.8, 0.6, ndt, -0.3}}, 2);
  check_against_density({Wiener{}.erase(), {0, 0, ndt, 0}}, 2);
  check_against_density({Wiener{}.erase(), {-6, 0.4, ndt, 3}}, 2);
  check_against_density({Wiener{.drift_variability = true}.erase(), {1.5, 0.5, ndt, 0.4, 0.7}}, 2);
}

TEST_CASE("each race's density adds up to one, and its other functions follow from it") {
  const double ndt = std::log(0.2);
  const std::vector<std::string> three{"a", "b", "c"};
  check_against_density({LogNormalRace{}.erase(), {0.9, 0.1, -0.5, ndt}}, 2);
  check_against_density({with_responses(LogNormalRace{}.erase(), three), {0, 1, -1, 0.3, ndt}}, 3);
  check_against_density({RacingDiffusion{}.erase(), {-2, -3, -0.5, ndt}}, 2);
  check_against_density({with_responses(RacingDiffusion{}.erase(), three), {1.2, 0.3, 0.8, 0.3, ndt}}, 3);
  check_against_density({LinearBallistic{}.erase(), {0.5, -1.5, -0.5, -0.7, ndt}}, 2);
  check_against_density({with_responses(LinearBallistic{}.erase(), three), {1, 6, 4, 0.5, -1, ndt}}, 3);
}

TEST_CASE("the derivative by the non-decision time is right") {
  std::vector<Observation> rows = rows_of({0.33, 0.5, 0.9, 2.4});
  rows[1].decision = rows[3].decision = 1;
  CHECK(check_gradient(Wiener{}, rows, {0.8, 1.7, 0.3, 0.4}).passed);
  CHECK(check_gradient(Wiener{.drift_variability = true}, rows, {0.8, 1.7, 0.3, 0.4, 1.2}).passed);
  CHECK(check_gradient(LogNormalRace{}, rows, {2, 1, 0.6, 0.3}).passed);
  CHECK(check_gradient(RacingDiffusion{}, rows, {2, 1, 1.1, 0.3}).passed);
  CHECK(check_gradient(LinearBallistic{}, rows, {2, 1, 0.6, 0.5, 0.3}).passed);
}

TEST_CASE("a register may mix short and long times, both decisions and impossible rows") {
  const FamilyAt at{Wiener{}.erase(), {0.8, 0.6, std::log(0.3), GENERATE(-0.3, 12.0)}};
  std::vector<Observation> rows = rows_of({0.31, 9, 0.2, 0.8, 0.4, 0.9, 0.5, 0.85, 0.35, 2, 1.1});
  for (std::size_t i = 0; i < rows.size(); i += 3) rows[i].decision = 1;
  std::vector<double> together(rows.size());
  at.likelihood->log_density(SharedBlock(rows, at.predictors).block(), together.data());
  for (std::size_t i = 0; i < rows.size(); ++i)
    CHECK_THAT(together[i], WithinRel(at.log_density(rows[i]), 1e-12));
}

TEST_CASE("families of decisions have a wall at the non-decision time, and defaults in any unit") {
  for (const AnyFamily& family :
       {Wiener{}.erase(), Wiener{.drift_variability = true}.erase(), LogNormalRace{}.erase(),
        RacingDiffusion{}.erase(), LinearBallistic{}.erase()}) {
    check_limits_and_defaults(family);
  }
}

TEST_CASE("the formulas and the responses settle the parameters") {
  using Names = std::vector<std::string>;
  const AnyFamily wiener = Wiener{}.erase(), lba = LinearBallistic{}.erase();
  CHECK(with_responses(wiener, {"lower", "upper"}).formula_names == Names{"mu", "bs", "ndt", "bias"});
  const AnyFamily variable = family_for(wiener, {.modelled = {"rate", "sv"}});
  CHECK(variable.bind({})->parameters().back().name == "sv");
  CHECK(variable.spec == wiener.spec);
  CHECK(Wiener::from(Wiener{.drift_variability = true}.erase().spec).drift_variability);
  CHECK(with_responses(lba, {"word", "non-word"}).formula_names ==
        Names{"muword", "munonword", "start", "gap", "ndt"});
  CHECK(with_responses(lba, {"-1", "1", "?", "grün"}).main_names == Names{"mu1", "mu12", "mu3", "mugrün"});

  CHECK_THROWS_WITH(with_responses(wiener, {"a", "b", "c"}), mentions("two boundaries"));
  CHECK_THROWS_WITH(with_responses(lba, {"a"}), mentions("from 2 to 64 responses"));
  CHECK_THROWS_WITH(Wiener::from({.constants = {{"drift_variability", 0.4}}}), mentions("must be 1"));
  CHECK_THROWS_WITH(Wiener::from({.link = "log"}), mentions("use identity"));
  CHECK_THROWS_WITH(RacingDiffusion::from({.link = "identity"}), mentions("use log"));
}
