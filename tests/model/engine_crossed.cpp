#include "lindley/detail/linalg/panels.hpp"

#include <cmath>
#include <optional>
#include <vector>

#include "lindley/data/transform.hpp"
#include "lindley/family/catalogue.hpp"
#include "lindley/model/sample.hpp"
#include "support/experiment.hpp"
#include "support/matrices.hpp"
#include "support/targets.hpp"

using namespace lindley;

namespace {

constexpr double effect_sd = 0.7, noise_sd = 0.8, slope_sd = 2;

// A few more participants than items. Each item is met at least once, and the rest at random.
Table sparse_crossing(Index items, int trials) {
  Rng rng(1);
  const Vector of_items = effect_sd * random_matrix(items, 1, rng);
  std::vector<double> subj, item, x, y;
  for (Index s = 0; s < items + 10; ++s) {
    const double own = effect_sd * rng.normal();
    for (int trial = 0; trial < trials; ++trial) {
      const auto met = trial == 0 ? s % items : static_cast<Index>(rng.below(items));
      subj.push_back(static_cast<double>(s));
      item.push_back(static_cast<double>(met));
      x.push_back(rng.normal());
      y.push_back(0.5 * x.back() + own + of_items[met] + noise_sd * rng.normal());
    }
  }
  return Table({{"subj", subj}, {"item", item}, {"x", x}, {"y", y}});
}

AnyModel crossed_model(const Table& table, Method method, bool knows_sds) {
  std::vector<Prior> priors{prior(coefficients(), normal(0, slope_sd))};
  if (knows_sds)
    priors.insert(priors.end(), {prior(sd(), constant(effect_sd)), prior(sigma(), constant(noise_sd))});
  return {family_from({"normal"}), "y ~ 0 + x + (1 | subj) + (1 | item)", table, priors, {.method = method}};
}

// With the SDs known the posterior is normal, and fitting each term in turn to the residuals of the others
// converges to its mean. The result is laid out like a draw.
std::vector<double> exact_means(const AnyModel& model) {
  const DesignRows& rows = model.design().rows();
  std::vector<double> means(model.variables().names.size()),
      residuals(rows.response.begin(), rows.response.end());
  const auto refit = [&](const double* column, const int* levels, double* values, Index count, double sd) {
    const double penalty = noise_sd * noise_sd / (sd * sd);
    std::vector<double> scores(count), precisions(count, penalty);
    double* const r = residuals.data();
    for (Index i = 0; i < rows.size; ++i) {
      r[i] += column[i] * values[levels[i]];
      scores[levels[i]] += column[i] * r[i];
      precisions[levels[i]] += column[i] * column[i];
    }
    for (Index level = 0; level < count; ++level) values[level] = scores[level] / precisions[level];
    for (Index i = 0; i < rows.size; ++i) r[i] -= column[i] * values[levels[i]];
  };
  const std::vector<int> all_alike(rows.size);
  for (int sweep = 0; sweep < 30; ++sweep) {
    refit(rows.x.data(), all_alike.data(), means.data(), 1, slope_sd);
    for (std::size_t g = 0; g < 2; ++g) {
      const Variables::Group& group = model.variables().groups[g];
      refit(rows.groups[g].z.data(), rows.groups[g].level.data(), &means[group.effect(0, 0)], group.levels,
            effect_sd);
    }
  }
  return means;
}

// Fits the transport where the position is.
Vector learnt_position(detail::PosteriorTarget& target) {
  Rng rng(2);
  Vector position = 0.3 * random_matrix(target.dimension(), 1, rng);
  target.observe(position);
  target.refit(position);
  return position;
}

}  // namespace

