#include "lindley/detail/engine/transport/level_factors.hpp"

#include <cmath>
#include <numeric>
#include <vector>

#include "lindley/detail/linalg/cholesky.hpp"
#include "lindley/family/catalogue.hpp"
#include "support/experiment.hpp"
#include "support/matrices.hpp"

using namespace lindley;
using namespace lindley::detail;

namespace {

Matrix random_precision(Index size, Rng& rng) {
  const Matrix root = random_matrix(size, size + 2, rng);
  return matrix_product(root, root.transpose());
}

// A symmetric matrix for each level, stored as LevelFactors takes them.
std::vector<Lanes> as_blocks(const std::vector<Matrix>& matrices) {
  const Index size = matrices.front().rows();
  std::vector<Lanes> blocks(packs_for(std::ssize(matrices)) * triangle_size(size), 0.0);
  for (Index level = 0; level < std::ssize(matrices); ++level) {
    for (Index i = 0; i < size; ++i) {
      for (Index j = 0; j <= i; ++j)
        blocks[level / lane_count * triangle_size(size) + triangle_at(i, j)].set(level % lane_count,
                                                                                 matrices[level](i, j));
    }
  }
  return blocks;
}

// The Cholesky factor of the inverse.
Matrix root_of_inverse(Matrix matrix) {
  Matrix inverse = Matrix::Identity(matrix.rows(), matrix.cols());
  REQUIRE(cholesky_in_place(matrix));
  solve_lower_in_place(matrix, inverse);
  solve_lower_transposed_in_place(matrix, inverse);
  REQUIRE(cholesky_in_place(inverse));
  return inverse;
}

// The rows' design over the latent vector, written out in full.
Matrix dense_design(const AnyModel& model, const LatentLayout& layout, Index rows) {
  const DesignRows& design = model.design().rows();
  Matrix dense = Matrix::Zero(rows, layout.size);
  for (Index row = 0; row < design.size; ++row) {
    for (Index c = 0; c < layout.coefficients; ++c) dense(row, c) = design.x(row, c) - layout.column_means[c];
    for (const LatentLayout::Group& group : layout.groups) {
      const DesignRows::Group& source = design.groups[group.grouping];
      for (Index e = 0; e < group.effects; ++e) dense(row, group.at(source.level[row], e)) = source.z(row, e);
    }
  }
  return dense;
}

}  // namespace

TEST_CASE("each level's factor is the Cholesky factor of its conditional covariance") {
  const int size = GENERATE(1, 2, 3, 5);
  constexpr Index levels = 72;  // more packs than are factorised together, at any width
  Rng rng(1);
  const Matrix precision = random_precision(size, rng);
  std::vector<Matrix> curvatures, whitened_moments, roots;
  double log_determinant = 0;
  Matrix moments = Matrix::Zero(size, size);
  for (Index level = 0; level < levels; ++level) {
    curvatures.push_back(level == 3 ? Matrix(0 * precision) : random_precision(size, rng));
    whitened_moments.push_back(random_precision(size, rng));
    const Matrix& root = roots.emplace_back(root_of_inverse(curvatures.back() + 0.7 * precision));
    for (Index e = 0; e < size; ++e) log_determinant += std::log(root(e, e));
    moments += matrix_product(matrix_product(root, whitened_moments.back()), root.transpose());
  }

  LevelFactors factors({.levels = levels, .stride = levels, .effects = size, .blocks = {{0, size}}});
  CHECK_THAT(factors.factorise(as_blocks(curvatures), precision, 0.7), WithinAbs(log_determinant, 1e-9));
  const Matrix effects = random_matrix(levels, size, rng);
  Matrix coloured = effects, whitened = effects, summed(size, size);
  factors.colour(coloured.data());
  factors.whiten(whitened.data());
  for (Index level = 0; level < levels; ++level) {
    CHECK(gap(coloured.row(level), matrix_product(effects.row(level), roots[level].transpose())) < 1e-10);
    CHECK(gap(whitened.row(level), matrix_product(effects.row(level), roots[level])) < 1e-10);
  }
  factors.sum_coloured(as_blocks(whitened_moments), summed);
  CHECK(gap(summed, moments) < 1e-10 * moments.norm());

  curvatures.back() = -precision;
  CHECK_FALSE(std::isfinite(factors.factorise(as_blocks(curvatures), precision, 0.7)));
}

TEST_CASE("a design of runs, and the information gathered from it, are those of the dense design") {
  const char* const formula =
      GENERATE("hit ~ cond + x + (cond + x | subj) + (x | item) + (1 | lab)", "hit ~ x + (x || lab/subj)");
  const AnyModel model(family_from({"bernoulli"}), formula, experiment(11, 9));
  const LatentLayout layout = lay_out(model);
  std::vector<int> rows(model.design().rows().size);
  std::iota(rows.begin(), rows.end(), 0);
  const RunDesign design(model, layout, rows, input_sources(model, model));
  const Matrix dense = dense_design(model, layout, design.packs() * lane_count);
  Rng rng(2);
  const Vector latent = random_matrix(layout.size, 1, rng), inputs = matrix_product(dense, latent);

  std::vector<Lanes> predicted(design.packs());
  design.predict(latent, 0, design.packs(), predicted.data(), design.packs());
  Vector weights = Vector::Zero(dense.rows());
  for (const int row : rows) {
    CHECK_THAT(predicted[row / lane_count][row % lane_count], WithinAbs(inputs[row], 1e-12));
    weights[row] = rng.uniform();
  }

  for (Index pack = 0; pack < design.packs(); ++pack)
    predicted[pack] = Lanes::load(&weights[pack * lane_count]);
  Vector derivatives = Vector::Zero(layout.size);
  design.pull_back(latent, predicted.data(), design.packs(), 0, design.packs(), derivatives);
  CHECK(gap(derivatives, matrix_product(dense.transpose(), weights)) < 1e-11);

  // The information leaves out what lies among the coefficients.
  Matrix truth = matrix_product(dense.transpose(), weights.asDiagonal() * dense);
  truth.topLeftCorner(layout.fixed, layout.fixed).setZero();
  Vector product = Vector::Zero(layout.size);
  std::vector<Lanes> work(layout.size, 0.0);
  for (const GroupInformation& group : gather_information(design, layout, weights)) {
    const Index offset = group.group.offset;
    group.add_blocks_product(-1, &latent[offset], &product[offset]);
    group.subtract_cross_product(latent.data(), &product[offset]);
    group.subtract_cross_transposed(&latent[offset], product.data(), work);
  }
  CHECK(gap(-product, matrix_product(truth, latent)) < 1e-10);
}
