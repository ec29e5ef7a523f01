#include "lindley/core/special.hpp"
#include "lindley/draws/density.hpp"
#include "lindley/draws/psis.hpp"
#include "support/catch.hpp"
#include "support/quantities.hpp"

using namespace lindley;

namespace {

Quantity exponential_draws(std::uint64_t seed, Index length) {
  return transformed(normal_chains(seed, 0, length), "x", [](double z) { return -normal_log_cdf(z); });
}

double area_under(const DensityCurve& curve) {
  return (curve.density.sum() - (curve.density[0] + curve.density[curve.x.size() - 1]) / 2) *
         (curve.x[1] - curve.x[0]);
}

}  // namespace

TEST_CASE("Pareto k recovers the shape of a Pareto tail, whatever the offset") {
  const double shape = GENERATE(0.2, 0.7, 1.5);
  const Quantity log_ratios = exponential_draws(1, 25000) * shape;
  const SmoothedWeights weights = psis(log_ratios);
  CHECK_THAT(weights.pareto_k, WithinAbs(shape, 4 * (1 + shape) / std::sqrt(3 * std::sqrt(1e5))));
  CHECK_THAT(weights.log_weights.array().exp().sum(), WithinAbs(1, 1e-12));
  CHECK_THAT(psis(log_ratios - 1e6).pareto_k, WithinAbs(weights.pareto_k, 1e-7));
}

TEST_CASE("smoothed weights move a normal to its target") {
  const Quantity x = normal_chains(2);
  const SmoothedWeights weights = psis(x * 0.5);
  CHECK(weights.pareto_k < pareto_k_limit(4000));
  CHECK_THAT(weights.ess, WithinRel(4000 / std::exp(0.25), 0.05));
  CHECK_THAT((weights.log_weights.array().exp() * x.values.array()).sum(),
             WithinAbs(0.5, 4 * std::sqrt(1.25 / weights.ess)));
}

TEST_CASE("the tail is found wherever the large ratios lie") {
  Quantity x = normal_chains(3);
  for (Index i = 0; i < 4000; i += 16) x.values[i] += 5;
  CHECK(psis(x).pareto_k == psis(Vector(x.values.reverse())).pareto_k);
}

TEST_CASE("degenerate ratios give defined answers") {
  const SmoothedWeights equal = psis(std::vector<double>(1000, -2.5));
  CHECK(equal.pareto_k == 0);
  CHECK_THAT(equal.log_weights[17], WithinAbs(-std::log(1000), 1e-12));
  CHECK(psis(counting("few", 1, 10)).pareto_k == infinity);
  CHECK(psis(normal_chains(4) * 300).pareto_k > 1);
  Quantity x = normal_chains(4);
  x.values[3] = -infinity;
  CHECK(psis(x).log_weights[3] == -infinity);
  CHECK(std::isfinite(psis(x).pareto_k));
  x.values[3] = not_a_number;
  CHECK(psis(x).pareto_k == infinity);
  CHECK_THROWS_WITH(psis(x, 0), mentions("relative efficiency"));
}

TEST_CASE("the binned density is the exact kernel sum, and near the truth") {
  const Quantity x = normal_chains(5) * 1e-9;
  const DensityCurve curve = kernel_density(x);
  CHECK_THAT(area_under(curve), WithinAbs(1, 1e-3));
  for (const Index i : {80, 128, 170}) {
    CHECK_THAT(curve.density[i], WithinRel(kernel_density_at(x, curve.x[i]).density, 0.005));
  }
  const PointDensity centre = kernel_density_at(x, 0);
  CHECK_THAT(centre.density,
             WithinAbs(inv_sqrt_two_pi / std::hypot(1e-9, centre.bandwidth), 4 * centre.mcse));
  CHECK(kernel_density_at(x, 6e-9).nearby == 0);
}

TEST_CASE("a density keeps its mass within bounds, and its detail among outliers") {
  const Quantity uniform = transformed(normal_chains(6), "u", normal_cdf);
  const DensityCurve curve = kernel_density(uniform, {.lower = 0, .upper = 1});
  CHECK(curve.x[0] == 0);
  CHECK_THAT(area_under(curve), WithinAbs(1, 1e-4));
  const PointDensity edge = kernel_density_at(uniform, 1, {.lower = 0, .upper = 1});
  CHECK_THAT(edge.density, WithinAbs(1, 4 * edge.mcse));
  CHECK_THAT(kernel_density(normal_chains(7) / normal_chains(8)).density.maxCoeff(), WithinRel(0.3, 0.15));
  CHECK_THROWS_WITH(kernel_density(uniform, {.lower = 0.5}), mentions("outside the bounds"));
  CHECK_THROWS_WITH(kernel_density(uniform * 0), mentions("every draw is 0"));
}
