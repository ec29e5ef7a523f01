#include "lindley/detail/engine/posterior_target.hpp"

#include <cmath>
#include <numeric>

#include "lindley/data/transform.hpp"
#include "lindley/detail/engine/row_parameters.hpp"
#include "lindley/detail/linalg/cholesky.hpp"
#include "lindley/family/catalogue.hpp"
#include "lindley/model/sample.hpp"
#include "lindley/model/simulate.hpp"
#include "support/experiment.hpp"
#include "support/gradients.hpp"

using namespace lindley;
using detail::PosteriorTarget;

namespace {

Matrix effect_covariance(const AnyModel& model, const std::vector<double>& draw, Index g) {
  const Grouping& grouping = model.design().groupings()[g];
  const Index size = std::ssize(grouping.effects);
  const double* const sds = &draw[model.variables().groups[g].sds];
  Index next = model.variables().groups[g].correlations;
  Matrix covariance = Matrix::Zero(size, size);
  for (const auto [first, count] : grouping.blocks) {
    for (Index i = first; i < first + count; ++i) {
      for (Index j = first; j <= i; ++j)
        covariance(i, j) = covariance(j, i) = sds[i] * sds[j] * (i == j ? 1 : draw[next++]);
    }
  }
  return covariance;
}

}  // namespace

TEST_CASE("the gradient of each form of a normal posterior matches finite differences") {
  const Table table = experiment(11, 9);
  const std::vector<Prior> priors{prior(coefficient("x"), student_t(3, 0, 1), {.lb = 0}),
                                  prior(sd(), inv_gamma(3, 1), {.on_variance = true})};
  for (const Method method : {Method::collapsed, Method::partly_collapsed, Method::transported}) {
    for (const char* formula : {"y ~ cond + x + (cond + x | subj) + (cond | item) + (1 | lab)",
                                "y ~ x + offset(lab) + (cond * x || subj)"}) {
      check_gradient_and_inverse(Model<Normal>(formula, table, priors, {.method = method}));
    }
    check_gradient_and_inverse(
        Model<LogNormal>("rt ~ cond + (cond * x | subj) + (1 | item)", table, {}, {.method = method}));
    check_gradient_and_inverse(Model<Normal>("y ~ cond", table, {}, {.method = method}));
    check_gradient_and_inverse(Model<Normal>("y ~ 0 + (1 | subj)", table, {}, {.method = method}));
  }
}

TEST_CASE("priors that apply at zero have the same posterior in centred coordinates as at zero") {
  const Table table = derive(experiment(10, 8), "age", "x + 5");
  // A bound, even one that leaves out no mass, keeps the engine at zero.
  const auto model = [&](const char* formula, double bound) {
    return Model<Normal>(formula, table, {prior(cor(), lkj(2)), prior(sd(), exponential(1), {.ub = bound})});
  };
  check_gradient_and_inverse(model("y ~ age + (0 + cond + age | subj)", infinity));
  const auto centred = model("y ~ age + (age | subj)", infinity), plain = model("y ~ age + (age | subj)", 50);
  REQUIRE(centred.priors().groups[0].engine_centrings.size() == 1);
  REQUIRE(plain.priors().groups[0].engine_centrings.empty());
  const Fit first = sample(centred, {.draws = 4000}), second = sample(plain, {.draws = 4000, .seed = 2});
  const Draws from_prior = draw_from_prior(centred, {.draws = 20000});
  for (const char* name : {"sd_subj__Intercept", "sd_subj__age"}) {
    check_agreement(first[name], second[name]);
    check_moments(from_prior[name], 1, 1);
  }
  check_agreement(first["cor_subj__Intercept__age"], second["cor_subj__Intercept__age"]);
}

