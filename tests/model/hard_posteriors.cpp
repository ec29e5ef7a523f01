// Models with several modes or with walls, against sums over grids.
#include <algorithm>
#include <functional>
#include <numeric>

#include "lindley/family/catalogue.hpp"
#include "lindley/model/model_problems.hpp"
#include "lindley/model/sample.hpp"
#include "support/conflict.hpp"
#include "support/experiment.hpp"
#include "support/shares.hpp"

using namespace lindley;

namespace {

// It has no density below its shift, and does not say so.
struct ShiftedWald {
  std::string name = "shifted_wald";
  std::array<FamilyParameter, 3> parameters{{{.name = "mu", .link = Link::log},
                                             {.name = "shape", .link = Link::log},
                                             {.name = "shift", .link = Link::log}}};
  static auto log_density(auto y, auto mu, auto shape, auto shift) {
    const auto t = y - shift;
    return 0.5 * log(shape) - 1.5 * log(t) - log_sqrt_two_pi -
           shape * square(t - mu) / (2.0 * square(mu) * t);
  }
  static double mean(double mu, double /*shape*/, double shift) { return mu + shift; }
  static double simulate(Rng& rng, double mu, double shape, double shift) {
    const double w = mu * square(rng.normal()),
                 root = mu + mu / (2 * shape) * (w - std::sqrt(w * (4 * shape + w)));
    return shift + (rng.uniform() < mu / (mu + root) ? root : mu * mu / root);
  }
};

}  // namespace

TEST_CASE("a prior at odds with the data gives each of its two modes its mass") {
  const Conflict conflict(GENERATE(0.40, 0.46, 0.52));
  const Method method = GENERATE(Method::collapsed, Method::partly_collapsed, Method::transported);
  INFO(method_name(method) << ", exact share " << conflict.share_near_prior());
  // A share of 2% needs many visits before its error can be estimated.
  const Fit fit = sample(conflict.model(method), {.draws = 8000});
  CHECK_FALSE(fit.failed());
  const Quantity sd = fit["sd_id__Intercept"];
  const double exact = 1 - conflict.share_near_prior();
  if (std::min(exact, 1 - exact) > 0.01) {
    check_share_below(sd, Conflict::valley, exact);
  } else {
    CHECK_THAT((sd.values.array() < Conflict::valley).cast<double>().mean(), WithinAbs(exact, 0.02));
  }
}

TEST_CASE("a shoulder with no optimum of its own gets its mass in a fit of the usual length") {
  const Conflict conflict(0.52);
  const double exact = 1 - conflict.share_near_prior();
  constexpr int fits = 24;
  Vector errors(fits), variances(fits);
  for (int f = 0; f < fits; ++f) {
    const Fit fit = sample(conflict.model(Method::transported), {.seed = 1 + static_cast<std::uint64_t>(f)});
    const Quantity below = transformed(fit["sd_id__Intercept"], "below",
                                       [](double sd) { return sd < Conflict::valley ? 1.0 : 0.0; });
    errors[f] = mean(below) - exact;
    variances[f] = exact * (1 - exact) / ess_mean(below);
  }
  // A few dozen visits tell little about how long one lasts, so the fits estimate their error together.
  const double error = std::sqrt(variances.mean());
  CHECK(errors.cwiseAbs().maxCoeff() < 4 * error);
  CHECK(std::abs(errors.mean()) < 4 * error / std::sqrt(fits));
}

