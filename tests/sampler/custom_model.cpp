#include "lindley/sampler/custom_model.hpp"

#include <array>
#include <vector>

#include "densities.hpp"
#include "lindley/sampler/gradient_check.hpp"
#include "lindley/sampler/sample.hpp"

using namespace lindley;
using namespace lindley::testing;

namespace {

// Beta(6, 8), gamma(3, 2), Dirichlet(2, 3, 5), two sorted normals, and a uniform correlation matrix.
CustomModel every_constraint() {
  return {{Unknown::interval("p", 0, 1), Unknown::positive("rate"), Unknown::simplex("share", 3),
           Unknown::ordered("cut", 2), Unknown::correlation("R", 3)},
          [](const auto& p) {
            const auto share = p.vector("share");
            const auto cut = p.vector("cut");
            return 5 * log(p["p"]) + 7 * log1p(-p["p"]) + 2 * log(p["rate"]) - 2 * p["rate"] + log(share[0]) +
                   2 * log(share[1]) + 4 * log(share[2]) - (square(cut[0]) + square(cut[1])) / 2;
          }};
}

}  // namespace

TEST_CASE("every constraint gives its known posterior, and maps back") {
  const CustomModel model = every_constraint();
  const auto fit = sample(model);
  CHECK_FALSE(fit.failed());
  check_moments(fit["p"], 6.0 / 14, std::sqrt(48.0 / (14 * 14 * 15)));
  check_moments(fit["rate"], 1.5, std::sqrt(0.75));
  check_moments(fit["share[1]"], 0.2, std::sqrt(0.16 / 11));
  check_moments(fit["share[3]"], 0.5, std::sqrt(0.25 / 11));
  check_moments(fit["cut[2]"], std::numbers::inv_sqrtpi, std::sqrt(1 - std::numbers::inv_pi));
  for (const char* name : {"R[2,1]", "R[3,1]", "R[3,2]"}) check_moments(fit[name], 0, 0.5);

  const Vector position = model.unconstrain(fit.draws()).row(17);
  CHECK((model.constrain(position) - fit.draws().values().row(17).transpose()).norm() < 1e-12);
  CHECK(check_gradient(model, position).passed(1e-7));
}

TEST_CASE("Jacobians keep their constants, and correlations their derivatives") {
  const CustomModel flat(
      {Unknown::interval("a", 1, 4), Unknown::simplex("b", 2), Unknown::correlation("c", 2)},
      [](const auto&, const auto&) { return 0.0; });
  Vector gradient;
  auto scratch = CustomModel::scratch();
  CHECK_THAT(flat.log_density(Vector::Zero(3), gradient, scratch), WithinAbs(std::log(0.75 * 0.25), 1e-14));

  const CustomModel tilted({Unknown::correlation("R", 4)}, [](const auto& p) {
    return p.correlation("R", 1, 3) * p.correlation("R", 2, 0) +
           p.correlation("R", 2, 2) * p.correlation("R", 3, 2);
  });
  CHECK(check_gradient(tilted, Vector::LinSpaced(6, -0.7, 0.9)).passed(1e-7));
}

TEST_CASE("a non-centred funnel with its own gradient reaches the neck") {
  const CustomModel model({Unknown::positive("variance"), Unknown::real("z", 9)},
                          [](const auto& p, const auto& slope) {
                            const double v = std::log(p["variance"]);
                            double total = -v * v / 18 - v;
                            slope["variance"] = (-v / 9 - 1) / p["variance"];
                            for (std::size_t i = 0; i < 9; ++i)
                              total -= square(slope.vector("z")[i] = -p.vector("z")[i]) / 2;
                            return total;
                          });
  const auto fit = sample(model);
  CHECK_FALSE(fit.failed());
  check_moments(log(fit["variance"]), 0, 3);
  check_moments(fit["z[9]"], 0, 1);
}

TEST_CASE("starting values by name show the way to a mode, and hide no other") {
  const CustomModel model({Unknown::real("x", 2)}, [](const auto& p) {
    // A needle, which no search would find, holds half of the mass.
    const auto x = p.vector("x");
    return log_sum_exp(-(square(x[0]) + square(x[1])) / 2.0,
                       -(square(x[0] + 5.0) + square(x[1] - 7.0)) / 2e-6 - std::log(1e-6));
  });
  const auto fit = sample(model, {.init = {{"x", -5}, {"x[2]", 7}}});
  check_share_below(fit["x[2]"], 6, 0.5);
}

