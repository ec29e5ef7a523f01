#include "lindley/evidence/custom_loo.hpp"

#include "lindley/evidence/compare_loo.hpp"
#include "support/catch.hpp"
#include "support/normal_mean.hpp"

using namespace lindley;

namespace {

void check_exact(const Loo& result, const std::vector<double>& values, Index together) {
  REQUIRE(result.pointwise.size() == std::ssize(values) / together);
  CHECK(result.warnings.empty());
  for (Index i = 0; i < result.pointwise.size(); ++i) {
    std::vector<double> rest = values;
    rest.erase(rest.begin() + i * together, rest.begin() + (i + 1) * together);
    CHECK_THAT(result.pointwise[i], WithinAbs(normal_mean_evidence(values) - normal_mean_evidence(rest),
                                              4 * result.pointwise_mcse[i]));
  }
}

}  // namespace

TEST_CASE("an own model's cross-validation is exact, by observation or by runs of them") {
  const std::vector values{0.3, 1.1, -0.4, 0.9, 1.6, 0.2, 0.8, -0.1, 1.3, 0.5, 0.0, 1.9};
  const CustomFit fit = sample(normal_mean(values));
  const Loo single = loo(fit), paired = loo(sample(normal_mean(values, 2)));
  check_exact(single, values, 1);
  check_exact(paired, values, 2);
  CHECK_THAT(pointwise_log_likelihood(fit)(7, 2),
             WithinAbs(normal_lpdf(-0.4, fit["mu"].values[7], 1), 1e-14));
  CHECK_THROWS_WITH(compare_loo({NamedLoo{"a", single}, NamedLoo{"b", paired}}), mentions("the same things"));
  CHECK_THROWS_WITH(loo(fit, {.group = "id"}), mentions("one number"));
}

TEST_CASE("an observation that sways an own model is scored by a refit") {
  const std::vector values{0.3, -0.2, 0.1, 20.0};
  const CustomFit fit = sample(normal_mean(values));
  const Loo result = loo(fit);
  CHECK(std::ranges::count(result.refitted, 3) == 1);
  check_exact(result, values, 1);
  CHECK_THAT(loo(fit, {.refits = 0}).warnings.at(0), mentions("Allow "));
}

TEST_CASE("a density that ignores what its marks return is not refitted, and one without marks is refused") {
  const CustomModel ignoring({Unknown::real("mu")}, [](const auto& p) {
    const auto term = normal_lpdf(30, p["mu"], 0.1);
    static_cast<void>(p.observation(term));
    return std_normal_lpdf(p["mu"]) + term;
  });
  const Loo result = loo(sample(ignoring));
  CHECK(result.refitted.empty());
  CHECK_THAT(result.warnings.at(0), mentions("adds up just what"));
  const CustomModel unmarked({Unknown::real("mu")}, [](const auto& p) { return std_normal_lpdf(p["mu"]); });
  CHECK_THROWS_WITH(loo(sample(unmarked)), mentions("marks no observations"));
}