TEST_CASE("a shift's long tail toward zero is visited in proportion, and is no second mode") {
  constexpr int people = 30, trials = 3;
  constexpr double sd_of_people = 0.06;
  Rng rng(9);
  std::vector<double> y, id;
  for (int person = 0; person < people; ++person) {
    const double own = 3 + sd_of_people * rng.normal();
    for (int trial = 0; trial < trials; ++trial) {
      id.push_back(person);
      y.push_back(25 + std::exp(own + 0.15 * rng.normal()));
    }
  }
  // Given the shift, the logarithms have three variances: within people, between them, and of their mean.
  const double fastest = std::ranges::min(y);
  const auto density = [&](double shift) {
    Matrix logs = (Eigen::Map<const Matrix>(y.data(), trials, people).array() - shift).log();
    const Vector means = logs.colwise().mean().transpose();
    const double grand = means.mean(), jacobian = -logs.sum();
    const double between = trials * (means.array() - grand).square().sum();
    const double within = (logs.rowwise() - means.transpose()).squaredNorm();
    const auto part = [](double squares, double count, double variance) {
      return -(squares / variance + count * std::log(variance)) / 2;
    };
    double total = 0;
    for (int step = 0; step < 300; ++step) {
      const double sigma = 0.02 * std::exp(0.015 * step),
                   level = square(sigma) + trials * square(sd_of_people);
      total += sigma * std::exp(150 + jacobian - square(sigma) / 2 +
                                part(within, people * (trials - 1), square(sigma)) +
                                part(between, people - 1, level) +
                                part(people * trials * square(grand - 3), 1, level + people * trials * 4));
    }
    return total;
  };
  constexpr int steps = 400;
  std::vector<double> below(steps);
  for (int step = 0; step < steps; ++step) below[step] = density(fastest * (step + 0.5) / steps);
  std::partial_sum(below.begin(), below.end(), below.begin());
  const auto step = std::ranges::lower_bound(below, 0.05 * below.back()) - below.begin();

  const AnyModel model(
      family_from({"shifted_lognormal"}), "y ~ (1 | id)", Table({{"y", y}, {"id", id}}),
      {prior(intercept(), normal(3, 2)), prior(sigma(), normal(0, 1)), prior(sd(), constant(sd_of_people)),
       prior(family_parameter("ndt"), uniform(0, fastest))});
  for (std::uint64_t seed = 1; seed <= 4; ++seed) {
    const Fit fit = sample(model, {.seed = seed});
    CHECK(std::ranges::count(fit.problems(), "modes", &Problem::kind) == 0);
    CHECK_FALSE(fit.failed());
    check_share_below(fit["ndt"], fastest * static_cast<double>(step + 1) / steps,
                      below[step] / below.back());
  }
}

TEST_CASE("a spike, where items fit one person's rows exactly, is no mode") {
  Rng rng(GENERATE(1, 2, 3));
  std::vector<double> y, x, id, item;
  for (int person = 0; person < 7; ++person) {
    const double own = rng.normal();
    for (int trial = 0; trial < 10; ++trial) {
      id.push_back(person);
      item.push_back(trial);
      x.push_back((person + trial) % 2 - 0.5);
      y.push_back(own + x.back() + 0.5 * std::sin(trial) + 0.7 * rng.normal() + (y.size() % 40 == 3 ? 6 : 0));
    }
  }
  const Model<Normal> model({"y ~ x + (1 + x | id) + (1 | item)", "sigma ~ (1 | id)"},
                            Table({{"y", y}, {"x", x}, {"id", id}, {"item", item}}));
  const Fit fit = sample(model, {.chains = 2, .draws = 450});
  CHECK(std::ranges::count(fit.problems(), "modes", &Problem::kind) == 0);
  CHECK_THAT(mean(fit["x"]), WithinAbs(1, 4 * 0.25));
  CHECK(median(fit["sd_id__sigma_Intercept"]) < 2);
}

TEST_CASE("a curve's best optimum is found, however small its basin") {
  Rng rng(1);
  std::vector<double> t, y, id;
  for (int row = 0; row < 400; ++row) {
    t.push_back(12 * rng.uniform());
    id.push_back(row % 8);
    y.push_back(0.2 * id.back() + std::sin(7.3 * t.back()) + rng.normal());
  }
  const char* level = GENERATE("m ~ 1", "m ~ 1 + (1 | id)");
  const Model<Normal> model(
      {"y ~ m + a * sin(f * t)", level, "a + f ~ 1"}, Table({{"t", t}, {"y", y}, {"id", id}}),
      {prior(coefficients().of("m"), normal(0, 2)), prior(coefficients().of("a"), normal(0, 2)),
       prior(coefficients().of("f"), normal(3, 3), {.lb = 0})});
  for (std::uint64_t seed = 1; seed <= 4; ++seed) {
    // With under 1,000 draws a fit would not run on, and one in 25 would fall short of its ESS.
    const Fit fit = sample(model, {.draws = 250, .seed = seed});
    CHECK_FALSE(fit.failed());
    CHECK_THAT(mean(fit["b_f_Intercept"]), WithinAbs(7.3, 0.05));
  }
}

TEST_CASE("a level with two modes is in each as often as it should be") {
  // With the population fixed, the first level's effect has a density of one variable.
  Rng rng(2);
  std::vector<double> y, id, item;
  for (int row = 0; row < 240; ++row) {
    id.push_back(std::floor(row / 20.0));
    item.push_back(row);
    y.push_back(row < 20 ? (row % 2 == 0 ? 3 : -3) + 0.2 * rng.normal() : rng.normal() / 4 + (row / 20) % 3);
  }
  const auto density = [&](double u) {
    double total = -u * u / 8;
    for (int row = 0; row < 20; ++row) total -= 2 * std::log1p(square((y[row] - 0.5 - u) / 0.25) / 3);
    return std::exp(total + 100);
  };
  double below = 0, whole = 0;
  for (double u = -8; u < 8; u += 0.002) (u < 0 ? below : whole) += density(u);
  const double exact = below / (below + whole);
  REQUIRE((exact > 0.05 && exact < 0.95));
  // The second formula makes it a level of the smaller of two groupings.
  const char* formula = GENERATE("y ~ (1 | id)", "y ~ (1 | id) + (1 | item)");
  const AnyModel model(
      family_from({"student"}), formula, Table({{"y", y}, {"id", id}, {"item", item}}),
      {prior(intercept(), constant(0.5)), prior(sd(), constant(0)), prior(sd("id"), constant(2)),
       prior(sigma(), constant(0.25)), prior(family_parameter("nu"), constant(3))});
  const Fit fit = sample(model);
  CHECK_FALSE(fit.failed());
  check_share_below(fit["r_id[0,Intercept]"], 0, exact);
}