TEST_CASE("the gradient of other families' posteriors matches finite differences") {
  const Table table = experiment(10, 12);
  const auto check = [&](const FamilySpec& family, const Formulas& formulas,
                         const std::vector<Prior>& priors = {}) {
    check_gradient_and_inverse(AnyModel(family_from(family), formulas, table, priors));
  };
  check({"bernoulli"}, "hit ~ cond + (cond | subj) + (1 | item)");
  check({"negbinomial"}, "count ~ x + (1 | lab/subj)");
  check({"student"}, {"y ~ cond + (1 | p | subj)", "sigma ~ cond + (1 | p | subj) + (1 | item)"});
  check({"student"}, {"y ~ (1 | item) + (cond + x | p | subj)", "sigma ~ (cond | p | subj)"},
        {prior(cor(), centred_lkj(2))});
  check({"shifted_lognormal"}, "rt ~ cond + (1 | subj)");
  check({"cumulative", "probit"}, "rating ~ x + (1 | subj)", {prior(cutpoints(), "dirichlet(2, 1, 3, 0.5)")});
  check({"cumulative"}, "rating ~ x + (1 | subj)", {prior(intercept(), normal(0, 3))});
  check({.name = "ordered_beta", .bounds = {0, 100}}, "slider ~ cond + (cond | subj)");
  check({.name = "psychometric", .curve = "normal"},
        {"hit ~ x", "alpha ~ cond + (1 | subj)", "beta ~ (1 | subj)"});
  check({"normal"}, {"y ~ a + b * tanh(x)", "a ~ cond + (1 | subj)", "b ~ (1 | item)", "sigma ~ cond"},
        {prior(coefficients().of("a"), normal(0, 2)), prior(coefficients().of("b"), normal(0, 2))});
}

TEST_CASE("the collapsed density is that of a dense multivariate normal") {
  const Model<LogNormal> model("rt ~ 0 + Intercept + cond + x + (cond | subj) + (x | item) + (1 | lab)",
                               experiment(9, 7),
                               {prior(coefficients(), normal(0.3, 2)), prior(coefficient("x"), cauchy(0, 1))},
                               {.method = Method::collapsed});
  PosteriorTarget target = target_of(model);
  Rng rng(3);
  Vector position(target.dimension()), gradient(target.dimension());
  for (double& coordinate : position) coordinate = rng.normal();
  const std::vector<double> draw = draw_at(target, position);

  const DesignRows& rows = model.design().rows();
  Matrix covariance(rows.size, rows.size);
  Vector residuals(rows.size);
  double log_jacobian = 0;
  for (Index i = 0; i < rows.size; ++i) {
    residuals[i] = std::log(rows.response[i]) - 0.3 * (rows.x(i, 0) + rows.x(i, 1)) - draw[2] * rows.x(i, 2);
    log_jacobian -= std::log(rows.response[i]);
    for (Index j = 0; j < rows.size; ++j) covariance(i, j) = 4 * (1 + rows.x(i, 1) * rows.x(j, 1));
    covariance(i, i) += std::pow(draw[model.variables().scalars], 2);
  }
  for (Index g = 0; g < std::ssize(rows.groups); ++g) {
    const DesignRows::Group& group = rows.groups[g];
    const Matrix shared = detail::matrix_product(
        detail::matrix_product(group.z, effect_covariance(model, draw, g)), group.z.transpose());
    for (Index i = 0; i < rows.size; ++i) {
      for (Index j = 0; j < rows.size; ++j)
        covariance(i, j) += group.level[i] == group.level[j] ? shared(i, j) : 0;
    }
  }
  CHECK_THAT(target.log_density(position, gradient) - log_prior_at(target, position),
             WithinAbs(normal_log_density(covariance, residuals) + log_jacobian, 1e-8));
}

