#include <algorithm>
#include <numbers>

#include "densities.hpp"
#include "lindley/detail/sampler/modes.hpp"
#include "lindley/detail/sampler/ridge.hpp"
#include "lindley/sampler/custom_model.hpp"
#include "lindley/sampler/sample.hpp"

using namespace lindley;
using namespace lindley::testing;

namespace {

Problem problem_of_modes(const DensityFit& fit) {
  REQUIRE(reports(fit.problems(), "modes"));
  return *std::find_if(fit.problems().begin(), fit.problems().end(),
                       [](const Problem& each) { return each.kind == "modes"; });
}

}  // namespace

TEST_CASE("modes are sampled by their mass, not their height") {
  const std::uint64_t seed = GENERATE(range(1, 5));
  const int chains = GENERATE(1, 4);
  const auto fit = sample(normal_mixture(3, {{0.2, -8, 0.4}, {0.7, 3, 1.5}, {0.1, 30, 2}}),
                          {.chains = chains, .draws = 2000, .seed = seed});
  CHECK_FALSE(fit.failed());
  check_share_below(fit["x[1]"], -5, 0.2);
  check_share_below(fit["x[3]"], 15, 0.9);
  check_share_below(fit["x[2]"], 3, 0.55);
  CHECK(problem_of_modes(fit).severity == Severity::warning);
}

TEST_CASE("a high mode with no mass is left alone, and starting values there are too") {
  const PlainDensity mixture = normal_mixture(4, {{1e-9, 0, 0.003}, {1, 12, 1}});
  const CustomModel model({Unknown::real("x", 4)}, [&](const auto& p, const auto& slope) {
    return mixture.function(p.vector("x").data(), slope.vector("x").data());
  });
  const auto fit = sample(model, {.init = {{"x", 0}}});
  CHECK(fit.problems().empty());
  check_moments(fit["x[2]"], 12, 1);
}

TEST_CASE("modes that overlap keep their density") {
  const auto fit = sample(normal_mixture(1, {{0.5, -2.2, 1}, {0.5, 2.2, 0.5}}), {.draws = 5000});
  for (const double x : {-3.0, 0.0, 1.0, 2.5})
    check_share_below(fit["x[1]"], x, (normal_cdf(x + 2.2) + normal_cdf(2 * (x - 2.2))) / 2);
}

TEST_CASE("stretches of a ridge are told from a mode beyond a valley") {
  // The first three labels cut one normal into pieces, of which the outer two do not adjoin.
  Rng rng(1);
  Run run{.statistics = std::vector<Transition>(4000), .modes = {Matrix::Zero(2, 4), Matrix::Ones(4, 4)}};
  Matrix values(4000, 2);
  for (Index row = 0; row < values.rows(); ++row) {
    const bool is_apart = rng.uniform() < 0.03;
    const double x = values(row, 0) = rng.normal();
    values(row, 1) = rng.normal() + (is_apart ? 7 : 0);
    run.statistics[row].mode = is_apart ? 1 : x < 0.3 ? 2 : x < 1.5 ? 3 : 0;
  }
  CHECK(detail::main_ridge(run, Draws({"x", "y"}, values, 4)) == std::vector<Index>{2, 3, 0});
}

TEST_CASE("bands of one mode, cut twice, keep the density of all modes") {
  const PlainDensity mixture = normal_mixture(2, {{0.7, 0, 1}, {0.3, 12, 0.5}});
  const TargetFactory targets = factory_of(mixture);
  Run run = run_chains(targets, {.draws = 2000});
  REQUIRE(run.modes.has_several());
  for (const Index coordinate : {0, 1}) {
    detail::Modes bands;
    for (const auto& [lower, upper] : {std::pair(-infinity, -1.5), {-1.5, 0.5}, {0.5, infinity}}) {
      bands.kept.push_back({{Vector::Zero(2), 0}, {}, {Vector::Zero(2), {Matrix::Identity(2, 2)}}});
      bands.parts.push_back({.band = {coordinate, lower, upper, 0.2}});
    }
    run = detail::with_chains_in(bands, std::move(run), targets, {}, {0});
    run = detail::run_twice_as_long(std::move(run), targets, {});
  }
  const DensityFit fit(std::move(run), {}, {});
  for (const double x : {-2.0, -1.0, 0.5, 2.0, 12.0}) {
    for (const char* name : {"x[1]", "x[2]"})
      check_share_below(fit[name], x, 0.7 * normal_cdf(x) + 0.3 * normal_cdf(2 * (x - 12)));
  }
  CHECK(problem_of_modes(fit).severity == Severity::warning);
}

TEST_CASE("a fit with too many modes fails, and names what differs") {
  const PlainDensity comb{2, [](const double* x, double* gradient) {
                            gradient[0] = -x[0];
                            gradient[1] = -x[1] / 400 - 60 * std::sin(3 * x[1]);
                            return -x[0] * x[0] / 2 - x[1] * x[1] / 800 + 20 * std::cos(3 * x[1]);
                          }};
  const auto fit = sample(comb);
  CHECK(fit.failed());
  CHECK_THAT(problem_of_modes(fit).finding, mentions("differ in x[2]") && !mentions("x[1]"));
}

TEST_CASE("modes between which no jump succeeds fail the fit, also with one chain") {
  // In one the 80 coordinates are skewed to the left, in the other to the right.
  const PlainDensity mirrored{81, [](const double* x, double* gradient) {
                                const double side = x[0] > 0 ? 1 : -1;
                                gradient[0] = -(x[0] - 10 * side);
                                double total = -gradient[0] * gradient[0] / 2;
                                for (int i = 1; i <= 80; ++i) {
                                  total += side * x[i] / 2 - std::exp(side * x[i]);
                                  gradient[i] = side * (0.5 - std::exp(side * x[i]));
                                }
                                return total;
                              }};
  const auto fit = sample(mirrored, {.chains = 1, .draws = 200});
  CHECK(problem_of_modes(fit).severity == Severity::failure);
  CHECK_THAT(problem_of_modes(fit).finding, mentions("cannot cross") && mentions("x[1] ("));
}

TEST_CASE("a moving average that explodes from most starts is fitted from every seed") {
  Rng rng(1);
  std::vector<double> y{0};
  for (double last = 0; y.size() < 60;) {
    const double noise = 0.2 * rng.normal();
    y.push_back(0.9 * y.back() - 0.1 * std::exchange(last, noise) + noise);
  }
  const CustomModel arma(
      {Unknown::real("mu"), Unknown::real("phi"), Unknown::real("theta"), Unknown::positive("sigma")},
      [&](const auto& p) {
        const auto &mu = p["mu"], &phi = p["phi"], &theta = p["theta"], &sigma = p["sigma"];
        auto error = y[0] - mu - phi * mu, squares = square(error);
        for (std::size_t t = 1; t < y.size(); ++t)
          squares += square(error = y[t] - mu - phi * y[t - 1] - theta * error);
        return -square(mu) / 200 - (square(phi) + square(theta)) / 8 - log1p(square(sigma / 2.5)) -
               60.0 * log(sigma) - squares / (2.0 * square(sigma));
      });
  for (std::uint64_t seed = 1; seed <= 5; ++seed) {
    const auto fit = sample(arma, {.draws = 200, .seed = seed});
    CHECK_FALSE(fit.failed());
    CHECK_THAT(mean(fit["phi"]), WithinAbs(0.9, 4 * 0.08));
  }
}