TEST_CASE("an ex-Gaussian whose sigma may be zero is sampled up to its wall") {
  Rng rng(3);
  std::vector<double> y(25);
  for (double& each : y) each = 400 + 15 * rng.normal() + 120 * rng.exponential();
  double below = 0, above = 0;
  for (double sigma = 0.25; sigma < 120; sigma += 0.5) {
    for (double mu = 420; mu < 620; mu += 0.2) {
      double density = std::exp(-square(sigma / 100) / 2 - square((mu - 500) / 200) / 2);
      for (const double each : y) {
        const double z = (each - mu + 120) / sigma, ratio = sigma / 120;
        density *= std::exp(ratio * (ratio / 2 - z)) * normal_cdf(z - ratio);
      }
      (sigma < 5 ? below : above) += density;
    }
  }
  const AnyModel model(family_from({"exgaussian"}), "y ~ 1", Table({{"y", y}}),
                       {prior(intercept(), normal(500, 200)), prior(sigma(), normal(0, 100)),
                        prior(family_parameter("beta"), constant(120))});
  for (std::uint64_t seed = 1; seed <= 4; ++seed) {
    const Fit fit = sample(model, {.seed = seed});
    CHECK_FALSE(fit.failed());
    check_share_below(fit["sigma"], 5, below / (below + above));
  }
}

TEST_CASE("an own family whose support depends on a parameter starts inside it") {
  Rng rng(4);
  std::vector<double> y, id;
  for (int row = 0; row < 150; ++row) {
    id.push_back(row % 10);
    y.push_back(ShiftedWald::simulate(rng, 300 * std::exp(0.04 * (row % 10 - 4.5)), 150, 200));
  }
  const Model<ShiftedWald> model("y ~ (1 | id)", Table({{"y", y}, {"id", id}}));
  for (std::uint64_t seed = 1; seed <= 2; ++seed) {
    const Fit fit = sample(model, {.chains = 2, .draws = 300, .seed = seed});
    CHECK_FALSE(fit.failed());
    CHECK_THAT(mean(fit["shift"]), WithinAbs(200, 4 * sd(fit["shift"])));
  }
}

TEST_CASE("each mirror image of a wave has the mass that the priors give it") {
  Rng rng(2);
  std::vector<double> t, y, id;
  for (int row = 0; row < 60; ++row) {
    id.push_back(row % 3);
    t.push_back(10 * rng.uniform() - 5);
    y.push_back(std::sin(2 * t.back()) + 0.2 * rng.normal());
  }
  const char* level = GENERATE("m ~ 1", "m ~ 1 + (1 | id)");
  const Model<Normal> model(
      {"y ~ m + a * sin(w * t + p)", "a + w + p ~ 1", level}, Table({{"y", y}, {"t", t}, {"id", id}}),
      {prior(coefficients().of("m"), normal(0, 3)), prior(coefficients().of("a"), normal(0, 3)),
       prior(coefficients().of("w"), normal(2, 2)), prior(coefficients().of("p"), normal(0, 3))});
  // Turning the signs of a, w and p leaves the curve as it is, and changes only the prior of w.
  const Fit fit = sample(model, {.seed = GENERATE(1U, 2U)});
  CHECK_FALSE(fit.failed());
  const double w = mean(transformed(fit["w_Intercept"], "size", [](double x) { return std::abs(x); }));
  check_share_below(fit["w_Intercept"], 0, inv_logit(-w));
}

TEST_CASE("a tight prior on a wave's phase sends it to a mirror image far in the prior's tail") {
  Rng rng(3);
  std::vector<double> t, y;
  for (int row = 0; row < 400; ++row) {
    t.push_back(10 * rng.uniform());
    y.push_back(1.5 * std::sin(2 * t.back() - 0.5) + 0.3 * rng.normal());
  }
  // With w = -2 and p = 0.5 - pi the curve is the same. The log prior is then -32, and at w = 2 below -200.
  const Model<Normal> model(
      {"y ~ a * sin(w * t + p)", "a + w + p ~ 1"}, Table({{"y", y}, {"t", t}}),
      {prior(coefficients().of("a"), normal(1, 1), {.lb = 0}), prior(coefficients().of("w"), normal(2, 0.5)),
       prior(coefficients().of("p"), normal(-2.6, 0.1))});
  const Fit fit = sample(model, {.seed = GENERATE(1U, 2U, 3U)});
  CHECK_FALSE(fit.failed());
  CHECK_THAT(mean(fit["w_Intercept"]), WithinAbs(-2, 4 * sd(fit["w_Intercept"])));
}