TEST_CASE("the transported density is the pointwise log likelihood plus the log prior and the Jacobian") {
  const Table table = experiment(5, 12);
  const auto model = GENERATE_REF(
      AnyModel(family_from({"bernoulli"}), "hit ~ cond + (cond | subj) + (1 | item)", table),
      AnyModel(family_from({"exgaussian"}), {"rt ~ x + (1 | subj)", "sigma ~ (1 | subj)"}, table),
      AnyModel(family_from({"poisson"}), "count ~ cond + (1 | subj)", table),
      AnyModel(family_from({"cumulative"}), "rating ~ x + (1 | subj)", table),
      AnyModel(family_from({.name = "ordered_beta", .bounds = {0, 100}}), "slider ~ cond + (1 | subj)",
               table),
      AnyModel(family_from({"bernoulli", "identity"}), {"hit ~ inv_logit(a + x)", "a ~ (1 | subj)"}, table,
               {prior(coefficients().of("a"), normal(0, 1))}));
  PosteriorTarget target = target_of(model);
  Rng rng(4);
  const Vector position = target.start(target.seek_optimum(0, {}, rng), false, rng);
  const std::vector<double> draw = draw_at(target, position);

  const DesignRows& rows = model.design().rows();
  const Matrix inputs = detail::inputs_at(model, rows, draw);
  detail::FamilyParameters parameters(model);
  Vector pointwise(rows.size);
  model.likelihood().log_density({observations(rows), parameters(inputs, model.curve_data(rows))},
                                 pointwise.data());
  double expected = pointwise.sum() + log_prior_at(target, position);
  for (Index g = 0; g < std::ssize(rows.groups); ++g) {
    const Variables::Group& group = model.variables().groups[g];
    for (Index level = 0; level < group.levels; ++level) {
      Vector effects(rows.groups[g].z.cols());
      for (Index e = 0; e < effects.size(); ++e) effects[e] = draw[group.effect(level, e)];
      expected += normal_log_density(effect_covariance(model, draw, g), effects);
    }
  }
  // The effects are linear in z, so unit steps give the Jacobian matrix.
  const Index count = position.size() - target.dense_dimension();
  Matrix jacobian(count, count);
  for (Index j = 0; j < count; ++j) {
    Vector moved = position;
    moved[target.dense_dimension() + j] += 1;
    const std::vector<double> other = draw_at(target, moved);
    for (Index i = 0; i < count; ++i) jacobian(i, j) = other.end()[i - count] - draw.end()[i - count];
  }
  Matrix gram = detail::matrix_product(jacobian, jacobian.transpose());
  REQUIRE(detail::cholesky_in_place(gram));
  for (Index i = 0; i < count; ++i) expected += std::log(gram(i, i));

  Vector gradient(position.size());
  CHECK_THAT(target.log_density(position, gradient), WithinAbs(expected, 1e-7));
}

TEST_CASE("under a normal likelihood the transport makes crossed effects standard normal") {
  const Model<Normal> model("y ~ cond + x + (cond | subj) + (x | item)", experiment(14, 10), {},
                            {.method = GENERATE(Method::transported, Method::partly_collapsed)});
  PosteriorTarget target = target_of(model);
  Rng rng(5);
  Vector position = target.start(target.seek_optimum(0, {}, rng), false, rng), gradient(position.size());
  target.observe(position);
  target.refit(position);
  for (double& coordinate : position.head(3)) coordinate += 0.1;
  target.log_density(position, gradient);
  for (Index i = target.dense_dimension(); i < position.size(); ++i)
    CHECK_THAT(gradient[i], WithinAbs(-position[i], 1e-4));
}

TEST_CASE("jumps alone give each level its exact posterior") {
  const Table table = experiment(5, 4);
  const auto model_by = [&](Method method) {
    return Model<Normal>("y ~ 0 + (x || subj)", table,
                         {prior(sd(), constant(0.7)), prior(sigma(), constant(1.5))}, {.method = method});
  };
  const Fit exact = sample(model_by(Method::collapsed), {.draws = 10000});
  PosteriorTarget target = target_of(model_by(Method::transported));  // it has learnt nothing
  Rng rng(4);
  Vector position = Vector::Zero(target.dimension());
  Matrix values(40000, target.recorded_size());
  for (Index row = 0; row < values.rows(); ++row) {
    target.jump(position, {.sweeps = row % 3 == 0 ? 2 : 0, .may_leave = true}, rng);
    const std::vector<double> draw = draw_at(target, position);
    for (Index v = 0; v < values.cols(); ++v) values(row, v) = draw[v];
  }
  const Draws jumped(exact.draws().names(), values, 4);
  for (Index v = exact.model().variables().population; v < values.cols(); ++v)
    check_agreement(exact.draws().quantity(v), jumped.quantity(v));
}

TEST_CASE("the density does not depend on the order of the rows or on how nesting is spelt") {
  const Table table = experiment(9, 8);
  std::vector<Index> backwards(table.rows());
  std::iota(backwards.rbegin(), backwards.rend(), 0);
  const auto density = [](const AnyModel& model) {
    PosteriorTarget target = target_of(model);
    Vector gradient(target.dimension());
    return target.log_density(Vector::Constant(target.dimension(), 0.3), gradient);
  };
  for (const char* family : {"lognormal", "shifted_lognormal"}) {
    const double nested = density(AnyModel(family_from({family}), "rt ~ x + (1 | lab/subj)", table));
    CHECK_THAT(density(AnyModel(family_from({family}), "rt ~ x + (1 | lab) + (1 | lab:subj)",
                                table.take(backwards))),
               WithinAbs(nested, 1e-8));
  }
}