TEST_CASE("mistakes in a model or its starting values are named") {
  const CustomModel model = every_constraint();
  CHECK_THROWS_WITH(sample(model, {.init = {{"rat", 1}}}), mentions("did you mean \"rate\""));
  CHECK_THROWS_WITH(sample(model, {.init = {{"p", 1}}}), mentions("strictly between 0 and 1"));
  CHECK_THROWS_WITH(sample(model, {.init = {{"share", 0.5}}}), mentions("sum to 1"));
  CHECK_THROWS_WITH(sample(model, {.init = {{"cut[1]", 0}}}), mentions("all be given"));
  CHECK_THROWS_WITH(sample(model, {.init = {{"R", -0.9}}}), mentions("positive definite"));
  const auto first = [](const auto& p) { return p["a"]; };
  CHECK_THROWS_WITH(CustomModel({Unknown::real("a"), Unknown::real("a")}, first), mentions("two parameters"));
  CHECK_THROWS_WITH(CustomModel({Unknown::interval("a", 2, 1)}, first), mentions("lower bound"));
  CHECK_THROWS_WITH(sample(CustomModel({Unknown::real("a", 2)}, first)), mentions("not a scalar"));
}

TEST_CASE("one call gives the gradient of thousands of values, as many calls with Duals do") {
  constexpr Index learners = 1100;
  int calls = 0;
  const auto density = [&](const auto& p) {
    ++calls;
    auto total = normal_lpdf(p.vector("rate"), p["mu"], p["sd"]);
    for (Index j = 0; j < std::ssize(p.vector("rate")); ++j) {
      std::array<decltype(total), 2> q{0.5, 0.5};
      for (Index trial = 0; trial < 4; ++trial) {
        const Index choice = (j >> trial) % 2;
        total += bernoulli_logit_lpmf(choice, p.vector("gain")[j] * (q[1] - q[0]));
        q[choice] += p.vector("rate")[j] * (trial % 2 - q[choice]);
      }
    }
    return total;
  };
  const auto unknowns = [](Index size) {
    return std::vector{Unknown::real("mu"), Unknown::positive("sd"), Unknown::interval("rate", 0, 1, size),
                       Unknown::positive("gain", size)};
  };
  auto scratch = CustomModel::scratch();
  const auto gradient_of = [&](const CustomModel& model) {
    Vector gradient;
    model.log_density(Vector::LinSpaced(model.dimension(), -1, 1), gradient, scratch);
    return gradient;
  };
  CHECK(gradient_of({unknowns(learners), density}).allFinite());
  CHECK(calls == 1);

  const auto of_duals = [&](const ByName<const Dual<double, 8>>& p) { return density(p); };
  CHECK((gradient_of({unknowns(16), density}) - gradient_of({unknowns(16), of_duals})).norm() < 1e-12);
  CHECK(check_gradient(CustomModel(unknowns(16), density), Vector::LinSpaced(34, -1, 1)).passed(1e-7));
}

TEST_CASE("kept quantities follow the parameters in the draws, whatever the threads") {
  const CustomModel model(
      {Unknown::real("z", 9)},
      [](const auto& p) {
        const auto z = p.vector("z");
        for (std::size_t i = 0; i < 2; ++i) {
          p.keep("twice", i, 2 * z[i]);
          p.keep("above", i, z[i] > 0);
        }
        return std_normal_lpdf(z);
      },
      [](const auto& p, Rng& rng) {
        p.keep("noisy", p.vector("z")[0] + rng.normal());
        p.keep("fixed", std::array{3, 4});
      });
  const CustomFit fit = sample(model, {.threads = 2});
  const std::vector<std::string>& names = fit.draws().names();
  CHECK(std::vector(names.begin() + 9, names.end()) ==
        std::vector<std::string>{"twice[1]", "twice[2]", "above[1]", "above[2]", "noisy", "fixed[1]",
                                 "fixed[2]"});
  CHECK(fit["twice[2]"].values == 2 * fit["z[2]"].values);
  check_moments(fit["noisy"], 0, std::numbers::sqrt2);
  CHECK(fit.summary()["fixed[2]"].mean == 4);
  CHECK(tabulate(fit).rows.size() == names.size());
  CHECK(fit.problems().empty());  // a constant is no stuck chain
  CHECK(sample(model, {.threads = 1}).draws().values() == fit.draws().values());
}

TEST_CASE("mistakes in what is kept or observed are named, before sampling where they can be") {
  using Marks = std::function<void(const CustomModel::Values&)>;
  bool has_sampled = false;
  const auto fit_with = [&](const Marks& mark) {
    const CustomModel model({Unknown::real("a")}, [&](const auto& p, const auto& slope) {
      mark(p);
      return -square(slope["a"] = -p["a"]) / 2;
    });
    return sample(model, {.draws = 50, .progress = [&](const Progress&) { has_sampled = true; }});
  };
  CHECK_THROWS_WITH(fit_with([](const auto& p) { p.keep("a", 1); }),
                    mentions("\"a\" is kept twice, or is a"));
  CHECK_THROWS_WITH(fit_with([](const auto& p) { static_cast<void>(p.observation(1, 0.0)); }),
                    mentions("no observation has the number 0"));
  CHECK_FALSE(has_sampled);
  CHECK_THROWS_WITH(fit_with([](const auto& p) { p.keep(p["a"] > 0 ? "up" : "down", 1); }),
                    mentions("not kept alike in every draw"));
}