TEST_CASE(
    "a dense block too wide for the kernels gives the dense normal density, its gradient and its draws") {
  const Table table = sparse_crossing(detail::widest_for_kernels + 25, 2);
  const AnyModel model = crossed_model(table, Method::collapsed, false);
  detail::PosteriorTarget target = target_of(model);
  const Vector position{{0.4, -0.3, 0.2}};
  Vector gradient(3);
  const std::vector<double> draw = draw_at(target, position);
  const DesignRows& rows = model.design().rows();
  Matrix covariance = slope_sd * slope_sd * detail::matrix_product(rows.x, rows.x.transpose());
  for (Index i = 0; i < rows.size; ++i) {
    covariance(i, i) += std::pow(draw[model.variables().scalars], 2);
    for (std::size_t g = 0; g < 2; ++g) {
      for (Index j = 0; j <= i; ++j) {
        if (rows.groups[g].level[i] == rows.groups[g].level[j])
          covariance(i, j) += std::pow(draw[model.variables().groups[g].sds], 2);
      }
    }
  }
  CHECK_THAT(target.log_density(position, gradient) - log_prior_at(target, position),
             WithinAbs(normal_log_density(covariance, rows.response), 1e-8));
  for (Index i = 0; i < 3; ++i) check_slope(target, position, gradient[i], i);

  const AnyModel known = crossed_model(table, Method::collapsed, true);
  detail::PosteriorTarget exact = target_of(known);
  const std::vector<double> means = exact_means(known);
  const Index last = std::ssize(means) - 1;
  std::vector<double> values(means.size());
  Vector slopes(100), effects(100);
  Rng rng(3);
  for (Index s = 0; s < 100; ++s) {
    exact.record(Vector::Zero(1), rng, values);
    slopes[s] = values[0];
    effects[s] = values[last];
  }
  CHECK_THAT(mean(slopes), WithinAbs(means[0], 4 * sd(slopes) / 10));
  CHECK_THAT(mean(effects), WithinAbs(means[last], 4 * sd(effects) / 10));
}

TEST_CASE("a mixing matrix too wide for the kernels makes crossed effects standard normal") {
  const Table table = sparse_crossing(detail::widest_for_kernels + 30, 8);
  detail::PosteriorTarget target = target_of(crossed_model(table, Method::partly_collapsed, true));
  const Vector position = learnt_position(target);
  REQUIRE(target.transport().approximation().mixing.panel.size() > 0);
  Vector gradient(position.size());
  target.log_density(position, gradient);
  CHECK((gradient + position).tail(target.transport().dimension()).norm() < 1e-8);
}

TEST_CASE("with many outer effects the transport is still exact, and no direction is far from standard") {
  const Method method = GENERATE(Method::partly_collapsed, Method::transported);
  const Index items = 1050;
  const Table table = derive(sparse_crossing(items, 40), "list", "floor(item / 6)");
  const char* formula =
      GENERATE("y ~ x + (1 | subj) + (1 | item)", "y ~ x + (1 | subj) + (1 | item) + (1 + x | list)");
  detail::PosteriorTarget target =
      target_of(AnyModel(family_from({"normal"}), formula, table, {}, {.method = method}));
  Vector position = learnt_position(target), gradient(position.size()), after(position.size());
  CHECK(gap(target.position_of(draw_at(target, position)), position) < 1e-8);
  target.log_density(position, gradient);
  for (const Index i : {Index{0}, Index{1}, Index{2}, Index{3}, Index{4}, items, position.size() - 1})
    check_slope(target, position, gradient[i], i);

  // Power iteration on 3 I less the precision of the standardised effects finds its least eigenvalue.
  const Index effects = target.transport().dimension();
  Vector direction = Vector::Ones(effects).normalized();
  double least = 0;
  for (int step = 0; step < 100; ++step) {
    Vector moved = position;
    moved.tail(effects) += direction;
    target.log_density(moved, after);
    const Vector pull = (gradient - after).tail(effects);
    least = pull.dot(direction);
    direction = (3 * direction - pull).normalized();
  }
  CHECK(least > 0.3);
  CHECK(least < 1);
}