TEST_CASE("swapped rates keep their mass where the people's effects make up for the dose") {
  Rng rng(4);
  std::vector<double> t, y, id;
  for (int row = 0; row < 160; ++row) {
    id.push_back(row % 2);
    t.push_back(0.25 * std::pow(1.9, row / 2 % 8));
    y.push_back(20 / 0.9 * (std::exp(-0.1 * t.back()) - std::exp(-t.back())) + 0.4 * rng.normal());
  }
  // The rates have one prior, and the swap raises both people's dose by log(10). So the odds of the swap are
  // those of the effects under their SD's prior, which here is fixed.
  const Model<Normal> model(
      {"y ~ exp(dose + ka) / (exp(ka) - exp(ke)) * (exp(-exp(ke) * t) - exp(-exp(ka) * t))",
       "dose ~ 1 + (1 | id)", "ka + ke ~ 1"},
      Table({{"y", y}, {"t", t}, {"id", id}}),
      {prior(coefficients().of("dose"), normal(3, 0.02)), prior(coefficients().of("ka"), normal(-1, 2)),
       prior(coefficients().of("ke"), normal(-1, 2)), prior(sd().of("dose"), constant(3))});
  const Fit fit = sample(model, {.seed = GENERATE(1U, 2U, 3U)});
  check_share_below(fit["ka_Intercept"], -1, inv_logit(-square(std::log(10.0)) / 9));
}

TEST_CASE("a wave with more effects than rows keeps both of its signs") {
  Rng rng(6);
  std::vector<double> t, y, id;
  for (int row = 0; row < 40; ++row) {
    id.push_back(row >> 1);
    t.push_back(10 * rng.uniform() - 5);
    y.push_back(1.5 * std::sin(2 * t.back()) + 0.5 * rng.normal());
  }
  const Model<Normal> model(
      {"y ~ m + a * sin(w * t)", "m + a ~ 1 + (1 | id)", "w ~ 1"}, Table({{"y", y}, {"t", t}, {"id", id}}),
      {prior(coefficients().of("m"), normal(0, 2)), prior(coefficients().of("a"), normal(0, 2)),
       prior(coefficients().of("w"), normal(0, 2))});
  check_share_below(sample(model)["w_Intercept"], 0, 0.5);
}

TEST_CASE("a start at which counts overflow is no mode") {
  Rng rng(8);
  std::vector<double> y, x, id;
  for (int row = 0; row < 24; ++row) {
    id.push_back(row >> 3);
    x.push_back(row % 2 - 0.5);
    y.push_back(rng.poisson(std::exp(2.5 + 1.5 * x.back() + (row >= 4 && row < 8 ? 2 : 0))));
  }
  const Model<Poisson> model("y ~ 0 + Intercept + x + (1 + x || id)", Table({{"y", y}, {"x", x}, {"id", id}}),
                             {prior(coefficients(), normal(0, 30)), prior(sd(), cauchy(0, 6))});
  for (std::uint64_t seed = 1; seed <= 30; ++seed) {
    const Fit fit = sample(model, {.chains = 1, .draws = 200, .seed = seed});
    CHECK_THAT(median(fit["x"]), WithinAbs(1.5, 0.7));
  }
}

TEST_CASE("slopes of a year that vary are found under priors at zero") {
  Rng rng(5);
  std::vector<double> y, id, year;
  for (int person = 0; person < 25; ++person) {
    const double level = rng.normal(), slope = 0.6 * rng.normal();
    for (int step = -4; step <= 4; ++step) {
      id.push_back(person);
      year.push_back(2010 + step);
      y.push_back(level + slope * step + 0.5 * rng.normal());
    }
  }
  const Table table({{"y", y}, {"id", id}, {"year", year}});
  for (const auto& model : {Model<Normal>("y ~ year + (year | id)", table, {prior(cor(), lkj(2))}),
                            Model<Normal>("y ~ year + (year || id)", table)}) {
    CHECK(model_problems(model).at(0).kind == "far_slope");
    const Fit fit = sample(model);
    CHECK_FALSE(fit.failed());
    CHECK_THAT(mean(fit["sigma"]), WithinAbs(0.5, 0.1));
  }
}