TEST_CASE("the sparse form of a crossing gives the products of the full one") {
  detail::PosteriorTarget target =
      target_of(AnyModel(family_from({"normal"}), "y ~ x + (1 + x | subj) + (1 | item)",
                         sparse_crossing(1050, 40), {}, {.method = Method::transported}));
  Vector position = learnt_position(target), gradient(position.size());
  const detail::GroupInformation& full = target.transport().approximation().information.back();
  const std::optional<detail::SparseCross> sparse = detail::SparseCross::of(full);
  // Two lanes waste too little to be worth it.
  REQUIRE((sparse.has_value() || lane_count == 2));
  if (!sparse) return;
  Rng rng(3);
  const Vector latent = random_matrix(full.group.offset, 1, rng),
               effects = random_matrix(full.group.size(), 1, rng);
  Vector forward = effects, backward = latent;
  std::vector<Lanes> work(full.group.offset, 0.0);
  full.subtract_cross_product(latent.data(), forward.data());
  full.subtract_cross_transposed(effects.data(), backward.data(), work);
  sparse->subtract_product((-latent).eval().data(), forward.data());
  sparse->subtract_transposed((-effects).eval().data(), backward.data());
  CHECK(gap(forward, effects) < 1e-4);
  CHECK(gap(backward, latent) < 1e-3);
  target.log_density(position, gradient);
  for (const Index i : {Index{0}, Index{1}, Index{20}, position.size() - 1})
    check_slope(target, position, gradient[i], i);
}

TEST_CASE("many nested levels are conditioned on those that hold them, which makes them standard normal") {
  Table table = derive(sparse_crossing(1500, 2), "class", "floor(subj / 2)");
  table = derive(derive(table, "school", "floor(class / 3)"), "town", "floor(school / 5)");
  detail::PosteriorTarget target = target_of(
      AnyModel(family_from({"normal"}), "y ~ x + (1 | class) + (1 | subj) + (1 | town) + (1 + x | school)",
               table, {}, {.method = Method::transported}));
  const Vector position = learnt_position(target);
  Vector gradient(position.size());
  target.log_density(position, gradient);
  CHECK((gradient + position).tail(target.transport().dimension()).norm() < 1e-6);
}

TEST_CASE("a crossed design with over 6,000 effects has the exact posterior means") {
  const AnyModel model = crossed_model(sparse_crossing(3050, 3), Method::automatic, true);
  const Fit fit = sample(model, {.chains = 2, .draws = 200});
  CHECK(fit.method() == Method::partly_collapsed);
  const std::vector<double> means = exact_means(model);
  CHECK_THAT(mean(fit["b_x"]), WithinAbs(means[0], 4 * mcse_mean(fit["b_x"])));
  double squares = 0, count = 0;
  for (Index v = model.variables().population; v < std::ssize(means); v += 30, ++count) {
    const Quantity effect = fit.draws().quantity(v);
    squares += std::pow((mean(effect) - means[v]) / mcse_mean(effect), 2);
  }
  CHECK_THAT(squares / count, WithinAbs(1, 4 * std::sqrt(2 / count)));
}

TEST_CASE("a fixed factor of many levels has the likelihood of its rows") {
  const Table table = derive(sparse_crossing(140, 6), "hit", "y > 0");
  const AnyModel model(family_from({"bernoulli"}), "hit ~ x + factor(subj)", table);
  detail::PosteriorTarget target = target_of(model);
  Rng rng(4);
  const Vector position = 0.3 * random_matrix(target.dimension(), 1, rng);
  const std::vector<double> b = draw_at(target, position);
  double expected = log_prior_at(target, position);
  for (Index row = 0; row < table.rows(); ++row) {
    const Index level = row / 6;
    const double eta = b[0] + b[1] * table["x"].numbers()[row] + (level > 0 ? b[1 + level] : 0);
    expected += std::log(inv_logit(table["y"].numbers()[row] > 0 ? eta : -eta));
  }
  Vector gradient(position.size());
  CHECK_THAT(target.log_density(position, gradient), WithinAbs(expected, 1e-8));
  for (const Index i : {0, 1, 2, 77, 150}) check_slope(target, position, gradient[i], i);
}
